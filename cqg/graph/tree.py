"""A shape as a tree of nodes, each with what the schema knows of the edge that leads to it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cqg import english
from cqg.graph import freebase
from cqg.graph.schema import Schema
from cqg.graph.shape import SEPARATOR, Shape, type_words
from cqg.graph.values import TIME_KINDS

ORDERINGS = ("<", "<=", ">", ">=")
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
NAME_ENDINGS = ("label", "name", "title")  # of predicates whose values have an order, but no size
# A fact held in a year. For "during" its dates may be missing, and for "lasting past" it did not end as the year began.
PERIODS = ("during", "lasting into", "lasting past")
SCOPES = ("not", "or", "optional")  # such a node stands for the one that it hangs from
TIME_TYPE = re.compile(r"(?i)(^|[#:./])(date|datetime(stamp)?|timestamp|gyear|gyearmonth)$")
# Ranges that may or may not hold a time, so that the label decides.
OPEN_TYPE = re.compile(r"(?i)^$|^xsd:|/XMLSchema#|(^|[#:/])(literal|string|integer|time|instant|year)$")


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
    __slots__ = ("index", "relation", "operator", "slot", "parent", "children", "original", "references")

    index: int  # its row
    relation: Relation
    operator: str  # the relation's
    slot: int  # of its name or value, or -1
    parent: Node  # the root is its own
    children: list[Node]
    original: Node | None  # of a reference, the node that it refers to
    references: list[Node]  # the nodes that refer to it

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

    def subtree(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.subtree()

    def __repr__(self) -> str:
        return f"Node({self.index}, {self.relation.label or self.operator!r})"


def grow_tree(shape: Shape, describe: Callable[[str, bool, str], Relation]) -> list[Node]:
    tree: list[Node] = []
    referring = []
    for parent, edge, inverted, label, slot, same_as in shape:
        node = Node()
        node.relation = relation = describe(edge, inverted, label)
        node.index, node.operator, node.slot = len(tree), relation.operator, slot
        node.children, node.references, node.original = [], [], None
        tree.append(node)
        node.parent = tree[max(parent, 0)]
        if parent >= 0:
            node.parent.children.append(node)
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
        del node.parent, node.original
