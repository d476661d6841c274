"""From SPARQL text to a shape and its slots."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from cqg import _core
from cqg._core import QueryError
from cqg.graph.builder import build_graph
from cqg.graph.names import FREEBASE, Names, Spellings, entity_name, label_spellings, look_up, plain_case, term_label
from cqg.graph.parser import SparqlSyntaxError
from cqg.graph.query_graph import QueryGraph
from cqg.graph.schema import Schema
from cqg.graph.shape import SEPARATOR, Relation, Shape, Slot, describe_row
from cqg.graph.syntax import Terms, new_tuple
from cqg.graph.values import describe_value, describe_window

MAX_DEPTH = 40
LABELS_KEPT = 1 << 16


class _Predicate(NamedTuple):
    spellings: Spellings
    key: str
    is_type: bool  # its objects are classes
    worded: frozenset[str]  # its objects that are worded, not named
    names: Spellings  # under which a table may give its label


def _look_at(schema: Schema, known: str) -> _Predicate:
    spellings = tuple(known[1:].split(" "))
    key = schema.key(spellings)
    return _Predicate(
        spellings,
        key,
        schema.is_type_predicate(spellings),
        frozenset(schema.wording.get(key, ())),
        label_spellings(spellings),
    )


class _Plan:
    """What is the same for all queries that differ only in their names and values."""

    __slots__ = ("tree", "size", "constants", "edges", "edge_labels", "predicate_names", "entities", "literals")

    def __init__(self, graph: QueryGraph, look_at: Callable[[str], _Predicate]) -> None:
        self.tree, self.size, self.constants = graph.compile(), len(graph.nodes), graph.terms.constants
        self.edges = [
            (edge.operator, [look_at(graph.terms.known[term]) for term in edge.predicates]) for edge in graph.edges
        ]
        self.edge_labels: list[str] | None = None  # under the reader's own names
        self.predicate_names: set[str] | None = None  # found when a record first brings names
        # (node, term, its spellings if the key has them, whether it is a class, the entities that are worded here)
        self.entities: list[tuple[int, int, Spellings, bool, frozenset[str]]] = []
        # (node, term, datatype, whether it is a class, the window's last term or -1, whether it can mean "now")
        self.literals: list[tuple[int, int, str, bool, int, bool]] = []
        arriving = {edge.target: (edge.source, *own) for edge, own in zip(graph.edges, self.edges)}
        for index, (constant, until, _) in enumerate(graph.nodes):
            if constant is None:
                continue
            source, operator, predicates = arriving.get(index, (-1, "", []))
            only = predicates[0] if len(predicates) == 1 and not operator else None
            if constant.datatype == "iri":
                spellings = graph.terms.spellings(constant.term) if graph.terms.known[constant.term] else ()
                is_class, worded = (only.is_type, only.worded) if only else (False, frozenset[str]())
                self.entities.append((index, constant.term, spellings, is_class, worded))
            else:
                soft = operator == "during" or (source in arriving and arriving[source][1] == "if any")
                self.literals.append((index, *constant, bool(only and only.is_type), until.term if until else -1, soft))


class ShapeReader:
    """Reads queries against one schema. It keeps the parses of up to `cache` distinct structures."""

    def __init__(self, schema: Schema, names: Names | None = None, cache: int = 1 << 16) -> None:
        self.schema = schema
        self._tables: tuple[Names, ...] = () if names is None else (names,)
        look_at = lru_cache(LABELS_KEPT)(partial(_look_at, schema))
        self._plan = lru_cache(cache)(lambda key: _Plan(build_graph(key), look_at))
        self._describe = lru_cache(LABELS_KEPT)(partial(describe_row, schema))
        self._term_label = lru_cache(LABELS_KEPT)(term_label)
        self._own_label = lru_cache(LABELS_KEPT)(partial(self._label, self._tables))

    def read(self, sparql: str, names: Names | None = None) -> tuple[Shape, list[Slot]]:
        """`names` win over the reader's own. Raises QueryError."""
        key, terms = _core.mask(sparql)
        try:
            plan = self._plan(key)
        except SparqlSyntaxError as error:
            raise QueryError(
                f"{error} near `{_unmask(error.near, key, terms)}`" if error.near else str(error)
            ) from None
        terms += plan.constants
        tables = (names, *self._tables) if names else self._tables
        size = plan.size
        labels, values = [""] * size, [""] * size
        slots: dict[int, Slot] = {}

        for node, term, spellings, is_class, worded in plan.entities:
            spellings = spellings or terms[term]
            name = look_up(spellings, tables)
            if is_class:
                labels[node] = f"class{SEPARATOR}{plain_case(name) if name else self._term_label(spellings, 'class')}"
            elif worded and not worded.isdisjoint(spellings):
                labels[node] = f"wording{SEPARATOR}{' '.join((name or entity_name(spellings)).split())}"
            else:
                labels[node], values[node] = "entity", spellings[0]
                slots[node] = new_tuple(Slot, (name or entity_name(spellings), spellings[0]))
        for node, term, datatype, is_class, until, soft in plan.literals:
            value = terms[term]
            if until < 0:
                kind, text = describe_value(value, datatype)
            else:
                kind, text = describe_window(value, terms[until], datatype)
                value = value if until == term else f"{value}/{terms[until]}"
            if kind == "now" or (soft and value == self.schema.now != ""):
                labels[node] = "now"
            elif is_class and kind == "text":
                labels[node] = f"class{SEPARATOR}{plain_case(text)}"
            else:
                labels[node], values[node], slots[node] = kind, f"{kind} {text}", new_tuple(Slot, (text, value))

        if names and plan.predicate_names is None:
            plan.predicate_names = {name for _, own in plan.edges for predicate in own for name in predicate.names}
        if names and not names.keys().isdisjoint(plan.predicate_names or ()):
            edge_labels = _edge_labels(plan, partial(self._label, tables))
        else:
            edge_labels = plan.edge_labels = plan.edge_labels or _edge_labels(plan, self._own_label)
        shape, slot_nodes = plan.tree.linearize(edge_labels, labels, values)
        if len(shape) > MAX_DEPTH and _depth(shape) > MAX_DEPTH:
            raise QueryError(f"the query has more than {MAX_DEPTH} relations and operators in one chain")
        return shape, list(map(slots.__getitem__, slot_nodes))

    def relations(self, shape: Shape) -> list[Relation]:
        return [self._describe(row[1], row[2], row[3]) for row in shape]

    def edge_label(self, key: str) -> str:
        """Of the Freebase predicate `key`."""
        return SEPARATOR + self._own_label(_look_at(self.schema, f"<{FREEBASE}{key} {key}"))

    def _label(self, tables: tuple[Names, ...], predicate: _Predicate) -> str:
        if predicate.is_type:
            return f"{predicate.key}{SEPARATOR}type"
        name = look_up(predicate.names, tables)
        label = " ".join(name.split()) if name else self.schema.facts(predicate.key).label
        return f"{predicate.key}{SEPARATOR}{label or self._term_label(predicate.spellings, 'predicate')}"


def _depth(shape: Shape) -> int:
    """The last row is among the deepest."""
    row, depth = len(shape) - 1, 0
    while row:
        row, depth = shape[row][0], depth + 1
    return depth


def _edge_labels(plan: _Plan, label: Callable[[_Predicate], str]) -> list[str]:
    return [SEPARATOR.join([operator, *sorted(map(label, predicates))]) for operator, predicates in plan.edges]


def _unmask(masked: str, key: str, terms: list[str | Spellings | None]) -> str:
    known = Terms(key.split("\0")[1:])

    def written(found: re.Match[str]) -> str:
        index = int(found[0].strip('<>"+'))
        term = terms[index] if index < len(terms) else "…"
        term = known.spellings(index) if term is None else term
        if isinstance(term, tuple):
            return term[1] if len(term) > 2 else f"<{term[0]}>"
        return f'"{term[:40]}"' if found[0].startswith('"') else term[:40]

    return re.sub(r'<\d+>|"\d+"|(?<!\S)\+?\d+(?!\S)', written, masked)
