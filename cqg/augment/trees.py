"""Walks and rewrites the syntax trees of queries."""

from collections.abc import Callable, Iterator
from pathlib import Path as FilePath
from typing import Any, TypeVar

from cqg.graph import QueryError
from cqg.graph.parser import parse
from cqg.graph.syntax import Call, Constant, Expression, Path, Select, Triple
from cqg.records import RecordError, fields
from cqg.records.splits import sound_records

Part = TypeVar("Part")
WRAPPERS = ("STR", "LCASE", "UCASE", "FUNCTION", "YEAR")  # a test of these is a test of their variable
TEXT_TESTS = ("CONTAINS", "STRSTARTS", "STRENDS", "REGEX")


def read_queries(path: str | FilePath) -> Iterator[tuple[str, Select | str]]:
    """Each record's name for a message, with its query or what is wrong with it."""
    for number, record in enumerate(sound_records(path), 1):
        name = str(fields.field(record, "id") or f"record {number}")
        try:
            yield name, parse(fields.query_and_names(record)[0])
        except (QueryError, RecordError) as error:
            yield name, str(error)


def find(tree: Any, kind: type[Part]) -> list[Part]:
    """All the parts of one kind, at any depth, in order."""
    found = [tree] if type(tree) is kind else []
    if isinstance(tree, tuple) and type(tree) is not Constant:
        for part in tree:
            found += find(part, kind)
    return found


def rewritten(tree: Any, change: Callable[[Any], Any]) -> Any:
    """With `change` applied to each record, the innermost first."""
    if not isinstance(tree, tuple):
        return tree
    if type(tree) is Constant:
        return change(tree)
    parts = [rewritten(part, change) for part in tree]
    return tuple(parts) if type(tree) is tuple else change(type(tree)(*parts))


def predicates_in(tree: Any) -> list[str]:
    return [own.text for triple in find(tree, Triple) for own in find(triple.predicate, Constant)]


def unwrapped(expression: Expression) -> Expression:
    """?name for LCASE(STR(?name))."""
    while isinstance(expression, Call) and expression.name in WRAPPERS:
        expression = expression.arguments[-1]
    return expression


def tested(call: Call) -> tuple[str, list[Constant]]:
    """The variable that a comparison or a text test is about, and the constants that it is held against."""
    operands = [unwrapped(own) for own in (call.arguments[:2] if call.name == "REGEX" else call.arguments)]
    variables = [own for own in operands if isinstance(own, str)]
    constants = [own for own in operands if isinstance(own, Constant)]
    return (variables[0], constants) if len(variables) == 1 else ("", [])


def first_predicates(path: str | Constant | Path, backwards: bool) -> list[str | None]:
    """Those that a path may start with, or end with. None stands for any."""
    if isinstance(path, Constant):
        return [path.text]
    if isinstance(path, str) or path.operator == "!":
        return [None]
    if path.operator != "/":
        is_backwards = backwards != (path.operator == "^")
        return [own for part in path.parts for own in first_predicates(part, is_backwards)]
    found = []
    for part in reversed(path.parts) if backwards else path.parts:
        found += first_predicates(part, backwards)
        if not (isinstance(part, Path) and part.operator in "*?"):  # which may be passed over
            break
    return found
