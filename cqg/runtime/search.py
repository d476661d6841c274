"""Runs the C++ beam search over a model: ONNX sessions in serving, PyTorch during training."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cqg import _core
from cqg.check.lexicon import RELATIONS_KEPT, Words
from cqg.grammar.template import Tokens
from cqg.graph import Node
from cqg.runtime.assets import Assets
from cqg.runtime.features import GLUE, JOINT, Featurizer

Ids = NDArray[np.int64]
Weights = NDArray[np.floating]
WIDTH_STEP = 8
STATE = ("state", "cell", "coverage")  # a step takes these, and gives each back as "next_" and its name
SCORES = ("word_shares", "word_weights", "source_shares")
LIVE = ("owners", "origins", "tokens")


class Model(Protocol):
    batch_size: int

    def decode(self, arrays: dict[str, Ids], search: _core.BeamSearch) -> Weights | None:
        """Encodes a batch and advances the search to its end. Returns the sub-questions' weights, if it has any."""


class Found(NamedTuple):
    hypotheses: list[tuple[Tokens, float]]  # best first
    weights: list[float]  # of the sub-questions


@dataclass(slots=True)
class Problem:
    """One shape, ready for the search."""

    tree: _core.Tree
    rules: tuple[list[_core.WordSet], list[_core.WordSet]]


class Searcher:
    def __init__(self, assets: Assets) -> None:
        self.assets = assets
        self.featurizer = Featurizer(assets.vocabulary, assets.copy, assets.use_inverse)
        spellings = [word.split(JOINT) for word in assets.vocabulary.words[: assets.vocabulary.writable]]
        self._spellings = _core.Spellings(spellings)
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
            return Problem(tree, ([], []))
        required, allowed = self.assets.lexicon.rules(nodes)
        return Problem(tree, (list(map(self._word_set, required)), list(map(self._word_set, allowed))))

    def batches(self, problems: Sequence[Problem], size: int) -> Iterator[tuple[list[int], _core.Batch]]:
        """A tree's padding depends on that tree alone, so its arithmetic is the same in any batch."""
        groups: dict[tuple[int, int, int], list[int]] = {}
        for index, problem in enumerate(problems):
            tree = problem.tree
            groups.setdefault((len(tree), tree.passage_count, -(-tree.width // WIDTH_STEP) * WIDTH_STEP), []).append(
                index
            )
        for (_, _, width), members in groups.items():
            for start in range(0, len(members), size):
                chosen = members[start : start + size]
                yield (
                    chosen,
                    _core.Batch([problems[index].tree for index in chosen], self.assets.vocabulary.writable, width),
                )

    def search(
        self,
        model: Model,
        problems: Sequence[Problem],
        options: dict[str, Any],
        map_: Callable[..., Iterable[Any]] = map,
    ) -> list[Found]:
        """`map_` may spread the batches over threads."""

        def run(work: tuple[list[int], _core.Batch]) -> Iterable[tuple[int, Found]]:
            chosen, batch = work
            search = _core.BeamSearch(
                batch, [problems[index].rules for index in chosen], _core.SearchOptions(**options)
            )
            weights = model.decode(batch.arrays(), search)
            return zip(
                chosen, map(Found, search.results(self._spellings), repeat([]) if weights is None else weights.tolist())
            )

        found = dict(chain.from_iterable(map_(run, self.batches(problems, model.batch_size))))
        return [found[index] for index in range(len(problems))]
