"""Patterns to edges. A negation, an alternative and an OPTIONAL each hang from one node, as a scope of their own."""

from collections import Counter
from typing import Final

from cqg.graph.draft import VARIABLE, Draft, Edge, Scope, Vertex
from cqg.graph.expressions import ExpressionWriter
from cqg.graph.filters import FilterReader
from cqg.graph.patterns import (
    Operand,
    Pattern,
    Ranking,
    components,
    is_call,
    joined,
    mentions,
    possibly_bound,
    shown_name,
    surely_bound,
)
from cqg.graph.schema import TYPE_PREDICATES, Schema
from cqg.graph.selection import LABELS
from cqg.graph.subjects import subject_of
from cqg.graph.syntax import unsupported
from cqg.graph.tree import NAME_ENDINGS

CONSTRUCTS: Final = {"or": "UNION or ||", "not": "NOT EXISTS or MINUS", "optional": "OPTIONAL", "": "EXISTS"}


class Builder:
    __deletable__ = ("expressions",)

    def __init__(self, draft: Draft, schema: Schema) -> None:
        self.draft, self.schema = draft, schema
        self.expressions = ExpressionWriter(draft.terms, self.add_whole)

    def add_whole(self, pattern: Pattern, scope: Scope, needed: set[str]) -> None:
        self.add(pattern, scope, needed)
        self.connect(pattern, scope, needed)

    def add(self, pattern: Pattern, scope: Scope, needed: set[str]) -> None:
        """`needed` are the variables that are used outside the pattern."""
        if pattern.unions:
            pattern = _with_pendants_in_branches(
                pattern, needed | {name for name in mentions(pattern) if scope.find(name) is not None}
            )
        links = list(dict.fromkeys(pattern.links))
        scope.links = scope.links + links
        for subject, predicate, object_, repeat in links:
            scope.link(scope.vertex(subject), repeat, scope.vertex(object_), predicate)
        if pattern.tests or pattern.unions or pattern.optionals:
            self._add_nested(pattern, scope, needed)
        for ranking in pattern.rankings:
            self.rank(ranking, scope, is_overall=True)

    def _add_nested(self, pattern: Pattern, scope: Scope, needed: set[str]) -> None:
        tests = [test for test in pattern.tests if type(test) is not Pattern]
        for test in tests:
            if is_call(test, "VALUES", "GROUPED"):  # these bind their variables
                for name in mentions(test):
                    scope.vertex(name)
        uses = Counter(mentions(pattern)) if pattern.unions or pattern.optionals else Counter()
        parts = [("or", union) for union in pattern.unions] + [("optional", [own]) for own in pattern.optionals]
        shared = []
        for operator, branches in parts:
            inside = Counter(name for branch in branches for name in mentions(branch))
            shared.append({name for name in inside if name in needed or uses[name] > inside[name]})
            if operator == "or":
                for name in sorted(shared[-1].intersection(*map(surely_bound, branches))):
                    scope.vertex(name)
        for (operator, branches), names in zip(parts, shared):
            self.nest(operator, branches, scope, names)
        for test in pattern.tests:
            if type(test) is Pattern:
                self.nest("", [test], scope, set())
        FilterReader(self, scope).read(tests)

    def nest(self, operator: str, branches: list[Pattern], scope: Scope, needed: set[str]) -> None:
        """Hangs patterns from a variable that each shares with the rest. What they bind of `needed` may be unbound."""
        if not operator:  # EXISTS: the pattern's own variables stay its own
            outer = dict(scope.vertices)
            self.add(
                branches[0], inner := Scope(self.draft, scope.anchor, scope.outer, outer, links=scope.links), set()
            )
            scope.edges += inner.edges
            return
        common = set.intersection(*(set(mentions(branch)) for branch in branches))
        anchor: Operand | None = self._anchor(
            [name for name in common if scope.find(name) is not None], branches, scope
        )
        if anchor is None and operator == "optional":  # it may be about a name that the columns are about
            named = (link.subject for link in branches[0].links if type(link.subject) is not str)
            anchor = next((name for name in named if name in scope.vertices), None)
        is_sentence = anchor is None and scope.is_sentence
        if anchor is None and not is_sentence:
            if any(all(scope.find(name) is None for name in mentions(branch)) for branch in branches):
                raise unsupported(f"{CONSTRUCTS[operator]} with a part that no variable joins to the answer")
            named = (name for name, vertex in scope.vertices.items() if vertex == scope.anchor)
            anchor = next(named, None)
        hook = scope.anchor if anchor is None else scope.vertex(anchor)
        hook = scope.link(hook, "either") if operator == "or" else hook
        for branch in branches:
            inner = Scope(self.draft, scope.link(hook, operator), scope, links=scope.links, is_sentence=is_sentence)
            if anchor is not None:
                inner.vertices[anchor] = inner.anchor
            self.add_whole(branch, inner, needed)
            if not inner.edges:
                raise unsupported(f"{CONSTRUCTS[operator]} with a part that always holds")
            self._export(branch, inner, scope, needed)

    def _export(self, branch: Pattern, inner: Scope, scope: Scope, needed: set[str]) -> None:
        for name in sorted(needed & possibly_bound(branch)):
            if scope.find(name) is not None:
                continue
            vertex = inner.vertices.get(name, inner.optional.get(name))
            if vertex is None:
                continue
            if name in scope.optional:
                raise unsupported(f"a UNION that binds {shown_name(name)} in several branches, but not in all")
            scope.optional[name] = vertex
        if computed := sorted(needed & branch.binds.keys()):
            raise unsupported(f"a BIND to {shown_name(computed[0])} within a UNION or an OPTIONAL")

    def _anchor(self, names: list[str], branches: list[Pattern], scope: Scope) -> str | None:
        """The one farthest from the answer, so that the others have been said by the time they are referred to."""
        if len(names) < 2:
            return next(iter(names), None)
        distances = self.draft.distances(scope.anchor)
        links = [link for branch in branches for link in branch.links]

        def rank(name: str) -> tuple[object, ...]:
            roles = sorted((link.subject != name, link.predicate.text) for link in links if name in link)
            return not roles, -distances.get(scope.vertices.get(name, -1), -1), roles, name

        return min(names, key=rank)

    def rank(self, ranking: Ranking, scope: Scope, is_overall: bool = False) -> None:
        """A ranking by one value hangs from that value. Any other hangs from the anchor."""
        keys, limit, offset = ranking
        draft = self.draft
        if offset:
            top = draft.own_value(f"{offset + 1} {offset + limit}", "rank")
        else:
            top = draft.own_value(str(limit), "count") if limit > 1 or not keys else draft.add()
        if not keys:
            scope.link(scope.anchor, "limit", top)
            return
        key, is_descending = keys[0]
        node = scope.vertices.get(key) if len(keys) == 1 and type(key) is str else None
        if node is not None and self._is_quantity(node, scope):
            scope.link(node, "max" if is_descending else "min", top)
            if is_overall:
                scope.link(top, "overall")
        elif is_overall:
            raise unsupported("a sub-select with LIMIT that is ordered by other than one number or date")
        else:
            scope.link(scope.anchor, "top", top)
            for place, (key, is_descending) in enumerate(keys):
                order = f"order {place:03} {'max' if is_descending else 'min'}"
                scope.link(top, order, self.expressions.vertex(key, scope))

    def _is_quantity(self, node: int, scope: Scope) -> bool:
        """Things and their names have an order, but none is larger than another."""
        links = [edge for edge in scope.edges if edge.predicate and node in (edge.source, edge.target)]
        predicates = [edge.predicate.text.lower() for edge in links if edge.predicate]
        is_name = any(iri.endswith(NAME_ENDINGS) for iri in predicates)
        return bool(links) and not is_name and all(edge.source != node for edge in links)

    def connect(self, pattern: Pattern, scope: Scope, needed: set[str], asked: str = "") -> None:
        """Joins each part of a scope to its anchor. `asked` is the operator for a part of which something is asked."""
        draft = self.draft
        self._inline_values(scope, {scope.vertices[name] for name in needed if name in scope.vertices})
        while True:
            reached = draft.distances(scope.anchor)
            if len(reached) == len(draft.vertices):
                return
            apart = [edge for edge in scope.edges if edge.source not in reached]
            referred = {vertex.same_as for vertex in draft.vertices}
            lone = [
                name for name, at in scope.vertices.items() if at not in reached and (at in referred or name in needed)
            ]
            lone = [name for name in lone if draft.vertices[scope.vertices[name]].same_as < 0]
            if not apart and not lone:
                return
            twins = self._twins(apart, reached, scope)
            # An operator is never read backwards, so what it leads to cannot start a part.
            starts = [end for e in apart for end in ((e.source, e.target) if e.predicate else (e.source,))]
            references = [start for start in starts if draft.vertices[start].same_as >= 0]
            if twins and (
                scope.is_sentence or not lone or any(e.target == twins[0] and not e.source for e in scope.edges)
            ):
                draft.merge(*twins)
                scope.vertices = {name: twins[0] if at == twins[1] else at for name, at in scope.vertices.items()}
            elif scope.is_sentence and apart:
                scope.link(scope.anchor, "ask", min(apart, key=lambda edge: self._rank(edge, scope)).source)
            elif references:
                scope.link(scope.anchor, "where", references[0])
            elif lone:
                scope.link(scope.anchor, asked or "where", self._subject(pattern, lone, scope))
            else:
                raise unsupported("a pattern or filter that no variable or entity joins to the answer")

    def _subject(self, pattern: Pattern, names: list, scope: Scope) -> int:
        subject, own = subject_of(pattern, names), self.draft.distances(scope.vertices[names[0]])
        if isinstance(subject, str):
            return scope.vertices[subject if scope.vertices.get(subject) in own else names[0]]
        datum = self.draft.datum(subject)
        return next((at for at in own if self.draft.vertices[at].datum == datum), scope.vertices[names[0]])

    def _twins(self, apart: list[Edge], reached: dict[int, int], scope: Scope) -> tuple[int, int] | None:
        """One entity, where the anchor's part has it and where another does. A class joins nothing."""
        draft = self.draft

        def entities(edges: list[Edge]) -> list[int]:
            ends = [edge.source for edge in edges if edge.predicate]
            ends += [edge.target for edge in edges if edge.predicate and edge.predicate.text not in TYPE_PREDICATES]
            return [end for end in ends if draft.is_entity(end)]

        own = {draft.vertices[at]: at for at in reversed(entities(scope.edges)) if at in reached}
        others = entities(sorted(apart, key=lambda edge: self._rank(edge, scope)))
        return next(((own[draft.vertices[at]], at) for at in others if draft.vertices[at] in own), None)

    def _rank(self, edge: Edge, scope: Scope) -> tuple[bool, bool, bool, str]:
        """Triples first, and those that start from a name: an order that the query's own does not change."""
        is_object = any(other.target == edge.source for other in scope.edges)
        predicate = edge.predicate.text if edge.predicate else ""
        return not predicate, not self.draft.is_entity(edge.source), is_object, predicate

    def _inline_values(self, scope: Scope, kept: set[int]) -> None:
        """A variable that only equals a value is that value, and one that is known only by its label is that name."""
        draft = self.draft
        for edge in [e for e in scope.edges if e.operator == "=" or (e.predicate and e.predicate.text in LABELS)]:
            node, value = edge.source, draft.vertices[edge.target]
            others = [
                other
                for other in draft.edges
                if other is not edge and {node, edge.target} & {other.source, other.target}
            ]
            is_free = node != scope.anchor and node not in kept and draft.vertices[node] == VARIABLE
            if not is_free or len(others) != 1 or not others[0].predicate or others[0].operator == "if any":
                continue
            if Vertex(same_as=node) in draft.vertices or not (value.datum or value.label.startswith("boolean")):
                continue
            if edge.predicate:
                if not value.datum or value.datum.datatype not in ("", "text") or edge.operator:
                    continue
                value = Vertex(value.datum._replace(datatype="name"))
            draft.vertices[node] = value
            draft.edges.remove(edge)
            scope.edges.remove(edge)


