"""One generator for each worker process, with its files fetched from any of Beam's file systems."""

import fcntl
import glob
import hashlib
import os
import shutil
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from apache_beam.io.filesystems import FileSystems

from beam_jobs.files import open_file
from cqg.records.files import compression_of, format_of
from cqg.records.name_tables import DATABASES, NameDatabase
from cqg.runtime import Generator
from cqg.runtime.options import Options

MAX_NAMES_IN_MEMORY = 16 << 20  # bytes of a names file; a larger one is read from disk
MODELS_KEPT = 8  # one pipeline may use several sets of options
Key = TypeVar("Key")
Loaded = TypeVar("Loaded")

_counted_hits: WeakKeyDictionary[Generator, int] = WeakKeyDictionary()
_counting = threading.Lock()


def once_per_process(load: Callable[[Key], Loaded], kept: int = 1) -> Callable[[Key], Loaded]:
    """Like `lru_cache`, but a worker's many threads wait for the first one's result instead of loading their own."""
    cached, lock = lru_cache(kept)(load), threading.Lock()

    def shared(key: Any) -> Loaded:
        with lock:
            return cached(key)

    return shared


def _load_generator(options: Options) -> Generator:
    """Beam already runs a process or thread for each core, so the generator adds none unless told to."""
    paths = {name: getattr(options, name) for name in ("bundle", "simple_questions")}
    files: dict[str, Any] = {name: localized(path) for name, path in paths.items() if path}
    files["schema"] = tuple(map(localized, options.schema))
    return replace(options, names=names_on_disk(options.names), threads=options.threads or 1, **files).generator()


_generator_for = once_per_process(_load_generator, MODELS_KEPT)


def shared_generator(options: Options) -> Generator:
    return _generator_for(replace(options, n=None, details=False))  # these two change the rows, not the generator


def new_cache_hits(generator: Generator) -> int:
    """The hits that no thread has counted yet. The threads share one generator, and so its total."""
    with _counting:
        total, counted = generator.cache_hits, _counted_hits.get(generator, 0)
        _counted_hits[generator] = total
    return total - counted


def files_at(path: str) -> tuple[list[Any], list[Any]]:
    """What Beam knows of the file at a path, and of the files in the folder there. Raises if there are neither."""
    pattern = glob.escape(path.rstrip("/"))
    own, inside = (result.metadata_list for result in FileSystems.match([pattern, pattern + "/*"]))
    if not own and not inside:
        raise FileNotFoundError(f"{path} does not exist")
    return own, inside


def localized(path: str) -> str:
    """A file or flat folder, on this machine."""
    if FileSystems.get_scheme(path) is None:
        return path
    path = path.rstrip("/")
    own, inside = files_at(path)

    def download(target: Path) -> None:
        for file in inside or own:
            copy = target / FileSystems.split(file.path)[1] if inside else target
            copy.parent.mkdir(exist_ok=True)
            with open_file(file.path) as source, copy.open("wb") as sink:
                shutil.copyfileobj(source, sink)

    stamp = sorted((file.path, file.size_in_bytes, file.last_updated_in_seconds) for file in inside or own)
    return _made_once(stamp, FileSystems.split(path)[1], download)


def names_on_disk(paths: tuple[str, ...]) -> tuple[str, ...]:
    """The names files on this machine, the large ones as databases."""
    return tuple(_indexed_if_large(localized(path)) for path in paths)


def _indexed_if_large(names: str) -> str:
    status = os.stat(names)
    if format_of(names) in DATABASES or status.st_size * (4 if compression_of(names) else 1) <= MAX_NAMES_IN_MEMORY:
        return names
    stamp = os.path.realpath(names), status.st_size, status.st_mtime_ns
    return _made_once(stamp, "names.sqlite", lambda target: NameDatabase.build([names], target))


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
