"""Learns which of the grammar's choices people make, by how much each one changes a question's BLEU."""

import math
import random
import re
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from cqg.grammar.outline import Outline
from cqg.grammar.phrasebook import Phrasebook
from cqg.grammar.signatures import graph_of
from cqg.grammar.stiffness import HANDICAPS
from cqg.grammar.style import ANYWHERE, GRAPHS, Choices, Draw, Point, Weights, Wordings
from cqg.grammar.template import Template, Tokens
from cqg.graph import QueryError, Shape, ShapeReader, Slot

NGRAM_GAINS = (0.38, 0.64, 0.92, 1.3)  # what a matching n-gram is worth against a word of length: BLEU, made linear
WORD_COST = 0.39  # at which the questions come out as long as people's
STIFFNESS = 0.5  # what the handicap of a stiff option costs
RATE = 0.05
DAMPING = 6.0  # keeps a context with few questions near the broader ones
EXPLORATION = 0.6  # the noise of the wordings that are varied
MAX_REFERENCES = 8
MIN_SPREAD, MIN_WEIGHT = 0.15, 0.03  # below them, a context or one of its options is forgotten
WORD = re.compile(r"[\w'-]+(?:[.,]\d+)*|\S")


class Reference(NamedTuple):
    question: str
    slots: list[Slot]


def learn_style(questions: dict[Shape, list[Reference]], reader: ShapeReader, rounds: int) -> Weights:
    learner, rng, phrasebook = _Learner(), random.Random(0), Phrasebook(reader.schema)
    relations = {node.relation for shape in questions for node in reader.tree(shape)}
    graphs = sorted({graph_of(relation) for relation in relations if relation.label})
    learner.weights[ANYWHERE] = {GRAPHS: dict.fromkeys(graphs, 1.0)}
    for _ in range(rounds):
        for shape in rng.sample(list(questions), len(questions)):
            references = rng.sample(questions[shape], min(len(questions[shape]), MAX_REFERENCES))
            with suppress(QueryError):
                learner.learn(Wordings(Outline(reader.tree(shape), phrasebook), learner.weights), references, rng)
    kept: Weights = {}
    for context, tables in learner.weights.items():
        for what, table in tables.items():
            if what == GRAPHS or max(table.values()) - min(table.values()) >= MIN_SPREAD:
                weighty = {option: round(weight, 2) for option, weight in table.items() if abs(weight) >= MIN_WEIGHT}
                kept.setdefault(context, {})[what] = weighty
    return kept


def _ngrams(text: str) -> tuple[set[tuple[str, ...]], int]:
    words = WORD.findall(text.lower())
    return {ngram for size in range(1, 5) for ngram in zip(*(words[at:] for at in range(size)))}, len(words)


class _Learner:
    def __init__(self) -> None:
        self.weights: Weights = {}
        self.seen: dict[tuple[str, str, str], float] = defaultdict(float)

    def learn(self, wordings: Wordings, references: list[Reference], rng: random.Random) -> None:
        """Changes each choice of one wording in turn, and fits the options' weights to the gains."""
        targets = [(_ngrams(question)[0], slots) for question, slots in references]
        gains: dict[Tokens, float] = {}

        def gain(tokens: Tokens) -> float:
            if tokens not in gains:
                template, total = Template(tokens, 0, {}), 0.0
                for wanted, slots in targets:
                    ngrams, length = _ngrams(template.fill(slots))
                    total += math.fsum([NGRAM_GAINS[len(ngram) - 1] for ngram in ngrams & wanted]) - WORD_COST * length
                gains[tokens] = total / len(targets)
            return gains[tokens]

        before: dict[Point, int] = {}
        style = wordings.style
        wordings.by(drawn := Draw(style, rng, EXPLORATION, {}))
        for point, (choice, phrase) in drawn.made.items():
            outcomes = [gain(wordings.by(Choices(style, before | {point: at}))) for at in range(len(point.options))]
            handicaps = HANDICAPS.get(point.what, {})
            outcomes = [own - STIFFNESS * handicaps.get(option, 0.0) for own, option in zip(outcomes, point.options)]
            before[point] = choice
            if max(outcomes) > min(outcomes):
                errors = [outcome - score for outcome, score in zip(outcomes, style.scores(point, phrase))]
                self._fit(style.contexts(point, phrase), dict(zip(point.options, errors)), len(targets) ** 0.5)

    def _fit(self, contexts: list[tuple[str, str]], errors: dict[str, float], weight: float) -> None:
        mean = sum(errors.values()) / len(errors)
        for context, what in contexts:
            table = self.weights.setdefault(context, {}).setdefault(what, {})
            for option, error in errors.items():
                self.seen[context, what, option] += weight
                step = RATE * weight / math.sqrt(DAMPING + self.seen[context, what, option])
                table[option] = table.get(option, 0.0) + step * (error - mean)
