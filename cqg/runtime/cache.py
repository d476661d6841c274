"""Reads records, and has each request worded only once."""

import random
import threading
import zlib
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, Final

from cqg.english.respelling import country_adjectives
from cqg.grammar.placeholders import to_template
from cqg.grammar.template import Tokens
from cqg.graph import QueryError, Shape, Slot
from cqg.records import BadRecord, RecordError, fields
from cqg.runtime.result import Result
from cqg.runtime.search import Search
from cqg.runtime.sub_questions import SubQuestionIndex
from cqg.runtime.writer import Attempt, Request, Wording, Writer

VARIED: Final = 8  # the wordings among which `vary` picks, unless `n` asks for more
# By its rows, how many sets of further wordings a shape has. A small shape is common, and has many wordings.
DRAWS: Final = {2: 8, 3: 4}
MAX_SUB_QUESTION: Final = 500  # characters


class _Waiting:
    """A record whose wording is being written."""

    def __init__(self, index: int, attempt: Attempt, slots: list[Slot], pick: int) -> None:
        self.index, self.attempt, self.slots, self.pick = index, attempt, slots, pick


class Cache:
    """Keeps the wordings of the latest `capacity` requests."""

    def __init__(self, writer: Writer, index: SubQuestionIndex, capacity: int) -> None:
        self.writer, self.capacity = writer, capacity
        self.hits = 0
        self._index = index
        self._copies = writer.assets.copy == "sub_questions"
        self._wordings: dict[object, Wording] = {}
        self._lock = threading.Lock()
        self._retrieve = lru_cache(capacity)(self._pseudo_sub_questions)

    def results(self, records: list[Any], n: int, search: Search) -> list[Result]:
        writer, reader = self.writer, self.writer.reader
        wanted = max(n, VARIED) if writer.vary else n
        adjectives = country_adjectives() if wanted > 1 else {}
        results: list[Result] = []
        attempts: list[Attempt] = []
        begun: dict[object, Attempt] = {}
        waiting: list[_Waiting] = []
        unfinished, failures = Result(None, [], None, 0, n), 0
        for record in records:
            try:
                if type(record) is BadRecord:
                    raise RecordError(record.error)
                sparql, names = fields.query_and_names(record)
                shape, slots = reader.read(sparql, names)
                sub_questions = self._sub_questions(record, shape, slots) if self._copies else ()
            except (QueryError, RecordError) as error:
                results.append(Result(None, [], str(error), 0, n))
                failures += 1
                continue
            pick = draw = 0
            countries: tuple[int, ...] = ()
            if wanted > 1:
                checksum: int = zlib.crc32(sparql.encode())
                pick, draw = checksum if writer.vary else 0, (checksum >> 16) % DRAWS.get(len(shape), 1)
                countries = tuple([at for at, slot in enumerate(slots) if slot.text in adjectives])
            key: object = (shape, sub_questions, wanted, draw, countries) if wanted > 1 or sub_questions else shape
            wording = self._wordings.get(key) if self.capacity else None
            if wording is not None:
                results.append(Result(wording, slots, None, pick, n))
                continue
            attempt = begun.get(key) if self.capacity else None
            if attempt is None:
                attempt = writer.begin(Request(shape, sub_questions, wanted, draw, countries), search)
                attempts.append(attempt)
                if self.capacity:
                    begun[key] = attempt
            waiting.append(_Waiting(len(results), attempt, slots, pick))
            results.append(unfinished)
        writer.finish(attempts, search)
        for own in waiting:
            results[own.index] = Result(own.attempt.wording, own.slots, None, own.pick, n)
        self._keep(begun, hits=len(records) - failures - len(attempts))
        return results

    def _keep(self, finished: dict[object, Attempt], hits: int) -> None:
        with self._lock:
            self.hits += hits
            for key, attempt in finished.items():
                if attempt.wording is not None:
                    self._wordings[key] = attempt.wording
            for key in list(islice(self._wordings, max(len(self._wordings) - self.capacity, 0))):
                del self._wordings[key]

    def _sub_questions(self, record: Any, shape: Shape, slots: list[Slot]) -> tuple[Tokens, ...]:
        own = fields.field(record, "sub_question") if isinstance(record, Mapping) else None
        if not own:
            return self._retrieve(shape)
        if not isinstance(own, str) or len(own) > MAX_SUB_QUESTION or not own.isprintable():
            raise RecordError(f"`sub_question` is not one line of at most {MAX_SUB_QUESTION} characters")
        return (to_template(own, [slot.text for slot in slots]),)

    def _pseudo_sub_questions(self, shape: Shape) -> tuple[Tokens, ...]:
        return tuple(self._index.sample(shape, self.writer.assets.sub_questions, random.Random(repr(shape))))
