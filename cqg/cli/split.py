"""cqg split"""

import argparse
import math
from pathlib import Path

from cqg.data.splits import PARTS, split


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="for train, dev and test")
    parser.add_argument(
        "--shares",
        type=float,
        nargs=3,
        default=(0.8, 0.1, 0.1),
        metavar=("TRAIN", "DEV", "TEST"),
        help="of the seeds (default: 0.8 0.1 0.1)",
    )
    parser.add_argument("--seed", type=int, default=0, help="another number gives another split")
    parser.add_argument("--format", choices=("jsonl", "jsonl.gz", "json", "csv", "tsv", "parquet"), default="jsonl")


def run(arguments: argparse.Namespace) -> int:
    if min(arguments.shares) < 0 or not 0 < sum(arguments.shares) < math.inf:
        raise ValueError("--shares must be numbers of 0 or more, and not all 0")
    outputs = [arguments.output / f"{part}.{arguments.format}" for part in PARTS]
    if Path(arguments.input).resolve() in (output.resolve() for output in outputs):
        raise ValueError(f"the split would overwrite {arguments.input}: choose another folder")
    for output, count in zip(outputs, split(arguments.input, outputs, arguments.shares, arguments.seed)):
        print(f"{count} records in {output}")
    return 0
