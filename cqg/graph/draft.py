"""A query graph while it is being built: nodes can still be merged, and the root is not known."""

from cqg._core import QueryError
from cqg.graph.query_graph import LABELS, MAX_RELATIONS, Edge, Node, QueryGraph
from cqg.graph.syntax import Constant, Terms, new_tuple, unsupported


class Draft:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.nodes: list[Node] = []
        self.edges: list[Edge] = []
        self.entities: set[Constant] = set()  # those that stand in a triple
        self.unequal: list[tuple[int, int]] = []  # most of these turn out to be boilerplate
        self.in_alternatives: list[int] = []  # the duplicates inside the branches of a UNION
        self.identical: list[tuple[int, int]] = []  # to be merged when no scope refers to them any more

    def node(self, constant: Constant | None = None, until: Constant | None = None, same_as: int = -1) -> int:
        if constant and until and "iri" in (constant.datatype, until.datatype):
            raise unsupported("a range between IRIs")
        self.nodes.append(new_tuple(Node, (constant, until, same_as)))
        return len(self.nodes) - 1

    def link(self, source: int, operator: str, target: int | None = None, predicates: tuple[int, ...] = ()) -> int:
        """Adds an edge, to a new node unless `target` is given, and returns its target."""
        if len(self.edges) == MAX_RELATIONS:
            raise QueryError(f"the query has more than {MAX_RELATIONS} relations")
        target = self.node() if target is None else target
        self.edges.append(new_tuple(Edge, (source, operator, target, predicates)))
        return target

    def touching(self, node: int) -> list[Edge]:
        return [edge for edge in self.edges if node in (edge.source, edge.target)]

    def merge(self, keep: int, drop: int) -> None:
        self.edges = [
            Edge(keep if source == drop else source, operator, keep if target == drop else target, predicates)
            for source, operator, target, predicates in self.edges
        ]
        self.nodes = [node._replace(same_as=keep) if node.same_as == drop else node for node in self.nodes]
        if self.nodes[drop] != Node():
            self.nodes[keep] = self.nodes[drop]

    def reach(self, start: int, without: Edge | None = None) -> dict[int, int]:
        """The nodes joined to `start`, numbered from 0."""
        found, size = {start: 0}, 0
        while len(found) > size:
            size = len(found)
            for edge in self.edges:
                source, _, target, _ = edge
                if (source in found) != (target in found) and edge is not without:
                    found[target if source in found else source] = len(found)
        return found

    def component(self, root: int) -> QueryGraph:
        number = self.reach(root)
        nodes = [self.nodes[old] for old in number]
        for at, node in enumerate(nodes):
            if node.same_as >= 0:
                if node.same_as not in number:
                    raise unsupported("a pattern that only a negation joins to the answer")
                nodes[at] = node._replace(same_as=number[node.same_as])
        edges = [new_tuple(Edge, (number[s], own, number[t], terms)) for s, own, t, terms in self.edges if s in number]
        return QueryGraph(nodes, edges, self.terms)

    def finish(self, root: int, is_ask: bool) -> QueryGraph:
        """Joins what hangs together only by a shared entity. Every part of an ASK hangs from the root."""
        self.inline_equalities(root)
        self._inline_names(root)
        self._drop_repeats()
        self._join_through_alternatives(root)
        while len((graph := self.component(root)).edges) < len(self.edges):
            joined = self.reach(root)
            apart = sorted((edge for edge in self.edges if edge.source not in joined), key=self._rank)
            entities = {self.nodes[n].constant: n for n in reversed(joined) if self._is_entity(n)}
            twins = [n for edge in apart for n in (edge.source, edge.target) if self.nodes[n].constant in entities]
            if twins:
                self.merge(entities[self.nodes[twins[0]].constant], twins[0])
            elif is_ask and apart[0].predicates:
                self.link(root, "ask", apart[0].source)
            else:
                raise unsupported("a pattern or filter that no variable or entity joins to the answer")
        for edge in (edge for edge in self.edges if edge.operator in ("either", "not")):
            if edge.source not in self.reach(root, without=edge):
                raise unsupported(
                    "a UNION or negation that hangs from another variable than the one nearest the answer"
                )
        if not graph.edges:
            raise QueryError("the pattern says nothing about the answer")
        return graph

    def _join_through_alternatives(self, root: int) -> None:
        """A node that only a UNION's branches lead to is described in one of them, and the others refer to it."""
        for reference in sorted(self.in_alternatives, key=lambda node: sorted(map(self._rank, self.touching(node)))):
            original = self.nodes[reference].same_as
            if original >= 0 and original not in self.reach(root) and reference in self.reach(root):
                self.nodes[reference] = Node()
                self.merge(original, reference)

    def settle_unequal(self, answer: int) -> None:
        """`!=` between two nodes of the pattern is boilerplate, unless it is all that is said of its variables."""
        kept = []
        for sides in self.unequal:
            entity = self.nodes[sides[1]].constant
            variables = sides[: 1 if entity else 2]
            if (entity and entity not in self.entities) or all(
                node != answer and len(self.touching(node)) == 1 for node in variables
            ):
                kept.append(sides)
        for source, target in kept:
            self.link(source, "!=", target)

    def _is_entity(self, node: int) -> bool:
        constant = self.nodes[node].constant
        return constant is not None and constant.datatype == "iri"

    def _rank(self, edge: Edge) -> tuple[bool, bool, bool, list[str]]:
        """Triples first, and those that start from a name: an order that the query's own does not change."""
        is_object = any(other.target == edge.source for other in self.edges)
        iris = [self.terms.iri(term) for term in edge.predicates]
        return not edge.predicates, not self._is_entity(edge.source), is_object, iris

    def inline_equalities(self, root: int) -> None:
        """A variable that equals a constant is that constant, unless something else is said or asked about it."""
        for edge in [edge for edge in self.edges if edge.operator == "="]:
            others = [other for other in self.touching(edge.source) if other != edge]
            plain = others and all(other.predicates for other in others) and self.nodes[edge.source] == Node()
            if plain and edge.source != root and self.nodes[edge.target].constant and edge in self.edges:
                self.edges.remove(edge)
                self.nodes[edge.source] = self.nodes[edge.target]

    def _inline_names(self, root: int) -> None:
        """A node that is known only by its label is an entity of that name."""
        for edge in [edge for edge in self.edges if edge.predicates and self.terms.iri(edge.predicates[0]) in LABELS]:
            name, others = (
                self.nodes[edge.target].constant,
                [other for other in self.touching(edge.source) if other != edge],
            )
            is_leaf = (
                edge.source != root and self.nodes[edge.source] == Node() and len(others) == 1 and others[0].predicates
            )
            if (
                is_leaf
                and name
                and name.datatype in ("", "text")
                and not edge.operator
                and len(self.touching(edge.target)) == 1
            ):
                self.edges.remove(edge)
                self.nodes[edge.source] = Node(name._replace(datatype="name"))

    def _drop_repeats(self) -> None:
        def identity(node: int) -> Node | int:
            return self.nodes[node] if self.nodes[node].constant and len(self.touching(node)) == 1 else node

        if len({(edge.operator, edge.predicates) for edge in self.edges}) < len(self.edges):
            distinct = {(identity(e.source), e.operator, identity(e.target), e.predicates): e for e in self.edges}
            self.edges = list(distinct.values())
