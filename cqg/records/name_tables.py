"""Tables from ids to names: in memory, or in SQLite when they are too large for that."""

import csv
import re
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any

import orjson

from cqg.records.reading import DELIMITERS, NOT_UTF8, TITLE_ROWS, as_text, format_of, open_binary
from cqg.records.writing import replacing

DATABASES = ("sqlite", "db")
ID_COLUMNS = ("id", "mid", "qid", "iri", "uri", "entity", "item", "key")
NAME_COLUMNS = ("name", "label", "itemlabel", "title")
NAME_TABLE_VERSION = 1
SPREADSHEET_QUOTES = re.compile(r'^"|""|\t"[^"]*[,\t\n][^"]*"(\t|\s*$)')


def read_names(path: str | Path) -> Mapping[str, str]:
    return NameDatabase(path) if format_of(path) in DATABASES else dict(name_pairs(path))


def name_pairs(path: str | Path) -> Iterator[tuple[str, str]]:
    """Reads a JSON object, JSON Lines, or a table of ids and names with or without a header."""
    with open_binary(path) as stream:
        text = as_text(stream)
        try:
            is_json = format_of(path) in ("json", "jsonl")
            documents = text if format_of(path) == "jsonl" else [text.read()] if is_json else []
            for id_, name in _json_pairs(documents) if is_json else _table_pairs(text):
                if not isinstance(name, str) or NOT_UTF8.search(name) or "\0" in name:
                    raise ValueError(f"the name of {id_!a} is not UTF-8 text")
                if id_.startswith("/m/"):  # FB15k's spelling, whose names have underscores for spaces
                    yield id_[1:].replace("/", "."), name if " " in name else name.replace("_", " ")
                else:
                    yield id_.removeprefix("<").removesuffix(">"), name
        except (ValueError, csv.Error, EOFError) as error:
            raise ValueError(f"{path} is not a table of names: {error}") from None


def _columns(header: Iterable[str]) -> tuple[int, int] | None:
    plain = [re.sub(r"[\s_-]", "", cell).lower().removeprefix("entity") or "entity" for cell in header]
    found = [next((plain.index(name) for name in names if name in plain), -1) for names in (ID_COLUMNS, NAME_COLUMNS)]
    return None if -1 in found else (found[0], found[1])


def _json_pairs(documents: Iterable[str]) -> Iterator[tuple[str, str]]:
    for value in (orjson.loads(document) for document in documents if document.strip()):
        for item in value if isinstance(value, list) else [value]:
            if not isinstance(item, dict):
                raise ValueError("it holds something other than objects")
            columns, cells = _columns(item), list(item.values())
            yield from [(str(cells[columns[0]]), cells[columns[1]])] if columns else item.items()


def _table_pairs(lines: Iterator[str]) -> Iterator[tuple[str, str]]:
    head = list(islice(lines, TITLE_ROWS))
    # An id holds no delimiter or space, so the delimiter is what most often ends the first cell.
    ends = [cell[1] for line in head if (cell := re.match(rf"[^\s{DELIMITERS}]+ *([{DELIMITERS}])", line))]
    if not ends:
        if "".join(head).strip():
            raise ValueError("no line has an id, then a tab, comma or semicolon, then a name")
        return
    delimiter = "\t" if sum("\t" in line for line in head) >= len(ends) else max(DELIMITERS, key=ends.count)
    rows = (
        _tab_rows(chain(head, lines))
        if delimiter == "\t"
        else csv.reader(chain(head, lines), delimiter=delimiter, skipinitialspace=True)
    )
    top = list(islice(rows, TITLE_ROWS))
    start, columns = next(((at + 1, found) for at, row in enumerate(top) if (found := _columns(row))), (0, (0, 1)))
    width = len(top[start - 1]) if start else 2
    for row in chain(top[start:], rows):
        if delimiter != "\t" and any(row[width:]):
            raise ValueError(
                f"the row of {row[0]!a} has more than {width} cells: put its name in quotes, or add a header"
            )
        if len(row) > max(columns) and row[columns[0]].strip() and row[columns[1]].strip():
            yield row[columns[0]].strip(), row[columns[1]].strip()


def _tab_rows(lines: Iterable[str]) -> Iterator[list[str]]:
    """Most TSV is unquoted, and its names may start with a quotation mark. Only a spreadsheet's quoting is undone."""
    for line in _with_continuations(lines):
        is_quoted = '"' in line and SPREADSHEET_QUOTES.search(line)
        yield next(csv.reader([line], delimiter="\t")) if is_quoted else line.rstrip("\r\n").split("\t")


def _with_continuations(lines: Iterable[str]) -> Iterator[str]:
    """A line without a tab goes on with a quoted cell that the line before left open."""
    held = ""
    for line in lines:
        if "\t" not in line and '\t"' in held and held.count('"') % 2:
            held += line
        else:
            yield held
            held = line
    yield held


class NameDatabase(Mapping[str, str]):
    """A names table that stays on disk."""

    def __init__(self, path: str | Path) -> None:
        self._uri = Path(path).resolve(strict=True).as_uri() + "?mode=ro&immutable=1"
        self._local = threading.local()
        try:
            version = self._execute("PRAGMA user_version").fetchone()[0]
        except sqlite3.DatabaseError:
            version = None
        if version != NAME_TABLE_VERSION:
            raise ValueError(f"{path} is not a names database that this release can read: `cqg index-names` makes one")

    def _execute(self, statement: str, *values: str) -> sqlite3.Cursor:
        if not hasattr(self._local, "connection"):
            self._local.connection = sqlite3.connect(self._uri, uri=True)
        return self._local.connection.execute(statement, values)

    def get(self, id_: str, default: Any = None) -> Any:
        """Most spellings of an id miss, and Mapping's own `get` would pay for an exception each time."""
        row = self._execute("SELECT name FROM names WHERE id = ?", id_).fetchone()
        return row[0] if row else default

    def __getitem__(self, id_: str) -> str:
        if (name := self.get(id_)) is None:
            raise KeyError(id_)
        return name

    def __iter__(self) -> Iterator[str]:
        return (id_ for (id_,) in self._execute("SELECT id FROM names"))

    def __len__(self) -> int:
        return self._execute("SELECT count(*) FROM names").fetchone()[0]

    @staticmethod
    def build(pairs: Iterable[tuple[str, str]], path: str | Path) -> None:
        with replacing(Path(path)) as partial, closing(sqlite3.connect(partial)) as database:
            database.executescript(f"""
                PRAGMA journal_mode = OFF; PRAGMA user_version = {NAME_TABLE_VERSION};
                CREATE TEMP TABLE unsorted (id TEXT, name TEXT);
                CREATE TABLE names (id TEXT PRIMARY KEY, name TEXT) WITHOUT ROWID;""")
            database.executemany("INSERT INTO unsorted VALUES (?, ?)", pairs)
            # Filling the tree in key order is several times faster than at random.
            database.execute("INSERT OR REPLACE INTO names SELECT id, name FROM unsorted ORDER BY id, rowid")
            database.commit()
