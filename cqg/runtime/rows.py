"""The output rows that `cqg generate` and the Beam job share."""

from collections.abc import Container, Iterable
from functools import lru_cache
from typing import Any, Final

from cqg.records import BadRecord, Record
from cqg.records.fields import TypedRecord, find_columns, id_of, in_english
from cqg.runtime.generator import Generator
from cqg.runtime.options import Options

Row = dict[str, Any]
Moves = tuple[tuple[str, str], ...]  # a field's name in the record, and its name in the row
RESULT_FIELDS: Final = ("question", "method", "questions", "score", "spans", "sub_questions")


def make_rows(
    generator: Generator, records: Iterable[Record | str | BadRecord], options: Options
) -> tuple[list[Row], list[Row]]:
    """The rows with a question and the rows with an error. Each record is in exactly one."""
    inputs = [{"sparql": record} if isinstance(record, str) else record for record in records]
    good, bad = [], []
    for record, result in zip(inputs, generator.generate(inputs, options.n or 1)):
        if result.error is not None or isinstance(record, BadRecord):
            bad.append(
                {
                    "id": id_of(record),
                    "error": result.error,
                    "input": record.text if isinstance(record, BadRecord) else record,
                }
            )
            continue
        added: Row = {"question": result.question, "method": result.method}
        if options.n:
            added["questions"] = result.questions
        if options.details:
            added["score"], added["spans"] = result.score, result.spans
            if sub_questions := result.sub_questions:
                added["sub_questions"] = sub_questions
        good.append(_joined(record, added))
    return good, bad


def _joined(record: Record, added: Row) -> Row:
    """The record's own fields and cqg's. Where both want a name, the record's field moves aside."""
    row = {"id": None, **record}
    if row["id"] is None or row["id"] == "":
        row["id"] = id_of(record)
    has_reference = "reference" in row and row["reference"] not in (None, "", row.get("question"))
    moves = _moves(tuple(record), tuple(added), has_reference, "method" in row and _is_own_output(row))
    for old, new in moves:
        row[new] = row.pop(old)
    if moves and isinstance(row.get("reference"), list | dict) and moves[-1][1] == "reference":
        _keep_english_reference(row)
    row |= added
    if type(record) is TypedRecord:
        row = TypedRecord(row)
        row.types = _moved_types(record, moves)
    return row


def _is_own_output(row: Row) -> bool:
    questions = row.get("questions") or [row.get("question")]
    return row["method"] in ("model", "literal") and isinstance(questions, list) and row.get("question") in questions


@lru_cache(1024)
def _moves(keys: tuple[str, ...], added: tuple[str, ...], has_reference: bool, is_own_output: bool) -> Moves:
    """In an order in which each new name is free."""
    question = find_columns(keys).question
    if question is None or question.lower() != "question" or (is_own_output and has_reference):
        question = None  # an earlier run's question must not take the place of a person's
    # An earlier run's scores and spans belong to its question, and not to the new one.
    wanted = RESULT_FIELDS if is_own_output else added
    in_the_way = [key for key in keys if key in wanted and key != question]
    if question is not None and has_reference:
        in_the_way.append("reference")
    moves = tuple((key, _previous(key, keys)) for key in in_the_way)
    return moves if question is None else (*moves, (question, "reference"))


def _previous(key: str, taken: Container[str]) -> str:
    while key in taken:
        key = f"previous_{key}"
    return key


def _keep_english_reference(row: Row) -> None:
    """A question in several languages stays whole beside its English text."""
    english = in_english(row["reference"])
    if isinstance(english, str):
        row[_previous("question", {"question", *row})], row["reference"] = row["reference"], english


def _moved_types(record: TypedRecord, moves: Moves) -> dict[str, Any]:
    types = record.types
    if moves or "id" not in types:
        types = {"id": types.get(find_columns(tuple(record)).id or "id"), **types}
        for old, new in moves:
            types[new] = types.pop(old, None)
    return types
