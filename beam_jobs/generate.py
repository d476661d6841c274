"""Writes a question for each query in many files, with Apache Beam. Beam's own options may follow these."""

import argparse
import glob
import os
from dataclasses import replace

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems

from beam_jobs.files import find_files, planned_parts, read_part, split_file
from beam_jobs.launch import absolute, add_launch_arguments, check_paths, is_local, launch, pipeline_options
from beam_jobs.shards import Shards, WriteRows
from beam_jobs.transforms import GenerateBatches
from beam_jobs.workers import shared_generator
from cqg.cli.options import add_generating_arguments, options_from

MIN_PARALLEL_PARTS = 16  # starting the worker processes takes about as long as this much work


def build(arguments: argparse.Namespace, flags: list[str]) -> beam.Pipeline:
    """Fails on whatever can be known to be wrong before the job starts."""
    options = options_from(arguments)
    prefix = Shards.of(arguments.output).prefix
    if not FileSystems.split(prefix)[1]:
        raise ValueError(f"--output is the start of each shard's name, such as {prefix}questions, not a folder")
    outputs = {"questions": absolute(arguments.output), "errors": absolute(arguments.errors or prefix + ".errors")}
    if Shards.of(outputs["questions"]) == Shards.of(outputs["errors"]):
        raise ValueError("--output and --errors need different prefixes")
    files = find_files(absolute(arguments.input, glob.escape(os.getcwd())))
    beam_options = pipeline_options(
        flags, is_large=sum(len(planned_parts(file)) for file in files) >= MIN_PARALLEL_PARTS
    )
    check_paths(arguments, beam_options, options.files(), list(outputs.values()), found=[file.path for file in files])
    shared_generator(
        options if is_local(beam_options) else replace(options, device="cpu", names=(), simple_questions=None)
    )

    pipeline = beam.Pipeline(options=beam_options)
    parts = pipeline | beam.Create(files) | "Split" >> beam.FlatMap(split_file) | beam.Reshuffle()
    batches = parts | "Read" >> beam.FlatMap(read_part)
    rows = batches | "Generate" >> beam.ParDo(GenerateBatches(options)).with_outputs("errors", main="questions")
    for tag, path in outputs.items():
        _ = rows[tag] | f"Write {tag}" >> WriteRows(path)
    return pipeline


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m beam_jobs.generate", description=__doc__, allow_abbrev=False)
    parser.add_argument("--input", required=True, metavar="GLOB", help="files in any format that `cqg generate` reads")
    parser.add_argument(
        "--output", required=True, metavar="PREFIX", help="JSON Lines, unless an extension says otherwise"
    )
    parser.add_argument("--errors", metavar="PREFIX", help="default: the output's prefix plus .errors")
    add_generating_arguments(parser)
    add_launch_arguments(parser)
    return parser


def main(argv: list[str] | None = None) -> None:
    parser = make_parser()
    launch(parser, lambda: build(*parser.parse_known_args(argv)))


if __name__ == "__main__":
    main()
