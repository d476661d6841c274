"""cqg's readers, on Beam's file systems. Beam's own text source takes a cut-off gzip file for a whole one."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any, NamedTuple

from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems

from cqg.records import BadRecord
from cqg.records.reading import read_stream
from cqg.runtime.generator import CHUNK

PART_BYTES = 8 << 20


class File(NamedTuple):
    path: str
    size: int


class Part(NamedTuple):
    """A whole file, or the lines of a JSON Lines file that start within a range of bytes."""

    path: str
    start: int = 0
    end: int | None = None


def open_file(path: str) -> IO[bytes]:
    return FileSystems.open(path, compression_type=CompressionTypes.UNCOMPRESSED)


def find_files(pattern: str) -> list[File]:
    files = sorted(File(file.path, file.size_in_bytes) for file in FileSystems.match([pattern])[0].metadata_list)
    if not files:
        raise FileNotFoundError(f"no file matches {pattern}")
    return files


def planned_parts(file: File) -> list[Part]:
    """Going by its name and size alone."""
    if file.size <= PART_BYTES or not file.path.lower().endswith((".jsonl", ".ndjson")):
        return [Part(file.path)]
    return [Part(file.path, start, start + PART_BYTES) for start in range(0, file.size, PART_BYTES)]


def split_file(file: File) -> list[Part]:
    """For the workers: a bucket sends 16 MiB for the smallest read, and a launcher would wait for each file in turn."""
    parts = planned_parts(file)
    return [Part(file.path)] if len(parts) > 1 and _is_array(file.path) else parts


def _is_array(path: str) -> bool:
    with open_file(path) as stream:
        return stream.read(256).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"[")


def read_part(part: Part) -> Iterator[list[Any]]:
    """Lists of records. A file that cannot be read is one bad record, not the end of a job over thousands."""
    with open_file(part.path) as stream:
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
