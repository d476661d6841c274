"""cqg augment"""

import argparse
from contextlib import ExitStack
from pathlib import Path

from cqg.augment.job import EXTENSIONS, Report, Sampling, add_layout_arguments, worded_parts
from cqg.records.splits import PARTS, check_shares
from cqg.records import open_writer
from cqg.records.writing import refuse_overwriting
from cqg.runtime import Generator
from cqg.runtime.rows import Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    Sampling.add_arguments(parser)
    Options.add_model_arguments(parser)
    add_layout_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        help="a folder for train, dev and test; or one file, whose rows get a `split`",
    )


def run(arguments: argparse.Namespace) -> int:
    sampling, report, output = Sampling.from_arguments(arguments), Report(), arguments.output
    check_shares(arguments.shares)
    is_one_file = output.suffix.lower() in (".jsonl", ".json", ".parquet", ".csv", ".tsv", ".gz")
    paths = {part: output if is_one_file else output / f"{part}.{EXTENSIONS[arguments.format]}" for part in PARTS}
    refuse_overwriting(sampling.inputs(), list(set(paths.values())))
    generator, graph = Generator(bundle=arguments.bundle, schema=arguments.schema), sampling.load()
    with ExitStack() as stack:
        writers = {path: stack.enter_context(open_writer(path)) for path in set(paths.values())}
        for batch in sampling.batches(graph):
            for part, rows in worded_parts(batch, generator, arguments.shares, arguments.format).items():
                writers[paths[part]]([row | {"split": part} for row in rows] if is_one_file else rows)
            report.add(batch)
    print(report.describe(graph))
    return report.exit_status(sampling)
