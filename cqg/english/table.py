"""Looks words up in words.txt, which build.py writes.

A line holds a word, its parts of speech, and then any flags and `key=value` fields. The lines are sorted, so a look-up
bisects them and nothing is parsed in advance.
"""

import os
from bisect import bisect
from functools import cache, lru_cache
from typing import NamedTuple

PATH = os.path.join(os.path.dirname(__file__), "words.txt")
NOUN, VERB, ADJECTIVE, ADVERB = "n", "v", "a", "r"
NO_PARTS = "-"  # of a word that is only an irregular form of another


class Entry(NamedTuple):
    """What is known of a word. A form is empty where the regular rule gives it."""

    parts: str = ""  # its parts of speech, commonest first
    is_mass: bool = False  # a noun with no plural and no "a"
    is_person: bool = False  # a noun that only people can be
    is_transitive: bool = False  # a verb that usually takes an object
    is_intransitive: bool = False  # a verb that hardly ever does
    is_rare_verb: bool = False  # a noun that is seldom used as a verb: "club"
    doubles: bool = False  # a verb that doubles its last letter: "stopped"
    plural: str = ""
    singular: str = ""  # of an irregular plural
    present: str = ""
    past: str = ""
    participle: str = ""  # where it differs from the past
    gerund: str = ""
    base: str = ""  # of an irregular form of a verb
    does: str = ""  # the verb of an agent noun: "found" for "founder"
    event: str = ""  # the verb of an event noun: "publish" for "publication"
    scale: str = ""  # of a measure, with commas between: "deep,deeper,deepest,shallower,shallowest"


FLAGS = {
    "M": "is_mass",
    "P": "is_person",
    "T": "is_transitive",
    "I": "is_intransitive",
    "R": "is_rare_verb",
    "D": "doubles",
}
KEYS = {
    "p": "plural",
    "s": "singular",
    "3": "present",
    "d": "past",
    "n": "participle",
    "g": "gerund",
    "b": "base",
    "v": "does",
    "e": "event",
    "a": "scale",
}
UNKNOWN = Entry()


def write_line(word: str, entry: Entry) -> str:
    fields = [word, entry.parts or NO_PARTS]
    fields += [flag for flag, name in FLAGS.items() if getattr(entry, name)]
    fields += [f"{key}={getattr(entry, name)}" for key, name in KEYS.items() if getattr(entry, name)]
    return " ".join(fields) + "\n"


def _read_line(line: str) -> Entry:
    _, parts, *fields = line.split()
    values: dict = {"parts": parts.replace(NO_PARTS, "")}
    for field in fields:
        if field in FLAGS:
            values[FLAGS[field]] = True
        else:
            key, value = field.split("=")
            values[KEYS[key]] = value
    return Entry(**values)


@cache
def _lines() -> list[str]:
    with open(PATH, encoding="ascii") as file:
        return file.read().splitlines()


@lru_cache(1 << 16)
def look_up(word: str) -> Entry:
    """The entry of a word in lower case, or UNKNOWN."""
    lines, start = _lines(), word + " "
    at = bisect(lines, start)
    return _read_line(lines[at]) if word.isalpha() and at < len(lines) and lines[at].startswith(start) else UNKNOWN
