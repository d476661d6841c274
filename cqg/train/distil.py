"""Sequence-level distillation (Kim and Rush 2016): a model learns one good wording for each shape, not every human one.

Its likeliest question then needs no wide beam to be found, and is free of people's slips.
"""

import logging
import math
import random
from collections import Counter
from statistics import fmean

from cqg.data.corpus import LOOSE_ROOT, Corpus
from cqg.data.pairs import Pair, group_by_shape
from cqg.graph import ShapeReader
from cqg.models.cog2q import CoG2Q
from cqg.models.stepper import TorchModel
from cqg.runtime.assets import Assets
from cqg.runtime.writer import Request, Writer
from cqg.wording.template import Template, Tokens

log = logging.getLogger(__name__)
CANDIDATES = 8
MAX_COPIES = 5  # of one shape's wording
# What a matching n-gram is worth against a word of length: the linear form of BLEU (Tromble et al. 2008).
NGRAM_GAINS = (0.38, 0.64, 0.92, 1.3)
MODEL_WEIGHT = 3.0  # the teacher's own wordings count as this many people


def distilled(corpus: Corpus, teacher: CoG2Q, assets: Assets, source: str) -> list[Pair]:
    """Replaces the questions of `source` by the teacher's, each chosen to agree most with people and with the rest."""
    own = [
        pair._replace(shape=((-1, "root", False, "", -1, -1), *pair.shape[1:]))
        for pair in corpus.train[: corpus.real]
        if pair.example.source == source
    ]
    groups = group_by_shape(own)
    writer = Writer(assets, TorchModel(teacher.eval()), ShapeReader(assets.schema))
    pairs = []
    for group, wording in zip(groups, writer.write([Request(group[0].shape, (), CANDIDATES) for group in groups])):
        if wording.method == "model":
            attempt = writer.prepare(Request(group[0].shape, (), 1))
            assert attempt
            best = group[0]._replace(
                shape=attempt.shape, tokens=consensus(wording.templates, [pair.tokens for pair in group])
            )
            pairs += [best] * min(math.ceil(len(group) ** 0.6), MAX_COPIES)
    log.info("distilled %d pairs from %d shapes", len(pairs), len(groups))
    others = [
        p
        for at, p in enumerate(corpus.train)
        if p.shape[0] != LOOSE_ROOT and (p.example.source != source or at >= corpus.real)
    ]
    return pairs + random.Random(0).sample(others, min(len(others), len(pairs)))


def _ngrams(tokens: Tokens) -> Counter[Tokens]:
    """A name is about two words long."""
    words = (*(word for token in tokens for word in ([token, token] if isinstance(token, int) else token.split())), "?")
    return Counter(words[at : at + size] for size in range(1, 5) for at in range(len(words) - size + 1))


def consensus(candidates: list[Template], references: list[Tokens]) -> Tokens:
    own = [_ngrams(candidate.tokens) for candidate in candidates]
    weights = [candidate.score**6 for candidate in candidates]
    voters = [(_ngrams(tokens), 1.0) for tokens in references] + [
        (n, MODEL_WEIGHT * w / sum(weights)) for n, w in zip(own, weights)
    ]
    expected: Counter[tuple[Tokens, int]] = Counter()
    for ngrams, weight in voters:
        expected.update({(ngram, use): weight for ngram, count in ngrams.items() for use in range(count)})
    total, usual = len(references) + MODEL_WEIGHT, fmean(map(len, references))

    def gain(index: int) -> float:
        matches = sum(
            NGRAM_GAINS[len(ngram) - 1] * expected[ngram, use]
            for ngram, count in own[index].items()
            for use in range(count)
        )
        length = len(candidates[index].tokens)
        return matches / total - 0.5 * length - 0.5 * max(length, usual) + 3 * math.log(candidates[index].score)

    return candidates[max(range(len(candidates)), key=gain)].tokens
