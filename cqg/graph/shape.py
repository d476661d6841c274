"""Shapes and slots: a query without its names and values, which is the cache's key, and what it leaves out."""

from functools import lru_cache
from typing import Final, NamedTuple, TypeAlias

from cqg.graph.names import WORD_BOUNDARY, plain_case

# An edge's label is its operator, then its predicate's key and words. A node's label is its kind, then any words.
SEPARATOR: Final = "\t"


class Row(NamedTuple):
    """One node of the canonical tree, with the edge that leads to it."""

    parent: int  # the parent's row, which comes earlier
    edge: str
    inverted: bool  # the edge points at the parent
    node: str
    slot: int = -1
    same_as: int = -1  # the row that this one refers to


Shape: TypeAlias = tuple[Row, ...]


class Slot:
    __slots__ = ("text", "value")

    def __init__(self, text: str, value: str) -> None:
        self.text = text  # as it stands in the question
        self.value = value  # the IRI, or the literal as the query has it

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Slot) and (self.text, self.value) == (other.text, other.value)

    def __repr__(self) -> str:
        return f"Slot({self.text!r}, {self.value!r})"


@lru_cache(1 << 16)
def type_words(type_: str) -> str:
    """The noun for a schema's type: film.film_character is "film character"."""
    for separator in "/#:.":
        type_ = type_.rpartition(separator)[2]
    return plain_case(WORD_BOUNDARY.sub(" ", type_))


def predicates_of(shape: Shape) -> set[str]:
    return {key for row in shape if not row.node.startswith("class") for key in row.edge.split(SEPARATOR)[1::2]}
