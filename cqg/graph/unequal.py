"""Tells the tests of inequality that can remove no answer, and so go unsaid."""

from cqg.graph import freebase
from cqg.graph.patterns import Link, Operand
from cqg.graph.schema import Schema
from cqg.graph.terms import Terms


def cannot_be_equal(one: Operand, other: Operand, links: list[Link], schema: Schema, terms: Terms) -> bool:
    """No thing is taken to be related to itself, directly or through one mediator, nor to be of two disjoint types."""
    if one == other:
        return False
    neighbours: dict[Operand, list[tuple[Operand, Link]]] = {one: [], other: []}
    for link in links:
        if not link.repeat:
            if link.subject in neighbours:
                neighbours[link.subject].append((link.object, link))
            if link.object in neighbours:
                neighbours[link.object].append((link.subject, link))
    beside = dict(neighbours[one])
    if other in beside:
        return True

    def type_at(node: Operand, link: Link) -> str:
        facts = schema.facts(schema.key(terms.spellings(link.predicate)))
        return facts.domain if node == link.subject else facts.range

    for middle, link in neighbours[other]:
        if middle in beside and any(schema.is_mediator(type_at(middle, own)) for own in (link, beside[middle])):
            return True
    kinds, others = (
        {schema.kind_of(type_at(node, link)) for _, link in neighbours[node]} - {""} for node in neighbours
    )
    return any(freebase.exclude_each_other(kind, own) for kind in kinds for own in others)
