"""What in a graph is not asked about: its ontology, its bookkeeping, and what the user leaves out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from cqg.augment.index import Hop, TripleIndex
from cqg.augment.prefixes import Prefixes
from cqg.augment.terms import is_literal, read_value
from cqg.graph import freebase, wikidata
from cqg.graph.ontology import AXIOMS, LABELS, OWL, RDF, RDFS, SCHEMA_ORG, SH, Statement
from cqg.graph.syntax import RDF_TYPE

VOID = "http://rdfs.org/ns/void#"
# Their predicates and classes describe vocabularies and files, not the world.
VOCABULARIES = (RDF, RDFS, OWL, SH, VOID, wikidata.ONTOLOGY, "http://purl.org/vocab/vann/", "http://spinrdf.org/")
PLAIN_CLASSES = (OWL + "Thing", OWL + "NamedIndividual", RDFS + "Resource")  # ordinary things have these too
HEADERS = (OWL + "Ontology", VOID + "Dataset")
BOOKKEEPING = (
    *VOCABULARIES,
    "http://www.w3.org/2003/01/geo/wgs84_pos#",
    "http://www.w3.org/ns/prov#wasDerivedFrom",
    "http://dbpedia.org/ontology/wikiPage",
    "http://dbpedia.org/property/wikiPage",
    *(freebase.NAMESPACE + own for own in ("type.", "key", "freebase.", "common.topic.topic_equivalent_webpage")),
    *(
        f"{wikidata.SITE}prop/{own}"
        for own in ("reference/", "statement/value", "qualifier/value", "direct-normalized/")
    ),
    *(namespace + own for namespace in SCHEMA_ORG for own in ("sameAs", "version", "dateModified")),
    *(f"http://www.w3.org/2004/02/skos/core#{own}" for own in ("altLabel", "hiddenLabel", "exactMatch", "closeMatch")),
)
# A predicate whose label ends in one of these holds nothing that people ask for by a question.
UNASKED = re.compile(
    r"\b(image|picture|photo(graph)?|thumbnail|depiction|logo|icon|avatar|password|hash|checksum|[gu]uid|rowguid"
    r"|geometry|wkt|abstract|comment|description|notes?|same as)( (url|uri|path|file))?$"
)


class Choice:
    """The predicates, classes and namespaces after --only or --skip."""

    def __init__(self, option: str, names: Sequence[str], prefixes: Prefixes) -> None:
        self.option, self.prefixes = option, prefixes
        self.names = {prefixes.expand(name.strip()): name for text in names for name in text.split(",") if name.strip()}
        self.namespaces = tuple(name for name in self.names if name.endswith(("/", "#", ":")))

    def __bool__(self) -> bool:
        return bool(self.names)

    def __contains__(self, iri: str) -> bool:
        return iri.startswith(self.namespaces) or not self.names.keys().isdisjoint(self.prefixes.spellings(iri))

    def check(self, vocabulary: Iterable[str], index: TripleIndex) -> None:
        """A misspelt name would silently ask about everything, or nothing."""
        known = {spelling for iri in vocabulary for spelling in self.prefixes.spellings(iri)} if self else set()
        for name, written in self.names.items():
            iris = chain(known, (term[1:] for term in index.terms))
            if name not in known and not (name in self.namespaces and any(iri.startswith(name) for iri in iris)):
                raise ValueError(f"{self.option} {written}: the graph has no such predicate, class or namespace")


def ontology_nodes(index: TripleIndex) -> set[int]:
    """Classes, properties, shapes, and the heads of files with whoever is only there as their author."""
    nodes = {node for iri in index.predicates if (node := index.node_of(iri)) is not None}
    for predicate in AXIOMS - {RDF + "first", RDF + "rest"}:
        nodes.update(node for pair in index.pairs(predicate) for node in pair if index.terms[node][0] != '"')
    for class_ in np.unique(index.starts(Hop(RDF_TYPE, True))).tolist():
        nodes.add(class_)
        iri = index.iri(class_)
        if iri.startswith(VOCABULARIES) and iri not in PLAIN_CLASSES and not iri.startswith(wikidata.ONTOLOGY):
            nodes.update(index.follow(class_, Hop(RDF_TYPE, True)))
    headers = {node for iri in HEADERS for node in subjects_with(index, RDF_TYPE, iri)}
    for header in headers:
        credited = [end for hop in index.hops(header) if not hop.inverted for end in index.follow(header, hop)]
        for node in filter(index.is_iri, credited):
            sources = [source for hop in index.hops(node) if hop.inverted for source in index.follow(node, hop)]
            if nodes.issuperset(sources):
                nodes.add(node)
    return nodes


def subjects_with(index: TripleIndex, predicate: str, iri: str) -> list[int]:
    node = index.node_of(iri)
    return [] if node is None else index.follow(node, Hop(predicate, True))


def ontology_statements(index: TripleIndex, nodes: set[int]) -> Iterator[Statement]:
    """The graph's axioms, and the labels and types of `nodes`."""

    def statement(subject: int, predicate: str, object_: int) -> Statement:
        if is_literal(index.terms[object_]):
            value = read_value(index.terms[object_])
            return Statement(_plain(index, subject), predicate, value.text, value.language)
        return Statement(_plain(index, subject), predicate, _plain(index, object_))

    for predicate in sorted(AXIOMS):
        yield from (statement(subject, predicate, object_) for subject, object_ in index.pairs(predicate))
    for node in sorted(nodes):
        for predicate in (*LABELS, RDF_TYPE):
            yield from (statement(node, predicate, object_) for object_ in index.follow(node, Hop(predicate)))


def _plain(index: TripleIndex, node: int) -> str:
    return index.iri(node) if index.is_iri(node) else f"blank{node}"
