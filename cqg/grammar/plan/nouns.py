"""The nouns and names by which a question speaks of a node."""

from typing import Final

from cqg import english
from cqg.english import Words
from cqg.english.articles import PLURAL_THE, SOFT_THE, article_of_name
from cqg.english.respelling import DAY_FIRST, IN_GROUPS, IN_WORDS, ISO_DATE, LANGUAGE
from cqg.grammar.notation import NOUN, Pattern
from cqg.grammar.outline import is_class, is_link
from cqg.grammar.plan.planning import Planning
from cqg.grammar.syntax import Parts, Text
from cqg.grammar.template import QUOTE
from cqg.graph import Node, wikidata
from cqg.graph.shape import type_words
from cqg.graph.tree import ORDERINGS

PERSON: Final = ("person",)
BROAD_NOUNS: Final = (PERSON, ("place",), ("location",), ("area",), ("organization",))
EMPTY_NOUNS: Final = ((), *BROAD_NOUNS)  # after "which", they tell no more than "who" or "where"
# These are "who", even if they are firms.
AGENTS: Final = english.word_set(
    "artist producer performer owner founder creator developer manufacturer publisher distributor operator maker "
    "builder designer sponsor organizer supplier winner"
)
NAMES: Final = (("name",), ("label",), ("title",), ("id",))
VAGUE_TYPES: Final = ("topic", "object", "type", "influence node", "thing", "resource", "literal", "entity")


def class_of(node: Node) -> Node | None:
    """The class that serves as a node's noun."""
    for child in node.children:
        if is_class(child):
            return child if node.is_variable and node.meant is node else None
    return None


def _types(node: Node) -> list[str]:
    types = [child.relation.parent_type for child in node.children] + [node.relation.node_type]
    return types + [reference.relation.node_type for reference in node.references]


def is_person(plan: Planning, node: Node) -> bool:
    node = node.meant
    if node not in plan.memory.people:
        plan.memory.people[node] = _is_person(plan, node)
    return plan.memory.people[node]


def _is_person(plan: Planning, node: Node) -> bool:
    if class_ := class_of(node):
        words = tuple(english.tokenize(class_.relation.words))
        if words and (words in (PERSON, ("human",)) or english.is_person_noun(words)):
            return True
    if any(map(plan.outline.phrasebook.schema.is_person, _types(node))):
        return True
    branches = [either.children for either in node.having("either")]
    is_in_all = any(all(PERSON in role_nouns(plan, branch) for branch in own) for own in branches)
    nouns = role_nouns(plan, node)
    are_agents = bool(nouns) and all(own[-1] in AGENTS or english.is_person_noun(own) for own in nouns)
    return not class_ and (is_in_all or are_agents or PERSON in nouns)


def _noun_patterns(plan: Planning, node: Node, edge: Node) -> list[Pattern]:
    """What a node is called in its role at one edge. Its type counts where that role says nothing."""
    outline = plan.outline
    is_own = edge.parent is not node or edge is node
    fact, role = outline.roles.get(edge, (None, "")) if is_own else (outline.facts.get(edge), "")
    own = (
        [p for p in fact.patterns if p.mark == NOUN and p.about == (role or fact.own) and not p.is_loose]
        if fact
        else []
    )
    own = [pattern for pattern in own if pattern.suits(plan.is_draw)]
    has_noun = any(not pattern.spots for pattern in own)
    typed = outline.phrasebook.patterns(edge.relation.node_type if is_own else edge.relation.parent_type)
    nouns = [p for p in typed if p.mark == NOUN and not p.about and not (p.is_stiff and plan.is_draw)]
    return own + [pattern for pattern in nouns if pattern.spots or not has_noun]


def role_nouns(plan: Planning, node: Node) -> list[Words]:
    """What is said of a node tells more about it than the relation that leads to it."""
    if node in plan.memory.nouns:
        return plan.memory.nouns[node]
    *own, outer = (
        [tuple(map(str, pattern.words)) for pattern in _noun_patterns(plan, node, edge) if not pattern.spots]
        for edge in (*node.children, *(() if node.relation.label else node.references), node)
    )
    inner = {noun for offer in own for noun in offer}
    fits = inner.issubset(BROAD_NOUNS) or not inner.isdisjoint(outer)
    offers = [*own, [noun for noun in outer if fits and (noun not in BROAD_NOUNS[1:] or not inner)]]
    # A nominee is a person, unless it is also a team.
    is_typed_person = any(map(plan.outline.phrasebook.schema.is_person, _types(node)))
    things = [] if is_typed_person else [offer for offer in offers if offer and PERSON not in offer]
    plan.memory.nouns[node] = sorted(
        (noun for offer in things or offers for noun in offer), key=BROAD_NOUNS.__contains__
    )
    return plan.memory.nouns[node]


