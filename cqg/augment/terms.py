"""RDF terms in N-Triples' notation, and what their literals mean."""

import json
import math
import re
from datetime import datetime
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from cqg.graph.syntax import XSD, Constant

INTEGERS = frozenset(
    {"integer", "int", "long", "short", "byte", "nonNegativeInteger", "positiveInteger", "nonPositiveInteger"}
    | {"negativeInteger", "unsignedLong", "unsignedInt", "unsignedShort", "unsignedByte"}
)
FLOATS = frozenset({"double", "float"})
CODES = re.compile(
    r"\b(id|identifier|key|code|zip|postcode|phone|fax|extension|isbn|version|lat(itude)?|long(itude)?|number)$"
)
ADDITIVE = re.compile(
    r"\b(amount|price|cost|quantity|weight|length|duration|runtime|population|salary|revenue|sales|budget|area|total"
    r"|count|number of|units|stock|freight|capacity|hours|pages|premium|payment|income|value|points|goals)\b"
)
UNREADABLE = re.compile(r"(?i)[0-9a-f-]{24,}|\S+\.(jpe?g|png|gif|svg|bmp|webp|tiff?)(\?\S*)?")  # hashes, images
# These two stand for all the literals that are not kept, which is most of the bulk of a dump.
LONG_TEXT = '""^^<urn:cqg:long-text>'
FOREIGN_TEXT = '""^^<urn:cqg:other-language>'


class Sort(Enum):
    """What a relation leads to."""

    THING = "thing"
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    BOOLEAN = "boolean"
    OTHER = "other"  # nothing that a question can be about


class Value(NamedTuple):
    sort: Sort
    text: str
    datatype: str = ""  # an XSD local name
    language: str = ""
    size: float = 0  # orders numbers, and dates
    family: str = ""  # only values of one family can be compared


@lru_cache(1 << 17)
def read_value(term: str) -> Value:
    """Of a literal."""
    quoted, _, suffix = term[1:].rpartition('"')
    text = json.loads(f'"{quoted}"', strict=False) if "\\" in quoted else quoted
    if not suffix.startswith("^^"):
        return Value(Sort.TEXT, text, language=suffix[1:])
    datatype = suffix[3:-1].removeprefix(XSD)
    try:
        return _typed_value(text, datatype)
    except ValueError:
        return Value(Sort.OTHER, text, datatype)


def _typed_value(text: str, datatype: str) -> Value:
    if datatype in FLOATS and math.isfinite(float(text)):
        return Value(Sort.NUMBER, text, datatype, size=float(text), family="number")
    if datatype in INTEGERS and re.fullmatch(r"[+-]?[0-9]{1,18}", text):
        return Value(Sort.NUMBER, text, datatype, size=int(text), family="number")
    if datatype == "decimal" and re.fullmatch(r"[+-]?[0-9]{0,18}(\.[0-9]{0,18})?", text):
        return Value(Sort.NUMBER, text, datatype, size=float(text), family="number")
    if datatype == "gYear" and re.fullmatch(r"[0-9]{4}", text):
        return Value(Sort.DATE, text, datatype, size=int(text), family=datatype)
    time = r"T\d\d:\d\d:\d\d.*" if datatype == "dateTime" else ""
    if datatype in ("date", "dateTime") and re.fullmatch(r"\d{4}-\d\d-\d\d" + time, text):
        moment = datetime.fromisoformat(text)
        seconds = (moment.replace(tzinfo=None) - datetime(2000, 1, 1)).total_seconds()
        return Value(Sort.DATE, text, datatype, size=seconds, family=f"{datatype} {moment.utcoffset()}")
    if datatype == "boolean" and text in ("true", "false", "1", "0"):
        return Value(Sort.BOOLEAN, "true" if text in ("true", "1") else "false", datatype)
    return Value(Sort.TEXT if datatype == "anyURI" else Sort.OTHER, text, datatype)


def constant(term: str) -> Constant:
    """An IRI or a literal, as it stands in a query."""
    if not is_literal(term):
        return Constant("iri", term[1:-1])
    value = read_value(term)
    if value.sort is Sort.BOOLEAN:
        return Constant("boolean", value.text)
    if value.datatype == "integer" or (value.datatype == "decimal" and re.fullmatch(r"-?[0-9]+\.[0-9]+", value.text)):
        return Constant("number", value.text)
    return Constant("literal", value.text, value.language, term.rpartition('"')[2][3:-1] if value.datatype else "")


def typed_term(text: str, datatype: str) -> str:
    return f'"{text}"^^<{XSD}{datatype}>'


def is_literal(term: str) -> bool:
    return term[0] == '"'


def is_code_label(label: str) -> bool:
    """Whether a predicate's numbers are codes, which are neither compared nor added."""
    return bool(CODES.search(label)) and not ADDITIVE.search(label)
