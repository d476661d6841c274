"""Streams records from a file in any of the usual formats."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import IO, Any

import orjson

from cqg.records.fields import BadRecord, Record, find_columns
from cqg.records.files import (
    COMPRESSIONS,
    DAMAGE,
    NOT_UTF8,
    as_text,
    compression_of,
    format_of,
    is_damage,
    open_binary,
    printable,
    refuse_binary_format,
    through_compression,
)
from cqg.records.json_text import from_json, to_json
from cqg.records.tables import TITLE_ROWS, read_table

MAX_LINE = 16 << 20  # characters
QUERY_FORMATS = ("jsonl", "ndjson", "json", "yaml", "yml", "parquet", "rq", "sparql")
QUERY_START = re.compile(r"(?i)\s*(#|(PREFIX|BASE|SELECT|ASK)\b)")
WHOLE_QUERY = re.compile(r"(?i)(PREFIX|BASE|SELECT|ASK)\b.*\{.*\}")

Records = Iterator[Record | BadRecord]
Unparsed = Iterator[Record | BadRecord | tuple[str, int]]


def read_records(path: str | Path) -> Records:
    """Reads a file, or standard input for "-". Raises ValueError where no record can be made out."""
    return map(parsed, read_unparsed(path))


def read_unparsed(path: str | Path) -> Unparsed:
    """The same, but a line of JSON Lines comes with its number, for `parsed`, which another process may run."""
    with sys.stdin.buffer if str(path) == "-" else open(path, "rb") as stream:
        yield from _read_stream(stream, str(path))


def parsed(item: Any) -> Record | BadRecord:
    return _parse_line(item[0], item[1]) if type(item) is tuple else item


def holds_queries(path: str | Path) -> bool:
    """Tells a file of queries from a graph. A table or a file of an unknown format may be either."""
    if str(path) == "-" or format_of(path) in QUERY_FORMATS:
        return True
    if format_of(path) not in ("csv", "tsv", "txt", ""):
        return False
    with open_binary(path) as stream:
        top = list(islice(as_text(stream), TITLE_ROWS))
    has_query = any(re.search(r"(?i)\b(SELECT|ASK)\b.*\{", line) for line in top)
    return has_query or read_table(top, _has_query_column).header is not None


def _has_query_column(header: list[str]) -> bool:
    return find_columns(tuple(header)).sparql is not None


def read_stream(stream: IO[bytes], name: str) -> Records:
    """The extension of `name` gives the format. Without a known one, the first line does."""
    return map(parsed, _read_stream(stream, name))


def _read_stream(stream: IO[bytes], name: str) -> Unparsed:
    refuse_binary_format(name)
    stream = through_compression(stream, name)
    try:
        if format_of(name) == "parquet":
            from cqg.records.parquet import read_parquet

            yield from read_parquet(stream, name)
        elif format_of(name) in ("yaml", "yml"):
            yield from _records_in(_load_yaml(stream, name), name)
        else:
            text = as_text(stream)
            yield from _read_text(iter(partial(text.readline, MAX_LINE), ""), text, name)
    except DAMAGE as error:
        if not is_damage(error):
            raise
        if not isinstance(error, EOFError) and not stream.tell():
            raise ValueError(f"{name} is not a {COMPRESSIONS[compression_of(name)]} file: {error}") from None
        yield BadRecord(f"{name} is cut off or damaged, and the rest of it is lost: {error}", "")


def _read_text(lines: Iterator[str], text: IO[str], name: str) -> Unparsed:
    blank = 0
    for first in lines:
        if first.strip():
            break
        blank += 1
    else:
        return
    if "\0" in first:
        raise ValueError(f"{name} is not UTF-8 text: save it as UTF-8")
    format_, start, rest = format_of(name), first.lstrip()[0], chain([first], lines)
    is_lines = format_ in ("jsonl", "ndjson")
    if format_ in ("rq", "sparql"):
        yield from _read_queries(rest)
    elif format_ in ("csv", "tsv"):
        yield from _read_rows(chain(["\n"] * blank, rest), name)
    elif (
        start == "["
        and (not is_lines or re.match(r"\s*\[\s*(\{|$)", first))
        or (format_ == "json" and _is_document(first))
    ):
        yield from _records_in(_load_json(first + text.read(), name), name)
    elif is_lines or format_ == "json" or start == "{" or (start == '"' and QUERY_START.match(first.lstrip()[1:])):
        for number, line in enumerate(rest, blank + 1):
            if len(line) == MAX_LINE:
                while (tail := next(lines, "\n")) and not tail.endswith(("\n", "\r")):
                    pass
                yield BadRecord(f"line {number} is longer than {MAX_LINE} characters", line[:200])
            elif not line.isspace():
                yield line, number
    elif QUERY_START.match(first):
        yield from _read_queries(rest)
    else:
        yield from _read_rows(chain(["\n"] * blank, rest), name)


def _parse_line(line: str, number: int) -> Record | BadRecord:
    try:
        value = from_json(line)
    except orjson.JSONDecodeError as error:
        fault = "UTF-8" if NOT_UTF8.search(line) else f"JSON: {error.msg}"
        return BadRecord(f"line {number} is not {fault}", printable(line).rstrip("\r\n"))
    return value if type(value) is dict else _as_record(value, f"line {number}")


def _as_record(value: Any, where: str) -> Record | BadRecord:
    if isinstance(value, dict | str):
        return value if isinstance(value, dict) else {"sparql": value}
    return BadRecord(f"{where} is neither an object nor a query's text", to_json(value).decode())


def _is_document(first_line: str) -> bool:
    """Many .json files are JSON Lines: their first line is a whole record."""
    record = _parse_line(first_line, 1)
    return isinstance(record, BadRecord) or find_columns(tuple(record)).sparql is None


def _load_json(text: str, name: str) -> Any:
    try:
        return from_json(text)
    except orjson.JSONDecodeError as error:
        raise ValueError(f"{name} is not JSON: {error}") from None


def _load_yaml(stream: IO[bytes], name: str) -> Any:
    import yaml  # slow to import

    try:
        return yaml.safe_load(stream) or []
    except yaml.YAMLError as error:
        raise ValueError(f"{name} is not YAML: {error}") from None


def _records_in(value: Any, name: str) -> Records:
    """A document is a record, a list of them, or an object that holds such a list."""
    if isinstance(value, dict) and find_columns(tuple(value)).sparql is None:
        lists = [
            item for item in value.values() if isinstance(item, list) and all(isinstance(x, dict) for x in item[:1])
        ]
        if len(lists) != 1:
            raise ValueError(f"{name} holds neither a list of records nor a record with a `sparql` field")
        value = lists[0]
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield _as_record(item, f"item {number}")


def _read_queries(lines: Iterator[str]) -> Records:
    """One query, or one on each line."""
    head = list(islice(lines, TITLE_ROWS))
    filled = [line for line in head if line.strip() and not line.lstrip().startswith("#")]
    if len(filled) > 1 and all(WHOLE_QUERY.match(line.lstrip()) for line in filled[:2]):
        texts: Iterable[str] = (
            line for line in chain(head, lines) if line.strip() and not line.lstrip().startswith("#")
        )
    else:
        texts = ["".join(chain(head, lines)).replace("\r\n", "\n")]
    for text in texts:
        yield (
            BadRecord("the query is not UTF-8", printable(text)) if NOT_UTF8.search(text) else {"sparql": text.strip()}
        )


def _read_rows(lines: Iterator[str], name: str) -> Records:
    header, delimiter, rows = read_table(lines, _has_query_column)
    if header is None:
        raise ValueError(f"{name} has no header with a column `sparql`, `query` or `sparql_query`")
    if repeated := [column for column in header if column and header.count(column) > 1]:
        raise ValueError(f"{name} has two columns named `{repeated[0]}`")
    for row in rows:
        if isinstance(row, BadRecord):
            yield row
        elif any(row.cells[len(header) :]):
            error = f"line {row.line} has {len(row.cells)} cells, but the header has {len(header)}"
            yield BadRecord(error, delimiter.join(row.cells))
        else:
            cells = zip(header, chain(row.cells, repeat("")))
            yield {column or f"column_{at}": cell for at, (column, cell) in enumerate(cells, 1) if column or cell}
