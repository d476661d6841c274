"""Tests of time that take many words in SPARQL: a bound that holds if there is a date at all, and "years ago"."""

import re
from typing import Final, NamedTuple

from cqg.graph import freebase, wikidata
from cqg.graph.expressions import uncast
from cqg.graph.patterns import Operand, Pattern, Uses, Value, is_call, mentions
from cqg.graph.syntax import XSD, Call, Constant
from cqg.graph.terms import Terms
from cqg.graph.tree import MIRRORED
from cqg.graph.values import describe_duration

NEW_YEAR: Final = re.compile(r"(\d{4})-0[01]-0[01](?:T00:00:00Z?)?")


class Comparison(NamedTuple):
    left: Value
    operator: str
    right: Value

    def mirrored(self) -> "Comparison":
        return Comparison(self.right, MIRRORED[self.operator], self.left)


class SoftBound(NamedTuple):
    """`subject` has no `predicate`, or one whose value is `operator` `value`."""

    subject: Operand
    predicate: Constant
    operator: str
    value: Constant


def comparison(test: Value, terms: Terms) -> Comparison | None:
    """Without casts, and with any constant on the right. "a - b > 0" is "a > b"."""
    if type(test) is not Call or test.name not in MIRRORED:
        return None
    left, right = test.arguments
    sides = Comparison(uncast(left, terms, ignores_case=True), test.name, uncast(right, terms, ignores_case=True))
    if type(sides.left) is Constant and type(sides.right) is not Constant:
        sides = sides.mirrored()
    if is_call(sides.left, "-") and len(sides.left.arguments) == 2 and type(sides.right) is Constant:
        minuend, subtrahend = sides.left.arguments
        if _is_this_year(uncast(minuend, terms)) or (is_call(minuend, "NOW") and _is_duration(sides.right)):
            return Comparison(uncast(subtrahend, terms), MIRRORED[sides.operator], Call("-", (minuend, sides.right)))
        if terms.text(sides.right) == "0":
            return comparison(Call(sides.operator, (minuend, subtrahend)), terms)
    return sides


def _is_this_year(value: Value) -> bool:
    return is_call(value, "YEAR") and is_call(value.arguments[0], "NOW")


def _is_duration(constant: Constant) -> bool:
    return constant.datatype.startswith(XSD) and constant.datatype.lower().endswith("duration")


def time_ago(value: Value, terms: Terms) -> tuple[str, str] | None:
    """The text and the datatype of this year less a number, or of now less a duration."""
    if not is_call(value, "-") or len(value.arguments) != 2 or type(amount := value.arguments[1]) is not Constant:
        return None
    if _is_this_year(uncast(value.arguments[0], terms)) and terms.text(amount).isdigit():
        return amount.text, "years ago"
    if is_call(value.arguments[0], "NOW") and _is_duration(amount) and (words := describe_duration(terms.text(amount))):
        return words, "ago"
    return None


def soft_bound(test: Call, terms: Terms) -> SoftBound | None:
    """NOT EXISTS { s p ?a } || EXISTS { s p ?b FILTER(?b <= value) }"""
    if len(test.arguments) != 2:
        return None
    absent, present = test.arguments if type(test.arguments[1]) is Pattern else test.arguments[::-1]
    if not (is_call(absent, "!") and _has_one_link(absent.arguments[0], 0) and _has_one_link(present, 1)):
        return None
    missing, link, sides = absent.arguments[0].links[0], present.links[0], comparison(present.tests[0], terms)
    is_same = missing._replace(object=link.object) == link and type(missing.object) is str and not link.repeat
    if not is_same or sides is None or sides.left != link.object or type(sides.right) is not Constant:
        return None
    return SoftBound(link.subject, link.predicate, sides.operator, sides.right)


def _has_one_link(pattern: Value, tests: int) -> bool:
    if type(pattern) is not Pattern or pattern.unions or pattern.optionals or pattern.rankings:
        return False
    return len(pattern.links) == 1 and len(pattern.tests) == tests


def is_window(start: SoftBound, end: SoftBound) -> bool:
    """Whether two bounds say, by their graph's convention, that a fact lasted into a stretch of time."""
    if (start.subject, start.operator, end.operator) != (end.subject, "<=", ">="):
        return False
    first, last = start.predicate.text, end.predicate.text
    is_one_date = first == last and first.startswith(freebase.NAMESPACE)
    return is_one_date or freebase.is_period(first, last) or (first, last) == wikidata.PERIOD


def whole_year(start: Constant, end: Constant, terms: Terms) -> str:
    """The year that lasts from `start` until just before `end`. Empty for any other stretch."""
    if not all("date" in bound.datatype for bound in (start, end)):
        return ""
    first, following = NEW_YEAR.fullmatch(terms.text(start)), NEW_YEAR.fullmatch(terms.text(end))
    return first[1] if first and following and int(following[1]) == int(first[1]) + 1 else ""


def fold_periods(pattern: Pattern, uses: Uses, terms: Terms) -> None:
    """A Wikidata statement that starts before a year's end, and ends after its start, held in that year."""
    starts = [link for link in pattern.links if link.predicate.text == wikidata.PERIOD[0]]
    ends = [link for link in pattern.links if link.predicate.text == wikidata.PERIOD[1]]
    for start, end in [(start, end) for start in starts for end in ends if start.subject == end.subject]:
        tests = [_sole_test(link.object, pattern, uses) for link in (start, end)]
        before, after = (comparison(test, terms) for test in tests)
        if before and after and (period := _period(before, after, terms)):
            pattern.links = [link for link in pattern.links if link not in (start, end)]
            pattern.tests = [test for test in pattern.tests if test not in tests]
            pattern.tests.append(Call("PERIOD", (start.subject, *(Constant("period", text) for text in period))))


def _sole_test(variable: Operand, pattern: Pattern, uses: Uses) -> Value:
    if not isinstance(variable, str) or uses[variable] != 2:
        return None
    return next((test for test in pattern.tests if mentions(test) == [variable]), None)


def _period(before: Comparison, after: Comparison, terms: Terms) -> tuple[str, str] | None:
    """The operator and the year, from the tests of a statement's start and end."""
    if type(before.right) is not Constant or type(after.right) is not Constant:
        return None
    if (
        is_call(before.left, "YEAR")
        and is_call(after.left, "YEAR")
        and (before.operator, after.operator) == ("<=", ">=")
    ):
        year = terms.text(before.right)
        return ("lasting into", year) if year.isdigit() and year == terms.text(after.right) else None
    if type(before.left) is str and type(after.left) is str and before.operator == "<" and after.operator[0] == ">":
        year = whole_year(after.right, before.right, terms)
        return ("lasting into" if after.operator == ">=" else "lasting past", year) if year else None
    return None
