"""Combines the user's --schema files. An ontology stays as its triples, to be read together with the graph's own."""

from collections.abc import Iterable
from dataclasses import replace

from cqg.augment.prefixes import Prefixes
from cqg.graph import Schema
from cqg.graph.ontology import DOMAINS, INVERSES, LABELS, RANGES, Statement, language_rank

# By an ontology's predicate, the field of a schema's entry that it gives.
FIELDS = {
    predicate: name
    for name, predicates in {"label": LABELS, "domain": DOMAINS, "range": RANGES, "inverse": INVERSES}.items()
    for predicate in predicates
}


def combine_schemas(files: Iterable[Schema | list[Statement]], prefixes: Prefixes) -> tuple[Schema, list[Statement]]:
    """Where several files give one fact, the later wins."""
    schema, triples = Schema(), list[Statement]()
    for file in files:
        if isinstance(file, Schema):
            schema = schema.extended(file)
        else:
            given = set(filter(None, map(_fact_of, file)))
            triples = [triple for triple in triples if _fact_of(triple) not in given] + file
            schema = _without(schema, {(key, name) for iri, name in given for key in prefixes.spellings(iri)})
    return schema, triples


def _fact_of(triple: Statement) -> tuple[str, str] | None:
    """The subject and the field. None for what only adds to other files, such as a subclass or a German label."""
    if triple.predicate in FIELDS and language_rank(triple.language) is not None:
        return triple.subject, FIELDS[triple.predicate]
    return None


def _without(schema: Schema, facts: set[tuple[str, str]]) -> Schema:
    predicates = {
        key: {name: value for name, value in entry.items() if (key, name) not in facts}
        for key, entry in schema.predicates.items()
    }
    return replace(schema, predicates=predicates)
