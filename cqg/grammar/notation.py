"""The notation in which a schema gives phrases for its predicates and types. docs/graphs.md explains it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Final

from cqg import english
from cqg.english import ARTICLES, PREPOSITIONS
from cqg.grammar.template import QUOTE

# The marks of the kinds of phrase.
STATEMENT: Final = ""
MODIFIER: Final = "~"
PREMODIFIER: Final = "<"
IDIOM: Final = "?"
OPEN_IDIOM: Final = "?+"
ADJUNCT: Final = "+"
NOUN: Final = "="
SCALE: Final = "^"

LOOSE: Final = "* "
STIFF: Final = "% "
LABEL: Final = "<label>"  # stands for the label of the predicate, or of the one that leads into the mediator
DOING: Final = "<doing>"  # stands for each of a statement's own phrases, from its verb on: "playing for {o}"
FACT: Final = "<fact>"  # stands for each of those phrases whole: "{s} plays for {o}"
VALUE_NOUN: Final = "<role>"  # stands for what a statement's value is to its subject: "team"
RANK: Final = "rank"  # in an idiom, the place of "first" or "last"
CLASS, CLASSES = "class", "classes"  # in an idiom, the place of the answer's class
BESIDE_ROLES: Final = frozenset((RANK, CLASS, CLASSES))  # the places that an idiom may have beside its fact's roles
ADVERB: Final = re.compile(
    r"once|first|last|also|often|\w+(?<!pp)(?<!re)(?<!ip)ly"
)  # not "supply", "rely" or "multiply"
# An idiom that has none of these is a few words for a search box.
ASKING: Final = english.WH_WORDS | english.word_set("how how_many why")
COMMAND_VERBS: Final = english.word_set("name list give tell find show")
OPENINGS: Final = COMMAND_VERBS | english.AUXILIARIES | {"can"}
NAMING_WORDS: Final = ARTICLES | {"named", "called", QUOTE}
MAX_ALTERNATIVES: Final = 64  # of one phrase
ALTERNATIVES: Final = re.compile(r"\(([^()]*)\)")
ROLE: Final = re.compile(r"\{(\w*)[!^*]?(?:=([^}]*))?\}")
SPOT: Final = re.compile(r'(?:\[(\w+)\] )?("?)\{(\w*)([!^*]?)(?:=([^}]*))?\}("?)')
SIGNS: Final = {"^": "rank", "*": "adjective"}
STRAY: Final = re.compile(r"[{}()|]")
STATEMENT_START: Final = re.compile(r"(\{\w+\}|people|they) [^\W\d]")
PHRASE: Final = re.compile(r"(?:(?:\{(\w+)\} )?([=+~<:^]|\?\+?) )?(.+)")


class Spot:
    """Where a pattern takes a role."""

    def __init__(self, role: str, preposition: str = "", takes: str = "anything") -> None:
        self.role = role
        self.preposition = preposition  # in brackets: "where", "when" or a comparison can take its place
        self.takes = takes  # or "name", "amount", "rank", "adjective", or "=" and the words that it stands for


class Pattern:
    """One way through a phrase's alternatives."""

    def __init__(
        self,
        key: str,
        mark: str,
        only: str,
        about: str,
        words: tuple[str | Spot, ...],
        spots: dict[str, Spot],
        noun: tuple[str | Spot, ...] = (),
        is_past: bool = False,
        adverb: tuple[str, ...] = (),
        is_loose: bool = False,
        is_terse: bool = False,
        cost: int = 0,
    ) -> None:
        self.key = key  # tells it from all others
        self.mark = mark
        self.only = only  # the one role that it can be used for, if any
        self.about = about  # a statement's subject, or the role before the mark
        self.words = words
        self.spots = spots
        self.noun = noun  # of a statement such as "{o} is the capital of {s}"
        self.is_past = is_past
        self.adverb = adverb  # before the verb
        self.is_loose = is_loose  # it is as vague as people are, and so never the first question
        self.is_stiff = False  # it is only ever the first question, for a style to choose
        self.is_terse = is_terse  # it is no sentence: "{s} time zone"
        self.cost = cost  # of a last resort

    def suits(self, is_draw: bool) -> bool:
        return not (self.is_stiff if is_draw else self.is_loose)

    def dearer(self, cost: int) -> Pattern:
        """A copy that costs so much more."""
        pattern = Pattern(
            self.key,
            self.mark,
            self.only,
            self.about,
            self.words,
            self.spots,
            self.noun,
            self.is_past,
            self.adverb,
            self.is_loose,
            self.is_terse,
            self.cost + cost,
        )
        pattern.is_stiff = self.is_stiff
        return pattern

    def reworded(self, words: tuple[str | Spot, ...], cost: int = 0) -> Pattern:
        """A copy with other words, that costs so much more."""
        pattern = self.dearer(cost)
        pattern.key = " ".join([word if isinstance(word, str) else f"{{{word.role}}}" for word in words])
        pattern.words, pattern.spots = words, {word.role: word for word in words if isinstance(word, Spot)}
        return pattern

    def as_statement(self, words: tuple[str | Spot, ...], cost: int) -> Pattern:
        """As `reworded`, where the words have another subject and no longer call it by a noun."""
        pattern, subject = self.reworded(words, cost), words[0]
        pattern.about, pattern.noun = subject.role if isinstance(subject, Spot) else "", ()
        return pattern


