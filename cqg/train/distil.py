"""Sequence-level distillation: a model learns one good wording for each shape, not every human one.

Its likeliest question then needs no wide beam to be found, and is free of people's slips.
"""

import logging
import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import torch

from cqg.data.corpus import LOOSE_ROOT, Corpus
from cqg.data.pairs import Pair, group_by_shape
from cqg.data.style import NGRAM_GAINS
from cqg.graph import Shape, ShapeReader
from cqg.graph.shape import ROOT
from cqg.models.architectures import Network
from cqg.models.stepper import Sampling, TorchModel
from cqg.runtime.assets import Assets
from cqg.runtime.search import Problem
from cqg.runtime.writer import Request, Writer
from cqg.wording.template import Template, Tokens

log = logging.getLogger(__name__)
TEACHER_SEARCH = {"beam": 3, "margin": 2.0, "length_penalty": 0.3}
TEACHER_CONFIDENCE = (0.25, 0.5)  # it spreads its probability over more wordings than its student
CANDIDATES = 8
SAMPLES = 10  # for each shape, with the mark of a loose question and again without
SAMPLES_WEIGHT = 8.0  # together they count as this many people
MAX_COPIES = 5  # of one shape's wording


def distilled(corpus: Corpus, teacher: Network, assets: Assets, source: str) -> list[Pair]:
    """Replaces the questions of `source` by the teacher's, each chosen to agree most with what people would write."""
    real = corpus.train[: corpus.real]
    groups = group_by_shape([p._replace(shape=(ROOT, *p.shape[1:])) for p in real if p.example.source == source])
    shapes = [group[0].shape for group in groups]
    writer = Writer(
        replace(assets, search=assets.search | TEACHER_SEARCH),
        TorchModel(teacher.eval()),
        ShapeReader(assets.schema),
        TEACHER_CONFIDENCE,
    )
    wordings = writer.write([Request(shape, (), CANDIDATES) for shape in shapes])
    pairs = []
    for group, wording, samples in zip(groups, wordings, _samples(writer, teacher, shapes)):
        attempt = writer.prepare(Request(group[0].shape, (), 1))
        if attempt and wording.method == "model":
            tokens = consensus(wording.templates, [pair.tokens for pair in group], samples)
            pairs += [Pair(attempt.shape, tokens, group[0].example)] * min(math.ceil(len(group) ** 0.6), MAX_COPIES)
    log.info("distilled %d pairs from %d shapes", len(pairs), len(groups))
    others = [p for p in real if p.shape[0] == ROOT and p.example.source != source] + corpus.train[corpus.real :]
    return pairs + random.Random(0).sample(others, min(len(others), len(pairs) * 2 // 3))


def _samples(writer: Writer, teacher: Network, shapes: list[Shape]) -> Iterator[list[Tokens]]:
    """What other people might write for each shape, faults and all."""
    torch.manual_seed(0)
    marked = [(root, *shape[1:]) for shape in shapes for root in (ROOT, LOOSE_ROOT)]
    trees = [writer.searcher.featurizer.tree(shape, writer.reader.relations(shape)) for shape in marked]
    problems = [Problem(tree, ([], [])) for tree in trees for _ in range(SAMPLES)]
    found = writer.searcher.search(Sampling(teacher), problems, {"beam": 1, "require_slots": False})
    for start in range(0, len(found), 2 * SAMPLES):
        yield [tokens for hypotheses, _ in found[start : start + 2 * SAMPLES] for tokens, _ in hypotheses]


def _ngrams(tokens: Tokens) -> set[tuple[Tokens, int]]:
    """Each n-gram, numbered if it comes again. A name is about two words long."""
    words = (*(word for token in tokens for word in ([token, token] if isinstance(token, int) else token.split())), "?")
    counts = Counter(words[at : at + size] for size in range(1, 5) for at in range(len(words) - size + 1))
    return {(ngram, use) for ngram, count in counts.items() for use in range(count)}


def consensus(candidates: list[Template], references: list[Tokens], samples: list[Tokens]) -> Tokens:
    """The candidate with the highest expected BLEU."""
    voters = [(tokens, 1.0) for tokens in references] + [(tokens, SAMPLES_WEIGHT / len(samples)) for tokens in samples]
    votes = [(_ngrams(tokens), weight) for tokens, weight in voters]
    total = sum(weight for _, weight in voters)
    usual = sum(len(tokens) * weight for tokens, weight in voters) / total

    def gain(candidate: Template) -> float:
        own, length = _ngrams(candidate.tokens), len(candidate.tokens)
        matches = math.fsum(weight * NGRAM_GAINS[len(ngram) - 1] for other, weight in votes for ngram, _ in own & other)
        return matches / total - (length + max(length, usual)) / 2 + math.log(candidate.score)

    return max(candidates, key=gain).tokens
