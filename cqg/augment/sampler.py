"""Draws distinct queries in a set mix, with no few entities or predicates dominating."""

import heapq
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from cqg.augment.drafts import Draft, Rejected
from cqg.augment.kinds import KINDS
from cqg.augment.like import Template
from cqg.augment.view import View
from cqg.augment.walker import Walker

ENTITY_SHARE, PREDICATE_SHARE = 0.01, 0.08  # of the records, as long as the graph has other queries to offer
MAX_CROWDED = 50  # queries in a row that those shares turn away, before they are doubled
PATIENCE = 3000  # tries that a kind can have in hand
TEMPLATE_PATIENCE = 200  # these cost an engine's time
TRIES_EARNED = 20  # by each new query. A kind that needs more makes way for the others, until they have run dry too
MIN_MIX_LEFT = 0.5  # without a count to reach, sampling ends when the kinds that are left hold less of the mix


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


@dataclass(eq=False)
class Source:
    """A kind of query, or one of --like's templates."""

    kind: str
    propose: Callable[[Walker], Draft]
    weight: float
    patience: int
    template: Template | None = None
    tries: int = 0  # in hand
    made: int = 0
    leeway: float = 1  # what the shares of entities and predicates are multiplied by


class Sampler:
    """With `shard` (index, total), it makes only its own share of the queries, so that shards never overlap.

    `accepts` has the last word on each query. `is_thorough` goes on for as long as any new query can be found.
    """

    def __init__(
        self,
        view: View,
        seed: int,
        *,
        mix: Mapping[str, float] | None = None,
        like: Sequence[Template] = (),
        accepts: Callable[[Draft], bool] = lambda _: True,
        shard: tuple[int, int] = (0, 1),
        is_thorough: bool = True,
    ) -> None:
        self.walker = Walker(view, random.Random(f"{seed} {shard}"), shard)
        self.accepts, self.is_thorough, self.is_mix_set = accepts, is_thorough, bool(mix or like)
        patience = min(PATIENCE, 800 + 5 * len(view.index))
        self.kinds = {name: Source(name, kind.propose, 0, patience) for name, kind in KINDS.items()}
        self.templates: list[Source] = []
        records = Counter(template.kind for template in like for _ in template.names)
        for name, weight in (mix or records or {name: kind.weight for name, kind in KINDS.items()}).items():
            self.kinds[name].weight = 0 if records[name] else weight
        for template in like:
            weight = len(template.names) * (mix.get(template.kind, 0) / records[template.kind] if mix else 1)
            if template.problem:
                self.kinds[template.kind].weight += weight
            else:
                patience = TEMPLATE_PATIENCE if template.refiller.has_slots else 3
                self.templates.append(Source(template.kind, template.propose, weight, patience, template))
        self._predicate_share = max(PREDICATE_SHARE, 4 / max(len(view.relations.predicates), 1))
        self._uses: Counter[Hashable] = Counter()
        self._made = 0

    def __iter__(self) -> Iterator[tuple[Source, Draft]]:
        if not self.is_mix_set:
            yield from self._round([*self.kinds.values()], TRIES_EARNED)
        if self.is_mix_set or self.is_thorough:
            yield from self._round([*self.templates, *self.kinds.values()], PATIENCE)

    def _round(self, sources: list[Source], tries_earned: int) -> Iterator[tuple[Source, Draft]]:
        """Each source is due at even intervals, so any beginning of the records has the mix."""
        due = [(0.5 / source.weight, place) for place, source in enumerate(sources) if source.weight]
        heapq.heapify(due)
        for source in sources:
            source.tries = source.patience
        started = set()
        while due:
            time, place = heapq.heappop(due)
            source = sources[place]
            started.add(place)
            if draft := self._next(source):
                source.tries = min(source.tries + tries_earned, source.patience)
                heapq.heappush(due, (time + 1 / source.weight, place))
                yield source, draft
            elif source.template:  # queries of its kind take its place
                heir = self.kinds[source.kind]
                if not heir.weight:
                    heapq.heappush(due, (time, sources.index(heir)))
                heir.weight += source.weight
            elif not self.is_thorough and not self.is_mix_set:
                left = sum(sources[own].weight for _, own in due)
                if left < MIN_MIX_LEFT * sum(
                    own.weight for at, own in enumerate(sources) if own.made or at not in started
                ):
                    return

    def _next(self, source: Source) -> Draft | None:
        walker, crowded = self.walker, 0
        while source.tries > 0:
            source.tries -= 1
            walker.begin()
            try:
                draft = source.propose(walker)
            except Rejected:
                continue
            about = draft.about
            if hash(about.key) in walker.seen or not walker.owns(about.mentions):
                continue
            predicates = {
                relation.hops[-1 if relation.hops[0].inverted else 0].predicate for relation in about.relations
            }
            if self._is_crowded(about.mentions, ENTITY_SHARE * source.leeway) or self._is_crowded(
                predicates, self._predicate_share * source.leeway
            ):
                source.tries += 1
                crowded += 1
                if crowded % MAX_CROWDED == 0:
                    source.leeway *= 2
                continue
            walker.seen.add(hash(about.key))
            if self.accepts(draft):
                self._uses.update((*about.mentions, *predicates))
                self._made += 1
                source.made += 1
                return draft
        return None

    def _is_crowded(self, used: Sequence[int] | set[str], share: float) -> bool:
        most = share * (self._made + 100)
        return any(self._uses[own] > most for own in used)
