"""All that samplers need to know of a graph. It is made once, and its caches serve every shard."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from cqg.augment import engine
from cqg.augment.classes import SUBCLASS_PREDICATES
from cqg.augment.drafts import Cell, all_of, compared
from cqg.augment.index import Hop
from cqg.augment.inference import infer_schema
from cqg.augment.knowledge import KnowledgeGraph
from cqg.augment.relations import Relation, Relations
from cqg.augment.shortcuts import Shortcuts
from cqg.augment.terms import FOREIGN_TEXT, LONG_TEXT, Sort, Value, constant, is_literal, read_value
from cqg.english import analyze
from cqg.graph import Schema, freebase, wikidata
from cqg.graph.ontology import words_of
from cqg.graph.schema import PredicateFacts
from cqg.graph.syntax import RDFS, Call, Constant, Element, Expression, Triple

MAX_CLASS = 20_000  # things of a class that a query may range over
CANONICAL = re.compile(r"0|-?[1-9][0-9]*|\d{4}-\d\d-\d\d")


class Measured(NamedTuple):
    """One value of one thing."""

    size: float
    thing: int
    node: int


class View:
    def __init__(self, graph: KnowledgeGraph) -> None:
        self.graph, self.index, self.classes = graph, graph.index, graph.classes
        self.relations = Relations(graph)
        inferred = infer_schema(self.relations)
        self.shortcuts = Shortcuts(self.relations)
        self.schema = inferred.extended(Schema(self.shortcuts.predicates))  # the generator adds the bundle's
        self._schema = graph.known.extended(self.schema)
        self.facts = lru_cache(None)(self._facts)
        self.relation_key = lru_cache(None)(self._relation_key)
        self.noun_at = lru_cache(None)(self._noun_at)
        self.seed_name = lru_cache(None)(
            lambda relation: " ".join(self.relation_key(hop.predicate) for hop in relation.hops)
        )
        self.name_of = lru_cache(1 << 16)(self._name_of)
        self.name_hash = lru_cache(1 << 18)(lambda node: zlib.crc32(str(graph.name(node)).encode()))
        self.constant = lru_cache(1 << 16)(lambda node: constant(self.index.terms[node]))
        self.cell = lru_cache(1 << 17)(self._cell)
        self.whole = lru_cache(64)(lambda class_: frozenset(self.classes.members(class_).data))
        self.measured = lru_cache(1024)(self._measured)
        self.grouped = lru_cache(512)(self._grouped)
        self.texts = lru_cache(64)(self._texts)
        self.asked_classes = [class_ for class_ in self.classes.below if self._is_asked(class_)]

    def _is_asked(self, class_: str) -> bool:
        graph = self.graph
        if self.classes.size(class_) < 2 or not graph.is_asked_class(class_):
            return False
        if not graph.only or any(own in graph.only for own in graph.ontology.ancestors(class_)):
            return True
        # Where --only names no class, any may be asked about by the predicates that it names.
        return not any(own in graph.only for own in self.classes.below)

    def _facts(self, predicate: str) -> PredicateFacts:
        """With classes as the graph spells them."""
        facts, ontology = (
            self._schema.facts(self._schema.key(self.graph.prefixes.spellings(predicate))),
            self.graph.ontology,
        )
        return facts._replace(
            domain=ontology.domains.get(predicate, facts.domain), range=ontology.ranges.get(predicate, facts.range)
        )

    def _relation_key(self, predicate: str) -> str:
        """The same for a predicate and its inverse, and for all the spellings of a Wikidata property."""
        if predicate.startswith(wikidata.SITE):
            return predicate.rpartition("/")[2]
        own = predicate.removeprefix(freebase.NAMESPACE)
        return min(own, self.facts(predicate).inverse or self.graph.ontology.inverses.get(predicate) or own)

    def type_at(self, hop: Hop) -> str:
        facts = self.facts(hop.predicate)
        return facts.domain if hop.inverted else facts.range

    def type_noun(self, type_: str) -> str:
        """Of a class's IRI, or of a Freebase type such as film.film_character."""
        return self.graph.ontology.noun(type_) if ":" in type_ else words_of(type_.rpartition(".")[2])

    def _noun_at(self, hop: Hop) -> str:
        """What a hop leads to: "manager" for "has manager", and "department" for "member of"."""
        form, words = analyze((self.graph.label(hop.predicate) or "").lower())
        is_thing = self.relations.sort_of(hop) is Sort.THING
        if not hop.inverted and (form == "noun" or not is_thing):
            return " ".join(words)
        return self.type_noun(self.type_at(hop))

    def is_type_predicate(self, iri: str) -> bool:
        """It gives a class, or a class's superclass."""
        is_subclass = iri in (RDFS + "subClassOf", *SUBCLASS_PREDICATES.values())
        return is_subclass or self._schema.is_type_predicate(self.graph.prefixes.spellings(iri))

    def is_vocabulary(self, iri: str) -> bool:
        return self.index.has_predicate(iri) or iri in self.classes.below

    def _name_of(self, iri: str) -> str | None:
        """As a record's `names` gives it. Most predicates and classes need none."""
        node = self.index.node_of(iri)
        if self.index.has_predicate(iri) or node is None or node in self.graph.hidden:
            return self.graph.given_labels.get(iri)
        return self.graph.name(node)

    def patterns(
        self, start: Expression, relation: Relation, end: Expression, new_variable: Callable[[str], str]
    ) -> tuple[Element, ...]:
        """`new_variable` makes one from a noun, for a mediator."""
        first, last = relation.hops[0], relation.hops[-1]
        if len(relation.hops) == 1:
            found: tuple[Element, ...] = (triple(start, first, end),)
        else:
            mediator = new_variable(self.noun_at(first) or "fact")
            found = triple(start, first, mediator), triple(mediator, last, end)
        if relation.is_multilingual and isinstance(end, str):
            return *found, all_of(compared(Call("LANG", (end,)), "=", Constant("literal", "en")))
        return found

    def value(self, node: int) -> Value:
        return read_value(self.index.terms[node])

    def _cell(self, node: int) -> Cell:
        term, name = self.index.terms[node], self.graph.name(node)
        if not is_literal(term):
            return Cell(term[1:-1] if term[0] == "<" else None, name)
        value = read_value(term)
        is_plain = value.sort in (Sort.TEXT, Sort.BOOLEAN) or CANONICAL.fullmatch(value.text)
        return Cell(value.text if is_plain else engine.canonical(term), name)

    def _measured(self, things: frozenset[int], relation: Relation) -> list[Measured]:
        """In rising order. Empty unless all the values can be compared with each other."""
        found, families = [], set()
        for thing in things:
            for node in relation.follow(thing):
                if not is_literal(self.index.terms[node]):
                    return []
                value = self.value(node)
                families.add(value.family)
                found.append(Measured(value.size, thing, node))
        return sorted(found) if len(families) == 1 and "" not in families else []

    def _grouped(self, things: frozenset[int], relation: Relation) -> dict[int, list[int]]:
        """The things, by where the relation leads from them."""
        groups = defaultdict(list)
        for thing in sorted(things):
            for key in relation.follow(thing):
                groups[key].append(thing)
        return dict(sorted(groups.items()))

    def _texts(self, things: frozenset[int], relation: Relation) -> list[tuple[str, int]]:
        """Each text in lower case, with its thing. Empty if some are not text, or were too long to keep."""
        terms = [(self.index.terms[node], thing) for thing in sorted(things) for node in relation.follow(thing)]
        if any(
            not is_literal(term) or term in (LONG_TEXT, FOREIGN_TEXT) or read_value(term).datatype for term, _ in terms
        ):
            return []
        return [(read_value(term).text.lower(), thing) for term, thing in terms]


def triple(start: Expression, hop: Hop, end: Expression) -> Triple:
    predicate = Constant("iri", hop.predicate)
    return Triple(end, predicate, start) if hop.inverted else Triple(start, predicate, end)