def _spelled_out(text: str) -> Iterator[str]:
    if found := ALTERNATIVES.search(text):
        for alternative in found[1].split("|"):
            yield from _spelled_out(text[: found.start()] + alternative + text[found.end() :])
    else:
        yield " ".join(text.split())


@lru_cache(1 << 14)
def read_phrase(written: str) -> tuple[Pattern, ...]:
    """Raises ValueError."""
    patterns: list[Pattern] = []
    for text in _spelled_out(written.removeprefix(LOOSE).removeprefix(STIFF)):
        found = PHRASE.fullmatch(text)
        if not found or len(patterns) == MAX_ALTERNATIVES:
            raise ValueError(f"the phrase {written!r} is empty or has more than {MAX_ALTERNATIVES} alternatives")
        about, mark, body = found[1] or "", found[2] or "", found[3]
        if problem := _problem(about, mark, body):
            raise ValueError(f"the phrase {written!r} {problem}")
        patterns.append(_pattern(about.lower(), mark, body, written.startswith(LOOSE)))
        patterns[-1].is_stiff = written.startswith(STIFF)
    return tuple(patterns)


def _problem(about: str, mark: str, body: str) -> str:
    roles = [role for role, _ in ROLE.findall(body)]
    if about and mark != ":":
        roles.append(about)
    if STRAY.search(ROLE.sub("", body)) or len(set(roles)) < len(roles):
        return "has a stray bracket or bar, or a role twice"
    if mark != NOUN and (not roles or "" in roles or (mark not in (STATEMENT, ADJUNCT) and not about)):
        return "lacks a role, such as {s} or {o}"
    if mark in (STATEMENT, ":") and not STATEMENT_START.match(body):
        return "does not begin with a role and its verb"
    if mark == SCALE and body.count(",") != 3:
        return "needs four forms, such as: taller, tallest, shorter, shortest"
    return ""


@lru_cache(1 << 14)
def _tokens(text: str) -> list[str]:
    return english.tokenize(text)


def _words(mark: str, body: str) -> list[str | Spot]:
    words: list[str | Spot] = []
    start = 0
    for found in SPOT.finditer(body):
        words += _tokens(body[start : found.start()])
        start = found.end()
        preposition, opening, role, sign, meaning, closing = found.groups("")
        if opening or closing:
            words.append(QUOTE)
        is_name = sign == "!" or mark == PREMODIFIER or _asks_for_name(words)
        takes = f"={meaning.lower()}" if meaning else SIGNS.get(sign) or ("name" if is_name else "anything")
        words.append(Spot(role.lower(), preposition, takes))
    words += _tokens(body[start:])
    for at, word in enumerate(words):
        if at and isinstance(word, Spot) and word.takes == "anything" and _starts_with_plural(words[at + 1 : at + 3]):
            words[at] = Spot(word.role, word.preposition, "amount")
    return words


def _asks_for_name(words: list[str | Spot]) -> bool:
    """Whether only a name can follow, as after "called" or "{s} 's child"."""
    if not words:
        return False
    return words[-1] in NAMING_WORDS or (words[-2:-1] == ["'s"] and words[-1] not in PREPOSITIONS)


def _starts_with_plural(words: list[str | Spot]) -> bool:
    """As what follows the number in "{o} hotel rooms" does."""
    for word in words:
        if not isinstance(word, str) or word in PREPOSITIONS or word == "'s":
            return False
        if english.is_plural(word):
            return True
    return False


def _pattern(about: str, mark: str, body: str, is_loose: bool) -> Pattern:
    key = f"{mark} {about} {body}".strip()
    if mark == SCALE:
        return Pattern(key, mark, about, about, tuple(form.strip() for form in body.split(",")), {}, is_loose=is_loose)
    words = _words(mark, body)
    spots = {word.role: word for word in words if isinstance(word, Spot)}
    is_loose = is_loose or any(spot.takes == "adjective" for spot in spots.values())  # the name is not in it
    if mark not in (STATEMENT, ":"):
        is_past = "did" in words or "was" in words
        is_terse = mark in (IDIOM, OPEN_IDIOM) and ASKING.isdisjoint(words) and words[0] not in OPENINGS
        is_loose = is_loose or is_terse or (mark == IDIOM and words[0] in COMMAND_VERBS)
        return Pattern(key, mark, about, about, tuple(words), spots, (), is_past, (), is_loose, is_terse)
    adverb = (str(words.pop(1)),) if len(words) > 3 and isinstance(words[1], str) and ADVERB.fullmatch(words[1]) else ()
    if len(words) < 3 or not isinstance(verb := words[1], str):
        raise ValueError(f"the phrase {key!r} lacks its verb or its second role")
    is_role = verb in ("is", "was") and len(words) > 5 and words[2] in ARTICLES and isinstance(words[-1], Spot)
    noun = tuple(words[3:-2]) if is_role and words[-2] in PREPOSITIONS else ()
    subject = words[0].role if isinstance(words[0], Spot) else ""
    return Pattern(
        key, STATEMENT, about, subject, tuple(words), spots, noun, verb == "was" or "/" in verb, adverb, is_loose
    )
