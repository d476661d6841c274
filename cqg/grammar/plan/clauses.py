"""What each child says of its parent, as a clause."""

from typing import Final

from cqg import english
from cqg.grammar.drafts import flag_phrase
from cqg.grammar.match import Fact, Use, is_flag
from cqg.grammar.notation import IDIOM, MODIFIER, OPEN_IDIOM, PREMODIFIER, STATEMENT, Pattern
from cqg.grammar.outline import is_class, is_comparison
from cqg.grammar.plan import comparisons, expressions, facts, groups, nouns, phrases
from cqg.grammar.plan.planning import Planning
from cqg.grammar.syntax import Alternatives, Clause, Form, Fragment, Gap, NounPhrase, Text, is_plain_noun
from cqg.graph import Node
from cqg.graph.syntax import unsupported
from cqg.graph.tree import PERIODS

KIN: Final = {
    "male": {"parent": "father", "child": "son", "sibling": "brother", "spouse": "husband"},
    "female": {"parent": "mother", "child": "daughter", "sibling": "sister", "spouse": "wife"},
}
TEXT_VERBS: Final = {
    "contains": ("contains",),
    "starts": ("starts", "with"),
    "ends": ("ends", "with"),
    "matches": ("matches", "the", "pattern"),
    "sorts before": ("comes", "alphabetically", "before"),
}
OTHER_VERBS: Final = {"starts": "begins", "contains": "includes"}


def is_ranking(node: Node) -> bool:
    """Whether a child ranks its parent by one of the parent's own values."""
    if node.operator in ("max", "min", "top") or node.having("max", "min"):
        return True
    return node.relation.is_mediator and any(child.having("max", "min") for child in node.children)


def is_closed(plan: Planning, node: Node) -> bool:
    """Whether all that a child says is names and values."""
    fact = plan.outline.facts.get(node)
    if not fact:
        return node.relation.kind not in ("", "function") and not node.children
    return not fact.extras and all(
        filler.state in ("named", "ranked")
        or filler.is_twin
        or (filler.state == "compared" and _has_values(fact.parts[role]))
        for role, filler in fact.fillers.items()
    )


def _has_values(node: Node) -> bool:
    return all(test.relation.kind not in ("", "function") for test in node.children)


def kinship(plan: Planning, node: Node) -> tuple[Node, ...]:
    """A gender and a relation that one noun says together, such as "father"."""
    for gender in node.children:
        if gender.relation.kind == "wording" and (kin := KIN.get(gender.relation.words.lower())):
            for child in node.children:
                if any(own.noun[-1] in kin for own in plan.fitting(plan.outline.facts.get(child), "head")):
                    return gender, child
    return ()


def predicates_by_child(plan: Planning, node: Node) -> dict[Node, Clause]:
    """All that is said of a node that has no noun of its own here. Its options are filed under itself."""
    said = {child: predicate(plan, child) for child in phrases.told(plan, node)}
    if node.having("one of"):
        said[node] = Clause("is", (phrases.options(plan, node),))
    return said


def predicates_of(plan: Planning, node: Node) -> list[Clause]:
    return list(predicates_by_child(plan, node).values())


def predicate(plan: Planning, node: Node, use: Use = "predicate") -> Clause:
    """`use` may also be "head": only statements fit either."""
    said = clause(plan, node, use)
    assert isinstance(said, Clause)
    return said


