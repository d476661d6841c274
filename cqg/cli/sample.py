"""cqg sample"""

import argparse
import sys
from contextlib import closing
from dataclasses import fields

from cqg.augment.job import DEFAULT_COUNT, SHARD_RECORDS, Job, Sampling
from cqg.augment.report import Report
from cqg.cli.options import add_threads_argument, add_vocabulary_arguments
from cqg.cli.shards import batches_of
from cqg.records import open_writer


def add_sampling_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("graphs", nargs="+", metavar="GRAPH", help="RDF in any syntax, or a table of triples; compressed or not")
    add("--count", type=int, metavar="N", help=f"default: {DEFAULT_COUNT}, or what a smaller graph has")
    add("--seed", type=int, default=0, metavar="S", help="another number gives other records")
    add_vocabulary_arguments(parser)
    add(
        "--name-predicate",
        dest="name_predicates",
        action="append",
        default=[],
        metavar="PREDICATE",
        help="take names from this one only; give it again for more, and write FIRST+LAST to join two",
    )
    for option, verb in (("--only", "ask only"), ("--skip", "never ask")):
        help_ = f"{verb} about these predicates, classes or namespaces"
        add(option, action="append", default=[], metavar="NAME,...", help=help_)
    add("--mix", metavar="KIND=WEIGHT,...", help="such as composition=3,count=1")
    add("--like", metavar="FILE", help="follow these queries, with other entities and values")
    add("--exclude", metavar="FILE", help="ask nothing that one of these queries touches")
    add("--decompose", action="store_true", help="add each query's parts, and how they recompose")
    add("--shards", type=int, metavar="N", help=f"default: one for each {SHARD_RECORDS} records")


def sampling_from(arguments: argparse.Namespace) -> Sampling:
    given = {own.name: getattr(arguments, own.name) for own in fields(Sampling) if own.name in arguments}
    return Sampling(**{name: tuple(value) if isinstance(value, list) else value for name, value in given.items()})  # type: ignore[arg-type]


def exit_status(report: Report) -> int:
    if shortfall := report.job.sampling.shortfall(report.kinds.total()):
        print(f"cqg: {shortfall}", file=sys.stderr)
    return 1 if shortfall else 0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_sampling_arguments(parser)
    add_threads_argument(parser)
    parser.add_argument("-o", "--output", default="-", help="JSON Lines, unless the extension says otherwise")


def run(arguments: argparse.Namespace) -> int:
    sampling = sampling_from(arguments)
    with open_writer(arguments.output) as write:
        report = Report(Job(sampling))
        with closing(batches_of(report.job, False, arguments.threads)) as batches:
            for batch in batches:
                write([example.record for example in batch])
                report.add(batch)
    print(report.describe(), file=sys.stderr)
    return exit_status(report)
