"""A query in the making: the parser's own syntax, with the things that it matches."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

from cqg.augment.relations import Relation
from cqg.graph.syntax import Call, Column, Constant, Element, Expression, Filter, Group, Select


class Rejected(Exception):
    """This try led to no query worth asking."""


def require(condition: object) -> None:
    if not condition:
        raise Rejected


class Things(NamedTuple):
    """Patterns, and the nodes that they bind a variable to."""

    variable: str
    patterns: tuple[Element, ...]
    members: frozenset[int]
    key: Hashable  # the same for the same conditions, whatever their order and variables
    seed: str  # the simple question that they grew from
    class_: str = ""  # that all members have
    mentions: tuple[int, ...] = ()  # the entities and texts that a question names
    relations: tuple[Relation, ...] = ()
    is_single: bool = True  # each member is matched in one way only, so that a sum has it once

    def narrowed(self, members: frozenset[int], key: Hashable, *patterns: Element) -> "Things":
        return self._replace(members=members, key=(self.key, key), patterns=self.patterns + patterns)

    def select(self, *more: Element) -> Select:
        return Select("SELECT", (Column(self.variable),), Group(self.patterns + more), distinct=True)


class Cell(NamedTuple):
    id: str | None  # the full IRI, or a literal's text as an engine returns it
    name: str | None


class FollowUp(NamedTuple):
    """A part of a decomposition that asks on from the answers of the part before it."""

    earlier: Things
    relation: Relation


Parts = tuple[Things | FollowUp, ...]


class Composed(NamedTuple):
    """Things to list or to count, with the simpler questions that lead to them."""

    things: Things
    parts: Parts = ()
    recompose: str = ""  # how the parts' answers, #1 and on, give the things


class Draft(NamedTuple):
    query: Select
    rows: Sequence[tuple[Cell, ...]]
    about: Things  # its key is the whole query's
    parts: Parts = ()
    recompose: str = ""


def number(value: object) -> Constant:
    return Constant("number", str(value))


def compared(left: Expression, operator: str, right: Expression) -> Call:
    return Call(operator, (left, right))


def all_of(*tests: Expression) -> Filter:
    return Filter(tests[0] if len(tests) == 1 else Call("&&", tests))


def count_of(variable: str) -> Call:
    return Call("COUNT", (variable,), distinct=True)


@lru_cache(1 << 14)
def variable_for(noun: str) -> str:
    """ "product manager" is ?productManager."""
    first, *others = re.findall("[a-z0-9]+", noun.lower())[-3:] or ["item"]
    return "?" + first + "".join(word.capitalize() for word in others)


def prefixed_variable(word: str, variable: str) -> str:
    """ "average" and ?price are ?averagePrice."""
    return f"?{word}{variable[1].upper()}{variable[2:]}"
