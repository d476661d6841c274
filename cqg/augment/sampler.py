"""Draws distinct queries in a set mix, with no few entities or predicates dominating."""

import random
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cqg.augment.knowledge import KnowledgeGraph
from cqg.augment.outlines import Exclusions, read_outlines
from cqg.augment.proposals import Plan, Proposer, Rejected
from cqg.augment.queries import KINDS, Query

DEFAULT_MIX = {
    "simple": 4,
    "composition": 32,
    "conjunction": 32,
    "comparative": 10,
    "superlative": 10,
    "count": 6,
    "yes_no": 6,
}
# By kind: how many relations each chain may have. The attribute of a comparison is one more.
LENGTHS: dict[str, list[tuple[int, ...]]] = {
    "simple": [(1,)],
    "composition": [(2,), (2,), (2,), (2,), (3,)],
    "conjunction": [(1, 1), (1, 1), (1, 1), (1, 1), (1, 1), (2, 1), (1, 1, 1), (2, 2)],
    "comparative": [(1,), (1,), (1,), (2,), (1, 1)],
    "superlative": [(1,), (1,), (1,), (2,), (1, 1)],
    "count": [(1,), (1,), (2,), (1, 1)],
    "yes_no": [(1,)],
}
ENTITY_SHARE, PREDICATE_SHARE = 0.01, 0.08  # of the records, as long as the graph has other queries to offer
PATIENCE = 3000  # tries in a row without a new query, before the shares are doubled or a kind is given up


def parse_mix(text: str) -> dict[str, float]:
    """ "composition=3,count=1" """
    try:
        mix = {
            kind.strip().lower().replace("/", "_"): float(weight)
            for kind, weight in (part.split("=") for part in text.split(","))
        }
    except ValueError:
        mix = {}
    if not set(mix) <= set(KINDS) or not all(0 <= weight < 1e18 for weight in mix.values()) or not any(mix.values()):
        raise ValueError(
            f"--mix gives kinds their weights, as in composition=3,count=1. The kinds are {', '.join(KINDS)}"
        )
    return mix


def plans_like(path: str | Path, graph: KnowledgeGraph) -> list[Plan]:
    """The shapes of a dataset's queries whose predicates the graph has. If there are none, their kinds and sizes."""
    outlines = [own for own in read_outlines(path, strict=False) if own.chains]
    if not outlines:
        raise ValueError(f"{path} holds no query about an entity to follow")
    predicates = {hop.predicate for hop in graph.starts}
    fitting, sized = [], []
    for kind, chains, attribute in outlines:
        paths = tuple(hops for _, hops in (chains[-1:] if kind == "yes_no" else chains))
        sized.append(Plan(kind, tuple(min(len(hops), 2) for hops in paths[:3])))
        if predicates.issuperset(hop.predicate for hops in (*paths, attribute) for hop in hops):
            fitting.append(Plan(kind, paths, attribute))
    return fitting or sized


class Sampler:
    """With `shard` (index, total), it makes only the queries of its own seeds, so that shards never overlap."""

    def __init__(
        self,
        graph: KnowledgeGraph,
        seed: int,
        mix: Mapping[str, float] | None = None,
        like: Sequence[Plan] = (),
        exclude: Exclusions | None = None,
        shard: tuple[int, int] = (0, 1),
    ) -> None:
        self.exclude, self.shard = exclude, shard
        self.rng = random.Random(f"{seed} {shard}")
        starts = {
            hop: own for hop, nodes in graph.starts.items() if (own := [node for node in nodes if self._is_own(node)])
        }
        self.proposer = Proposer(graph, starts, self.rng)
        plans = list(like) or [Plan(kind, lengths) for kind in KINDS for lengths in LENGTHS[kind]]
        self.plans = {kind: fitting for kind in KINDS if (fitting := [plan for plan in plans if plan.kind == kind])}
        weights = mix or (Counter(plan.kind for plan in like) if like else DEFAULT_MIX)
        self.weights = {kind: weight for kind, weight in weights.items() if weight and kind in self.plans}
        self.made: Counter[str] = Counter()
        self._seen: set[int] = set()
        self._uses: Counter[str] = Counter()
        # A dataset's shapes bring their own shares of the predicates.
        self._shares = dict.fromkeys(self.weights, (ENTITY_SHARE, 1.0 if like else PREDICATE_SHARE))

    def _is_own(self, entity: str) -> bool:
        return zlib.crc32(entity.encode()) % self.shard[1] == self.shard[0]

    def sample(self, count: int) -> Iterator[tuple[Query, Sequence[str]]]:
        """Up to `count` queries with their answers: fewer only where every kind has run dry."""
        while len(self._seen) < count and self.weights:
            kind = min(self.weights, key=lambda kind: (self.made[kind] + 0.5) / self.weights[kind])
            if found := self._next(kind):
                self.made[kind] += 1
                yield found

    def _next(self, kind: str) -> tuple[Query, Sequence[str]] | None:
        was_crowded = False
        for _ in range(PATIENCE):
            try:
                query, answers = self.proposer.propose(self.rng.choice(self.plans[kind]))
            except Rejected:
                continue
            if (
                (key := fingerprint(query)) in self._seen
                or not self._is_own(query.chains[0].entity)
                or (self.exclude and query in self.exclude)
            ):
                continue
            entities = [chain.entity for chain in query.chains] + ([query.value] if kind == "yes_no" else [])
            predicates = {
                step[0].predicate if not step[0].inverted else step[-1].predicate
                for chain in query.chains
                for step in chain.steps
            }
            if any(
                self._uses[used] > 1 + share * len(self._seen)
                for own, share in zip((entities, predicates), self._shares[kind])
                for used in own
            ):
                was_crowded = True
                continue
            self._seen.add(key)
            self._uses.update((*entities, *predicates))
            return query, answers
        if was_crowded:
            self._shares[kind] = 2 * self._shares[kind][0], 2 * self._shares[kind][1]
        else:
            del self.weights[kind]
        return None


def fingerprint(query: Query) -> int:
    """One comparison for each set and attribute: another threshold would be nearly the same question."""
    return hash(query._replace(value="") if query.kind == "comparative" else query)
