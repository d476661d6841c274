"""Finds the query, id, names, seed and question in a record, under their usual names."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import orjson

Record: TypeAlias = Mapping[str, Any]

# In order of preference, without case or separators.
ALIASES = {
    "sparql": ("sparql", "sparqlquery", "sparqlwikidata", "query", "parses"),
    "id": ("id", "qid", "questionid", "uid", "queryid"),
    "names": ("names", "graphquery", "parses"),
    "seed": ("seed", "webqspid"),
    "question": ("question", "correctedquestion", "rawquestion"),
    "sub_question": ("subquestion",),
}


class RecordError(ValueError):
    """What is wrong with one record."""


class BadRecord(NamedTuple):
    """A part of a file that is not a record."""

    error: str
    text: str


class TypedRecord(dict[str, Any]):
    """A row of a Parquet file. It takes its columns' Arrow types along, for the file that it is written to."""

    __slots__ = ("types",)
    types: dict[str, Any]


class FieldKeys(NamedTuple):
    """The key under which a record has each field, if it has it."""

    sparql: str | None
    id: str | None
    names: str | None
    seed: str | None
    question: str | None
    sub_question: str | None


@lru_cache(1024)
def find_columns(keys: tuple[Any, ...]) -> FieldKeys:
    plain = {re.sub(r"[\s_-]", "", key).lower(): key for key in reversed(keys) if isinstance(key, str)}
    plain |= {key: key for key in keys if key in plain}
    return FieldKeys(
        *(next((plain[alias] for alias in aliases if alias in plain), None) for aliases in ALIASES.values())
    )


def field(record: Record, name: str) -> Any:
    key = getattr(find_columns(tuple(record)), name)
    if key is None:
        return None
    return in_english(record[key]) if name == "question" else record[key]


def in_english(question: Any) -> Any:
    """QALD lists a question in several languages, and TEXT2SPARQL maps them. Any other value comes back as it is."""
    if isinstance(question, list):
        english = (item.get("string") for item in question if isinstance(item, dict) and item.get("language") == "en")
        return next(english, question)
    return question.get("en", question) if isinstance(question, dict) else question


def query_and_names(record: Record | str) -> tuple[str, Mapping[str, str] | None]:
    if isinstance(record, str):
        return record, None
    if type(record) is not dict and not isinstance(record, Mapping):
        raise RecordError(f"a record is an object or a query's text, not {type(record).__name__}")
    columns = find_columns(tuple(record))
    if columns.sparql is None:
        raise RecordError("the record has no field `sparql`, `query` or `sparql_query`")
    query, names = record[columns.sparql], record[columns.names] if columns.names else None
    if type(query) is not str:
        query = _nested_query(query, columns.sparql)
    if names is None or (type(names) is dict and columns.names == "names"):
        return query, names
    try:
        return query, _nested_names(names, str(columns.names).lower())
    except (ValueError, TypeError, LookupError, AttributeError):
        raise RecordError(f"`{columns.names}` does not map ids to names") from None


def _nested_query(value: Any, key: str) -> str:
    """WebQSP has a list of parses, and QALD and TEXT2SPARQL an object."""
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, Mapping):
        value = value.get("Sparql", value.get("sparql"))
    if not isinstance(value, str):
        raise RecordError(f"`{key}` is empty" if value is None else f"`{key}` is not a query's text")
    return value


def _nested_names(value: Any, key: str) -> Mapping[str, str]:
    if isinstance(value, str):  # a table's cell
        value = orjson.loads(value) if value.strip() else {}
    if key == "parses":
        named = [(rule["Argument"], rule["EntityName"]) for rule in value[0].get("Constraints") or []]
        named.append((value[0].get("TopicEntityMid"), value[0].get("TopicEntityName")))
        return {id_: name for id_, name in named if id_ and name}
    if key.startswith("graph"):
        return {node["id"]: node["friendly_name"] for node in value["nodes"] if node["node_type"] == "entity"}
    return value if isinstance(value, Mapping) else dict(value)  # Parquet's maps are lists of pairs


def _query_or_text(record: Any) -> str:
    try:
        return query_and_names(record)[0]
    except RecordError:
        return record.text if isinstance(record, BadRecord) else repr(record)


def id_of(record: Any) -> Any:
    """The record's own id, else a hash of its query."""
    own = field(record, "id") if isinstance(record, Mapping) else None
    if own is not None and own != "":
        return own
    return hashlib.blake2b(_query_or_text(record).encode(errors="replace"), digest_size=8).hexdigest()


def seed_of(record: Record) -> str:
    """The simple question that a record grew from. WebQSP's questions are those seeds."""
    seed = field(record, "seed")
    if seed is None or seed == "":
        seed = record.get("QuestionId") if "Parses" in record else None
    return " ".join(str(_query_or_text(record) if seed is None else seed).split())
