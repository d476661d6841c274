"""Samples queries from a graph and words them, in shards of seeds, with Apache Beam. Beam's own options may follow."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.metrics import Metrics

from beam_jobs.files import RowSink
from beam_jobs.launch import absolute, launch, pipeline_options
from beam_jobs.transforms import NAMESPACE
from beam_jobs.workers import localized, names_on_disk, shared_generator
from cqg.augment.job import EXTENSIONS, Sampling, add_layout_arguments, worded_parts
from cqg.augment.knowledge import KnowledgeGraph
from cqg.records.splits import PARTS, check_shares
from cqg.runtime.rows import Options

SHARD_RECORDS = 100_000


@lru_cache(1)
def _loaded(sampling: Sampling) -> tuple[Sampling, KnowledgeGraph]:
    """Once for each worker process."""
    like, exclude = (path and localized(path) for path in (sampling.like, sampling.exclude))
    graphs = tuple(map(localized, sampling.graphs))
    local = replace(sampling, graphs=graphs, names=names_on_disk(sampling.names), like=like, exclude=exclude)
    return local, local.load()


def _make_shard(
    index: int, shards: int, sampling: Sampling, options: Options, shares: tuple[float, ...], format_: str
) -> Iterator[Any]:
    local, graph = _loaded(sampling)
    for batch in local.batches(graph, (index, shards)):
        for part, rows in worded_parts(batch, shared_generator(options), shares, format_).items():
            Metrics.counter(NAMESPACE, part).inc(len(rows))
            yield beam.pvalue.TaggedOutput(part, rows)


def build(arguments: argparse.Namespace, flags: list[str]) -> beam.Pipeline:
    sampling, options = Sampling.from_arguments(arguments), Options(bundle=arguments.bundle, schema=arguments.schema)
    check_shares(arguments.shares)
    if missing := [path for path in sampling.inputs() if path and not FileSystems.exists(path)]:
        raise FileNotFoundError(f"{missing[0]} does not exist")
    shared_generator(options)
    shards = max(arguments.shards or -(-sampling.count // SHARD_RECORDS), 1)
    pipeline = beam.Pipeline(options=pipeline_options(flags, is_large=shards > 1))
    make = beam.FlatMap(_make_shard, shards, sampling, options, tuple(arguments.shares), arguments.format)
    rows = pipeline | beam.Create(range(shards)) | "Sample and word" >> make.with_outputs(*PARTS)
    for part in PARTS:
        _ = rows[part] | f"Write {part}" >> beam.io.Write(
            RowSink(f"{absolute(arguments.output)}/{part}.{EXTENSIONS[arguments.format]}")
        )
    return pipeline


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m beam_jobs.augment", description=__doc__, allow_abbrev=False)
    Sampling.add_arguments(parser)
    Options.add_model_arguments(parser)
    add_layout_arguments(parser)
    parser.add_argument("--output", required=True, metavar="DIR", help="for the shards of train, dev and test")
    parser.add_argument("--shards", type=int, metavar="N", help=f"default: one for each {SHARD_RECORDS} records")
    arguments, flags = parser.parse_known_args(argv)
    counters = launch(parser, lambda: build(arguments, flags))
    if counters is not None and (made := sum(counters.values())) < arguments.count:
        parser.exit(1, Sampling.from_arguments(arguments).shortfall(made) + "\n")


if __name__ == "__main__":
    main()
