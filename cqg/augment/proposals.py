"""Random queries that are worth asking, each with its answers."""

import random
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from cqg.augment.attributes import Quantity, quantity, threshold
from cqg.augment.habits import Habits
from cqg.augment.knowledge import Hop, KnowledgeGraph, Nodes, Step, reverse
from cqg.augment.queries import Chain, Query
from cqg.graph.schema import TYPE_PREDICATES

MAX_ANSWERS = 20
MAX_COUNT = 100
MAX_MIDDLE = 5  # nodes halfway along a chain: "the capital of the country that ..." is about few countries
MAX_SET = 1000  # nodes that one constraint matches

Item = TypeVar("Item")
Path = int | tuple[Hop, ...]  # so many relations, or just these hops


class Plan(NamedTuple):
    kind: str
    chains: tuple[Path, ...]
    attribute: tuple[Hop, ...] = ()


class Rejected(Exception):
    """This try led to no query worth asking."""


def require(condition: object) -> None:
    if not condition:
        raise Rejected


class Proposer:
    def __init__(self, graph: KnowledgeGraph, starts: dict[Hop, list[str]], rng: random.Random) -> None:
        self.graph, self.starts, self.rng = graph, starts, rng
        self.habits = Habits(graph)
        self.first_hops = [
            hop
            for hop, nodes in starts.items()
            if any(step[0] == hop for node in nodes[:20] for step in self.habits.steps(node))
        ]

    def propose(self, plan: Plan) -> tuple[Query, Sequence[str]]:
        """The answers are nodes, or for a count or a yes/no question one plain text. Raises Rejected."""
        path = plan.chains[0]
        # Every relation gets the same chance, whatever its share of the triples.
        hop = self.pick(self.first_hops) if isinstance(path, int) else path[0]
        entity = self.pick(self.starts.get(hop, []))
        chains = [Chain(entity, self.walk(entity, path, hop)[0])]
        sets = [self.reach(chains[0])]
        if len(plan.chains) > 1:
            answer = self.pick(sorted(node for node in sets[0] if node[0] == "<"))
            for path in plan.chains[1:]:
                steps, entity = self.walk(answer, path if isinstance(path, int) else reverse(path))
                require(not isinstance(path, int) or self.habits.goes_on(chains[0].steps[-1], steps[0]))
                chains.append(Chain(entity, tuple(map(reverse, reversed(steps)))))
                require(entity[0] == "<" and all(entity != chain.entity for chain in chains[:-1]))
                sets.append(self.reach(chains[-1]))
        found = frozenset.intersection(*sets)
        if len(chains) > 1:
            require(all(frozenset.intersection(*sets[:at], *sets[at + 1 :]) != found for at in range(len(sets))))
            # One query has one seed, whichever chain it was found from.
            ranked = sorted(zip(map(len, sets), chains))
            chains = [chain for _, chain in ranked]
        return self.finish(Query(plan.kind, tuple(chains)), found, plan.attribute)

    def pick(self, items: Sequence[Item]) -> Item:
        require(items)
        return items[int(self.rng.random() * len(items))]

    def walk(self, node: str, path: Path, first: Hop | None = None) -> tuple[tuple[Step, ...], str]:
        steps: list[Step] = []
        while path:
            is_free = isinstance(path, int)  # else a user's dataset has asked for these hops
            options = self.habits.steps(node) if is_free else self.graph.steps(node)
            if not isinstance(path, int):
                options = [step for step in options if step == path[: len(step)]]
            elif first and not steps:
                options = [step for step in options if step[0] == first]
            step = self.pick(options)
            require(
                not steps
                or (step != reverse(steps[-1]) and not _is_type(step) and not _is_type(steps[-1][-1:], forward=True))
            )
            require(not steps or not is_free or self.habits.goes_on(steps[-1], step))
            node = self.pick(self.graph.ends(node, step))
            path = path - 1 if isinstance(path, int) else path[len(step) :]
            steps.append(step)
        return tuple(steps), node

    def reach(self, chain: Chain) -> Nodes:
        """Where a chain leads. No step may come back to where an earlier one was."""
        nodes = seen = frozenset([chain.entity])
        for step in chain.steps:
            require(len(nodes) <= MAX_MIDDLE)
            nodes = self.graph.follow_all(nodes, step)
            require(len(nodes) <= MAX_SET and seen.isdisjoint(nodes))
            seen = seen | nodes if step is not chain.steps[-1] else seen
        return nodes

    def finish(self, query: Query, found: Nodes, attribute: tuple[Hop, ...]) -> tuple[Query, Sequence[str]]:
        if query.kind == "count":
            require(2 <= len(found) <= MAX_COUNT and all(node[0] == "<" for node in found))
            return query, [str(len(found))]
        if query.kind == "yes_no":
            return self.yes_or_no(query, found)
        if query.kind in ("comparative", "superlative"):
            query, found = self.compare(query, found, attribute)
        require(0 < len(found) <= MAX_ANSWERS)
        asked = " | ".join([str(self.graph.name(chain.entity)) for chain in query.chains]).lower()
        for node in found:
            name = self.graph.name(node)
            # Engines spell fractions differently.
            require(name and name.lower() not in asked and not node.endswith(("#decimal>", "#double>", "#float>")))
        return query, sorted(found)

    def yes_or_no(self, query: Query, found: Nodes) -> tuple[Query, Sequence[str]]:
        """A false one names something that has the same relation to another entity."""
        (chain,) = query.chains
        require(not chain.hops[0].inverted)  # or it would come twice, once from each end
        others = self.graph.starts.get(reverse(chain.steps[-1])[0], [])
        target = self.pick(sorted(found) if self.rng.random() < 0.5 else others)
        require(target[0] == "<" and target != chain.entity and self.graph.name(target))
        require(not chain.hops[-1].inverted or chain.entity < target)
        return query._replace(value=target), ["true" if target in found else "false"]

    def compare(self, query: Query, found: Nodes, attribute: tuple[Hop, ...]) -> tuple[Query, Nodes]:
        require(len(found) > 1)
        if not attribute:
            node = self.pick(sorted(other for other in found if other[0] == "<"))
            attribute = self.pick(
                [
                    step
                    for step in self.graph.steps(node)
                    if not step[-1].inverted and quantity(self.graph.ends(node, step)[0])
                ]
            )
        sized: list[tuple[Quantity, str]] = []
        for node in found:
            if values := self.graph.follow(node, attribute):
                own = quantity(next(iter(values)))
                if own is None or len(values) > 1:
                    raise Rejected
                sized.append((own, node))
        sized.sort()
        require(len(sized) > 1 and sized[0][0].family == sized[-1][0].family)
        is_high = self.rng.random() < 0.5
        cut = (len(sized) - 1 if is_high else 1) if query.kind == "superlative" else self.rng.randrange(1, len(sized))
        low, high = sized[cut - 1][0], sized[cut][0]
        require(high.size - low.size > 1e-9 * abs(high.size))
        kept = frozenset(node for _, node in (sized[cut:] if is_high else sized[:cut]))
        if query.kind == "superlative":
            key = "STR(?value)" if low.family == "gYear" else ""
            return query._replace(attribute=attribute, operator="DESC" if is_high else "ASC", value=key), kept
        operator = ">" if is_high else "<"
        require(value := threshold(low, high, operator))
        return query._replace(attribute=attribute, operator=operator, value=str(value)), kept


def _is_type(step: Step, forward: bool = False) -> bool:
    return step[0].predicate in TYPE_PREDICATES and not (forward and step[0].inverted)
