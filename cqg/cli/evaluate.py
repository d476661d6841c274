"""cqg evaluate"""

import argparse
import json
from pathlib import Path
from typing import Any

from cqg.evaluate import metrics
from cqg.records import fields
from cqg.records.splits import sound_records


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input", type=Path, metavar="INPUT", help="records with `question` and `reference`; with --paper, a checkpoint"
    )
    parser.add_argument("--references", metavar="FILE", help="take the references from this file's questions, by id")
    parser.add_argument("--paper", type=Path, metavar="CONFIG", help="score a checkpoint by the paper's protocol")
    parser.add_argument("--data", type=Path, metavar="DIR", help="the datasets, for --paper")


def run(arguments: argparse.Namespace) -> int:
    scores = _by_paper(arguments) if arguments.paper else _finished(arguments.input, arguments.references)
    print(
        json.dumps(
            {
                name: round(value, 2) if isinstance(value, float) else value
                for name, value in scores.items()
                if name != "runs"
            }
        )
    )
    return 0


def _by_paper(arguments: argparse.Namespace) -> dict[str, Any]:
    from cqg.models.checkpoint import Checkpoint
    from cqg.paper.tables import score_checkpoint  # only these need PyTorch
    from cqg.train.config import read_settings

    if not arguments.data:
        raise ValueError("--paper needs --data")
    return score_checkpoint(Checkpoint.load(arguments.input), read_settings(arguments.paper), arguments.data)


def _finished(path: Path, gold: str | None) -> dict[str, Any]:
    """A gold record without a prediction counts as an empty question."""
    import ftfy

    rows = list(sound_records(path))
    if gold:
        by_id = {str(fields.id_of(row)): fields.field(row, "question") for row in rows}
        pairs = [
            (by_id.get(str(fields.id_of(record))), fields.field(record, "question")) for record in sound_records(gold)
        ]
    else:
        pairs = [(fields.field(row, "question"), fields.in_english(row.get("reference"))) for row in rows]
    if not pairs or not all(isinstance(reference, str) and reference for _, reference in pairs):
        raise ValueError(f"every record of {gold or path} needs a `{'question' if gold else 'reference'}`")
    return metrics.score(
        [str(text or "") for text, _ in pairs], [[ftfy.fix_text(reference)] for _, reference in pairs], tokenized=False
    )
