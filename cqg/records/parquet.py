"""Parquet files, whose columns keep their types from input to output. Import this late: pyarrow is slow to load."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

import pyarrow
import pyarrow.parquet
from pyarrow import DataType, types

from cqg.records.fields import Record, TypedRecord
from cqg.records.json_text import as_cell, to_json

MISFIT = (pyarrow.ArrowException, OverflowError, TypeError, ValueError)  # values that are not of a type raise these
BEYOND_A_FLOAT = re.compile(rb"(?<![.\d])\d{16}")


def read_parquet(stream: IO[bytes], name: str) -> Iterator[Record]:
    try:
        file = pyarrow.parquet.ParquetFile(stream)
        column_types = dict(zip(file.schema_arrow.names, file.schema_arrow.types))
        for batch in file.iter_batches(4096):
            for values in zip(*map(_to_values, batch.columns)):
                record = TypedRecord(zip(batch.schema.names, values))
                record.types = column_types
                yield record
    except (pyarrow.ArrowException, OverflowError) as error:
        raise ValueError(f"{name} cannot be read as a Parquet file: {error}") from None


def write_parquet(batches: Iterable[Sequence[Record]], columns: dict[str, "ColumnType"], stream: IO[bytes]) -> None:
    common = {name: column.common() for name, column in columns.items()}
    schema = pyarrow.schema([(name, type_ or pyarrow.string()) for name, type_ in common.items()])
    with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        for rows in batches:
            arrays = [_to_array([row.get(name) for row in rows], type_) for name, type_ in common.items()]
            writer.write_table(pyarrow.table(arrays, schema=schema))


def _carrier(type_: DataType) -> DataType:
    """The type under which Python holds these values whole. Its own times have no nanoseconds."""
    if getattr(type_, "unit", None) == "ns":
        return pyarrow.string() if types.is_timestamp(type_) else pyarrow.int64()
    if "[ns" not in str(type_):
        return type_
    if types.is_struct(type_):
        return pyarrow.struct([part.with_type(_carrier(part.type)) for part in type_])
    if types.is_map(type_):
        return pyarrow.map_(_carrier(type_.key_type), _carrier(type_.item_type))
    return pyarrow.list_(_carrier(type_.value_type))


def _to_values(array: pyarrow.Array) -> list[Any]:
    carrier = _carrier(array.type)
    values = (array if carrier == array.type else array.cast(carrier)).to_pylist(maps_as_pydicts="lossy")
    if types.is_timestamp(array.type) and carrier != array.type:  # as JSON writes every other time
        return [text and text.replace(" ", "T") for text in values]
    return values


def _to_array(values: list[Any], type_: DataType | None) -> pyarrow.Array:
    if type_ is None:
        return pyarrow.array([as_cell(value) for value in values], pyarrow.string())
    array = pyarrow.array(values, _carrier(type_))
    return array if array.type == type_ else array.cast(type_)


@dataclass
class ColumnType:
    """What the batches of one column have shown. Without a common type, it holds JSON text."""

    seen: set[DataType | None] = field(default_factory=set)  # None for a batch that has no type
    exact: set[DataType] = field(default_factory=set)  # of the batches whose numbers a float would round

    def add(self, values: list[Any], declared: DataType | None) -> None:
        type_ = _type_of(values, declared)
        self.seen.add(type_)
        if "decimal" in str(type_) or ("int64" in str(type_) and BEYOND_A_FLOAT.search(to_json(values))):
            self.exact.add(type_)

    def merge(self, other: "ColumnType") -> None:
        self.seen |= other.seen
        self.exact |= other.exact

    def common(self) -> DataType | None:
        if not self.seen or None in self.seen:
            return None
        # Sorted, so that every process puts an object's fields in the same order.
        schemas = [pyarrow.schema([("column", type_)]) for type_ in sorted(self.seen, key=str)]
        try:
            type_ = pyarrow.unify_schemas(schemas, promote_options="permissive")[0].type
        except MISFIT:
            return None
        would_round = not types.is_decimal(type_) and not self.exact <= {type_}
        return None if would_round or types.is_null(type_) or "struct<>" in str(type_) else type_


def _type_of(values: list[Any], declared: DataType | None) -> DataType | None:
    """The type that the input gave these values if they still fit it, else the one that they share."""
    if declared is not None:
        with suppress(*MISFIT):
            return _to_array(values, declared).type
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {str}:
        return pyarrow.string()
    # An object such as `names` has other keys in each row, which would make thousands of fields.
    if dict in kinds or (len(kinds) > 1 and kinds != {int, float}):
        return None
    try:
        return pyarrow.array(values).type
    except MISFIT:
        return None
