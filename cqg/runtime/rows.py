"""The options and the output rows that `cqg generate` and the Beam job share."""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from cqg.records import BadRecord, Record
from cqg.records.fields import find_columns, id_of
from cqg.runtime.generator import MAX_QUESTIONS, Generator
from cqg.runtime.sessions import DEVICES

Row = dict[str, Any]
RESULT_FIELDS = ("method", "questions", "score", "spans", "sub_questions")


@dataclass(frozen=True)
class Options:
    names: str | None = None
    schema: str | None = None
    bundle: str | None = None
    simple_questions: str | None = None
    device: str = "auto"
    threads: int | None = None
    n: int | None = None
    details: bool = False

    def __post_init__(self) -> None:
        if self.n is not None and not 1 <= self.n <= MAX_QUESTIONS:
            raise ValueError(f"-n must be from 1 to {MAX_QUESTIONS}, not {self.n}")

    @staticmethod
    def add_model_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--names", metavar="FILE", help="a table of ids and their names")
        parser.add_argument("--schema", metavar="PATH", help="types, inverses and labels of your graph's predicates")
        parser.add_argument("--bundle", metavar="DIR", help="a model of your own")

    @classmethod
    def add_arguments(cls, parser: argparse.ArgumentParser) -> None:
        cls.add_model_arguments(parser)
        parser.add_argument("--simple-questions", metavar="FILE", help="for a bundle that copies from sub-questions")
        parser.add_argument("--device", choices=DEVICES, default="auto")
        parser.add_argument("--threads", type=int, metavar="N")
        parser.add_argument("-n", type=int, metavar="N", help="add `questions`: up to N different ones")
        parser.add_argument("--details", action="store_true", help="add `score` and `spans`")

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "Options":
        return cls(**{field.name: getattr(arguments, field.name) for field in fields(cls)})

    def generator(self) -> Generator:
        return Generator(
            bundle=self.bundle,
            device=self.device,
            threads=self.threads,
            names=self.names,
            schema=self.schema,
            simple_questions=self.simple_questions,
        )


def make_rows(
    generator: Generator, records: Iterable[Record | str | BadRecord], options: Options
) -> tuple[list[Row], list[Row]]:
    """The rows with a question and the rows with an error. Each record is in exactly one."""
    inputs = [{"sparql": record} if isinstance(record, str) else record for record in records]
    good, bad = [], []
    for record, result in zip(inputs, generator.stream(inputs, options.n or 1)):
        if result.error is not None or isinstance(record, BadRecord):
            bad.append(
                {
                    "id": id_of(record),
                    "error": result.error,
                    "input": record.text if isinstance(record, BadRecord) else record,
                }
            )
            continue
        row = {"id": None, **record}
        if row["id"] is None or row["id"] == "":
            row["id"] = id_of(record)
        if (own := find_columns(tuple(record)).question) is not None and own.lower() == "question":
            _move_to_reference(row, own)
        row["question"], row["method"] = result.question, result.method
        if options.n:
            row["questions"] = result.questions
        if options.details:
            row["score"], row["spans"] = result.score, result.spans
            if sub_questions := result.sub_questions:
                row["sub_questions"] = sub_questions
        good.append(row)
    return good, bad


def _move_to_reference(row: Row, key: str) -> None:
    question = row.pop(key)
    if row.get("method") in ("model", "literal"):  # cqg's own output, read again: its results are out of date
        for name in RESULT_FIELDS:
            row.pop(name, None)
        row.setdefault("reference", question)
        return
    if row.get("reference") not in (None, "", question):
        row["previous_reference"] = row["reference"]
    row["reference"] = question
