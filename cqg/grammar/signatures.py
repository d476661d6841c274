"""What a node says, as text: choices are filed under it."""

from functools import lru_cache

from cqg import english
from cqg.grammar.outline import Outline
from cqg.graph import Node, Relation, freebase


@lru_cache(1 << 16)
def entry_key(relation: Relation) -> str:
    """What a relation is filed under. Both spellings of one that has an inverse are filed together."""
    if relation.words:
        return f"{relation.kind} {relation.words.lower()}"
    if not relation.label:
        return ""
    if relation.inverted and relation.inverse:
        return f"{relation.inverse} {relation.inverse_label.lower()}"
    return f"{'^' if relation.inverted else ''}{relation.predicate} {relation.label.lower()}"


@lru_cache(1 << 16)
def graph_of(relation: Relation) -> str:
    """The host of a predicate's IRI, if its key has one."""
    if freebase.is_own_key(relation.predicate):
        return "freebase"
    return relation.predicate.partition("//")[2].partition("/")[0]


def form(node: Node) -> str:
    """What kind of edge it is, whatever its words."""
    relation = node.relation
    is_link = relation.label and relation.kind != "class"
    edge = (english.analyze(relation.reading).form, relation.inverted) if is_link else relation.operator
    return f"{edge} {relation.kind}"


def signature(outline: Outline, node: Node) -> str:
    """A label that has no phrases counts only by its form."""
    relation, (fact, _) = node.relation, outline.roles.get(node, (outline.facts.get(node), ""))
    is_phrased = (fact and fact.is_phrased) or outline.phrasebook.of_class(relation.words)
    own = (entry_key(relation) if is_phrased else form(node)) + (" twice" if node in outline.twins else "")
    return " ".join([own, *(signature(outline, child) for child in node.children)]) if relation.is_mediator else own
