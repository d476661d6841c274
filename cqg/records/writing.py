"""Writes rows in the format that a file's extension names. A file gets its name only when it is whole."""

import csv
import io
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import orjson

from cqg.records.fields import Record
from cqg.records.files import compression_of, format_of, through_compression

Write = Callable[[Sequence[Record]], object]
Kinds = dict[str, set[type]]  # the types seen in each column
FORMULA = re.compile(r"\s*[=@+-](?![\d.]+$)|[\t\r]")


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


def refuse_overwriting(inputs: Sequence[str | Path | None], outputs: Sequence[str | Path | None]) -> None:
    taken = {Path(path).resolve() for path in inputs if path and path != "-"}
    for path in (Path(path) for path in outputs if path and path != "-"):
        if path.resolve() in taken and (path.is_file() or not path.exists()):
            raise ValueError(f"{path} is named twice: writing it would overwrite an input or the other output")
        taken.add(path.resolve())


def to_json(value: Any, option: int = 0) -> bytes:
    return orjson.dumps(value, default=str, option=option | orjson.OPT_NON_STR_KEYS)


def json_lines(rows: Sequence[Record]) -> bytes:
    return b"".join([to_json(row, orjson.OPT_APPEND_NEWLINE) for row in rows])


@contextmanager
def open_writer(path: str | Path) -> Iterator[Write]:
    """A function that takes batches of rows. "-" is standard output."""
    with ExitStack() as stack:
        if str(path) == "-":
            stream: IO[bytes] = sys.stdout.buffer
        else:
            stream = stack.enter_context(stack.enter_context(replacing(Path(path))).open("wb"))
        yield stack.enter_context(stream_writer(stream, str(path)))


@contextmanager
def stream_writer(stream: IO[bytes], name: str) -> Iterator[Write]:
    """The extension of `name` gives the format."""
    format_ = format_of(name)
    if compression_of(name):
        with (
            through_compression(stream, name, "wb") as packed,
            stream_writer(packed, Path(name).stem) as write,
        ):
            yield write
    elif format_ == "json":
        stream.write(b"[")
        separators = iter([b"\n"])
        yield lambda rows: stream.write(b"".join([next(separators, b",\n") + to_json(row) for row in rows]))
        stream.write(b"\n]\n")
    elif format_ in ("csv", "tsv", "parquet"):
        # A table's columns are known only after its last row, so the rows wait on disk.
        with tempfile.TemporaryFile() as spool:
            kinds: Kinds = {}
            yield lambda rows: _spool(rows, spool, kinds)
            kinds = kinds or {"id": {str}}
            if format_ == "parquet":
                _write_parquet(spool, kinds, stream)
            else:
                _write_table(_unspool(spool), list(kinds), stream, "," if format_ == "csv" else "\t")
    else:
        yield lambda rows: (stream.write(json_lines(rows)), stream.flush())


def _spool(rows: Sequence[Record], spool: IO[bytes], kinds: Kinds) -> None:
    for columns, types in dict.fromkeys((tuple(row), tuple(map(type, row.values()))) for row in rows):
        for column, kind in zip(columns, types):
            kinds.setdefault(column, set()).add(kind)
    pickle.dump(rows, spool)


def _unspool(spool: IO[bytes]) -> Iterator[list[Record]]:
    end = spool.seek(0, os.SEEK_END)
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)  # this process wrote it, to a file without a name


def _as_text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else to_json(value).decode().strip('"')


def _write_table(batches: Iterator[list[Record]], columns: list[str], stream: IO[bytes], delimiter: str) -> None:
    def cell(value: Any) -> str:
        text = _as_text(value) or ""
        return "'" + text if isinstance(value, str) and FORMULA.match(text) else text  # spreadsheets would run it

    text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
    table = csv.writer(text, delimiter=delimiter)
    table.writerow(map(cell, columns))
    for rows in batches:
        table.writerows([cell(row.get(column)) for column in columns] for row in rows)
    text.detach()


def _write_parquet(spool: IO[bytes], kinds: Kinds, stream: IO[bytes]) -> None:
    """A column keeps its type if all its values share one. Any other, such as `names`, holds JSON text."""
    import pyarrow.parquet  # slow to import

    def common_type(column: str) -> Any:
        seen = kinds[column] - {type(None)}
        if seen <= {str} or dict in seen or (len(seen) > 1 and seen != {int, float}):
            return None
        try:
            schemas = [pyarrow.table({column: [row.get(column) for row in rows]}).schema for rows in _unspool(spool)]
            type_ = pyarrow.unify_schemas(schemas, promote_options="permissive")[0].type
        except (pyarrow.ArrowException, OverflowError):
            return None
        return None if "struct<>" in str(type_) else type_

    types = {column: common_type(column) for column in kinds}
    schema = pyarrow.schema([(column, type_ or pyarrow.string()) for column, type_ in types.items()])
    with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        for rows in _unspool(spool):
            columns = [
                [row.get(name) if type_ else _as_text(row.get(name)) for row in rows] for name, type_ in types.items()
            ]
            writer.write_table(pyarrow.table(columns, schema=schema))
