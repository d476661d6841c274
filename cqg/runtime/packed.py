"""A large table that is read a part at a time, so that a run pays only for the keys that it looks up."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import orjson


def _part_of(key: str, count: int) -> int:
    return zlib.crc32(key.encode(errors="replace")) % count


def pack(table: Mapping[str, Any], count: int = 64) -> bytes:
    """Each value is JSON within JSON, so that reading a part need not parse them all."""
    parts: list[dict[str, str]] = [{} for _ in range(count)]
    for key, value in table.items():
        parts[_part_of(key, count)][key] = orjson.dumps(value).decode()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for number, part in enumerate(parts):
            archive.writestr(zipfile.ZipInfo(f"{number}.json"), orjson.dumps(part), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _damaged(error: Exception) -> RuntimeError:
    return RuntimeError(f"the bundle is damaged: {error!r}")


class Packed(Mapping[str, Any]):
    """What `pack` wrote. No value is text or None. Bundle 2 has its values as they are, not as JSON text."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._values: dict[str, Any] = {}  # of the parts that have been read

    @cached_property
    def _archive(self) -> zipfile.ZipFile:
        try:
            return zipfile.ZipFile(io.BytesIO(self._content))
        except zipfile.BadZipFile as error:
            raise _damaged(error) from None

    @cached_property
    def _unread(self) -> set[int]:
        return set(range(len(self._archive.filelist)))

    def _read(self, number: int) -> None:
        try:
            self._values.update(orjson.loads(self._archive.read(f"{number}.json")))
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError) as error:
            raise _damaged(error) from None
        self._unread.discard(number)

    def get(self, key: str, default: Any = None) -> Any:
        if self._unread and key not in self._values:
            number = _part_of(key, len(self._archive.filelist))
            if number in self._unread:
                self._read(number)
        value = self._values.get(key)
        if isinstance(value, str):
            value = self._values[key] = orjson.loads(value)
        return default if value is None else value

    def __getitem__(self, key: str) -> Any:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return value

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self.get(key) is not None

    def __iter__(self) -> Iterator[str]:
        for number in sorted(self._unread):
            self._read(number)
        return iter(sorted(self._values))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return any(part.file_size > len("{}") for part in self._archive.filelist)  # without reading any
