"""Fetches names from a SPARQL endpoint."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote_plus

from pyoxigraph import NamedNode

from cqg.records.name_files import NAME_PREDICATES, Name, rank_of
from cqg.records.name_tables import best_names
from cqg.records.web import Server, ServerError

BATCH_CHARACTERS = 5000  # of escaped ids in one address: common servers take 8,000 in all
QUERY = """SELECT ?id ?predicate ?name WHERE {{
VALUES ?id {{ {ids} }}
VALUES ?predicate {{ {predicates} }}
?id ?predicate ?name
FILTER (LANG(?name) IN ("", "mul") || LANGMATCHES(LANG(?name), "en"))
}}"""


class Endpoint:
    def __init__(self, url: str, timeout: float, user_agent: str | None = None) -> None:
        headers = {"Accept": "application/sparql-results+json"}
        if user_agent:
            headers["User-Agent"] = user_agent
        self.server = Server(url, timeout, headers)

    def names(self, iris: Iterable[str]) -> Iterator[dict[str, str]]:
        """The best name of each IRI that has one, a batch at a time. Raises ServerError."""
        predicates = " ".join(f"<{predicate}>" for predicate in NAME_PREDICATES)
        for batch in _batches(iris):
            results = self.server.ask("GET", params={"query": QUERY.format(ids=batch, predicates=predicates)})
            try:
                found = [_name(binding) for binding in results["results"]["bindings"]]
            except (LookupError, TypeError, ValueError):
                raise ServerError("the server's answer is not SPARQL results") from None
            yield best_names(sorted(found, reverse=True))  # so that the server's order decides nothing


def _name(binding: dict[str, dict[str, str]]) -> Name:
    name = binding["name"]
    return binding["id"]["value"], name["value"], rank_of(name.get("xml:lang"), binding["predicate"]["value"])


def _batches(iris: Iterable[str]) -> Iterator[str]:
    terms: list[str] = []
    size = 0
    for iri in iris:
        try:
            term = str(NamedNode(iri))
        except ValueError:  # the server would refuse its whole batch
            continue
        length = len(quote_plus(term)) + 1
        if terms and size + length > BATCH_CHARACTERS:
            yield " ".join(terms)
            terms, size = [], 0
        terms.append(term)
        size += length
    if terms:
        yield " ".join(terms)
