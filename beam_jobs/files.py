"""cqg's readers and writers, on Beam's file systems.

Beam's own text source takes a cut-off gzip file for a whole one, and its Parquet sink needs the columns in advance.
"""

import io
import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from typing import IO, Any, NamedTuple

from apache_beam import coders
from apache_beam.io.filebasedsink import FileBasedSink
from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems

from cqg.records import BadRecord
from cqg.records.reading import read_stream
from cqg.records.writing import Write, stream_writer
from cqg.runtime.generator import CHUNK

PART_BYTES = 8 << 20
EXTENSION = re.compile(r"(?i)(\.(jsonl|json|csv|tsv|parquet))?(\.gz)?$")


class Part(NamedTuple):
    """A whole file, or the lines of a JSON Lines file that start within a range of bytes."""

    path: str
    start: int = 0
    end: int | None = None


def _open(path: str) -> IO[bytes]:
    return FileSystems.open(path, compression_type=CompressionTypes.UNCOMPRESSED)


def plan_parts(pattern: str) -> list[Part]:
    files = sorted(FileSystems.match([pattern])[0].metadata_list, key=lambda file: file.path)
    if not files:
        raise FileNotFoundError(f"no file matches {pattern}")
    parts = []
    for file in files:
        if (
            file.size_in_bytes > PART_BYTES
            and file.path.lower().endswith((".jsonl", ".ndjson"))
            and not _is_array(file.path)
        ):
            parts += [Part(file.path, start, start + PART_BYTES) for start in range(0, file.size_in_bytes, PART_BYTES)]
        else:
            parts.append(Part(file.path))
    return parts


def _is_array(path: str) -> bool:
    with _open(path) as stream:
        return stream.read(256).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"[")


def read_part(part: Part) -> Iterator[list[Any]]:
    """Lists of records. A file that cannot be read is one bad record, not the end of a job over thousands."""
    with _open(part.path) as stream:
        source, place = (
            stream,
            f" (in {part.path}, counting from byte {part.start})" if part.start else f" (in {part.path})",
        )
        if part.end is not None:
            stream.seek(max(part.start - 1, 0))
            if part.start:
                stream.readline()
            content = stream.read(max(part.end - stream.tell(), 0))
            source = io.BytesIO(content + stream.readline() if content[-1:] not in (b"", b"\n") else content)
        records = _records(source, part.path, place if part.start else "")
        yield from iter(lambda: list(islice(records, CHUNK)), [])


def _records(stream: IO[bytes], path: str, place: str) -> Iterator[Any]:
    try:
        for record in read_stream(stream, path):
            yield record._replace(error=record.error + place) if place and isinstance(record, BadRecord) else record
    except ValueError as error:
        yield BadRecord(str(error), "")


def split_extension(path: str) -> tuple[str, str]:
    """An output's prefix, and the extension that follows each shard's number."""
    found = EXTENSION.search(path)
    assert found
    return path[: found.start()], (found[1] or ".jsonl") + (found[3] or "")


def is_shard(path: str, prefix: str) -> bool:
    return re.fullmatch(re.escape(prefix) + r"-\d{5,}-of-\d{5,}", split_extension(path)[0]) is not None


class RowSink(FileBasedSink):
    """Writes lists of rows. Beam names the shards only when all are whole, and those of earlier runs go then."""

    def __init__(self, path: str) -> None:
        self.prefix, self.extension = split_extension(path)
        super().__init__(
            self.prefix, coders.PickleCoder(), self.extension, compression_type=CompressionTypes.UNCOMPRESSED
        )

    def open(self, temp_path: str) -> tuple[ExitStack, Write]:
        stack = ExitStack()
        return stack, stack.enter_context(
            stream_writer(stack.enter_context(super().open(temp_path)), "shard" + self.extension)
        )

    def write_record(self, handle: tuple[ExitStack, Write], rows: list[Any]) -> None:
        handle[1](rows)

    def close(self, handle: tuple[ExitStack, Write] | None) -> None:
        if handle:
            handle[0].close()

    def pre_finalize(self, *arguments: Any, **keywords: Any) -> None:
        found = FileSystems.match([self.prefix + "-*-of-*"])[0].metadata_list
        if earlier := [file.path for file in found if is_shard(file.path, self.prefix)]:
            FileSystems.delete(earlier)
