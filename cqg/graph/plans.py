"""A plan: what is the same for all queries that differ only in their names and values."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from cqg.graph import freebase, wikidata
from cqg.graph.draft import Datum, Draft, Edge
from cqg.graph.names import Spellings
from cqg.graph.schema import Schema
from cqg.graph.shape import Shape

NO_NAMES: frozenset[str] = frozenset()


class Predicate:
    def __init__(self, schema: Schema, spellings: Spellings) -> None:
        self.spellings, self.key = spellings, schema.key(spellings)
        self.is_type = schema.is_type_predicate(spellings)  # its objects are classes
        self.worded = frozenset(schema.wording.get(self.key, ()))  # its objects that are worded, not named
        # A Wikidata property with phrases needs no other label, which would only hide it from the model.
        is_settled = wikidata.split_property(spellings[0])[1] in schema.phrases and bool(schema.facts(self.key).label)
        self.names: Spellings = () if is_settled else wikidata.label_spellings(spellings)  # in a table of labels
        self.label = ""  # under the reader's own names, once it is known


class Entity:
    def __init__(self, vertex: int, term: int, is_class: bool, worded: frozenset[str]) -> None:
        self.vertex, self.term, self.is_class, self.worded = vertex, term, is_class, worded
        self.spellings: Spellings = ()  # if the key holds them


class Literal:
    def __init__(self, vertex: int, datum: Datum, until: Datum | None, is_class: bool, now: str) -> None:
        self.vertex, self.datum, self.until, self.is_class = vertex, datum, until, is_class
        self.now = now  # the date that means "now" here, if any


class Linearized:
    """A plan's tree under these labels, for any names and values that differ from each other."""

    def __init__(self, edge_labels: list[str], labels: list[str], shape: Shape, slot_vertices: list[int]) -> None:
        self.edge_labels, self.labels, self.shape, self.slot_vertices = edge_labels, labels, shape, slot_vertices


class Plan:
    """`masked` are a query's terms, with None for those that its key holds."""

    def __init__(self, draft: Draft, masked: list[Any], look_at: Callable[[Spellings], Predicate], now: str) -> None:
        self.graph, self.constants = draft.compile(), draft.constants
        self.labels = [vertex.label for vertex in draft.vertices]
        self.operators = [edge.operator for edge in draft.edges]
        self.predicates = [
            look_at(draft.terms.spellings(own.predicate)) if own.predicate else None for own in draft.edges
        ]
        self.entities: list[Entity] = []
        self.literals: list[Literal] = []
        self.edge_labels: list[str] | None = None  # under the reader's own names
        self.latest: Linearized | None = None
        arriving = [-1] * len(draft.vertices)
        for at, edge in enumerate(draft.edges):
            arriving[edge.target] = at
        for at, vertex in enumerate(draft.vertices):
            if vertex.datum is not None:
                self._add_term(draft, at, vertex.datum, arriving, masked, now)

    def _add_term(self, draft: Draft, at: int, datum: Datum, arriving: list[int], masked: list[Any], now: str) -> None:
        """`arriving` has, for each vertex, the place of an edge that leads to it."""
        edge = draft.edges[arriving[at]] if arriving[at] >= 0 else None
        predicate = self.predicates[arriving[at]] if edge else None
        before = None
        if edge and not predicate and arriving[edge.source] >= 0:
            before, earlier = draft.edges[arriving[edge.source]], self.predicates[arriving[edge.source]]
            if edge.operator in ("one of", "!=") and earlier and earlier.is_type:  # it stands where its variable does
                edge, predicate = before, earlier
        is_class = edge is not None and predicate is not None and predicate.is_type and not edge.operator
        if datum.datatype == "iri":
            entity = Entity(at, datum.term, is_class, predicate.worded if predicate else NO_NAMES)
            if masked[datum.term] is None:
                entity.spellings = draft.terms.values[datum.term]
            self.entities.append(entity)
        else:
            self.literals.append(Literal(at, datum, draft.vertices[at].until, is_class, _now(edge, before, draft, now)))


def _now(edge: Edge | None, before: Edge | None, draft: Draft, now: str) -> str:
    """A date can mean "now" only as a bound on a fact's time, and only in the graph whose convention that is."""
    if not edge or not (edge.operator == "during" or (before and before.operator == "if any")):
        return ""
    predicates = [
        own.predicate.text for own in draft.edges if own.predicate and edge.source in (own.source, own.target)
    ]
    return freebase.NOW if any(iri.startswith(freebase.NAMESPACE) for iri in predicates) else now


class _Fork:
    """The queries of one key have different plans, by the values of a few terms: a language, a pattern."""

    def __init__(self, terms: frozenset[int]) -> None:
        self.terms = terms
        self.values_of: Callable[[list[Any]], Any] = itemgetter(*terms)


class Plans:
    """Those of up to `capacity` structures, by the key that `_core.mask` gives."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._plans: dict[object, Plan | _Fork] = {}

    def find(self, key: bytes, masked: list[Any]) -> Plan | None:
        plan = self._plans.get(key)
        if isinstance(plan, _Fork):
            plan = self._plans.get((plan, plan.values_of(masked)))
        return plan if isinstance(plan, Plan) else None

    def keep(self, key: bytes, masked: list[Any], plan: Plan, looked_at: set[int]) -> None:
        """`looked_at` are the terms whose values have shaped the plan."""
        if len(self._plans) >= self.capacity:
            self._plans.clear()
        deciding = frozenset([term for term in looked_at if term >= 0 and masked[term] is not None])
        fork = self._plans.get(key)
        if not isinstance(fork, _Fork):
            if not deciding:
                self._plans[key] = plan
                return
            fork = self._plans[key] = _Fork(deciding)
        elif not deciding <= fork.terms:
            fork = self._plans[key] = _Fork(deciding | fork.terms)
        self._plans[fork, fork.values_of(masked)] = plan
