"""Reads what RDFS, OWL, SHACL and schema.org say of predicates and classes, as a Schema holds it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from cqg.english import is_person_noun
from cqg.graph.names import OPAQUE, WORD_BOUNDARY, plain_case
from cqg.graph.shape import type_words
from cqg.graph.syntax import RDFS, XSD

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
OWL = "http://www.w3.org/2002/07/owl#"
SH = "http://www.w3.org/ns/shacl#"
SCHEMA_ORG = ("http://schema.org/", "https://schema.org/")
LABELS = (RDFS + "label", "http://www.w3.org/2004/02/skos/core#prefLabel")
DOMAINS = (RDFS + "domain", *(namespace + "domainIncludes" for namespace in SCHEMA_ORG))
RANGES = (RDFS + "range", *(namespace + "rangeIncludes" for namespace in SCHEMA_ORG))
INVERSES = (OWL + "inverseOf", *(namespace + "inverseOf" for namespace in SCHEMA_ORG))
SHAPES = tuple(SH + name for name in ("targetClass", "property", "path", "class", "datatype", "node", "name"))
LISTS = (OWL + "unionOf", RDF + "first", RDF + "rest")
# All that an ontology is read from. A large graph need hand over no other triples.
AXIOMS = frozenset((*DOMAINS, *RANGES, *INVERSES, *SHAPES, *LISTS, RDFS + "subClassOf"))
RDF_EXTENSIONS = frozenset((".ttl", ".nt", ".nq", ".n3", ".trig", ".rdf", ".rdfs", ".owl", ".xml", ".jsonld"))
GOODS = ("hardware", "software", "equipment", "furniture", "machinery", "clothing")  # counted by the item
ANYTHING = (OWL + "Thing", RDFS + "Resource", RDFS + "Literal", *(namespace + "Thing" for namespace in SCHEMA_ORG))


class Statement(NamedTuple):
    """A triple as plain text."""

    subject: str
    predicate: str
    object: str
    language: str = ""


def statements(quads: Iterable[Any]) -> Iterator[Statement]:
    """Of pyoxigraph's quads. Triples about triples are passed over."""
    for quad in quads:
        if hasattr(quad.object, "value"):
            language = getattr(quad.object, "language", None) or ""
            yield Statement(quad.subject.value, quad.predicate.value, quad.object.value, language)


def is_ontology_file(path: str | Path) -> bool:
    """Whether a --schema is RDF, by its extension under any compression."""
    return not RDF_EXTENSIONS.isdisjoint(suffix.lower() for suffix in Path(path).suffixes[-2:])


def language_rank(language: str | None) -> int | None:
    """How well a label's language suits an English question: 0 is best, and None is not at all."""
    language = (language or "").lower()
    if language.startswith("en-"):
        return 1
    return {"en": 0, "mul": 2, "": 3}.get(language)


def local_name(iri: str) -> str:
    return unquote(re.split(r"[/#:]", iri.rstrip("/#"))[-1])


def words_of(name: str) -> str:
    """birthPlace and Birth_Place are both "birth place"."""
    return plain_case(WORD_BOUNDARY.sub(" ", name))


@dataclass
class Ontology:
    """Everything is listed by its full IRI."""

    labels: dict[str, str] = field(default_factory=dict)
    domains: dict[str, str] = field(default_factory=dict)
    ranges: dict[str, str] = field(default_factory=dict)  # classes, or datatypes
    inverses: dict[str, str] = field(default_factory=dict)
    parents: dict[str, list[str]] = field(default_factory=dict)
    properties: set[str] = field(default_factory=set)
    classes: set[str] = field(default_factory=set)
    people: set[str] = field(default_factory=set)  # classes that are known for it, whatever their names
    mediators: set[str] = field(default_factory=set)

    def ancestors(self, class_: str) -> list[str]:
        """The class and all above it, nearest first."""
        found = [class_]
        for own in found:
            found += [parent for parent in self.parents.get(own, ()) if parent not in found]
        return found

    def common_class(self, classes: list[str]) -> str:
        """The nearest class that holds them all, or ""."""
        first, *others = map(self.ancestors, classes)
        return next((class_ for class_ in first if all(class_ in other for other in others)), "")

    def noun(self, class_: str) -> str:
        label = _without_remark(self.labels.get(class_, "")) or local_name(class_)
        noun = plain_case(label) if " " in label else words_of(label)
        return f"{noun} item" if noun.endswith(GOODS) else noun

    def is_person(self, class_: str) -> bool:
        return any(
            own in self.people or is_person_noun(tuple(self.noun(own).lower().split()))
            for own in self.ancestors(class_)
        )

    def predicate_labels(self) -> dict[str, str]:
        """Labels as a question would have them: "depth (mm)" is "depth", unless there is another depth."""
        given = {iri: self.labels[iri] for iri in sorted(self.properties) if iri in self.labels}
        full = {iri: plain_case(label) if " " in label else words_of(label) for iri, label in given.items()}
        uses = Counter(map(_without_remark, full.values()))
        labels = {iri: _without_remark(own) if uses[_without_remark(own)] == 1 else own for iri, own in full.items()}
        uses = Counter(labels.values())
        # Two relations under one label would get one question. Their own names may tell them apart.
        return {
            iri: words_of(local_name(iri)) if uses[label] > 1 and local_name(iri).isalpha() else label
            for iri, label in labels.items()
        }

    def type_of(self, class_: str) -> str:
        """How a Schema lists a class. Questions take its noun from the end of that, so a label is added there."""
        noun = self.noun(class_)
        if class_.startswith(XSD):
            return class_
        if OPAQUE.fullmatch(noun) or (class_ not in self.labels and OPAQUE.fullmatch(local_name(class_))):
            return ""
        return class_ if type_words(class_) == noun else class_ + "#" + "_".join(re.findall(r"[^\W_]+", noun))

    def schema_fields(self) -> dict[str, Any]:
        facts = {"label": self.predicate_labels(), "inverse": self.inverses}
        for name, roles in (("domain", self.domains), ("range", self.ranges)):
            facts[name] = {iri: self.type_of(class_) for iri, class_ in roles.items()}
        predicates = {
            iri: {name: known[iri] for name, known in facts.items() if known.get(iri)}
            for iri in sorted(self.properties)
        }
        people = filter(self.is_person, self.classes)
        return {
            "predicates": {iri: known for iri, known in predicates.items() if known},
            "mediators": sorted(set(map(self.type_of, self.mediators)) - {""}),
            "people": sorted(set(map(self.type_of, people)) - {""}),
        }


