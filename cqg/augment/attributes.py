"""Literals that can be compared: numbers, years and dates."""

import math
import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from cqg.graph.parser import XSD

NUMERIC = ("integer", "decimal", "double", "float", "int", "long", "nonNegativeInteger", "positiveInteger")


class Quantity(NamedTuple):
    family: str  # only values of one family are compared
    size: float
    literal: str


@lru_cache(1 << 18)
def quantity(node: str) -> Quantity | None:
    if not (found := re.fullmatch(rf'"([^"]+)"\^\^<{XSD}(\w+)>', node)):
        return None
    text, datatype = found.groups()
    try:
        if datatype in NUMERIC and math.isfinite(float(text)):
            return Quantity("number", float(text), node)
        if datatype == "gYear" and re.fullmatch(r"\d{4}", text):
            return Quantity(datatype, int(text), node)
        if datatype in ("date", "dateTime"):
            moment = datetime.fromisoformat(text)
            return Quantity(
                f"{datatype} {moment.utcoffset()}", (moment.replace(tzinfo=None) - datetime.min).total_seconds(), node
            )
    except ValueError:
        pass
    return None


def threshold(low: Quantity, high: Quantity, operator: str) -> str | None:
    """A literal that parts two neighbouring values: the roundest number between them, or the date that is left out."""
    if low.family != "number":
        return low.literal if operator == ">" else high.literal
    slack = 1e-6 * max(abs(low.size), abs(high.size))  # engines round differently
    for digits in range(-15, 7):
        value = round((low.size + high.size) / 2, digits)
        if low.size + slack < value < high.size - slack:
            return f"{value + 0:.{max(digits, 0)}f}"
    return None
