"""cqg generate"""

import argparse
import gc
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from cqg.cli.guard import guard_inputs
from cqg.cli.options import add_generating_arguments, options_from
from cqg.cli.workers import in_order
from cqg.collector import collector_paused
from cqg.records import open_writer
from cqg.records.reading import parsed, read_unparsed
from cqg.records.writing import Write, check_format, ready_to_write, stream_writer
from cqg.runtime.generator import CHUNK
from cqg.runtime.options import Options
from cqg.runtime.rows import Row, make_rows

CPU_CHUNK = 1024  # records: few enough that a file of some thousands keeps several cores busy


class Done(NamedTuple):
    """Of one chunk of records."""

    questions: int
    rows: Any  # those with a question, ready to write
    errors: list[Row]
    device: str


class Work:
    """Turns chunks of records into rows. A worker process that is not forked loads a generator of its own."""

    def __init__(self, options: Options, output: str) -> None:
        self.options, self.output = options, output
        self.generator = replace(options, threads=1).generator()

    def __reduce__(self) -> tuple[Any, ...]:
        return Work, (self.options, self.output)

    def __call__(self, chunk: list[Any]) -> Done:
        with collector_paused():
            good, bad = make_rows(self.generator, list(map(parsed, chunk)), self.options)
            return Done(len(good), ready_to_write(good, self.output), bad, self.generator.device)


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
    records = read_unparsed(arguments.input)
    records = chain(list(islice(records, 1)), records)  # an unreadable input fails before the model is loaded
    work, is_on_gpu = Work(options, output), options.device == "cuda"
    gc.freeze()  # what has been loaded stays to the end, and need not be looked at again
    size = CHUNK if is_on_gpu or options.threads == 1 else CPU_CHUNK
    chunks = iter(lambda: list(islice(records, size)), [])
    questions, failures, device = 0, 0, work.generator.device
    with ExitStack() as stack:
        write = stack.enter_context(open_writer(output))

        def open_errors() -> Write:
            return stack.enter_context(open_writer(errors) if errors else stream_writer(sys.stderr.buffer, "-"))

        write_errors = open_errors() if arguments.errors else None
        results = stack.enter_context(closing(in_order(work, chunks, options.threads, can_fork=not is_on_gpu)))
        for done in _with_progress(results, show=is_file and sys.stderr.isatty()):
            write(done.rows)
            if done.errors:
                (write_errors := write_errors or open_errors())(done.errors)
            questions, failures, device = questions + done.questions, failures + len(done.errors), done.device
    if errors and write_errors is None:
        Path(errors).unlink(missing_ok=True)  # an earlier run's
    if is_file:
        problems = f", and {failures} errors in {errors}" if failures else ""
        print(f"{questions} questions in {output}{problems} (device: {device})", file=sys.stderr)
    return int(failures > 0)


def _with_progress(results: Iterator[Done], show: bool) -> Iterator[Done]:
    first = list(islice(results, 1))  # the workers are forked before the bar starts its thread
    if not show:
        yield from chain(first, results)
        return
    from tqdm import tqdm  # slow to import

    with tqdm(unit=" queries", unit_scale=True, leave=False) as bar:
        for done in chain(first, results):
            yield done
            bar.update(done.questions + len(done.errors))
