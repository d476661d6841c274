"""Word order and agreement: the parts of a clause in each of its forms, and how an element ends."""

from typing import Final

from cqg import english
from cqg.grammar.syntax import (
    BE,
    Alternatives,
    Clause,
    Closed,
    Coordination,
    Ending,
    Form,
    FormKind,
    NounPhrase,
    Once,
    Part,
    Parts,
    Pronoun,
    Text,
)

PLURALS: Final = {"is": "are", "was": "were", "does": "do", "has": "have"}
FINITE: Final = ("that", "bare", "whose", "where", "in which")


def is_plural(part: Part) -> bool:
    if type(part) is Closed:
        return is_plural(part.part)
    return bool(getattr(part, "is_plural", False))


def is_perfect(clause: Clause) -> bool:
    first = clause.rest[0] if clause.rest else None
    return clause.verb == "has" and type(first) is str and english.is_participle(first)


def relative_forms(clause: Clause, may_be_bare: bool = False) -> list[FormKind]:
    """Those in which a clause can follow a noun, the plainest first."""
    if clause.gap:
        placed: list[FormKind] = ["where", "in which"] if clause.gap.wh else []
        return [*placed, "that", "bare"] if may_be_bare and not placed and clause.verb not in BE else [*placed, "that"]
    forms: list[FormKind] = ["whose", "that"] if clause.whose else ["that"]
    first = clause.rest[0] if clause.rest and not clause.role and not clause.is_negated else None
    is_state = type(first) is str and (first in english.PREPOSITIONS or english.is_participle(first))
    has_attribute = clause.verb == "has" and first is not None and not (is_perfect(clause) or clause.adverb)
    return [*forms, "short"] if (clause.verb in BE and is_state) or has_attribute else forms


def _finite(clause: Clause, many: bool) -> Parts:
    if clause.is_negated:
        auxiliary, *rest = _split(clause, many)
        return auxiliary, "not", *rest
    verb = clause.verb
    if many and not clause.base:
        verb = PLURALS.get(verb) or english.base_form(verb)
    return (verb, *clause.adverb) if verb in BE else (*clause.adverb, verb)


def _split(clause: Clause, many: bool) -> Parts:
    """The verb as an auxiliary and what follows the subject or "not"."""
    if clause.base:
        return "did", *clause.adverb, clause.base
    if clause.verb in BE or is_perfect(clause):
        return PLURALS[clause.verb] if many and clause.verb in PLURALS else clause.verb, *clause.adverb
    return "do" if many else "does", *clause.adverb, english.base_form(clause.verb)


def _inverted(clause: Clause, subject: Part) -> Parts:
    auxiliary, *rest = _split(clause, is_plural(subject))
    return (auxiliary, subject, "not", *rest) if clause.is_negated else (auxiliary, subject, *rest)


def _of_many(part: Part) -> Part:
    """A modifier, for its noun in the plural."""
    if type(part) is Form:
        return part.but(is_plural=True)
    if type(part) is Text:
        return Text(tuple(map(_of_many, part.parts)), part.says, part.is_plural, part.is_clause)
    if type(part) is Coordination:
        return Coordination(part.conjunction, tuple(map(_of_many, part.parts)), part.is_top, part.has_commas)
    return part


def _after_verb(clause: Clause, many: bool, is_person: bool) -> Parts:
    parts = clause.rest
    if role := clause.role:
        if many:
            determiner = () if role.determiner in (("a",), ("an",)) else role.determiner
            role = role.but(is_plural=True, determiner=determiner, modifiers=tuple(map(_of_many, role.modifiers)))
        parts = role, *parts
    return _with_pronouns(parts, many or is_person)


def _with_pronouns(parts: Parts, are_they: bool) -> Parts:
    return tuple([("their" if are_they else "its") if part is Pronoun.POSSESSIVE else part for part in parts])


def parts_of(form: Form) -> Parts:
    clause, kind, many = form.clause, form.kind, form.is_plural
    if clause.gap:
        return _around_gap(form)
    if kind == "whose":
        return "whose", *clause.whose
    if clause.verb in ("either", "optionally"):
        body: Parts = (_alternatives(clause.rest[0], form),)
        return body if kind == "predicate" else ("who" if form.is_person else "that", *body)
    if kind == "inverted":
        return *_inverted(clause, form.subject), *_after_verb(clause, is_plural(form.subject), form.is_person)
    rest = _after_verb(clause, many, form.is_person)
    if kind == "short":
        return (*clause.adverb, *rest) if clause.verb in BE else ("with", *rest)
    pronoun = ("who" if form.is_person else "that",) if kind == "that" else ()
    return *pronoun, *_finite(clause, many), *rest


def _alternatives(alternatives: Alternatives, form: Form) -> Part:
    branches: list[Part] = []
    for branch in alternatives.branches:
        joined = Coordination("and", tuple(Form(own, "predicate", form.is_plural, form.is_person) for own in branch))
        # Else a last "and" could be taken to stand outside the alternatives.
        marked = ("both", joined) if len(branch) == 2 else ("(", joined, ")")
        branches.append(Text(marked) if len(branch) > 1 else joined)
    return Coordination("or", (Text((alternatives.adverb, branches[0])), *branches[1:]))


def _around_gap(form: Form) -> Parts:
    clause, kind, gap = form.clause, form.kind, form.clause.gap
    assert gap
    many = is_plural(clause.subject)
    tail = _with_pronouns(clause.tail, many)
    rest, preposition = _after_verb(clause, many, False), (gap.preposition,) if gap.preposition else ()
    if kind in ("asked", "fronted", "inverted"):
        middle = () if kind == "fronted" else (*preposition, form.subject) if kind == "inverted" else preposition
        return *_inverted(clause, clause.subject), *rest, *middle, *tail
    start = clause.subject, *_finite(clause, many), *rest
    if kind == "echo":
        return *start, *preposition, form.subject
    if kind in ("where", "in which"):
        return *((gap.wh,) if kind == "where" else (gap.preposition, "which")), *start, *tail
    relative = *start, *preposition, *tail
    if kind == "predicate":
        someone = (
            ("are", "people" if form.is_person else "things")
            if form.is_plural
            else ("is", "someone" if form.is_person else "something")
        )
        return *someone, "that", *relative
    return relative if kind == "bare" else ("that", *relative)


def ending(part: Part) -> Ending:
    kind = type(part)
    if kind is Text:
        return Ending.CLAUSE if part.is_clause else ending(part.parts[-1]) if part.parts else Ending.CLOSED
    if kind is NounPhrase:
        last = (part.modifiers or part.complement or (None,))[-1]
        return max(Ending.NOUN, ending(last))
    if kind is Form:
        is_open = part.kind in FINITE or part.clause.verb in ("either", "optionally")
        if is_open or (part.clause.gap and part.kind == "predicate"):
            return Ending.CLAUSE
        return ending(parts_of(part)[-1])
    if kind is Coordination:
        return ending(part.parts[-1])
    return ending(part.full) if kind is Once else Ending.CLOSED


def inner_ending(form: Part) -> Ending:
    """As `ending`, but for what lies within a relative clause, whose own level a further clause may share."""
    if type(form) is not Form or form.clause.verb in ("either", "optionally"):
        return ending(form)
    return ending(parts_of(form)[-1])
