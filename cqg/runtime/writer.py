"""From shapes to templates that say them: the model's where they pass the check, else the grammar's."""

import random
import zlib
from collections.abc import Collection, Sequence
from functools import lru_cache

from cqg.check.familiarity import contexts, is_plain
from cqg.check.faults import Candidate, first_fault
from cqg.check.lexicon import RELATIONS_KEPT
from cqg.grammar.outline import Outline
from cqg.grammar.phrasebook import Phrasebook
from cqg.grammar.stiffness import most_natural
from cqg.grammar.style import Wordings
from cqg.grammar.template import Template, Tokens
from cqg.grammar.variety import DEFAULT_STYLES, further_wordings, in_style
from cqg.graph import Node, QueryError, Relation, Shape, ShapeReader
from cqg.graph.tree import release
from cqg.runtime.assets import Assets, unpack_style
from cqg.runtime.features import role_of
from cqg.runtime.search import Found, Problem, Search, Searcher


class Request:
    """All that a wording depends on."""

    def __init__(
        self, shape: Shape, sub_questions: tuple[Tokens, ...], n: int, draw: int = 0, countries: tuple[int, ...] = ()
    ) -> None:
        self.shape, self.sub_questions, self.n = shape, sub_questions, n
        self.draw = draw  # queries of one shape may have different further wordings
        self.countries = countries  # the slots whose names have an adjective


class Wording:
    def __init__(self, templates: list[Template], error: str | None = None) -> None:
        self.templates = templates  # best first; those by the grammar have a score of 0
        self.error = error  # why there are none
        self.sub_questions: list[tuple[Tokens, float]] = []  # as the model ranked them
        self.fault: str | None = None  # why the model's best wording was not used
        self.natural = [0]  # the places of the templates among which `vary` picks


class Attempt:
    """The work on one request."""

    def __init__(self, request: Request, tree: list[Node], problem: Problem | None) -> None:
        self.request, self.tree = request, tree
        self.problem = problem  # for the model, if the tree is its to word
        self.passed: list[Candidate] = []
        self.rejected: Candidate | None = None  # the best one that did not pass
        self.fault: str | None = None  # why not
        self.weights: list[float] = []
        self.wording: Wording | None = None


class Writer:
    """`own_phrases` are the keys of phrases that the model has not learned, and so leaves to the grammar."""

    def __init__(
        self,
        assets: Assets,
        reader: ShapeReader,
        own_phrases: Collection[str] = (),
        styles: Sequence[str] = DEFAULT_STYLES,
        vary: bool = False,
    ) -> None:
        self.vary = vary
        self.assets, self.reader, self.styles = assets, reader, styles
        self.searcher, self.phrasebook = Searcher(assets), Phrasebook(assets.schema, own_phrases)
        self._is_trained = lru_cache(RELATIONS_KEPT)(self._was_trained_on)
        self._style = unpack_style(assets.style)

    def begin(self, request: Request, search: Search) -> Attempt:
        attempt = self.prepare(request)
        if attempt.problem is None:
            self._end(attempt)
        else:
            search.add(attempt.problem)
        return attempt

    def finish(self, attempts: list[Attempt], search: Search) -> None:
        """Gives each attempt its wording."""
        searched = [attempt for attempt in attempts if attempt.problem is not None]
        for batch in search.finish():
            for problem, found in batch:
                self._check(found, searched[problem.place])
                self._end(searched[problem.place])

    def _end(self, attempt: Attempt) -> None:
        attempt.wording = self._wording(attempt)
        release(attempt.tree)
        attempt.tree = []

    def prepare(self, request: Request) -> Attempt:
        tree, lexicon = self.reader.tree(request.shape), self.assets.lexicon
        is_models = (
            "question" in self.styles
            and is_plain(tree)
            and all(self._is_trained(node.relation) for node in tree)
            and (lexicon is None or lexicon.is_familiar(contexts(tree, self.phrasebook)))
        )
        return Attempt(request, tree, self.searcher.problem(tree, request.sub_questions) if is_models else None)

    def _was_trained_on(self, relation: Relation) -> bool:
        return not self.phrasebook.is_own(relation) and role_of(relation) in self.assets.vocabulary.symbol_ids

    def _check(self, found: Found, attempt: Attempt) -> None:
        attempt.weights, lexicon = found.weights, self.assets.lexicon
        for tokens, score in found.hypotheses:
            candidate = Candidate(tokens, score * (len(tokens) + 1) ** self.assets.search["length_penalty"])
            if lexicon and (fault := first_fault(candidate, attempt.tree, lexicon)):
                if attempt.rejected is None:
                    attempt.rejected, attempt.fault = candidate, fault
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
                    return Wording([], str(error))
        casing = self.assets.vocabulary.casing if scored[0][1] else {}
        for node in attempt.tree:
            if own := self.phrasebook.casing(node.relation):
                casing = casing | own
        wording = Wording([Template(tokens, score, casing) for tokens, score in scored])
        if request.sub_questions and attempt.problem:
            weighted = zip(request.sub_questions, attempt.weights or [1.0])
            wording.sub_questions = sorted(weighted, key=lambda entry: -entry[1])
        if not scored[0][1]:
            wording.fault = attempt.fault
        if self.vary:
            wording.natural = most_natural([tokens for tokens, _ in scored])
        return wording

    def _with_grammar(self, attempt: Attempt, scored: list[tuple[Tokens, float]]) -> list[tuple[Tokens, float]]:
        request = attempt.request
        wordings = Wordings(Outline(attempt.tree, self.phrasebook, request.countries), self._style)
        if not scored:
            style = "question" if "question" in self.styles else self.styles[0]
            tokens = in_style(wordings.best(is_command=style == "command"), style, wordings.outline)
            # A wording that the check doubts stands if the grammar writes the same.
            doubted = attempt.rejected
            scored = [(tokens, doubted.confidence if doubted and doubted.tokens == tokens else 0.0)]
        if len(scored) == request.n:
            return scored
        rng = random.Random(zlib.crc32("".join([row.edge for row in request.shape]).encode(), request.draw))
        chosen = [tokens for tokens, _ in scored]
        further = further_wordings(wordings, chosen, request.n - len(scored), self.styles, rng)
        return scored + [(tokens, 0.0) for tokens in further]
