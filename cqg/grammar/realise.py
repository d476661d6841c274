"""Turns a syntax tree into tokens, and makes sure that it has said every node."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

from cqg import english
from cqg.grammar.forms import ending, inner_ending, parts_of
from cqg.grammar.syntax import (
    Closed,
    Coordination,
    Ending,
    Form,
    NounPhrase,
    Once,
    Part,
    Parts,
    Question,
    Reference,
    Text,
    is_plain_noun,
)
from cqg.grammar.template import Token, Tokens
from cqg.graph import Node
from cqg.graph.syntax import unsupported

LETTERS: Final = "XYZWVUTSRQPNM"
THING: Final = ("thing",)


def realise(question: Question, tree: Sequence[Node]) -> Tokens:
    """Raises QueryError if a node is left unsaid."""
    realiser = _Realiser(question, [])
    if unclear := realiser.unclear():
        realiser = _Realiser(question, unclear)
        if lost := [node for node in unclear if node not in realiser.nouns or len(unclear) > len(LETTERS)]:
            raise unsupported(f"a reference to {_described(lost[0])} that no wording makes clear")
    if len(realiser.said) < len(tree):
        unsaid = next(node for node in tree if node not in realiser.said)
        raise unsupported(f"{_described(unsaid)} in this place, where no wording says it")
    written = set(realiser.tokens)
    if lost := [node for node in tree if node.slot >= 0 and node.slot not in written]:
        raise unsupported(f"{_described(lost[0])} in this place, where no wording holds its name or value")
    for at in range(len(realiser.tokens) - 1, 0, -1):
        if realiser.tokens[at] == realiser.tokens[at - 1] == "with":  # "What does it have ties with, with …?"
            realiser.tokens.insert(at, ",")
    return (*realiser.tokens, question.mark) if question.mark else tuple(realiser.tokens)


def _described(node: Node) -> str:
    return f"the relation {node.relation.label!r}" if node.relation.label else f"the operator {node.operator!r}"


def inflected(noun: Parts, many: bool | None) -> Parts:
    """Each of several nouns that "or" joins is inflected. A noun with a name in it is left as it is."""
    if many is None or not is_plain_noun(noun):
        return noun
    if "or" not in noun[1:-1] or "of" in noun[: noun.index("or", 1)] or noun[:2] == ("direct", "or"):
        return english.inflect(noun, many)
    at = noun.index("or", 1)
    return *english.inflect(noun[:at], many), "or", *inflected(noun[at + 1 :], many)


class _Realiser:
    """`lettered` are the nodes that their nouns alone cannot tell apart."""

    def __init__(self, question: Question, lettered: list[Node]) -> None:
        self.tokens: list[Token] = []
        self.said: set[Node] = set(question.says)
        self.subject = question.subject
        self.letters = dict(zip(lettered, LETTERS))
        self.nouns: dict[Node, Parts] = {}  # of each node that has been introduced
        self.several: set[Node] = set()  # those of them that are "they"
        self.referred: list[Node] = []  # by their nouns
        self.early: list[Node] = []  # referred to before they were introduced
        self.sequence(question.parts, False)

    def unclear(self) -> list[Node]:
        if not (self.referred or self.early):
            return []
        # "That prize" could also mean a Nobel prize.
        heads = Counter(noun[-1] for node, noun in self.nouns.items() if node is not self.subject or noun != THING)
        rivalled = [node for node in self.referred if heads[self.nouns[node][-1]] > 1 and self._has_rival(node)]
        return list(dict.fromkeys((*self.early, *rivalled)))

    def _has_rival(self, node: Node) -> bool:
        own = self.nouns[node]
        return any(other is not node and noun[-len(own) :] == own for other, noun in self.nouns.items())

    def sequence(self, parts: Parts, is_closed: bool) -> None:
        for at, part in enumerate(parts, 1):
            if type(part) is str or type(part) is int:
                self.tokens.append(part)
            else:
                self.element(part, is_closed and at == len(parts))

    def element(self, part: Part, is_closed: bool) -> None:
        kind = type(part)
        if kind is Text:
            self.said.update(part.says)
            if is_closed and part.is_clause:
                self.bracketed(part.parts)
            else:
                self.sequence(part.parts, is_closed)
        elif kind is NounPhrase:
            self.noun_phrase(part, is_closed)
        elif kind is Form:
            self.form(part, is_closed)
        elif kind is Coordination:
            self.coordination(part, is_closed)
        elif kind is Closed:
            self.sequence((part.part,), True)
        elif kind is Reference:
            self.reference(part)
        else:
            self.once(part, is_closed)

    def bracketed(self, parts: Parts) -> None:
        self.sequence(("(", *parts, ")"), False)

    def form(self, form: Form, is_closed: bool) -> None:
        self.said.update(form.clause.says)
        subject = form.clause.subject
        if type(subject) is Text and len(subject.parts) == 1 and type(subject.parts[0]) is Reference:
            node = subject.parts[0].node
            if node in self.several and self._is_pronoun(node):
                form = form.but(clause=form.clause.with_subject(Text(("they",), subject.says, is_plural=True)))
        if is_closed and form.kind == "predicate" and (form.clause.gap or form.clause.verb in ("either", "optionally")):
            self.bracketed(parts_of(form))
        else:
            self.sequence(parts_of(form), is_closed)

    def noun_phrase(self, phrase: NounPhrase, is_closed: bool) -> None:
        self.said.update(phrase.says)
        node, noun, determiner = phrase.node, phrase.noun, phrase.determiner
        if phrase.is_silent:
            self.several.update([node] if node and phrase.is_person else [])
            return
        earlier = [(other, test) for other, test in phrase.unlike if other in self.nouns or other is self.subject]
        self.said.update(test for _, test in earlier)
        others = [other for other, _ in earlier]
        is_bare = determiner in (("a",), ("the",)) and not (phrase.is_plural or phrase.complement or phrase.before)
        if noun and is_bare and others and others == [other for other, own in self.nouns.items() if own == noun]:
            determiner, others = ("another",), []
        if not noun and (phrase.before or phrase.is_plural or node in self.letters or determiner not in ((), ("a",))):
            noun = ("person",) if phrase.is_person else THING
            determiner = determiner or (() if phrase.is_plural else ("a",))
        if noun:
            if determiner == ("a",) and is_plain_noun(noun) and english.is_mass_noun(noun[english.head(noun)]):
                determiner = ()
            self.sequence((*determiner, *phrase.before, *inflected(noun, phrase.is_plural)), False)
        else:
            self.tokens.append(("any" if phrase.is_any else "some") + ("one" if phrase.is_person else "thing"))
        if node is not None:
            self.nouns[node] = noun or (("person",) if phrase.is_person else THING)
            if phrase.is_plural or phrase.is_person:
                self.several.add(node)
            if node in self.letters:
                self.tokens.append(self.letters[node])
        if others:
            self.sequence(("other than", Coordination("and", tuple(map(Reference, others)))), False)
        self.sequence(phrase.complement, is_closed and not phrase.modifiers)
        if is_closed and phrase.modifiers:
            self.bracketed(phrase.modifiers)
        else:
            self.sequence(phrase.modifiers, False)

    def coordination(self, coordination: Coordination, is_closed: bool) -> None:
        parts, conjunction = coordination.parts, coordination.conjunction
        for at, part in enumerate(parts, 1):
            if at == len(parts):
                self.sequence((part,), is_closed)
            elif coordination.has_commas:
                self.sequence((Closed(part), "," if at < len(parts) - 1 else conjunction), False)
            elif conjunction == "or":
                self._alternative(part)
            elif (inner_ending(part) if _is_relative(part) else ending(part)) < Ending.CLAUSE:
                self.sequence((part, conjunction), False)
            else:
                self.sequence((part, ",", "and", "also") if coordination.is_top else (Closed(part), conjunction), False)

    def _alternative(self, part: Part) -> None:
        """An "or" goes back to the nearest "either", so one within the branch must be shut."""
        start = len(self.tokens)
        self.sequence((part,), False)
        if type(part) is not Text and type(part) is not Coordination:
            self.tokens.append("or")
        elif "either" in self.tokens[start + 1 :] or (type(part) is Coordination and self.tokens[start] == "either"):
            self.tokens.insert(start + (self.tokens[start] == "either" and type(part) is Text), "(")
            self.tokens += [")", "or"]
        else:
            self.tokens += [",", "or"] if ending(part) == Ending.CLAUSE or "and" in self.tokens[start:] else ["or"]

    def _is_pronoun(self, node: Node) -> bool:
        return node is self.subject and (self.nouns.get(node, THING) == THING or self._has_rival(node))

    def reference(self, reference: Reference) -> None:
        node = reference.node
        noun = self.nouns.get(node, ())
        if node in self.letters:
            letter = (*self.nouns.get(node, ()), self.letters[node]) if reference.needs_noun else (self.letters[node],)
            self.tokens += (*letter, "'s") if reference.is_possessive else letter
        elif (self._is_pronoun(node) and not reference.needs_noun) or (
            node is self.subject and reference.is_possessive
        ):
            pronouns = ("them", "their") if node in self.several else ("it", "its")
            self.tokens.append(pronouns[reference.is_possessive])
        else:
            (self.referred if noun else self.early).append(node)
            self.sequence(
                ("that", *inflected(noun or THING, False), *(("'s",) if reference.is_possessive else ())), False
            )

    def once(self, once: Once, is_closed: bool) -> None:
        if once.node in self.nouns and not self._has_rival(once.node):
            self.sequence(
                ("those" if once.is_plural else "that", *inflected(self.nouns[once.node], once.is_plural)), False
            )
            return
        self.sequence((once.full,), is_closed)
        self.nouns.setdefault(once.node, once.noun)


def _is_relative(part: Part) -> bool:
    return type(part) is Form and part.kind != "predicate"
