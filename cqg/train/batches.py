"""Pairs as tensors, through the same featurizer and packer that serve."""

import random
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from cqg import _core
from cqg.data.corpus import Corpus
from cqg.data.pairs import Pair
from cqg.grammar.template import Tokens
from cqg.graph import ShapeReader
from cqg.runtime.features import END
from cqg.runtime.search import Problem, Searcher
from cqg.runtime.sub_questions import SubQuestionIndex

MAX_TOKENS = 40


class Batcher:
    def __init__(self, corpus: Corpus, real_sub_questions: bool) -> None:
        self.assets = corpus.assets
        self.reader = ShapeReader(self.assets.schema)
        self.searcher = Searcher(self.assets)
        self.index = SubQuestionIndex((pair.shape, pair.tokens) for pair in corpus.simple)
        self.by_seed = {pair.example.seed: pair.tokens for pair in corpus.simple if real_sub_questions}

    def sub_questions(self, pair: Pair, rng: random.Random, real: bool) -> list[Tokens]:
        """A test must not know a question's `real` sub-question."""
        if self.assets.copy != "sub_questions":
            return []
        if real and pair.example.seed in self.by_seed:
            return [self.by_seed[pair.example.seed]]
        return self.index.sample(pair.shape, self.assets.sub_questions, rng)

    def problems(self, pairs: Sequence[Pair], rng: random.Random, real: bool) -> list[Problem]:
        return [self.searcher.problem(self.reader.tree(p.shape), self.sub_questions(p, rng, real)) for p in pairs]

    def batches(
        self, pairs: Sequence[Pair], size: int, rng: random.Random
    ) -> Iterator[tuple[dict[str, Tensor], Tensor]]:
        """Shuffled, then sorted by size within pools, so that little of a batch is padding."""
        shuffled = rng.sample(pairs, len(pairs))
        chunks = []
        for start in range(0, len(shuffled), 40 * size):
            pool = sorted(
                shuffled[start : start + 40 * size], key=lambda pair: (len(pair.tokens) // 3, len(pair.shape))
            )
            chunks += [pool[at : at + size] for at in range(0, len(pool), size)]
        rng.shuffle(chunks)
        for chunk in chunks:
            yield self.tensors(chunk, rng)

    def tensors(self, pairs: Sequence[Pair], rng: random.Random) -> tuple[dict[str, Tensor], Tensor]:
        featurizer, vocabulary = self.searcher.featurizer, self.assets.vocabulary
        nodes = [self.reader.tree(pair.shape) for pair in pairs]
        trees = [featurizer.tree(own, self.sub_questions(pair, rng, True)) for pair, own in zip(pairs, nodes)]
        arrays = _core.Batch(trees, vocabulary.writable).arrays()
        targets = [
            [
                *featurizer.token_ids(
                    pair.tokens[:MAX_TOKENS],
                    own,
                    tree,
                    written,
                    arrays["parents"].shape[1],
                    arrays["words"].shape[2],
                ),
                END,
            ]
            for pair, own, tree, written in zip(pairs, nodes, trees, arrays["tokens"].tolist())
        ]
        longest = max(map(len, targets))
        padded = torch.tensor([target + [0] * (longest - len(target)) for target in targets])
        return {name: torch.from_numpy(array) for name, array in arrays.items()}, padded
