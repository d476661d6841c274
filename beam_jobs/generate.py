"""Writes a question for each query in many files, with Apache Beam. Beam's own options may follow these."""

import argparse
import os
import sys
from dataclasses import replace

import apache_beam as beam
from apache_beam.io.filesystem import BeamIOError
from apache_beam.io.filesystems import FileSystems
from apache_beam.metrics import MetricsFilter
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions, StandardOptions

from beam_jobs.files import RowSink, is_shard, plan_parts, read_part, split_extension
from beam_jobs.transforms import NAMESPACE, GenerateBatches
from beam_jobs.workers import shared_generator
from cqg.runtime.rows import Options

LOCAL_RUNNER = "FnApiRunner"  # the default, DirectRunner, downloads a program first
MIN_PARALLEL_PARTS = 16  # starting the worker processes takes about as long as this much work


def _absolute(path: str) -> str:
    return path if FileSystems.get_scheme(path) else os.path.abspath(path)


def _pipeline_options(flags: list[str], parts: int) -> PipelineOptions:
    known = PipelineOptions([]).get_all_options()
    for flag in (flag.partition("=")[0] for flag in flags if flag.startswith("-")):
        name = flag.lstrip("-")
        if name not in known and name + "s" not in known and PipelineOptions([flag, "1"]).get_all_options() == known:
            raise ValueError(f"neither cqg nor Beam has the option {flag}")
    options = PipelineOptions(flags)
    standard, direct = options.view_as(StandardOptions), options.view_as(DirectOptions)
    if standard.runner is None:
        standard.runner = LOCAL_RUNNER
        given = options.get_all_options(drop_default=True)
        if "direct_num_workers" not in given and parts >= MIN_PARALLEL_PARTS:
            direct.direct_num_workers = os.cpu_count()
        if "direct_running_mode" not in given and direct.direct_num_workers != 1:
            direct.direct_running_mode = "multi_processing"
    return options


def build(arguments: argparse.Namespace, flags: list[str]) -> beam.Pipeline:
    """Fails on whatever can be known to be wrong before the job starts."""
    options = Options.from_arguments(arguments)
    parts = plan_parts(_absolute(arguments.input))
    prefix = split_extension(arguments.output)[0]
    if not FileSystems.split(prefix)[1]:
        raise ValueError(f"--output is the start of each shard's name, such as {prefix}questions, not a folder")
    outputs = {"questions": _absolute(arguments.output), "errors": _absolute(arguments.errors or prefix + ".errors")}
    prefixes = {split_extension(path)[0] for path in outputs.values()}
    if len(prefixes) == 1:
        raise ValueError("--output and --errors need different prefixes")
    if taken := [part.path for part in parts for own in prefixes if is_shard(part.path, own)]:
        raise ValueError(f"the output would replace the input {taken[0]}: choose another prefix")
    pipeline_options = _pipeline_options(flags, len(parts))
    is_local = pipeline_options.view_as(StandardOptions).runner.endswith((LOCAL_RUNNER, "DirectRunner"))
    if not is_local and options.names and not FileSystems.exists(options.names):
        raise FileNotFoundError(f"{options.names} does not exist")
    shared_generator(options if is_local else replace(options, device="cpu", names=None, simple_questions=None))

    pipeline = beam.Pipeline(options=pipeline_options)
    batches = pipeline | beam.Create(parts) | "Read" >> beam.FlatMap(read_part)
    rows = batches | "Generate" >> beam.ParDo(GenerateBatches(options)).with_outputs("errors", main="questions")
    for tag, path in outputs.items():
        _ = rows[tag] | f"Write {tag}" >> beam.io.Write(RowSink(path))
    return pipeline


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m beam_jobs.generate", description=__doc__, allow_abbrev=False)
    parser.add_argument("--input", required=True, metavar="GLOB", help="files in any format that `cqg generate` reads")
    parser.add_argument(
        "--output", required=True, metavar="PREFIX", help="JSON Lines, unless an extension says otherwise"
    )
    parser.add_argument("--errors", metavar="PREFIX", help="default: the output's prefix plus .errors")
    Options.add_arguments(parser)
    return parser


def main(argv: list[str] | None = None) -> None:
    parser = make_parser()
    try:
        pipeline = build(*parser.parse_known_args(argv))
        result = pipeline.run()
        if pipeline.options.get_all_options().get("dry_run"):
            return
        result.wait_until_finish()
    except (OSError, ValueError, RuntimeError, BeamIOError) as error:
        parser.exit(2, f"error: {error}\n")
    counters = result.metrics().query(MetricsFilter().with_namespace(NAMESPACE))["counters"]
    print(", ".join(sorted(f"{c.key.metric.name}: {c.result}" for c in counters)) or "records: 0", file=sys.stderr)


if __name__ == "__main__":
    main()
