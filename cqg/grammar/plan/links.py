"""Where the clauses go that are said of the asked node beside its main one."""

from cqg.grammar.notation import MODIFIER, STATEMENT
from cqg.grammar.plan import clauses, nouns, phrases
from cqg.grammar.plan.planning import Planning
from cqg.grammar.syntax import Clause
from cqg.graph import Node


def can_head(plan: Planning, node: Node, child: Node) -> bool:
    """Whether a child gives the node a noun, "the capital of X", that leaves no doubt whose any modifier is."""
    is_clear = clauses.is_closed(plan, child) or (
        len(phrases.told(plan, node)) == 2 and not phrases.complement(plan, node)
    )
    return is_clear and bool(plan.fitting(plan.outline.facts.get(child), "head"))


def gives_good_noun(plan: Planning, node: Node, child: Node) -> bool:
    """As "which child of Ada" does, and "which capital of Norway" does not."""
    if nouns.class_of(node) or not can_head(plan, node, child):
        return False
    return nouns.is_person(plan, node) or not phrases.names_one(plan, child)


def is_short(plan: Planning, child: Node) -> bool:
    """Whether it holds only names, values and tests of values."""
    return clauses.is_closed(plan, child) or all(own.slot >= 0 and not own.relation.label for own in child.children)


def links_for(plan: Planning, node: Node, main: Node, clause: Clause, others: list[Node], is_count: bool) -> list[str]:
    """Where the other clauses can go: beside the noun, in its place, before it all, or after the main clause."""
    has_noun = nouns.noun_of(plan, node) not in ((), nouns.PERSON)
    is_ranked = not is_count and clauses.is_ranking(main)
    is_long = not all(clauses.is_closed(plan, other) for other in others)
    are_facts = all(other in plan.outline.facts for other in others)
    are_predicates = not clause.gap and not any(_needs_gap(plan, other) for other in others)
    possible = [
        ("among", is_ranked and is_long),
        ("modify", has_noun and are_facts),
        ("head", not is_count and not nouns.class_of(node) and any(can_head(plan, node, other) for other in others)),
        ("among", is_ranked),
        ("and", are_predicates and not is_ranked),
        ("after", plan.is_styled and clause.gap and clauses.is_closed(plan, main) and not (clause.tail or is_ranked)),
        ("modify", has_noun),
    ]
    links = list(dict.fromkeys(link for link, is_possible in possible if is_possible)) or ["modify"]
    if plan.is_styled or nouns.class_of(node) or is_ranked or is_count:
        return links
    return _links_without_class(plan, node, links, clause, others)


def _links_without_class(plan: Planning, node: Node, links: list[str], clause: Clause, others: list[Node]) -> list[str]:
    """The noun then comes from a clause, and must not be said twice: "which writer who wrote"."""
    has_noun = nouns.noun_of(plan, node) not in ((), nouns.PERSON)
    modifiers = [plan.fitting(plan.outline.facts.get(other), "modifier") for other in others]
    has_verbs = all(any(not own.noun for own in patterns) for patterns in modifiers)
    is_one = any(phrases.names_one(plan, other) for other in others)  # not "which capital of Norway"
    is_plain_and = "and" in links and all(clauses.is_closed(plan, other) for other in others)
    if is_plain_and and is_one and clause.role:
        return ["and"]
    is_doer = nouns.is_person(plan, node)
    if "head" in links and (is_doer or not (has_verbs and has_noun and (is_one or clause.gap))):
        return ["head"]
    if is_plain_and and not is_one:
        return ["and"]
    return ["modify"] if has_verbs and has_noun else ["and"] if is_plain_and else links


def is_object(plan: Planning, child: Node) -> bool:
    """Whether the verb that says a child has another subject than the node: "Ada was born in"."""
    fact = plan.outline.facts.get(child)
    if plan.fitting(fact, "modifier", (MODIFIER,)):  # "made by Acme" has none
        return False
    verbs = [own for own in plan.fitting(fact, "main", (STATEMENT,)) if not own.noun]
    return fact is not None and bool(verbs) and verbs[0].about != fact.own


def _needs_gap(plan: Planning, child: Node) -> bool:
    fact = plan.outline.facts.get(child)
    if not fact:
        return False
    patterns = plan.fitting(fact, "predicate")
    return any(own.about != fact.own and not fact.is_attribute(own) for own in patterns)
