"""The command-line options that several commands, and the Beam jobs, share."""

import argparse
from dataclasses import fields
from typing import Any

from cqg.grammar.variety import STYLES
from cqg.runtime.options import Options
from cqg.runtime.sessions import DEVICES


class _Repeated(argparse.Action):
    """Like "append", but into a tuple: options are the keys of caches."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, value: Any, option: str | None = None) -> None:
        setattr(namespace, self.dest, (*getattr(namespace, self.dest), value))


def add_vocabulary_arguments(parser: argparse.ArgumentParser) -> None:
    help_ = "ids and their names, as a table, JSON, RDF, SPARQL results or SQLite; give it again for more files"
    parser.add_argument("--names", action=_Repeated, default=(), metavar="FILE", help=help_)
    help_ = "an ontology, a phrase file, a schema in JSON or Freebase's folder; of several, the later wins"
    parser.add_argument("--schema", action=_Repeated, default=(), metavar="PATH", help=help_)


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    add_vocabulary_arguments(parser)
    parser.add_argument("--bundle", metavar="DIR", help="a model of your own")


def add_styles_argument(parser: argparse.ArgumentParser) -> None:
    help_ = f"of {', '.join(STYLES)} (default: %(default)s)"
    parser.add_argument("--styles", default=Options.styles, metavar="LIST", help=help_)


def add_threads_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threads", type=int, metavar="N", help="the cores to use (default: all; in a Beam job, 1 for each worker)"
    )


def add_generating_arguments(parser: argparse.ArgumentParser) -> None:
    """One for each field of `Options`."""
    add_model_arguments(parser)
    parser.add_argument("--simple-questions", metavar="FILE", help="for a bundle that copies from sub-questions")
    parser.add_argument("--device", choices=DEVICES, default="auto", help="auto starts on the CPU (default)")
    add_threads_argument(parser)
    parser.add_argument("-n", type=int, metavar="N", help="add `questions`: up to N different ones")
    parser.add_argument("--vary", action="store_true", help="`question` is one of the wordings, picked by the query")
    add_styles_argument(parser)
    parser.add_argument("--details", action="store_true", help="add `score`, `spans` and any `sub_questions`")


def options_from(arguments: argparse.Namespace) -> Options:
    return Options(**{field.name: getattr(arguments, field.name) for field in fields(Options)})
