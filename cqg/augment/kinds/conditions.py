"""Queries that pick things by what they are linked to, what they lack, or what their texts say."""

import re

from cqg.augment.drafts import Composed, Draft, Things, all_of, require
from cqg.augment.index import Hop
from cqg.augment.kinds.lookups import truth
from cqg.augment.relations import Relation
from cqg.augment.terms import Sort
from cqg.augment.walker import MIN_COLLECTION, SMALL_SET_CHANCE, Walker
from cqg.english import FUNCTION_WORDS
from cqg.graph.syntax import Call, Constant, Element, Filter, Group, Select, Values

WORD = re.compile(r"(?<!\S)[a-z]{4,}(?!\S)")
MAX_BREADTH = 10  # nobody asks what is not among a great many
MAX_LACKING = 0.7  # of the things, the share that may lack what a negation is about: it must be the usual thing to have


def _is_condition(relation: Relation) -> bool:
    return relation.sort is Sort.THING or (relation.sort is Sort.TEXT and relation.is_category)


def conjunction(walk: Walker) -> Composed:
    """The members of Sales who know about sensors."""
    first = walk.some(whole=0)
    answer = walk.member(first)
    relation = walk.pick([own for own in walk.view.relations.of(answer) if _is_condition(own)])
    require(walk.view.relations.goes_on(first.relations[0], relation))
    anchor = walk.pick(relation.follow(answer))
    require(anchor not in first.mentions and walk.graph.can_mention(anchor) and walk.owns((anchor, *first.mentions)))
    members = walk.ends((anchor,), relation.back)
    common = first.members & members
    require(len(common) < min(len(first.members), len(members)) and anchor not in members)
    require(len(members) >= MIN_COLLECTION or walk.chance(SMALL_SET_CHANCE))
    patterns = walk.patterns(first.variable, relation, walk.view.constant(anchor))
    key, seed = (anchor, (relation.back, "")), walk.seed(anchor, relation.back)
    second = Things(first.variable, patterns, members, key, seed, "", (anchor,), (relation.back,))
    things = first._replace(
        patterns=first.patterns + patterns,
        members=common,
        key=frozenset((first.key, second.key)),
        # One query has one seed, whichever of its conditions it was found from.
        seed=min(first, second, key=lambda own: (len(own.members), own.seed)).seed,
        mentions=(*first.mentions, anchor),
        relations=(*first.relations, relation.back),
    )
    return Composed(things, (first, second), "intersect(#1, #2)")


def value(walk: Walker) -> Draft:
    """Which suppliers are in "France"? Whose email is this?"""
    relations = walk.from_categories if walk.from_categories and walk.chance(0.6) else walk.from_texts
    things = walk.linked(relations)
    require(not things.relations[0].back.has_numbers_as_text)
    return walk.listing_or_counting(things)


def boolean(walk: Walker) -> Draft:
    """Is Chai discontinued? Which beverages are?"""
    relation = walk.pick(walk.from_booleans).back
    if walk.chance(0.4):
        anchor = walk.anchor(relation)
        values = [walk.graph.name(node) for node in walk.ends((anchor,), relation)]
        patterns = walk.patterns(walk.view.constant(anchor), relation, Constant("boolean", "true"))
        key, seed = (anchor, relation, "true"), walk.seed(anchor, relation)
        about = Things("", patterns, frozenset(), key, seed, "", (anchor,), (relation,))
        return Draft(Select("ASK", (), Group(patterns)), truth("true" in values), about)
    if walk.chance(0.1):
        things = walk.linked_to(walk.pick(relation.back.starts), relation.back)
        return walk.listing_or_counting(things._replace(mentions=()))
    things = walk.some(whole=0)
    relation = walk.relation_from(things, lambda own: own.sort is Sort.BOOLEAN)
    groups = walk.view.grouped(things.members, relation)
    node = walk.pick(list(groups))
    require(len(groups) > 1)
    patterns = walk.patterns(things.variable, relation, walk.view.constant(node))
    return walk.listing_or_counting(walk.by(things, relation).narrowed(frozenset(groups[node]), node, *patterns))


