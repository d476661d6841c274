"""Finds the predicates of queries or of a graph, each with its phrases and an example question."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from cqg.grammar.drafts import draft_phrases
from cqg.grammar.notation import RANK, ROLE
from cqg.graph import Names, QueryError, Relation, wikidata
from cqg.graph.stand_ins import read_with_stand_ins
from cqg.records import BadRecord, Record, RecordError, fields
from cqg.runtime import Generator

if TYPE_CHECKING:  # slow to import, and only graphs need it
    from cqg.augment.view import View

PLAIN_ROLES = {"s", "o", "", RANK}
FACTS_TRIED = 50  # of a predicate, to find one whose ends have names


@dataclass(frozen=True)
class Predicate:
    key: str  # as a schema lists it
    label: str
    queries: int  # that use it
    triples: int
    question: str  # as cqg words a query with it now
    phrases: tuple[str, ...]


class _Example(NamedTuple):
    size: int  # the nodes of its query, of which the fewest show a predicate best
    record: Record
    relation: Relation


class Survey:
    def __init__(self, generator: Generator) -> None:
        self.generator = generator
        self.queries: Counter[str] = Counter()
        self.triples: Counter[str] = Counter()
        self.unworded = 0  # records
        self.unlabelled: set[str] = set()  # the keys of predicates that have no words to draft from
        self._examples: dict[str, _Example] = {}

    def add_queries(self, records: Iterable[Record | BadRecord]) -> None:
        for record in records:
            try:
                if isinstance(record, BadRecord):
                    raise RecordError(record.error)
                self.queries.update(self._look_at(*fields.query_and_names(record)))
            except (QueryError, RecordError):
                self.unworded += 1

    def add_graph(self, view: "View") -> None:
        """The predicates that `cqg augment` asks about."""
        from cqg.augment.index import Hop

        for iri in view.index.predicates:
            if view.graph.label(iri) is None:
                self.unlabelled.add(iri)
            elif iri in view.relations.predicates:
                with suppress(QueryError):
                    for key in self._look_at(*_example_query(view, iri)):
                        self.triples[key] += len(view.index.starts(Hop(iri)))

    def _look_at(self, sparql: str, names: Names | None) -> set[str]:
        """The keys of the query's predicates. It becomes their example if it is the smallest."""
        reader = self.generator.reader
        shape, stand_ins = read_with_stand_ins(reader, sparql, names)
        keys = set()
        for relation in filter(self._takes_phrases, (node.relation for node in reader.tree(shape))):
            key = relation.predicate
            if relation.label in stand_ins.values():
                self.unlabelled.add(key)
                continue
            keys.add(key)
            if key not in self._examples or len(shape) < self._examples[key].size:
                record = {"sparql": sparql, "names": {**(names or {}), **stand_ins}}
                self._examples[key] = _Example(len(shape), record, relation)
        return keys

    def _takes_phrases(self, relation: Relation) -> bool:
        """Types need none, and the predicates of a mediator share theirs, with a role for each."""
        schema = self.generator.reader.schema
        if not relation.predicate or relation.label == "type" or wikidata.is_of_statement(relation.predicate):
            return False
        return not schema.is_mediator(relation.parent_type) and not schema.is_mediator(relation.node_type)

    def predicates(self) -> Iterator[Predicate]:
        """The commonest first: in the queries, and then in the graph."""
        keys = sorted(self._examples, key=lambda key: (-self.queries[key], -self.triples[key], key))
        results = self.generator.generate([self._examples[key].record for key in keys])
        for key, result in zip(keys, results):
            relation = self._examples[key].relation
            phrases = tuple(self._phrases(relation))
            yield Predicate(key, relation.label, self.queries[key], self.triples[key], result.question or "", phrases)

    def _phrases(self, relation: Relation) -> list[str]:
        """Those that cqg has for it, else drafts from its label."""
        phrasebook = self.generator.writer.phrasebook
        key, is_inverse = phrasebook.find(relation)
        if not key:
            return draft_phrases(relation.reading)
        # The others are for the qualifiers of Wikidata's statements.
        plain = [
            own for own in phrasebook.schema.phrases[key] if {role for role, _ in ROLE.findall(own)} <= PLAIN_ROLES
        ]
        return [swap_roles(phrase) if is_inverse else phrase for phrase in plain]


def swap_roles(phrase: str) -> str:
    other = {"s": "o", "o": "s"}
    return ROLE.sub(lambda role: role[0].replace(role[1], other.get(role[1], role[1]), 1), phrase)


def _example_query(view: "View", predicate: str) -> tuple[str, dict[str, str]]:
    """Asks for the object of one of its facts, or else for all its objects."""
    from cqg.augment.index import Hop, spread

    for node in spread(view.index.starts(Hop(predicate)), FACTS_TRIED):
        if view.index.is_iri(node) and (name := view.graph.name(node)):
            return f"SELECT ?x {{ <{view.index.iri(node)}> <{predicate}> ?x }}", {view.index.iri(node): name}
    return f"SELECT ?x {{ ?y <{predicate}> ?x }}", {}
