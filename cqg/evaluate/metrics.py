"""BLEU, ROUGE-L and METEOR from their established implementations, with a signature of how they were computed."""

import shutil
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from statistics import fmean
from typing import Any

from sacrebleu.metrics import BLEU

References = Sequence[Sequence[str]]  # for each hypothesis


def bleu(hypotheses: Sequence[str], references: References, tokenized: bool, order: int = 4) -> tuple[float, str]:
    streams: list[Any] = [
        [own[at] if at < len(own) else None for own in references] for at in range(max(map(len, references)))
    ]
    metric = BLEU(lowercase=True, force=True, tokenize="none" if tokenized else "13a", max_ngram_order=order)
    return metric.corpus_score(hypotheses, streams).score, str(metric.get_signature())


@cache
def _meteor() -> Any:
    """METEOR 1.5 is a Java program. It is optional."""
    try:
        from pycocoevalcap.meteor.meteor import Meteor
    except ImportError:
        return None
    return Meteor() if shutil.which("java") else None


def score(hypotheses: Sequence[str], references: References, tokenized: bool, meteor: bool = True) -> dict[str, Any]:
    """With several references, ROUGE-L is the best F1. `meteor` is None where it is not installed or not wanted."""
    from rouge_score.rouge_scorer import RougeScorer  # slow to import

    scores: dict[str, Any] = {}
    for order in range(1, 5):
        scores[f"bleu{order}"], signature = bleu(hypotheses, references, tokenized, order)
    rouge = RougeScorer(["rougeL"])
    scores["rouge_l"] = 100 * fmean(
        rouge.score_multi(list(own), text)["rougeL"].fmeasure for text, own in zip(hypotheses, references)
    )
    scores["meteor"] = None
    signature = f"bleu:{signature}|rouge-score:{version('rouge-score')}"
    if meteor and _meteor():
        gold = {at: [_one_line(text) for text in own] for at, own in enumerate(references)}
        scores["meteor"] = (
            100 * _meteor().compute_score(gold, {at: [_one_line(text)] for at, text in enumerate(hypotheses)})[0]
        )
        signature += "|meteor:1.5"
    return scores | {"signature": signature}


def _one_line(text: str) -> str:
    """METEOR reads lines whose fields are separated by bars."""
    return " ".join(text.replace("|", " ").split())
