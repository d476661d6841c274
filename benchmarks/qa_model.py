"""A small reference QA model: it picks a question's query among hard candidates, with the entities given.

A question is a bag of its words and word pairs. A query is a bag of its predicates in their places, its operators
and its labels' words. Labels and questions share their word vectors, and the score is a dot product.
"""

import random
import zlib
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from cqg.english import stem, tokenize
from cqg.grammar.phrasebook import label_words
from cqg.grammar.signatures import entry_key
from cqg.grammar.template import Tokens
from cqg.graph import Shape, ShapeReader

Example = tuple[Tokens, Shape]
BUCKETS, SIZE = 1 << 16, 48
CANDIDATES, NEGATIVES = 20, 5
BATCH, STEPS = 128, 700


def _hashed(bags: Iterable[Iterable[str]], width: int) -> Tensor:
    rows = [[1 + zlib.crc32(feature.encode()) % (BUCKETS - 1) for feature in bag][:width] for bag in bags]
    return torch.tensor([row + [0] * (width - len(row)) for row in rows], dtype=torch.long).view(-1, width)


def _question_bag(tokens: Tokens) -> list[str]:
    words = [stem(word) for token in tokens for word in (tokenize(token) if isinstance(token, str) else ["#"])]
    return [*words, *(f"{a} {b}" for a, b in zip(["^", *words], words))]


class Pool:
    """The queries to choose from. A query's rivals are those that share most of its parts, without being the same."""

    def __init__(self, shapes: Iterable[Shape], reader: ShapeReader) -> None:
        meanings: dict[frozenset[str], int] = {}
        self.index: dict[Shape, int] = {}
        parts: list[set[str]] = []
        bags = []
        for shape in dict.fromkeys(shapes):
            root, *nodes = reader.tree(shape)
            keys = {node: entry_key(node.relation) or node.operator for node in nodes}
            paths = {root: ""}
            for node, key in keys.items():
                paths[node] = f"{paths[node.parent]}/{key} {node.relation.kind}"
            # Two spellings of one query, by inverse predicates, are one candidate.
            self.index[shape] = meanings.setdefault(frozenset(paths.values()), len(meanings))
            if len(meanings) > len(parts):
                parts.append(set(keys.values()))
                places = [f"{key} {node.relation.kind} {node.parent is root}" for node, key in keys.items()]
                words = [stem(word) for node in paths for word in label_words(node.relation)]
                bags.append([*keys.values(), *places, *words])
        self.features, self.rivals = _hashed(bags, 36), _nearest(parts)


def _nearest(parts: list[set[str]]) -> Tensor:
    columns: dict[str, int] = {}
    cells = [(row, columns.setdefault(part, len(columns))) for row, own in enumerate(parts) for part in sorted(own)]
    matrix = sparse.csr_matrix((np.ones(len(cells), np.float32), tuple(zip(*cells))))
    sizes, rivals = torch.tensor([float(len(own)) for own in parts]), []
    noise = torch.rand(len(parts), generator=torch.Generator().manual_seed(0)) * 1e-3
    for start in range(0, len(parts), 1024):
        shared = torch.from_numpy((matrix[start : start + 1024] @ matrix.T).toarray())
        jaccard = shared / (sizes[start : start + 1024, None] + sizes - shared) + noise
        jaccard[:, start:].fill_diagonal_(-1)
        rivals.append(jaccard.topk(CANDIDATES - 1).indices)
    return torch.cat(rivals)


class Ranker:
    def __init__(self, pool: Pool, training: Sequence[Example], seed: int) -> None:
        torch.manual_seed(seed)
        rng, self.pool = random.Random(seed), pool
        self.vectors = nn.EmbeddingBag(BUCKETS, SIZE, mode="sum", padding_idx=0, sparse=True)
        nn.init.normal_(self.vectors.weight, std=0.05)
        optimizer = torch.optim.Adagrad(self.vectors.parameters(), lr=0.06)
        questions, gold = self._encode(training)
        for _ in range(STEPS):
            rows = torch.tensor(rng.choices(range(len(training)), k=BATCH))
            rivals = pool.rivals[gold[rows]].gather(1, torch.randint(CANDIDATES - 1, (len(rows), NEGATIVES)))
            kept = questions[rows] * (torch.rand(len(rows), questions.shape[1]) > 0.2)
            scores = self._scores(kept, torch.cat([gold[rows, None], rivals], 1))
            optimizer.zero_grad()
            nn.functional.cross_entropy(scores, torch.zeros(len(rows), dtype=torch.long)).backward()
            optimizer.step()

    def _encode(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        return _hashed((_question_bag(tokens) for tokens, _ in examples), 56), torch.tensor(
            [self.pool.index[shape] for _, shape in examples]
        )

    def _scores(self, questions: Tensor, candidates: Tensor) -> Tensor:
        features = self.pool.features[candidates.flatten()]
        queries = self.vectors(features) / (features > 0).sum(1, keepdim=True).sqrt()
        return (queries.view(*candidates.shape, SIZE) @ self.vectors(questions)[..., None])[..., 0]

    @torch.no_grad()
    def is_right(self, examples: Sequence[Example]) -> Tensor:
        """A tie counts as wrong."""
        questions, gold = self._encode(examples)
        scores = self._scores(questions, torch.cat([gold[:, None], self.pool.rivals[gold]], 1))
        return scores[:, 0] > scores[:, 1:].amax(1)
