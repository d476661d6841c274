"""Draws sets of things from a graph at random, each with the patterns that match it. The kinds of query build on it."""

import random
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from cqg.augment.drafts import Cell, Draft, Rejected, Things, count_of, require, variable_for
from cqg.augment.index import Hop, spread
from cqg.augment.relations import Relation
from cqg.augment.terms import UNREADABLE, Sort
from cqg.augment.view import MAX_CLASS, View
from cqg.graph.syntax import Column, Element, Expression, Group, Select

MAX_ANSWERS = 20
MAX_ROWS = 100  # of a question about a whole class
MAX_SET = 2000  # nodes that one named thing or value may lead to
MIN_COLLECTION = 4  # things that are worth narrowing down or ranking
SMALL_SET_CHANCE = 0.15  # that fewer will do, as a small graph has no more
MAX_ANCHORS = 20_000  # for each relation

Item = TypeVar("Item")


class Walker:
    """With `shard` (index, total), it starts only from its own share of the names."""

    def __init__(self, view: View, rng: random.Random, shard: tuple[int, int]) -> None:
        self.view, self.graph, self.rng, self.shard = view, view.graph, rng, shard
        self.seen: set[int] = set()  # the hashes of the keys of the queries so far
        self._variables: set[str] = set()
        self._anchors = lru_cache(None)(self._find_anchors)
        relations = view.relations.all
        self.from_things = [own for own in relations if own.back.sort is Sort.THING]
        self.between_things = [own for own in self.from_things if own.sort is Sort.THING]
        self.from_texts = [own for own in relations if own.back.sort is Sort.TEXT and own.sort is Sort.THING]
        self.from_booleans = [own for own in relations if own.back.sort is Sort.BOOLEAN]
        forking = [own for own in self.between_things if own.breadth > 1]
        # People count and rank the products of a category, and seldom the categories of a product.
        self.forking = forking + [own for own in forking if own.breadth >= MIN_COLLECTION] * 4
        self.to_measures = [own for own in self.forking if own.leads_to_measures]
        self.from_categories = [own for own in self.from_texts if own.back.is_category]
        self.to_mediators = [
            hop
            for hop, onward in view.relations.mediator_hops.items()
            if len(onward) > 1 and view.relations.sort_of(hop.back) is Sort.THING
        ]
        # The queries that name nothing are the first shard's.
        self.classes = view.asked_classes if shard[0] == 0 else []

    def begin(self) -> None:
        """A new query."""
        self._variables.clear()

    def pick(self, items: Sequence[Item]) -> Item:
        if not len(items):
            raise Rejected
        return items[int(self.rng.random() * len(items))]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def variable(self, noun: str) -> str:
        name = free = variable_for(noun)
        number = 1
        while free in self._variables:
            number += 1
            free = f"{name}{number}"
        self._variables.add(free)
        return free

    def check_new(self, key: Hashable) -> None:
        """Spares the work on a query that is there already."""
        require(hash(key) not in self.seen)

    def owns(self, mentions: Iterable[int]) -> bool:
        """One question has one set of names, so no two shards ask it."""
        index, total = self.shard
        if total == 1:
            return True
        return min(map(self.view.name_hash, mentions), default=0) % total == index

    def anchor(self, relation: Relation, least: int = 1) -> int:
        """A start of this shard's that a question can name, and from which the first hop has at least so many ends."""
        return self.pick(self._anchors(relation.hops[0], least))

    def _find_anchors(self, hop: Hop, least: int) -> list[int]:
        nodes, counts = np.unique(self.view.index.starts(hop), return_counts=True)
        drawn = spread(nodes[(counts >= least) & (counts <= MAX_SET)], MAX_ANCHORS * self.shard[1])
        return [node for node in drawn if self.owns((node,)) and self.graph.can_mention(node)]

    def patterns(self, start: Expression, relation: Relation, end: Expression) -> tuple[Element, ...]:
        return self.view.patterns(start, relation, end, self.variable)

    def value_of(self, things: Things, relation: Relation) -> tuple[str, tuple[Element, ...]]:
        """A new variable for where a relation leads from the things, and its patterns."""
        variable = self.variable(self.view.noun_at(relation.hops[-1]))
        return variable, self.patterns(things.variable, relation, variable)

    def ends(self, nodes: Iterable[int], relation: Relation) -> frozenset[int]:
        ends: list[int] = []
        for node in nodes:
            more = relation.follow(node)
            require(len(ends) + len(more) <= MAX_SET)
            ends += more
        require(ends)
        if len(relation.hops) > 1 and relation.hops[0] in self.view.relations.to_hidden:
            mediators = (end for node in nodes for end in self.view.index.follow(node, relation.hops[0]))
            require(self.graph.hidden.isdisjoint(mediators))
        return frozenset(ends)

    def reach(self, start: Expression, nodes: Iterable[int], relation: Relation) -> Things:
        """Where a relation leads from `nodes`, for which `start` stands. The caller adds what is known of them."""
        members = self.ends(nodes, relation)
        class_ = self._class_to_state(members, relation) if relation.sort is Sort.THING else ""
        noun = self.graph.ontology.noun(class_) if class_ else self.view.noun_at(relation.hops[-1])
        variable = self.variable(noun)
        patterns = self.patterns(start, relation, variable)
        is_single = len(relation.hops) == 1 and not isinstance(start, str)
        if class_:
            patterns += self.view.classes.patterns(variable, class_)
            members = frozenset([node for node in members if self.view.classes.has(node, class_)])
            is_single = is_single and self.view.classes.matches_once(class_)
        key = relation, class_
        return Things(variable, patterns, members, key, "", class_ or relation.end_class, (), (relation,), is_single)

    def _class_to_state(self, members: frozenset[int], relation: Relation) -> str:
        """A query states a class only where that gives the question a noun, or narrows its answers."""
        classes, hop = self.view.classes, relation.hops[-1]
        if not classes.below:
            return ""
        own = classes.of(self.pick(sorted(members)))
        if relation.end_class:
            own = [class_ for class_ in own if relation.end_class in self.graph.ontology.ancestors(class_)[1:]]
        if not own or not self.graph.is_asked_class(class_ := self.pick(own)):
            return ""
        if not self.view.noun_at(hop):
            return class_
        if not classes.is_plain(class_) or all(classes.has(node, class_) for node in members):
            return ""
        return class_ if self.chance(0.3 if relation.end_class else 0.7) else ""

    def linked_to(self, anchor: int, relation: Relation) -> Things:
        things = self.reach(self.view.constant(anchor), (anchor,), relation)
        require(anchor not in things.members)
        return things._replace(key=(anchor, things.key), seed=self.seed(anchor, relation), mentions=(anchor,))

    def seed(self, anchor: int, relation: Relation) -> str:
        return f"{self.view.index.terms[anchor]} {self.view.seed_name(relation)}"

    def linked(self, relations: Sequence[Relation]) -> Things:
        """Every relation gets the same chance, whatever its share of the triples."""
        relation = self.pick(relations)
        return self.linked_to(self.anchor(relation), relation)

    def several(self, relations: Sequence[Relation]) -> Things:
        """Two or more things that have a named thing or a value in common."""
        relation = self.pick(relations)
        least = 2 if self.chance(SMALL_SET_CHANCE) else MIN_COLLECTION
        things = self.linked_to(self.anchor(relation, least), relation)
        require(len(things.members) >= least)
        return things

    def whole_class(self, class_: str = "") -> Things:
        class_ = class_ or self.pick(self.classes)
        classes = self.view.classes
        require(classes.size(class_) <= MAX_CLASS)
        variable = self.variable(self.graph.ontology.noun(class_))
        patterns, is_single = classes.patterns(variable, class_), classes.matches_once(class_)
        return Things(variable, patterns, self.view.whole(class_), class_, class_, class_, is_single=is_single)

    def some(self, whole: float = 0.2, measured: bool = False) -> Things:
        """Things to count, compare or rank. `whole` is the chance of a whole class."""
        if self.classes and self.chance(whole):
            return self.whole_class()
        relations = self.to_measures if measured else self.forking
        is_by_text = self.from_categories and (not relations or self.chance(0.15))
        return self.several(self.from_categories if is_by_text else relations)

    def member(self, things: Things) -> int:
        if things.key == things.class_:  # a whole class, which is kept in order
            return int(self.pick(self.view.classes.members(things.class_)))  # type: ignore[arg-type]
        return self.pick(list(things.members))

    def relation_from(self, things: Things, fits: Callable[[Relation], bool], member: int | None = None) -> Relation:
        """One that some of the things have, and that does not lead back along the way that they were found."""
        options = self.view.relations.of(self.member(things) if member is None else member)
        relation = self.pick([own for own in options if fits(own)])
        for earlier in things.relations[-1:]:
            require(relation is not earlier.back and self.view.relations.goes_on(earlier, relation))
        return relation

    def by(self, things: Things, relation: Relation) -> Things:
        """The things, in a query that also uses a relation. For a whole class, that makes a seed of its own."""
        seed = f"{things.seed} {self.view.seed_name(relation)}" if things.seed == things.class_ else things.seed
        return things._replace(seed=seed, relations=(*things.relations, relation), key=(things.key, relation))

    def cells(self, things: Things, nodes: Iterable[int]) -> list[Cell]:
        """Answers have names, and the question does not give them away."""
        cells = [self.view.cell(node) for node in nodes]
        asked = " | ".join([str(self.graph.name(node)) for node in things.mentions]).lower()
        require(
            all(cell.name and cell.name.lower() not in asked and not UNREADABLE.fullmatch(cell.name) for cell in cells)
        )
        return cells

    def listing(self, things: Things, most: int = MAX_ANSWERS) -> Draft:
        require(0 < len(things.members) <= most)
        self.check_new(things.key)
        cells = {cell.id or "": cell for cell in self.cells(things, things.members)}
        return Draft(things.select(), [(cells[id_],) for id_ in sorted(cells)], things)

    def counting(self, things: Things, size: int | None = None) -> Draft:
        """`size` is for a class that is too large to hold."""
        require(self.graph.hidden.isdisjoint(things.members))
        count = str(len(things.members) if size is None else size)
        column = Column(count_of(things.variable), things.variable.rstrip("0123456789") + "Count")
        query = Select("SELECT", (column,), Group(things.patterns))
        return Draft(query, [(Cell(count, count),)], things._replace(key=(things.key, "count")))

    def listing_or_counting(self, things: Things) -> Draft:
        """People ask "how many" more often of many things."""
        size = len(things.members)
        if size > MAX_ANSWERS:
            require(self.chance(0.5))
        return self.counting(things) if size > MAX_ANSWERS or (size > 1 and self.chance(0.15)) else self.listing(things)
