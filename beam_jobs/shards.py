"""cqg's writers, on Beam's file systems. Beam's own Parquet sink needs the columns in advance."""

import glob
import pickle
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.io.filebasedsink import FileBasedSink
from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems

from beam_jobs.files import open_file
from cqg.records.columns import TABLE_FORMATS, Columns
from cqg.records.files import format_of
from cqg.records.writing import check_format, stream_writer

EXTENSION = re.compile(r"(?i)(\.(?:jsonl|json|csv|tsv|parquet))?(\.(?:gz|bz2|xz))?$")


class Shards(NamedTuple):
    """The files of one output, such as out/q-00000-of-00002.jsonl."""

    prefix: str
    extension: str

    @classmethod
    def of(cls, path: str) -> "Shards":
        check_format(path)
        found = EXTENSION.search(path)
        assert found
        return cls(path[: found.start()], (found[1] or ".jsonl") + (found[2] or ""))

    def includes(self, path: str) -> bool:
        pattern = re.escape(self.prefix) + r"-\d{5,}-of-\d{5,}" + re.escape(self.extension)
        return re.fullmatch(pattern, path) is not None


class Batch(NamedTuple):
    rows: list[Any]
    columns: Columns | None = None  # those of all shards, in a table


class WriteRows(beam.PTransform):
    """Writes lists of rows, in the format that the path's extension names."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.shards = Shards.of(path)

    def expand(self, rows: beam.PCollection) -> beam.PCollection:
        format_ = format_of("shard" + self.shards.extension)
        if format_ not in TABLE_FORMATS:
            return rows | beam.Map(Batch) | beam.io.Write(RowSink(self.shards))
        # Shards can be read together only if their columns agree, and those are known only after the last row.
        # The rows wait in files, since the local runner would hold a waiting collection in memory.
        folder, name = FileSystems.split(self.shards.prefix)
        spool = FileSystems.join(folder, f"beam-temp-{name}-{uuid.uuid4().hex}")
        spooled = rows | beam.FlatMap(_spool, spool, format_)
        columns = spooled | beam.Values() | beam.CombineGlobally(_merge_columns, format_)
        paths = spooled | beam.Keys() | beam.Reshuffle()
        return paths | beam.Map(_unspool, beam.pvalue.AsSingleton(columns)) | beam.io.Write(RowSink(self.shards, spool))


def _spool(rows: list[Any], folder: str, format_: str) -> Iterator[tuple[str, Columns]]:
    if rows:
        path, columns = FileSystems.join(folder, uuid.uuid4().hex), Columns(format_)
        columns.add(rows)
        with FileSystems.create(path) as file:
            file.write(pickle.dumps(rows))
        yield path, columns


def _merge_columns(parts: Iterable[Columns], format_: str) -> Columns:
    merged = Columns(format_)
    for part in parts:
        merged.merge(part)
    return merged


def _unspool(path: str, columns: Columns) -> Batch:
    with open_file(path) as file:
        return Batch(pickle.loads(file.read()), columns)  # this job wrote it, under a name that nobody could guess


class _OpenShard:
    def __init__(self, file: Any, name: str) -> None:
        self.stack, self.columns = ExitStack(), Columns(format_of(name))
        self.write = self.stack.enter_context(stream_writer(self.stack.enter_context(file), name, self.columns))


class RowSink(FileBasedSink):
    """Beam names the shards only when all are whole. An earlier run's shards of the same format go then."""

    def __init__(self, shards: Shards, spool: str | None = None) -> None:
        self.shards, self.spool = shards, spool
        coder = beam.coders.PickleCoder()
        super().__init__(shards.prefix, coder, shards.extension, compression_type=CompressionTypes.UNCOMPRESSED)

    def open(self, temp_path: str) -> _OpenShard:
        return _OpenShard(super().open(temp_path), "shard" + self.shards.extension)

    def write_record(self, shard: _OpenShard, batch: Batch) -> None:
        if batch.columns is not None:
            shard.columns.merge(batch.columns)
        shard.write(batch.rows)

    def close(self, shard: _OpenShard | None) -> None:
        if shard:
            shard.stack.close()

    def pre_finalize(self, *arguments: Any, **keywords: Any) -> None:
        _delete([path for path in _starting_with(self.shards.prefix + "-") if self.shards.includes(path)])
        if self.spool and (spooled := _starting_with(self.spool + "/")):
            _delete(spooled if FileSystems.get_scheme(self.spool) else [self.spool])  # a bucket has no folders


def _starting_with(start: str) -> list[str]:
    return [file.path for file in FileSystems.match([glob.escape(start) + "*"])[0].metadata_list]


def _delete(paths: list[str]) -> None:
    """The local file system and Google's take each path for a pattern, and the others as it is."""
    if paths:
        is_pattern = FileSystems.get_scheme(paths[0]) in (None, "gs")
        FileSystems.delete([glob.escape(path) for path in paths] if is_pattern else paths)
