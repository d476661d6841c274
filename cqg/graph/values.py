"""How literals, dates and windows are written in a question."""

import re

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
DATE_TYPES = ("date", "datetime", "gyear", "gyearmonth", "datetimestamp")
DATE = re.compile(
    r"(-?\d{1,4})(?:-(0[1-9]|1[0-2])(?:-(0[1-9]|[12]\d|3[01])(?:T(\d\d:\d\d)(:\d\d(?:\.\d+)?)?)?)?)?(Z|[+-]\d\d:\d\d)?"
)
NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
TIME_KINDS = ("year", "date", "now", "dates")


def describe_value(text: str, datatype: str) -> tuple[str, str]:
    """The kind of a literal, which is part of the shape, and its wording, which is a slot."""
    if datatype in ("count", "now"):
        return datatype, text
    if datatype == "name" and text.strip():
        return "entity", " ".join(text.split())
    if datatype == "rank":
        return "rank", " to ".join(dict.fromkeys(ordinal(int(place)) for place in text.split()))
    date = DATE.fullmatch(text) if datatype in DATE_TYPES or (len(text) >= 10 and text[4] == "-") else None
    if date:
        return _describe_date(*date.groups())
    if datatype != "text" and NUMBER.fullmatch(text):
        return "number", text + datatype.removeprefix("unit") if datatype.startswith("unit ") else text
    return "text", " ".join(text.split()) or '""'


def _describe_date(
    year: str, month: str | None, day: str | None, time: str | None, *rest: str | None
) -> tuple[str, str]:
    """A month is of the kind "year": both go with "in"."""
    year = f"{-int(year)} BC" if int(year) < 0 else str(int(year))
    if not day or not month:
        return "year", f"{MONTHS[int(month) - 1]} {year}" if month else year
    date = f"{MONTHS[int(month) - 1]} {int(day)}, {year}"
    seconds, zone = rest
    clock = (time or "00:00") + (seconds if seconds and float(seconds[1:]) else "")
    return "date", date if clock == "00:00" else f"{date} at {clock}{' UTC' + zone.rstrip('Z') if zone else ''}"


def describe_window(start: str, end: str, datatype: str) -> tuple[str, str]:
    """One day, one calendar year, or the two ends joined by "and"."""
    (kind, first), (_, last) = describe_value(start, datatype), describe_value(end, datatype)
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
