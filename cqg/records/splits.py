"""Splits that cannot leak, after Talmor and Berant: questions that grew from one seed must stay on one side.

`split` and `audit` read the same marks off a record, so what one writes, the other passes.
"""

import math
import random
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from cqg.graph import QueryError, Schema, ShapeReader
from cqg.records import BadRecord, Record, RecordError, fields, read_records
from cqg.records.writing import open_writers

PARTS = ("train", "dev", "test")
DEFAULT_SHARES = (0.8, 0.1, 0.1)
EARLIER = "urn:cqg:earlier-answer"  # in a decomposition, it stands for the first part's answers, and is named "#1"
LEAKS = ("shared_seeds", "shared_queries", "duplicate_questions")  # what two sides must not have in common


def sound_records(path: str | Path) -> Iterator[Record]:
    for record in read_records(path):
        if isinstance(record, BadRecord):
            raise ValueError(f"{path}: {record.error}")
        yield record


def check_shares(shares: Sequence[float]) -> None:
    if min(shares) < 0 or not 0 < sum(shares) < math.inf:
        raise ValueError("--shares must be numbers of 0 or more, and not all 0")


def part_of(seed: str, shares: Sequence[float], salt: int) -> int:
    """Depends on nothing else, so files that are split apart from each other still agree."""
    return bisect(list(accumulate(shares))[:-1], random.Random(f"{salt} {seed}").random() * sum(shares))


def plain_question(question: str) -> str:
    """What two spellings of one question have in common."""
    return " ".join(question.casefold().rstrip("?. ").split())


class Mark(NamedTuple):
    """Something that a record has, and that another may have too."""

    kind: str  # one of LEAKS, or "shared_shapes"
    key: int  # a hash, as files may have millions of records


class _IdsAsNames(Mapping[str, str]):
    """Comparing queries needs no names."""

    def __getitem__(self, id_: str) -> str:
        return id_

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0


def _marks(record: Record, reader: ShapeReader) -> list[Mark]:
    """Of a record and its parts. Two queries are the same if they differ only in spelling, variables or order."""
    record = _from_chat(record)
    keys: list[tuple[str, object]] = []
    query: object = None
    with suppress(RecordError, QueryError):
        sparql = fields.query_and_names(record)[0]
        query = " ".join(sparql.split())
        shape, slots = reader.read(sparql)
        query = shape, tuple(slot.value for slot in slots)
        keys.append(("shared_shapes", shape))
    if query is not None:
        keys.append(("shared_queries", query))
    if fields.field(record, "seed") not in (None, "") or "Parses" in record:
        keys.append(("shared_seeds", fields.seed_of(record)))
    elif query is not None:
        keys.append(("shared_seeds", query))
    else:
        raise RecordError("it has neither a seed nor a query")
    for question in [fields.field(record, "question"), *_nested(record.get("questions"), list)]:
        if isinstance(question, str) and plain_question(question):
            keys.append(("duplicate_questions", plain_question(question)))
    marks = [Mark(kind, hash(key)) for kind, key in keys]
    for part in _nested(_nested(record.get("decomposition"), dict).get("parts"), list):
        # "What is the capital of #1?" gives nothing away.
        if isinstance(part, dict) and "sparql" in part and EARLIER not in (part.get("names") or ()):
            marks += _marks(part, reader)
    return marks


def _nested(value: Any, kind: type) -> Any:
    """A list or object, which a table holds as JSON text. An empty one where the field is something else."""
    if isinstance(value, str):
        with suppress(orjson.JSONDecodeError):
            value = orjson.loads(value)
    return value if isinstance(value, kind) else kind()


def _from_chat(record: Record) -> Record:
    turns = [turn for turn in _nested(record.get("messages"), list) if isinstance(turn, dict)]
    said = {turn.get("role"): turn.get("content") for turn in turns}
    return {"question": said.get("user"), "sparql": said["assistant"], **record} if "assistant" in said else record


def _marked(records: Iterable[Record], path: str | Path) -> Iterator[tuple[Record, list[Mark]]]:
    reader = ShapeReader(Schema(), _IdsAsNames())
    for number, record in enumerate(records, 1):
        try:
            yield record, _marks(record, reader)
        except RecordError as error:
            raise ValueError(f"{path}, record {number}: {error}") from None


def _group_seeds(records: Iterable[Record], path: str | Path) -> list[str]:
    """For each record, the seed of its group: the records that shared marks tie it to, directly or not."""
    seeds: list[str] = []
    leaders: list[int] = []  # of each record, one of its group with a smaller seed; or itself
    first_with: dict[str, dict[int, int]] = {kind: {} for kind in LEAKS}

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    for index, (record, marks) in enumerate(_marked(records, path)):
        seeds.append(fields.seed_of(record))
        leaders.append(index)
        for mark in marks:
            if mark.kind in LEAKS:
                other = first_with[mark.kind].setdefault(mark.key, index)
                kept, joined = sorted((leader(other), leader(index)), key=seeds.__getitem__)
                leaders[joined] = kept
    return [seeds[leader(index)] for index in range(len(seeds))]


def split(path: str | Path, outputs: Sequence[Path], shares: Sequence[float], salt: int) -> list[int]:
    """Returns the number of records in each output."""
    # A file is read twice, which a pipe cannot be.
    read = partial(sound_records, path) if Path(path).is_file() else list(sound_records(path)).__iter__
    sides = [part_of(seed, shares, salt) for seed in _group_seeds(read(), path)]
    placed = zip(read(), sides)
    with open_writers(outputs) as writers:
        while chunk := list(islice(placed, 4096)):
            for index, write in enumerate(writers):
                write([record for record, side in chunk if side == index])
    return [sides.count(index) for index in range(len(outputs))]


def audit(train: str | Path, test: str | Path) -> dict[str, int]:
    """How many distinct seeds, queries, questions and shapes both files have, and how many test records leak."""
    seen: dict[str, set[int]] = defaultdict(set)
    shared: dict[str, set[int]] = {kind: set() for kind in (*LEAKS, "shared_shapes")}
    counts = {"train_records": 0, "test_records": 0, "leaked_test_records": 0}
    for _, marks in _marked(sound_records(train), train):
        counts["train_records"] += 1
        for mark in marks:
            seen[mark.kind].add(mark.key)
    for _, marks in _marked(sound_records(test), test):
        counts["test_records"] += 1
        common = [mark for mark in marks if mark.key in seen[mark.kind]]
        for mark in common:
            shared[mark.kind].add(mark.key)
        if any(mark.kind in LEAKS for mark in common):
            counts["leaked_test_records"] += 1
    return {kind: len(keys) for kind, keys in shared.items()} | counts
