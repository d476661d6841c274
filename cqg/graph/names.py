"""Labels for IRIs: from the user's tables, else from the IRI itself."""

import re
from collections.abc import Mapping
from typing import Final, TypeAlias
from urllib.parse import unquote

from cqg._core import QueryError
from cqg.graph import dbpedia, freebase
from cqg.graph.syntax import MissingName

Names: TypeAlias = Mapping[str, str]
Spellings: TypeAlias = tuple[str, ...]  # an IRI in full, under each prefix, and as its local name

# Freebase and Wikidata ids, numbers, short codes that end in a serial number, UUIDs and hashes.
OPAQUE: Final = re.compile(
    r"[mg]\.[0-9a-z_]+|[QPL]\d+|[\d._-]*|[A-Za-z]{1,12}[_:-]?\d{3,}|[A-Za-z][_-]?\d+|[a-z]{1,4}[_-]?\d+"
    r"|(?:\w+[:_-])?(?=[a-fA-F-]*\d)[0-9a-fA-F-]{12,}"
)
NUMBERED: Final = re.compile(r"[a-z]+[_-]?\d+")  # the entity employee7 is opaque, but the predicate address1 is not
WORD_BOUNDARY: Final = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[_\s-]+")


def look_up(spellings: Spellings, tables: tuple[Mapping[str, object], ...]) -> str | None:
    """The first table that names the IRI wins, and within it the most exact spelling."""
    for table in tables:
        for spelling in spellings:
            name = table.get(spelling)
            if name is not None:
                if not isinstance(name, str):
                    raise QueryError(f"the name of {spelling} is not text")
                if name and not name.isspace():
                    return name
    return None


def readable_part(spellings: Spellings, role: str) -> str:
    iri, local = spellings[0], spellings[-1]
    if not iri.startswith(dbpedia.SITE) and (
        OPAQUE.fullmatch(local) or (role == "entity" and NUMBERED.fullmatch(local))
    ):
        raise MissingName(spellings, role)
    return unquote(local).rstrip("/") if "%" in local or local.endswith("/") else local


def entity_name(spellings: Spellings) -> str:
    if spellings[0].startswith(freebase.NAMESPACE):
        return term_label(spellings, "entity")
    name = readable_part(spellings, "entity")
    if spellings[0].startswith(dbpedia.SITE):
        return dbpedia.entity_name(name)
    # AcmeCorp is two words, but McDonald and iPhone are one.
    return (
        name.replace("_", " ")
        if "_" in name or " " in name
        else re.sub(r"(?<=[a-z]{2})(?<!Mac)(?=[A-Z][a-z])", " ", name)
    )


def term_label(spellings: Spellings, role: str) -> str:
    """The words of a predicate or class: birthPlace, place_of_birth and people.person.place_of_birth all have some."""
    local = readable_part(spellings, role)
    if spellings[0].startswith(freebase.NAMESPACE):
        local = local.rpartition(".")[2].removesuffix("_s")
    if spellings[0].startswith(dbpedia.YAGO):
        return dbpedia.yago_class(WORD_BOUNDARY.sub(" ", local).split())
    return plain_case(WORD_BOUNDARY.sub(" ", local))


def plain_case(label: str) -> str:
    """Lower case but for acronyms, with single spaces."""
    shouting = label.isupper() and len(label) > 5
    return " ".join(
        word if word[:2].isupper() and word[1:] and not shouting else word.lower() for word in label.split()
    )
