"""Where the model can be trusted with its own words.

It words a relation well in the places where its training has shown it how. Anywhere else it borrows the wording of
another relation, fluently and wrongly, so there the grammar words the query.
"""

from functools import lru_cache
from typing import Final

from cqg import english
from cqg.check.lexicon import RELATIONS_KEPT
from cqg.grammar.operators import TEXT_TESTS
from cqg.grammar.phrasebook import Phrasebook
from cqg.grammar.signatures import entry_key
from cqg.graph import Node, Relation, wikidata
from cqg.graph.tree import ORDERINGS

MAX_MODEL_NODES: Final = 10
MAX_MODEL_LABEL: Final = 60  # characters
VALUE_OPERATORS: Final = (*ORDERINGS, "within", "!=", "one of")
RANKING_OR_ORDERING: Final = ("max", "min", *ORDERINGS)
PLAIN_KINDS: Final = ("entity", "wording", "text", "number", "date", "year", "range", "dates")
LINKED_KINDS: Final = ("", "class", *PLAIN_KINDS)


@lru_cache(RELATIONS_KEPT)
def _is_plain_edge(relation: Relation, parent: Relation) -> bool:
    if parent.kind and (parent.operator != "ask" or parent.kind != "entity" or relation.kind == "class"):
        return False
    if relation.label:
        is_short = len(relation.label + relation.words) <= MAX_MODEL_LABEL
        return not relation.operator and is_short and relation.kind in LINKED_KINDS
    if parent.is_rank and relation.operator in RANKING_OR_ORDERING:  # a near word would turn it round
        return False
    if relation.operator in TEXT_TESTS:
        return relation.kind == "piece" and not relation.inverted
    if relation.operator in VALUE_OPERATORS or (relation.operator == "=" and relation.kind == "year"):
        return relation.kind in PLAIN_KINDS and (relation.operator, parent.operator) != ("one of", "root")
    is_opening = (relation.operator, relation.kind) in (("ask", "entity"), ("ask", ""), ("count", ""))
    return relation.operator in ("max", "min", "during") or (is_opening and parent.operator == "root")


def is_plain(tree: list[Node]) -> bool:
    """Whether a tree has only what models are trained on and the check can vouch for."""
    first = tree[0].children
    if len(tree) > MAX_MODEL_NODES or (len(first) > 1 and any(own.operator in ("ask", "count") for own in first)):
        return False
    has_relation = False
    slots: list[int] = []
    tested: list[Node | None] = []
    for node in tree[1:]:
        relation = node.relation
        if node.original or not _is_plain_edge(relation, node.parent.relation):
            return False
        if relation.label:
            has_relation = has_relation or relation.kind != "class"
        elif node.operator in ("max", "min"):
            tested.append(None)
        elif node.operator in ORDERINGS or node.operator in TEXT_TESTS:
            tested.append(node.parent)
        if node.slot >= 0:
            slots.append(node.slot)
    # The search writes each slot once, and the check tells neither two tests of one value apart nor two rankings.
    return has_relation and len(set(slots)) == len(slots) and len(set(tested)) == len(tested)


@lru_cache(RELATIONS_KEPT)
def _context(relation: Relation, parent: Relation, leads_to: str, depth: int) -> str:
    if not relation.label or relation.kind == "class" or (relation.is_mediator and leads_to == "node"):
        return ""
    if parent.is_mediator:
        return f"{entry_key(parent)} > {entry_key(relation)} > {'far' if depth > 1 else 'near'}"
    return f"{entry_key(relation)} > {leads_to} {min(depth, 2)}"


def is_copied(tree: list[Node], phrasebook: Phrasebook) -> bool:
    """Whether its one relation is a Wikidata property without phrases, whose label is a noun for a value.

    Thousands of identifiers and measures are all asked for alike, so a model learns to copy their labels.
    """
    links = [node.relation for node in tree if node.relation.label]
    if len(links) != 1 or not links[0].predicate.startswith(wikidata.DIRECT) or phrasebook.find(links[0])[0]:
        return False
    return bool(links[0].parent_type or links[0].node_type) and english.analyze(links[0].reading).form == "noun"


def contexts(tree: list[Node], phrasebook: Phrasebook | None = None) -> list[str]:
    """Each relation with its mediator, what it leads to and its distance from the answer."""
    if phrasebook and is_copied(tree, phrasebook):
        return [" ".join(["copied", *[_outline(node.relation) for node in tree[1:]]])]
    found, depths = [], [0] * len(tree)
    for node in tree[1:]:
        relation, depth = node.relation, depths[node.parent.index]
        depths[node.index] = depth + 1 if relation.label and not relation.is_mediator else depth
        if relation.label and (context := _context(relation, node.parent.relation, _leads_to(node), depth)):
            found.append(context)
    return found


def _outline(relation: Relation) -> str:
    return f"({relation.operator} {relation.parent_type}>{relation.node_type} {relation.kind})"


def _leads_to(node: Node) -> str:
    kind = node.relation.kind
    leads_to = "entity" if kind in ("entity", "wording") else "value" if kind else ""
    for child in node.children:
        relation = child.relation
        if relation.label and relation.kind != "class":
            return "node"
        if not leads_to and not relation.label:
            leads_to = relation.kind if relation.kind in ("entity", "piece") else "value"
    return leads_to
