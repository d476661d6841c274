"""The query graph: everything in a query that changes its answer."""

from dataclasses import dataclass
from typing import NamedTuple

from cqg import _core
from cqg.graph.syntax import Constant, Terms

MAX_RELATIONS = 200
LABELS = ("http://www.w3.org/2000/01/rdf-schema#label", "http://rdf.freebase.com/ns/type.object.name")
AGGREGATES = {"COUNT": "count", "SUM": "total", "AVG": "average", "MAX": "maximum", "MIN": "minimum"}
FUNCTIONS = {"YEAR": "year", "MONTH": "month", "DAY": "day", "STRLEN": "length"}
TEXT_TESTS = {"CONTAINS": "contains", "STRSTARTS": "starts", "STRENDS": "ends"}
ORDERINGS = ("<", "<=", ">", ">=")


class Node(NamedTuple):
    """A variable, or the name or value `constant`. With `until`, the window from one to the other."""

    constant: Constant | None = None
    until: Constant | None = None
    same_as: int = -1  # the node that this one stands for, inside a negation or an alternative


class Edge(NamedTuple):
    """A triple if it has `predicates` (several are alternatives), else an operator. docs/architecture.md lists them."""

    source: int
    operator: str
    target: int
    predicates: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class QueryGraph:
    """Node 0 is the question node. Names and values are masked, so one graph serves many queries."""

    nodes: list[Node]
    edges: list[Edge]
    terms: Terms

    def compile(self) -> _core.Graph:
        links = [(edge.source, edge.target, not edge.predicates) for edge in self.edges]
        return _core.Graph(links, [node.same_as for node in self.nodes])
