"""Opens files, through the compression that their names give."""

import bz2
import gzip
import io
import lzma
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

COMPRESSIONS = {".gz": "gzip", ".bz2": "bzip2", ".xz": "xz"}
# What reading a cut-off or damaged archive raises. bz2 has no error class of its own.
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, OSError)
# Formats that people may try, and that cqg neither reads nor writes.
BINARY_FORMATS = (
    *("xlsx", "xlsm", "xls", "ods", "docx", "pdf"),
    *("arrow", "feather", "avro", "orc", "h5", "pkl", "pickle", "npz"),
    *("zip", "tar", "tgz", "7z", "zst", "lz4"),
)
NOT_UTF8 = re.compile("[\udc80-\udcff]")  # what `as_text` leaves for such bytes


def compression_of(path: str | Path) -> str:
    """One of COMPRESSIONS' extensions, or "" for a plain file."""
    return next((extension for extension in COMPRESSIONS if str(path).lower().endswith(extension)), "")


def format_of(path: str | Path) -> str:
    """The extension under any compression, in lower case: "csv" for Data.CSV.gz."""
    return Path(str(path).lower().removesuffix(compression_of(path))).suffix.lstrip(".")


def refuse_binary_format(path: str | Path) -> None:
    if format_of(path) in BINARY_FORMATS:
        raise ValueError(f"cqg does not read .{format_of(path)} files: unpack {path}, or save it as CSV or JSON")


def through_compression(stream: IO[bytes], name: str | Path, mode: str = "rb") -> Any:
    """Wraps a stream in the compression of `name`. A plain file's stream comes back as it is."""
    match compression_of(name):
        case ".gz":  # without a name or a time, so that equal rows give equal bytes
            return gzip.GzipFile("", mode, 3, stream, mtime=0)
        case ".bz2":
            return bz2.open(stream, mode)
        case ".xz":
            return lzma.open(stream, mode)
    return stream


@contextmanager
def open_binary(path: str | Path) -> Iterator[IO[bytes]]:
    """A file's bytes, uncompressed. Damage that shows while it is open becomes a ValueError that names the file."""
    with open(path, "rb") as raw, through_compression(raw, path) as stream:
        try:
            yield stream
        except DAMAGE as error:
            if not is_damage(error):
                raise
            raise ValueError(f"{path} is cut off, damaged or not compressed as its name says: {error}") from None


def is_damage(error: Exception) -> bool:
    """Tells a decompressor's OSError from the system's, which has a number."""
    return not isinstance(error, OSError) or error.errno is None


def as_text(stream: IO[bytes]) -> IO[str]:
    """Bytes that are not UTF-8 spoil only their own record."""
    return io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")


def printable(text: str) -> str:
    return NOT_UTF8.sub("\ufffd", text)


def as_paths(given: str | Path | Iterable[str | Path] | None) -> tuple[str, ...]:
    """An option that takes no file, one or several."""
    paths = [given] if isinstance(given, str | os.PathLike) else given or ()
    return tuple(os.fspath(path) for path in paths)
