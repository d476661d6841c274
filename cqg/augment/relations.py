"""The relations that a graph can be asked about, each judged from a sample of its triples."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from cqg.augment.index import Hop, spread
from cqg.augment.knowledge import KnowledgeGraph
from cqg.augment.terms import ADDITIVE, FOREIGN_TEXT, UNREADABLE, Sort, is_code_label, is_literal, read_value
from cqg.english import analyze, is_time_label
from cqg.graph import wikidata

SAMPLE, MIN_SAMPLE = 48, 24  # nodes; with fewer, nothing is judged
MAX_COMMON_END = 0.8  # a relation that leads this share of nodes to one end can be guessed
MIN_GOING_ON = 0.2  # of a relation's ends, the share that must have the next relation
MAX_MEDIATOR_EDGES = 30  # a nameless node with more is a thing without a name, not part of one fact
ENDS_KEPT = 5_000_000
MAX_TEXT = 100  # characters; longer texts are prose
LINKS = re.compile(r"\b(home ?page|web ?(site|page)|url|link|mbox|e-?mail)$")


class Relation:
    """One hop, or two through a mediator."""

    def __init__(self, hops: tuple[Hop, ...], relations: "Relations") -> None:
        self.hops, self.relations, self.graph = hops, relations, relations.graph
        self._follow = self.graph.index.follow
        self._found: dict[int, list[int]] = {}

    def __repr__(self) -> str:
        return "/".join(f"^{hop.predicate}" if hop.inverted else hop.predicate for hop in self.hops)

    @cached_property
    def back(self) -> "Relation":
        return self.relations.along(tuple(hop.back for hop in reversed(self.hops)))

    def follow(self, node: int) -> list[int]:
        """Just what the relation's patterns match, so an end comes once for each way that leads to it."""
        ends = self._found.get(node)
        if ends is None:
            ends = self._follow(node, self.hops[0])
            if len(self.hops) > 1:
                ends = [end for mediator in ends for end in self._follow(mediator, self.hops[1])]
            if self.is_multilingual:
                ends = [end for end in ends if self.graph.index.terms[end].endswith('"@en')]
            self.relations.make_room(len(ends))
            self._found[node] = ends
        return ends

    @cached_property
    def is_forward(self) -> bool:
        """True of just one of a relation and its way back: of the one that starts from a thing, if only one does."""
        first, last = self.hops[0], self.hops[-1]
        if self.sort is not self.back.sort:
            return self.back.sort is Sort.THING
        return not first.inverted if first.inverted == last.inverted else first.predicate < last.predicate

    @cached_property
    def is_column(self) -> bool:
        """Whether it can stand in a list such as "the price and supplier of": it has a noun, and mostly one end."""
        is_noun = analyze((self.graph.label(self.hops[-1].predicate) or "").lower()).form == "noun"
        is_own = not any(hop.inverted for hop in self.hops)
        return is_noun and is_own and self.breadth < 1.3 and self.sort is not Sort.BOOLEAN

    def forget(self) -> None:
        self._found.clear()

    @cached_property
    def sort(self) -> Sort:
        return self.relations.sort_of(self.hops[-1])

    @cached_property
    def is_multilingual(self) -> bool:
        """Its patterns then ask for English."""
        foreign = self.graph.index.nodes.get(FOREIGN_TEXT)
        return foreign is not None and bool(self._follow(foreign, self.hops[-1].back))

    @cached_property
    def label(self) -> str:
        return " ".join(self.graph.label(hop.predicate) or "" for hop in self.hops).lower()

    @cached_property
    def starts(self) -> memoryview:
        return np.unique(self.graph.index.starts(self.hops[0])).data

    @cached_property
    def leads_to_measures(self) -> bool:
        """Whether its ends often have a number or a date."""
        ends = self.back.sample
        return sum(any(own.is_measure for own in self.relations.of(end)) for end in ends) >= MIN_GOING_ON * len(ends)

    @cached_property
    def sample(self) -> dict[int, list[int]]:
        """Some starts, with their ends."""
        found: dict[int, list[int]] = {}
        for node in spread(np.asarray(self.starts), 20 * SAMPLE):
            if len(found) < SAMPLE and node not in self.graph.hidden and (ends := self.follow(node)):
                found[node] = ends[:1000]
        return found

    @cached_property
    def end_class(self) -> str:
        """The class of all that it leads to, or ""."""
        return self.relations.class_at(self.hops[-1])

    @cached_property
    def is_category(self) -> bool:
        """Whether its ends are shared, as countries are, and e-mail addresses are not."""
        return self.back.breadth >= 1.5 and not self.has_numbers_as_text

    @cached_property
    def breadth(self) -> float:
        """How many ends a start has, on average."""
        return len(self.graph.index.starts(self.hops[0])) / max(len(self.starts), 1)

    @cached_property
    def has_numbers_as_text(self) -> bool:
        """Nobody looks things up by the quantity "61"."""
        if self.sort is not Sort.TEXT or self.is_code:
            return False
        texts = [self.graph.name(ends[0]) or "" for ends in self.sample.values()]
        return all(text.strip("+-").replace(".", "").isdigit() for text in texts)

    @cached_property
    def is_measure(self) -> bool:
        """Whether its values can be compared: not those of a postcode."""
        return self.sort in (Sort.NUMBER, Sort.DATE) and not self.is_code

    @cached_property
    def is_code(self) -> bool:
        return is_code_label(self.label)

    @cached_property
    def is_year(self) -> bool:
        return self.sort is Sort.NUMBER and is_time_label(self.label)

    @cached_property
    def is_additive(self) -> bool:
        return bool(ADDITIVE.search(self.label))

    @cached_property
    def is_telling(self) -> bool:
        """Not "the currency of a budget", nor a relation that mostly leads back to where it began."""
        if Sort.BOOLEAN in (self.sort, self.back.sort):
            return True
        for sample in (self.sample, self.back.sample):
            if len(sample) >= MIN_SAMPLE:
                most = max(Counter(end for ends in sample.values() for end in set(ends)).values())
                loops = sum(set(ends) == {node} for node, ends in sample.items())
                if most > MAX_COMMON_END * len(sample) or loops > len(sample) / 2:
                    return False
        return bool(self.sample)


