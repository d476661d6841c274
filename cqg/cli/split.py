"""cqg split"""

import argparse
from pathlib import Path

from cqg.records.splits import DEFAULT_SHARES, PARTS, check_shares, split
from cqg.records.writing import refuse_overwriting


def add_shares_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--shares",
        type=float,
        nargs=3,
        default=DEFAULT_SHARES,
        metavar=("TRAIN", "DEV", "TEST"),
        help="of the seeds (default: 0.8 0.1 0.1)",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="for train, dev and test")
    add_shares_argument(parser)
    parser.add_argument("--seed", type=int, default=0, help="another number gives another split")
    parser.add_argument(
        "--format",
        choices=("jsonl", "jsonl.gz", "json", "csv", "tsv", "parquet"),
        default="jsonl",
        help="default: %(default)s",
    )


def run(arguments: argparse.Namespace) -> int:
    check_shares(arguments.shares)
    outputs = [arguments.output / f"{part}.{arguments.format}" for part in PARTS]
    refuse_overwriting([arguments.input], outputs)
    for output, count in zip(outputs, split(arguments.input, outputs, arguments.shares, arguments.seed)):
        print(f"{count} records in {output}")
    return 0
