"""Queries that compare and rank things by a number or a date."""

import calendar
import math
import operator
from bisect import bisect_left
from typing import NamedTuple

from cqg.augment.drafts import Composed, Draft, FollowUp, Parts, Things, all_of, compared, number, require
from cqg.augment.relations import Relation
from cqg.augment.terms import Sort
from cqg.augment.view import Measured
from cqg.augment.walker import MAX_ANSWERS, Walker
from cqg.graph.syntax import XSD, Call, Column, Constant, Element, Expression, Order

OPERATORS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}
TOP_SIZES = (3, 3, 5, 5, 10)


class Scale(NamedTuple):
    """Things with a value each, or several."""

    things: Things
    relation: Relation
    values: list[Measured]  # in rising order


class Test(NamedTuple):
    call: Call
    passing: list[Measured]
    limit: str  # as a decomposition shows it


def scale(walk: Walker, whole: float = 0.2, sorts: tuple[Sort, ...] = (Sort.NUMBER, Sort.DATE)) -> Scale:
    things = walk.some(whole, measured=True)
    relation = walk.relation_from(things, lambda own: own.sort in sorts and own.is_measure)
    values = walk.view.measured(things.members, relation)
    require(len({own.thing for own in values[:10]}) > 1)
    return Scale(things, relation, values)


def is_close(one: float, other: float) -> bool:
    """Whether engines, which round differently, may disagree on their order."""
    return math.isclose(one, other, rel_tol=1e-6)


def round_number(size: float, digits: int) -> str:
    """With so many significant digits, as people put a limit."""
    places = digits - 1 - math.floor(math.log10(abs(size))) if size else 0
    require(-15 < places < 8)
    text = f"{round(size, places) + 0:.{max(places, 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _test(walk: Walker, own: Scale, variable: str, sign: str, at: Measured) -> Test:
    """Compares with a round number, or a year, close to one of the values."""
    value, passes = walk.view.value(at.node), OPERATORS[sign]
    if value.sort is Sort.NUMBER:
        text = f"{at.size:.0f}" if own.relation.is_year else round_number(at.size, walk.pick((1, 2, 2)))
        limit = float(text)
        nearest = bisect_left(own.values, (limit,))
        neighbours = [other.size for other in own.values[max(nearest - 1, 0) : nearest + 1]]
        require(not any(size != limit and is_close(size, limit) for size in neighbours))
        passing = [other for other in own.values if passes(other.size, limit)]
        return Test(compared(variable, sign, number(text)), passing, text)
    year = value.text[:4]
    passing = [other for other in own.values if passes(walk.view.value(other.node).text[:4], year)]
    if value.datatype == "gYear":  # the standard orders no years, but four digits order as text
        limit_ = Call("STR", (Constant("literal", year, datatype=XSD + "gYear"),))
        return Test(compared(Call("STR", (variable,)), sign, limit_), passing, year)
    return Test(compared(Call("YEAR", (variable,)), sign, number(int(year))), passing, year)


def _day_test(walk: Walker, own: Scale, variable: str, sign: str, day: str) -> Test:
    require(walk.view.value(own.values[0].node).datatype == "date")
    passing = [other for other in own.values if OPERATORS[sign](walk.view.value(other.node).text, day)]
    return Test(compared(variable, sign, Constant("literal", day, datatype=XSD + "date")), passing, day)


def _passing(walk: Walker, own: Scale, patterns: tuple[Element, ...], *tests: Test) -> Things:
    members = frozenset(other.thing for other in set(tests[0].passing).intersection(tests[-1].passing))
    require(0 < len(members) < len({other.thing for other in own.values}))
    # Another limit would be nearly the same question. Only of a whole class are a few worth having.
    limits = () if own.things.mentions else tuple(test.limit for test in tests)
    key = tuple(test.call.name[0] for test in tests), limits
    return walk.by(own.things, own.relation).narrowed(members, key, *patterns, all_of(*(test.call for test in tests)))


