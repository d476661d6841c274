"""Splits that cannot leak, after Talmor and Berant: questions that grew from one seed must stay on one side."""

import argparse
import math
import random
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, NamedTuple

from cqg.graph import QueryError, Schema, ShapeReader
from cqg.records import BadRecord, Record, RecordError, fields, open_writer, read_records

PARTS = ("train", "dev", "test")


def sound_records(path: str | Path) -> Iterator[Record]:
    for record in read_records(path):
        if isinstance(record, BadRecord):
            raise ValueError(f"{path}: {record.error}")
        yield record


def add_shares_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--shares",
        type=float,
        nargs=3,
        default=(0.8, 0.1, 0.1),
        metavar=("TRAIN", "DEV", "TEST"),
        help="of the seeds (default: 0.8 0.1 0.1)",
    )


def check_shares(shares: Sequence[float]) -> None:
    if min(shares) < 0 or not 0 < sum(shares) < math.inf:
        raise ValueError("--shares must be numbers of 0 or more, and not all 0")


def part_of(seed: str, shares: Sequence[float], salt: int) -> int:
    """Depends on nothing else, so files that are split apart from each other still agree."""
    return bisect(list(accumulate(shares))[:-1], random.Random(f"{salt} {seed}").random() * sum(shares))


def split(path: str | Path, outputs: Sequence[Path], shares: Sequence[float], salt: int) -> list[int]:
    """Returns the number of records in each output."""
    counts, records = [0] * len(outputs), sound_records(path)
    with ExitStack() as stack:
        writers = [stack.enter_context(open_writer(output)) for output in outputs]
        while chunk := list(islice(records, 4096)):
            parts = [part_of(fields.seed_of(record), shares, salt) for record in chunk]
            for index, write in enumerate(writers):
                write([record for record, part in zip(chunk, parts) if part == index])
                counts[index] += parts.count(index)
    return counts


class _IdsAsNames(Mapping[str, str]):
    """Comparing queries needs no names."""

    def __getitem__(self, id_: str) -> str:
        return id_

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0


class _Keys(NamedTuple):
    seeds: Any
    queries: Any
    questions: Any
    shapes: Any


def _keys(path: str | Path, reader: ShapeReader) -> Iterator[_Keys]:
    """Two queries are the same if they differ only in spelling, variable names or order."""
    for number, record in enumerate(sound_records(path), 1):
        query: Any = None
        shape = None
        with suppress(RecordError, QueryError):
            query = " ".join(fields.query_and_names(record)[0].split())
            shape, slots = reader.read(fields.query_and_names(record)[0])
            query = shape, tuple(slot.value for slot in slots)
        seed, question = fields.field(record, "seed"), fields.field(record, "question")
        has_seed = seed not in (None, "") or "Parses" in record
        if query is None and not has_seed:
            raise ValueError(f"{path}: record {number} has neither a seed nor a query")
        words = " ".join(question.casefold().rstrip("?. ").split()) if isinstance(question, str) else None
        yield _Keys(fields.seed_of(record) if has_seed else query, query, words or None, shape)


def audit(train: str | Path, test: str | Path) -> dict[str, int]:
    """How many distinct seeds, queries, questions and shapes both files have, and how many test records leak."""
    reader = ShapeReader(Schema(), _IdsAsNames())
    seen: list[set[Any]] = [set() for _ in _Keys._fields]
    shared: list[set[Any]] = [set() for _ in _Keys._fields]
    report = {"train_records": 0, "test_records": 0, "leaked_test_records": 0}
    for keys in _keys(train, reader):
        report["train_records"] += 1
        for known, key in zip(seen, keys):
            known.add(key)
    for keys in _keys(test, reader):
        report["test_records"] += 1
        report["leaked_test_records"] += keys.seeds in seen[0]
        for known, common, key in zip(seen, shared, keys):
            if key is not None and key in known:
                common.add(key)
    return (
        dict(zip(("shared_seeds", "shared_queries", "duplicate_questions", "shared_shapes"), map(len, shared))) | report
    )
