"""A large table that is read a part at a time, so that a run pays only for the keys that it looks up."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import orjson


def _part_of(key: str, count: int) -> str:
    return f"{zlib.crc32(key.encode(errors='replace')) % count}.json"


def pack(table: Mapping[str, Any], count: int = 64) -> bytes:
    parts: dict[str, dict[str, Any]] = {f"{part}.json": {} for part in range(count)}
    for key, value in table.items():
        parts[_part_of(key, count)][key] = value
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(zipfile.ZipInfo(name), orjson.dumps(part), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


class Packed(Mapping[str, Any]):
    """What `pack` wrote."""

    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._part, self._count = cache(self._read), len(self._archive.filelist)

    def _read(self, name: str) -> dict[str, Any]:
        try:
            return orjson.loads(self._archive.read(name))
        except (zipfile.BadZipFile, zlib.error, KeyError) as error:
            raise RuntimeError(f"the bundle is damaged: {error!r}") from None

    def __getitem__(self, key: str) -> Any:
        return self._part(_part_of(key, self._count))[key]

    def __iter__(self) -> Iterator[str]:
        return (key for name in self._archive.namelist() for key in self._part(name))

    def __len__(self) -> int:
        return sum(len(self._part(name)) for name in self._archive.namelist())
