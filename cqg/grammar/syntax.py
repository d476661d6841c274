"""A question as a syntax tree. The planner sets its features, and `realise` turns it into words once.

`says` holds the nodes of the query that an element accounts for, and `but` makes a copy with other values.
The classes are no dataclasses because mypyc would leave their constructors uncompiled.
"""

from __future__ import annotations

from enum import Enum, IntEnum
from typing import Any, Final, TypeAlias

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


class Text:
    def __init__(
        self, parts: Parts, says: tuple[Node, ...] = (), is_plural: bool = False, is_clause: bool = False
    ) -> None:
        self.parts = parts
        self.says = says
        self.is_plural = is_plural
        self.is_clause = is_clause  # "and" could go on with it


class NounPhrase:
    """Without a noun it is "something"."""

    def __init__(
        self,
        noun: Parts,
        determiner: Parts = (),
        before: Parts = (),
        complement: Parts = (),
        modifiers: Parts = (),
        is_plural: bool | None = None,
        node: Node | None = None,
        unlike: tuple[tuple[Node, Node], ...] = (),
        says: tuple[Node, ...] = (),
        is_person: bool = False,
        is_any: bool = False,
        is_silent: bool = False,
    ) -> None:
        self.noun = noun  # it may hold a name: see `is_plain_noun`
        self.determiner = determiner
        self.before = before
        self.complement = complement  # "of Ada", "greater than 5"
        self.modifiers = modifiers
        self.is_plural = is_plural  # None leaves the noun as it is written
        self.node = node  # what it introduces, so that references can come back to it
        self.unlike = unlike  # other nodes that it differs from, each with the test that says so
        self.says = says
        self.is_person = is_person
        self.is_any = is_any  # under a negation: "anything"
        self.is_silent = is_silent  # a question word has stood for it

    def but(
        self,
        *,
        noun: Parts | None = None,
        determiner: Parts | None = None,
        before: Parts | None = None,
        complement: Parts | None = None,
        modifiers: Parts | None = None,
        is_plural: bool | None = None,
        says: tuple[Node, ...] | None = None,
    ) -> NounPhrase:
        return NounPhrase(
            self.noun if noun is None else noun,
            self.determiner if determiner is None else determiner,
            self.before if before is None else before,
            self.complement if complement is None else complement,
            self.modifiers if modifiers is None else modifiers,
            self.is_plural if is_plural is None else is_plural,
            self.node,
            self.unlike,
            self.says if says is None else says,
            self.is_person,
            self.is_any,
            self.is_silent,
        )


class Gap:
    """Where the node that a clause is about would stand, if it is not the subject."""

    def __init__(self, preposition: str = "", wh: str = "") -> None:
        self.preposition = preposition
        self.wh = wh  # "where" or "when", which can stand for both


class Clause:
    """One thing that is said about a node. `verb` is in the third person singular."""

    def __init__(
        self,
        verb: str,
        rest: Parts,
        base: str = "",
        adverb: Parts = (),
        is_negated: bool = False,
        subject: Part = None,
        gap: Gap | None = None,
        tail: Parts = (),
        role: NounPhrase | None = None,
        whose: Parts = (),
        says: tuple[Node, ...] = (),
    ) -> None:
        self.verb = verb
        self.rest = rest
        self.base = base  # of a verb in the past
        self.adverb = adverb
        self.is_negated = is_negated
        self.subject = subject  # if the node is not the subject, it is missing between `rest` and `tail`
        self.gap = gap
        self.tail = tail
        self.role = role  # the node "is the capital of X"; it comes before `rest`
        self.whose = whose  # a shorter relative form, after that word: "director is X"
        self.says = says

    def but(
        self,
        *,
        rest: Parts | None = None,
        adverb: Parts | None = None,
        is_negated: bool | None = None,
        tail: Parts | None = None,
        whose: Parts | None = None,
        says: tuple[Node, ...] | None = None,
    ) -> Clause:
        return Clause(
            self.verb,
            self.rest if rest is None else rest,
            self.base,
            self.adverb if adverb is None else adverb,
            self.is_negated if is_negated is None else is_negated,
            self.subject,
            self.gap,
            self.tail if tail is None else tail,
            self.role,
            self.whose if whose is None else whose,
            self.says if says is None else says,
        )

    def with_subject(self, subject: Part) -> Clause:
        clause = self.but()
        clause.subject = subject
        return clause


class Fragment:
    """What a pattern that is no statement says about a node: a modifier, a word before its noun, a whole question."""

    def __init__(self, mark: str, text: Text) -> None:
        self.mark = mark
        self.text = text


# "predicate", "that", "bare", "whose", "short", "where", "in which", "asked", "fronted", "inverted" or "echo"
FormKind: TypeAlias = str


class Form:
    """A clause in the form that its place needs."""

    def __init__(
        self, clause: Clause, kind: FormKind, is_plural: bool = False, is_person: bool = False, subject: Part = None
    ) -> None:
        self.clause = clause
        self.kind = kind
        self.is_plural = is_plural
        self.is_person = is_person
        self.subject = subject  # of the inverted form, which asks yes or no; of an echo, the question word

    def but(self, *, clause: Clause | None = None, is_plural: bool | None = None) -> Form:
        many = self.is_plural if is_plural is None else is_plural
        return Form(clause or self.clause, self.kind, many, self.is_person, self.subject)


class Coordination:
    """A part that ends in a clause is set off from the next: by ", and also" at the top, and else by brackets."""

    def __init__(self, conjunction: str, parts: Parts, is_top: bool = False, has_commas: bool = False) -> None:
        self.conjunction = conjunction
        self.parts = parts
        self.is_top = is_top
        self.has_commas = has_commas  # it is a list: "a, b and c"


class Alternatives:
    """ "either … or …", as a clause of its own: each branch holds that branch's clauses."""

    def __init__(self, branches: tuple[tuple[Clause, ...], ...], adverb: str = "either") -> None:
        self.branches = branches
        self.adverb = adverb  # a single branch may be "optionally"


class Closed:
    """An element that something of a higher node follows, so its last modifiers go into brackets."""

    def __init__(self, part: Part) -> None:
        self.part = part


class Reference:
    """ "it", "that city" or a letter, whichever leaves no doubt."""

    def __init__(self, node: Node, is_possessive: bool = False, needs_noun: bool = False) -> None:
        self.node = node
        self.is_possessive = is_possessive
        self.needs_noun = needs_noun  # the noun says a relation too, so no pronoun will do


class Once:
    """Said in full the first time, and then as "that total" or "those orders"."""

    def __init__(self, node: Node, noun: Parts, full: Part, is_plural: bool = False) -> None:
        self.node = node
        self.noun = noun
        self.full = full
        self.is_plural = is_plural


class Question:
    def __init__(self, parts: Parts, subject: Node | None = None, says: tuple[Node, ...] = (), mark: str = "") -> None:
        self.parts = parts
        self.subject = subject  # what "it" means
        self.says = says
        self.mark = mark  # a token that says how it ends, if not in a question mark


def is_plain_noun(noun: Parts) -> bool:
    """Whether it has only words. A phrase's noun may also hold a name."""
    return all(type(word) is str for word in noun)
