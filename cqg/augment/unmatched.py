"""Finds the keys of a user's schema that apply to nothing, which is most often a misspelling."""

from cqg.augment.view import View
from cqg.grammar.phrasebook import ANY_MEDIATOR
from cqg.graph import freebase, wikidata


def unmatched_keys(view: View) -> list[str]:
    graph, own = view.graph, view.graph.own_schema
    schema = graph.known.extended(view.schema)
    spellings = {iri: graph.prefixes.spellings(iri) for iri in graph.index.predicates}
    predicates = {spelling for all_ in spellings.values() for spelling in all_}
    keys = {schema.key(all_) for all_ in spellings.values()}
    facts = list(map(schema.facts, keys))
    types = {type_ for fact in facts for type_ in (fact.domain, fact.range)}
    types.update(spelling for iri in graph.classes.below for spelling in graph.prefixes.spellings(iri))
    # Phrases go by the one key under which the schema knows a predicate, and not by its other spellings.
    phrased = {*keys, *types, *(fact.inverse for fact in facts)}
    phrased.update((graph.label(iri) or "").lower() for iri in (*spellings, *graph.classes.below))
    phrased.update(wikidata.split_property(iri)[1] for iri in spellings)
    phrased.update(key for key in predicates if key.startswith("dbo:"))
    predicates.update(iri.removeprefix(freebase.NAMESPACE) for iri in spellings)
    unmatched = [
        *(key for key in (*own.predicates, *own.type_predicates, *own.wording) if key not in predicates),
        *(key for key in (*own.people, *own.mediators) if key not in types),
        *(key for key in own.phrases if key.rstrip("*+?") not in phrased and key != ANY_MEDIATOR),
    ]
    return list(dict.fromkeys(unmatched))
