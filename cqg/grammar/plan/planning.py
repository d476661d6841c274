"""What the parts of the planner share while one question is planned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

from cqg.english import Words
from cqg.grammar.match import Fact, Use
from cqg.grammar.notation import Pattern
from cqg.grammar.outline import Outline
from cqg.grammar.syntax import Part
from cqg.graph import Node

# Given a node, what is being chosen for it, and the options: the index of one.
Chooser: TypeAlias = Callable[[Node, str, Sequence[str]], int]
Option = TypeVar("Option")


@dataclass(slots=True)
class Memory:
    """What no choice changes, and so is worked out once for all the wordings of a tree."""

    nouns: dict[Node, list[Words]] = field(default_factory=dict)  # that a node's roles give it
    people: dict[Node, bool] = field(default_factory=dict)  # whether a node is a person
    unspoken: dict[Node, set[Node | None]] = field(default_factory=dict)  # a node's children that its noun says


@dataclass(slots=True)
class Planning:
    outline: Outline
    chooser: Chooser | None = None  # without one, the first option is taken
    is_loose: bool = False  # phrases as vague as people's may be used
    subject: Node | None = None  # the node that the question is about
    key: Node | None = None  # the same, but it stays where the question turns to counting its members
    phrases: dict[Node, Part] = field(default_factory=dict)  # planned already, or put in a node's place
    stand_ins: dict[Node, Part] = field(default_factory=dict)  # said instead of a reference to the node
    counted: set[Node] = field(default_factory=set)  # their phrases say how many there are
    taken: set[Node] = field(default_factory=set)  # another part of the question says them
    added: dict[Node, list[Node]] = field(default_factory=dict)  # conditions and rankings that a node's clauses say
    memory: Memory = field(default_factory=Memory)

    def choose(self, node: Node, what: str, *options: str) -> str:
        return options[self.chooser(node, what, options) if self.chooser and len(options) > 1 else 0]

    def pick(self, node: Node, what: str, options: dict[str, Option]) -> Option:
        return options[self.choose(node, what, *options)]

    def fitting(
        self, fact: Fact | None, use: Use, marks: tuple[str, ...] = (), has_rank: bool = False
    ) -> list[Pattern]:
        return fact.fitting(use, marks, self.is_loose, has_rank) if fact else []
