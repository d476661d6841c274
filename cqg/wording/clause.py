"""One thing that is said about a node, in each form that a sentence may need."""

from dataclasses import dataclass, replace

from cqg.wording.english import singular
from cqg.wording.template import Tokens


@dataclass(frozen=True)
class Clause:
    """`verb` is in the third person singular. With a `subject`, the node is the verb's object."""

    verb: str
    rest: Tokens
    subject: Tokens = ()
    is_open: bool = False  # it ends in clauses of its own, which would swallow whatever follows
    noun: tuple[str, ...] = ()  # the node "is the `noun` of `owner`"
    owner: Tokens = ()
    whose: Tokens = ()  # a shorter relative form: "whose director is X"

    def predicate(self, many: bool = False) -> Tokens:
        if self.subject:
            return *(("are", "things") if many else ("is", "something")), *self.relative()
        if not many:
            return self.verb, *self.rest
        rest = tuple("their" if token == "its" and not self.is_open else token for token in self.rest)
        if self.verb == "either":
            verbs = {at for at, before in enumerate(("or", *rest)) if before == "or"}
            return "either", *(
                {"is": "are", "has": "have"}.get(str(t), t) if at in verbs else t for at, t in enumerate(rest)
            )
        return _plural_verb(self.verb), *rest

    def relative(self, many: bool = False) -> Tokens:
        return self.whose or (
            "that",
            *((*self.subject, self.verb, *self.rest) if self.subject else self.predicate(many)),
        )

    def inverted(self, subject: Tokens) -> Tokens:
        """With the verb first: "is X part of", "does X work for"."""
        if self.verb in ("is", "was"):
            return self.verb, *subject, *self.rest
        if self.verb.endswith("s"):
            return "does", *subject, singular(self.verb), *self.rest
        return "has", *subject, self.verb, *self.rest

    def negated(self) -> "Clause":
        if self.subject or self.verb == "either" or self.rest[:1] == ("not",):
            return Clause("is", ("not", "something", *self.relative()), is_open=True)
        verb, *rest = self.inverted(("not",))
        return replace(self, verb=str(verb), rest=tuple(rest), noun=(), whose=())


def _plural_verb(verb: str) -> str:
    return {"is": "are", "was": "were", "does": "do"}.get(verb) or singular(verb)


def joined(parts: list[Tokens], conjunction: str = "and") -> Tokens:
    return tuple(token for part in parts for token in (conjunction, *part))[1:]


def coordinated(clauses: list[Clause], parts: list[Tokens]) -> Tokens:
    """Joins the clauses' forms, the open ones last and each set off from the one before."""
    order = sorted(range(len(clauses)), key=lambda index: (clauses[index].is_open, len(parts[index])))
    tokens = parts[order[0]] if order else ()
    for before, index in zip(order, order[1:]):
        tokens += ((",", "and", "also") if clauses[before].is_open else ("and",)) + parts[index]
    return tokens
