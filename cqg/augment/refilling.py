"""Gives a query other entities and values, by matching its patterns at a random place in the graph."""

from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from cqg.augment.drafts import Rejected, number, require
from cqg.augment.index import Hop
from cqg.augment.kinds.conditions import WORD
from cqg.augment.kinds.measures import TOP_SIZES, round_number
from cqg.augment.terms import Sort, is_literal
from cqg.augment.trees import TEXT_TESTS, find, predicates_in, rewritten, tested
from cqg.augment.view import View
from cqg.augment.walker import Walker
from cqg.graph.syntax import Call, Constant, Path, Select, Triple, Values

End = str | Constant  # a constant is matched like a variable, and then replaced by its match
TESTS = ("=", "IN", "<", ">", "<=", ">=", *TEXT_TESTS)


class Edge(NamedTuple):
    start: End
    predicates: tuple[Hop, ...]  # alternatives
    end: End


class Refilled(NamedTuple):
    query: Select
    mentions: tuple[int, ...]
    seed: str


class Refiller:
    def __init__(self, query: Select, view: View) -> None:
        self.query, self.view = query, view
        self._between = (f"between {number}" for number in count())
        self.edges: list[Edge] = []
        for triple in find(query, Triple):
            if not any(map(view.is_type_predicate, predicates_in(triple))):
                self._add_edges(triple.subject, triple.predicate, triple.object)
        ends = dict.fromkeys(end for edge in self.edges for end in (edge.start, edge.end))
        self.named = [end for end in ends if isinstance(end, Constant) and end.kind != "boolean"]
        # By the test that holds them, the constants that a variable is compared with.
        self.tests = [(call, *tested(call)) for call in find(query, Call) if call.name in TESTS]
        for values in find(query, Values):
            if len(values.variables) == 1:
                self.tests.append((Call("IN", ()), values.variables[0], find(values, Constant)))
        self.tests = [
            (call, variable, constants) for call, variable, constants in self.tests if constants and variable in ends
        ]

    def _add_edges(self, start: Any, path: str | Constant | Path, end: Any) -> None:
        """Enough of a path to find a likely match. The engine has the last word."""
        if isinstance(path, Constant):
            self.edges.append(Edge(start, (Hop(path.text),), end))
        elif isinstance(path, Path) and path.operator == "/":
            nodes = [start, *(next(self._between) for _ in path.parts[1:]), end]
            for place, part in enumerate(path.parts):
                self._add_edges(nodes[place], part, nodes[place + 1])
        elif isinstance(path, Path) and path.operator == "|":
            self.edges.append(Edge(start, tuple(Hop(own.text) for own in find(path, Constant)), end))
        elif isinstance(path, Path) and path.operator == "^":
            self._add_edges(end, path.parts[0], start)
        elif isinstance(path, Path) and path.operator != "!":
            self._add_edges(start, path.parts[0], end)

    def blanked(self) -> Select:
        """The same for all queries that could be refilled into each other."""
        slots = [*self.named, *(constant for _, _, constants in self.tests for constant in constants)]
        return _replaced(self.query, {slot: Constant(slot.kind, str(slots.index(slot))) for slot in slots})

    @property
    def has_slots(self) -> bool:
        return bool(self.named or self.tests)

    def refill(self, walk: Walker) -> Refilled:
        changes: dict[Constant, Constant] = {}
        mentions, seed = [], ""
        match = self._match(walk) if self.has_slots else {}
        for place, slot in enumerate(self.named):
            # Half of the yes/no questions take their last name from another match, and so are mostly false.
            is_mixed = self.query.form == "ASK" and 0 < place == len(self.named) - 1 and walk.chance(0.5)
            node = (self._match(walk) if is_mixed else match).get(slot, -1)
            require(node >= 0 and walk.graph.can_mention(node) and node not in mentions)
            changes[slot] = self.view.constant(node)
            mentions.append(node)
            seed = seed or self._seed(walk, slot, node)
        for call, variable, constants in self.tests:
            for constant in (own for own in constants if own not in changes):
                # "France or Germany" needs a second match.
                is_first = not any(
                    variable == own and not changes.keys().isdisjoint(earlier) for _, own, earlier in self.tests
                )
                node = (match if is_first else self._match(walk)).get(variable, -1)
                require(node >= 0)
                changes[constant] = self._like(walk, constant, call, node)
                if changes[constant] == self.view.constant(node) and call.name in ("=", "IN"):
                    require(walk.graph.can_mention(node) and node not in mentions)
                    mentions.append(node)
                    seed = seed or self._seed(walk, variable, node)
        query = _replaced(self.query, changes)
        if query.order_by and query.limit and query.limit > 1:
            query = query._replace(limit=walk.pick(TOP_SIZES))
        return Refilled(query, tuple(mentions), seed)

    def _seed(self, walk: Walker, end: End, node: int) -> str:
        edge = next(edge for edge in self.edges if end in (edge.start, edge.end))
        return walk.seed(node, self.view.relations.along(edge.predicates[:1]))

    def _like(self, walk: Walker, constant: Constant, call: Call, node: int) -> Constant:
        """A constant in the place of `constant`, that the node is likely to pass the test with."""
        if not is_literal(self.view.index.terms[node]):
            require(constant.kind == "iri" and self.view.index.is_iri(node))
            return self.view.constant(node)
        value = self.view.value(node)
        if call.name in TEXT_TESTS:
            words = [word for word in value.text.split() if WORD.fullmatch(word.lower())]
            is_start = call.name == "STRSTARTS" or constant.text.startswith("^")
            word = walk.pick(words[:1] if is_start else words[-1:] if call.name == "STRENDS" else words)
            is_lower = constant.text.islower()
            return constant._replace(
                text=("^" if constant.text.startswith("^") else "") + (word.lower() if is_lower else word)
            )
        if value.sort is Sort.DATE and constant.kind == "number":
            return number(int(value.text[:4]))
        if value.sort is Sort.NUMBER and call.name not in ("=", "IN"):
            return number(round_number(value.size, 2))
        return self.view.constant(node)

    def _match(self, walk: Walker) -> dict[End, int]:
        """A node for as many ends as can be reached. Optional and negated patterns need not match."""
        index, first = self.view.index, walk.pick(self.edges)
        hop = walk.pick(first.predicates)
        starts = self.view.relations.along((hop,)).starts
        match: dict[End, int] = {first.start: walk.pick(starts)}
        waiting = list(self.edges)
        while edge := next((own for own in waiting if own.start in match or own.end in match), None):
            waiting.remove(edge)
            hop = walk.pick(edge.predicates)
            near, far, hop = (edge.start, edge.end, hop) if edge.start in match else (edge.end, edge.start, hop.back)
            with suppress(Rejected):
                match.setdefault(far, walk.pick(index.follow(match[near], hop)))
        return match


def _replaced(query: Select, changes: dict[Constant, Constant]) -> Select:
    return rewritten(query, lambda part: changes.get(part, part) if type(part) is Constant else part)
