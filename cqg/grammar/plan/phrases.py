"""Noun phrases: a node with all that is said of it."""

from typing import Final

from cqg import english
from cqg.grammar.forms import ending, inner_ending, is_plural, relative_forms
from cqg.grammar.notation import PREMODIFIER, STATEMENT
from cqg.grammar.plan import clauses, expressions, nouns
from cqg.grammar.plan.planning import Planning
from cqg.grammar.syntax import (
    BE,
    Clause,
    Coordination,
    Ending,
    Form,
    Fragment,
    NounPhrase,
    Part,
    Parts,
    Text,
    is_plain_noun,
)
from cqg.graph import Node

ORDINAL: Final = "^"  # marks a fragment that ranks, and so comes first before the noun: "the latest film"
Said = dict[Node, Clause | Fragment]  # by the child that each says
NO_CLAUSES: Final = ("one of", "as", "limit", "each", "names in")


def told(plan: Planning, node: Node) -> list[Node]:
    """The children that each make a clause."""
    children = plan.memory.clauses.get(node)
    if children is None:
        unspoken = {nouns.class_of(node), *clauses.kinship(plan, node)[:1], *exclusions(node), *_languages(node)}
        children = [own for own in plan.outline.spoken(node) if own not in unspoken and own.operator not in NO_CLAUSES]
        plan.memory.clauses[node] = children
    if plan.added and node in plan.added:
        children = children + plan.added[node]
    return [child for child in children if child not in plan.taken] if plan.taken else children


def exclusions(node: Node) -> list[Node]:
    """The names that a variable must not be, if more is said of it."""
    names = [c for c in node.children if c.operator == "!=" and c.relation.kind == "entity" and not c.children]
    return names if node.is_variable and node.meant is node and (node.index or len(names) < len(node.children)) else []


def excluded(plan: Planning, node: Node) -> Parts:
    names = [nouns.full_name(plan, name, may_have_noun=False) for name in exclusions(node) if name not in plan.taken]
    return ("other than", Coordination("and", tuple(names), has_commas=True)) if names else ()


def _languages(node: Node) -> list[Node]:
    return node.having("language") if node.is_variable and node.meant is node else []


def complement(plan: Planning, node: Node) -> Parts:
    """What stands right after a node's noun, and so needs no clause: "in German", "other than Ada"."""
    if not node.having("language", "!="):
        return ()
    return *(Text(("in", own.slot), (own,)) for own in _languages(node)), *excluded(plan, node)


def options(plan: Planning, node: Node) -> Part:
    return Coordination("or", tuple(phrase(plan, option) for option in node.having("one of")))


def phrase(plan: Planning, node: Node) -> Part:
    if node not in plan.phrases:  # a clause may need it twice, and so may each clause within it
        plan.phrases[node] = _phrase(plan, node)
    return plan.phrases[node]


def _phrase(plan: Planning, node: Node) -> Part:
    outline = plan.outline
    if node.relation.kind == "function":
        return expressions.function(plan, node)
    if not node.is_variable:
        return _with_aside(plan, node)
    if node in outline.pairs:
        return bare_phrase(plan, node, ("at least", "two"), True).but(says=(node, *_class(node), *outline.pairs[node]))
    is_listed = node.having("one of") and not (
        node in outline.referred or nouns.class_of(node) or complement(plan, node)
    )
    if is_listed and not told(plan, node) and outline.absorbed.isdisjoint(node.children):
        return Text((options(plan, node),), (node,))
    return described(plan, node)


def _with_aside(plan: Planning, node: Node) -> Part:
    """A name or a reference needs no description, so what else is said of it stands in brackets."""
    name = expressions.reference(plan, node) if node.original else nouns.full_name(plan, node)
    if not (own := clauses.predicates_of(plan, node)):
        return name
    if [child.operator for child in node.children] == ["language"]:
        return Text((name, Form(own[0], "short")))
    return Text((name, "(", "which", coordinated(plan, node, own), ")"))


def _class(node: Node) -> tuple[Node, ...]:
    class_ = nouns.class_of(node)
    return (class_, *class_.children) if class_ else ()


def bare_phrase(plan: Planning, node: Node, determiner: Parts, is_plural: bool | None = None) -> NounPhrase:
    """The node's noun, without any of its clauses."""
    return NounPhrase(
        nouns.noun_of(plan, node),
        determiner,
        complement=complement(plan, node),
        is_plural=is_plural,
        node=node,
        unlike=tuple(plan.outline.unlike.get(node, ())),
        says=(node, *_class(node)),
        is_person=nouns.is_person(plan, node),
    )


