"""Queries that look up what a graph says of one thing, or of one class."""

from cqg.augment.drafts import Cell, Composed, Draft, FollowUp, Things, require
from cqg.augment.relations import Relation
from cqg.augment.terms import Sort
from cqg.augment.view import triple
from cqg.augment.walker import MAX_ANSWERS, MAX_ROWS, Walker
from cqg.graph import wikidata
from cqg.graph.syntax import Column, Element, Expression, Group, Select

MAX_MIDDLE = 100  # things halfway along a chain


def simple(walk: Walker) -> Draft:
    """Who is Ada's manager?"""
    things = walk.linked(walk.from_things)
    require(things.relations[0].sort is not Sort.BOOLEAN)
    return walk.listing(things)


def composition(walk: Walker) -> Composed:
    """The phone number of Ada's manager."""
    middle = walk.linked(walk.between_things)
    require(len(middle.members) <= MAX_MIDDLE)
    relation = walk.relation_from(middle, lambda own: own.sort is not Sort.BOOLEAN)
    end = walk.reach(middle.variable, middle.members, relation)
    require(not end.class_ or walk.view.classes.size(end.class_) > 1)  # the only building can be guessed
    require(end.members.isdisjoint((*middle.members, *middle.mentions)))
    # Of several things, people ask neither for a list of loose values, nor for ever more things.
    is_one = len(middle.members) == 1 and middle.relations[0].breadth < 2
    require(is_one or (relation.sort is Sort.THING and len(end.members) <= len(middle.members) + 5))
    things = end._replace(
        patterns=middle.patterns + end.patterns,
        key=(middle.key, end.key),
        seed=middle.seed,
        mentions=middle.mentions,
        relations=middle.relations + end.relations,
    )
    if end.class_ != relation.end_class:  # the second part would lack that class
        return Composed(things)
    return Composed(things, (middle, FollowUp(middle, relation)), "#2")


def yes_no(walk: Walker) -> Draft:
    """Is Ada a member of Sales? A false one names something of the same class that has the relation to another."""
    relation = walk.pick(walk.from_things)
    # Each fact is asked from one of its ends only.
    require(relation.is_forward)
    require(relation.sort is Sort.THING or (relation.sort is Sort.TEXT and relation.is_category))
    anchor = walk.anchor(relation)
    found = walk.ends((anchor,), relation)
    target = like = walk.pick(sorted(found))
    if walk.chance(0.5):
        target = walk.pick(relation.back.starts)
        classes = walk.view.classes
        require(classes.narrowest(target) == classes.narrowest(like) and relation.back.follow(target))
    require(target != anchor and walk.graph.can_mention(target))
    variable = walk.variable(walk.view.noun_at(relation.hops[-1]))
    start, end = walk.view.constant(anchor), walk.view.constant(target)
    query = Select("ASK", (), Group(walk.patterns(start, relation, end)))
    patterns, seed = walk.patterns(start, relation, variable), walk.seed(anchor, relation)
    part = Things(variable, patterns, found, (anchor, relation), seed, "", (anchor,), (relation,))
    about = part._replace(key=(part.key, target), mentions=(anchor, target))
    return Draft(query, truth(target in found), about, (part,), f"contains(#1, {walk.view.index.terms[target]})")


def truth(is_true: bool) -> list[tuple[Cell, ...]]:
    text = "true" if is_true else "false"
    return [(Cell(text, text),)]


def collection(walk: Walker) -> Composed:
    """The employees of Sales."""
    things = walk.some(whole=0)
    return Composed(things, (things,), "#1")


def whole_class(walk: Walker) -> Draft:
    """Which departments are there? How many employees?"""
    class_, classes = walk.pick(walk.classes), walk.view.classes
    require(not walk.graph.only or class_ in walk.graph.only)
    if classes.size(class_) <= MAX_ROWS and walk.chance(0.5):
        return walk.listing(walk.whole_class(class_), MAX_ROWS)
    variable = walk.variable(walk.graph.ontology.noun(class_))
    things = Things(variable, classes.patterns(variable, class_), frozenset(), class_, class_, class_)
    return walk.counting(things, classes.size(class_))


