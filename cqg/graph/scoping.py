"""From syntax to patterns. What SPARQL's order and scopes would make a pattern mean otherwise is renamed or refused."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Final

from cqg._core import QueryError
from cqg.graph import languages, wikidata
from cqg.graph.patterns import (
    Link,
    Operand,
    Pattern,
    Value,
    mentions,
    negation,
    possibly_bound,
    shown_name,
    substituted,
    surely_bound,
    written_out,
)
from cqg.graph.syntax import (
    AGGREGATES,
    Bind,
    Call,
    Constant,
    Element,
    Filter,
    Group,
    Minus,
    Optional,
    Path,
    Select,
    Source,
    Triple,
    Union,
    Values,
    parts_of,
    unsupported,
)
from cqg.graph.terms import Terms

HINTS: Final = "http://www.bigdata.com/queryHints#"
NOTHING: frozenset[str] = frozenset()
ANY_PREDICATE: Final = Constant("iri", "urn:cqg:any/hasSomeLinkTo")


def _stands_for_any(predicate: str, query: Select) -> bool:
    """Whether it makes no difference which predicates a variable takes, or how many."""
    parts = list(parts_of(query))
    selects_all = any(type(part) is Select and part.form == "SELECT" and not part.columns for part in parts)
    aggregates = [part for part in parts if type(part) is Call and part.name in AGGREGATES]
    counts_rows = any(call.name != "COUNT" or not call.arguments for call in aggregates)
    return parts.count(predicate) == 1 and not selects_all and not counts_rows


class PatternReader:
    """`visible` are the variables that an EXISTS around a group lets it see."""

    def __init__(self, query: Select, terms: Terms, read_sub_select: Callable[[Select], Pattern]) -> None:
        self._query, self.terms = query, terms
        self._read_sub_select = read_sub_select
        self._numbers = count()
        self._out_of_sight: set[str] = set()  # tested within braces that do not bind them

    def fresh(self, name: str = "[]") -> str:
        return f"{name}#{next(self._numbers)}"

    def hide(self, value: Value, names: Iterable[str]) -> dict[str, str]:
        """Gives variables names that nothing outside can share."""
        renamed = {name: self.fresh(name) for name in sorted(names)}
        if renamed:
            substituted(value, renamed)
        return renamed

    def group(self, group: Group, visible: frozenset[str] = NOTHING, is_outermost: bool = False) -> Pattern:
        pattern, tests = Pattern(), []
        for element in group.elements:
            if type(element) is Triple:
                self._triple(element, pattern)
            elif type(element) is Filter:
                tests.append(element.test)
            else:
                self._element(element, pattern, visible)
        for test in tests:
            if not (is_outermost and languages.spares_all_but_foreign_text(test, self.terms)):
                self._add_test(self.value(test, pattern, visible), pattern)
        if is_outermost and self._out_of_sight and (unseen := self._out_of_sight & possibly_bound(pattern)):
            raise unsupported(
                f"a test of {shown_name(min(unseen))} within braces that do not bind it, which engines read differently"
            )
        if pattern.binds:
            substituted(pattern, pattern.binds)
            in_triples = surely_bound(pattern)  # such a variable has stayed, with a test that it equals its value
            pattern.binds = {name: value for name, value in pattern.binds.items() if name not in in_triples}
        return pattern

    def _add_test(self, test: Value, pattern: Pattern) -> None:
        if type(test) is Call and test.name == "&&":
            for part in test.arguments:
                self._add_test(part, pattern)
        else:
            pattern.tests.append(test)

    def value(self, expression: Value, pattern: Pattern, visible: frozenset[str] = NOTHING) -> Value:
        """An expression that stands in `pattern`, with a pattern for each EXISTS."""
        if type(expression) is not Call:
            return expression
        if expression.name == "EXISTS":
            return self.group(expression.arguments[0], visible | possibly_bound(pattern))
        if all(type(argument) is not Call for argument in expression.arguments):
            return expression
        if language := languages.language_test(expression, self.terms):
            return language
        arguments = tuple([self.value(argument, pattern, visible) for argument in expression.arguments])
        return Call(expression.name, arguments, expression.distinct)

    def _enclosed(self, group: Group, visible: frozenset[str], also_seen: Iterable[str] = ()) -> Pattern:
        """Within braces, a test sees only what those braces bind."""
        pattern = self.group(group, visible)
        self._out_of_sight |= self.hide(
            pattern, set(mentions(pattern)).difference(possibly_bound(pattern), visible, also_seen)
        ).keys()
        return pattern

    def _element(self, element: Element, pattern: Pattern, visible: frozenset[str]) -> None:
        match element:
            case Group():
                pattern.absorb(self._enclosed(element, visible))
            case Union(branches):
                pattern.unions.append([self._enclosed(branch, visible) for branch in branches])
            case Optional(group):
                self._optional(group, pattern, visible)
            case Minus(group):
                self._minus(group, pattern, visible)
            case Bind(value, variable):
                self._bind(variable, self.value(value, pattern, visible), pattern, visible)
            case Values():
                self._values(element, pattern)
            case Source():
                self._source(element, pattern, visible)
            case Select():
                pattern.absorb(self._read_sub_select(element))

    def _optional(self, group: Group, pattern: Pattern, visible: frozenset[str]) -> None:
        optional = self._enclosed(group, visible, also_seen=possibly_bound(pattern))
        optional.joined_to = visible.union(surely_bound(pattern), pattern.binds)
        pattern.optionals.append(optional)
        # What is computed from an optional value is missing just when that value is.
        pattern.binds |= {
            name: value for name, value in optional.binds.items() if not optional.joined_to.issuperset(mentions(value))
        }

    def _minus(self, group: Group, pattern: Pattern, visible: frozenset[str]) -> None:
        """MINUS is NOT EXISTS on the variables that are bound both in it and before it."""
        removed = self.group(group)
        shared = possibly_bound(removed) & possibly_bound(pattern)
        if not shared:
            raise unsupported("a MINUS that shares no variable with what stands before it, and so removes nothing")
        is_sure = shared <= surely_bound(removed) & (surely_bound(pattern) | pattern.binds.keys())
        if not is_sure or not visible.isdisjoint(possibly_bound(removed) - shared):
            raise unsupported("a MINUS on a variable that may be unbound")
        self.hide(removed, set(mentions(removed)) - shared)
        pattern.tests.append(negation(removed))

    def _bind(self, variable: str, value: Value, pattern: Pattern, visible: frozenset[str]) -> None:
        bound = possibly_bound(pattern)
        if variable in bound:
            raise QueryError(f"not valid SPARQL: BIND to {variable}, which is already bound")
        later = {name: self.fresh(name) for name in mentions(value) if name not in bound and name not in visible}
        pattern.binds[variable] = written_out(value, later | pattern.binds)

    def _values(self, values: Values, pattern: Pattern) -> None:
        if not values.rows or not values.variables or any(None in row for row in values.rows):
            raise unsupported("VALUES that is empty or holds UNDEF")
        if len(values.variables) == 1 or len(values.rows) == 1:
            for variable, *column in zip(values.variables, *values.rows):
                pattern.tests.append(Call("VALUES", (variable, *dict.fromkeys(column))))
        else:
            rows = [[Call("VALUES", pair) for pair in zip(values.variables, row)] for row in values.rows]
            pattern.unions.append([Pattern(tests=row) for row in rows])

    def _source(self, source: Source, pattern: Pattern, visible: frozenset[str]) -> None:
        """Where the data lies goes unsaid."""
        if isinstance(source.name, str):
            # It binds the variable, and whoever goes on to use that is refused.
            pattern.binds[source.name] = Call("GRAPH", ())
        elif source.keyword == "SERVICE":
            name = self.terms.text(source.name)
            if name == wikidata.LABEL_SERVICE:
                return
            if name.startswith(wikidata.COMPUTING_SERVICES):
                raise unsupported(f"the SERVICE <{name}>, which computes its results")
        inner = self._enclosed(source.pattern, visible)
        if source.name in mentions(inner):
            raise unsupported("a variable GRAPH that is selected or tested")
        pattern.absorb(inner)

    def _triple(self, triple: Triple, pattern: Pattern) -> None:
        subject, predicate, object_ = triple
        if isinstance(subject, (Call, Group)) or isinstance(object_, (Call, Group)):
            raise unsupported("an RDF collection")
        if isinstance(predicate, str):
            if not _stands_for_any(predicate, self._query):
                raise unsupported(f"a variable predicate ({predicate}) that is selected, tested or counted")
            predicate = ANY_PREDICATE
        self._walk(subject, predicate, object_, pattern)

    def _walk(self, subject: Operand, path: Constant | Path, object_: Operand, pattern: Pattern) -> None:
        if isinstance(path, Constant):
            if not self.terms.text(path).startswith(HINTS):
                pattern.links.append(Link(subject, path, object_))
        elif path.operator == "^":
            self._walk(object_, path.parts[0], subject, pattern)
        elif path.operator == "/":
            stops = [subject, *(self.fresh() for _ in path.parts[1:]), object_]
            for start, step, end in zip(stops, path.parts, stops[1:]):
                self._walk(start, step, end, pattern)
        elif path.operator == "|":
            pattern.unions.append(branches := [Pattern() for _ in path.parts])
            for branch, alternative in zip(branches, path.parts):
                self._walk(subject, alternative, object_, branch)
        elif path.operator == "!":
            raise unsupported("a negated property path")
        else:
            once = Pattern()
            self._walk(subject, path.parts[0], object_, once)
            if len(once.links) != 1 or once.unions or once.links[0].repeat:
                raise unsupported(f"the path operator '{path.operator}' on more than one predicate")
            pattern.links.append(once.links[0]._replace(repeat=path.operator))
