"""A style chooses among the grammar's options as people would. `cqg.data.style` learns its weights."""

import random
from collections.abc import Mapping
from typing import Final, TypeAlias

from cqg.grammar.outline import Outline
from cqg.grammar.plan.planning import Chooser, Memory, Planning
from cqg.grammar.plan.questions import plan_question
from cqg.grammar.realise import realise
from cqg.grammar.signatures import form, graph_of, signature
from cqg.grammar.stiffness import BROAD, BROAD_HANDICAP, HANDICAPS
from cqg.grammar.template import Tokens
from cqg.graph import Node

HEAD_STARTS: Final = (0.25, 0.15, 0.1, 0.05)  # of the grammar's first options, which decide where people have not
ANYWHERE: Final = ""  # the context of every choice
GRAPHS: Final = "graphs"  # the choice whose options are the graphs that a style has been learned on
ANY_PHRASE: Final = "phrase"  # the choice that stands for all choices of a phrase
MAX_LAG: Final = 1.0  # in a draw, no option counts as further behind the best
LATER: Final = 0.25  # what each place down a list of options counts against it, for each fact after a tree's first

Tables: TypeAlias = dict[str, dict[str, float]]  # by what is chosen, each option's worth
Weights: TypeAlias = dict[str, Tables]  # by context


class Point:
    """A choice that wordings of a tree must make: `what` is chosen for the node."""

    def __init__(self, node: Node, what: str, options: tuple[str, ...]) -> None:
        self.node, self.what, self.options = node, what, options
        self.is_phrase = what.endswith(ANY_PHRASE)
        self.scores: dict[str, list[float]] = {}  # by the phrase that the node has by then
        self.lags: dict[str, list[float]] = {}  # likewise


class Style:
    """How good each option is, at the choices of one tree. On a graph that it does not know, the first are the best."""

    def __init__(self, outline: Outline, weights: Mapping[str, Tables]) -> None:
        self.outline, self.weights = outline, weights
        own = {graph_of(node.relation) for node in outline.facts}
        general = weights.get(ANYWHERE, {})
        # The styles of format 2 list no graphs.
        self.is_known = not own.isdisjoint(general[GRAPHS]) if GRAPHS in general else bool(general)
        self._points: dict[tuple[Node, str, tuple[str, ...]], Point] = {}
        self._tables: dict[Node, list[Tables]] = {}

    def point(self, node: Node, what: str, options: tuple[str, ...]) -> Point:
        point = self._points.get((node, what, options))
        if point is None:
            point = self._points[node, what, options] = Point(node, what, options)
        return point

    def scores(self, point: Point, phrase: str) -> list[float]:
        scores = point.scores.get(phrase)
        if scores is None:
            scores = [HEAD_STARTS[at] if at < len(HEAD_STARTS) else 0.0 for at in range(len(point.options))]
            for table in self._tables_at(point, phrase) if self.is_known else []:
                for at, option in enumerate(point.options):
                    if option in table:
                        scores[at] += table[option]
            point.scores[phrase] = scores
        return scores

    def lags(self, point: Point, phrase: str) -> list[float]:
        """What counts against each option in a draw."""
        lags = point.lags.get(phrase)
        if lags is None:
            scores, handicaps = self.scores(point, phrase), HANDICAPS.get(point.what)
            # The more a tree says, the more wordings it has, and the fewer odd choices one of them can bear.
            later = 0.0 if self.is_known else LATER * (len(self.outline.facts) - 1)
            top, is_noun, lags = max(scores), point.what.endswith("noun"), []
            for at, option in enumerate(point.options):
                lag = min(top - scores[at], MAX_LAG) + later * at + (handicaps.get(option, 0.0) if handicaps else 0.0)
                lags.append(lag + BROAD_HANDICAP if is_noun and scores[at] < top and option in BROAD else lag)
            point.lags[phrase] = lags
        return lags

    def _tables_at(self, point: Point, phrase: str) -> list[dict[str, float]]:
        if point.node not in self._tables:
            self._tables[point.node] = [self.weights.get(context, {}) for context in self._around(point.node)]
        around = self._tables[point.node][_first_context(point) :]
        found = [tables[point.what] for tables in around if point.what in tables]
        return found + [self.weights.get(context, {}).get(what, {}) for context, what in _beside_node(point, phrase)]

    def contexts(self, point: Point, phrase: str) -> list[tuple[str, str]]:
        """Where the weights of a point's options are filed."""
        around = self._around(point.node)[_first_context(point) :]
        return [(context, point.what) for context in around] + _beside_node(point, phrase)

    def _around(self, node: Node) -> list[str]:
        outline, top = self.outline, _top(node)
        own, parent = signature(outline, top) + (signature(outline, node) if top is not node else ""), top.parent
        parts = node.children if node.relation.is_mediator else [node]
        below = [signature(outline, child) for part in parts for child in part.children]
        beside = [signature(outline, child) for child in parent.children if child is not top] if node.index else []
        is_phrased = node in outline.facts and outline.facts[node].is_phrased
        others = [*below, *beside, *([signature(outline, parent)] if parent.index else [])]
        return [
            ANYWHERE,
            f"{form(node)} {is_phrased} {min(len(below), 2)} {min(len(beside), 2)}",
            own,
            f"{own}|{bool(node.index) and not parent.index} {bool(below)} {bool(beside)}",
            *[f"{near}|{other}" for other in others for near in (own, "near")],
        ]


