"""What is usual in a graph, judged from a few nodes for each relation: it tells which paths are worth asking about."""

from collections import Counter
from functools import lru_cache
from itertools import islice

from cqg.augment.knowledge import NODES_KEPT, KnowledgeGraph, Step, reverse

SAMPLE, MIN_SAMPLE = 48, 24  # nodes; with fewer, nothing is judged
MAX_COMMON_END = 0.8  # a relation that leads this share of nodes to one end can be guessed
MIN_GOING_ON = 0.2  # of a relation's ends, the share that must have the next relation


class Habits:
    def __init__(self, graph: KnowledgeGraph) -> None:
        self.graph = graph
        self._sample = lru_cache(None)(self._draw_sample)
        self.is_telling = lru_cache(None)(self._is_telling)
        self.goes_on = lru_cache(NODES_KEPT)(self._goes_on)
        self.steps = lru_cache(NODES_KEPT)(lambda node: list(filter(self.is_telling, graph.steps(node))))

    def _draw_sample(self, step: Step) -> list[str]:
        starts = self.graph.starts.get(step[0], [])[: 20 * SAMPLE]
        return list(islice((node for node in starts if self.graph.follow(node, step)), SAMPLE))

    def _is_telling(self, step: Step) -> bool:
        """Not "the currency of a budget", nor a relation that mostly leads back to where it began."""
        for way in (step, reverse(step)):
            if len(nodes := self._sample(way)) >= MIN_SAMPLE:
                ends = [self.graph.follow(node, way) for node in nodes]
                most = max(Counter(end for own in ends for end in own).values())
                if (
                    most > MAX_COMMON_END * len(nodes)
                    or sum(own == {node} for node, own in zip(nodes, ends)) > len(nodes) / 2
                ):
                    return False
        return True

    def _goes_on(self, first: Step, second: Step) -> bool:
        """Whether both can be said of one kind of thing: few languages are also a field of study."""
        for one, other in ((reverse(first), second), (second, reverse(first))):
            nodes = self._sample(one)
            if len(nodes) < MIN_SAMPLE or sum(bool(self.graph.follow(n, other)) for n in nodes) >= MIN_GOING_ON * len(
                nodes
            ):
                return True
        return False
