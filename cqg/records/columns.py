"""The columns of an output table, gathered from its rows."""

from collections.abc import Sequence
from typing import Any

from cqg.records.fields import Record, TypedRecord

TABLE_FORMATS = ("csv", "tsv", "parquet")


class Columns:
    """Files that share one of these get the same columns, in the same order and of the same types."""

    def __init__(self, format_: str) -> None:
        self.has_types = format_ == "parquet"
        self.by_name: dict[str, Any] = {}  # a parquet.ColumnType for each, or None in a format without types

    def add(self, rows: Sequence[Record]) -> None:
        layouts = dict.fromkeys(map(tuple, rows))
        names = dict.fromkeys(name for layout in layouts for name in layout)
        if not self.has_types:
            self.by_name |= names
            return
        from cqg.records.parquet import ColumnType

        # Rows from one file share their `types`, which are then looked at once.
        sources = {id(row.types): row.types for row in rows if isinstance(row, TypedRecord)}
        declared = {name: type_ for types in sources.values() for name, type_ in types.items()}
        for name in names:
            self.by_name.setdefault(name, ColumnType()).add([row.get(name) for row in rows], declared.get(name))

    def merge(self, other: "Columns") -> None:
        if not self.has_types:
            self.by_name |= other.by_name
            return
        from cqg.records.parquet import ColumnType

        for name, column in other.by_name.items():
            self.by_name.setdefault(name, ColumnType()).merge(column)
