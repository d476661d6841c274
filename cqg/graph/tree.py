"""A shape as a tree of nodes, each with what the schema knows of the edge that leads to it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from cqg import english
from cqg.graph import freebase
from cqg.graph.schema import Schema
from cqg.graph.shape import SEPARATOR, Shape, type_words
from cqg.graph.values import TIME_KINDS

ORDERINGS: Final = ("<", "<=", ">", ">=")
MIRRORED: Final = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
NAME_ENDINGS: Final = ("label", "name", "title")  # of predicates whose values have an order, but no size
# A fact held in a year. For "during" its dates may be missing, and for "lasting past" it did not end as the year began.
PERIODS: Final = ("during", "lasting into", "lasting past")
SCOPES: Final = ("not", "or", "optional")  # such a node stands for the one that it hangs from
RANKS: Final = frozenset(("rank", "ranking", "ranked", "position", "place", "placing", "seed", "priority"))
TIME_TYPE: Final = re.compile(r"(?i)(^|[#:./])(date|datetime(stamp)?|timestamp|gyear|gyearmonth)$")
# Ranges that may or may not hold a time, so that the label decides.
OPEN_TYPE: Final = re.compile(r"(?i)^$|^xsd:|/XMLSchema#|(^|[#:/])(literal|string|integer|time|instant|year)$")


@dataclass(frozen=True, slots=True, eq=False)
class Relation:
    """An edge and the node at its end. Rows that have the same labels share one."""

    operator: str  # "root" for the root, and "" for a plain triple; docs/architecture.md lists the others
    inverted: bool  # the edge points at the parent
    predicate: str  # its key in the schema
    label: str  # the predicate's; empty for an operator
    reading: str  # the label as it is meant in its own graph
    inverse: str
    inverse_label: str
    parent_type: str
    node_type: str
    is_mediator: bool
    is_time: bool  # the node is a point in time
    leaves_time: bool  # its parent is one
    kind: str  # of the node: "" for a variable, "entity", "class", "wording", "function", or a kind of value
    words: str  # of a class, a wording entity, a function or a boolean

    @property
    def is_rank(self) -> bool:
        """Whether its value may be a place in an order, where "higher" means a smaller number."""
        return not self.inverted and not RANKS.isdisjoint(self.reading.lower().split())

    @property
    def directed(self) -> str:
        """The operator as read from parent to child."""
        return MIRRORED.get(self.operator, self.operator) if self.inverted else self.operator


def _holds_time(type_: str, label: str) -> bool:
    return bool(TIME_TYPE.search(type_) or (label and OPEN_TYPE.search(type_) and english.is_time_label(label)))


def describe_row(schema: Schema, edge: str, inverted: bool, node: str) -> Relation:
    operator, predicate, label = edge.split(SEPARATOR) if SEPARATOR in edge else (edge, "", "")
    kind, _, words = node.partition(SEPARATOR)
    facts = schema.facts(predicate)
    parent_type, node_type = (facts.range, facts.domain) if inverted else (facts.domain, facts.range)
    reading = freebase.READINGS.get(label, label) if freebase.is_own_key(predicate) else label
    if kind:
        is_time = kind in TIME_KINDS
    else:
        is_time = _holds_time(node_type, "" if inverted else "year" if operator == "year" else reading)
    return Relation(
        operator=operator,
        inverted=inverted,
        predicate=predicate,
        label=label,
        reading=reading,
        inverse=facts.inverse,
        inverse_label=schema.facts(facts.inverse).label or type_words(facts.inverse),
        parent_type=parent_type,
        node_type=node_type,
        is_mediator=not kind and schema.is_mediator(node_type),
        is_time=is_time,
        leaves_time=inverted and bool(label) and _holds_time(parent_type, reading),
        kind=kind,
        words=words,
    )


class Node:
    def __init__(self, index: int, relation: Relation, slot: int, parent: Node | None) -> None:
        self.index = index  # its row
        self.relation = relation
        self.operator = relation.operator
        self.slot = slot  # of its name or value, or -1
        self._parent = parent
        self.children: list[Node] = []
        self.original: Node | None = None  # of a reference, the node that it refers to
        self.references: list[Node] = []  # the nodes that refer to it

    @property
    def parent(self) -> Node:
        """The root is its own."""
        return self if self._parent is None else self._parent

    @property
    def is_variable(self) -> bool:
        return not self.relation.kind and self.original is None

    @property
    def is_time(self) -> bool:
        """The root has no edge that leads to it, so a predicate that points at it from below may tell."""
        return self.relation.is_time or any(child.relation.leaves_time for child in self.children)

    @property
    def meant(self) -> Node:
        """The node that a reference, a negation, an alternative or an OPTIONAL is about. Any other is itself."""
        if self.original:
            return self.original
        return self.parent.meant if self.operator in SCOPES or self.operator == "either" else self

    @property
    def scope(self) -> Node:
        """The nearest negation, alternative or OPTIONAL that holds the node, else the root."""
        return self if self.operator in SCOPES or self.parent is self else self.parent.scope

    def having(self, *operators: str) -> list[Node]:
        return [child for child in self.children if child.operator in operators]

    def subtree(self) -> list[Node]:
        """Depth first."""
        nodes = [self]
        for child in self.children:
            nodes += child.subtree()
        return nodes

    def __repr__(self) -> str:
        return f"Node({self.index}, {self.relation.label or self.operator!r})"


def grow_tree(shape: Shape, describe: Callable[[str, bool, str], Relation]) -> list[Node]:
    tree: list[Node] = []
    referring = []
    for parent, edge, inverted, label, slot, same_as in shape:
        node = Node(len(tree), describe(edge, inverted, label), slot, tree[parent] if parent >= 0 else None)
        tree.append(node)
        if parent >= 0:
            tree[parent].children.append(node)
        if same_as >= 0:
            referring.append((node, same_as))
    for node, same_as in referring:
        node.original = tree[same_as]
    for node, _ in referring:
        original = node.meant
        while original.meant is not original:
            original = original.meant
        node.original = original
        original.references.append(node)
    return tree


def release(tree: list[Node]) -> None:
    """Parts a tree that is done with. Its nodes point at each other, so only the garbage collector could free them."""
    for node in tree:
        node._parent = node.original = None