def comparative(walk: Walker) -> Composed:
    """The coils that weigh more than 10."""
    own = scale(walk)
    sign = walk.pick((">", ">", ">", ">=", "<", "<", "<", "<="))
    near_end = own.values[-MAX_ANSWERS:] if sign[0] == ">" else own.values[:MAX_ANSWERS]
    at = walk.pick(near_end if walk.chance(0.7) else own.values)
    variable, patterns = walk.value_of(own.things, own.relation)
    value = walk.view.value(at.node)
    if value.datatype == "date" and walk.chance(0.3):
        test = _day_test(walk, own, variable, sign, value.text[:8] + "01")
    else:
        test = _test(walk, own, variable, sign, at)
    things = _passing(walk, own, patterns, test)
    return Composed(things, *_decomposition(own, f"filter(#1, #2 {sign} {test.limit})"))


def _decomposition(own: Scale, recompose: str) -> tuple[Parts, str]:
    if not own.things.mentions:  # a whole class is no question of its own
        return (), ""
    return (own.things, FollowUp(own.things, own.relation)), recompose


def within_range(walk: Walker) -> Draft:
    """Which albums came out in 1975? In March 1975? From 1970 to 1975? Which coils weigh between 5 and 10?"""
    own = scale(walk, whole=0.3)
    place = walk.rng.randrange(len(own.values))
    low, high = own.values[place], walk.pick(own.values[place : place + MAX_ANSWERS])
    variable, patterns = walk.value_of(own.things, own.relation)
    value = walk.view.value(low.node)
    if value.datatype == "date" and not own.things.mentions and walk.chance(0.4):
        month = value.text[:8]
        last = calendar.monthrange(int(month[:4]), int(month[5:7]))[1]
        tests = [
            _day_test(walk, own, variable, ">=", f"{month}01"),
            _day_test(walk, own, variable, "<=", f"{month}{last}"),
        ]
    elif (value.sort is Sort.DATE or own.relation.is_year) and walk.chance(0.5):
        tests = [_test(walk, own, variable, "=", low)]
    else:
        tests = [_test(walk, own, variable, ">=", low), _test(walk, own, variable, "<=", high)]
        require(tests[0].limit != tests[1].limit)
    return walk.listing_or_counting(_passing(walk, own, patterns, *tests))


def _ranked(walk: Walker, own: Scale, size: int) -> Draft:
    """No thing outside the answer ties with one in it."""
    is_descending = walk.chance(0.6)
    about = walk.by(own.things, own.relation)
    about = about._replace(key=(about.key, size, is_descending))
    walk.check_new(about.key)
    best: dict[int, float] = {}
    for value in reversed(own.values) if is_descending else own.values:
        best.setdefault(value.thing, value.size)
        if len(best) > size:
            break
    sizes = list(best.values())
    require(len(sizes) > size and not is_close(sizes[-1], sizes[-2]))
    variable, patterns = walk.value_of(own.things, own.relation)
    is_year = walk.view.value(own.values[0].node).datatype == "gYear"
    key: Expression = Call("STR", (variable,)) if is_year else variable
    query = own.things.select(*patterns)._replace(order_by=(Order(key, is_descending),), limit=size)
    winners = list(best)[:size]
    return Draft(query, [(cell,) for cell in walk.cells(about, winners)], about._replace(members=frozenset(winners)))


def superlative(walk: Walker) -> Draft:
    """Which coil is the heaviest? Who supplies it?"""
    own = scale(walk)
    draft = _ranked(walk, own, 1)
    if walk.chance(0.85):
        operation = "argmax" if draft.query.order_by[0].descending else "argmin"
        parts, recompose = _decomposition(own, f"{operation}(#1, #2)")
        return draft._replace(parts=parts, recompose=recompose)
    relation = walk.relation_from(own.things, lambda own: own.sort is Sort.THING and not own.hops[0].inverted)
    ends = walk.ends(draft.about.members, relation)
    require(len(ends) == 1 and all(len(relation.follow(thing)) < 2 for thing in draft.about.members))
    variable, patterns = walk.value_of(own.things, relation)
    where = draft.query.where._replace(elements=draft.query.where.elements + patterns)
    query = draft.query._replace(columns=(Column(variable),), where=where)
    return Draft(query, [tuple(walk.cells(own.things, ends))], walk.by(draft.about, relation))


def top(walk: Walker) -> Draft:
    """What are the 5 longest songs?"""
    own, size = scale(walk, whole=0.3), walk.pick(TOP_SIZES)
    require(len(own.values) >= 2 * size)
    return _ranked(walk, own, size)
