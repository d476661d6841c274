"""cqg reproduce"""

import argparse
from pathlib import Path

from cqg.paper.tables import reproduce, statistics, write_json
from cqg.train.options import add_training_arguments, set_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_training_arguments(parser)
    parser.add_argument("--configs", type=Path, default=Path("configs/paper"), help="default: %(default)s")
    parser.add_argument(
        "--results", type=Path, default=Path("benchmarks/results/paper.json"), help="default: %(default)s"
    )


def run(arguments: argparse.Namespace) -> int:
    set_up(arguments)
    rows = reproduce(arguments.configs, arguments.data, arguments.output, arguments.device)
    write_json(arguments.results, rows)
    write_json(
        arguments.results.with_stem(arguments.results.stem + "_data"), statistics(arguments.configs, arguments.data)
    )
    for row in rows:
        print("Table {table}  {model:16} BLEU-4 {bleu4:.2f}  ROUGE-L {rouge_l:.2f}  METEOR {meteor}".format(**row))
    return 0
