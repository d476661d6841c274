"""Keeps every command from writing over its own input."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from cqg.records.writing import refuse_overwriting

OUTPUT_OPTIONS = ("output", "errors", "html", "database", "results")


def guard_inputs(arguments: argparse.Namespace, outputs: Iterable[str | Path | None] | None = None) -> None:
    """Every option but the outputs counts as an input, so that a new one cannot be forgotten.

    `main` calls this for all commands. One that makes up names for its files calls it again with those `outputs`.
    """
    options = vars(arguments)
    inputs = [value for name, value in options.items() if name not in OUTPUT_OPTIONS]
    refuse_overwriting(inputs, map(options.get, OUTPUT_OPTIONS) if outputs is None else outputs)
