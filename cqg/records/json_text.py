"""JSON in and out, without rounding a user's numbers."""

import base64
import json
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Final

import orjson

LINE_OPTIONS: Final = orjson.OPT_NON_STR_KEYS | orjson.OPT_APPEND_NEWLINE
DIGITS_AS_ZEROS: Final = bytes.maketrans(b"123456789.", b"0000000000")
LONG_NUMBER: Final = b"0" * 19  # 64 bits hold any shorter integer, and 17 digits of a decimal
UNQUOTED_LONG_NUMBER: Final = re.compile(rb"(?:^|[:,\[])\s*-?0{19}")


def from_json(text: str) -> Any:
    """A number that 64 bits cannot hold becomes a Decimal. Raises orjson.JSONDecodeError."""
    value = orjson.loads(text)
    # orjson rounds such numbers without a word. This finds them several times faster than a regular expression.
    digits = text.encode().translate(DIGITS_AS_ZEROS)
    if LONG_NUMBER in digits and UNQUOTED_LONG_NUMBER.search(digits):
        return json.loads(text, parse_int=_exact_integer, parse_float=_exact_decimal)
    return value


def _exact_integer(text: str) -> int | Decimal:
    number = Decimal(text)
    return int(number) if -(2**63) <= number < 2**64 else number


def _exact_decimal(text: str) -> float | Decimal:
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else Decimal(text)


def _other_type(value: Any) -> Any:
    if isinstance(value, Decimal):
        return orjson.Fragment(str(value))
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def to_json(value: Any) -> bytes:
    return orjson.dumps(value, _other_type, orjson.OPT_NON_STR_KEYS)


def json_lines(rows: Sequence[Any]) -> bytes:
    lines = bytearray()  # each of orjson's results takes a large block, which the next can reuse if it is let go
    for row in rows:
        lines += orjson.dumps(row, _other_type, LINE_OPTIONS)
    return bytes(lines)


def as_cell(value: Any) -> str | None:
    """The text that stands for a value in a column of text."""
    if value is None or isinstance(value, str):
        return value
    return repr(value) if isinstance(value, float) else to_json(value).decode().strip('"')
