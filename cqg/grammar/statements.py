"""The patterns of a Wikidata statement: its property's own, and those that its qualifiers bring to any property."""

from collections.abc import Iterator, Mapping

from cqg import english
from cqg.english import Words
from cqg.grammar.notation import ADJUNCT, DOING, FACT, NOUN, STATEMENT, VALUE_NOUN, Pattern, Spot

# What each way of saying a qualifier costs, where the property has no phrase that holds it.
SHARED, AS_ADJUNCT, BY_ROLE, BY_CLAUSE = 1, 2, 3, 4


def statement_patterns(
    own: tuple[Pattern, ...], qualifiers: Mapping[str, tuple[Pattern, ...]], asked: str, asked_noun: Words
) -> tuple[Pattern, ...]:
    """`qualifiers` has the shared patterns of each, by its role. `asked` is the role of one to ask for, if any."""
    plain = [pattern for pattern in own if pattern.mark == STATEMENT and pattern.spots.keys() == {"s", "o"}]
    patterns = list(own)
    for role, shared in qualifiers.items():
        patterns += _of_qualifier(role, shared, own, plain)
    # Where the value is not asked about, "has a population" says all.
    if named := next((pattern for pattern in plain if pattern.noun and pattern.about == "o"), None):
        having = named.as_statement((Spot("s"), "has", "a", *named.noun), SHARED)
        having.only, having.is_past = "", False
        plain.append(having)
        patterns.append(having)
    if asked:
        patterns += _asking_for(asked, asked_noun, plain, patterns)
    return tuple(patterns)


def _of_qualifier(
    role: str, shared: tuple[Pattern, ...], own: tuple[Pattern, ...], plain: list[Pattern]
) -> Iterator[Pattern]:
    """The property's own noun or adjunct for a qualifier wins over the shared ones."""
    has_noun = any(pattern.mark == NOUN and pattern.about == role and not pattern.spots for pattern in own)
    has_adjunct = any(pattern.mark == ADJUNCT and role in pattern.spots for pattern in own)
    for pattern in shared:
        if pattern.mark == NOUN:
            if pattern.about and (pattern.spots or not has_noun):
                yield pattern
        elif pattern.mark == ADJUNCT:
            if not has_adjunct:
                yield pattern
        else:
            yield from _filled(pattern, plain)


def _filled(pattern: Pattern, plain: list[Pattern]) -> Iterator[Pattern]:
    """A shared pattern, with a few of the property's own phrases in its blank."""
    blank = next((word for word in pattern.words if word in (DOING, FACT, VALUE_NOUN)), None)
    if not isinstance(blank, str):
        yield pattern.dearer(SHARED)
        return
    at = pattern.words.index(blank)
    for own, filling in [(own, filling) for own in plain if (filling := _filling(blank, own))][:2]:
        words = (*pattern.words[:at], *filling, *pattern.words[at + 1 :])
        filled = pattern.reworded(words, own.cost + SHARED)
        filled.is_loose = pattern.is_loose or own.is_loose
        yield filled


def _filling(blank: str, own: Pattern) -> tuple[str | Spot, ...]:
    """Empty where the phrase does not suit the blank."""
    if own.only:
        return ()
    if blank == VALUE_NOUN:
        return own.noun if own.about == "o" else ()
    if blank == FACT:
        return own.words[0], *own.adverb, str(own.words[1]).partition("/")[0], *own.words[2:]
    if own.about != "s" or own.is_past:
        return ()
    return english.conjugate(english.base_form(str(own.words[1])), "gerund"), *own.words[2:]


def _asking_for(role: str, noun: Words, plain: list[Pattern], patterns: list[Pattern]) -> list[Pattern]:
    """Statements that hold a qualifier, where the phrases may only add it as an adjunct or not at all."""
    adjuncts = [own for own in patterns if own.mark == ADJUNCT and role in own.spots and _can_be_asked(own)]
    opening: tuple[str | Spot, ...] = (Spot(role), "is", "the", *noun)
    found = []
    for own in [own for own in plain if not own.only]:
        for adjunct in adjuncts:
            whole = own.as_statement((*own.words, *adjunct.words), AS_ADJUNCT)
            whole.is_loose = own.is_loose or adjunct.is_loose
            found.append(whole)
        ways = [((*opening, "when", *_filling(FACT, own)), BY_CLAUSE)]
        if value_noun := _filling(VALUE_NOUN, own):
            words = (*opening, "for", Spot("s"), "'s", *value_noun)
            ways = [((*words, Spot("o", takes="name")), BY_ROLE), (words, BY_ROLE), *ways]
        for wording, cost in ways:
            found.append(own.as_statement(wording, cost))
            found[-1].adverb = ()
    return found


def _can_be_asked(adjunct: Pattern) -> bool:
    """As "for {P1686}" can: "What did Ada win it for?" """
    return len(adjunct.words) == 1 or (len(adjunct.words) == 2 and adjunct.words[0] in english.PREPOSITIONS)
