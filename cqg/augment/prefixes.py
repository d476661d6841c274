"""Short names for IRIs: the graph's own prefixes, the usual ones, and new ones for the rest."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from cqg.graph import dbpedia, freebase, wikidata
from cqg.graph.names import Spellings
from cqg.graph.ontology import OWL, RDF, RDFS
from cqg.graph.syntax import XSD
from cqg.records.rdf import BASE_IRI

USUAL = {
    "rdf": RDF,
    "rdfs": RDFS,
    "xsd": XSD,
    "owl": OWL,
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "schema": "http://schema.org/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "ex": BASE_IRI,
    "ns": freebase.NAMESPACE,
    "dbr": dbpedia.SITE + "resource/",
    "dbo": dbpedia.SITE + "ontology/",
    "dbp": dbpedia.SITE + "property/",
    "wd": wikidata.SITE + "entity/",
    "wdt": wikidata.DIRECT,
    "p": wikidata.CLAIM,
    "ps": wikidata.VALUE,
    "pq": wikidata.QUALIFIER,
}
MAX_NEW = 20
PLAIN_PREFIX = re.compile(r"([A-Za-z][A-Za-z0-9_-]*)?")
# What every engine takes after a prefix. pyoxigraph refuses a second dot.
PLAIN_LOCAL = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]*(\.[A-Za-z0-9_-]+)?")


def namespace_of(iri: str) -> str:
    return iri[: max(iri.rfind("/"), iri.rfind("#")) + 1] or iri[: iri.rfind(":") + 1]


class Prefixes:
    def __init__(self, declared: Mapping[str, str], common_iris: Iterable[str] = ()) -> None:
        """The namespaces of `common_iris` get a prefix, if they have none."""
        self.namespaces = {prefix: iri for prefix, iri in declared.items() if PLAIN_PREFIX.fullmatch(prefix)}
        self._prefix_of = {iri: prefix for prefix, iri in reversed(self.namespaces.items())}
        for prefix, iri in USUAL.items():
            self._add(prefix, iri)
        counts = Counter(namespace for iri in common_iris if (namespace := namespace_of(iri)) not in self._prefix_of)
        for namespace, count in counts.most_common(MAX_NEW):
            words = [word for word in re.findall("[a-z]{2,}", namespace.lower()) if word not in ("com", "org", "net")]
            if words and count > 1:
                self._add(words[-1], namespace)
        self.shorten = lru_cache(1 << 16)(self._shorten)

    def _add(self, prefix: str, namespace: str) -> None:
        free, number = prefix, 1
        while free in self.namespaces and self.namespaces[free] != namespace:
            number += 1
            free = f"{prefix}{number}"
        if namespace not in self._prefix_of or free == prefix:
            self.namespaces[free] = namespace
            self._prefix_of.setdefault(namespace, free)

    def _shorten(self, iri: str) -> tuple[str, str | None]:
        """How a query writes the IRI, and the prefix that it must declare for that."""
        namespace = namespace_of(iri)
        prefix, local = self._prefix_of.get(namespace), iri[len(namespace) :]
        if prefix is None or not PLAIN_LOCAL.fullmatch(local):
            return f"<{iri}>", None
        return f"{prefix}:{local}", prefix

    def spellings(self, iri: str) -> Spellings:
        """As a names table or a schema may list it."""
        namespace = namespace_of(iri)
        local = iri[len(namespace) :] or iri[len(namespace_of(iri[:-1])) :]
        if (prefix := self._prefix_of.get(namespace)) is None:
            return iri, local
        return iri, f"{prefix}:{local}", local

    def expand(self, name: str) -> str:
        prefix, colon, local = name.partition(":")
        return self.namespaces[prefix] + local if colon and prefix in self.namespaces else name.strip("<>")