class Relations:
    def __init__(self, graph: KnowledgeGraph) -> None:
        self.graph, self.index = graph, graph.index
        self._along: dict[tuple[Hop, ...], Relation] = {}
        self._kept = 0
        self.sort_of = lru_cache(None)(self._sort_of)
        self.class_at = lru_cache(None)(lambda hop: graph.classes.covering(np.unique(self.index.starts(hop.back))))
        self.goes_on = lru_cache(1 << 18)(self._goes_on)
        self.of = lru_cache(1 << 16)(self._of)
        self.left_out = {iri: reason for iri in self.index.predicates if (reason := graph.reason_to_leave_out(iri))}
        hops = [Hop(iri, way) for iri in self.index.predicates if iri not in self.left_out for way in (False, True)]
        self.mediator_hops = {hop: onward for hop in hops if (onward := self._onward_hops(hop))}
        hidden = np.fromiter(graph.hidden, int)
        self.to_hidden = {hop for hop in self.mediator_hops if np.isin(self.index.starts(hop.back), hidden).any()}
        self._by_first_hop = {hop: list(filter(self._is_worth_asking, self._starting_with(hop))) for hop in hops}
        self.all = [relation for own in self._by_first_hop.values() for relation in own]
        self.predicates = {hop.predicate for relation in self.all for hop in relation.hops}
        for hop, onward in self.mediator_hops.items():  # those that only a question about a whole fact can use
            if self.sort_of(hop.back) is Sort.THING and len(onward) > 1:
                facts = [self.along((hop, own)) for own in onward]
                self.predicates.update(own.hops[1].predicate for own in facts if own.is_telling and self.is_chosen(own))
        for iri in self.index.predicates:
            if iri not in self.predicates and iri not in self.left_out:
                self.left_out[iri] = self._reason_by_values(iri)

    def along(self, hops: tuple[Hop, ...]) -> Relation:
        return self._along.get(hops) or self._along.setdefault(hops, Relation(hops, self))

    def make_room(self, ends: int) -> None:
        """The relations keep the ends that they have found, until all of them together hold too many."""
        self._kept += ends + 4  # an empty list takes room too
        if self._kept > ENDS_KEPT:
            self._kept = 0
            for relation in list(self._along.values()):
                relation.forget()

    def _reason_by_values(self, predicate: str) -> str:
        relation = self.along((Hop(predicate),))
        if relation.sort is Sort.OTHER:
            return "its values are prose, files, or of a type that cqg cannot compare"
        if not relation.is_telling:
            return "it nearly always has the same value"
        return "--only" if self.graph.only else "it joins nothing that has a name"

    def _of(self, node: int) -> list[Relation]:
        """Those whose first hop a node has."""
        return [relation for hop in self.index.hops(node) for relation in self._by_first_hop.get(hop, ())]

    def _ends(self, hop: Hop, count: int) -> list[int]:
        return spread(self.index.starts(hop.back), count)

    def _sort_of(self, hop: Hop) -> Sort:
        terms = [self.index.terms[node] for node in self._ends(hop, 200)]
        sorts = Counter(_sort_of_term(term) for term in terms if term != FOREIGN_TEXT)
        if not sorts or sorts[Sort.OTHER] > 0.3 * sorts.total():
            return Sort.OTHER
        sort = sorts.most_common(1)[0][0]
        # A web address is no thing with a name. It is asked for only where the graph holds it as text.
        is_link = sort is Sort.THING and not hop.inverted and LINKS.search(self.graph.label(hop.predicate) or "")
        return (
            Sort.OTHER
            if is_link and all(term.startswith(("<http", "<mailto")) and not self._is_described(term) for term in terms)
            else sort
        )

    def _is_described(self, term: str) -> bool:
        node = self.index.nodes[term]
        return self.index.degree(node, inverted=False) > 0 or any(node in cells for cells in self.graph.loaded.cells)

    def _is_named(self, hop: Hop) -> bool:
        """Whether a hop often leads to a name or a value."""
        ends = self._ends(hop, 100)
        return self.sort_of(hop) is not Sort.OTHER and sum(bool(self.graph.name(end)) for end in ends) >= 0.1 * len(
            ends
        )

    def _onward_hops(self, hop: Hop) -> list[Hop]:
        """If a hop leads to mediators, those that lead on from them to names and values."""
        if self.sort_of(hop) is not Sort.THING:
            return []
        ends = self._ends(hop, 1000)
        mediators = [end for end in ends if self._is_mediator(end)]
        if len(mediators) < 0.5 * len(ends):
            return []
        onward = dict.fromkeys(second for mediator in mediators for second in self.index.hops(mediator))
        return [own for own in onward if own != hop.back and own.predicate not in self.left_out and self._is_named(own)]

    def _is_mediator(self, node: int) -> bool:
        if node in self.graph.hidden or self.graph.name(node) is not None:
            return False
        return self.index.degree(node, False) + self.index.degree(node, True) <= MAX_MEDIATOR_EDGES

    def _starting_with(self, hop: Hop) -> Iterator[Relation]:
        if not self._is_named(hop.back):
            return
        if self._is_named(hop):
            yield self.along((hop,))
        for second in self.mediator_hops.get(hop, ()):
            if Sort.THING in (self.sort_of(hop.back), self.sort_of(second)) and self._is_one_fact(hop, second):
                yield self.along((hop, second))

    def _is_one_fact(self, first: Hop, second: Hop) -> bool:
        """A Wikidata statement leads from its item to its value, and is crossed only where no wdt: triple does that."""
        spaces, ids = zip(*(wikidata.split_property(hop.predicate) for hop in (first, second)))
        if not any(ids):
            return True
        is_to_value = ids[0] == ids[1] and set(spaces) == {wikidata.CLAIM, wikidata.VALUE}
        return is_to_value and not self.index.has_predicate(wikidata.DIRECT + ids[0])

    def _is_worth_asking(self, relation: Relation) -> bool:
        to_value = relation.back if relation.sort is Sort.THING else relation
        # A thing's one price has an amount. But a quantity means nothing without both the order and the product.
        if len(relation.hops) > 1 and to_value.sort is not Sort.THING:
            is_statement = to_value.hops[1].predicate.startswith(wikidata.VALUE)
            if not is_statement and (to_value.hops[0].inverted or to_value.breadth >= 1.5):
                return False
        return relation.is_telling and self.is_chosen(relation)

    def is_chosen(self, relation: Relation) -> bool:
        """Under --only: it is one of the predicates, or it joins a thing of one of the classes."""
        graph = self.graph
        if not graph.only or any(hop.predicate in graph.only for hop in relation.hops):
            return True
        classes = [own for own in (relation.end_class, relation.back.end_class) if own]
        above = [own for class_ in classes for own in graph.ontology.ancestors(class_)]
        things = [node for sample in (relation.sample, relation.back.sample) for node in sample]
        return any(own in graph.only for own in (*above, *(own for node in things for own in graph.classes.of(node))))

    def _goes_on(self, first: Relation, second: Relation) -> bool:
        """Whether both can be said of one kind of thing: few languages are also a field of study."""
        for nodes, other in ((first.back.sample, second), (second.sample, first.back)):
            if len(nodes) < MIN_SAMPLE or sum(bool(other.follow(node)) for node in nodes) >= MIN_GOING_ON * len(nodes):
                return True
        return False


def _sort_of_term(term: str) -> Sort:
    if not is_literal(term):
        return Sort.OTHER if UNREADABLE.fullmatch(term[1:-1]) and term[0] == "<" else Sort.THING
    value = read_value(term)
    is_unreadable = value.sort is Sort.TEXT and (len(value.text) > MAX_TEXT or UNREADABLE.fullmatch(value.text))
    return Sort.OTHER if is_unreadable else value.sort
