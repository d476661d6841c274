"""From shapes to templates that say them: the model's where they pass the check, else the literal wording."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from cqg.graph import Relation, Shape, ShapeReader
from cqg.graph.query_graph import ORDERINGS
from cqg.runtime.assets import Assets
from cqg.runtime.features import role_of
from cqg.runtime.search import Found, Model, Searcher
from cqg.wording.check import misplaced
from cqg.wording.lexicon import RELATIONS_KEPT
from cqg.wording.literal import literal_wording
from cqg.wording.template import QUOTE, Template, Tokens

# The model gets what it has been trained on and the check can vouch for.
MAX_MODEL_ROWS = 10
MAX_MODEL_LABEL = 60  # characters
VALUE_OPERATORS = (*ORDERINGS, "within", "!=", "one of")
# A second search, for the shapes where the first found nothing that passes, and for several questions.
WIDE_BEAM = 12
WIDE = {"margin": 6.0, "min_probability": 5e-4, "coverage_bonus": 1.5}
MIN_CONFIDENCE = 0.25  # below it, a wording that the rules forced is rarely still English


class Request(NamedTuple):
    """All that a wording depends on, and so the cache's key."""

    shape: Shape
    sub_questions: tuple[Tokens, ...]
    count: int


class Wording(NamedTuple):
    templates: list[Template]  # best first
    method: str
    sub_questions: list[tuple[Tokens, float]]  # as the model ranked them


class Writer:
    def __init__(self, assets: Assets, model: Model, reader: ShapeReader) -> None:
        self.assets, self.model, self.reader = assets, model, reader
        self.searcher = Searcher(assets)
        self._is_trained = lru_cache(RELATIONS_KEPT)(self._was_trained_on)
        self._own_casing = lru_cache(RELATIONS_KEPT)(_casing)

    def write(self, requests: Sequence[Request], map_: Callable[..., Iterable[Any]] = map) -> list[Wording]:
        relations = [self.reader.relations(request.shape) for request in requests]
        problems = {
            index: self.searcher.problem(request.shape, relations[index], request.sub_questions)
            for index, request in enumerate(requests)
            if self._suits_model(request.shape, relations[index])
        }
        passed: list[dict[Tokens, tuple[Tokens, float]]] = [{} for _ in requests]
        weights: dict[int, list[float]] = {}
        wide = self.assets.search | WIDE
        most = max((request.count for request in requests), default=1)
        for options in (self.assets.search, wide | {"beam": max(WIDE_BEAM, min(3 * most, 300))}):
            wanting = [index for index in problems if len(passed[index]) < requests[index].count]
            for index, found in zip(
                wanting, self.searcher.search(self.model, [problems[i] for i in wanting], options, map_)
            ):
                self._keep_passing(found, requests[index], relations[index], passed[index])
                weights[index] = found.weights
        return [
            self._wording(request, relations[index], list(passed[index].values()), weights.get(index))
            for index, request in enumerate(requests)
        ]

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
        for row in range(1, len(shape)):
            parent, operator = relations[shape[row][0]], relations[row].operator
            if (
                shape[row][5] >= 0
                or (parent.kind and parent.operator != "ask")
                or (operator in ("ask", "count") and row != 1)
            ):
                return False
            if row > 1 and shape[row][0] == 0 and relations[1].operator in ("ask", "count"):
                return False
        return True

    def _keep_passing(
        self, found: Found, request: Request, relations: list[Relation], passed: dict[Tokens, tuple[Tokens, float]]
    ) -> None:
        lexicon = self.assets.lexicon
        for tokens, score in found.hypotheses:
            if len(passed) == request.count:
                return
            confidence = math.exp(score * (len(tokens) + 1) ** (self.assets.search["length_penalty"] - 1))
            if lexicon is None or (
                confidence >= MIN_CONFIDENCE and not misplaced(tokens, request.shape, relations, lexicon)
            ):
                unpunctuated = tuple([token for token in tokens if token != QUOTE and token != ","])
                passed.setdefault(unpunctuated, (tokens, confidence))

    def _wording(
        self,
        request: Request,
        relations: list[Relation],
        passed: list[tuple[Tokens, float]],
        weights: list[float] | None,
    ) -> Wording:
        casing = self.assets.vocabulary.casing
        for relation in relations:
            if own := self._own_casing(relation):
                casing = casing | own
        if not passed:
            return Wording([Template(literal_wording(request.shape, relations), 0.0, casing)], "literal", [])
        ranked = sorted(zip(request.sub_questions, weights or [1.0]), key=lambda weighted: -weighted[1])
        return Wording([Template(tokens, confidence, casing) for tokens, confidence in passed], "model", ranked)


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