def modifying(plan: Planning, node: Node, children: list[Node]) -> Said:
    said: Said = {child: clauses.clause(plan, child, "modifier") for child in children}
    if node.having("one of"):
        said[node] = Clause("is", (options(plan, node),))
    return said


def described(plan: Planning, node: Node, determiner: Parts | None = None, is_plural: bool | None = None) -> NounPhrase:
    """Without a `determiner`, it takes "a" or "the"."""
    said, whole = modifying(plan, node, told(plan, node)), bare_phrase(plan, node, determiner or (), is_plural)
    # One clause may name the node by itself: "the capital of X".
    for child, head in said.items():
        if isinstance(head, Clause) and is_named_by(plan, node, head) and (len(said) == 1 or is_closed_role(head)):
            others = {own: clause for own, clause in said.items() if own is not child}
            whole = as_head(whole, head, determiner)
            is_any = determiner is None and whole.determiner == ("a",) and is_plain_noun(whole.noun)
            if is_any and (_is_owner(plan, node) or _is_counted_over(plan, node)):
                whole = whole.but(determiner=("the",), is_plural=True)  # "the ages of the children of Ada"
            owned = not others and whole.determiner == ("the",) and possessive(plan, child, whole)
            is_kin = not plan.is_styled and whole.is_person and child.relation.kind and nouns.is_person(plan, child)
            if owned and plan.choose(child, "owner", *(("'s", "of") if is_kin else ("of", "'s"))) == "'s":
                return owned
            return with_modifiers(plan, node, whole, others)
    gaps = {own.gap.wh for own in said.values() if isinstance(own, Clause) and own.gap}
    if not whole.noun and (node.relation.is_time or "when" in gaps):
        whole.noun = ("date",)
    if not whole.noun and "where" in gaps:
        whole.noun = ("place",)
    if not whole.noun and _languages(node):
        whole.noun = ("text",)
    if whole.is_person and not nouns.class_of(node) and any(repeats_verb(whole.noun, own) for own in said.values()):
        whole.noun = nouns.PERSON  # not "the director who directed"
    if determiner is None and whole.is_person and not plan.is_styled and _is_named_by_verb(plan, node, whole.noun):
        whole.noun = nouns.PERSON  # not "composed by a composer"
    is_ranked = any(clauses.is_ranking(child) for child in said)
    if determiner is None and _is_counted_over(plan, node) and (said or nouns.class_of(node)):
        return with_modifiers(plan, node, whole.but(is_plural=True), said)
    are_many = determiner is None and said and whole.noun and _is_owner(plan, node) and not _are_few(plan, node, said)
    if are_many and not plan.is_known and (not plan.is_draw or plan.choose(node, "owners", "many", "one") == "many"):
        return with_modifiers(plan, node, whole.but(is_plural=True), said)
    whole = with_modifiers(plan, node, whole, said)
    if (
        whole.noun == nouns.PERSON
        and determiner is None
        and not nouns.class_of(node)
        and not (said and (plan.is_known or whole.before or whole.unlike or is_unique(plan, node)))
        and (node not in plan.outline.referred or plan.outline.is_asked_next(node))
    ):
        whole.noun = ()
    whole.is_any = node.scope.operator == "not"
    if determiner is None and (whole.noun or whole.before):
        is_asked = plan.subject is not None and plan.subject.operator != "count"  # "the" would mislead in yes or no
        is_positive = node.scope.operator == "root" and not node.having("not")
        can_be_definite = said and is_asked and is_positive and node not in plan.outline.unlike
        if is_ranked or not can_be_definite:
            whole.determiner = ("the" if is_ranked else "a",)
        elif plan.is_styled:
            whole.determiner = (plan.choose(node, "article", "a", "the"),)
        else:
            is_the = plan.is_known or _are_few(plan, node, said) or (plan.is_draw and _is_owner(plan, node))
            articles = ("the",) if is_the else ("the", "a") if plan.is_draw else ("a",)
            whole.determiner = (plan.choose(node, "article", *articles),)
    return whole


def repeats_verb(noun: Parts, said: Clause | Fragment) -> bool:
    """As "the winner who won" does."""
    if not noun or not is_plain_noun(noun) or not isinstance(said, Clause):
        return False
    verbs = [said.base or said.verb, *[own for own in said.rest[:2] if type(own) is str]]
    if said.role is not None:
        verbs += [own for own in said.role.noun[-1:] if type(own) is str]
    return any(
        english.stem(noun[-1]).startswith(english.stem(verb)) and verb not in english.FUNCTION_WORDS for verb in verbs
    )


