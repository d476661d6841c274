"""How literals, dates and windows are written in a question."""

import re
from typing import Final

from cqg.english.respelling import MONTHS
from cqg.graph.languages import language_name

ORDINALS: Final = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
DATE_TYPES: Final = ("date", "datetime", "gyear", "gyearmonth", "datetimestamp")
DATE: Final = re.compile(
    r"(?P<year>-?\d{1,4})(?:-(?P<month>0\d|1[0-2])(?:-(?P<day>[012]\d|3[01])"
    r"(?:[T ](?P<time>\d\d:\d\d)(?P<seconds>:\d\d(?:\.\d+)?)?)?)?)?(?P<zone>Z|[+-]\d\d:\d\d)?"
)
DURATION: Final = re.compile(
    r"P(?:(?P<year>\d+)Y)?(?:(?P<month>\d+)M)?(?:(?P<day>\d+)D)?"
    r"(?:T(?:(?P<hour>\d+)H)?(?:(?P<minute>\d+)M)?(?:(?P<second>[\d.]+)S)?)?"
)
NUMBER: Final = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
TIME_KINDS: Final = ("year", "date", "now", "dates", "ago", "years ago")
AS_THEY_ARE: Final = ("count", "now", "ago", "years ago")
ESCAPES: Final = str.maketrans({"\n": "\\n", "\r": "\\r", "\t": "\\t"})


def describe_value(text: str, datatype: str) -> tuple[str, str]:
    """The kind of a literal, which is part of the shape, and its wording, which is a slot.

    `datatype` is an XSD local name in lower case, "" for a plain literal, "unit" and a unit's words, or a kind.
    """
    if datatype in AS_THEY_ARE:
        return datatype, text
    if datatype == "name" and text.strip():
        return "entity", " ".join(text.split())
    if datatype == "rank":
        return "rank", " to ".join(dict.fromkeys(ordinal(int(place)) for place in text.split()))
    if datatype == "language":
        return "language", " or ".join(map(language_name, text.split("|")))
    if datatype == "piece":
        return "piece", text.translate(ESCAPES)
    if datatype.endswith("duration") and (duration := describe_duration(text)):
        return "number", duration
    date = DATE.fullmatch(text) if datatype in DATE_TYPES or (len(text) >= 10 and text[4] == "-") else None
    if date:
        return _describe_date(date)
    if datatype != "text" and NUMBER.fullmatch(text):
        return "number", text + datatype.removeprefix("unit") if datatype.startswith("unit ") else text
    # Only quotation marks can show that a text is empty, or has spaces at its ends.
    return "text" if text and text == text.strip() else "piece", text.translate(ESCAPES)


def describe_duration(text: str) -> str:
    """ "1 year and 6 months" for P1Y6M. Empty for what is no duration."""
    found = DURATION.fullmatch(text)
    amounts = {unit: amount for unit, amount in found.groupdict().items() if amount} if found else {}
    return " and ".join(f"{amount} {unit}{'' if amount == '1' else 's'}" for unit, amount in amounts.items())


def _describe_date(date: re.Match[str]) -> tuple[str, str]:
    """A month is of the kind "year": both go with "in". There is no year 0, so XSD's 0 is 1 BC."""
    number = int(date["year"])
    year = f"{1 - number} BC" if number <= 0 else str(number)
    if not date["month"]:
        return "year", year
    month = MONTHS[max(int(date["month"]), 1) - 1]  # Wikidata's users write 00 for the start
    if not date["day"]:
        return "year", f"{month} {year}"
    day = f"{month} {max(int(date['day']), 1)}, {year}"
    if not date["time"]:
        return "date", day
    clock = date["time"] + (date["seconds"] if date["seconds"] and float(date["seconds"][1:]) else "")
    offset = "" if date["zone"] in (None, "Z", "+00:00") else date["zone"]
    if clock == "00:00" and not offset:
        return "date", day
    return "date", f"{day} at {clock} UTC{offset}" if date["zone"] else f"{day} at {clock}"


def describe_window(start: tuple[str, str], end: tuple[str, str]) -> tuple[str, str]:
    """One day, one calendar year, or the two ends joined by "and". Each end is a text and its datatype."""
    (kind, first), (_, last) = describe_value(*start), describe_value(*end)
    if first == last:
        return kind, first
    year = first.removeprefix("January 1, ")
    if kind == "date" and last.partition(" at 23:59")[0] == f"December 31, {year}":
        return "year", year
    return "dates" if kind in TIME_KINDS else "range", f"{first} and {last}"


def ordinal(place: int) -> str:
    if place <= len(ORDINALS):
        return ORDINALS[place - 1]
    return f"{place}{'th' if place % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(place % 10, 'th')}"
