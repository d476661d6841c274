"""cqg sample"""

import argparse
import sys

from cqg.augment.job import Report, Sampling
from cqg.cli.options import add_names_argument
from cqg.records import open_writer
from cqg.records.writing import refuse_overwriting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    Sampling.add_arguments(parser)
    add_names_argument(parser)
    parser.add_argument("-o", "--output", default="-", help="JSON Lines, unless the extension says otherwise")


def run(arguments: argparse.Namespace) -> int:
    sampling, report = Sampling.from_arguments(arguments), Report()
    refuse_overwriting(sampling.inputs(), [arguments.output])
    graph = sampling.load()
    with open_writer(arguments.output) as write:
        for batch in sampling.batches(graph):
            write(batch)
            report.add(batch)
    print(report.describe(graph), file=sys.stderr)
    return report.exit_status(sampling)