def _with_pendants_in_branches(pattern: Pattern, fixed: set[str]) -> Pattern:
    """What only a union joins to the rest is said within each branch that leads to it."""
    for at, union in enumerate(pattern.unions):
        rest = [part for part in pattern.parts() if part.unions != [union]]
        in_branches = [set(mentions(branch)) for branch in union]
        touched = set.union(*in_branches)
        groups = [group for group in components(rest, lambda name: True) if group[0] & touched]
        pendants = [group for group in groups if group[0].isdisjoint(fixed)]
        if len(pendants) == len(groups) and touched.isdisjoint(fixed):  # the union must hang from something
            common = set.intersection(*in_branches)
            pendants = sorted(pendants, key=lambda group: (group[0].isdisjoint(common), -len(group[1])))[1:]
        if not pendants:
            continue
        branches = [joined([branch]) for branch in union]
        for names, parts in pendants:
            is_values = all(is_call(test, "VALUES") for part in parts for test in part.tests or [None])
            for branch, own in zip(branches, in_branches):
                if not (is_values and names.isdisjoint(own)):
                    if not (names & touched) <= surely_bound(branch).union(*map(surely_bound, parts)):
                        raise unsupported("a test of a variable that only some branches of a UNION bind")
                    branch.absorb(joined(parts))
        moved = [part for _, parts in pendants for part in parts]
        kept = joined(part for part in rest if part not in moved)
        kept.unions.insert(min(at, len(kept.unions)), branches)
        return _with_pendants_in_branches(kept, fixed)
    return pattern
