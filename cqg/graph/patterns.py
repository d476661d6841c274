"""A pattern: what a pair of braces says, once its order and its scopes no longer matter."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, TypeAlias

from cqg._core import QueryError
from cqg.graph.syntax import Call, Constant, unsupported

MAX_EXPRESSION: Final = 2000  # parts, once its BINDs are written out

Operand: TypeAlias = str | Constant  # a string is a variable
# A variable, a Constant, a Call, an Aggregate, or a Pattern, which stands for EXISTS.
Value: TypeAlias = Any
Uses: TypeAlias = Counter[Any]  # how often a query mentions each variable; a constant has 0


class Link(NamedTuple):
    """A triple. With `repeat` ("+", "*" or "?") it is so many steps along its predicate."""

    subject: Operand
    predicate: Constant
    object: Operand
    repeat: str = ""


class Ranking(NamedTuple):
    """ORDER BY with LIMIT."""

    keys: tuple[tuple[Value, bool], ...]  # each with True for descending
    limit: int
    offset: int


class Pattern:
    def __init__(
        self,
        links: list[Link] | None = None,
        tests: list[Value] | None = None,
        unions: list[list[Pattern]] | None = None,
        optionals: list[Pattern] | None = None,
        rankings: list[Ranking] | None = None,
    ) -> None:
        self.links = [] if links is None else links
        self.tests = [] if tests is None else tests
        self.unions = [] if unions is None else unions
        self.optionals = [] if optionals is None else optionals
        self.rankings = [] if rankings is None else rankings  # of its sub-selects
        self.binds: dict[str, Value] = {}  # already written out wherever this pattern uses them
        self.joined_to: frozenset[str] = frozenset()  # of an OPTIONAL: the variables that are surely bound before it

    def absorb(self, other: Pattern) -> None:
        self.links += other.links
        self.tests += other.tests
        self.unions += other.unions
        self.optionals += other.optionals
        self.binds |= other.binds
        self.rankings += other.rankings

    def parts(self) -> list[Pattern]:
        """Each link, test, union, optional and ranking as a pattern of its own."""
        return [
            *(Pattern(links=[link]) for link in self.links),
            *(Pattern(tests=[test]) for test in self.tests),
            *(Pattern(unions=[union]) for union in self.unions),
            *(Pattern(optionals=[optional]) for optional in self.optionals),
            *(Pattern(rankings=[ranking]) for ranking in self.rankings),
        ]

    @property
    def is_empty(self) -> bool:
        return not (self.links or self.tests or self.unions or self.optionals or self.rankings)


@dataclass(slots=True, eq=False)
class Collection:
    """What an aggregate runs over: the matches of `pattern`, for each value of `keys`."""

    pattern: Pattern
    keys: list[Operand]
    may_be_empty: bool = False


@dataclass(slots=True, eq=False)
class Aggregate:
    name: str
    argument: Value
    is_distinct: bool
    over: Collection


def joined(parts: Iterable[Pattern]) -> Pattern:
    whole = Pattern()
    for part in parts:
        whole.absorb(part)
    return whole


def negation(test: Value) -> Call:
    return Call("!", (test,))


def is_call(value: Value, *names: str) -> bool:
    return type(value) is Call and value.name in names


def mentions(value: Value) -> list[str]:
    """Every use of a variable, with repeats. Of an aggregate's own variables only the keys can be seen."""
    kind = type(value)
    if kind is str:
        return [value]
    if kind is Call:
        return [name for argument in value.arguments for name in mentions(argument)]
    if kind is Aggregate:
        return [key for key in value.over.keys if type(key) is str]
    if kind is not Pattern:
        return []
    found = [end for link in value.links for end in (link.subject, link.object) if type(end) is str]
    ranked = [key for ranking in value.rankings for key, _ in ranking.keys]
    for part in (*value.tests, *value.optionals, *ranked, *(branch for union in value.unions for branch in union)):
        found += mentions(part)
    return found


