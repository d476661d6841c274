"""The options and steps that `cqg sample`, `cqg augment` and the Beam job share."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from itertools import islice

from cqg.augment.examples import Example, add_questions, in_cwq_layout, make_example
from cqg.augment.knowledge import KnowledgeGraph
from cqg.augment.outlines import Exclusions
from cqg.augment.sampler import Sampler, parse_mix, plans_like
from cqg.data.splits import PARTS, add_shares_argument, part_of
from cqg.records import read_names
from cqg.runtime import Generator
from cqg.runtime.bundle import Bundle

BATCH = 4096
EXTENSIONS = {"jsonl": "jsonl", "parquet": "parquet", "cwq": "json"}


@dataclass(frozen=True)
class Sampling:
    graphs: tuple[str, ...]
    count: int
    seed: int = 0
    names: tuple[str, ...] = ()
    mix: str | None = None
    like: str | None = None
    exclude: str | None = None
    decompose: bool = False

    def __post_init__(self) -> None:
        if self.count < 1:
            raise ValueError("--count must be at least 1")
        if self.mix:
            parse_mix(self.mix)

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "graphs", nargs="+", metavar="GRAPH", help="N-Triples, Turtle or a table of triples, gzipped or not"
        )
        parser.add_argument("--count", type=int, required=True, metavar="N")
        parser.add_argument("--seed", type=int, default=0, metavar="S")
        parser.add_argument("--mix", metavar="KIND=WEIGHT,...", help="such as composition=3,count=1")
        parser.add_argument("--like", metavar="FILE", help="follow the shapes of these queries")
        parser.add_argument("--exclude", metavar="FILE", help="make no query that equals or extends one of these")
        parser.add_argument("--decompose", action="store_true", help="add each query's parts, and how they recompose")

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "Sampling":
        values = {own.name: getattr(arguments, own.name) for own in fields(cls) if own.name != "graphs"}
        return cls(tuple(arguments.graphs), **values)

    def inputs(self) -> list[str | None]:
        return [*self.graphs, *self.names, self.like, self.exclude]

    def load(self) -> KnowledgeGraph:
        graph = KnowledgeGraph(self.graphs, read_names(self.names) if self.names else None)
        if not graph.starts:
            raise ValueError("the graph has no entity with a name and a relation: give names by rdfs:label or --names")
        return graph

    def batches(self, graph: KnowledgeGraph, shard: tuple[int, int] = (0, 1)) -> Iterator[list[Example]]:
        like = plans_like(self.like, graph) if self.like else ()
        exclude = Exclusions(self.exclude, Bundle.open().assets.schema) if self.exclude else None
        sampler = Sampler(graph, self.seed, parse_mix(self.mix) if self.mix else None, like, exclude, shard)
        found = sampler.sample(len(range(shard[0], self.count, shard[1])))
        while batch := [make_example(graph, query, answers, self.decompose) for query, answers in islice(found, BATCH)]:
            yield batch

    def shortfall(self, made: int) -> str:
        return (
            f"only {made} of {self.count} queries were found: the graph has too few distinct ones "
            "that are worth asking, with named entities, few answers and no idle constraint"
            + (", in this mix" if self.mix or self.like else "")
        )


def add_layout_arguments(parser: argparse.ArgumentParser) -> None:
    add_shares_argument(parser)
    parser.add_argument("--format", choices=tuple(EXTENSIONS), default="jsonl")


def worded_parts(
    batch: list[Example], generator: Generator, shares: tuple[float, ...], format_: str
) -> dict[str, list[Example]]:
    """Adds the questions, and sorts the examples into train, dev and test by their seeds."""
    add_questions(generator, batch)
    parts: dict[str, list[Example]] = {name: [] for name in PARTS}
    for example in batch:
        parts[PARTS[part_of(example["seed"], shares, 0)]].append(
            in_cwq_layout(example) if format_ == "cwq" else example
        )
    return parts


@dataclass
class Report:
    """The mix, the coverage of predicates, and an example of each kind."""

    kinds: Counter[str] = field(default_factory=Counter)
    predicates: set[str] = field(default_factory=set)
    examples: dict[str, Example] = field(default_factory=dict)

    def add(self, batch: list[Example]) -> None:
        self.kinds.update(example["kind"] for example in batch)
        self.predicates.update(re.findall(r"<([^>]*)> \S+ \.", " ".join(example["sparql"] for example in batch)))
        self.examples = {example["kind"]: example for example in reversed(batch)} | self.examples

    def describe(self, graph: KnowledgeGraph) -> str:
        known = {hop.predicate for hop in graph.starts}
        lines = [
            f"{self.kinds.total()} records, with {len(self.predicates & known)} of the graph's {len(known)} predicates"
        ]
        for kind, count in self.kinds.most_common():
            example = self.examples[kind]
            shown = (
                f"{example['question']}  {', '.join(str(answer['name']) for answer in example['answers'][:3])}"
                if "question" in example
                else ""
            )
            lines.append(f"{count:>9}  {kind:12} {''.join(filter(str.isprintable, shown))}".rstrip())
        return "\n".join(lines)

    def exit_status(self, sampling: Sampling) -> int:
        if self.kinds.total() < sampling.count:
            print(f"cqg: {sampling.shortfall(self.kinds.total())}", file=sys.stderr)
        return int(self.kinds.total() < sampling.count)
