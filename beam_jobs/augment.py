"""Samples queries from a graph and words them, in shards of seeds, with Apache Beam. Beam's own options may follow."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics

from beam_jobs.launch import absolute, add_launch_arguments, check_paths, launch, pipeline_options
from beam_jobs.shards import WriteRows
from beam_jobs.transforms import NAMESPACE
from beam_jobs.workers import localized, names_on_disk, once_per_process
from cqg.augment.job import Job, Sampling
from cqg.augment.layouts import EXTENSIONS, Layout
from cqg.cli.augment import add_dataset_arguments
from cqg.cli.sample import sampling_from
from cqg.records.splits import PARTS
from cqg.runtime import Generator
from cqg.runtime.bundle import Bundle


@once_per_process
def _loaded(sampling: Sampling) -> tuple[Job, Generator]:
    paths = {name: getattr(sampling, name) for name in ("bundle", "like", "exclude")}
    files: dict[str, Any] = {name: localized(path) for name, path in paths.items() if path}
    files["schema"] = tuple(map(localized, sampling.schema))
    graphs = tuple(map(localized, sampling.graphs))
    job = Job(replace(sampling, graphs=graphs, names=names_on_disk(sampling.names), **files))
    return job, job.generator(threads=1)  # Beam already runs a process or thread for each core


def _make_shard(index: int, sampling: Sampling, format_: str) -> Iterator[Any]:
    job, generator = _loaded(sampling)
    layout = Layout(format_, job.view)
    for batch in job.shard(index, generator):
        Metrics.counter(NAMESPACE, "records").inc(len(batch))
        for part, rows in job.split(batch, layout).items():
            Metrics.counter(NAMESPACE, part).inc(len(rows))
            yield beam.pvalue.TaggedOutput(part, rows)


def build(arguments: argparse.Namespace, flags: list[str]) -> beam.Pipeline:
    sampling = sampling_from(arguments)
    outputs = {part: f"{absolute(arguments.output)}/{part}.{EXTENSIONS[arguments.format]}" for part in PARTS}
    beam_options = pipeline_options(flags, is_large=sampling.shard_count > 1)
    check_paths(arguments, beam_options, sampling.inputs(), list(outputs.values()))
    Bundle.open(sampling.bundle and localized(sampling.bundle))  # a wrong one fails here, not on every worker
    pipeline = beam.Pipeline(options=beam_options)
    make = beam.FlatMap(_make_shard, sampling, arguments.format)
    rows = pipeline | beam.Create(range(sampling.shard_count)) | "Sample and word" >> make.with_outputs(*PARTS)
    for part, path in outputs.items():
        _ = rows[part] | f"Write {part}" >> WriteRows(path)
    return pipeline


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m beam_jobs.augment", description=__doc__, allow_abbrev=False)
    add_dataset_arguments(parser)
    add_launch_arguments(parser)
    parser.add_argument("--output", required=True, metavar="DIR", help="for the shards of train, dev and test")
    arguments, flags = parser.parse_known_args(argv)
    counters = launch(parser, lambda: build(arguments, flags))
    if counters is not None and (shortfall := sampling_from(arguments).shortfall(counters["records"])):
        parser.exit(1, shortfall + "\n")


if __name__ == "__main__":
    main()
