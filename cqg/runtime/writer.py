"""From shapes to templates that say them: the model's where they pass the check, else the grammar's."""

import gzip
import math
import random
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import orjson

from cqg.graph import Relation, Shape, ShapeReader
from cqg.runtime.assets import Assets
from cqg.runtime.features import role_of
from cqg.runtime.search import Found, Model, Problem, Searcher
from cqg.wording.check import misplaced
from cqg.wording.familiarity import as_presented, is_plain
from cqg.wording.lexicon import RELATIONS_KEPT
from cqg.wording.phrasebook import Phrasebook, cased_words
from cqg.wording.slips import has_slip, says_otherwise
from cqg.wording.template import MARKS, Template, Tokens

# A model that has learned from people has many wordings for a shape. A second search looks for them where the first
# found nothing that passes, and for several questions.
WIDE_BEAM = 12
WIDE = {"margin": 6.0, "min_probability": 5e-4, "coverage_bonus": 1.5}
# Below the first, a wording that the rules forced is rarely still English. The second holds where the model has only
# labels, and so little to add to the literal wording.
MIN_CONFIDENCE = (0.5, 0.7)
# A model that has learned from the grammar has one wording, and doubts it where it goes wrong. Below this, or where the
# check objects, that wording stands only if the grammar writes the same.
MIN_PROBABILITY = 0.5
DRAWS = 6  # from the grammar, for each question that is still wanted
WARMING = 0.1  # what each draw adds to the temperature, so that plain wordings come first


class Request(NamedTuple):
    """All that a wording depends on, and so the cache's key."""

    shape: Shape
    sub_questions: tuple[Tokens, ...]
    n: int


class Wording(NamedTuple):
    templates: list[Template]  # best first
    method: str
    sub_questions: list[tuple[Tokens, float]]  # as the model ranked them


@dataclass(slots=True)
class Attempt:
    """The model's work on one request."""

    shape: Shape  # as the model sees it
    relations: list[Relation]
    problem: Problem
    count: int
    floor: float  # of confidence
    passed: list[tuple[Tokens, float]]
    weights: list[float]
    doubted: tuple[Tokens, float] = (), 0.0


