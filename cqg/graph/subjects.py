"""Finds the thing whose attributes a query asks for."""

from collections.abc import Collection, Sequence

from cqg.graph import wikidata
from cqg.graph.patterns import Link, Operand, Pattern, surely_bound
from cqg.graph.schema import TYPE_PREDICATES


def subject_of(pattern: Pattern, asked: Sequence[Operand], fixed: Collection[Operand] = ()) -> Operand:
    """Climbs from the first asked variable to the node that it is a mere attribute of, but not onto a `fixed` one."""
    links, sure = _links(pattern), surely_bound(pattern)
    subject, passed = asked[0], set()
    while type(subject) is str and subject not in passed:
        passed.add(subject)
        arriving = [link for link in links if link.object == subject and not link.repeat]
        leaving = [link for link in links if link.subject == subject]
        is_optional = subject not in sure
        if is_optional and not arriving and leaving:
            subject = leaving[0].object
        elif not arriving or (not is_optional and (len(arriving) > 1 or arriving[0].subject in fixed)):
            break
        elif _is_in(arriving[0], wikidata.CLAIM) and not isinstance(arriving[0].subject, str) and asked[0] in sure:
            return asked[0]  # "What is the population of Norway, and as of when?"
        elif is_optional or _is_in(arriving[0], wikidata.CLAIM) or _is_attribute(subject, leaving, asked):
            subject = arriving[0].subject
    return subject


def _is_in(link: Link, namespace: str) -> bool:
    return wikidata.split_property(link.predicate.text)[0] == namespace


def _is_attribute(node: Operand, leaving: list[Link], asked: Sequence[Operand]) -> bool:
    has_class = any(link.predicate.text in TYPE_PREDICATES for link in leaving)
    return not leaving or not (node in asked or has_class)


def _links(pattern: Pattern) -> list[Link]:
    return pattern.links + [link for optional in pattern.optionals for link in _links(optional)]
