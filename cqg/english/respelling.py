"""Other ways to write a name or a value. A template holds a token before the slot, and the text then decides."""

import re
from collections.abc import Callable
from functools import cache
from operator import methodcaller
from pathlib import Path
from typing import Final

ADJECTIVE: Final = "<adjective>"  # "German" for Germany
LANGUAGE: Final = "<language>"  # "German" for German Language
DAY_FIRST, ISO_DATE = "<day first>", "<iso date>"
IN_GROUPS, IN_WORDS = "<in groups>", "<in words>"  # "2,500,000" and "2.5 million"
MONTHS: Final = "January February March April May June July August September October November December".split()  # noqa: SIM905
DATE: Final = re.compile(rf"(?P<month>{'|'.join(MONTHS)}) (?P<day>\d\d?), (?P<year>\d{{4}})")
LARGE_NUMBER: Final = re.compile(r"[1-9]\d{4,14}")  # smaller ones may be years
POWERS: Final = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"))


@cache
def country_adjectives() -> dict[str, str]:
    lines = Path(__file__).with_name("countries.txt").read_text(encoding="utf-8").splitlines()
    return {name: line.partition(": ")[0] for line in lines for name in line.partition(": ")[2].split("; ")}


def _language(name: str) -> str:
    """Longer names keep the word: "American Sign Language"."""
    first, _, last = name.partition(" ")
    return first if last in ("language", "Language") and first not in ("Sign", "The") and first.istitle() else name


def _day_first(text: str) -> str:
    date = DATE.fullmatch(text)
    return f"{date['day']} {date['month']} {date['year']}" if date else text


def _iso_date(text: str) -> str:
    date = DATE.fullmatch(text)
    return f"{date['year']}-{MONTHS.index(date['month']) + 1:02}-{date['day']:0>2}" if date else text


def _in_groups(text: str) -> str:
    return f"{int(text):,}" if LARGE_NUMBER.fullmatch(text) else text


def _in_words(text: str) -> str:
    number = int(text) if LARGE_NUMBER.fullmatch(text) else 0
    for power, word in POWERS:
        if number >= power and number % (power // 10) == 0:
            return f"{number / power:g} {word}"
    return _in_groups(text)


RESPELLINGS: dict[str, Callable[[str], str]] = {
    ADJECTIVE: lambda name: country_adjectives()[name],
    LANGUAGE: _language,
    DAY_FIRST: _day_first,
    ISO_DATE: _iso_date,
    IN_GROUPS: _in_groups,
    IN_WORDS: _in_words,
}
# A phrase may put one of these nouns after a name that already ends in it: "has {o} hair".
ECHOES: dict[str, Callable[[str], str]] = {
    noun: methodcaller("removesuffix", " " + noun) for noun in ("hair", "eyes", "newspaper", "beer", "architecture")
}