def _first_context(point: Point) -> int:
    """Whether there is only one such thing depends on the relation: nothing carries over to others."""
    return 2 if point.what == "article" else 0


def _beside_node(point: Point, phrase: str) -> list[tuple[str, str]]:
    """The contexts that do not depend on the point's node."""
    contexts = [(ANYWHERE, ANY_PHRASE)] if point.is_phrase else []
    return [*contexts, (f"after|{phrase}", point.what)] if phrase else contexts


class Choices(Chooser):
    """The choices of one wording: the best of each, unless it is `forced`."""

    def __init__(self, style: Style, forced: dict[Point, int] | None = None) -> None:
        self.style, self.forced = style, forced
        self.made: dict[Point, tuple[int, str]] = {}  # in order, each with the phrase that its node had by then
        self._phrases: dict[Node, str] = {}

    def choose(self, node: Node, what: str, options: tuple[str, ...]) -> int:
        point = self.style.point(node, what, options)
        if made := self.made.get(point):
            return made[0]
        phrase = self._phrases.get(_top(node), "")
        choice = self.forced[point] if self.forced and point in self.forced else self.decide(point, phrase)
        self.made[point] = choice, phrase
        if point.is_phrase:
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
        if point not in self.uses:
            self.uses[point] = [0] * len(point.options)
        uses, best, best_worth = self.uses[point], 0, -1e9
        for at, lag in enumerate(self.style.lags(point, phrase)):
            luck: float = self.random()
            worth = self.noise * (luck - uses[at]) - lag
            if worth > best_worth:
                best, best_worth = at, worth
        uses[best] += 1
        return best


class Wordings:
    """Those of one tree."""

    def __init__(self, outline: Outline, weights: Mapping[str, Tables]) -> None:
        self.outline, self.style = outline, Style(outline, weights)
        self._memories = {is_draw: Memory() for is_draw in (False, True)}  # draws have other phrases than the first

    def best(self, is_command: bool = False) -> Tokens:
        """Raises QueryError if no wording says all of the tree."""
        return self.by(Choices(self.style) if self.style.is_known else Chooser(), is_command=is_command)

    def by(self, chooser: Chooser, is_draw: bool = False, is_command: bool = False) -> Tokens:
        plan = Planning(self.outline, self._memories[is_draw], chooser, is_draw, self.style.is_known)
        return realise(plan_question(plan, is_command), self.outline.tree)


def _top(node: Node) -> Node:
    """A part of a mediator is worded within the mediator's clause."""
    return node.parent if node.parent.relation.is_mediator else node