def text_test(walk: Walker) -> Draft:
    """Which songs have "love" in their name?"""
    things = walk.some(whole=0.85)
    member = walk.member(things)
    source = walk.graph.namer.custom(walk.view.classes.narrowest(member)).sources
    naming = [iri for own in source for iri in own if walk.view.index.follow(member, Hop(iri))]
    relation = walk.view.relations.along((Hop(naming[-1] if naming else ""),))
    if not naming or walk.chance(0.2):
        relation = walk.relation_from(things, lambda own: own.sort is Sort.TEXT and not own.is_category, member)
    require(not walk.graph.only or walk.view.relations.is_chosen(relation))
    require(not any(hop.predicate in walk.graph.skip for hop in relation.hops))
    text = (walk.graph.name(walk.pick(relation.follow(member))) or "").lower()
    word = walk.pick([word for word in WORD.findall(text) if word not in FUNCTION_WORDS and word != text])
    texts = walk.view.texts(things.members, relation)
    if text.startswith(word) and walk.chance(0.4):
        function, members = "STRSTARTS", frozenset([thing for own, thing in texts if own.startswith(word)])
    else:
        function, members = "CONTAINS", frozenset([thing for own, thing in texts if word in own])
    require(1 < len(members) < len(things.members))
    variable, patterns = walk.value_of(things, relation)
    test = Call(function, (Call("LCASE", (variable,)), Constant("literal", word)))
    found = walk.by(things, relation).narrowed(members, (function, word), *patterns, all_of(test))
    return walk.listing_or_counting(found._replace(seed=f"{found.seed} {word}") if not things.mentions else found)


def negation(walk: Walker) -> Draft:
    """Which employees have no phone number? Which of Queen's songs did Brian May not write?"""
    things = walk.some(whole=0.4)
    relation = walk.relation_from(
        things, lambda own: own.sort is not Sort.BOOLEAN and not own.is_multilingual and own.breadth < MAX_BREADTH
    )
    groups = walk.view.grouped(things.members, relation)
    require(groups)
    if _is_condition(relation) and walk.chance(0.5):
        anchor = max(groups, key=lambda node: len(groups[node]))
        require(anchor not in things.mentions and walk.graph.can_mention(anchor))
        having, end = set(groups[anchor]), walk.view.constant(anchor)
        patterns = walk.patterns(things.variable, relation, end)
        things = things._replace(key=(things.key, anchor), mentions=(*things.mentions, anchor))
        require(len(having) > 1)
    else:
        having = {thing for own in groups.values() for thing in own}
        _, patterns = walk.value_of(things, relation)
        require(walk.view.noun_at(relation.hops[-1]))
    members = things.members - having
    require(len(members) <= MAX_LACKING * len(things.members))
    lacking = Filter(Call("!", (Call("EXISTS", (Group(patterns),)),)))
    return walk.listing_or_counting(walk.by(things, relation).narrowed(members, "not", lacking))


def either(walk: Walker) -> Draft:
    """Which suppliers are in France or Germany?"""
    relation = walk.pick(walk.from_categories if walk.from_categories and walk.chance(0.3) else walk.forking)
    require(relation.breadth >= MIN_COLLECTION or (relation.back.sort is Sort.TEXT and relation.back.is_category))
    one, other = walk.anchor(relation, 2), walk.pick(relation.starts)
    classes = walk.view.classes
    require(one != other and walk.graph.can_mention(other) and classes.narrowest(one) == classes.narrowest(other))
    pair = sorted((one, other))
    variable = walk.variable(walk.view.noun_at(relation.back.hops[-1]))
    things = walk.reach(variable, pair, relation)
    each = [things.members.intersection(relation.follow(node)) for node in pair]
    require(things.members not in each and things.members.isdisjoint(pair))
    choice: Element = Values((variable,), tuple((walk.view.constant(node),) for node in pair))
    return walk.listing_or_counting(
        things._replace(
            patterns=(choice, *things.patterns),
            key=(*pair, things.key),
            seed=walk.seed(pair[0], relation),
            mentions=tuple(pair),
        )
    )
