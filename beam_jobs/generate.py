"""Writes a question for each query in many files, with Apache Beam. Beam's own options may follow these."""

import argparse
from dataclasses import replace

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems

from beam_jobs.files import RowSink, is_shard, plan_parts, read_part, split_extension
from beam_jobs.launch import absolute, is_local, launch, pipeline_options
from beam_jobs.transforms import GenerateBatches
from beam_jobs.workers import shared_generator
from cqg.runtime.rows import Options

MIN_PARALLEL_PARTS = 16  # starting the worker processes takes about as long as this much work


def build(arguments: argparse.Namespace, flags: list[str]) -> beam.Pipeline:
    """Fails on whatever can be known to be wrong before the job starts."""
    options = Options.from_arguments(arguments)
    parts = plan_parts(absolute(arguments.input))
    prefix = split_extension(arguments.output)[0]
    if not FileSystems.split(prefix)[1]:
        raise ValueError(f"--output is the start of each shard's name, such as {prefix}questions, not a folder")
    outputs = {"questions": absolute(arguments.output), "errors": absolute(arguments.errors or prefix + ".errors")}
    prefixes = {split_extension(path)[0] for path in outputs.values()}
    if len(prefixes) == 1:
        raise ValueError("--output and --errors need different prefixes")
    if taken := [part.path for part in parts for own in prefixes if is_shard(part.path, own)]:
        raise ValueError(f"the output would replace the input {taken[0]}: choose another prefix")
    beam_options = pipeline_options(flags, is_large=len(parts) >= MIN_PARALLEL_PARTS)
    if not is_local(beam_options) and options.names and not FileSystems.exists(options.names):
        raise FileNotFoundError(f"{options.names} does not exist")
    shared_generator(
        options if is_local(beam_options) else replace(options, device="cpu", names=None, simple_questions=None)
    )

    pipeline = beam.Pipeline(options=beam_options)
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
    launch(parser, lambda: build(*parser.parse_known_args(argv)))


if __name__ == "__main__":
    main()
