"""A knowledge graph as the sampler walks it. Nodes are in N-Triples' notation."""

import heapq
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from pyoxigraph import BlankNode, Literal, NamedNode, Store

from cqg import _core
from cqg.augment.loading import PLAIN_IDS, load
from cqg.graph import Names, QueryError
from cqg.graph.names import entity_name, label_spellings, look_up, term_label
from cqg.graph.query_graph import LABELS

MAX_BYTES_IN_MEMORY = 200 << 20  # of graph files; a larger graph goes to disk
NODES_KEPT = 1 << 19
STARTS_PER_EDGE = 20_000
MAX_MEDIATOR_EDGES = 30  # a nameless node with more is a thing without a name, not part of one fact


class Hop(NamedTuple):
    predicate: str
    inverted: bool


Step: TypeAlias = tuple[Hop, ...]  # one relation: one hop, or two through a mediator
Nodes: TypeAlias = frozenset[str]


def reverse(step: Step) -> Step:
    return tuple([Hop(predicate, not inverted) for predicate, inverted in reversed(step)])


class KnowledgeGraph:
    """pyoxigraph holds the triples. The neighbourhoods that were walked last are kept as sets."""

    def __init__(self, paths: Sequence[str | Path], names: Names | None = None) -> None:
        size = sum(Path(path).stat().st_size * (8 if str(path).endswith(".gz") else 1) for path in paths)
        self._folder = tempfile.TemporaryDirectory(prefix="cqg-graph-") if size > MAX_BYTES_IN_MEMORY else None
        self.store = Store(self._folder.name if self._folder else None)
        for path in paths:
            load(self.store, path)
        self._tables = () if names is None else (names,)
        self.name = lru_cache(NODES_KEPT)(self._name)
        self.label = lru_cache(None)(self._label)
        self._hops = lru_cache(NODES_KEPT)(self._read_hops)
        self.steps = lru_cache(NODES_KEPT)(self._steps)
        self.follow = lru_cache(NODES_KEPT)(self._follow)
        self.ends = lru_cache(NODES_KEPT)(self._ends)
        self.starts = self._find_starts()

    def _given_name(self, iri: str) -> tuple[str | None, tuple[str, ...]]:
        spellings = _core.mask(f"<{iri}>")[1][0]
        if name := look_up((*label_spellings(spellings), iri.removeprefix(PLAIN_IDS)), self._tables):
            return name, spellings
        subjects = [NamedNode(own) for own in label_spellings(spellings) if own == iri or own.startswith("http://")]
        labels = [
            quad.object
            for subject in subjects
            for label in LABELS
            for quad in self.store.quads_for_pattern(subject, NamedNode(label), None)
        ]
        english = [
            own.value
            for own in labels
            if isinstance(own, Literal) and (own.language or "en").startswith("en") and own.value.strip()
        ]
        return min(english, default=None), spellings

    def _name(self, node: str) -> str | None:
        """An entity's name or a literal's text. None for a node that no question could name."""
        if node[0] != "<":
            return _core.mask(node)[1][0] if node[0] == '"' and len(node) < 1000 else None
        name, spellings = self._given_name(node[1:-1])
        try:
            return name or entity_name(spellings)
        except QueryError:
            return None

    def _label(self, predicate: str) -> str | None:
        """A predicate's own label, "" where its IRI is readable, and None where it cannot be worded."""
        name, spellings = self._given_name(predicate)
        try:
            return None if predicate in LABELS else name or term_label(spellings, "predicate")[:0]
        except QueryError:
            return None

    def _read_hops(self, node: str) -> dict[Hop, Nodes]:
        if node[0] == '"':
            return {}
        term = NamedNode(node[1:-1]) if node[0] == "<" else BlankNode(node[2:])
        hops: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for quad in self.store.quads_for_pattern(term, None, None):
            hops[quad.predicate.value, False].append(str(quad.object))
        for quad in self.store.quads_for_pattern(None, None, term):
            hops[quad.predicate.value, True].append(str(quad.subject))
        return {Hop(*hop): frozenset(nodes) for hop, nodes in hops.items() if self.label(hop[0]) is not None}

    def _steps(self, node: str) -> list[Step]:
        """The relations that lead from a node to something with a name."""
        steps: set[Step] = set()
        for hop, others in self._hops(node).items():
            for other in others - {node}:
                if self.name(other) is not None:
                    steps.add((hop,))
                elif sum(map(len, (onward := self._hops(other)).values())) <= MAX_MEDIATOR_EDGES:
                    steps.update(
                        (hop, second)
                        for second, ends in onward.items()
                        if any(end != node and self.name(end) for end in ends)
                    )
        return sorted(steps)

    def _follow(self, node: str, step: Step) -> Nodes:
        """Exactly what the step's triple patterns match."""
        nodes = self._hops(node).get(step[0], frozenset())
        return nodes if len(step) == 1 else frozenset().union(*[self._hops(other).get(step[1], ()) for other in nodes])

    def _ends(self, node: str, step: Step) -> list[str]:
        """The named ones among them, in an order that is the same on every run."""
        return sorted(other for other in self.follow(node, step) if other != node and self.name(other) is not None)

    def follow_all(self, nodes: Iterable[str], step: Step) -> Nodes:
        sets = [self.follow(node, step) for node in nodes]
        return sets[0] if len(sets) == 1 else frozenset().union(*sets)

    def _find_starts(self) -> dict[Hop, list[str]]:
        """For each hop, a fixed sample of the entities that have it."""
        found: dict[tuple[str, bool], set[str]] = defaultdict(set)

        def thinned(nodes: set[str]) -> list[str]:
            return heapq.nsmallest(STARTS_PER_EDGE, nodes, key=lambda node: (zlib.crc32(node.encode()), node))

        quad: Any
        for quad in self.store:
            for inverted, node in ((False, quad.subject), (True, quad.object)):
                if type(node) is NamedNode:
                    (nodes := found[key := (quad.predicate.value, inverted)]).add(str(node))
                    if len(nodes) > 2 * STARTS_PER_EDGE:
                        found[key] = set(thinned(nodes))
        starts = {
            Hop(*hop): [node for node in thinned(found[hop]) if self.name(node)]
            for hop in sorted(found)
            if self.label(hop[0]) is not None
        }
        return {hop: nodes for hop, nodes in starts.items() if nodes}
