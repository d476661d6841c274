"""Scores a model on placeholder text, as the paper does: long names would inflate the scores."""

import random
from typing import Any

from cqg.data.pairs import Pair
from cqg.grammar.template import QUOTE, Tokens
from cqg.models.architectures import Network
from cqg.models.stepper import TorchModel
from cqg.train.batches import Batcher


def placeholder_text(tokens: Tokens) -> str:
    return " ".join(f"ent{token}" if isinstance(token, int) else token for token in tokens if token != QUOTE) + " ?"


def references_of(groups: list[list[Pair]]) -> list[list[str]]:
    return [[placeholder_text(pair.tokens) for pair in group] for group in groups]


def decode(
    model: Network, batcher: Batcher, groups: list[list[Pair]], seed: int, real: bool = False, **options: Any
) -> list[str]:
    """One question for each group. `seed` draws the pseudo sub-questions."""
    problems = batcher.problems([group[0] for group in groups], random.Random(seed), real)
    found = batcher.searcher.search(TorchModel(model), problems, batcher.assets.search | options)
    return [placeholder_text(hypotheses[0][0] if hypotheses else ()) for hypotheses, _ in found]
