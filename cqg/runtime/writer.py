"""From shapes to templates that say them: the model's where they pass the check, else the literal wording."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from cqg.graph import Relation, Shape, ShapeReader
from cqg.graph.query_graph import ORDERINGS
from cqg.runtime.assets import Assets
from cqg.runtime.features import role_of
from cqg.runtime.search import Found, Model, Problem, Searcher
from cqg.wording.check import misplaced
from cqg.wording.familiarity import as_presented
from cqg.wording.lexicon import RELATIONS_KEPT
from cqg.wording.literal import literal_wording
from cqg.wording.slips import has_slip, says_otherwise
from cqg.wording.template import QUOTE, Template, Tokens

# The model gets what it has been trained on and the check can vouch for.
MAX_MODEL_ROWS = 10
MAX_MODEL_LABEL = 60  # characters
VALUE_OPERATORS = (*ORDERINGS, "within", "!=", "one of")
# A second search, for the shapes where the first found nothing that passes, and for several questions.
WIDE_BEAM = 12
WIDE = {"margin": 6.0, "min_probability": 5e-4, "coverage_bonus": 1.5}
# Below the first, a wording that the rules forced is rarely still English. The second holds where the model has only
# labels, and so little to add to the literal wording.
MIN_CONFIDENCE = (0.5, 0.7)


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
    passed: dict[Tokens, tuple[Tokens, float]]
    weights: list[float]


class Writer:
    def __init__(
        self, assets: Assets, model: Model, reader: ShapeReader, floors: tuple[float, float] = MIN_CONFIDENCE
    ) -> None:
        self.assets, self.model, self.reader, self.floors = assets, model, reader, floors
        self.searcher = Searcher(assets)
        self._is_trained = lru_cache(RELATIONS_KEPT)(self._was_trained_on)
        self._own_casing = lru_cache(RELATIONS_KEPT)(_casing)

    def write(self, requests: Sequence[Request], map_: Callable[..., Iterable[Any]] = map) -> list[Wording]:
        """`map_` may spread the model's work over threads."""
        attempts = [self.prepare(request) for request in requests]
        beam = max(WIDE_BEAM, min(3 * max((request.n for request in requests), default=1), 300))
        for options in (self.assets.search, self.assets.search | WIDE | {"beam": beam}):
            wanting = [attempt for attempt in attempts if attempt and len(attempt.passed) < attempt.count]
            for attempt, found in zip(
                wanting, self.searcher.search(self.model, [a.problem for a in wanting], options, map_)
            ):
                self._keep_passing(found, attempt)
        return list(map(self._wording, requests, attempts))

    def prepare(self, request: Request) -> Attempt | None:
        """None for a shape that is not the model's to word."""
        relations, lexicon = self.reader.relations(request.shape), self.assets.lexicon
        if not self._suits_model(request.shape, relations):
            return None
        shape = as_presented(request.shape, relations, lexicon) if lexicon else request.shape
        if shape is None:
            return None
        floor = self.floors[shape is not request.shape]
        relations = relations if shape is request.shape else self.reader.relations(shape)
        return Attempt(
            shape,
            relations,
            self.searcher.problem(shape, relations, request.sub_questions),
            request.n,
            floor,
            {},
            [],
        )

    def _was_trained_on(self, relation: Relation) -> bool:
        if relation.labels:
            is_checked = (
                not relation.operator
                and len(relation.labels) == 1
                and len(relation.labels[0] + relation.words) <= MAX_MODEL_LABEL
            )
        elif relation.operator in VALUE_OPERATORS:
            is_checked = relation.kind not in ("", "now")
        else:
            is_checked = relation.operator in ("root", "ask", "max", "min", "during") or (
                relation.operator == "count" and relation.inverted
            )
        return is_checked and role_of(relation) in self.assets.vocabulary.symbol_ids

    def _suits_model(self, shape: Shape, relations: list[Relation]) -> bool:
        if len(shape) > MAX_MODEL_ROWS or not all(map(self._is_trained, relations)):
            return False
        if not any(relation.labels and relation.kind != "class" for relation in relations):
            return False
        tested = [row[0] for row in shape if row[1] in ORDERINGS]
        if len(set(tested)) < len(tested) or any(row[:2] == (0, "one of") for row in shape):
            return False
        for row in range(1, len(shape)):
            parent, operator = relations[shape[row][0]], relations[row].operator
            if (
                shape[row][5] >= 0
                or (parent.kind and parent.operator != "ask")
                or (operator in ("ask", "count") and row != 1)
            ):
                return False
            if (parent.kind and relations[row].kind == "class") or (
                row > 1 and shape[row][0] == 0 and relations[1].operator in ("ask", "count")
            ):
                return False
        return True

    def _keep_passing(self, found: Found, attempt: Attempt) -> None:
        lexicon, attempt.weights = self.assets.lexicon, found.weights
        for tokens, score in found.hypotheses:
            if len(attempt.passed) == attempt.count:
                return
            confidence = math.exp(score * (len(tokens) + 1) ** (self.assets.search["length_penalty"] - 1))
            if lexicon is None or (
                confidence >= attempt.floor
                and not has_slip(tokens)
                and not says_otherwise(tokens, attempt.shape, attempt.relations)
                and not misplaced(tokens, attempt.shape, attempt.relations, lexicon)
            ):
                unpunctuated = tuple([token for token in tokens if token != QUOTE and token != ","])
                attempt.passed.setdefault(unpunctuated, (tokens, confidence))

    def _wording(self, request: Request, attempt: Attempt | None) -> Wording:
        relations = attempt.relations if attempt and attempt.passed else self.reader.relations(request.shape)
        casing = self.assets.vocabulary.casing
        for relation in relations:
            if own := self._own_casing(relation):
                casing = casing | own
        weighted = zip(request.sub_questions, attempt.weights or [1.0]) if attempt else ()
        ranked = sorted(weighted, key=lambda entry: -entry[1])
        if not attempt or not attempt.passed:
            return Wording([Template(literal_wording(request.shape, relations), 0.0, casing)], "literal", ranked)
        return Wording([Template(*passed, casing) for passed in attempt.passed.values()], "model", ranked)


def _casing(relation: Relation) -> dict[str, str]:
    """The capitals in a row's labels that a question keeps: acronyms, and names within a label."""
    casing = {}
    for label in (*relation.labels, relation.words, relation.inverse_label):
        words = label.replace(",", " ").replace("(", " ").replace(")", " ").split()
        is_title = relation.kind != "wording" and all(word[0].isupper() or len(word) < 4 for word in words)
        for at, word in enumerate(words):
            is_name = not is_title and (at > 0 or (relation.kind == "wording" and len(words) > 1))
            if word != word.lower() and (is_name or word[1:] != word[1:].lower()):
                casing[word.lower()] = word
    return casing