def _without_remark(label: str) -> str:
    return re.sub(r"(?<=\S)\s*\([^()]*\)$", "", label)


def parse_ontology(text: str, path: str | Path) -> Ontology:
    """The extension of `path` gives the syntax. Raises SyntaxError."""
    from pyoxigraph import RdfFormat, parse  # slow to import

    known = [RdfFormat.from_extension(suffix[1:].lower()) for suffix in Path(path).suffixes[-2:]]
    is_xml = re.match(r"\s*<(\?xml|!|rdf:)", text)  # an .owl file may be Turtle too
    syntax = next(filter(None, reversed(known)), RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE)
    return read_ontology(statements(parse(text, syntax, lenient=True)))


def read_ontology(triples: Iterable[Statement]) -> Ontology:
    """Triples that say nothing of the ontology are passed over."""
    facts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))  # by predicate, then subject
    labels: dict[str, tuple[int, int, str]] = {}
    for subject, predicate, object_, language in triples:
        if predicate in LABELS:
            if (rank := language_rank(language)) is not None and object_.strip():
                choice = LABELS.index(predicate), rank, " ".join(object_.split())
                labels[subject] = min(choice, labels.get(subject, choice))
        elif predicate in AXIOMS or predicate == RDF + "type":
            facts[predicate][subject].append(object_)

    ontology = Ontology({iri: text for iri, (_, _, text) in labels.items()})
    for iri, types in facts[RDF + "type"].items():
        if any(type_.startswith((RDF, OWL)) and type_.endswith("Property") for type_ in types):
            ontology.properties.add(iri)
        if _is_iri(iri) and (RDFS + "Class" in types or OWL + "Class" in types):
            ontology.classes.add(iri)
    for class_, parents in facts[RDFS + "subClassOf"].items():
        if _is_iri(class_):
            ontology.parents[class_] = [parent for parent in parents if _is_iri(parent) and parent not in ANYTHING]
            ontology.classes.update([class_, *ontology.parents[class_]])
    for predicate in INVERSES:
        for one, (other, *_) in facts[predicate].items():
            if _is_iri(one) and _is_iri(other):
                ontology.inverses |= {one: other, other: one}
    _read_roles(facts, ontology)
    ontology.properties.update(ontology.inverses)
    return ontology


def _is_iri(value: str) -> bool:
    """Not the id of a blank node."""
    return ":" in value


def _read_roles(facts: Mapping[str, dict[str, list[str]]], ontology: Ontology) -> None:
    """Several domains are meant as alternatives, whatever RDFS says, so a role gets the class that holds them all."""
    domains: dict[str, list[str]] = defaultdict(list)
    ranges: dict[str, list[str]] = defaultdict(list)
    for predicates, roles in ((DOMAINS, domains), (RANGES, ranges)):
        for predicate in predicates:
            for iri, classes in facts[predicate].items():
                roles[iri] += [member for class_ in classes for member in _alternatives(facts, class_)]
    targets = facts[SH + "targetClass"]
    for shape, fields in facts[SH + "property"].items():
        for own in fields:
            for iri in filter(_is_iri, facts[SH + "path"].get(own, ())):
                domains[iri] += targets.get(shape) or ([shape] if shape in ontology.classes else [])
                ranges[iri] += facts[SH + "class"].get(own, []) + facts[SH + "datatype"].get(own, [])
                ranges[iri] += [class_ for node in facts[SH + "node"].get(own, ()) for class_ in targets.get(node, ())]
                for name in facts[SH + "name"].get(own, [])[:1]:
                    ontology.labels.setdefault(iri, name)
    for roles, chosen in ((domains, ontology.domains), (ranges, ontology.ranges)):
        ontology.properties.update(roles)
        for iri, classes in roles.items():
            class_ = ontology.common_class(classes) if classes else ""
            if _is_iri(class_) and class_ not in ANYTHING:
                chosen[iri] = class_
                ontology.classes.add(class_)
    for iri, inverse in ontology.inverses.items():
        for roles_of, opposite in ((ontology.domains, ontology.ranges), (ontology.ranges, ontology.domains)):
            if inverse in opposite:
                roles_of.setdefault(iri, opposite[inverse])


def _alternatives(facts: Mapping[str, dict[str, list[str]]], class_: str) -> list[str]:
    """The members of an owl:unionOf that has no name, or else the class itself."""
    if _is_iri(class_):
        return [class_]
    cells = list(facts[OWL + "unionOf"].get(class_, ()))
    for cell in cells:
        cells += [rest for rest in facts[RDF + "rest"].get(cell, ()) if rest not in cells]
    return [member for cell in cells for member in facts[RDF + "first"].get(cell, ())] or [class_]
