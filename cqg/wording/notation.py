"""The notation in which a schema gives phrases for its predicates and types. docs/graphs.md explains it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

MAX_ALTERNATIVES = 64  # of one phrase
ALTERNATIVES = re.compile(r"\(([^()]*)\)")
ROLE = re.compile(r"\{(\w*)[!^]?(?:=([^}]*))?\}")
PHRASE = re.compile(r"(?:(?:\{(\w+)\} )?([=+~<:]|\?\+?) )?(.+)")


class Phrase(NamedTuple):
    mark: str  # "" for a statement
    about: str  # the role before the mark
    text: str


def _spelled_out(text: str) -> Iterator[str]:
    if found := ALTERNATIVES.search(text):
        for alternative in found[1].split("|"):
            yield from _spelled_out(text[: found.start()] + alternative + text[found.end() :])
    else:
        yield " ".join(text.split())


@lru_cache(1 << 14)
def read_phrase(written: str) -> tuple[Phrase, ...]:
    """One phrase for each way through the alternatives. Raises ValueError."""
    phrases: list[Phrase] = []
    for text in _spelled_out(written):
        found = PHRASE.fullmatch(text)
        if not found or len(phrases) == MAX_ALTERNATIVES:
            raise ValueError(f"the phrase {written!r} is empty or has more than {MAX_ALTERNATIVES} alternatives")
        phrase = Phrase(found[2] or "", found[1] or "", found[3])
        roles = [role for role, _ in ROLE.findall(phrase.text)]
        roles += [phrase.about] * (phrase.mark != ":" and bool(phrase.about))
        if re.search(r"[{}()|]", ROLE.sub("", phrase.text)) or len(set(roles)) < len(roles):
            raise ValueError(f"the phrase {written!r} has a stray bracket or bar, or a role twice")
        if phrase.mark != "=" and (not roles or "" in roles or (phrase.mark not in ("", "+") and not phrase.about)):
            raise ValueError(f"the phrase {written!r} lacks a role, such as {{s}} or {{o}}")
        if phrase.mark in ":" and not re.match(r"(\{\w+\}|people|they) [a-z]", phrase.text):
            raise ValueError(f"the phrase {written!r} does not begin with a role and its verb")
        phrases.append(phrase)
    return tuple(phrases)
