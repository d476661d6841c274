"""Tests and rankings of groups by their aggregates: "has more than 3 children", "has the largest total price"."""

from typing import Final

from cqg.grammar.match import Filler
from cqg.grammar.plan import comparisons, expressions, facts, phrases
from cqg.grammar.plan.planning import Planning
from cqg.grammar.syntax import Clause, Closed, Once, Parts, Text
from cqg.graph import Node
from cqg.graph.tree import NAME_ENDINGS

QUANTITIES: Final = {
    "<": ("fewer", "than"),
    "<=": ("at most",),
    ">": ("more", "than"),
    ">=": ("at least",),
    "=": ("exactly",),
}


def _is_count(node: Node) -> bool:
    return expressions.name_of(node) == "COUNT" and not expressions.arguments(node.meant)


def having(plan: Planning, test: Node) -> Clause | None:
    """A comparison of the subject's aggregate with a number. None for any other condition."""
    name, own = expressions.name_of(test), expressions.arguments(test)
    if (
        name not in QUANTITIES
        or not expressions.is_aggregate(own[0])
        or own[1].relation.kind not in ("number", "wording")
    ):
        return None
    if not _is_about(own[0].meant, plan.subject):
        return None
    amount = Text((*QUANTITIES[name], phrases.phrase(plan, own[1])), (test, own[0]))
    if _is_count(own[0]):
        if own[1].relation.kind == "wording":
            return _counted(plan, own[0].meant, (amount,), Text((*QUANTITIES[name], "once"), (test, *own)))
        return _counted(plan, own[0].meant, (amount,))
    words = ("less", "than") if name == "<" else QUANTITIES[name]
    value = Text((*words, phrases.phrase(plan, own[1])), (test, own[0]))
    said = expressions.across(plan, own[0].meant, ("a",), ("of", value))
    return Clause("has", (said,), says=(test,)) if said else None


def _is_about(aggregate: Node, subject: Node | None) -> bool:
    over = expressions.collection(aggregate)
    return any(own.original is subject for own in (over.original or over).subtree())


def _counted(plan: Planning, count: Node, quantity: Parts, once: Text | None = None) -> Clause:
    """Where one fact joins the subject to what is counted, that fact says it: "directed more than 3 films"."""
    over, outline = expressions.collection(count), plan.outline
    references = [own for own in over.subtree() if own.original is plan.subject]
    fact, role = outline.roles.get(references[0], (None, "")) if len(references) == 1 else (None, "")
    edge = next((child for child in over.children if outline.facts.get(child) is fact), None)
    is_statement = fact is not None and outline.counted_facts.get(over) is fact
    if (
        fact
        and role
        and (edge or is_statement)
        and not references[0].children
        and over.operator == "over"
        and over.is_variable
    ):
        turned = fact.turned(role, over, Filler("node", is_described=len(over.children) > 1, is_counted=True))
        if patterns := [own for own in plan.fitting(turned, "predicate") if own.cost < 2]:
            if edge:
                plan.taken.add(edge)
                plan.phrases[over] = phrases.described(plan, over, quantity, is_plural=not once)
                plan.counted.add(over)
            clause = facts.statement(plan, turned, plan.pattern(count, "predicate phrase", patterns))
            noted = Once(count, ("number",), Text((), (count, references[0])))
            times: Parts = (*((once,) if once else (*quantity, "times")), noted) if is_statement else ()
            return _followed(clause.but(whose=(), adverb=(*clause.adverb, *(() if times else (noted,)))), times)
    counted = Once(count, ("number",), Text((expressions.members(plan, over, quantity, is_plural=not once),), (count,)))
    return Clause("has", (counted,))


def _followed(clause: Clause, more: Parts) -> Clause:
    if not more:
        return clause
    if clause.gap:
        return clause.but(tail=(*map(Closed, clause.tail), *more))
    role = (Closed(clause.role),) if clause.role else ()
    followed = clause.but(rest=(*role, *map(Closed, clause.rest), *more))
    followed.role = None
    return followed


def is_superlative(plan: Planning, top: Node) -> bool:
    """Whether a ranking is by one quantity, and so can be a clause about the subject."""
    key = top.children[0]
    is_text = expressions.name_of(key) in ("LCASE", "UCASE", "CONCAT", "SAMPLE", "GROUP_CONCAT")
    relation = key.meant.relation
    is_value = (
        key.meant in plan.outline.absorbed
        and not key.meant.children
        and not relation.label.lower().endswith(NAME_ENDINGS)
    )
    return len(top.children) == 1 and not is_text and (bool(expressions.name_of(key)) or is_value)


def ranking(plan: Planning, top: Node) -> Clause:
    (key,) = top.children
    is_max, meant, is_one_of = key.operator.endswith("max"), key.meant, comparisons.is_one_of(plan, top)
    if _is_count(key) and _is_about(meant, plan.subject) and not is_one_of:
        most = comparisons.graded(plan, top, ("most" if is_max else "fewest",))
        clause = _counted(plan, meant, (Text((most,), (key,)),))
        return clause.but(says=(*clause.says, top))
    words = ("latest", "earliest") if expressions.is_time(key) else ("highest", "lowest")
    determiner = (Text((comparisons.graded(plan, top, (words[not is_max],)),), (key,)),)
    if expressions.is_aggregate(key) and (value := expressions.across(plan, meant, determiner)):
        return Clause("has", (value,), says=(top,))
    if _is_count(key) and is_one_of:
        value = expressions.aggregate(plan, meant, determiner, counted="numbers")
    elif expressions.name_of(key).partition(" ")[0] in ("COUNT", "SUM", "AVG") and not is_one_of:
        value = expressions.aggregate(plan, meant, determiner)
    elif meant in plan.outline.absorbed and not is_one_of:
        value = expressions.attributes(plan, [meant], determiner=determiner)
    else:
        value = Text((*determiner, "values" if is_one_of else "value", "of", phrases.phrase(plan, key)))
    return Clause("has", (value,), says=(top,))


def order(plan: Planning, top: Node) -> Text:
    """Any other ranking closes the question."""
    keys: list[Parts] = []
    for key in top.children:
        direction = "descending" if key.operator.endswith("max") else "ascending"
        value = () if key.meant is plan.subject else ("of", Closed(phrases.phrase(plan, key)))
        keys.append((Text(("in", direction, "order", *value), (key,)),))
    which = {"": ("first",), "count": ("first", top.slot), "rank": (top.slot,)}[top.relation.kind]
    ordered = [part for own in keys for part in ("and", "then", *own)][2:]
    return Text((",", "taking", "the", *which, *ordered), (top,))
