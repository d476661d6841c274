"""A query as it is written: the input of the graph builder."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from cqg._core import QueryError

new_tuple = tuple.__new__  # a third of the time of a NamedTuple's own constructor


class Constant(NamedTuple):
    """An IRI or literal. Its text is masked: `term` is its place in the query's list of terms."""

    term: int
    datatype: str = ""  # "iri", "number", "text", an XSD local name in lower case, or "" for a plain literal


class Call(NamedTuple):
    """An operator, function or aggregate, named in upper case. "CAST" stands for every XSD cast."""

    name: str
    arguments: tuple["Expression", ...]


class Predicate(NamedTuple):
    """One step along any of `terms`, or several steps if `repeat` is "+" or "*"."""

    terms: tuple[int, ...]
    repeat: str = ""


Operand: TypeAlias = str | Constant  # a string is a variable
Triple: TypeAlias = tuple[Operand, Predicate, Operand]


@dataclass(slots=True, eq=False)
class Group:
    """What stands between a pair of braces."""

    triples: list[Triple] = field(default_factory=list)
    filters: list["Expression"] = field(default_factory=list)
    unions: list[list["Group"]] = field(default_factory=list)
    optionals: list["Group"] = field(default_factory=list)
    selects: list["Select"] = field(default_factory=list)
    binds: dict[str, "Expression"] = field(default_factory=dict)

    def absorb(self, other: "Group") -> None:
        self.triples += other.triples
        self.filters += other.filters
        self.unions += other.unions
        self.optionals += other.optionals
        self.selects += other.selects
        self.binds |= other.binds


Expression: TypeAlias = str | Constant | Call | Group  # a group is EXISTS { ... }


@dataclass(slots=True, eq=False)
class Select:
    """A query or sub-select. ASK has no columns."""

    columns: list[str]
    where: Group
    group_by: list[Expression] = field(default_factory=list)
    order_by: list[tuple[Expression, bool]] = field(default_factory=list)  # with True for descending
    limit: int | None = None
    offset: int = 0


@dataclass(slots=True)
class Terms:
    """The part of a query's terms that may shape its graph."""

    known: list[str]  # "=" and the text of a structural term; "" for any other
    constants: list[str] = field(default_factory=list)  # literals that the graph adds; they follow the query's own

    def text(self, term: int) -> str | None:
        return self.known[term][1:] if self.known[term] else None

    def spellings(self, term: int) -> tuple[str, ...]:
        """An IRI in full, under each prefix, and as its local name."""
        return tuple(self.known[term][1:].split(" "))

    def iri(self, term: int) -> str:
        return self.known[term][1:].partition(" ")[0]

    def add(self, text: str, datatype: str) -> Constant:
        self.known.append("=" + text)
        self.constants.append(text)
        return Constant(len(self.known) - 1, datatype)


def unsupported(construct: str) -> QueryError:
    return QueryError(f"not supported: {construct}")


def variables(part: Expression | Select) -> list[str]:
    """Every use of a variable that is visible from outside `part`, with repeats."""
    if isinstance(part, str):
        return [part]
    if isinstance(part, Constant):
        return []
    if isinstance(part, Select):
        return part.columns
    if isinstance(part, Call):
        return [name for argument in part.arguments for name in variables(argument)]
    branches = [branch for union in part.unions for branch in union]
    inner: list[Expression | Select] = [*part.filters, *branches, *part.optionals, *part.selects, *part.binds.values()]
    ends = [end for subject, _, object_ in part.triples for end in (subject, object_) if isinstance(end, str)]
    return [*ends, *part.binds, *(name for item in inner for name in variables(item))]
