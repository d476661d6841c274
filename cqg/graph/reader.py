"""From SPARQL text to a shape and its slots, and from a shape to its tree."""

from collections.abc import Callable
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any, NamedTuple

from cqg import _core
from cqg._core import QueryError
from cqg.graph import freebase, wikidata
from cqg.graph.draft import Datum, Draft, Edge
from cqg.graph.names import Names, Spellings, entity_name, look_up, plain_case, term_label
from cqg.graph.question import build_graph
from cqg.graph.schema import Schema
from cqg.graph.shape import SEPARATOR, Row, Shape, Slot
from cqg.graph.syntax import RECORDS
from cqg.graph.terms import Terms
from cqg.graph.tree import Node, describe_row, grow_tree
from cqg.graph.values import describe_value, describe_window

MAX_DEPTH = 40
LABELS_KEPT = 1 << 16
new_tuple = tuple.__new__  # a third of the time of a NamedTuple's own constructor


class _Predicate(NamedTuple):
    spellings: Spellings
    key: str
    is_type: bool  # its objects are classes
    worded: frozenset[str]  # its objects that are worded, not named
    names: Spellings  # under which a table may give its label


def _look_at(schema: Schema, spellings: Spellings) -> _Predicate:
    key, names = schema.key(spellings), wikidata.label_spellings(spellings)
    return _Predicate(
        spellings, key, schema.is_type_predicate(spellings), frozenset(schema.wording.get(key, ())), names
    )


class _Entity(NamedTuple):
    vertex: int
    term: int
    spellings: Spellings  # if the key holds them
    is_class: bool
    worded: frozenset[str]


class _Literal(NamedTuple):
    vertex: int
    datum: Datum
    until: Datum | None
    is_class: bool
    now: str  # the date that means "now" here, if any


class _Plan:
    """What is the same for all queries that differ only in their names and values."""

    __slots__ = ("graph", "labels", "constants", "edges", "edge_labels", "predicate_names", "entities", "literals")

    def __init__(self, draft: Draft, masked: list[Any], look_at: Callable[[Spellings], _Predicate], now: str) -> None:
        self.graph, self.constants = draft.compile(), draft.constants
        self.labels = [vertex.label for vertex in draft.vertices]
        self.edges = [
            (edge.operator, edge.predicate and look_at(draft.terms.spellings(edge.predicate))) for edge in draft.edges
        ]
        self.edge_labels: list[str] | None = None  # under the reader's own names
        self.predicate_names: set[str] | None = None  # found when a record first brings names
        self.entities: list[_Entity] = []
        self.literals: list[_Literal] = []
        arriving = {edge.target: (edge, predicate) for edge, (_, predicate) in zip(draft.edges, self.edges)}
        for vertex, (datum, until, _, _) in enumerate(draft.vertices):
            if datum is None:
                continue
            edge, predicate = arriving.get(vertex, (None, None))
            before = arriving.get(edge.source, (None, None)) if edge and not predicate else (None, None)
            if edge and edge.operator in ("one of", "!="):  # it stands where its variable does
                edge, predicate = before if before[1] and before[1].is_type else (edge, None)
            is_class = bool(edge and predicate and predicate.is_type and not edge.operator)
            if datum.datatype == "iri":
                spellings = draft.terms.values[datum.term] if masked[datum.term] is None else ()
                worded = predicate.worded if predicate else frozenset[str]()
                self.entities.append(new_tuple(_Entity, (vertex, datum.term, spellings, is_class, worded)))
            else:
                self.literals.append(_Literal(vertex, datum, until, is_class, _now(edge, before[0], draft, now)))


def _now(edge: Edge | None, before: Edge | None, draft: Draft, now: str) -> str:
    """A date can mean "now" only as a bound on a fact's time, and only in the graph whose convention that is."""
    if not edge or not (edge.operator == "during" or (before and before.operator == "if any")):
        return ""
    predicates = [
        own.predicate.text for own in draft.edges if own.predicate and edge.source in (own.source, own.target)
    ]
    return freebase.NOW if any(iri.startswith(freebase.NAMESPACE) for iri in predicates) else now


class _Fork(NamedTuple):
    """The queries of one key have different plans, by the values of a few terms: a language, a pattern."""

    terms: frozenset[int]
    values_of: Callable[[list[Any]], Any]