def columns(walk: Walker) -> Draft:
    """What are Ada's phone number and email? List the members of Sales with their phone numbers."""
    start: Expression
    if walk.chance(0.5):
        things = walk.some(whole=0.3)
        require(len(things.members) <= (MAX_ANSWERS if things.mentions else MAX_ROWS))
        start, names, size = things.variable, [things.variable], walk.pick((1, 1, 2))
    else:
        relation = walk.pick(walk.from_things)
        anchor = walk.anchor(relation)
        things = Things("", (), frozenset([anchor]), anchor, "", mentions=(anchor,))
        start, names, size = walk.view.constant(anchor), [], walk.pick((2, 2, 2, 3))
    members = sorted(things.members)
    chosen = _single_valued(walk, things, members, size)
    about = things._replace(
        key=(things.key, frozenset(chosen)),
        seed=things.seed or walk.seed(members[0], chosen[0]),
        relations=(*things.relations, *chosen),
    )
    walk.check_new(about.key)
    table = [walk.cells(things, members)] if names else []
    patterns: tuple[Element, ...] = things.patterns
    for relation in chosen:
        names.append(walk.variable(walk.view.noun_at(relation.hops[-1])))
        patterns += walk.patterns(start, relation, names[-1])
        table.append(walk.cells(things, [relation.follow(member)[0] for member in members]))
    query = Select("SELECT", tuple(map(Column, names)), Group(patterns), distinct=True)
    return Draft(query, sorted(zip(*table)), about)


def _single_valued(walk: Walker, things: Things, members: list[int], size: int) -> list[Relation]:
    """Relations that give each member one value. With several, the rows would be all their combinations."""
    options = [own for own in walk.view.relations.of(members[0]) if own.is_column and own.back not in things.relations]
    walk.rng.shuffle(options)
    chosen = [own for own in options[:6] if all(len(own.follow(member)) == 1 for member in members)][:size]
    require(len(chosen) == size)
    for relation in chosen:
        walk.ends(members, relation)
    return sorted(chosen, key=repr)


def fact(walk: Walker) -> Draft:
    """One role of a mediator or a Wikidata statement, given two others: When did Norway join the Nordic Council?"""
    view, index = walk.view, walk.view.index
    first = walk.pick(walk.to_mediators)
    anchor = walk.anchor(view.relations.along((first,)))
    onward = view.relations.mediator_hops[first]
    mediator = walk.pick(index.follow(anchor, first))
    options = [hop for hop in index.hops(mediator) if hop in onward]
    second = walk.pick([hop for hop in options if view.relations.sort_of(hop) is Sort.THING])
    asked = walk.pick([hop for hop in options if hop != second])
    if space := wikidata.split_property(first.predicate)[0]:  # a qualifier means nothing without the value
        require(space == wikidata.CLAIM and any(hop.predicate.startswith(wikidata.VALUE) for hop in (second, asked)))
    other = walk.pick(index.follow(mediator, second))
    relations = tuple(view.relations.along((first, hop)) for hop in (asked, second))
    require(other != anchor and walk.graph.can_mention(other) and view.relations.is_chosen(relations[0]))
    require(relations[0].is_telling and relations[0].sort is not Sort.BOOLEAN)
    facts = [node for node in index.follow(anchor, first) if other in index.follow(node, second)]
    require(walk.graph.hidden.isdisjoint(facts))
    members = frozenset(end for node in facts for end in index.follow(node, asked))
    node, variable = walk.variable(view.noun_at(first) or "fact"), walk.variable(view.noun_at(asked))
    patterns = triple(view.constant(anchor), first, node), triple(node, second, view.constant(other))
    key = frozenset([(anchor, first), (other, second.back)]), asked
    seed = walk.seed(anchor, relations[1])
    return walk.listing(
        Things(variable, (*patterns, triple(node, asked, variable)), members, key, seed, "", (anchor, other), relations)
    )