class Writer:
    """`own_phrases` are the keys of phrases that the model has not learned, and so leaves to the grammar."""

    def __init__(
        self,
        assets: Assets,
        model: Model,
        reader: ShapeReader,
        floors: tuple[float, float] = MIN_CONFIDENCE,
        own_phrases: Collection[str] = (),
    ) -> None:
        self.assets, self.model, self.reader, self.floors = assets, model, reader, floors
        self.searcher, self.phrasebook = Searcher(assets), Phrasebook(assets.schema)
        for key in own_phrases:
            self.phrasebook.check(key)
        self._own_phrases = frozenset(own_phrases)
        self._casing = assets.vocabulary.casing | cased_words(assets.schema.phrases[key] for key in own_phrases)
        self._is_trained = lru_cache(RELATIONS_KEPT)(self._was_trained_on)
        self._own_casing = lru_cache(RELATIONS_KEPT)(self._added_casing)

    @cached_property
    def _style(self) -> dict[str, dict[str, float]]:
        return orjson.loads(gzip.decompress(self.assets.style)) if self.assets.style else {}

    def write(self, requests: Sequence[Request], map_: Callable[..., Iterable[Any]] = map) -> list[Wording]:
        """`map_` may spread the model's work over threads."""
        attempts = list(map(self.prepare, requests))
        searches = [self.assets.search]
        if not self.assets.style:  # with one, the grammar supplies the wordings that are still wanted
            beam = max(WIDE_BEAM, min(3 * max((request.n for request in requests), default=1), 300))
            searches.append(self.assets.search | WIDE | {"beam": beam})
        for options in searches:
            wanting = [attempt for attempt in attempts if attempt and len(attempt.passed) < attempt.count]
            found = self.searcher.search(self.model, [attempt.problem for attempt in wanting], options, map_)
            for attempt, own in zip(wanting, found):
                self._keep_passing(own, attempt)
        return list(map(self._wording, requests, attempts))

    def prepare(self, request: Request) -> Attempt | None:
        """None for a shape that is not the model's to word."""
        relations, lexicon = self.reader.relations(request.shape), self.assets.lexicon
        if not is_plain(request.shape, relations) or not all(map(self._is_trained, relations)):
            return None
        shape = as_presented(request.shape, relations, lexicon) if lexicon else request.shape
        if shape is None:
            return None
        floor = self.floors[shape is not request.shape]
        relations = relations if shape is request.shape else self.reader.relations(shape)
        problem = self.searcher.problem(shape, relations, request.sub_questions)
        return Attempt(shape, relations, problem, request.n, floor, [], [])

    def _was_trained_on(self, relation: Relation) -> bool:
        keys = relation.predicate, relation.inverse, relation.parent_type, relation.node_type
        is_rephrased = self._own_phrases.intersection((*keys, *map(str.lower, (*relation.labels, relation.words))))
        return not is_rephrased and role_of(relation) in self.assets.vocabulary.symbol_ids

    def _keep_passing(self, found: Found, attempt: Attempt) -> None:
        attempt.weights = found.weights
        for tokens, score in found.hypotheses:
            log_probability = score * (len(tokens) + 1) ** self.assets.search["length_penalty"]
            confidence = math.exp(log_probability / (len(tokens) + 1))
            is_wanted = len(attempt.passed) < attempt.count and _is_new(tokens, attempt.passed)
            if is_wanted and self._passes(tokens, attempt, math.exp(log_probability), confidence):
                attempt.passed.append((tokens, confidence))
            elif self.assets.style:
                attempt.doubted = tokens, confidence

    def _passes(self, tokens: Tokens, attempt: Attempt, probability: float, confidence: float) -> bool:
        lexicon, shape, relations = self.assets.lexicon, attempt.shape, attempt.relations
        if lexicon is None:
            return True
        if self.assets.style:
            is_fluent = probability >= MIN_PROBABILITY
        else:
            is_fluent = confidence >= attempt.floor and not (
                has_slip(tokens) or says_otherwise(tokens, shape, relations)
            )
        return is_fluent and not misplaced(tokens, shape, relations, lexicon)

    def _wording(self, request: Request, attempt: Attempt | None) -> Wording:
        passed = attempt.passed if attempt else []
        method = "model" if passed else "literal"
        relations = (
            attempt.relations if attempt and attempt.shape is request.shape else self.reader.relations(request.shape)
        )
        if not passed or (self.assets.style and len(passed) < request.n):
            self._draw(request.shape, relations, passed, request.n)
            if attempt and attempt.doubted[0] == passed[0][0]:
                passed[0], method = attempt.doubted, "model"
        casing = self._casing
        for own in filter(None, map(self._own_casing, relations)):
            casing = casing | own
        weighted = zip(request.sub_questions, attempt.weights or [1.0]) if attempt and request.sub_questions else ()
        ranked = sorted(weighted, key=lambda entry: -entry[1])
        return Wording([Template(tokens, score, casing) for tokens, score in passed], method, ranked)

    def _draw(self, shape: Shape, relations: list[Relation], wordings: list[tuple[Tokens, float]], count: int) -> None:
        """Adds the grammar's best wording, and then others."""
        from cqg.wording.style import Styled  # slow to import, and most short runs never need it

        styled = Styled(shape, relations, self.phrasebook, self._style, random.Random(0))
        for draw in range(1 + DRAWS * (count - 1) * bool(self.assets.style)):
            if len(wordings) >= count:
                break
            if _is_new(tokens := styled.wording(WARMING * min(draw, 20)), wordings):
                wordings.append((tokens, 0.0))

    def _added_casing(self, relation: Relation) -> dict[str, str]:
        """The capitals in a row's labels that a question keeps: acronyms, and names within a label."""
        casing = {}
        for label in (*relation.labels, relation.words, relation.inverse_label):
            words = label.replace(",", " ").replace("(", " ").replace(")", " ").split()
            is_title = relation.kind != "wording" and all(word[0].isupper() or len(word) < 4 for word in words)
            for at, word in enumerate(words):
                is_name = not is_title and (at > 0 or (relation.kind == "wording" and len(words) > 1))
                if word != word.lower() and (is_name or word[1:] != word[1:].lower()):
                    casing[word.lower()] = word
        return dict(casing.items() - self._casing.items())


def _is_new(tokens: Tokens, wordings: list[tuple[Tokens, float]]) -> bool:
    """Whether it differs from each in more than punctuation."""
    return not wordings or _words(tokens) not in [_words(other) for other, _ in wordings]


def _words(tokens: Tokens) -> list[str | int]:
    return [token for token in tokens if token not in MARKS and token != ","]
