"""The schema that words a graph's queries: its ontology, and where that is silent, what its data shows."""

import re
from dataclasses import replace

import numpy as np

from cqg.augment.index import Hop, spread
from cqg.augment.relations import Relations
from cqg.augment.terms import Sort, read_value
from cqg.english import analyze, is_person_noun
from cqg.graph import Schema
from cqg.graph.syntax import XSD

INFERRED = "urn:cqg:type:"  # the namespace of the types that no class stands behind
PERSON, PLACE = INFERRED + "person", INFERRED + "place"
# Whatever has one of these is a person, and wherever one of these leads is a place.
PERSONAL = re.compile(
    r"\b(birth|born|died|death|(first|last|given|family) name|surname|spouse|married|nationality|employer|occupation"
    r"|works (at|for)|reports to|job title|hire date)"
)
PLACES = re.compile(r"(place|location|headquarters?|(born|died|based|located|lives) in)$|^place of")
MIN_COVER = 0.9


def infer_schema(relations: Relations) -> Schema:
    """What the user's --schema says wins. So does what the bundle knows, of Freebase for one."""
    graph = relations.graph
    ontology, own = graph.ontology, graph.own_schema
    spellings = {iri: graph.prefixes.spellings(iri) for iri in graph.index.predicates}
    listed = {iri for iri in spellings if graph.known.key(spellings[iri]) in graph.known.predicates}
    unknown = [iri for iri in spellings if iri not in listed or own.key(spellings[iri]) in own.predicates]
    asked = [iri for iri in unknown if iri in relations.predicates]
    guesses = _Guesses(relations, asked)
    for iri in asked:
        for hop, roles in ((Hop(iri), ontology.ranges), (Hop(iri, inverted=True), ontology.domains)):
            if type_ := _stated_type(relations, hop) or roles.get(iri) or guesses.type_at(hop):
                roles[iri] = type_
                ontology.classes.add(type_)
    for class_ in graph.classes.below:
        if graph.namer.custom(class_).is_mediator:
            ontology.mediators.add(class_)
        elif guesses.are_people(graph.classes.members(class_)):
            ontology.people.add(class_)
    ontology.properties.intersection_update(unknown)
    inferred = Schema(**ontology.schema_fields())
    predicates = dict(own.predicates)
    for iri, facts in inferred.predicates.items():
        key = own.key(spellings[iri]) if iri in listed else iri
        predicates[key] = facts | predicates.get(key, {})
    return replace(inferred.extended(own), predicates=predicates)


def _stated_type(relations: Relations, hop: Hop) -> str:
    """The class or datatype that all of a hop's ends have. It is often narrower than the ontology's."""
    sort = relations.sort_of(hop)
    if sort is Sort.THING:
        return relations.class_at(hop)
    values = [read_value(relations.index.terms[end]) for end in spread(relations.index.starts(hop.back), 20)]
    return next((XSD + (value.datatype or "string") for value in values if value.sort is sort), "")


class _Guesses:
    """Types for things without classes, from the labels of the predicates that they have and that lead to them."""

    def __init__(self, relations: Relations, predicates: list[str]) -> None:
        self.relations, self.index = relations, relations.index
        hops: dict[str, list[Hop]] = {PERSON: [], PLACE: []}  # by type, the hops that start from its things
        for iri in predicates:
            label = (relations.graph.label(iri) or "").lower()
            form, words = analyze(label)
            if PERSONAL.search(label):
                hops[PERSON].append(Hop(iri))
            if relations.sort_of(Hop(iri)) is not Sort.THING:
                continue
            if PLACES.search(label):
                hops[PLACE].append(Hop(iri, inverted=True))
            elif form == "noun":
                type_ = PERSON if is_person_noun(words) else INFERRED + "_".join(words)
                hops.setdefault(type_, []).append(Hop(iri, inverted=True))
        self.personal = [hop for hop in hops[PERSON] if not hop.inverted]
        self.types: dict[Hop, list[str]] = {}
        for type_, own in hops.items():
            for hop in own:
                self.types.setdefault(hop, []).append(type_)
        self.order = {type_: place for place, type_ in enumerate(hops)}

    def are_people(self, nodes: np.ndarray) -> bool:
        sample = spread(nodes, 50)
        return 2 * sum(any(self.index.follow(node, hop) for hop in self.personal) for node in sample) > len(sample)

    def type_at(self, hop: Hop) -> str:
        sample = spread(np.unique(self.index.starts(hop.back)), 100)
        found = [{type_ for own in self.index.hops(node) for type_ in self.types.get(own, ())} for node in sample]
        is_classless = not any(map(self.relations.graph.classes.of, sample))
        for type_ in sorted(set().union(*found), key=self.order.__getitem__):
            if (is_classless or type_ == PERSON) and sum(type_ in own for own in found) >= MIN_COVER * len(sample):
                return type_
        return ""
