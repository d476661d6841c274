"""Tables from ids to names: in memory, or in SQLite when they are too large for that."""

import re
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import orjson

from cqg.records.fields import BadRecord
from cqg.records.files import NOT_UTF8, as_text, format_of, open_binary
from cqg.records.tables import read_table
from cqg.records.writing import replacing

DATABASES = ("sqlite", "db")
ID_COLUMNS = ("id", "mid", "qid", "iri", "uri", "entity", "item", "key")
NAME_COLUMNS = ("name", "label", "itemlabel", "title")
NAME_TABLE_VERSION = 1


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
        except ValueError as error:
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
    header, delimiter, rows = read_table(lines, _columns, width=2)
    columns, width = _columns(header or ()) or (0, 1), len(header or "..")
    for row in rows:
        if isinstance(row, BadRecord):
            raise ValueError(row.error)
        if delimiter != "\t" and any(row.cells[width:]):
            raise ValueError(f"line {row.line} has more than {width} cells: put its name in quotes, or add a header")
        if len(row.cells) > max(columns) and row.cells[columns[0]] and row.cells[columns[1]]:
            yield row.cells[columns[0]], row.cells[columns[1]]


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
