"""From SPARQL text to a shape and its slots."""

import re
from functools import lru_cache, partial

from cqg import _core
from cqg._core import QueryError
from cqg.graph.builder import build_graph
from cqg.graph.names import Names, Spellings, entity_name, label_spellings, look_up, plain_case, term_label
from cqg.graph.parser import SparqlSyntaxError
from cqg.graph.query_graph import Edge, QueryGraph
from cqg.graph.schema import Schema
from cqg.graph.shape import SEPARATOR, Relation, Shape, Slot, describe_row
from cqg.graph.values import describe_value, describe_window

LABELS_KEPT = 1 << 16


class _Plan:
    """What is the same for all queries that differ only in their names and values."""

    __slots__ = ("graph", "tree", "edge_labels", "predicate_spellings", "entities", "literals")

    def __init__(self, graph: QueryGraph, schema: Schema) -> None:
        self.graph = graph
        self.tree = graph.compile()
        self.edge_labels: list[str] | None = None  # under the reader's own names
        self.predicate_spellings: set[str] = set()
        arriving: dict[int, Edge] = {}
        for edge in graph.edges:
            arriving[edge.target] = edge
            for term in edge.predicates:
                self.predicate_spellings.update(label_spellings(graph.terms.spellings(term)))
        # (node, term, whether it is a class, the entities that are worded here)
        self.entities: list[tuple[int, int, bool, list[str]]] = []
        # (node, term, datatype, whether it is a class, the window's last term or -1, whether it can mean "now")
        self.literals: list[tuple[int, int, str, bool, int, bool]] = []
        for index, (constant, until, _) in enumerate(graph.nodes):
            if constant is None:
                continue
            edge = arriving.get(index, Edge(0, "", 0))
            spellings = graph.terms.spellings(edge.predicates[0]) if len(edge.predicates) == 1 else None
            is_class = bool(spellings and not edge.operator and schema.is_type_predicate(spellings))
            if constant.datatype == "iri":
                worded = schema.wording.get(schema.key(spellings), []) if spellings else []
                self.entities.append((index, constant.term, is_class, worded))
            else:
                soft = edge.operator == "during" or arriving.get(edge.source, edge).operator == "if any"
                self.literals.append((index, *constant, is_class, until.term if until else -1, soft))


class ShapeReader:
    """Reads queries against one schema. It keeps the parses of up to `cache` distinct structures."""

    def __init__(self, schema: Schema, names: Names | None = None, cache: int = 1 << 16) -> None:
        self.schema = schema
        self._tables: tuple[Names, ...] = () if names is None else (names,)
        self._plan = lru_cache(cache)(lambda key: _Plan(build_graph(key), schema))
        self._describe = lru_cache(LABELS_KEPT)(partial(describe_row, schema))
        self._term_label = lru_cache(LABELS_KEPT)(term_label)

    def read(self, sparql: str, names: Names | None = None) -> tuple[Shape, list[Slot]]:
        """`names` win over the reader's own. Raises QueryError."""
        key, terms = _core.mask(sparql)
        try:
            plan = self._plan(key)
        except SparqlSyntaxError as error:
            raise QueryError(f"{error} near `{_unmask(error.near, terms)}`" if error.near else str(error)) from None
        terms += plan.graph.terms.constants
        tables = (names, *self._tables) if names else self._tables
        size = len(plan.graph.nodes)
        labels, values, texts = [""] * size, [""] * size, [""] * size

        for node, term, is_class, worded in plan.entities:
            spellings = terms[term]
            name = look_up(spellings, tables)
            if is_class:
                labels[node] = f"class{SEPARATOR}{plain_case(name) if name else self._term_label(spellings, 'class')}"
            elif worded and not set(worded).isdisjoint(spellings):
                labels[node] = f"wording{SEPARATOR}{' '.join((name or entity_name(spellings)).split())}"
            else:
                labels[node], values[node], texts[node] = "entity", spellings[0], name or entity_name(spellings)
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
                labels[node], values[node], texts[node] = kind, f"{kind} {value}", text

        if names and not plan.predicate_spellings.isdisjoint(names):
            edge_labels = self._edge_labels(plan.graph, tables)
        else:
            edge_labels = plan.edge_labels = plan.edge_labels or self._edge_labels(plan.graph, self._tables)
        shape, slot_nodes = plan.tree.linearize(edge_labels, labels, values)
        return shape, [Slot(texts[node], values[node].split(" ", 1)[-1]) for node in slot_nodes]

    def relations(self, shape: Shape) -> list[Relation]:
        return [self._describe(row[1], row[2], row[3]) for row in shape]

    def _edge_labels(self, graph: QueryGraph, tables: tuple[Names, ...]) -> list[str]:
        labels = []
        for edge in graph.edges:
            predicates = [self._predicate(graph.terms.spellings(term), tables) for term in edge.predicates]
            labels.append(SEPARATOR.join([edge.operator, *sorted(predicates)]))
        return labels

    def _predicate(self, spellings: Spellings, tables: tuple[Names, ...]) -> str:
        key = self.schema.key(spellings)
        if self.schema.is_type_predicate(spellings):
            return f"{key}{SEPARATOR}type"
        name = look_up(label_spellings(spellings), tables)
        label = " ".join(name.split()) if name else self.schema.facts(key).label
        return f"{key}{SEPARATOR}{label or self._term_label(spellings, 'predicate')}"


def _unmask(masked: str, terms: list[str | Spellings]) -> str:
    def written(found: re.Match[str]) -> str:
        index = int(found[0].strip('<>"+'))
        term = terms[index] if index < len(terms) else "…"
        if isinstance(term, tuple):
            return term[1] if len(term) > 2 else f"<{term[0]}>"
        return f'"{term[:40]}"' if found[0].startswith('"') else term[:40]

    return re.sub(r'<\d+>|"\d+"|(?<!\S)\+?\d+(?!\S)', written, masked)
