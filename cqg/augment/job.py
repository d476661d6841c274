"""The options and steps that `cqg sample`, `cqg augment` and the Beam job share."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from cqg.augment.drafts import Draft, FollowUp, Things
from cqg.augment.examples import Example, Row, digest, follow_up_query, make_example
from cqg.augment.exclusion import Exclusions
from cqg.augment.knowledge import KnowledgeGraph
from cqg.augment.layouts import Layout
from cqg.augment.like import Template, read_templates
from cqg.augment.questions import Questions
from cqg.augment.sampler import Sampler, parse_mix
from cqg.augment.view import View
from cqg.collector import collector_paused
from cqg.grammar.variety import DEFAULT_STYLES
from cqg.records import read_names
from cqg.records.files import as_paths
from cqg.records.splits import DEFAULT_SHARES, PARTS, check_shares, part_of
from cqg.runtime import Generator
from cqg.runtime.bundle import Bundle
from cqg.runtime.generator import MAX_QUESTIONS

DEFAULT_COUNT = 10_000
SHARD_RECORDS = 25_000
BATCH = 4096
EXCLUDED = "--exclude"


@dataclass(frozen=True)
class Sampling:
    """docs/augment.md describes each option."""

    graphs: tuple[str, ...]
    count: int | None = None  # None is DEFAULT_COUNT, or as many as a smaller graph has in a good mix
    seed: int = 0
    names: tuple[str, ...] = ()  # here and in `schema`, one path or any list of them is taken too
    schema: tuple[str, ...] = ()
    bundle: str | None = None
    name_predicates: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    mix: str | None = None
    like: str | None = None
    exclude: str | None = None
    decompose: bool = False
    shares: tuple[float, ...] = DEFAULT_SHARES
    shards: int | None = None
    n: int | None = None
    styles: str = ",".join(DEFAULT_STYLES)

    def __post_init__(self) -> None:
        for name in ("names", "schema"):
            object.__setattr__(self, name, as_paths(getattr(self, name)))
        for option, value in (("--count", self.count), ("--shards", self.shards)):
            if value is not None and value < 1:
                raise ValueError(f"{option} must be at least 1")
        if self.n is not None and not 1 <= self.n <= MAX_QUESTIONS:
            raise ValueError(f"-n must be from 1 to {MAX_QUESTIONS}, not {self.n}")
        check_shares(self.shares)
        if self.mix:
            parse_mix(self.mix)

    def inputs(self) -> list[str | None]:
        return [*self.graphs, *self.names, *self.schema, self.bundle, self.like, self.exclude]

    @property
    def shard_count(self) -> int:
        return self.shards or -(-(self.count or DEFAULT_COUNT) // SHARD_RECORDS)

    def shortfall(self, made: int) -> str:
        """Why there are fewer records than were asked for. "" if there are enough."""
        if made >= (self.count or 1):
            return ""
        return (
            f"{f'only {made} of {self.count}' if made else 'no'} queries were found: the graph has too few distinct "
            "ones that are worth asking, with named entities, few answers and no idle constraint"
            + (", under these options" if self.mix or self.like or self.exclude or self.only or self.skip else "")
        )


class Job:
    """A graph, loaded with all that its shards share."""

    def __init__(self, sampling: Sampling) -> None:
        self.sampling = sampling
        graph = KnowledgeGraph(
            sampling.graphs,
            read_names(sampling.names) if sampling.names else None,
            known=Bundle.open(sampling.bundle).assets.schema,
            schema=sampling.schema,
            name_predicates=sampling.name_predicates,
            only=sampling.only,
            skip=sampling.skip,
        )
        if not graph.namer.sources:
            raise ValueError("nothing in the graph has a name: give names by rdfs:label, --name-predicate or --names")
        self.view = View(graph)
        self.exclusions = Exclusions(sampling.exclude, self.view) if sampling.exclude else None
        self.unreadable: dict[str, str] = {}  # --like's records without a query
        self.templates = read_templates(sampling.like, self.view, self.unreadable) if sampling.like else []
        self.followed: Counter[Template] = Counter()  # how many records each has given
        self.left_out: Counter[str] = Counter()  # sampled queries, by the reason

    def generator(self, threads: int | None = None) -> Generator:
        bundle, styles = self.sampling.bundle, self.sampling.styles
        return Generator(bundle=bundle, schema=self.view.schema, threads=threads, vary=True, styles=styles)

    def batches(self, generator: Generator | None = None) -> Iterator[list[Example]]:
        """Of all the shards. With a generator, they have questions."""
        for index in range(self.sampling.shard_count):
            yield from self.shard(index, generator)

    def shard(self, index: int, generator: Generator | None = None) -> Iterator[list[Example]]:
        """The same records wherever and whenever it is made."""
        sampling = self.sampling
        sampler = Sampler(
            self.view,
            sampling.seed,
            mix=parse_mix(sampling.mix) if sampling.mix else None,
            like=self.templates,
            accepts=self._accepts,
            shard=(index, sampling.shard_count),
            is_thorough=sampling.count is not None,
        )
        questions = Questions(generator, sampling.n, self.left_out) if generator else None
        found, wanted = iter(sampler), len(range(index, sampling.count or DEFAULT_COUNT, sampling.shard_count))
        while True:
            with collector_paused():
                drawn = list(islice(found, min(wanted, BATCH)))
                batch = [make_example(self.view, source.kind, draft, sampling.decompose) for source, draft in drawn]
            if not batch:
                return
            kept = questions.add_to(batch) if questions else [True] * len(batch)
            self.followed.update(source.template for (source, _), keep in zip(drawn, kept) if keep and source.template)
            wanted -= sum(kept)
            yield [example for example, keep in zip(batch, kept) if keep]

    def _accepts(self, draft: Draft) -> bool:
        if self.sampling.decompose:  # a part is a question too, and must not cross to another side of the split
            seeds = {draft.about.seed, *(part.seed for part in draft.parts if isinstance(part, Things))}
            if len(seeds) > 1 and len({self._side(digest(seed)) for seed in seeds}) > 1:
                return False
        if self.exclusions is None:
            return True
        follow_ups = [part for part in draft.parts if isinstance(part, FollowUp) and self.sampling.decompose]
        queries = [draft.query, *(follow_up_query(self.view, part) for part in follow_ups)]
        if any(query in self.exclusions for query in queries):
            self.left_out[EXCLUDED] += 1
            return False
        return True

    def _side(self, seed: str) -> str:
        return PARTS[part_of(seed, self.sampling.shares, 0)]

    def split(self, batch: list[Example], layout: Layout) -> dict[str, list[Row]]:
        """The rows of train, dev and test."""
        parts: dict[str, list[Row]] = {name: [] for name in PARTS}
        for example in batch:
            parts[self._side(example.record["seed"])] += layout.rows(example)
        return parts
