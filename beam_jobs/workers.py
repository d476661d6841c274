"""One generator for each worker process, with its files fetched from any of Beam's file systems."""

import fcntl
import hashlib
import os
import shutil
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems

from cqg.records.files import format_of
from cqg.records.name_tables import DATABASES, NameDatabase, name_pairs
from cqg.runtime import Generator
from cqg.runtime.rows import Options

MAX_NAMES_IN_MEMORY = 16 << 20  # bytes of a names file; a larger one is read from disk
_generators: dict[Options, Generator] = {}
_lock = threading.Lock()


def shared_generator(options: Options) -> Generator:
    """Beam already runs a process or thread for each core, so the generator adds none unless told to."""
    with _lock:
        if options not in _generators:
            _generators.clear()
            files = {
                name: localized(path)
                for name in ("bundle", "schema", "simple_questions")
                if (path := getattr(options, name))
            }
            names = names_on_disk(options.names)
            _generators[options] = replace(options, names=names, threads=options.threads or 1, **files).generator()  # type: ignore[arg-type]
        return _generators[options]


def localized(path: str) -> str:
    """A file or flat folder, on this machine."""
    if FileSystems.get_scheme(path) is None:
        return path
    path = path.rstrip("/")
    own, inside = (result.metadata_list for result in FileSystems.match([path, path + "/*"]))
    if not own and not inside:
        raise FileNotFoundError(f"{path} does not exist")

    def download(target: Path) -> None:
        for file in inside or own:
            copy = target / FileSystems.split(file.path)[1] if inside else target
            copy.parent.mkdir(exist_ok=True)
            with (
                FileSystems.open(file.path, compression_type=CompressionTypes.UNCOMPRESSED) as source,
                copy.open("wb") as sink,
            ):
                shutil.copyfileobj(source, sink)

    stamp = sorted((file.path, file.size_in_bytes, file.last_updated_in_seconds) for file in inside or own)
    return _made_once(stamp, FileSystems.split(path)[1], download)


def names_on_disk(path: str | None) -> str | None:
    """A names file on this machine: as a database, if it is large."""
    if not path:
        return None
    names = localized(path)
    status = os.stat(names)
    if format_of(names) in DATABASES or status.st_size * (4 if names.endswith(".gz") else 1) <= MAX_NAMES_IN_MEMORY:
        return names
    stamp = os.path.realpath(names), status.st_size, status.st_mtime_ns
    return _made_once(stamp, "names.sqlite", lambda target: NameDatabase.build(name_pairs(names), target))


def _made_once(stamp: object, name: str, make: Callable[[Path], None]) -> str:
    """The processes of one machine share the result, and wait for whichever of them makes it."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = cache / "cqg" / hashlib.blake2b(repr(stamp).encode(), digest_size=12).hexdigest()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".done").exists():
            make(folder / name)
            (folder / ".done").touch()
    return str(folder / name)
