"""A style chooses among the grammar's options as people would. `cqg.data.style` learns its weights."""

import math
import random
from collections.abc import Sequence
from itertools import chain, repeat
from typing import TypeAlias

from cqg.graph import Relation, Shape
from cqg.wording.literal import Grammar
from cqg.wording.phrasebook import Phrasebook
from cqg.wording.template import Tokens

HEAD_STARTS = (0.25, 0.15, 0.1, 0.05)  # of the grammar's first options, which decide where people have not

Point: TypeAlias = tuple[int, str, Sequence[str]]  # a row, what is chosen for it, and the options
Weights: TypeAlias = dict[str, dict[str, float]]  # by context, each option's worth


class Styled:
    """The wordings of one shape."""

    def __init__(
        self, shape: Shape, relations: list[Relation], phrasebook: Phrasebook, weights: Weights, rng: random.Random
    ) -> None:
        self.grammar, self.weights = Grammar(shape, relations, phrasebook), weights
        self.rng = rng
        # A part of a mediator is worded within the mediator's clause.
        self._top = [row[0] if relations[row[0]].is_mediator and row[0] > 0 else at for at, row in enumerate(shape)]
        self._scores: dict[tuple[Point, str], list[float]] = {}
        self._contexts: dict[int, list[str]] = {}

    def wording(self, temperature: float = 0.0) -> Tokens:
        """The best wording. At a temperature, an option that is so much worse is drawn a third as often."""
        return self.derive({}, temperature)[0]

    def derive(self, forced: dict[Point, int], temperature: float = 0.0) -> tuple[Tokens, dict[Point, tuple[int, str]]]:
        """A wording and its choices, in order, each with the phrase that its row had by then."""
        made: dict[Point, tuple[int, str]] = {}
        phrases: dict[int, str] = {}

        def choose(row: int, what: str, options: Sequence[str]) -> int:
            point = row, what, options
            if point not in made:
                phrase = phrases.get(self._top[row], "")
                choice = forced[point] if point in forced else self._draw(self.scores(point, phrase), temperature)
                made[point] = choice, phrase
                if what.endswith("phrase"):
                    phrases[row] = options[choice]
            return made[point][0]

        return self.grammar.question(choose), made

    def scores(self, point: Point, phrase: str) -> list[float]:
        if (point, phrase) not in self._scores:
            tables = [table for context in self.contexts(point, phrase) if (table := self.weights.get(context))]
            scores = [sum([table.get(option, 0.0) for table in tables]) for option in point[2]]
            self._scores[point, phrase] = [score + start for score, start in zip(scores, chain(HEAD_STARTS, repeat(0)))]
        return self._scores[point, phrase]

    def contexts(self, point: Point, phrase: str) -> list[str]:
        row, what, _ = point
        if row not in self._contexts:
            self._contexts[row] = self._around(row)
        # Whether there is only one such thing depends on the relation: nothing carries over to others.
        contexts = [f"{what}|{context}" for context in self._contexts[row][2 * (what == "article") :]]
        return contexts + ["phrase"] * what.endswith("phrase") + [f"{what}|after|{phrase}"] * bool(phrase)

    def _around(self, row: int) -> list[str]:
        grammar, top = self.grammar, self._top[row]
        own, parent = grammar.signature(top) + (grammar.signature(row) if top != row else ""), grammar.shape[top][0]
        parts = grammar.children[row] if grammar.relations[row].is_mediator else [row]
        below = [grammar.signature(child) for part in parts for child in grammar.children[part]]
        beside = [grammar.signature(child) for child in grammar.children[parent] if child != top] if row else []
        form = f"{grammar.form(row)} {row in grammar.ties} {min(len(below), 2)} {min(len(beside), 2)}"
        others = [*below, *beside, *([grammar.signature(parent)] if parent > 0 else [])]
        return [
            "",
            form,
            own,
            f"{own}|{parent == 0} {bool(below)} {bool(beside)}",
            *(f"{near}|{other}" for other in others for near in (own, "near")),
        ]

    def _draw(self, scores: list[float], temperature: float) -> int:
        best = max(scores)
        if not temperature:
            return scores.index(best)
        return self.rng.choices(range(len(scores)), [math.exp((score - best) / temperature) for score in scores])[0]
