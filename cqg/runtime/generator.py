"""The Generator: SPARQL in, questions out."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

from cqg.collector import collector_paused
from cqg.grammar.variety import DEFAULT_STYLES, STYLES
from cqg.graph import Names, Schema, ShapeReader
from cqg.records import BadRecord, Record, read_names
from cqg.runtime.bundle import Bundle
from cqg.runtime.cache import Cache
from cqg.runtime.result import Result
from cqg.runtime.search import Search
from cqg.runtime.sessions import Devices
from cqg.runtime.sub_questions import SubQuestionIndex, read_simple_questions
from cqg.runtime.writer import Writer

CHUNK = 8192  # records read before their new shapes are decoded together
MAX_QUESTIONS = 100
MAX_PARSES_KEPT = 20_000
MAX_DEFAULT_THREADS = 3  # beyond them, the one that holds Python's lock is the limit
MIN_FOR_THREADS = 256  # records


class Generator:
    """Writes questions for SPARQL queries. docs/usage.md describes each option."""

    def __init__(
        self,
        *,
        bundle: str | Path | None = None,
        device: str = "auto",
        threads: int | None = None,
        cache: int = 50_000,
        names: Names | str | Path | Sequence[Names | str | Path] | None = None,
        schema: Schema | str | Path | Sequence[str | Path] | None = None,
        simple_questions: str | Path | None = None,
        vary: bool = False,
        styles: Sequence[str] | str = DEFAULT_STYLES,
    ) -> None:
        styles = [style.strip().lower() for style in styles.split(",")] if isinstance(styles, str) else styles
        if not styles or not set(STYLES).issuperset(styles):
            raise ValueError(f"the styles are {', '.join(STYLES)}, not {', '.join(styles) or 'none'}")
        if cache < 0 or (threads is not None and threads < 1):
            raise ValueError("`cache` cannot be negative" if cache < 0 else "`threads` must be at least 1")
        with collector_paused():
            opened = Bundle.open(bundle)
        self._assets = assets = opened.assets
        own = schema if isinstance(schema, Schema) else Schema.load_all(schema)
        assets.schema = assets.schema.extended(own) if own else assets.schema
        self.reader = ShapeReader(assets.schema, read_names(names), min(int(cache), MAX_PARSES_KEPT))
        self.devices = Devices(opened.folder, device)
        self.threads = int(threads or min(os.cpu_count() or 1, MAX_DEFAULT_THREADS))
        ordered = [style for style in STYLES if style in styles]
        self.writer = Writer(assets, self.reader, own.phrases if own else (), ordered, bool(vary))
        if simple_questions is not None and assets.copy != "sub_questions":
            raise ValueError("this bundle reads no simple questions: that takes a CoGSub2Q or CoGSub^m2Q model")
        index = SubQuestionIndex(read_simple_questions(simple_questions, self.reader) if simple_questions else ())
        self._cache = Cache(self.writer, index, int(cache))

    @property
    def device(self) -> str:
        """With "auto" it is "cpu" until a GPU has been brought in."""
        return self.devices.name

    @property
    def cache_hits(self) -> int:
        return self._cache.hits

    def generate(self, records: Iterable[Record | str | BadRecord], n: int = 1) -> list[Result]:
        """One result for each record, in order. A bad record gets a result with an `error`."""
        with collector_paused() if isinstance(records, list) else nullcontext():
            return list(self.stream(records, n))

    def stream(self, records: Iterable[Record | str | BadRecord], n: int = 1) -> Iterator[Result]:
        """Like `generate`, for more records than fit in memory."""
        if isinstance(records, str | Mapping):
            raise TypeError("`records` is a list of records: put a single one in brackets")
        if not 1 <= n <= MAX_QUESTIONS:
            raise ValueError(f"`n` must be from 1 to {MAX_QUESTIONS}, not {n}")
        remaining = iter(records)
        while chunk := list(islice(remaining, CHUNK)):
            with collector_paused():
                results = self._generate_chunk(chunk, int(n))
            yield from results

    def _generate_chunk(self, records: list[Record | str | BadRecord], n: int) -> list[Result]:
        """The model runs in further threads, without Python's lock, while this one reads and checks."""
        threads = self.threads if len(records) >= MIN_FOR_THREADS else 1
        search = Search(self.writer.searcher, self.devices.model_for(len(records)), self._assets.search, threads)
        try:
            return self._cache.results(records, n, search)
        finally:
            search.close()
            self.devices.note(search.count)
