"""Shapes and slots: a query as the model sees it, and what the model does not see."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from cqg.graph.names import WORD_BOUNDARY, plain_case
from cqg.graph.schema import Schema

# parent row, edge label, whether the edge points at the parent, node label, slot, row that this one duplicates
Row: TypeAlias = tuple[int, str, bool, str, int, int]
Shape: TypeAlias = tuple[Row, ...]
ROOT: Row = (-1, "root", False, "", -1, -1)
# An edge label is its operator, then each predicate's key and words. A node label is its kind, then any words.
SEPARATOR = "\t"


class Slot(NamedTuple):
    text: str  # as it stands in the question
    value: str  # the IRI, or the literal as the query has it


@dataclass(frozen=True, slots=True, eq=False)
class Relation:
    """One row's labels, spelled out with the schema's facts. The root has the operator "root"."""

    operator: str
    inverted: bool
    predicate: str
    labels: tuple[str, ...]  # of the predicate and its alternatives
    inverse: str
    inverse_label: str
    parent_type: str
    node_type: str
    is_mediator: bool
    is_from_person: bool
    kind: str  # of the node: "" for a variable, "entity", "class", "wording", or a kind of value
    words: str  # of a class or a wording entity


def describe_row(schema: Schema, edge: str, inverted: bool, node: str) -> Relation:
    operator, *predicates = edge.split(SEPARATOR)
    kind, _, words = node.partition(SEPARATOR)
    predicate = predicates[0] if predicates else ""
    facts = schema.facts(predicate)
    parent_type, node_type = (facts.range, facts.domain) if inverted else (facts.domain, facts.range)
    inverse = facts.inverse if len(predicates) == 2 else ""
    inverse_label = schema.facts(inverse).label or type_words(inverse)
    return Relation(
        operator,
        inverted,
        predicate,
        tuple(predicates[1::2]),
        inverse,
        inverse_label,
        parent_type,
        node_type,
        not kind and schema.is_mediator(node_type),
        schema.is_person(parent_type),
        kind,
        words,
    )


def foreign_edge(label: str) -> str:
    """The edge of a predicate that no schema knows."""
    return SEPARATOR.join(("", f"urn:{label}", label))


@lru_cache(1 << 16)
def type_words(type_: str) -> str:
    """The noun for a schema's type: film.film_character is "film character"."""
    for separator in "/#:.":
        type_ = type_.rpartition(separator)[2]
    return plain_case(WORD_BOUNDARY.sub(" ", type_))


def children_of(shape: Shape) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in shape]
    for index in range(1, len(shape)):
        children[shape[index][0]].append(index)
    return children


def predicates_of(shape: Shape) -> set[str]:
    return {
        key for _, edge, _, node, _, _ in shape if not node.startswith("class") for key in edge.split(SEPARATOR)[1::2]
    }
