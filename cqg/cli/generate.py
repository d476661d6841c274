"""cqg generate"""

import argparse
import gc
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from cqg.cli.guard import guard_inputs
from cqg.cli.options import add_generating_arguments, options_from
from cqg.records import open_writer, read_records
from cqg.records.writing import Write, check_format, stream_writer
from cqg.runtime.generator import CHUNK
from cqg.runtime.rows import make_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input",
        metavar="INPUT",
        help="JSON Lines, JSON, YAML, CSV, TSV, Parquet or .rq, compressed or not; - for standard input",
    )
    parser.add_argument(
        "-o", "--output", default="-", help="JSON Lines, unless the extension says otherwise (default: standard output)"
    )
    parser.add_argument(
        "--errors", metavar="FILE", help="for the records without a question (default: OUTPUT.errors.jsonl)"
    )
    add_generating_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    options = options_from(arguments)
    output = arguments.output
    is_file = output != "-" and (Path(output).is_file() or not Path(output).exists())
    errors = arguments.errors or (f"{output}.errors.jsonl" if is_file else None)
    guard_inputs(arguments, [output, errors])
    check_format(output)
    records = read_records(arguments.input)
    records = chain(list(islice(records, 1)), records)  # an unreadable input fails before the model is loaded
    generator = options.generator()
    gc.freeze()  # what has been loaded stays to the end, and need not be looked at again
    questions = failures = 0
    with ExitStack() as stack:
        write = stack.enter_context(open_writer(output))

        def open_errors() -> Write:
            return stack.enter_context(open_writer(errors) if errors else stream_writer(sys.stderr.buffer, "-"))

        write_errors = open_errors() if arguments.errors else None
        for chunk in _with_progress(
            iter(lambda: list(islice(records, CHUNK)), []), show=is_file and sys.stderr.isatty()
        ):
            good, bad = make_rows(generator, chunk, options)
            write(good)
            if bad:
                (write_errors := write_errors or open_errors())(bad)
            questions, failures = questions + len(good), failures + len(bad)
    if errors and write_errors is None:
        Path(errors).unlink(missing_ok=True)  # an earlier run's
    if is_file:
        problems = f", and {failures} errors in {errors}" if failures else ""
        print(f"{questions} questions in {output}{problems} (device: {generator.device})", file=sys.stderr)
    return int(failures > 0)


def _with_progress(chunks: Iterator[list], show: bool) -> Iterator[list]:
    if not show:
        yield from chunks
        return
    from tqdm import tqdm  # slow to import

    with tqdm(unit=" queries", unit_scale=True, leave=False) as bar:
        for chunk in chunks:
            yield chunk
            bar.update(len(chunk))
