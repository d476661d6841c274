"""Writes rows in the format that a file's extension names. A file gets its name only when it is whole."""

import csv
import io
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from cqg.records.columns import TABLE_FORMATS, Columns
from cqg.records.fields import Record
from cqg.records.files import BINARY_FORMATS, compression_of, format_of, through_compression
from cqg.records.json_text import as_cell, json_lines, to_json
from cqg.records.tables import FORMULA

Write = Callable[[Sequence[Record]], object]
# Any other extension gets JSON Lines, but under one of these no program would read them.
UNWRITTEN_FORMATS = (*BINARY_FORMATS, "sqlite", "db", "xml", "html", "yaml", "yml", "toml", "ttl", "nt", "rdf", "rq")
# The files in a bundle's or schema's folder have none of these, so an earlier output there may be replaced.
OUTPUT_ONLY_FORMATS = ("jsonl", "html", *TABLE_FORMATS)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which replaces `path` if all goes well and is removed if not."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder")
    if path.exists() and not path.is_file():  # /dev/null, or a pipe
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def refuse_overwriting(inputs: Iterable[Any], outputs: Iterable[str | Path | None]) -> None:
    """Raises ValueError if an output is an input, a file of an input folder, or another output.

    `inputs` may be all of a command's options: lists are looked into, and what is no path is passed over.
    """
    existing = [path for path in paths_in(inputs) if os.path.exists(path)]
    taken = set()
    for output in (Path(path) for path in outputs if path and path != "-"):
        if output.exists() and not output.is_file():  # a folder, /dev/null or a pipe
            continue
        places = [output] if format_of(output) in OUTPUT_ONLY_FORMATS else [output, output.parent]
        is_input = output.exists() and any(place.samefile(path) for place in places for path in existing)
        if is_input or output.resolve() in taken:
            raise ValueError(f"{output} is named twice: writing it would overwrite an input or another output")
        taken.add(output.resolve())


def paths_in(values: Iterable[Any]) -> Iterator[str]:
    for value in values:
        if isinstance(value, list | tuple):
            yield from paths_in(value)
        elif isinstance(value, str | Path):
            yield "/dev/stdin" if value == "-" else str(value)


def check_format(path: str | Path) -> None:
    if format_of(path) in UNWRITTEN_FORMATS:
        raise ValueError(
            f"cqg does not write .{format_of(path)} files: end {path} in .jsonl, .json, .csv, .tsv or .parquet"
        )


@contextmanager
def open_writer(path: str | Path, columns: Columns | None = None) -> Iterator[Write]:
    """A function that takes batches of rows. "-" is standard output."""
    check_format(path)
    with ExitStack() as stack:
        if str(path) == "-":
            stream: IO[bytes] = sys.stdout.buffer
        else:
            stream = stack.enter_context(stack.enter_context(replacing(Path(path))).open("wb"))
        yield stack.enter_context(stream_writer(stream, str(path), columns))


@contextmanager
def open_writers(paths: Sequence[str | Path]) -> Iterator[list[Write]]:
    """For the parts of one dataset, such as train and test. As tables they all get the same columns."""
    columns = Columns(format_of(paths[0]))
    with ExitStack() as stack:
        yield [stack.enter_context(open_writer(path, columns)) for path in paths]


@contextmanager
def stream_writer(stream: IO[bytes], name: str, columns: Columns | None = None) -> Iterator[Write]:
    """The extension of `name` gives the format."""
    format_ = format_of(name)
    if compression_of(name):
        with (
            through_compression(stream, name, "wb") as packed,
            stream_writer(packed, Path(name).stem, columns) as write,
        ):
            yield write
    elif format_ == "json":
        stream.write(b"[")
        separators = iter([b"\n"])
        yield lambda rows: stream.write(b"".join([next(separators, b",\n") + to_json(row) for row in rows]))
        stream.write(b"\n]\n")
    elif format_ in TABLE_FORMATS:
        yield from _table_writer(stream, format_, columns or Columns(format_))
    else:
        yield lambda rows: (stream.write(rows if isinstance(rows, bytes) else json_lines(rows)), stream.flush())


def ready_to_write(rows: Sequence[Record], path: str | Path) -> Any:
    """For the writer of `path`: the rows, or their text, which another process can make and hand over cheaply."""
    return rows if format_of(path) in ("json", *TABLE_FORMATS) else json_lines(rows)


def _table_writer(stream: IO[bytes], format_: str, columns: Columns) -> Iterator[Write]:
    """A table's columns are known only after its last row, so the rows wait on disk."""
    with tempfile.TemporaryFile() as spool:

        def write(rows: Sequence[Record]) -> None:
            columns.add(rows)
            pickle.dump(rows, spool)

        yield write
        if not columns.by_name:  # a table needs one
            columns.add([{"id": ""}])
        if format_ == "parquet":
            from cqg.records.parquet import write_parquet

            write_parquet(_unspool(spool), columns.by_name, stream)
        else:
            _write_delimited(_unspool(spool), list(columns.by_name), stream, "," if format_ == "csv" else "\t")


def _unspool(spool: IO[bytes]) -> Iterator[list[Record]]:
    end = spool.seek(0, os.SEEK_END)
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)  # this process wrote it, to a file without a name


def _write_delimited(batches: Iterator[list[Record]], columns: list[str], stream: IO[bytes], delimiter: str) -> None:
    def cell(value: Any) -> str:
        text = as_cell(value) or ""
        return "'" + text if isinstance(value, str) and FORMULA.match(text) else text  # spreadsheets would run it

    text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
    table = csv.writer(text, delimiter=delimiter)
    table.writerow(map(cell, columns))
    for rows in batches:
        table.writerows([cell(row.get(column)) for column in columns] for row in rows)
    text.detach()
