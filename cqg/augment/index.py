"""Triples as sorted arrays of node numbers: 24 bytes each, and a node's neighbours in two binary searches."""

import random
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from pyoxigraph import Quad

from cqg.augment.terms import FOREIGN_TEXT, LONG_TEXT, is_literal, typed_term
from cqg.graph.ontology import language_rank

MAX_TEXT = 250  # characters of a literal that is kept
SAME_TERM = {typed_term("1", "boolean"): typed_term("true", "boolean")} | {
    typed_term("0", "boolean"): typed_term("false", "boolean")
}


class Hop(NamedTuple):
    predicate: str
    inverted: bool = False

    @property
    def back(self) -> "Hop":
        return Hop(self.predicate, not self.inverted)


class _Edges:
    """All triples from one of their ends, sorted by that node, then by predicate, then by the other end."""

    def __init__(self, nodes: np.ndarray, predicates: np.ndarray, ends: np.ndarray, node_count: int) -> None:
        order = np.lexsort((ends, predicates, nodes))
        # A memoryview gives plain integers, several times faster than numpy.
        self.predicates, self.ends = predicates[order].data, ends[order].data
        self.offsets = np.concatenate(([0], np.bincount(nodes, minlength=node_count).cumsum())).astype(np.uint32).data


class TripleIndex:
    """Call `add` for each file, and then `finish`. Nodes are numbered as they first appear."""

    def __init__(self) -> None:
        self.nodes: dict[str, int] = {}  # by term, in N-Triples' notation
        self.terms: list[str] = []
        self._predicates: dict[str, int] = {}
        self._rows = array("i")

    def add(self, quads: Iterable[Quad]) -> None:
        nodes, predicates, extend = self.nodes, self._predicates, self._rows.extend
        for quad in quads:
            object_ = str(quad.object)
            if object_.startswith("<<"):  # a triple about a triple
                continue
            subject = nodes.setdefault(str(quad.subject), len(nodes))
            predicate = predicates.setdefault(quad.predicate.value, len(predicates))
            extend((subject, predicate, nodes.setdefault(_kept(object_), len(nodes))))

    def finish(self) -> None:
        self.terms = list(self.nodes)
        rows = np.frombuffer(self._rows, np.int32).reshape(-1, 3)
        rows = rows[np.lexsort((rows[:, 2], rows[:, 0], rows[:, 1]))]
        self._rows = array("i")
        is_new = np.ones(len(rows), bool)
        is_new[1:] = (rows[1:] != rows[:-1]).any(axis=1)
        self._subjects, predicates, self._objects = (rows[:, column][is_new] for column in range(3))
        del rows
        self._starts = np.searchsorted(predicates, np.arange(len(self._predicates) + 1))
        self._forward = _Edges(self._subjects, predicates, self._objects, len(self.terms))
        self._backward = _Edges(self._objects, predicates, self._subjects, len(self.terms))
        self.predicates = list(self._predicates)
        self._hops = [(Hop(predicate), Hop(predicate, True)) for predicate in self.predicates]

    def __len__(self) -> int:
        return len(self._subjects)

    def has_predicate(self, iri: str) -> bool:
        return iri in self._predicates

    def node_of(self, iri: str) -> int | None:
        return self.nodes.get(f"<{iri}>")

    def iri(self, node: int) -> str:
        return self.terms[node][1:-1]

    def is_iri(self, node: int) -> bool:
        return self.terms[node][0] == "<"

    def follow(self, node: int, hop: Hop) -> list[int]:
        """In order."""
        edges = self._backward if hop.inverted else self._forward
        predicate, end = self._predicates.get(hop.predicate, -1), edges.offsets[node + 1]
        start = bisect_left(edges.predicates, predicate, edges.offsets[node], end)
        return edges.ends[start : bisect_right(edges.predicates, predicate, start, end)].tolist()

    def hops(self, node: int) -> list[Hop]:
        """Those that lead anywhere from a node."""
        hops = []
        for side, edges in enumerate((self._forward, self._backward)):
            at, end = edges.offsets[node], edges.offsets[node + 1]
            while at < end:
                hops.append(self._hops[edges.predicates[at]][side])
                at = bisect_right(edges.predicates, edges.predicates[at], at, end)
        return hops

    def degree(self, node: int, inverted: bool) -> int:
        """How many triples have the node as their subject; or if `inverted`, as their object."""
        offsets = (self._backward if inverted else self._forward).offsets
        return offsets[node + 1] - offsets[node]

    def starts(self, hop: Hop) -> np.ndarray:
        """The node that each of the hop's triples starts from. `starts(hop.back)` has their ends, in that order."""
        if (predicate := self._predicates.get(hop.predicate)) is None:
            return np.empty(0, np.int32)
        nodes = self._objects if hop.inverted else self._subjects
        return nodes[self._starts[predicate] : self._starts[predicate + 1]]

    def pairs(self, predicate: str) -> Iterable[tuple[int, int]]:
        return zip(self.starts(Hop(predicate)).data, self.starts(Hop(predicate, True)).data)


def spread(nodes: np.ndarray, count: int) -> list[int]:
    """Up to `count` of the nodes, in an order that is random, and the same on every run."""
    return nodes[random.Random(0).sample(range(len(nodes)), min(len(nodes), count))].tolist()


def _kept(term: str) -> str:
    if not is_literal(term):
        return term
    suffix = term[term.rindex('"') + 1 :]
    if suffix.startswith("@") and language_rank(suffix[1:]) is None:
        return FOREIGN_TEXT
    return LONG_TEXT if len(term) - len(suffix) > MAX_TEXT else SAME_TERM.get(term, term)