def surely_bound(pattern: Pattern) -> set[str]:
    """The variables that every match binds."""
    found = {end for link in pattern.links for end in (link.subject, link.object) if type(end) is str}
    for test in pattern.tests:
        if is_call(test, "VALUES", "GROUPED"):
            found.update(mentions(test))
    for union in pattern.unions:
        found |= set.intersection(*map(surely_bound, union))
    return found


def possibly_bound(pattern: Pattern) -> set[str]:
    found = surely_bound(pattern) | pattern.binds.keys()
    for part in (*pattern.optionals, *(branch for union in pattern.unions for branch in union)):
        found |= possibly_bound(part)
    return found


def within(value: Value) -> Iterator[Value]:
    """An expression and all its parts, short of what patterns and aggregates hold."""
    yield value
    if type(value) is Call:
        for argument in value.arguments:
            yield from within(argument)


def nested(pattern: Pattern) -> Iterator[Pattern]:
    """A pattern and all those inside it, short of what aggregates run over."""
    yield pattern
    tested = [part for test in pattern.tests for part in within(test) if type(part) is Pattern]
    for part in (*pattern.optionals, *tested, *(branch for union in pattern.unions for branch in union)):
        yield from nested(part)


def substituted(value: Value, meanings: Mapping[str, Value]) -> Value:
    """With each variable replaced by its meaning. Patterns and aggregates change in place."""
    kind = type(value)
    if kind is str:
        return meanings.get(value, value)
    if kind is Call:
        return value._replace(arguments=tuple([substituted(argument, meanings) for argument in value.arguments]))
    if kind is Aggregate:
        # Only its keys are shared with the outside.
        shared = {key: meanings[key] for key in value.over.keys if type(key) is str and key in meanings}
        if shared and not set(mentions(value.over.pattern)).isdisjoint(shared.values()):
            raise unsupported("a group's key that equals a variable which the group hides")
        value.over.keys = [substituted(key, shared) for key in value.over.keys]
        substituted(value.over.pattern, shared)
    elif kind is Pattern:
        _substitute_in(value, meanings)
    return value


def _substitute_in(pattern: Pattern, meanings: Mapping[str, Value]) -> None:
    def end(operand: Operand) -> Operand:
        meaning = substituted(operand, meanings)
        if type(meaning) in (str, Constant):
            return meaning
        computed[operand] = meaning  # a triple cannot hold it, so the variable stays and must equal it
        return operand

    computed: dict[Operand, Value] = {}
    pattern.links = [link._replace(subject=end(link.subject), object=end(link.object)) for link in pattern.links]
    pattern.tests = [substituted(test, meanings) for test in pattern.tests]
    pattern.tests += [Call("=", pair) for pair in computed.items()]
    pattern.binds = {name: substituted(value, meanings) for name, value in pattern.binds.items()}
    pattern.joined_to = frozenset(own for name in pattern.joined_to for own in mentions(meanings.get(name, name)))
    pattern.rankings = [
        ranking._replace(keys=tuple((substituted(key, meanings), down) for key, down in ranking.keys))
        for ranking in pattern.rankings
    ]
    for part in (*pattern.optionals, *(branch for union in pattern.unions for branch in union)):
        _substitute_in(part, meanings)


def written_out(value: Value, meanings: Mapping[str, Value]) -> Value:
    """As `substituted`, but definitions that build on each other cannot grow without bound."""
    value = substituted(value, meanings)
    if any(count > MAX_EXPRESSION for count, _ in enumerate(within(value))):
        raise QueryError("an expression in the query is too long")
    return value


def components(parts: list[Pattern], is_joining: Callable[[str], bool]) -> list[tuple[set[str], list[Pattern]]]:
    """Groups the parts that share a joining variable. Each group comes with all its variables."""
    groups: list[tuple[set[str], list[Pattern]]] = []
    for part in parts:
        names, members = set(mentions(part)), []
        joining = set(filter(is_joining, names))
        for group in [group for group in groups if not joining.isdisjoint(group[0])]:
            groups.remove(group)
            names |= group[0]
            members += group[1]
        groups.append((names, [*members, part]))
    return groups


def shown_name(variable: str) -> str:
    """A variable as the query spells it."""
    return variable.partition("#")[0]
