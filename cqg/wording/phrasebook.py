"""A schema's phrases as patterns, and the patterns that belong to a relation, a mediator or a type."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from cqg.graph import Relation, Schema
from cqg.wording import english
from cqg.wording.english import ARTICLES, PREPOSITIONS
from cqg.wording.notation import ROLE, Phrase, read_phrase
from cqg.wording.template import QUOTE

STATEMENT, MODIFIER, PREMODIFIER, IDIOM, OPEN_IDIOM, ADJUNCT, NOUN = "", "~", "<", "?", "?+", "+", "="
ANY_MEDIATOR = "*"  # the key of the adjuncts that all mediators share
LABEL = "<label>"  # stands for the label of the predicate, or of the one that leads into the mediator
RANK = "rank"  # in an idiom, the place of "first" or "last"
ADVERBS = english.word_set("once formerly first partially mainly regularly")
NAMING_WORDS = ARTICLES | {"named", "called", QUOTE}
KEPT = 1 << 14


class Spot(NamedTuple):
    """Where a pattern takes a role."""

    role: str
    preposition: str  # in brackets: "where", "when" or a comparison can take its place
    takes: str  # "anything", "name", "amount", "rank", or "=" and the wording entity that it stands for


class Pattern(NamedTuple):
    key: str  # tells it from all others
    mark: str
    only: str  # the one role that it can be used for, if any
    about: str  # a statement's subject, or the role before the mark
    words: tuple[str | Spot, ...]
    spots: dict[str, Spot]
    noun: tuple[str | Spot, ...]  # of a statement such as "{o} is the capital of {s}"
    is_past: bool
    adverb: tuple[str, ...]  # before the verb


@lru_cache(KEPT)
def _pattern(phrase: Phrase) -> Pattern:
    key, only = " ".join(phrase).strip(), phrase.about.lower()
    phrase = phrase._replace(mark=STATEMENT, about="") if phrase.mark == ":" else phrase
    words: list[str | Spot] = []
    for part in re.split(r"((?:\[\w+\] )?\"?\{[^}]*\}\"?)", phrase.text):
        if not (found := ROLE.search(part)):
            words += english.tokenize(part)
            continue
        words += [QUOTE] * ('"' in part)
        is_name = "!" in part or phrase.mark == PREMODIFIER or (bool(words) and words[-1] in NAMING_WORDS)
        takes = f"={found[2].lower()}" if found[2] else "rank" if "^" in part else "name" if is_name else "anything"
        words.append(Spot(found[1].lower(), part[1 : part.find("]")] if "[" in part else "", takes))
    adverb = (str(words.pop(1)),) if phrase.mark == STATEMENT and words[1] in ADVERBS else ()
    if phrase.mark == STATEMENT and (len(words) < 3 or not isinstance(words[1], str)):
        raise ValueError(f"the phrase {key!r} lacks its verb or its second role")
    for at, word in enumerate(words):
        following = takewhile(lambda after: isinstance(after, str) and after not in PREPOSITIONS, words[at + 1 :][:2])
        if at and isinstance(word, Spot) and word.takes == "anything" and any(map(english.is_plural, following)):
            words[at] = word._replace(takes="amount")
    spots = {word.role: word for word in words if isinstance(word, Spot)}
    about, verb = phrase.about.lower(), words[1] if phrase.mark == STATEMENT else ""
    if phrase.mark == STATEMENT and isinstance(words[0], Spot):
        about = words[0].role
    is_role = verb in ("is", "was") and len(words) > 5 and words[2] in ARTICLES and isinstance(words[-1], Spot)
    noun = tuple(words[3:-2]) if is_role and words[-2] in PREPOSITIONS else ()
    is_past = verb == "was" or "/" in verb or (phrase.mark != STATEMENT and not {"did", "was"}.isdisjoint(words))
    return Pattern(key, phrase.mark, only, about, tuple(words), spots, noun, is_past, adverb)


def role_in_mediator(relation: Relation, leads_in: bool) -> str:
    """The role of a row's other end. It is "s" where the predicate leads into the mediator and has no inverse."""
    key = relation.predicate if relation.inverted == leads_in else relation.inverse
    return re.split("[./#:]", key)[-1].lower() or "s"


def cased_words(phrases: Iterable[Iterable[str]]) -> dict[str, str]:
    """The words that the phrases write with capitals."""
    text = ROLE.sub("", " ".join(phrase for own in phrases for phrase in own))
    return {word.lower(): word for word in re.findall(r"\b\w*[A-Z][\w-]*", text)}


class Phrasebook:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.patterns = lru_cache(KEPT)(self._patterns)
        self.of_relation = lru_cache(KEPT)(self._of_relation)
        self.of_mediator = lru_cache(KEPT)(self._of_mediator)
        # For each way in which a relation is used, a table in which the grammar notes the patterns that fit.
        self.fitted: Callable[[Hashable], dict[Hashable, list[Pattern]]] = lru_cache(KEPT)(lambda outline: {})

    def _patterns(self, key: str) -> tuple[Pattern, ...]:
        return tuple(_pattern(phrase) for text in self.schema.phrases.get(key, ()) for phrase in read_phrase(text))

    def check(self, key: str) -> None:
        """Raises ValueError for phrases that could never be used."""
        phrases = self.schema.phrases[key]
        if not isinstance(phrases, list) or not all(isinstance(phrase, str) for phrase in phrases):
            raise ValueError(f"the phrases of {key} must be a list of texts")
        is_mediator = key == ANY_MEDIATOR or any(map(self.schema.is_mediator, (key, self.schema.facts(key).range)))
        for pattern in self.patterns(key):
            roles = {pattern.only, *pattern.spots} - {"", *[RANK] * (pattern.mark == IDIOM)}
            if pattern.mark == NOUN and any(pattern.spots):
                raise ValueError(f"the noun {pattern.key!r} can hold only {{}}")
            if not is_mediator and (roles - {"s", "o"} if pattern.mark == NOUN else roles != {"s", "o"}):
                raise ValueError(f"the phrase {pattern.key!r} needs just the roles {{s}} and {{o}}")

    def of_class(self, words: str) -> tuple[Pattern, ...]:
        """The nouns for a class. A predicate may have the same words for its label."""
        patterns = self.patterns(words.lower())
        return patterns if patterns and patterns[0].mark == NOUN and not patterns[0].about else ()

    def _of_relation(self, relation: Relation) -> tuple[tuple[Pattern, ...], str, str]:
        """A plain relation's patterns, with the parent's role in them and the row's own."""
        if len(relation.labels) != 1 or relation.operator or relation.kind == "class":
            return (), "", ""
        keys = (relation.predicate, False), (relation.inverse, True), (relation.labels[0].lower(), False)
        for key, is_inverse in keys:
            if any(pattern.mark != NOUN for pattern in self.patterns(key)):
                patterns = self.patterns(key)
                return (patterns, "o", "s") if relation.inverted != is_inverse else (patterns, "s", "o")
        return (), "", ""

    def _of_mediator(self, entering: Relation, leaving: tuple[Relation, ...]) -> tuple[Pattern, ...]:
        """Those of the predicates that lead into it come before those of its type."""
        into = [entering.predicate] * (not entering.inverted) + [own.predicate for own in leaving if own.inverted]
        types = [entering.node_type, *(own.parent_type for own in leaving)]
        found = [pattern for key in dict.fromkeys(into + types) for pattern in self.patterns(key)]
        return (*found, *self.patterns(ANY_MEDIATOR)) if found else ()
