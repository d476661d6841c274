"""What the parts of the planner share while one question is planned."""

from typing import TypeVar

from cqg.english import Words
from cqg.grammar.match import Fact, Use
from cqg.grammar.notation import Pattern
from cqg.grammar.outline import Outline
from cqg.grammar.syntax import Part
from cqg.graph import Node

Option = TypeVar("Option")


class Chooser:
    """This one always takes the first option."""

    def choose(self, node: Node, what: str, options: tuple[str, ...]) -> int:
        """The index of an option. `what` names what is being chosen for the node."""
        return 0


class Memory:
    """What no choice changes, and so is worked out once for all the draws of a tree."""

    def __init__(self) -> None:
        self.nouns: dict[Node, list[Words]] = {}  # that a node's roles give it
        self.noun_options: dict[Node, dict[str, Words]] = {}  # those, or its type's, by their text
        self.class_nouns: dict[Node, dict[str, Words]] = {}  # likewise, of a class
        self.people: dict[Node, bool] = {}  # whether a node is a person
        self.clauses: dict[Node, list[Node]] = {}  # a node's children that its noun does not say
        self.names: dict[tuple[Node, bool], dict[str, tuple[Part, ...]]] = {}  # the ways to write an entity


class Planning:
    def __init__(self, outline: Outline, memory: Memory, chooser: Chooser, is_draw: bool, is_known: bool) -> None:
        self.outline, self.memory, self.chooser = outline, memory, chooser
        self.is_draw = is_draw  # it is a further wording, which may be as loose as people's
        self.is_known = is_known  # the style has been learned on this graph
        self.is_styled = is_known and not is_draw  # it may take options that suit only some relations
        self.subject: Node | None = None  # the node that the question is about
        self.key: Node | None = None  # the same, but it stays where the question turns to counting its members
        self.is_followed_up = False  # the other columns are asked for after the question, and need no noun of it
        self.mark = ""  # how it ends, if an idiom is no question
        self.phrases: dict[Node, Part] = {}  # planned already, or put in a node's place
        self.stand_ins: dict[Node, Part] = {}  # said instead of a reference to the node
        self.counted: set[Node] = set()  # their phrases say how many there are
        self.taken: set[Node] = set()  # another part of the question says them
        self.added: dict[Node, list[Node]] = {}  # conditions and rankings that a node's clauses say

    def choose(self, node: Node, what: str, *options: str) -> str:
        return options[self.chooser.choose(node, what, options) if len(options) > 1 else 0]

    def pick(self, node: Node, what: str, options: dict[str, Option]) -> Option:
        keys = tuple(options)
        return options[keys[self.chooser.choose(node, what, keys) if len(keys) > 1 else 0]]

    def pattern(self, node: Node, what: str, patterns: list[Pattern]) -> Pattern:
        keys = tuple([pattern.key for pattern in patterns])
        return patterns[self.chooser.choose(node, what, keys) if len(keys) > 1 else 0]

    def fitting(self, fact: Fact | None, use: Use, marks: tuple[str, ...] = (), beside: str = "") -> list[Pattern]:
        return fact.fitting(use, marks, self.is_draw, beside) if fact else []
