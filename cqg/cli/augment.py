"""cqg augment"""

import argparse
import gc
import sys
from contextlib import closing
from pathlib import Path

from cqg.augment.card import MARK, dataset_card
from cqg.augment.job import Job
from cqg.augment.layouts import EXTENSIONS, Layout
from cqg.augment.page import report_page
from cqg.augment.report import Report
from cqg.cli.options import add_styles_argument, add_threads_argument
from cqg.cli.sample import add_sampling_arguments, exit_status, sampling_from
from cqg.cli.shards import batches_of
from cqg.cli.split import add_shares_argument
from cqg.records.files import format_of
from cqg.records.splits import PARTS
from cqg.records.writing import check_format, open_writers, refuse_overwriting, replacing


def add_dataset_arguments(parser: argparse.ArgumentParser) -> None:
    """All but the output, which the Beam job has its own of."""
    add_sampling_arguments(parser)
    add_shares_argument(parser)
    parser.add_argument("--format", choices=tuple(EXTENSIONS), default="jsonl", help="default: %(default)s")
    parser.add_argument("-n", type=int, metavar="N", help="up to N different questions for each query")
    add_styles_argument(parser)
    parser.add_argument("--bundle", metavar="DIR", help="a model of your own")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset_arguments(parser)
    add_threads_argument(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        help="a folder for train, dev and test; or one file, whose rows get a `split`",
    )


def run(arguments: argparse.Namespace) -> int:
    sampling, output = sampling_from(arguments), arguments.output
    check_format(output)
    is_one_file = format_of(output) in ("jsonl", "json", "parquet", "csv", "tsv") or output.suffix.lower() == ".gz"
    paths = [output] if is_one_file else [output / f"{part}.{EXTENSIONS[arguments.format]}" for part in PARTS]
    refuse_overwriting(sampling.inputs(), paths)
    job = Job(sampling)
    layout, report = Layout(arguments.format, job.view), Report(job)
    gc.freeze()  # what has been loaded stays to the end, and need not be looked at again
    with open_writers(paths) as writers, closing(batches_of(job, True, arguments.threads)) as batches:
        for batch in batches:
            for place, (part, rows) in enumerate(job.split(batch, layout).items()):
                if is_one_file:
                    writers[0]([row | {"split": part} for row in rows])
                else:
                    writers[place](rows)
                report.parts[part] += len(rows)
            report.add(batch)
    print(report.describe().encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))  # names are any text
    if not is_one_file:
        _write_document(output / "README.md", dataset_card(report, arguments.format))
        _write_document(output / "report.html", report_page(report))
    return exit_status(report)


def _write_document(path: Path, text: str) -> None:
    if path.exists() and MARK.encode() not in path.read_bytes():
        print(f"cqg: {path} is not cqg's own, and is left as it is", file=sys.stderr)
        return
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")
    print(f"Wrote {path}")