def clause(plan: Planning, node: Node, use: Use, marks: tuple[str, ...] = ()) -> Clause | Fragment:
    """`marks` are those of the patterns that may say it."""
    fact = plan.outline.facts.get(node)
    if not fact:
        return _without_patterns(plan, node, use)
    parent = node.parent
    if node in (kin := kinship(plan, parent)):
        words = KIN[kin[0].relation.words.lower()]
        pattern = next(own for own in plan.fitting(fact, "head") if own.noun[-1] in words)
        pattern = pattern.reworded((*pattern.words[:2], "the", *pattern.words[3:]))
        pattern.noun = (words[str(pattern.noun[-1])],)
        said = facts.statement(plan, fact, pattern)
        return said.but(says=(*said.says, kin[0]))
    if (graded := comparisons.by_adjective(plan, node, fact, use)) is not None:
        return graded
    siblings = phrases.told(plan, parent)
    if use == "modifier" and len(siblings) > 1 + (parent is plan.subject) and not marks:
        # Only statements can be joined by "and", and only one name can stand before the noun.
        leading = [
            o for o in siblings if not is_ranking(o) and plan.fitting(plan.outline.facts.get(o), use, (PREMODIFIER,))
        ]
        marks = (STATEMENT, PREMODIFIER) if node in leading[:1] else (STATEMENT,)
    patterns = plan.fitting(fact, use, marks) or plan.fitting(fact, "predicate")
    if not patterns:
        raise unsupported(f"the relation {node.relation.label!r} in this place, where none of its phrases fits")
    if use == "modifier" and not is_ranking(node) and not nouns.noun_of(plan, parent):  # not "the Ada things"
        statements = plan.fitting(fact, "predicate")
        patterns = [own for own in patterns if own.mark != PREMODIFIER] or statements or patterns
    if use != "head" and not nouns.class_of(parent) and nouns.role_nouns(plan, parent):
        own_nouns = {noun[-1] for noun in nouns.role_nouns(plan, parent)}
        patterns = [own for own in patterns if not _repeats_noun(fact, own, own_nouns, len(siblings) == 1)] or patterns
    if (
        node.scope.operator == "not" and len(siblings) == 1 and not node.children and node.is_variable
    ):  # "has no spouse"
        patterns = [own for own in patterns if fact.is_attribute(own)] or patterns
    if not plan.is_styled and use == "modifier" and (len(siblings) > 1 or nouns.class_of(parent)):
        # "The place that X died in", and not "the place that is the place of death of X".
        noun = nouns.noun_of(plan, parent) if len(siblings) == 1 else None
        patterns = [own for own in patterns if not own.noun or own.noun == noun] or patterns
    if plan.is_draw and use == "modifier":  # not "with Ada as a member"
        patterns = [own for own in patterns if not (fact.is_attribute(own) and own.words[2] == "a")] or patterns
    if not plan.is_styled and use == "modifier":  # "the film directed by Ada"
        short = [own for own in patterns if own.mark == MODIFIER]
        patterns = short + [own for own in patterns if own.mark != MODIFIER]
    if not plan.is_styled and len(siblings) == 1 and not nouns.class_of(parent):
        is_inner, is_counted = parent is not plan.subject and use == "modifier", parent.operator == "count"
        is_vague = nouns.is_person(plan, parent) and is_closed(plan, node)  # not "someone who founded X"
        is_named = is_inner and (phrases.names_one(plan, node) or not nouns.role_nouns(plan, parent) or is_vague)
        if is_named or (
            is_counted and node.relation.inverted and nouns.is_person(plan, parent)
        ):  # "the founder of X", "How many founders does X have?"
            heads = plan.fitting(fact, "head")
            patterns = [own for own in patterns if own in heads] + [own for own in patterns if own not in heads]
    what = f"{use} phrase" if parent is plan.subject else "inner phrase"
    return facts.say(plan, fact, plan.pattern(node, what, patterns))


def _repeats_noun(fact: Fact, pattern: Pattern, own_nouns: set[str], is_sole: bool) -> bool:
    """As "which currency is used as currency" does."""
    replaces_noun = pattern.mark in (IDIOM, OPEN_IDIOM) or (pattern.noun and is_sole)
    is_about_other = pattern.noun and pattern.about != fact.own
    if replaces_noun or is_about_other:
        return False
    return any(isinstance(word, str) and word in own_nouns for word in pattern.words)


def _without_patterns(plan: Planning, node: Node, use: Use) -> Clause | Fragment:
    relation, operator, says = node.relation, node.relation.directed, (node,)
    if is_class(node):
        is_second = nouns.class_of(node.parent) not in (None, node)
        role = NounPhrase(nouns.class_noun(plan, node), ("a",))
        return Clause("is", (), adverb=("also",) if is_second else (), role=role, says=(node, *node.children))
    if is_flag(relation):
        verb, *rest = english.tokenize(flag_phrase(relation.label))
        return Clause(verb, tuple(rest), is_negated=relation.words == "false", says=says)
    if operator == "either" and (roles := _either_role(plan, node)):
        return roles
    if operator in ("either", "optional"):
        branches = node.children if operator == "either" else [node]
        own = tuple(tuple(form.clause for form in _ordered(plan, branch)) for branch in branches)
        adverb = "either" if operator == "either" else "optionally"
        return Clause(adverb, (Alternatives(own, adverb),), says=(node, *branches))
    if operator == "not":
        return _negation(plan, node)
    if operator == "where":
        return groups.having(plan, node) or _condition(plan, node)
    if operator == "top":
        return groups.ranking(plan, node)
    if operator in ("max", "min"):
        if use == "modifier" and not relation.kind and not node.children:
            return Fragment(phrases.ORDINAL, Text(comparisons.superlative(plan, node).parts[1:], says))
        return Clause("is", (comparisons.superlative(plan, node),), says=says)
    if operator in PERIODS:
        if relation.kind == "now":
            return Clause("is", ("current",), says=says)
        return Clause("was", ("current", comparisons.comparison(plan, node)), says=says)
    if operator == "language":
        return Clause("is", ("in", nouns.bare_name(plan, node)), says=says)
    if operator == "is":
        return Clause("is", expressions.KINDS[relation.words], says=says)
    if is_comparison(node):
        return Clause("is", (comparisons.comparison(plan, node),), says=says)
    other = phrases.phrase(plan, node)
    if operator in TEXT_VERBS:
        verb, *rest = TEXT_VERBS[operator]
        if plan.is_draw and verb in OTHER_VERBS:
            verb = plan.choose(node, "text test", verb, OTHER_VERBS[verb])
        if relation.inverted:
            return Clause(verb, tuple(rest), subject=other, gap=Gap(), says=says)
        return Clause(verb, (*rest, other), says=says)
    if operator == "!=" and relation.kind == "year":
        return Clause("is", ("not", "in", other), says=says)
    if operator in ("=", "!=", "one of"):
        return Clause("is", ("other than", other) if operator == "!=" else (other,), says=says)
    raise unsupported(f"{relation.label or operator!r} in this place, where no wording says it")