def _are_few(plan: Planning, node: Node, said: Said) -> bool:
    """A name has few of anything, but any number of things may have that name as their value."""
    return is_unique(plan, node) or all(own.relation.inverted and own.slot >= 0 for own in said)


def _is_counted_over(plan: Planning, node: Node) -> bool:
    """ "How many towns was a painter born in?" would count for each painter."""
    is_free = node.scope.operator == "root" and node not in plan.outline.referred
    return is_free and node.parent.operator == "count" and not any(map(clauses.is_ranking, told(plan, node)))


def _is_owner(plan: Planning, node: Node) -> bool:
    """Whether all that is asked is something of these things: "the prices of products from Acme"."""
    asked, outline = node.parent, plan.outline
    if plan.is_styled or asked is not plan.subject or asked.index or not node.relation.inverted or outline.referred:
        return False
    is_plain = node in outline.facts and not node.operator and not any(map(clauses.is_ranking, node.subtree()))
    return is_plain and told(plan, asked) == [node]


def _is_named_by_verb(plan: Planning, node: Node, noun: english.Words) -> bool:
    """Whether a node's noun only repeats a verb of the fact that leads to it."""
    if not noun or node not in plan.outline.roles or nouns.class_of(node):
        return False
    statements = [own for own in plan.outline.roles[node][0].patterns if own.mark == STATEMENT]
    verbs = [str(own.words[1]).rpartition("/")[2] for own in statements]
    return english.stem(noun[-1]) in [english.stem(verb) for verb in verbs]


def leaders_of(plan: Planning, node: Node) -> Node | None:
    """The ranking, if it takes the first few by one value."""
    ranked = [child for child in told(plan, node) if clauses.is_ranking(child)]
    if len(ranked) != 1 or node.having("one of"):
        return None
    top, fact = ranked[0], plan.outline.facts.get(ranked[0])
    if fact:
        is_plain = not (fact.mediator or fact.repeat or top in plan.outline.referred) and len(top.children) == 1
        if not is_plain or top.children[0].children or not (plan.outline.attribute_noun(top) or fact.scale()):
            return None
        top = top.children[0]
    return top if top.relation.kind == "count" and (fact or top.operator == "top") else None


def leaders(plan: Planning, node: Node, top: Node, word: str) -> NounPhrase:
    """ "The 3 tallest towers", or with another `word` "which 3 towers"."""
    plan.counted.add(top)
    return described(plan, node, (word, top.slot), is_plural=True)


def is_named_by(plan: Planning, node: Node, clause: Clause) -> bool:
    """Whether a clause's noun can stand for the node: it has no class, or that class."""
    if not clause.role or not clause.role.complement or clause.adverb or clause.is_negated:
        return False
    if complement(plan, node) and not is_closed_role(clause):
        return False
    return not nouns.class_of(node) or clause.role.noun == nouns.noun_of(plan, node)


def is_unique(plan: Planning, node: Node) -> bool:
    """Whether a phrase calls the node "the" something of another, so that there is likely just one."""
    return any(names_one(plan, child) for child in told(plan, node))


def has_head(plan: Planning, node: Node) -> bool:
    """Whether a clause can give the node its noun."""
    return any(plan.fitting(plan.outline.facts.get(child), "head") for child in told(plan, node))


def names_one(plan: Planning, child: Node) -> bool:
    heads = plan.fitting(plan.outline.facts.get(child), "head")
    return bool(heads) and heads[0].words[2] == "the"


def is_closed_role(clause: Clause) -> bool:
    """Whether a modifier after "the capital of X" could only be the capital's."""
    return clause.role is not None and ending((*clause.role.complement, *clause.rest)[-1]) == Ending.CLOSED


def as_head(whole: NounPhrase, head: Clause, determiner: Parts | None) -> NounPhrase:
    role = head.role
    assert role
    return whole.but(
        noun=role.noun,
        determiner=role.determiner if determiner is None else determiner,
        before=role.before,
        complement=(*role.complement, *head.rest, *whole.complement),
        says=(*whole.says, *head.says),
    )


def possessive(plan: Planning, child: Node, whole: NounPhrase) -> NounPhrase | None:
    """ "Ada's father" for "the father of Ada", where `child` is the clause that names the owner."""
    if not clauses.is_closed(plan, child) or len(whole.complement) != 2 or whole.complement[0] != "of":
        return None
    owner, is_plain = whole.complement[1], is_plain_noun(whole.noun)
    if plan.is_draw and isinstance(owner, Text) and len(owner.parts) > 2:  # not "the film "Up"'s director"
        return None
    if not is_plain or is_plural(owner) or whole.noun[-1] in english.PREPOSITIONS or "number" in whole.noun[:1]:
        return None
    return whole.but(determiner=(owner, "'s"), complement=())


