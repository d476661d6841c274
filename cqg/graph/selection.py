"""Reads a SELECT or ASK as a pattern with columns. Its aggregates become values that carry their own patterns."""

from collections import Counter
from typing import Final

from cqg._core import QueryError
from cqg.graph import freebase, rewriting, wikidata, windows
from cqg.graph.grouping import aggregate_calls, split_groups, with_aggregates
from cqg.graph.patterns import (
    Pattern,
    Ranking,
    Uses,
    Value,
    is_call,
    mentions,
    nested,
    possibly_bound,
    shown_name,
    substituted,
    surely_bound,
    within,
    written_out,
)
from cqg.graph.scoping import PatternReader
from cqg.graph.syntax import AGGREGATES, RDFS, XSD, Call, Column, Constant, Select, unsupported
from cqg.graph.terms import Terms

LABELS: Final = (RDFS + "label", freebase.NAME)
PAGE: Final = 10  # a LIMIT of this many or more, with no order, only pages through the answers


class Selection:
    def __init__(
        self, pattern: Pattern, columns: dict[str, Value], keys: list[str], ranking: Ranking | None, language: str = ""
    ) -> None:
        self.pattern = pattern
        self.columns = columns  # by name; ASK has none
        self.keys = keys  # of the groups
        self.ranking = ranking  # without keys, it is a plain LIMIT
        self.language = language  # of the names in the answer, if it is not English


