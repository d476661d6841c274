"""One thing that is said about a node, in each form that a sentence may need."""

from dataclasses import dataclass, replace

from cqg.wording.english import PREPOSITIONS, inflect, is_participle, singular, third_person
from cqg.wording.template import Tokens

BE = ("is", "was", "are", "were")


@dataclass(slots=True)
class Clause:
    """`verb` is in the third person singular. With a `subject`, the node is missing between `rest` and `tail`."""

    verb: str
    rest: Tokens
    subject: Tokens = ()
    is_open: bool = False  # it ends in clauses of its own, which would swallow whatever follows
    noun: Tokens = ()  # the node "is the `noun` of `owner`"
    owner: Tokens = ()
    whose: Tokens = ()  # a shorter relative form: "whose director is X"
    tail: Tokens = ()
    base: str = ""  # of a verb in the past
    adverb: Tokens = ()
    wh: str = ""  # "where" or "when", which can stand for the node and the preposition before it
    has_plural_subject: bool = False
    mark: str = ""  # of a pattern that is no statement; `rest` is then all of it

    @property
    def is_perfect(self) -> bool:
        return self.verb == "has" and any(is_participle(str(word)) for word in self.rest[:1])

    def verbs(self, many: bool) -> Tokens:
        verb = _plural_verb(self.verb) if many and not self.base else self.verb
        return (verb, *self.adverb) if verb in BE else (*self.adverb, verb)

    def in_present(self) -> "Clause":
        return replace(self, verb=third_person(self.base) if self.base else self.verb.replace("was", "is"), base="")

    def predicate(self, many: bool = False) -> Tokens:
        if self.subject:
            return *(("are", "things") if many else ("is", "something")), *self.relative()
        if not many:
            return *self.verbs(False), *self.rest
        rest = tuple("their" if token == "its" and not self.is_open else token for token in self.rest)
        if self.verb == "either":
            verbs = {at for at, before in enumerate(("or", *rest)) if before == "or"}
            return "either", *(
                {"is": "are", "has": "have"}.get(str(t), t) if at in verbs else t for at, t in enumerate(rest)
            )
        return *self.verbs(True), *rest

    def relative(self, many: bool = False) -> Tokens:
        return next(iter(self.modifiers(many).values()))

    def modifiers(self, many: bool = False, pronoun: str = "that") -> dict[str, Tokens]:
        """The forms in which it can follow a noun, the plainest first."""
        if self.mark:
            return {"short": self.rest}
        if self.subject:
            start, forms = (*self.subject, *self.verbs(self.has_plural_subject)), {}
            if self.wh:
                forms["where"] = self.wh, *start, *self.rest[:-1], *self.tail
                forms["in which"] = self.rest[-1], "which", *start, *self.rest[:-1], *self.tail
            return forms | {"that": ("that", *start, *self.rest, *self.tail)}
        forms = {"whose": self.whose} if self.whose else {}
        forms["that"] = pronoun, *self.predicate(many)
        first = str(self.rest[0]) if self.rest else ""
        if self.verb in BE and (first in PREPOSITIONS or is_participle(first)):
            forms["short"] = *self.adverb, *self.rest
        elif self.verb == "has" and not (self.is_perfect or self.adverb):
            forms["short"] = "with", *self.predicate(many)[1:]
        return forms

    def inverted(self, subject: Tokens, many: bool = False) -> Tokens:
        """With the verb first: "is X part of", "does X work for"."""
        if self.base:
            return "did", *subject, *self.adverb, self.base, *self.rest
        if self.verb in BE or self.is_perfect:
            return _plural_verb(self.verb) if many else self.verb, *subject, *self.adverb, *self.rest
        if self.verb.endswith("s"):
            return "do" if many else "does", *subject, *self.adverb, singular(self.verb), *self.rest
        return "has", *subject, self.verb, *self.rest

    def asked(self, is_stranded: bool = True) -> Tokens:
        """What follows the question word that stands for the node. Its preposition may have gone ahead too."""
        words = self.inverted(self.subject, self.has_plural_subject)
        return *(words if is_stranded else words[:-1]), *self.tail

    def negated(self) -> "Clause":
        if self.subject or self.verb == "either" or self.rest[:1] == ("not",):
            return Clause("is", ("not", "something", *self.relative()), is_open=True)
        verb, *rest = self.inverted(("not",))
        return Clause(str(verb), tuple(rest), is_open=self.is_open, base="do" if verb == "did" else "")


def _plural_verb(verb: str) -> str:
    return {"is": "are", "was": "were", "does": "do"}.get(verb) or singular(verb)


def inflected(noun: Tokens, many: bool | None) -> Tokens:
    """None leaves it as it is. So does a name within it."""
    is_fixed = many is None or any(isinstance(word, int) for word in noun)
    return noun if is_fixed else inflect(noun, many)


def joined(parts: list[Tokens], conjunction: str = "and") -> Tokens:
    return tuple(token for part in parts for token in (conjunction, *part))[1:]


def coordinated(clauses: list[Clause], parts: list[Tokens]) -> Tokens:
    """Joins the clauses' forms, the open ones last and each set off from the one before."""
    order = sorted(range(len(clauses)), key=lambda index: (clauses[index].is_open, len(parts[index])))
    tokens = parts[order[0]] if order else ()
    for before, index in zip(order, order[1:]):
        tokens += ((",", "and", "also") if clauses[before].is_open else ("and",)) + parts[index]
    return tokens