class ShapeReader:
    """Reads queries against one schema. It keeps the parses of up to `cache` distinct structures."""

    def __init__(self, schema: Schema, names: Names | None = None, cache: int = 1 << 16) -> None:
        self.schema = schema
        self._tables: tuple[Names, ...] = () if names is None else (names,)
        self._plans: dict[object, _Plan | _Fork] = {}
        self._capacity = cache
        self._look_at = lru_cache(LABELS_KEPT)(partial(_look_at, schema))
        self._describe = lru_cache(LABELS_KEPT)(partial(describe_row, schema))
        self._term_label = lru_cache(LABELS_KEPT)(term_label)
        self._own_label = lru_cache(LABELS_KEPT)(partial(self._label, self._tables))

    def read(self, sparql: str, names: Names | None = None) -> tuple[Shape, list[Slot]]:
        """`names` win over the reader's own. Raises QueryError."""
        key, terms = _core.mask(sparql)
        plan = self._plans.get(key)
        if type(plan) is _Fork:
            plan = self._plans.get((plan.values_of, plan.values_of(terms)))
        if type(plan) is not _Plan:
            plan = self._make_plan(sparql, key, terms)
        terms += plan.constants
        tables = (names, *self._tables) if names else self._tables
        labels = plan.labels[:]
        values = [""] * len(labels)
        slots: dict[int, Slot] = {}

        for vertex, term, spellings, is_class, worded in plan.entities:
            spellings = spellings or terms[term]
            name = look_up(spellings, tables)
            if is_class:
                labels[vertex] = f"class{SEPARATOR}{self._class_words(name, spellings)}"
            elif worded and not worded.isdisjoint(spellings):
                labels[vertex] = f"wording{SEPARATOR}{' '.join((name or entity_name(spellings)).split())}"
            else:
                labels[vertex], values[vertex] = "entity", spellings[0]
                slots[vertex] = new_tuple(Slot, (name or entity_name(spellings), spellings[0]))
        for vertex, (term, datatype), until, is_class, now in plan.literals:
            value = terms[term]
            if until is None:
                kind, text = describe_value(value, datatype)
            else:
                kind, text = describe_window((value, datatype), (terms[until.term], until.datatype))
                value = value if until.term == term else f"{value}/{terms[until.term]}"
            if kind == "now" or value == now != "":
                labels[vertex] = "now"
            elif is_class and kind == "text":
                labels[vertex] = f"class{SEPARATOR}{plain_case(text)}"
            else:
                labels[vertex], values[vertex], slots[vertex] = kind, f"{kind} {text}", new_tuple(Slot, (text, value))

        if names and plan.predicate_names is None:
            plan.predicate_names = {name for _, predicate in plan.edges if predicate for name in predicate.names}
        if names and not names.keys().isdisjoint(plan.predicate_names or ()):
            edge_labels = _edge_labels(plan, partial(self._label, tables))
        else:
            edge_labels = plan.edge_labels = plan.edge_labels or _edge_labels(plan, self._own_label)
        shape, slot_vertices = plan.graph.linearize(edge_labels, labels, values, Row)
        if len(shape) > MAX_DEPTH and _depth(shape) > MAX_DEPTH:
            raise QueryError(f"the query has more than {MAX_DEPTH} relations and operators in one chain")
        return shape, list(map(slots.__getitem__, slot_vertices))

    def _class_words(self, name: str | None, spellings: Spellings) -> str:
        """A name keeps its capitals where they mark proper nouns, and not just a title."""
        if not name:
            return self._term_label(spellings, "class")
        return (
            " ".join(name.split()) if name[0].islower() or spellings[0].startswith(wikidata.SITE) else plain_case(name)
        )

    def _make_plan(self, sparql: str, key: str, masked: list[Any]) -> _Plan:
        query, values = _core.parse(sparql, RECORDS)
        terms = Terms(values)
        try:
            plan = _Plan(build_graph(query, terms, self.schema), masked, self._look_at, self.schema.now)
        except RecursionError:
            raise QueryError("an expression in the query is too long") from None
        if not self._capacity:
            return plan
        if len(self._plans) >= self._capacity:
            self._plans.clear()
        deciding = frozenset(term for term in terms.looked_at if term >= 0 and masked[term] is not None)
        fork = self._plans.get(key)
        if type(fork) is not _Fork and not deciding:
            self._plans[key] = plan
            return plan
        if type(fork) is not _Fork or not deciding <= fork.terms:
            deciding |= fork.terms if type(fork) is _Fork else frozenset()
            fork = self._plans[key] = _Fork(deciding, itemgetter(*deciding))
        self._plans[fork.values_of, fork.values_of(masked)] = plan
        return plan

    def tree(self, shape: Shape) -> list[Node]:
        """The nodes in the order of their rows, so the root comes first."""
        return grow_tree(shape, self._describe)

    def edge_label(self, key: str) -> str:
        """Of the predicate that the schema lists as `key`."""
        iri = freebase.NAMESPACE + key if freebase.is_own_key(key) else key
        return SEPARATOR + self._own_label(self._look_at((iri, key)))

    def _label(self, tables: tuple[Names, ...], predicate: _Predicate) -> str:
        if predicate.is_type:
            return f"{predicate.key}{SEPARATOR}type"
        name = look_up(predicate.names, tables)
        label = " ".join(name.split()) if name else self.schema.facts(predicate.key).label
        return f"{predicate.key}{SEPARATOR}{label or self._term_label(predicate.spellings, 'predicate')}"


def _depth(shape: Shape) -> int:
    """The last row is among the deepest."""
    row, depth = shape[-1], 0
    while row.parent >= 0:
        row, depth = shape[row.parent], depth + 1
    return depth


def _edge_labels(plan: _Plan, label: Callable[[_Predicate], str]) -> list[str]:
    return [operator + SEPARATOR + label(predicate) if predicate else operator for operator, predicate in plan.edges]
