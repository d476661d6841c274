"""What is known about a knowledge graph's predicates and types. Every fact is optional."""

import gzip
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from cqg.graph.names import FREEBASE, Spellings, plain_case

TYPE_PREDICATES = (
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type",
    "http://www.wikidata.org/prop/direct/P31",
    FREEBASE + "type.object.type",
)


class PredicateFacts(NamedTuple):
    label: str = ""
    domain: str = ""
    range: str = ""
    inverse: str = ""


@dataclass
class Schema:
    """Predicates, types and entities are listed by full IRI, prefixed name or local name."""

    predicates: Mapping[str, dict[str, str]] = field(default_factory=dict)  # the fields of PredicateFacts
    mediators: list[str] = field(default_factory=list)  # types whose nodes only tie a relation's parts together
    people: list[str] = field(default_factory=list)  # types that are asked for with "who"
    type_predicates: list[str] = field(default_factory=list)  # their objects are common nouns, like rdf:type's
    wording: dict[str, list[str]] = field(default_factory=dict)  # by predicate, the objects that are worded, not named
    now: str = ""  # the date that a time window gives for "now"
    phrases: dict[str, list[str]] = field(default_factory=dict)  # by predicate, label or type: see docs/graphs.md

    def __post_init__(self) -> None:
        self._mediators, self._people = frozenset(self.mediators), frozenset(self.people)

    def key(self, spellings: Spellings) -> str:
        """How this schema knows a predicate: by the spelling that it lists, else by the IRI."""
        for spelling in spellings:
            if spelling in self.predicates:
                return spelling
        return spellings[0].removeprefix(FREEBASE)

    def facts(self, key: str) -> PredicateFacts:
        if key in self.predicates:
            return PredicateFacts(**self.predicates[key])
        # A Freebase id starts with its domain.
        return PredicateFacts(domain=key.rpartition(".")[0] if "/" not in key and ":" not in key else "")

    def is_mediator(self, type_: str) -> bool:
        return type_ in self._mediators

    def is_person(self, type_: str) -> bool:
        return type_ in self._people

    def is_type_predicate(self, spellings: Spellings) -> bool:
        return spellings[0] in TYPE_PREDICATES or any(spelling in self.type_predicates for spelling in spellings)

    def extended(self, other: "Schema") -> "Schema":
        return Schema(
            ChainMap(other.predicates, self.predicates),  # type: ignore[arg-type]
            self.mediators + other.mediators,
            self.people + other.people,
            self.type_predicates + other.type_predicates,
            self.wording | other.wording,
            other.now or self.now,
            self.phrases | other.phrases,
        )

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {"predicates": dict(self.predicates)}

    @classmethod
    def load(cls, path: str | Path) -> "Schema":
        """Reads a JSON file, or a folder of Freebase's schema files. docs/graphs.md describes both."""
        path = Path(path)
        if path.is_dir():
            return _read_freebase_folder(path)
        try:
            schema = cls(**orjson.loads(_read(path)))
            for key in schema.predicates:
                if not all(isinstance(fact, str) for fact in schema.facts(key)):
                    raise TypeError(f"the facts of {key} must be text")
            if not isinstance(schema.phrases, dict):
                raise TypeError("`phrases` must be an object")
        except (TypeError, orjson.JSONDecodeError) as error:
            raise ValueError(f"{path} is not a schema: {error}") from None
        return schema


def _read(path: Path) -> str:
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode("utf-8-sig")


def _read_freebase_folder(folder: Path) -> Schema:
    def text(stem: str) -> str:
        return "".join(_read(path) for path in sorted(folder.glob(stem + "*")))

    def rows(stem: str, width: int) -> list[list[str]]:
        return [fields[:width] for line in text(stem).splitlines() if len(fields := line.split()) >= width]

    predicates: dict[str, dict[str, Any]] = {key: {"domain": d, "range": r} for d, key, r in rows("fb_roles", 3)}
    if not predicates:
        raise ValueError(f"{folder} is not a schema: it has no fb_roles file")
    for key, facts in orjson.loads(text("fb_relations_domain_range_label") or "{}").items():
        known = {name: facts[name] for name in PredicateFacts._fields if facts.get(name)}
        if "label" in known:
            known["label"] = plain_case(
                known["label"].split("(")[0].replace("/", " or ").replace("_", " ").strip(" ?:.")
            )
        predicates[key] = known | predicates.get(key, {})
    for pair in rows("reverse_properties", 2):
        for key, inverse in (pair, pair[::-1]):
            if key in predicates:
                predicates[key]["inverse"] = inverse
    subclasses = rows("fb_types", 3)
    topics, people = (
        {type_ for type_, _, parent in subclasses if parent == own} for own in ("common.topic", "people.person")
    )
    return Schema(
        predicates,
        sorted({type_ for (type_,) in rows("mediator_types", 1)} - topics),
        sorted({"people.person", *people}),
    )
