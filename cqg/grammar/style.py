"""A style chooses among the grammar's options as people would. `cqg.data.style` learns its weights."""

import math
import random
from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, repeat
from typing import TypeAlias

from cqg.grammar.outline import Outline
from cqg.grammar.phrasebook import Phrasebook
from cqg.grammar.plan.planning import Memory, Planning
from cqg.grammar.plan.questions import plan_question
from cqg.grammar.realise import realise
from cqg.grammar.signatures import form, signature
from cqg.grammar.template import Tokens
from cqg.graph import Node

HEAD_STARTS = (0.25, 0.15, 0.1, 0.05)  # of the grammar's first options, which decide where people have not
MAX_LAG = 1.0  # in a draw, no option counts as further behind the best

Point: TypeAlias = tuple[Node, str, Sequence[str]]  # a node, what is chosen for it, and the options
Weights: TypeAlias = dict[str, dict[str, float]]  # by context, each option's worth


def plain_wording(tree: list[Node], phrasebook: Phrasebook) -> Tokens:
    """With the first option of every choice. Raises QueryError if no wording says all of the tree."""
    return realise(plan_question(Planning(Outline(tree, phrasebook))), tree)


class Styled:
    """The wordings of one tree."""

    def __init__(
        self,
        tree: list[Node],
        phrasebook: Phrasebook,
        weights: Mapping[str, dict[str, float]],
        rng: random.Random | None,
    ) -> None:
        self.outline, self.weights, self.rng = Outline(tree, phrasebook), weights, rng
        self._scores: dict[tuple[Point, str], list[float]] = {}
        self._contexts: dict[Node, list[str]] = {}
        self._odds: dict[tuple[Point, str, float], list[float]] = {}
        self._memory = Memory()

    def wording(self, temperature: float = 0.0, is_loose: bool = False, is_command: bool = False) -> Tokens:
        """The best wording. At a temperature, an option that is so much worse is drawn a third as often."""
        return self.derive({}, temperature, is_loose, is_command)[0]

    def derive(
        self, forced: dict[Point, int], temperature: float = 0.0, is_loose: bool = False, is_command: bool = False
    ) -> tuple[Tokens, dict[Point, tuple[int, str]]]:
        """A wording and its choices, in order, each with the phrase that its node had by then."""
        made: dict[Point, tuple[int, str]] = {}
        phrases: dict[Node, str] = {}

        def choose(node: Node, what: str, options: Sequence[str]) -> int:
            point = node, what, options
            if point not in made:
                phrase = phrases.get(_top(node), "")
                choice = forced[point] if point in forced else self._draw(point, phrase, temperature)
                made[point] = choice, phrase
                if what.endswith("phrase"):
                    phrases[node] = options[choice]
            return made[point][0]

        question = plan_question(Planning(self.outline, choose, is_loose, memory=self._memory), is_command)
        return realise(question, self.outline.tree), made

    def scores(self, point: Point, phrase: str) -> list[float]:
        if (point, phrase) not in self._scores:
            tables = [table for context in self.contexts(point, phrase) if (table := self.weights.get(context))]
            scores = [sum([table.get(option, 0.0) for table in tables]) for option in point[2]]
            self._scores[point, phrase] = [score + start for score, start in zip(scores, chain(HEAD_STARTS, repeat(0)))]
        return self._scores[point, phrase]

    def contexts(self, point: Point, phrase: str) -> list[str]:
        node, what, _ = point
        if node not in self._contexts:
            self._contexts[node] = self._around(node)
        # Whether there is only one such thing depends on the relation: nothing carries over to others.
        contexts = [f"{what}|{context}" for context in self._contexts[node][2 if what == "article" else 0 :]]
        if what.endswith("phrase"):
            contexts.append("phrase")
        return [*contexts, f"{what}|after|{phrase}"] if phrase else contexts

    def _around(self, node: Node) -> list[str]:
        outline, top = self.outline, _top(node)
        own, parent = signature(outline, top) + (signature(outline, node) if top is not node else ""), top.parent
        parts = node.children if node.relation.is_mediator else [node]
        below = [signature(outline, child) for part in parts for child in part.children]
        beside = [signature(outline, child) for child in parent.children if child is not top] if node.index else []
        is_phrased = node in outline.facts and outline.facts[node].is_phrased
        others = [*below, *beside, *([signature(outline, parent)] if parent.index else [])]
        return [
            "",
            f"{form(node)} {is_phrased} {min(len(below), 2)} {min(len(beside), 2)}",
            own,
            f"{own}|{bool(node.index) and not parent.index} {bool(below)} {bool(beside)}",
            *(f"{near}|{other}" for other in others for near in (own, "near")),
        ]

    def _draw(self, point: Point, phrase: str, temperature: float) -> int:
        if not temperature or not self.rng:
            scores = self.scores(point, phrase)
            return scores.index(max(scores))
        if not (odds := self._odds.get((point, phrase, temperature))):
            scores = self.scores(point, phrase)
            lags = (min(max(scores) - score, MAX_LAG) for score in scores)
            odds = self._odds[point, phrase, temperature] = list(
                accumulate(math.exp(-lag / temperature) for lag in lags)
            )
        return bisect(odds, self.rng.random() * odds[-1], hi=len(odds) - 1)


def _top(node: Node) -> Node:
    """A part of a mediator is worded within the mediator's clause."""
    return node.parent if node.parent.relation.is_mediator else node