def _either_role(plan: Planning, either: Node) -> Clause | None:
    """ "Is the father or mother of Ada", where each branch gives the node a role towards the same name."""
    names = [branch.children[0] for branch in either.children if len(branch.children) == 1]
    if len(names) < len(either.children) or any(name.children or name.slot != names[0].slot for name in names):
        return None
    heads = [plan.fitting(plan.outline.facts.get(name), "head") for name in names]
    if names[0].relation.kind != "entity" or not all(own and own[0].words[-2] == "of" for own in heads):
        return None
    own = [patterns[0].noun for patterns in heads]
    if not all(map(is_plain_noun, own)) or len(set(own)) < len(own):
        return None
    noun = tuple([str(word) for words in own for word in ("or", *words)][1:])
    role = NounPhrase(noun, (heads[0][0].words[2],), complement=("of", nouns.full_name(plan, names[0])))
    return Clause("is", (), role=role, says=tuple(either.subtree()))


def both_roles(one: Clause, other: Clause) -> Text | None:
    """ "Is both the capital of X and the seat of Y"."""
    for own in (one, other):
        if not own.role or own.verb != one.verb or own.rest or own.adverb or own.is_negated:
            return None
        if not own.role.complement or not phrases.is_closed_role(own):
            return None
    return Text((one.verb, "both", one.role, "and", other.role), (*one.says, *other.says))


def _ordered(plan: Planning, scope: Node) -> tuple[Form, ...]:
    return phrases.in_order([Form(own, "predicate") for own in predicates_of(plan, scope)])


def _condition(plan: Planning, node: Node) -> Clause:
    sentence = Text((expressions.sentence(plan, node),), is_clause=True)
    return Clause("is", ("such", "that", sentence), says=(node,))


def _for_every(plan: Planning, node: Node) -> Clause | None:
    """ "Bought every product", where there is no product that the node did not buy."""
    members, inner = node.having("where"), node.having("not")
    if len(node.children) != 2 or len(members) != 1 or len(inner) != 1 or len(inner[0].children) != 1:
        return None
    (member,), (fact,) = members, inner[0].children
    if not member.is_variable or member.references != [fact] or fact.children:
        return None
    plan.stand_ins[member] = phrases.described(plan, member, ("every",))
    said = predicate(plan, fact)
    return said.but(whose=(), says=(*said.says, node, inner[0]))


def _negation(plan: Planning, node: Node) -> Clause:
    if every := _for_every(plan, node):
        return every
    said = predicates_of(plan, node)
    if len(said) == 1 and (plain := negated(said[0], node.children[0])):
        return plain.but(says=(*plain.says, node))
    relatives = phrases.relatives(plan, node, dict(zip(phrases.told(plan, node) + [node], said)))
    thing = NounPhrase((), modifiers=relatives, is_person=nouns.is_person(plan, node))
    return Clause("is", (), role=thing, is_negated=True, says=(node,))


def negated(clause: Clause, node: Node) -> Clause | None:
    """None where "not" beside the verb would cover less than all of the clause, or would say something else."""
    is_plain = not (clause.gap or clause.is_negated or clause.verb in ("either", "optionally"))
    if not is_plain or is_flag(node.relation) or len(node.parent.children) > 1:
        return None
    first = clause.rest[0] if clause.rest else None
    if clause.verb == "has" and isinstance(first, NounPhrase) and first.determiner == ("a",) and not clause.adverb:
        return clause.but(rest=(first.but(determiner=("no",)), *clause.rest[1:]), whose=())
    return clause.but(is_negated=True, whose=())
