"""From SPARQL text to a shape and its slots, and from a shape to its tree."""

from functools import lru_cache, partial
from typing import Any, Final

from cqg import _core
from cqg._core import QueryError
from cqg.graph import freebase, wikidata
from cqg.graph.names import Names, Spellings, entity_name, look_up, plain_case, term_label
from cqg.graph.plans import Linearized, Literal, Plan, Plans, Predicate
from cqg.graph.question import build_graph
from cqg.graph.schema import Schema
from cqg.graph.shape import SEPARATOR, Row, Shape, Slot
from cqg.graph.syntax import RECORDS
from cqg.graph.terms import Terms
from cqg.graph.tree import Node, describe_row, grow_tree
from cqg.graph.values import describe_value, describe_window

MAX_DEPTH: Final = 40
LABELS_KEPT: Final = 1 << 16
NO_SLOT: Final = Slot("", "")


class ShapeReader:
    """Reads queries against one schema. It keeps the parses of up to `cache` distinct structures."""

    def __init__(self, schema: Schema, names: Names | None = None, cache: int = 1 << 16) -> None:
        self.schema = schema
        self._tables: tuple[Names, ...] = () if names is None else (names,)
        self._plans = Plans(cache)
        self._look_at = lru_cache(LABELS_KEPT)(partial(Predicate, schema))
        self._describe = lru_cache(LABELS_KEPT)(partial(describe_row, schema))
        self._term_label = lru_cache(LABELS_KEPT)(term_label)

    def read(self, sparql: str, names: Names | None = None) -> tuple[Shape, list[Slot]]:
        """`names` win over the reader's own. Raises QueryError."""
        plan, terms = self._plan(sparql)
        terms += plan.constants
        tables = (names, *self._tables) if names else self._tables
        labels = plan.labels.copy()
        values, slots = [""] * len(labels), [NO_SLOT] * len(labels)
        for entity in plan.entities:
            spellings: Spellings = entity.spellings or terms[entity.term]
            name, at = look_up(spellings, tables), entity.vertex
            if entity.is_class:
                labels[at] = f"class{SEPARATOR}{self._class_words(name, spellings)}"
            elif entity.worded and not entity.worded.isdisjoint(spellings):
                labels[at] = f"wording{SEPARATOR}{' '.join((name or entity_name(spellings)).split())}"
            else:
                labels[at], values[at] = "entity", spellings[0]
                slots[at] = Slot(name or entity_name(spellings), spellings[0])
        for literal in plan.literals:
            at = literal.vertex
            labels[at], slots[at] = _read_literal(literal, terms)
            if slots[at] is not NO_SLOT:
                values[at] = f"{labels[at]} {slots[at].text}"
        tree = _linearized(plan, self._edge_labels(plan, names), labels, values)
        return tree.shape, [slots[vertex] for vertex in tree.slot_vertices]

    def _plan(self, sparql: str) -> tuple[Plan, list[Any]]:
        """With the query's terms."""
        if not self._plans.capacity:
            query, values = _core.parse(sparql, RECORDS)
            return Plan(build_graph(query, Terms(values), self.schema), values, self._look_at, self.schema.now), values
        key, masked = _core.mask(sparql)
        plan = self._plans.find(key, masked)
        if plan is None:
            query, values = _core.parse(sparql, RECORDS)
            terms = Terms(values)
            plan = Plan(build_graph(query, terms, self.schema), masked, self._look_at, self.schema.now)
            self._plans.keep(key, masked, plan, terms.looked_at)
        return plan, masked

    def _class_words(self, name: str | None, spellings: Spellings) -> str:
        """A name keeps its capitals where they mark proper nouns, and not just a title."""
        if not name:
            return self._term_label(spellings, "class")
        is_exact = name[0].islower() or spellings[0].startswith(wikidata.SITE)
        return " ".join(name.split()) if is_exact else plain_case(name)

    def tree(self, shape: Shape) -> list[Node]:
        """The nodes in the order of their rows, so the root comes first."""
        return grow_tree(shape, self._describe)

    def edge_label(self, key: str) -> str:
        """Of the predicate that the schema lists as `key`."""
        iri = freebase.NAMESPACE + key if freebase.is_own_key(key) else key
        return self._label(self._look_at((iri, key)), None)

    def _edge_labels(self, plan: Plan, names: Names | None) -> list[str]:
        if not names and plan.edge_labels is not None:
            return plan.edge_labels
        labels = [
            operator + self._label(predicate, names) if predicate else operator
            for operator, predicate in zip(plan.operators, plan.predicates)
        ]
        if not names:
            plan.edge_labels = labels
        return labels

    def _label(self, predicate: Predicate, names: Names | None) -> str:
        """What follows the operator in an edge's label."""
        if names and not predicate.is_type and (name := look_up(predicate.names, (names,))):
            return SEPARATOR.join(("", predicate.key, " ".join(name.split())))
        if not predicate.label:
            name = "type" if predicate.is_type else look_up(predicate.names, self._tables)
            label = " ".join(name.split()) if name else self.schema.facts(predicate.key).label
            label = label or self._term_label(predicate.spellings, "predicate")
            predicate.label = SEPARATOR.join(("", predicate.key, label))
        return predicate.label


def _read_literal(literal: Literal, terms: list[Any]) -> tuple[str, Slot]:
    """Its node's label, and its slot if it has one."""
    datum, until = literal.datum, literal.until
    value: str = terms[datum.term]
    if until is None:
        kind, text = describe_value(value, datum.datatype)
    else:
        kind, text = describe_window((value, datum.datatype), (terms[until.term], until.datatype))
        value = value if until.term == datum.term else f"{value}/{terms[until.term]}"
    if kind == "now" or value == literal.now != "":
        return "now", NO_SLOT
    if literal.is_class and kind == "text":
        return f"class{SEPARATOR}{plain_case(text)}", NO_SLOT
    return kind, Slot(text, value)


def _linearized(plan: Plan, edge_labels: list[str], labels: list[str], values: list[str]) -> Linearized:
    latest, are_different = plan.latest, _are_different(values)
    if are_different and latest is not None and latest.labels == labels and latest.edge_labels == edge_labels:
        return latest
    shape, slot_vertices, is_by_values = plan.graph.linearize(edge_labels, labels, values, Row)
    if len(shape) > MAX_DEPTH and _depth(shape) > MAX_DEPTH:
        raise QueryError(f"the query has more than {MAX_DEPTH} relations and operators in one chain")
    tree = Linearized(edge_labels, labels, shape, slot_vertices)
    if are_different and not is_by_values:
        plan.latest = tree
    return tree


def _are_different(values: list[str]) -> bool:
    for at, value in enumerate(values):
        for before in range(at if value else 0):
            if values[before] == value:
                return False
    return True


def _depth(shape: Shape) -> int:
    """The last row is among the deepest."""
    row, depth = shape[-1], 0
    while row.parent >= 0:
        row, depth = shape[row.parent], depth + 1
    return depth
