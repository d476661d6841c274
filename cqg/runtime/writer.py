"""From shapes to templates that say them: the model's where they pass the check, else the grammar's."""

import random
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from cqg.check.familiarity import contexts, is_plain
from cqg.check.faults import Candidate, first_fault
from cqg.check.lexicon import RELATIONS_KEPT
from cqg.grammar.outline import Outline
from cqg.grammar.phrasebook import Phrasebook
from cqg.grammar.style import Wordings
from cqg.grammar.template import Template, Tokens
from cqg.grammar.variety import DEFAULT_STYLES, further_wordings, in_style, most_natural
from cqg.graph import Node, QueryError, Relation, Shape, ShapeReader
from cqg.graph.tree import release
from cqg.runtime.assets import Assets, unpack_style
from cqg.runtime.features import role_of
from cqg.runtime.search import Found, Model, Problem, Searcher


class Request(NamedTuple):
    """All that a wording depends on, and so the cache's key."""

    shape: Shape
    sub_questions: tuple[Tokens, ...]
    n: int
    draw: int = 0  # queries of one shape may have different further wordings
    countries: tuple[int, ...] = ()  # the slots whose names have an adjective


class Wording(NamedTuple):
    templates: list[Template]  # best first; those by the grammar have a score of 0
    sub_questions: list[tuple[Tokens, float]]  # as the model ranked them
    error: str | None = None  # why there are no templates
    fault: str | None = None  # why the model's best wording was not used
    natural: Sequence[int] = (0,)  # the places of the templates among which `vary` picks


@dataclass(slots=True)
class Attempt:
    """The work on one request."""

    request: Request
    tree: list[Node]
    problem: Problem | None  # for the model, if the tree is its to word
    passed: list[Candidate] = field(default_factory=list)
    rejected: tuple[Candidate, str] | None = None  # the best one that did not pass, with its fault
    weights: Sequence[float] = ()


class Writer:
    """`own_phrases` are the keys of phrases that the model has not learned, and so leaves to the grammar."""

    def __init__(
        self,
        assets: Assets,
        model: Model,
        reader: ShapeReader,
        own_phrases: Collection[str] = (),
        styles: Sequence[str] = DEFAULT_STYLES,
        vary: bool = False,
    ) -> None:
        self.vary = vary
        self.assets, self.model, self.reader, self.styles = assets, model, reader, styles
        self.searcher, self.phrasebook = Searcher(assets), Phrasebook(assets.schema, own_phrases)
        self._is_trained = lru_cache(RELATIONS_KEPT)(self._was_trained_on)

    @cached_property
    def _style(self) -> Mapping[str, dict[str, float]]:
        return unpack_style(self.assets.style)

    def write(self, requests: Sequence[Request], map_: Callable[..., Iterable[Any]] = map) -> list[Wording]:
        """`map_` may spread the model's work over threads."""
        attempts = list(map(self.prepare, requests))
        searched = [attempt for attempt in attempts if attempt.problem]
        problems = [attempt.problem for attempt in attempts if attempt.problem]
        for attempt, found in zip(searched, self.searcher.search(self.model, problems, self.assets.search, map_)):
            self._check(found, attempt)
        wordings = list(map(self._wording, attempts))
        for attempt in attempts:
            release(attempt.tree)
        return wordings

    def prepare(self, request: Request) -> Attempt:
        tree, lexicon = self.reader.tree(request.shape), self.assets.lexicon
        is_models = (
            "question" in self.styles
            and is_plain(tree)
            and all(map(self._is_trained, map(attrgetter("relation"), tree)))
            and (lexicon is None or lexicon.familiar_places.issuperset(contexts(tree)))
        )
        return Attempt(request, tree, self.searcher.problem(tree, request.sub_questions) if is_models else None)

    def _was_trained_on(self, relation: Relation) -> bool:
        keys = relation.predicate, relation.inverse, relation.parent_type, relation.node_type
        is_rephrased = self.phrasebook.own_keys.intersection((*keys, relation.label.lower(), relation.words.lower()))
        return not is_rephrased and role_of(relation) in self.assets.vocabulary.symbol_ids

    def _check(self, found: Found, attempt: Attempt) -> None:
        attempt.weights, lexicon = found.weights, self.assets.lexicon
        for tokens, score in found.hypotheses:
            candidate = Candidate(tokens, score * (len(tokens) + 1) ** self.assets.search["length_penalty"])
            if lexicon and (fault := first_fault(candidate, attempt.tree, lexicon)):
                attempt.rejected = attempt.rejected or (candidate, fault)
            else:
                attempt.passed.append(candidate)
                if len(attempt.passed) == attempt.request.n:
                    break

    def _wording(self, attempt: Attempt) -> Wording:
        request = attempt.request
        scored = [(candidate.tokens, candidate.confidence) for candidate in attempt.passed]
        if len(scored) < request.n:
            try:
                scored = self._with_grammar(attempt, scored)
            except QueryError as error:
                if not scored:
                    return Wording([], [], str(error))
        casing = self.assets.vocabulary.casing if scored[0][1] else {}
        for node in attempt.tree:
            if own := self.phrasebook.casing(node.relation):
                casing = casing | own
        weighted = zip(request.sub_questions, attempt.weights or [1.0]) if attempt.problem else ()
        ranked = sorted(weighted, key=lambda entry: -entry[1]) if request.sub_questions else []
        fault = attempt.rejected[1] if attempt.rejected and not scored[0][1] else None
        natural = most_natural([tokens for tokens, _ in scored]) if self.vary else (0,)
        return Wording([Template(tokens, score, casing) for tokens, score in scored], ranked, None, fault, natural)

    def _with_grammar(self, attempt: Attempt, scored: list[tuple[Tokens, float]]) -> list[tuple[Tokens, float]]:
        request = attempt.request
        wordings = Wordings(Outline(attempt.tree, self.phrasebook, request.countries), self._style)
        if not scored:
            style = "question" if "question" in self.styles else self.styles[0]
            tokens = in_style(wordings.best(is_command=style == "command"), style, wordings.outline)
            # A wording that the check doubts stands if the grammar writes the same.
            is_confirmed = attempt.rejected and attempt.rejected[0].tokens == tokens
            scored = [(tokens, attempt.rejected[0].confidence if is_confirmed else 0.0)]  # type: ignore[index]
        if len(scored) == request.n:
            return scored
        rng = random.Random(zlib.crc32("".join([row.edge for row in request.shape]).encode(), request.draw))
        chosen = [tokens for tokens, _ in scored]
        further = further_wordings(wordings, chosen, request.n - len(scored), self.styles, rng)
        return scored + [(tokens, 0.0) for tokens in further]
