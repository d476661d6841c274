"""A style chooses among the grammar's options as people would. `cqg.data.style` learns its weights."""

import random
from collections.abc import Mapping
from typing import Final, TypeAlias

from cqg.grammar.outline import Outline
from cqg.grammar.plan.planning import Chooser, Memory, Planning
from cqg.grammar.plan.questions import plan_question
from cqg.grammar.realise import realise
from cqg.grammar.signatures import form, graph_of, signature
from cqg.grammar.template import Tokens
from cqg.graph import Node

HEAD_STARTS: Final = (0.25, 0.15, 0.1, 0.05)  # of the grammar's first options, which decide where people have not
GRAPHS: Final = "graphs"  # the context whose options are the graphs that a style has been learned on
MAX_LAG: Final = 1.0  # in a draw, no option counts as further behind the best
LATER: Final = 0.25  # what each place down a list of options counts against it, for each fact after a tree's first

Point: TypeAlias = tuple[Node, str, tuple[str, ...]]  # a node, what is chosen for it, and the options
Weights: TypeAlias = dict[str, dict[str, float]]  # by context, each option's worth


class Style:
    """How good each option is, at the choices of one tree. On a graph that it does not know, the first are the best."""

    def __init__(self, outline: Outline, weights: Mapping[str, dict[str, float]]) -> None:
        self.outline, self.weights = outline, weights
        graphs = weights.get(GRAPHS)
        if graphs is None:  # the styles of format 2 list none
            self.is_known = bool(weights)
        else:
            self.is_known = any(graph_of(node.relation) in graphs for node in outline.facts)
        self._scores: dict[tuple[Point, str], list[float]] = {}
        self._contexts: dict[Node, list[str]] = {}

    def scores(self, point: Point, phrase: str) -> list[float]:
        """`phrase` is the one that the point's node has by then."""
        scores = self._scores.get((point, phrase))
        if scores is None:
            options = point[2]
            scores = [HEAD_STARTS[at] if at < len(HEAD_STARTS) else 0.0 for at in range(len(options))]
            for context in self.contexts(point, phrase) if self.is_known else []:
                if table := self.weights.get(context):
                    scores = [score + table.get(option, 0.0) for score, option in zip(scores, options)]
            self._scores[point, phrase] = scores
        return scores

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
            *[f"{near}|{other}" for other in others for near in (own, "near")],
        ]


class Choices(Chooser):
    """The choices of one wording: the best of each, unless it is `forced`."""

    def __init__(self, style: Style, forced: dict[Point, int] | None = None) -> None:
        self.style, self.forced = style, forced
        self.made: dict[Point, tuple[int, str]] = {}  # in order, each with the phrase that its node had by then
        self._phrases: dict[Node, str] = {}

    def choose(self, node: Node, what: str, options: tuple[str, ...]) -> int:
        point = node, what, options
        if made := self.made.get(point):
            return made[0]
        phrase = self._phrases.get(_top(node), "")
        choice = self.forced[point] if self.forced and point in self.forced else self.decide(point, phrase)
        self.made[point] = choice, phrase
        if what.endswith("phrase"):
            self._phrases[node] = options[choice]
        return choice

    def decide(self, point: Point, phrase: str) -> int:
        scores = self.style.scores(point, phrase)
        return scores.index(max(scores))


class Draw(Choices):
    """Choices at random, but away from those of earlier draws, which `uses` counts. Luck adds `noise` at most."""

    def __init__(self, style: Style, rng: random.Random, noise: float, uses: dict[Point, list[int]]) -> None:
        super().__init__(style)
        self.random, self.noise, self.uses = rng.random, noise, uses

    def decide(self, point: Point, phrase: str) -> int:
        scores = self.style.scores(point, phrase)
        uses = self.uses.setdefault(point, [0] * len(scores))
        # The more a tree says, the more wordings it has, and the fewer odd choices one of them can bear.
        later = 0.0 if self.style.is_known else LATER * (len(self.style.outline.facts) - 1)
        top, best, best_worth = max(scores), 0, -1e9
        for at, score in enumerate(scores):
            luck: float = self.random()
            worth = self.noise * (luck - uses[at]) - min(top - score, MAX_LAG) - later * at
            if worth > best_worth:
                best, best_worth = at, worth
        uses[best] += 1
        return best


class Wordings:
    """Those of one tree."""

    def __init__(self, outline: Outline, weights: Mapping[str, dict[str, float]]) -> None:
        self.outline, self.style, self._memory = outline, Style(outline, weights), Memory()

    def best(self, is_command: bool = False) -> Tokens:
        """Raises QueryError if no wording says all of the tree."""
        return self.by(Choices(self.style) if self.style.is_known else Chooser(), is_command=is_command)

    def by(self, chooser: Chooser, is_loose: bool = False, is_command: bool = False) -> Tokens:
        plan = Planning(self.outline, self._memory, chooser, is_loose, self.style.is_known)
        return realise(plan_question(plan, is_command), self.outline.tree)


def _top(node: Node) -> Node:
    """A part of a mediator is worded within the mediator's clause."""
    return node.parent if node.parent.relation.is_mediator else node
