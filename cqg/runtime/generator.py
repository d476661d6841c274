"""The Generator: SPARQL in, questions out."""

import gc
import os
import random
import threading
import zlib
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from itertools import islice
from pathlib import Path

from cqg.english.respelling import country_adjectives
from cqg.grammar.placeholders import to_template
from cqg.grammar.template import Tokens
from cqg.grammar.variety import DEFAULT_STYLES, STYLES
from cqg.graph import Names, QueryError, Schema, Shape, ShapeReader, Slot
from cqg.records import BadRecord, Record, RecordError, fields, read_names
from cqg.runtime.bundle import Bundle
from cqg.runtime.result import Result
from cqg.runtime.sessions import load_model
from cqg.runtime.sub_questions import SubQuestionIndex, read_simple_questions
from cqg.runtime.writer import Request, Wording, Writer

CHUNK = 8192  # records read before their new shapes are decoded together
MAX_QUESTIONS = 100
VARIED = 8  # the wordings among which `vary` picks, unless `n` asks for more
# By its rows, how many sets of further wordings a shape has. A small shape is common, and has many wordings.
DRAWS = {2: 8, 3: 4, 4: 2}
NO_COUNTRIES: tuple[int, ...] = ()
MAX_PARSES_KEPT = 20_000
MAX_DEFAULT_THREADS = 4  # beyond them, the Python around the model is the limit
MAX_SUB_QUESTION = 500  # characters


@contextmanager
def collector_paused() -> Iterator[None]:
    """Results hold no cycles, yet making them sets off collections of the whole heap that cost more than they do."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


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
        opened = Bundle.open(bundle)
        self._assets = assets = opened.assets
        own = schema if isinstance(schema, Schema) else Schema.load_all(schema)
        assets.schema = assets.schema.extended(own) if own else assets.schema
        self.reader = ShapeReader(assets.schema, read_names(names), min(cache, MAX_PARSES_KEPT))
        model = load_model(opened.folder, device)
        self.device = model.device
        self.threads = threads or min(os.cpu_count() or 1, MAX_DEFAULT_THREADS)
        ordered = [style for style in STYLES if style in styles]
        self.writer = Writer(assets, model, self.reader, own.phrases if own else (), ordered, vary)
        self.cache_hits = 0
        self._capacity = cache
        self._cache: OrderedDict[tuple[object, ...], Wording] = OrderedDict()
        self._lock = threading.Lock()
        if simple_questions is not None and assets.copy != "sub_questions":
            raise ValueError("this bundle reads no simple questions: that takes a CoGSub2Q or CoGSub^m2Q model")
        self._index = SubQuestionIndex(read_simple_questions(simple_questions, self.reader) if simple_questions else ())
        self._retrieve = lru_cache(cache)(self._pseudo_sub_questions)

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
                results = self._generate_chunk(chunk, n)
            yield from results

    def _generate_chunk(self, records: Sequence[Record | str | BadRecord], n: int) -> list[Result]:
        results: list[Result] = []
        requests: list[Request] = []
        places: dict[Request, int] = {}
        waiting: list[tuple[int, int, list[Slot], int]] = []
        read, cached, copies = self.reader.read, self._cache.get, self._assets.copy == "sub_questions"
        vary, adjectives = self.writer.vary, country_adjectives()
        wanted, pick = max(n, VARIED) if vary else n, 0
        for record in records:
            try:
                if type(record) is BadRecord:
                    raise RecordError(record.error)
                sparql, names = fields.query_and_names(record)  # type: ignore[arg-type]
                shape, slots = read(sparql, names)
                draw, countries = 0, NO_COUNTRIES
                if wanted > 1:
                    checksum = zlib.crc32(sparql.encode())
                    pick, draw = checksum if vary else 0, (checksum >> 16) % DRAWS.get(len(shape), 1)
                    countries = tuple([at for at, slot in enumerate(slots) if slot.text in adjectives])
                key = shape, self._sub_questions(record, shape, slots) if copies else (), wanted, draw, countries
            except (QueryError, RecordError) as error:
                results.append(Result(None, error=str(error)))
                continue
            wording = cached(key)
            if wording is None:
                request = Request(*key)
                place = places.setdefault(request, len(requests)) if self._capacity else len(requests)
                if place == len(requests):
                    requests.append(request)
                waiting.append((len(results), place, slots, pick))
            results.append(Result(wording, slots, None, pick, n))
        wordings = self._write(requests)
        for index, place, slots, pick in waiting:
            results[index] = Result(wordings[place], slots, None, pick, n)
        with self._lock:
            self.cache_hits += sum([result.error is None for result in results]) - len(requests)
            self._cache.update(zip(places, wordings))
            while len(self._cache) > self._capacity:
                self._cache.popitem(last=False)
        return results

    def _write(self, requests: list[Request]) -> list[Wording]:
        if self.threads == 1 or len(requests) < 32:
            return self.writer.write(requests)
        from concurrent.futures import ThreadPoolExecutor  # slow to import

        with ThreadPoolExecutor(self.threads) as pool:
            return self.writer.write(requests, pool.map)

    def _sub_questions(self, record: Record | str | BadRecord, shape: Shape, slots: list[Slot]) -> tuple[Tokens, ...]:
        own = fields.field(record, "sub_question") if isinstance(record, Mapping) else None
        if not own:
            return self._retrieve(shape)
        if not isinstance(own, str) or len(own) > MAX_SUB_QUESTION or not own.isprintable():
            raise RecordError(f"`sub_question` is not one line of at most {MAX_SUB_QUESTION} characters")
        return (to_template(own, [slot.text for slot in slots]),)

    def _pseudo_sub_questions(self, shape: Shape) -> tuple[Tokens, ...]:
        return tuple(self._index.sample(shape, self._assets.sub_questions, random.Random(repr(shape))))
