"""The query graph while it is being built: everything in a query that changes its answer."""

from __future__ import annotations

from typing import Final, NamedTuple

from cqg import _core
from cqg._core import QueryError
from cqg.graph import languages
from cqg.graph.patterns import Link, Operand
from cqg.graph.shape import SEPARATOR, type_words
from cqg.graph.syntax import XSD, Constant, unsupported
from cqg.graph.terms import Terms

MAX_RELATIONS: Final = 200


class Datum(NamedTuple):
    """A name or value. Its text is masked, so that one graph serves many queries."""

    term: int
    datatype: str  # "iri", or one that `describe_value` takes


class Vertex(NamedTuple):
    """A variable, unless a field says otherwise."""

    datum: Datum | None = None
    until: Datum | None = None  # the vertex is the window from `datum` to this
    same_as: int = -1  # the vertex that this one refers to
    label: str = ""  # of a vertex that is the same in every query of the graph: a function, true or false


VARIABLE: Final = Vertex()


class Edge:
    """A triple if it has a predicate, else an operator. docs/architecture.md lists them."""

    def __init__(self, source: int, operator: str, target: int, predicate: Constant | None = None) -> None:
        self.source = source
        self.operator = operator
        self.target = target
        self.predicate = predicate


class Draft:
    """Vertex 0 is the root."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.vertices = [VARIABLE]
        self.edges: list[Edge] = []
        self.constants: list[str] = []  # values that the graph adds; they follow the query's own terms

    def add(self, vertex: Vertex = VARIABLE) -> int:
        self.vertices.append(vertex)
        return len(self.vertices) - 1

    def labelled(self, kind: str, words: str) -> int:
        return self.add(Vertex(label=kind + SEPARATOR + words))

    def own_value(self, text: str, datatype: str) -> int:
        self.constants.append(text)
        return self.add(Vertex(Datum(len(self.terms.values) + len(self.constants) - 1, datatype)))

    def datum(self, constant: Constant) -> Datum:
        if constant.kind != "literal":
            return Datum(constant.term, constant.kind)
        if not constant.datatype:
            return Datum(constant.term, "text" if constant.language else "")
        if constant.datatype.startswith(XSD):
            return Datum(constant.term, constant.datatype.removeprefix(XSD).lower())
        is_unit = not constant.datatype.startswith("http://www.w3.org/")  # such as DBpedia's kilogram
        return Datum(constant.term, f"unit {type_words(constant.datatype)}" if is_unit else "")

    def window(self, start: Constant, end: Constant) -> int:
        if not {start.kind, end.kind} <= {"literal", "number", "gyear"}:
            raise unsupported("a range between IRIs")
        return self.add(Vertex(self.datum(start), self.datum(end)))

    def is_entity(self, vertex: int) -> bool:
        datum = self.vertices[vertex].datum
        return datum is not None and datum.datatype == "iri"

    def distances(self, start: int) -> dict[int, int]:
        """Of the vertices that are joined to `start`."""
        found, pending = {start: 0}, self.edges
        while pending:
            left = []
            for edge in pending:
                if edge.source in found:
                    found.setdefault(edge.target, found[edge.source] + 1)
                elif edge.target in found:
                    found[edge.source] = found[edge.target] + 1
                else:
                    left.append(edge)
            pending = left if len(left) < len(pending) else []
        return found

    def merge(self, keep: int, drop: int) -> None:
        for edge in self.edges:
            edge.source = keep if edge.source == drop else edge.source
            edge.target = keep if edge.target == drop else edge.target
        self.vertices = [own._replace(same_as=keep) if own.same_as == drop else own for own in self.vertices]

    def compile(self) -> _core.Graph:
        """Drops the vertices that merging has left without an edge."""
        used = {0, *(edge.source for edge in self.edges), *(edge.target for edge in self.edges)}
        if len(used) < len(self.vertices):
            number = {old: new for new, old in enumerate(sorted(used))} | {-1: -1}
            self.vertices = [
                self.vertices[old]._replace(same_as=number[self.vertices[old].same_as]) for old in sorted(used)
            ]
            for edge in self.edges:
                edge.source, edge.target = number[edge.source], number[edge.target]
        links = [(edge.source, edge.target, edge.predicate is None) for edge in self.edges]
        return _core.Graph(links, [vertex.same_as for vertex in self.vertices])


class Scope:
    """One pattern's part of the graph. It hangs from `anchor`, and touches the rest only through references."""

    def __init__(
        self,
        draft: Draft,
        anchor: int,
        outer: Scope | None = None,
        vertices: dict[Operand, int] | None = None,
        links: list[Link] | None = None,
        is_sentence: bool = False,
    ) -> None:
        self.draft = draft
        self.anchor = anchor
        self.outer = outer
        self.vertices = {} if vertices is None else vertices
        self.optional: dict[Operand, int] = {}  # bound by an OPTIONAL or one branch within it
        self.edges: list[Edge] = []
        self.links = [] if links is None else links  # all that are known to hold here
        self.is_sentence = is_sentence  # it is about no thing in particular, as an ASK is

    def link(self, source: int, operator: str, target: int | None = None, predicate: Constant | None = None) -> int:
        """Adds an edge, to a new vertex unless `target` is given, and returns its target."""
        if len(self.draft.edges) == MAX_RELATIONS:
            raise QueryError(f"the query has more than {MAX_RELATIONS} relations")
        edge = Edge(source, operator, self.draft.add() if target is None else target, predicate)
        self.draft.edges.append(edge)
        self.edges.append(edge)
        return edge.target

    def find(self, variable: Operand) -> int | None:
        """The vertex of a variable that is surely bound, here or further out."""
        if variable not in self.vertices:
            return self.outer.find(variable) if self.outer else None
        vertex = self.vertices[variable]
        return vertex if self.draft.vertices[vertex].same_as < 0 else self.draft.vertices[vertex].same_as

    def vertex(self, operand: Operand) -> int:
        """One to which edges of this scope can be added."""
        if (found := self.vertices.get(operand)) is not None:
            return found
        if type(operand) is Constant:
            return self.constant(operand)
        original = self.outer.find(operand) if self.outer else None
        found = self.vertices[operand] = self.draft.add(VARIABLE if original is None else Vertex(same_as=original))
        return found

    def constant(self, constant: Constant) -> int:
        if constant.kind == "boolean" or constant.datatype == XSD + "boolean":
            return self.draft.labelled(
                "boolean", "true" if self.draft.terms.text(constant) in ("true", "1") else "false"
            )
        vertex = self.draft.add(Vertex(self.draft.datum(constant)))
        if constant.language and not languages.is_usual(constant.language):
            self.link(vertex, "language", self.draft.own_value(constant.language.lower(), "language"))
        return vertex
