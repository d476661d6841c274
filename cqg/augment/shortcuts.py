"""Says two triples through a mediator as one relation: "the price", not "the amount of the price".

The record keeps the real query. The generator is given one with a made-up predicate in the two triples' place.
"""

from collections import Counter
from typing import Any

from cqg.augment.index import Hop
from cqg.augment.relations import Relation, Relations
from cqg.augment.trees import find, rewritten
from cqg.english import analyze
from cqg.graph import freebase, wikidata
from cqg.graph.syntax import Constant, Element, Group, Path, Select, Triple

NAMESPACE = "urn:cqg:shortcut:"
BARE_VALUES = ("amount", "value", "numeric value", "numerical value", "number", "text")


class Shortcuts:
    def __init__(self, relations: Relations) -> None:
        self.graph = relations.graph
        pairs = [own for own in relations.all if len(own.hops) == 2 and own.is_forward and self._is_free(own)]
        # A mediator's role is all that needs saying, unless another relation could be meant by it.
        direct = [own for own in relations.all if len(own.hops) == 1 and own.is_forward]
        self._uses = Counter(self._noun(own.hops[-1]) for own in (*pairs, *direct))
        self._by_hops: dict[tuple[Hop, ...], Constant] = {}
        self.predicates: dict[str, dict[str, str]] = {}  # for the generator's schema
        for relation in pairs:
            if label := self._label(relation):
                iri = f"{NAMESPACE}{len(self.predicates)}"
                self._by_hops[relation.hops] = Constant("iri", iri)
                types = (self._type_at(relation.hops[0].back), self._type_at(relation.hops[1]))
                self.predicates[iri] = {"label": label, "domain": types[0], "range": types[1]}
        self._firsts = {hops[0].predicate for hops in self._by_hops}

    def _is_free(self, relation: Relation) -> bool:
        """Whether neither the bundle nor the user has phrases for its mediator."""
        graph, first = self.graph, relation.hops[0]
        own = graph.own_schema
        keys = [own.key(graph.prefixes.spellings(hop.predicate)) for hop in relation.hops]
        facts = own.facts(keys[0])
        keys += [self._type_at(first), facts.domain if first.inverted else facts.range]
        return not first.predicate.startswith((freebase.NAMESPACE, wikidata.SITE)) and own.phrases.keys().isdisjoint(
            keys
        )

    def _noun(self, hop: Hop) -> str:
        label = self.graph.label(hop.predicate) or ""
        form, words = analyze(label.lower())
        return " ".join(label.split()[-len(words) :]) if form == "noun" and not hop.inverted else ""

    def _label(self, relation: Relation) -> str:
        first, second = map(self._noun, relation.hops)
        if second in BARE_VALUES:
            return first
        if second and self._uses[second] == 1:
            return second
        return f"{first} {second}" if first and second else ""

    def _type_at(self, hop: Hop) -> str:
        ontology = self.graph.ontology
        class_ = (ontology.domains if hop.inverted else ontology.ranges).get(hop.predicate)
        return ontology.type_of(class_) if class_ else ""

    def apply(self, query: Select, iris: list[str]) -> Select:
        """`iris` are the query's. Without a shortcut to take, the query comes back as it is."""
        if self._firsts.isdisjoint(iris):
            return query
        uses = Counter(find(query, str))

        def change(part: Any) -> Any:
            if type(part) is Group:
                return Group(self._joined(list(part.elements), uses))
            if type(part) is Path and part.operator == "/" and all(type(own) is Constant for own in part.parts):
                return self._by_hops.get(tuple(Hop(own.text) for own in part.parts), part)  # type: ignore[union-attr]
            return part

        return rewritten(query, change)

    def _joined(self, elements: list[Element], uses: Counter[str]) -> tuple[Element, ...]:
        """Only a mediator that the query says nothing else of can go unsaid."""
        at_variable: dict[str, list[tuple[Triple, Hop, Any]]] = {}  # the hops away from it, with where they lead
        for triple in elements:
            if type(triple) is Triple and type(triple.predicate) is Constant:
                for near, far, inverted in (
                    (triple.subject, triple.object, False),
                    (triple.object, triple.subject, True),
                ):
                    if isinstance(near, str) and uses[near] == 2:
                        at_variable.setdefault(near, []).append((triple, Hop(triple.predicate.text, inverted), far))
        for both in (own for own in at_variable.values() if len(own) == 2):
            for (first, to_start, start), (second, to_end, end) in (both, both[::-1]):
                predicate = self._by_hops.get((to_start.back, to_end))
                if predicate and first in elements and second in elements:
                    elements[elements.index(first)] = Triple(start, predicate, end)
                    elements.remove(second)
        return tuple(elements)
