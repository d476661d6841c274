"""A query as it is written. The parser in the core makes these records."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from cqg._core import QueryError

XSD = "http://www.w3.org/2001/XMLSchema#"
RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
AGGREGATES = frozenset(("COUNT", "SUM", "AVG", "MIN", "MAX", "SAMPLE", "GROUP_CONCAT"))


class Constant(NamedTuple):
    kind: str  # "iri", "literal", "number" or "boolean"
    text: str  # the full IRI, or the literal's unescaped text
    language: str = ""
    datatype: str = ""  # a full IRI
    term: int = -1  # its place among the query's terms; a boolean is none of them


class Path(NamedTuple):
    operator: str  # one of / | ^ * + ? !
    parts: tuple[Constant | Path, ...]


class Triple(NamedTuple):
    """A variable is a string: "?x", or a blank node's "_:b" or "[7]". A collection is a call of COLLECTION."""

    subject: Expression
    predicate: str | Constant | Path
    object: Expression


class Call(NamedTuple):
    """An operator, function or aggregate, named in upper case.

    EXISTS has a group for its argument, FUNCTION starts with the function's IRI, IN with what is looked for,
    and COUNT(*) has none. NOT is "!".
    """

    name: str
    arguments: tuple[Any, ...]  # expressions; once read, also patterns and aggregates
    distinct: bool = False


class Group(NamedTuple):
    """What stands between a pair of braces, in order."""

    elements: tuple[Element, ...]


class Optional(NamedTuple):
    pattern: Group


class Minus(NamedTuple):
    pattern: Group


class Union(NamedTuple):
    branches: tuple[Group, ...]


class Filter(NamedTuple):
    test: Expression


class Bind(NamedTuple):
    value: Expression
    variable: str


class Values(NamedTuple):
    variables: tuple[str, ...]
    rows: tuple[tuple[Constant | None, ...], ...]  # None is UNDEF


class Source(NamedTuple):
    keyword: str  # "GRAPH" or "SERVICE"
    name: str | Constant
    pattern: Group


class Column(NamedTuple):
    value: Expression
    alias: str | None = None


class Order(NamedTuple):
    value: Expression
    descending: bool = False


class Select(NamedTuple):
    """A query, or a sub-select. SELECT * has no columns."""

    form: str  # "SELECT", "ASK", "CONSTRUCT" or "DESCRIBE"
    columns: tuple[Column, ...]
    where: Group
    group_by: tuple[Column, ...] = ()
    having: tuple[Expression, ...] = ()
    order_by: tuple[Order, ...] = ()
    limit: int | None = None
    offset: int = 0
    distinct: bool = False


Expression: TypeAlias = str | Constant | Call | Group
Element: TypeAlias = Triple | Group | Optional | Minus | Union | Filter | Bind | Values | Source | Select
# In the order of Syntax::Kind in csrc/parser.h.
RECORDS = (
    *(Constant, Path, Triple, Call, Group, Optional, Minus, Union),
    *(Filter, Bind, Values, Source, Column, Order, Select),
)


class MissingName(QueryError):
    def __init__(self, spellings: tuple[str, ...], role: str) -> None:
        self.iri = spellings[0]
        shown = spellings[1] if len(spellings) > 2 else f"<{self.iri}>"
        super().__init__(f"no name for the {role} {shown}: give it one in `names`; `cqg names` lists or fetches them")


def unsupported(construct: str) -> QueryError:
    return QueryError(f"not supported: {construct}")


def parts_of(syntax: object) -> Iterator[object]:
    """A record and all that is within it, down to its variables and constants."""
    yield syntax
    if isinstance(syntax, tuple) and not isinstance(syntax, Constant):
        for part in syntax:
            yield from parts_of(part)