class SelectionReader:
    __deletable__ = ("patterns",)

    def __init__(self, query: Select, terms: Terms) -> None:
        self.terms = terms
        self.patterns = PatternReader(query, terms, self._sub_select)
        self._limited: list[tuple[Pattern, Counter[str]]] = []  # sub-selects with LIMIT, and how they use their columns
        self._sole_distinct: set[Value] = set()  # each is the only column of a SELECT DISTINCT
        self._has_statements = any(type(term) is tuple and wikidata.is_indirect(term[0]) for term in terms.values)

    def read(self, select: Select, is_outer: bool = True) -> Selection:
        if select.form not in ("SELECT", "ASK"):
            raise unsupported(f"{select.form}, which asks for no answer")
        select, labelled, language = wikidata.with_served_labels(select, self.terms)
        pattern = self.patterns.group(select.where, is_outermost=is_outer)
        meanings = dict(pattern.binds)
        keys = self._keys(select, pattern, meanings, labelled)
        columns = self._columns(select, pattern, meanings, labelled if is_outer else {})
        having = [self._value(test, pattern, meanings) for test in select.having]
        selection = Selection(pattern, columns, keys, self._ranking(select, pattern, meanings, is_outer), language)
        having = self._simplify(selection, having, is_outer)
        self._group(selection, having, is_grouped=bool(select.group_by))
        if is_outer:
            self._check_limited(selection)
        return selection

    def _value(self, expression: Value, pattern: Pattern, meanings: dict[str, Value]) -> Value:
        """An alias may reuse a variable's name. Within an aggregate, that name is still the variable's."""
        if type(expression) is not Call:
            return substituted(expression, meanings)
        if expression.name == "EXISTS":
            return self.patterns.value(expression, pattern)
        if expression.name in AGGREGATES:
            meanings = {name: own for name, own in meanings.items() if not aggregate_calls([own])}
        arguments = tuple(self._value(argument, pattern, meanings) for argument in expression.arguments)
        return written_out(self._uncast(expression._replace(arguments=arguments)), {})

    def _uncast(self, call: Call) -> Value:
        if call.name == "FUNCTION" and len(call.arguments) == 2:
            return call.arguments[1] if self.terms.text(call.arguments[0]).startswith(XSD) else call
        return call.arguments[0] if call.name == "STR" else call

    def _keys(self, select: Select, pattern: Pattern, meanings: dict[str, Value], things: dict[str, str]) -> list[str]:
        keys = []
        for value, alias in select.group_by:
            key = self._value(substituted(value, things), pattern, meanings)
            if type(key) is Call:  # a computed key gets a variable, which must equal it
                name = self.patterns.fresh()
                pattern.tests.append(Call("=", (key, name)))
                meanings |= {own: name for own, meaning in meanings.items() if meaning == key}
                key = name
            elif key not in possibly_bound(pattern):
                continue
            if alias:
                meanings[alias] = key
            keys.append(key)
        return list(dict.fromkeys(keys))

    def _columns(
        self, select: Select, pattern: Pattern, meanings: dict[str, Value], things: dict[str, str]
    ) -> dict[str, Value]:
        written = select.columns
        if select.form == "SELECT" and not written:
            if select.group_by:
                raise QueryError("not valid SPARQL: SELECT * with GROUP BY")
            bound = possibly_bound(pattern)
            names = dict.fromkeys((*mentions(pattern), *pattern.binds))
            written = tuple(Column(name) for name in names if name in bound and name[0] == "?" and "#" not in name)
            if not written:
                raise unsupported("SELECT * where the pattern has no variable")
        columns: dict[str, Value] = {}
        for value, alias in written:
            name = alias or (value if type(value) is str else self.patterns.fresh())
            if alias in columns:
                raise QueryError(f"not valid SPARQL: two columns are named {alias}")
            # A label stands for its thing, also where labels are counted or listed.
            is_label = type(value) is str or is_call(value, "COUNT", "SAMPLE", "GROUP_CONCAT")
            columns[name] = self._value(substituted(value, things) if is_label and things else value, pattern, meanings)
            if alias:
                meanings[alias] = columns[name]
        return columns

    def _ranking(self, select: Select, pattern: Pattern, meanings: dict[str, Value], is_outer: bool) -> Ranking | None:
        limit, offset = select.limit, select.offset
        if limit == 0 or (offset and (limit is None or not select.order_by)):
            raise unsupported("LIMIT 0" if limit == 0 else "OFFSET without both ORDER BY and LIMIT")
        if limit is None or (is_outer and limit >= PAGE and not select.order_by):
            return None
        if select.form == "ASK":
            if offset:
                raise unsupported("OFFSET in an ASK")
            return None
        keys = tuple((self._value(value, pattern, meanings), down) for value, down in select.order_by)
        return Ranking(keys, limit, offset)

    def _simplify(self, selection: Selection, having: list[Value], is_outer: bool) -> list[Value]:
        pattern = selection.pattern
        has_paths = any(link.repeat for link in pattern.links)
        is_plain = not (pattern.unions or pattern.optionals or has_paths or self._has_statements)
        if is_plain and len(selection.columns) <= 1 and _are_plain(pattern.tests):
            return having

        def count_uses() -> Uses:
            outputs = _outputs(selection) + having + selection.keys
            return Counter(mentions(pattern) + [name for value in outputs for name in mentions(value)])

        rewriting.merge_unions(pattern, self.patterns.fresh)
        if any(part.optionals for part in nested(pattern)):
            rewriting.settle_optionals(pattern, count_uses())
        # Of several columns, one that can hold only one value tells nothing.
        sole = _outputs(selection) + having if len(selection.columns) == 1 or not is_outer else []
        meanings = rewriting.inline_constants(pattern, {name for value in sole for name in mentions(value)})
        if meanings:
            having = self._replace(selection, having, meanings)
        uses = count_uses()
        for part in list(nested(pattern))[1:]:
            rewriting.inline_constants(part, rewriting.used_outside(part, uses))
        rewriting.drop_usual_languages(pattern, count_uses())
        if is_outer:
            self._drop_label_columns(selection, count_uses())
        if self._has_statements:
            for part in [part for part in nested(pattern) if len(part.tests) > 1]:
                windows.fold_periods(part, count_uses(), self.terms)
            statements = wikidata.simplify_statements(pattern, count_uses(), self.terms)
            if is_outer and (others := {n: own for n, own in selection.columns.items() if own not in statements}):
                selection.columns = others
        rewriting.skip_subclasses(pattern, count_uses())
        return having

    def _replace(self, selection: Selection, having: list[Value], meanings: dict[str, Value]) -> list[Value]:
        columns = {name: substituted(value, meanings) for name, value in selection.columns.items()}
        telling = {name: own for name, own in columns.items() if type(own) is not Constant}
        selection.columns = telling or columns
        selection.keys = [own for key in selection.keys for own in mentions(substituted(key, meanings))]
        if ranking := selection.ranking:
            selection.ranking = ranking._replace(keys=tuple((substituted(k, meanings), d) for k, d in ranking.keys))
        return [substituted(test, meanings) for test in having]

    def _drop_label_columns(self, selection: Selection, uses: Uses) -> None:
        """A column that only holds the label of another asks for nothing more."""
        pattern, shown = selection.pattern, list(selection.columns.values())
        for part in (pattern, *pattern.optionals):
            for link in [link for link in part.links if link.predicate.text in LABELS]:
                label = link.object
                is_foreign = any(is_call(test, "LANGUAGE") for test in part.tests)
                if link.subject not in shown or label not in shown or is_foreign:
                    continue
                is_unused = uses[label] == 1 + shown.count(label) + sum(key == label for key in selection.keys)
                selection.columns = {name: own for name, own in selection.columns.items() if own != label}
                selection.keys = [key for key in selection.keys if key != label]
                if is_unused and (part is not pattern or sum(name == link.subject for name in mentions(pattern)) > 1):
                    part.links.remove(link)
        pattern.optionals = [optional for optional in pattern.optionals if not optional.is_empty]

    def _group(self, selection: Selection, having: list[Value], is_grouped: bool) -> None:
        outputs = _outputs(selection) + having
        calls = aggregate_calls(outputs) if any(type(value) is Call for value in outputs) else []
        if not calls and not is_grouped:
            selection.pattern.tests += having
            return
        loose = [name for value in selection.columns.values() for name in _outside_aggregates(value)]
        if not is_grouped:  # Virtuoso groups by the plain columns
            selection.keys = list(dict.fromkeys(loose))
        elif ungrouped := [name for name in loose if name not in selection.keys]:
            raise QueryError(f"not valid SPARQL: {shown_name(ungrouped[0])} is neither grouped nor aggregated")
        if not calls:
            selection.keys = []
            selection.pattern.tests += having
            return
        bound = possibly_bound(selection.pattern).union(selection.keys)
        if missing := [name for value in outputs for name in mentions(value) if name not in bound]:
            raise QueryError(f"the variable {shown_name(missing[0])} is not in the pattern")
        selection.pattern, aggregates = split_groups(selection.pattern, selection.keys, calls)
        for aggregate in aggregates.values():
            aggregate.is_distinct |= aggregate.name in ("SUM", "AVG") and aggregate.argument in self._sole_distinct
        selection.columns = {name: with_aggregates(value, aggregates) for name, value in selection.columns.items()}
        selection.pattern.tests += [with_aggregates(test, aggregates) for test in having]
        if ranking := selection.ranking:
            keys = tuple((with_aggregates(key, aggregates), down) for key, down in ranking.keys)
            is_one_row = not selection.keys and not ranking.offset
            selection.ranking = None if is_one_row else ranking._replace(keys=keys)

    def _sub_select(self, select: Select) -> Pattern:
        """Its pattern, in which only its columns keep their names."""
        selection = self.read(select, is_outer=False)
        pattern = selection.pattern
        shown = {name for name, value in selection.columns.items() if name == value}
        pattern.binds = {name: value for name, value in selection.columns.items() if name != value}
        if selection.ranking:
            if not selection.ranking.keys:
                raise unsupported("a sub-select with LIMIT but no ORDER BY")
            pattern.rankings.append(selection.ranking)
        inner = [name for value in (pattern, *pattern.binds.values()) for name in mentions(value)]
        self.patterns.hide(pattern, set(inner) - shown)
        if selection.ranking:
            self._limited.append((pattern, Counter(name for name in mentions(pattern) if name in shown)))
        if select.distinct and len(selection.columns) == 1:
            self._sole_distinct |= shown
        return pattern

    def _check_limited(self, selection: Selection) -> None:
        """The top of a ranking can be named, or led on from. More said of it would read as part of the ranking."""
        for inner, own_uses in self._limited:
            pattern = selection.pattern
            if inner.rankings and not pattern.rankings:
                raise unsupported("a sub-select with LIMIT within an aggregate, a UNION or a negation")
            required = Pattern(pattern.links, pattern.tests, pattern.unions, rankings=pattern.rankings)
            added = Counter(name for name in mentions(required) if name in own_uses) - own_uses
            first = next(iter(selection.columns.values()), None)
            if added.total() > 1 or first in added:
                raise unsupported("a sub-select with LIMIT whose result the outer pattern narrows further")
            is_whole = not added and surely_bound(pattern) <= surely_bound(inner)
            if is_whole and len(pattern.rankings) == 1 and not selection.ranking and selection.columns:
                selection.ranking = pattern.rankings.pop()


def _outputs(selection: Selection) -> list[Value]:
    ranked = [key for key, _ in selection.ranking.keys] if selection.ranking else []
    return [*selection.columns.values(), *ranked]


def _is_plain_test(test: Value) -> bool:
    """Whether no rewriting can apply to it, which holds for most tests of most queries."""
    if type(test) is not Call or test.name in ("=", "SAMETERM", "IN", "VALUES", "LANGUAGE"):
        return False
    if test.name == "!=" and type(test.arguments[0]) is str:
        return True
    patterns = [part for part in within(test) if type(part) is Pattern]
    return all(len(own.links) == 1 and not (own.unions or own.optionals) and _are_plain(own.tests) for own in patterns)


def _are_plain(tests: list[Value]) -> bool:
    return all(map(_is_plain_test, tests))


def _outside_aggregates(value: Value) -> list[str]:
    if type(value) is not Call:
        return mentions(value)
    return [] if value.name in AGGREGATES else [n for part in value.arguments for n in _outside_aggregates(part)]