def with_modifiers(plan: Planning, node: Node, whole: NounPhrase, said: Said) -> NounPhrase:
    if not said:
        return whole
    leading = [own for own in said.values() if isinstance(own, Fragment) and own.mark in (ORDINAL, PREMODIFIER)]
    before = tuple(own.text for own in sorted(leading, key=lambda own: own.mark != ORDINAL))
    after = {child: own for child, own in said.items() if not any(own is other for other in leading)}
    if any(own.mark == ORDINAL for own in leading) and whole.determiner == ("a",):
        whole.determiner = ("the",)
    return whole.but(before=(*before, *whole.before), modifiers=relatives(plan, node, after, bool(whole.is_plural)))


def relatives(plan: Planning, node: Node, said: Said, is_plural: bool = False, may_stack: bool = True) -> Parts:
    """What follows a noun. Whatever could swallow the next comes last."""
    is_person = nouns.is_person(plan, node)
    parts: list[Part] = []
    if len(said) > 1 and may_stack:  # one short modifier that ends in a name may come first, without "and"
        for child, own in said.items():
            short = own.text if isinstance(own, Fragment) else Form(own, "short", is_plural, is_person)
            can_be_short = isinstance(own, Fragment) or "short" in relative_forms(own) and own.verb != "has"
            if not can_be_short or ending(short) != Ending.CLOSED or clauses.is_ranking(child):
                continue
            if isinstance(own, Fragment) or plan.choose(child, "stacking", "yes", "no") == "yes":
                parts, said = [short], {other: clause for other, clause in said.items() if other is not child}
                break
    if len(said) == 1:
        ((child, own),) = said.items()
        if isinstance(own, Fragment):
            return *parts, own.text
        may_be_bare = node is not plan.subject and not parts and plan.is_styled and clauses.is_closed(plan, child)
        kinds = [
            kind for kind in relative_forms(own, may_be_bare) if not (parts and kind == "short" and own.verb != "has")
        ]
        if not plan.is_styled and "short" in kinds and own.verb != "has" and not own.whose:
            kinds = ["short", *kinds[:-1]]  # "the film directed by Ada"
        if plan.is_draw:
            kinds = _natural_relatives(own, kinds)
        kind = plan.choose(child, "relative" if node is plan.subject else "inner relative", *kinds)
        return *parts, Form(own, kind, is_plural, is_person)
    rest = {c: own if isinstance(own, Clause) else clauses.predicate(plan, c) for c, own in said.items()}
    if not rest:
        return ()
    if not any(own.gap or own.whose for own in rest.values()):
        predicates = coordinated(plan, node, list(rest.values()), is_plural)
        return *parts, Text(("who" if is_person else "that", predicates), is_clause=True)
    forms = [Form(own, relative_forms(own)[0], is_plural, is_person) for own in rest.values()]
    forms.sort(key=lambda form: (inner_ending(form) == Ending.CLAUSE, _is_late(form.clause)))
    return *parts, Coordination("and", tuple(forms), is_top=node is plan.subject)


def _natural_relatives(clause: Clause, kinds: list[str]) -> list[str]:
    """Without "in which", "that is in" and "that has Ada as its", where there is a plainer way."""
    if "as" in clause.rest and "whose" in kinds:
        return ["whose"]
    if "short" in kinds and clause.verb in BE:
        return ["short"]
    return [kind for kind in kinds if kind != "in which"]


def _is_late(clause: Clause) -> int:
    """A negation comes after what it must not seem to cover, a reference after its node, and a ranking after all."""
    nodes = [own for said in clause.says for own in said.subtree()]
    if any(own.operator in ("max", "min", "top") for own in nodes):
        return 3
    return 2 if any(own.original for own in nodes) else int(any(own.operator == "not" for own in clause.says))


def in_order(forms: list[Form]) -> tuple[Form, ...]:
    return tuple(sorted(forms, key=lambda form: (ending(form) == Ending.CLAUSE, _is_late(form.clause))))


def coordinated(plan: Planning, node: Node, said: list[Clause], is_plural: bool = False) -> Part:
    """Several predicates of one subject."""
    forms = [Form(own, "predicate", is_plural, nouns.is_person(plan, node)) for own in said]
    if len(forms) == 1:
        return forms[0]
    is_list = len(forms) > 2 and not plan.is_styled and all(ending(form) == Ending.CLOSED for form in forms)
    return Coordination("and", in_order(forms), is_top=node is plan.subject, has_commas=is_list)
