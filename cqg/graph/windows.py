"""Tests of time that take many words in SPARQL: a bound that holds if there is a date at all, and "years ago"."""

from typing import NamedTuple

from cqg.graph import freebase, wikidata
from cqg.graph.expressions import uncast
from cqg.graph.patterns import Operand, Pattern, Value, is_call
from cqg.graph.syntax import XSD, Call, Constant
from cqg.graph.terms import Terms
from cqg.graph.tree import MIRRORED
from cqg.graph.values import describe_duration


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
    if not (is_call(absent, "!") and _has_one_link(absent.arguments[0], 0) and _has_one_link(present, 1)):  # type: ignore[union-attr]
        return None
    missing, link, sides = absent.arguments[0].links[0], present.links[0], comparison(present.tests[0], terms)  # type: ignore[union-attr]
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
