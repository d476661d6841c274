"""A knowledge graph as the sampler sees it: triples, classes, names, and what may be asked about."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from cqg.augment.classes import Classes
from cqg.augment.index import Hop, spread
from cqg.augment.loading import load, read_graph
from cqg.augment.naming import Namer
from cqg.augment.prefixes import Prefixes
from cqg.augment.schemas import combine_schemas
from cqg.augment.scope import (
    BOOKKEEPING,
    UNASKED,
    Choice,
    ontology_nodes,
    ontology_statements,
    subjects_with,
)
from cqg.augment.terms import is_literal
from cqg.graph import Names, QueryError, Schema, wikidata
from cqg.graph.names import plain_case, term_label
from cqg.graph.ontology import LABELS, is_ontology_file, read_ontology, statements

CONTROL = re.compile(r"[\x00-\x1f\x7f]")
MAX_QUOTED = 60  # characters of a text that a question may quote


class KnowledgeGraph:
    """`known` is the schema of the bundle, and `schema` the user's files. docs/augment.md has the options."""

    def __init__(
        self,
        paths: Sequence[str | Path],
        names: Names | None = None,
        *,
        known: Schema | None = None,
        schema: Sequence[str | Path] = (),
        name_predicates: Sequence[str] = (),
        only: Sequence[str] = (),
        skip: Sequence[str] = (),
    ) -> None:
        stated = {path: Schema.load(path) for path in schema if not is_ontology_file(path)}  # before the slow part
        self.loaded = load(paths)
        self.index = index = self.loaded.index
        files = [
            stated.get(path) or list(statements(read_graph(path, self.loaded.prefixes, self.loaded.skipped)))
            for path in schema
        ]
        common = [index.iri(node) for node in spread(np.arange(len(index.terms)), 2000) if index.is_iri(node)]
        self.prefixes = Prefixes(self.loaded.prefixes, [*index.predicates, *index.predicates, *common])
        self.own_schema, apart = combine_schemas(files, self.prefixes)
        self.known = (known or Schema()).extended(self.own_schema)
        vocabulary = ontology_nodes(index)
        self.ontology = read_ontology(chain(ontology_statements(index, vocabulary), apart))
        self.type_predicates = [
            iri for iri in index.predicates if self.known.is_type_predicate(self.prefixes.spellings(iri))
        ]
        self.classes = Classes(index, self.ontology, self.type_predicates)
        self.only, self.skip = Choice("--only", only, self.prefixes), Choice("--skip", skip, self.prefixes)
        for choice in (self.only, self.skip):
            choice.check([*index.predicates, *self.classes.below], index)
        self.hidden = self._find_hidden(vocabulary)
        chosen = [tuple(map(self._predicate_called, text.split("+"))) for text in name_predicates]
        tables = () if names is None else (names,)
        self.namer = Namer(self.loaded, self.prefixes, self.classes, tables, chosen, self.hidden.__contains__)
        self.name = self.namer.name
        self._read_labels()
        self.label = lru_cache(None)(self._label)
        self.is_asked_class = lru_cache(None)(self._is_asked_class)

    def _predicate_called(self, name: str) -> str:
        choice = Choice("--name-predicate", [name], self.prefixes)
        for iri in self.index.predicates:
            if iri in choice:
                return iri
        raise ValueError(f"--name-predicate {name}: the graph has no such predicate")

    def _find_hidden(self, vocabulary: set[int]) -> frozenset[int]:
        """The nodes that no query names, passes through or has for an answer."""
        hidden = vocabulary.union(
            subjects_with(self.index, wikidata.ONTOLOGY + "rank", wikidata.ONTOLOGY + "DeprecatedRank")
        )
        for class_ in self.classes.below:
            if class_ in self.skip:
                hidden.update(self.classes.members(class_).tolist())
        if namespaces := tuple(f"<{namespace}" for namespace in self.skip.namespaces):
            hidden.update(node for node, term in enumerate(self.index.terms) if term.startswith(namespaces))
        return frozenset(hidden)

    def _read_labels(self) -> None:
        """A table's names win over the graph's, and Wikidata files a predicate's label under another IRI."""
        for iri in (*self.index.predicates, *self.classes.below):
            nodes = map(self.index.node_of, wikidata.label_spellings(self.prefixes.spellings(iri)))
            stated = (self.namer.text(node, label) for node in nodes if node is not None for label in LABELS)
            if label := self.namer.from_table(iri) or self.ontology.labels.get(iri) or next(filter(None, stated), ""):
                self.ontology.labels[iri] = label
        self.ontology.properties.update(self.index.predicates)
        self.ontology.classes.update(self.classes.below)
        self.given_labels = self.ontology.predicate_labels()  # those that a query's IRIs do not show
        for iri in self.index.predicates:
            if label := self.own_schema.facts(self.own_schema.key(self.prefixes.spellings(iri))).label:
                self.given_labels[iri] = label
        self.given_labels |= {iri: self.ontology.noun(iri) for iri in self.classes.below if iri in self.ontology.labels}

    def _label(self, iri: str) -> str | None:
        """The words of a predicate or class. None where it has none."""
        spellings = self.prefixes.spellings(iri)
        try:
            label = self.given_labels.get(iri) or self.known.facts(self.known.key(spellings)).label
            return plain_case(label) or term_label(spellings, "predicate")
        except QueryError:
            return None

    def reason_to_leave_out(self, predicate: str) -> str:
        """Why a predicate is not asked about, whatever its values are. "" for one that may be."""
        if predicate in self.skip:
            return "--skip"
        if predicate in self.type_predicates:
            return "it gives classes"
        if self.namer.is_naming(predicate):
            return "it gives names"
        if (label := self.label(predicate)) is None:
            return "it has no label"
        if all(node in self.hidden for node in spread(self.index.starts(Hop(predicate)), 100)):
            return "it describes the ontology, or what --skip names"
        if predicate in self.only and not predicate.startswith(self.only.namespaces):
            return ""
        if predicate.startswith(BOOKKEEPING) or UNASKED.search(label.lower()):
            return "it holds images, notes or bookkeeping"
        return ""

    def _is_asked_class(self, class_: str) -> bool:
        if self.label(class_) is None or (len(self.classes.below[class_]) > 3 and not self.classes.is_plain(class_)):
            return False
        return not self.namer.custom(class_).is_mediator and self.hidden.isdisjoint(self.classes.members(class_).data)

    def can_mention(self, node: int) -> bool:
        """Whether a question can name a node, and mean only that one."""
        name = self.name(node)
        if name is None or node in self.namer.namesakes or CONTROL.search(name):
            return False
        if is_literal(self.index.terms[node]):
            return len(name) <= MAX_QUOTED and name == name.strip()
        return True
