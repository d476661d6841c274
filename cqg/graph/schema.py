"""What is known about a knowledge graph's predicates and types. Every fact is optional."""

import gzip
import os
import re
import tomllib
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from cqg.graph import freebase, ontology, wikidata
from cqg.graph.names import Spellings, plain_case
from cqg.graph.syntax import RDF_TYPE, XSD

TYPE_PREDICATES = (RDF_TYPE, wikidata.INSTANCE_OF, freebase.TYPE)
FACTS_KEPT = 1 << 16
LISTS = ("mediators", "people", "type_predicates")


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
    phrases: Mapping[str, list[str]] = field(default_factory=dict)  # by predicate, label or type: see docs/graphs.md

    def __post_init__(self) -> None:
        self._mediators, self._people = frozenset(self.mediators), frozenset(self.people)
        self._facts: dict[str, PredicateFacts] = {}

    def key(self, spellings: Spellings) -> str:
        """How this schema knows a predicate: by the spelling that it lists, else by the IRI."""
        if wikidata.is_of_statement(spellings[0]):  # it shares its local name with the property's other predicates
            return spellings[0]
        for spelling in spellings:
            if spelling in self.predicates:
                return spelling
        return spellings[0].removeprefix(freebase.NAMESPACE)

    def facts(self, key: str) -> PredicateFacts:
        if key not in self._facts:
            if len(self._facts) == FACTS_KEPT:
                self._facts.clear()
            self._facts[key] = self._find_facts(key)
        return self._facts[key]

    def _find_facts(self, key: str) -> PredicateFacts:
        if wikidata.is_of_statement(key):
            space, id_ = wikidata.split_property(key)
            own = self.facts(self.key(wikidata.label_spellings((wikidata.DIRECT + id_, id_)))) if id_ else None
            if space == wikidata.CLAIM and own:
                return PredicateFacts(own.label, own.domain, wikidata.STATEMENT)
            return PredicateFacts(
                own.label if own else wikidata.DETAILS[key], wikidata.STATEMENT, own.range if own else ""
            )
        if key in self.predicates:
            return PredicateFacts(**self.predicates[key])
        if id_ := wikidata.split_property(key)[1]:
            return PredicateFacts(**self.predicates.get(wikidata.DIRECT + id_, {}))
        # A Freebase id starts with its domain.
        return PredicateFacts(domain=key.rpartition(".")[0] if freebase.is_own_key(key) else "")

    def is_mediator(self, type_: str) -> bool:
        return type_ in self._mediators or type_ == wikidata.STATEMENT

    def kind_of(self, type_: str) -> str:
        """A broad kind, such that most things of different kinds are known to differ. Empty where nothing is known."""
        if type_.startswith((XSD, "xsd:")):
            return "value"
        if self.is_mediator(type_):
            return type_
        if freebase.is_own_key(type_):
            return "person" if self.is_person(type_) else freebase.kind_of(type_)
        return ""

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
            ChainMap(other.phrases, self.phrases),  # type: ignore[arg-type]
        )

    def to_dict(self) -> dict[str, Any]:
        tables = {"predicates": dict(self.predicates), "phrases": dict(self.phrases)}
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | tables

    @classmethod
    def load_all(cls, paths: str | Path | Iterable[str | Path] | None) -> "Schema | None":
        """Where several files speak of one thing, the later wins."""
        schemas = list(map(cls.load, [paths] if isinstance(paths, str | os.PathLike) else paths or ()))
        return reduce(cls._overlaid, schemas) if schemas else None

    def _overlaid(self, later: "Schema") -> "Schema":
        """As `extended`, but a predicate keeps the facts that `later` omits, also if that has only its local name."""
        iris = {re.split("[/#]", key)[-1]: key for key in self.predicates if "/" in key}
        keys = {key: key if key in self.predicates else iris.get(key, key) for key in later.predicates}
        predicates = {keys[key]: {**self.predicates.get(keys[key], {}), **own} for key, own in later.predicates.items()}
        phrases = {keys.get(key, key): own for key, own in later.phrases.items()}
        return self.extended(replace(later, predicates=predicates, phrases=phrases))

    @classmethod
    def load(cls, path: str | Path) -> "Schema":
        """Reads a JSON or TOML file, an ontology, or a folder of Freebase's schema files: see docs/graphs.md."""
        path = Path(path)
        if path.is_dir():
            return _read_freebase_folder(path)
        try:
            if ontology.is_ontology_file(path):
                return cls(**ontology.parse_ontology(_read(path), path).schema_fields())
            stored = tomllib.loads(_read(path)) if path.suffix.lower() == ".toml" else orjson.loads(_read(path))
            _check_fields(stored)
        except (ValueError, SyntaxError) as error:
            raise ValueError(f"{path} is not a schema: {error}") from None
        return cls(**stored)


def _check_fields(stored: Any) -> None:
    def is_texts(value: Any) -> bool:
        return isinstance(value, list) and all(isinstance(item, str) for item in value)

    def is_facts(value: Any) -> bool:
        return isinstance(value, dict) and value.keys() <= set(PredicateFacts._fields) and is_texts([*value.values()])

    if not isinstance(stored, dict):
        raise ValueError("it must be an object")
    for name, value in stored.items():
        if name not in Schema.__dataclass_fields__:
            raise ValueError(f"`{name}` is none of {', '.join(Schema.__dataclass_fields__)}")
        if name in LISTS and not is_texts(value):
            raise ValueError(f"`{name}` must be a list of texts")
        if name == "now" and not isinstance(value, str):
            raise ValueError("`now` must be a date as text")
        if name not in (*LISTS, "now") and not isinstance(value, dict):
            raise ValueError(f"`{name}` must be an object")
    for key, facts in stored.get("predicates", {}).items():
        if not is_facts(facts):
            raise ValueError(f"the facts of {key} must be text, under {', '.join(PredicateFacts._fields)}")
    for name in ("wording", "phrases"):
        if wrong := [key for key, own in stored.get(name, {}).items() if not is_texts(own)]:
            raise ValueError(f"the {name} of {wrong[0]} must be a list of texts")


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