def class_noun(plan: Planning, node: Node) -> Words:
    if node.children:
        nouns = [class_noun(plan, option) for option in node.children]
        return tuple(word for noun in nouns for word in ("or", *noun))[1:]
    known = plan.memory.class_nouns
    if node not in known:
        words = node.relation.words
        patterns = [own for own in plan.outline.phrasebook.of_class(words) if own.suits(plan.is_draw)]
        nouns = [tuple(map(str, own.words)) for own in patterns if not own.spots]
        nouns = nouns or [english.inflect(tuple(english.tokenize(words)) or ("thing",), False)]
        known[node] = {" ".join(noun): noun for noun in nouns}
    return plan.pick(node, "class", known[node])


def key_noun(plan: Planning, node: Node) -> Words:
    """A group's key is named by what it is to the grouped things, unless more is said of it: "department name"."""
    if not node.references or node.relation.label or class_of(node) or any(map(is_link, plan.outline.spoken(node))):
        return ()
    references = list(filter(is_link, node.references))
    if len(own := {plan.outline.attribute_noun(reference) for reference in references}) != 1:
        return ()
    (noun,), owner = own, class_of(references[0].parent)
    return (*class_noun(plan, owner), *noun) if owner and noun in NAMES else noun


def noun_of(plan: Planning, node: Node) -> Words:
    """Empty where nothing is known."""
    if class_ := class_of(node):
        return class_noun(plan, class_)
    if noun := key_noun(plan, node):
        return noun
    known = plan.memory.noun_options
    if node not in known:
        known[node] = {" ".join(own): own for own in role_nouns(plan, node) or [_noun_of_type(plan, node)]}
    return plan.pick(node, "noun" if node is plan.subject else "inner noun", known[node])


def _noun_of_type(plan: Planning, node: Node) -> Words:
    types = [own for own in _types(node) if own and plan.outline.phrasebook.schema.kind_of(own) != "value"]
    if wikidata.STATEMENT in types:
        return ("record",)
    names = [type_words(type_).removesuffix(" extra") for type_ in types]
    noun = next((tuple(dict.fromkeys(english.tokenize(own))) for own in names if own not in VAGUE_TYPES), ())
    is_no_noun = noun and (noun != english.inflect(noun, False) or noun[-1].endswith("ed"))  # "casualties", "dated"
    return (*noun, "record") if is_no_noun and node.relation.is_mediator else noun


def bare_name(plan: Planning, node: Node) -> Text:
    relation = node.relation
    parts: Parts
    if relation.kind in ("ago", "years ago"):
        parts = (node.slot, "ago") if relation.kind == "ago" else (node.slot, "calendar", "years", "ago")
    elif node.slot >= 0:
        is_quoted = relation.kind == "piece" or (relation.kind == "text" and not relation.node_type.startswith("type."))
        parts = (QUOTE, node.slot) if is_quoted else (*_respelling(plan, node), node.slot)
    elif relation.kind == "class":
        parts = class_noun(plan, node)
    else:
        parts = ("now",) if relation.kind == "now" else tuple(english.tokenize(relation.words))
    return Text(parts, (node,))


def _respelling(plan: Planning, node: Node) -> Parts:
    """A number that is only matched may be a code, and keeps its digits."""
    is_amount = node.relation.kind == "number" and node.operator in ORDERINGS
    if not plan.is_draw or not (is_amount or node.relation.kind == "date"):
        return ()
    token = plan.choose(node, "spelling", "", *((IN_GROUPS, IN_WORDS) if is_amount else (DAY_FIRST, ISO_DATE)))
    return (token,) if token else ()


def full_name(plan: Planning, node: Node, may_have_noun: bool = True) -> Text:
    """A name with the article, noun or quotation marks that its kind of thing takes."""
    relation, name = node.relation, bare_name(plan, node)
    if relation.kind == "wording":
        return Text((*article_of_name(relation.words).split(), name))
    if relation.kind != "entity":
        return name
    may_have_noun = may_have_noun and not (plan.is_draw and plan.is_known)  # people need no "the character" before one
    if (node, may_have_noun) not in plan.memory.names:
        plan.memory.names[node, may_have_noun] = _name_forms(plan, node, may_have_noun)
    parts = plan.pick(node, "name" if may_have_noun else "bare name", plan.memory.names[node, may_have_noun])
    if plan.is_draw and len(parts) == 1 and ("language",) in role_nouns(plan, node):
        parts = LANGUAGE, *parts
    return Text(parts, (node,), is_plural=parts[0] == PLURAL_THE)


def _name_forms(plan: Planning, node: Node, may_have_noun: bool) -> dict[str, Parts]:
    forms: dict[str, Parts] = {}
    for edge in [node] if node.relation.label else node.children or [node.parent]:
        for pattern in _noun_patterns(plan, edge if edge is node.parent else node, edge):
            if pattern.spots and (may_have_noun or len(pattern.words) == 2):
                words = tuple(word if isinstance(word, str) else node.slot for word in pattern.words)
                for form in (words, tuple(word for word in words if word != QUOTE)):
                    forms[" ".join(word if isinstance(word, str) else "X" for word in form)] = form
    plain = [key for key in (f"{PLURAL_THE} X", "the X", "a X", f"{SOFT_THE} X") if key in forms]
    for key in plain[1:]:
        del forms[key]
    return forms if plain else forms | {"X": (node.slot,)}
