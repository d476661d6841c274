"""Runs the C++ beam search over a model: ONNX sessions in serving, PyTorch during training."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Final, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cqg import _core
from cqg.check.lexicon import RELATIONS_KEPT, Words
from cqg.grammar.template import Tokens
from cqg.graph import Node
from cqg.runtime.assets import Assets
from cqg.runtime.features import GLUE, JOINT, Featurizer

Ids: TypeAlias = NDArray[np.int64]
Weights: TypeAlias = NDArray[np.floating]
WIDTH_STEP: Final = 8
STATE: Final = ("state", "cell", "coverage")  # a step takes these, and gives each back as "next_" and its name
SCORES: Final = ("word_shares", "word_weights", "source_shares")
LIVE: Final = ("owners", "origins", "tokens")


class Model(Protocol):
    batch_size: int

    def decode(self, arrays: dict[str, Ids], search: _core.BeamSearch) -> Weights | None:
        """Encodes a batch and advances the search to its end. Returns the sub-questions' weights, if it has any."""


class Found(NamedTuple):
    hypotheses: list[tuple[Tokens, float]]  # best first
    weights: list[float]  # of the sub-questions


class Problem:
    """One shape, ready for the search."""

    def __init__(self, tree: _core.Tree, required: list[_core.WordSet], allowed: list[_core.WordSet]) -> None:
        self.tree, self.required, self.allowed = tree, required, allowed
        self.place = -1  # among those of its search


class Searcher:
    def __init__(self, assets: Assets) -> None:
        self.assets = assets
        self.featurizer = Featurizer(assets.vocabulary, assets.copy, assets.use_inverse)
        spellings = [word.split(JOINT) for word in assets.vocabulary.words[: assets.vocabulary.writable]]
        self.spellings = _core.Spellings(spellings)
        self._ids: dict[str, list[int]] = {}  # of all that says a word
        for id_, words in enumerate(spellings):
            for word in [word for word in words if word not in GLUE] or words:
                self._ids.setdefault(word, []).append(id_)
        self._word_set = lru_cache(RELATIONS_KEPT)(self._make_word_set)

    def _make_word_set(self, words: Words) -> _core.WordSet:
        copied = [word for word in words if self.assets.copy == "new_labels" or word not in self._ids]
        return _core.WordSet([id_ for word in words for id_ in self._ids.get(word, ())], copied)

    def problem(self, nodes: list[Node], sub_questions: Sequence[Tokens] = ()) -> Problem:
        tree = self.featurizer.tree(nodes, sub_questions)
        if self.assets.lexicon is None:
            return Problem(tree, [], [])
        rules = self.assets.lexicon.rules(nodes)
        return Problem(
            tree, [self._word_set(own) for own in rules.required], [self._word_set(own) for own in rules.allowed]
        )

    def search(self, model: Model, problems: Sequence[Problem], options: dict[str, Any]) -> list[Found]:
        search = Search(self, model, options, threads=1)
        for problem in problems:
            search.add(problem)
        found = {problem.place: own for batch in search.finish() for problem, own in batch}
        return [found[place] for place in range(len(problems))]


class Search:
    """Gathers problems into batches. With several `threads`, a batch is decoded as soon as it is full."""

    def __init__(self, searcher: Searcher, model: Model, options: dict[str, Any], threads: int) -> None:
        self.searcher, self.model, self.options, self.threads = searcher, model, options, threads
        self.count = 0
        self._size = model.batch_size
        self._open: dict[int, list[Problem]] = {}
        self._full: list[tuple[list[Problem], Any]] = []  # each batch with its future, if another thread may decode it
        self._pool: Any = None

    def add(self, problem: Problem) -> None:
        """A tree's padding depends on that tree alone, so its arithmetic is the same in any batch."""
        problem.place = self.count
        self.count += 1
        group = problem.tree.group(WIDTH_STEP)
        problems = self._open.setdefault(group, [])
        problems.append(problem)
        if len(problems) == self._size:
            self._start(self._open.pop(group))

    def _start(self, problems: list[Problem]) -> None:
        if self.threads > 1 and self._pool is None:
            from concurrent.futures import ThreadPoolExecutor  # slow to import

            self._pool = ThreadPoolExecutor(self.threads - 1)  # the caller's thread is one of them
        self._full.append((problems, self._pool and self._pool.submit(self._decode, problems)))

    def finish(self) -> Iterator[list[tuple[Problem, Found]]]:
        """Each batch's problems, with what was found. This thread decodes a batch itself rather than wait for one."""
        for problems in self._open.values():
            self._start(problems)
        waiting = self._full
        while waiting:
            first, last = waiting[0][1], waiting[-1][1]
            if first is None or (not first.done() and last.cancel()):
                yield self._decode(waiting.pop()[0])
            else:
                yield waiting.pop(0)[1].result()

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)

    def _decode(self, problems: list[Problem]) -> list[tuple[Problem, Found]]:
        width = -(-problems[0].tree.width // WIDTH_STEP) * WIDTH_STEP
        batch = _core.Batch([problem.tree for problem in problems], self.searcher.assets.vocabulary.writable, width)
        rules = [(problem.required, problem.allowed) for problem in problems]
        search = _core.BeamSearch(batch, rules, _core.SearchOptions(**self.options))
        weights = self.model.decode(batch.arrays(), search)
        each: list[list[float]] = [[]] * len(problems) if weights is None else weights.tolist()
        return list(zip(problems, map(Found, search.results(self.searcher.spellings), each)))
