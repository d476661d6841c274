"""Tables from ids to names: in memory, or in SQLite when they are too large for that."""

import os
import sqlite3
import threading
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from cqg.records.files import format_of
from cqg.records.name_files import BEST, Name, names_in
from cqg.records.writing import replacing

DATABASES = ("sqlite", "db")
NAME_TABLE_VERSION = 1

Source = Mapping[str, str] | str | Path


def read_names(sources: Source | Sequence[Source] | None) -> Mapping[str, str]:
    """The names in a file or mapping, or in a list of them, where a later one wins."""
    if isinstance(sources, Mapping):
        return sources
    if isinstance(sources, str | os.PathLike):
        return NameDatabase(sources) if format_of(sources) in DATABASES else best_names(names_in(sources))
    tables = [read_names(source) for source in sources or ()]
    if len(tables) == 1:
        return tables[0]
    if all(type(table) is dict for table in tables):
        return {id_: name for table in tables for id_, name in table.items()}
    return _Layers(*reversed(tables))  # type: ignore[arg-type]


def best_names(found: Iterable[Name]) -> dict[str, str]:
    """Among equals, the last one."""
    names: dict[str, str] = {}
    ranks: dict[str, int] = {}  # only those below the best, which most files have none of
    for id_, text, rank in found:
        if rank == BEST:
            names[id_] = text
            if ranks:
                ranks.pop(id_, None)
        elif id_ not in names or rank <= ranks.get(id_, BEST):
            names[id_], ranks[id_] = text, rank
    return names


class _Layers(ChainMap[str, str]):
    def get(self, id_: str, default: Any = None) -> Any:
        """ChainMap's own would ask each database twice."""
        return next((name for table in self.maps if (name := table.get(id_)) is not None), default)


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
    def build(sources: Sequence[str | Path], path: str | Path) -> None:
        """Holds the names that `read_names` gives for these files."""
        with replacing(Path(path)) as partial, closing(sqlite3.connect(partial)) as database:
            database.executescript(f"""
                PRAGMA journal_mode = OFF; PRAGMA user_version = {NAME_TABLE_VERSION};
                CREATE TEMP TABLE unsorted (id TEXT, name TEXT, rank INTEGER);
                CREATE TABLE names (id TEXT PRIMARY KEY, name TEXT) WITHOUT ROWID;""")
            for source in sources:
                found: Iterable[Name] = names_in(source)
                if format_of(source) in DATABASES:
                    found = ((id_, name, BEST) for id_, name in NameDatabase(source).items())
                database.executemany("INSERT INTO unsorted VALUES (?, ?, ?)", found)
                # Filling the tree in key order is several times faster than at random. An id's best name comes last.
                database.execute(
                    "INSERT OR REPLACE INTO names SELECT id, name FROM unsorted ORDER BY id, rank DESC, rowid"
                )
                database.execute("DELETE FROM unsorted")
            database.commit()
