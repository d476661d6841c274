"""What a wording's order says: which way each relation points, and which node each constraint is about."""

from typing import Final

from cqg import english
from cqg.check.lexicon import Lexicon, content_words
from cqg.english import ARTICLES, AUXILIARIES, word_set
from cqg.grammar.operators import RESERVED, operator_words
from cqg.grammar.phrasebook import label_words
from cqg.grammar.template import QUOTE, Token, Tokens
from cqg.graph import Node, Relation
from cqg.graph.shape import type_words

OWNING: Final = word_set("whose has have had having with its their as")
ASKING: Final = word_set("what which how_many")
RELATIVE: Final = word_set("that whose which who where with")
Span = tuple[int, int]


def places_of(tokens: Tokens, label: tuple[str, ...], form: str) -> list[Span]:
    """Where the label stands, whole, in any inflection."""
    if form == "noun":
        spellings = {label, english.inflect(label, True), english.inflect(label, False)}
    else:
        spellings = {label, (english.singular(label[0]), *label[1:])}
    return [(at, at + len(label)) for at in range(len(tokens)) if tokens[at : at + len(label)] in spellings]


def is_flipped(tokens: Tokens, node: Node, lexicon: Lexicon) -> bool:
    """A relation that the model knows must not read backwards. Any other must be seen to read forwards."""
    relation, parent = node.relation, node.parent
    if relation.is_mediator or parent.relation.is_mediator:
        return False
    # Where the schema's types differ, only one direction makes sense.
    if (
        relation.parent_type
        and relation.node_type
        and type_words(relation.parent_type) != type_words(relation.node_type)
    ):
        return False
    is_known = lexicon.knows(relation)
    if is_known and relation.parent_type and relation.kind != "entity":
        return False
    child = [tokens.index(own.slot) for own in node.subtree() if own.slot >= 0]
    owner = tokens.index(parent.slot) if parent.slot >= 0 else None
    # A number or a date is never a subject.
    tests = [own.relation for own in node.children if not own.relation.label]
    is_value = relation.kind not in ("", "entity") or any(test.kind != "entity" for test in tests)
    readings: list[bool | None] = []
    for label, inverted in ((relation.reading, relation.inverted), (relation.inverse_label, not relation.inverted)):
        if label:
            form, words = english.analyze(label)
            for span in places_of(tokens, words, form):
                is_object = inverted if is_value else _parent_is_object(tokens, span, form, child, owner)
                readings.append(None if is_object is None else is_object == inverted)
    return (False in readings and True not in readings) if is_known else True not in readings


def _parent_is_object(tokens: Tokens, span: Span, form: str, child: list[int], owner: int | None) -> bool | None:
    """How the label at `span` reads, given where the child's slots and the parent's own stand. None if unclear."""
    start, end = span
    following: Token = tokens[end] if end < len(tokens) else ""
    is_before, is_after = any(at < start for at in child), all(at >= end for at in child)
    if form != "noun":
        if following == "by" or (owner is not None and (owner < start) == is_before):
            return None
        return is_before if child else not following
    at = start - 1
    while at >= 0 and (tokens[at] in ARTICLES or tokens[at] in RESERVED):
        at -= 1
    before: Token = tokens[at] if at >= 0 else ""
    if before in OWNING:
        return False if owner is None or owner < min(child, default=start) else None
    if before == "'s":
        return owner != at - 1 if is_before or owner == at - 1 else None
    if following in ("of", "for", "in"):
        return is_after if end + 1 < len(tokens) or is_before else None
    return True if before in ASKING and following in AUXILIARIES - {"has", "have", "had"} else None


def is_misattached(tokens: Tokens, tree: list[Node], lexicon: Lexicon) -> bool:
    """What is said of one node must stand together, with nothing about another node in between."""
    places = {node: _places(tokens, node, lexicon) for node in tree}
    classes = {at for node in tree if node.relation.words for at in places[node]}
    for node in tree[1:]:
        below = set(node.subtree())
        own = set().union(*(places[other] for other in below))
        if not node.relation.label or node.relation.words or not own:
            continue
        others = [at for other in tree if other not in below for at in places[other] - own]
        between = [at for at in others if min(own) < at < max(own)]
        is_hop = any(other.relation.label for other in below - {node})
        if any(is_hop or at not in classes for at in between):
            return True
        if is_hop and not _is_clear_hop(tokens, node.relation, places[node], own - places[node], set(others) - classes):
            return True
    return False


def _places(tokens: Tokens, node: Node, lexicon: Lexicon) -> set[int]:
    """Where a node is said: its slot, and its word if that stands in one place only."""
    relation = node.relation
    places = {tokens.index(node.slot)} if node.slot >= 0 else set()
    label = [form for word in content_words(label_words(relation)) for form in lexicon.forms(word)]
    for words in (label, operator_words(relation, node.parent.relation.is_time), lexicon.own_cues(relation)):
        if found := [at for at, token in enumerate(tokens) if token in words]:
            return places | set(found) if found[-1] - found[0] < max(len(label_words(relation)), 1) else places
    return places


def _is_clear_hop(tokens: Tokens, relation: Relation, label: set[int], inside: set[int], outside: set[int]) -> bool:
    """The middle node needs words of its own, and a later clause must not read as part of its description."""
    if not label or not inside or min(inside) < min(label):
        return True
    link = [token for token in tokens[max(label) + 1 : max(inside)] if token != QUOTE]
    if not relation.inverted and (
        not link or tokens[max(label) + 1] == "and" or not (RELATIVE | {"of", "'s"}).intersection(link)
    ):
        return False
    later = [at for at in outside if at > max(inside)]
    return not later or RELATIVE.isdisjoint(link) or not {",", "also"}.isdisjoint(tokens[max(inside) : min(later)])
