"""A question as a syntax tree. The planner sets its features, and `realise` turns it into words once.

`says` holds the nodes of the query that an element accounts for.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Any, Final, TypeAlias

from cqg.english import Words
from cqg.graph import Node

Part: TypeAlias = Any  # a word, a slot's number, or one of the elements below
Parts: TypeAlias = tuple[Part, ...]
BE: Final = ("is", "was", "are", "were")


class Pronoun(Enum):
    POSSESSIVE = "its"  # of the node that the clause is about: "as its director"


class Ending(IntEnum):
    """What a reader could take to be part of an element, if it came next."""

    CLOSED = 0  # nothing: it ends in a name or a value
    NOUN = 1  # a modifier
    CLAUSE = 2  # also "and" with another clause


@dataclass(slots=True)
class Text:
    parts: Parts
    says: tuple[Node, ...] = ()
    is_plural: bool = False
    is_clause: bool = False  # "and" could go on with it


@dataclass(slots=True)
class NounPhrase:
    """Without a noun it is "something"."""

    noun: Words
    determiner: Parts = ()
    before: Parts = ()
    complement: Parts = ()  # "of Ada", "greater than 5"
    modifiers: Parts = ()
    is_plural: bool | None = None  # None leaves the noun as it is written
    node: Node | None = None  # what it introduces, so that references can come back to it
    unlike: tuple[tuple[Node, Node], ...] = ()  # other nodes that it differs from, each with the test that says so
    says: tuple[Node, ...] = ()
    is_person: bool = False
    is_any: bool = False  # under a negation: "anything"
    is_silent: bool = False  # a question word has stood for it


@dataclass(slots=True)
class Gap:
    """Where the node that a clause is about would stand, if it is not the subject."""

    preposition: str = ""
    wh: str = ""  # "where" or "when", which can stand for both


@dataclass(slots=True)
class Clause:
    """One thing that is said about a node. `verb` is in the third person singular."""

    verb: str
    rest: Parts
    base: str = ""  # of a verb in the past
    adverb: Parts = ()
    is_negated: bool = False
    subject: Part = None  # if the node is not the subject, it is missing between `rest` and `tail`
    gap: Gap | None = None
    tail: Parts = ()
    role: NounPhrase | None = None  # the node "is the capital of X"; it comes before `rest`
    whose: Parts = ()  # a shorter relative form, after that word: "director is X"
    says: tuple[Node, ...] = ()


@dataclass(slots=True)
class Fragment:
    """What a pattern that is no statement says about a node: a modifier, a word before its noun, a whole question."""

    mark: str
    text: Text


# "predicate", "that", "bare", "whose", "short", "where", "in which", "asked", "fronted", "inverted" or "echo"
FormKind: TypeAlias = str


@dataclass(slots=True)
class Form:
    """A clause in the form that its place needs."""

    clause: Clause
    kind: FormKind
    is_plural: bool = False
    is_person: bool = False
    subject: Part = None  # of the inverted form, which asks yes or no; of an echo, the question word


@dataclass(slots=True)
class Coordination:
    """A part that ends in a clause is set off from the next: by ", and also" at the top, and else by brackets."""

    conjunction: str
    parts: Parts
    is_top: bool = False
    has_commas: bool = False  # it is a list: "a, b and c"


@dataclass(slots=True)
class Alternatives:
    """ "either … or …", as a clause of its own: each branch holds that branch's clauses."""

    branches: tuple[tuple[Clause, ...], ...]
    adverb: str = "either"  # a single branch may be "optionally"


@dataclass(slots=True)
class Closed:
    """An element that something of a higher node follows, so its last modifiers go into brackets."""

    part: Part


@dataclass(slots=True)
class Reference:
    """ "it", "that city" or a letter, whichever leaves no doubt."""

    node: Node
    is_possessive: bool = False
    needs_noun: bool = False  # the noun says a relation too, so no pronoun will do


@dataclass(slots=True)
class Once:
    """Said in full the first time, and then as "that total" or "those orders"."""

    node: Node
    noun: Words
    full: Part
    is_plural: bool = False


@dataclass(slots=True)
class Question:
    parts: Parts
    subject: Node | None = None  # what "it" means
    says: tuple[Node, ...] = ()
    mark: str = ""  # a token that says how it ends, if not in a question mark


def is_plain_noun(noun: Parts) -> bool:
    """Whether it has only words. A phrase's noun may also hold a name."""
    return all(type(word) is str for word in noun)
