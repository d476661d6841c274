"""The C++ core. The headers in csrc/ describe each field."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Row = TypeVar("Row")

class QueryError(ValueError):
    """What is wrong with one query."""

def mask(query: str, /) -> tuple[bytes, list[Any]]:
    """A key for the query's structure, and its terms: a literal's text, or the tuple of an IRI's spellings.

    A predicate is None, since the key holds it.
    """

def parse(query: str, records: tuple[type, ...], /) -> tuple[Any, list[Any]]:
    """The syntax tree, made of `records`, and all the terms. It parses without the GIL."""

class Graph:
    def __init__(self, edges: Sequence[tuple[int, int, bool]], same_as: Sequence[int], /) -> None: ...
    def linearize(
        self, edge_labels: list[str], node_labels: list[str], values: list[str], row: type[Row], /
    ) -> tuple[tuple[Row, ...], list[int], bool]:
        """The canonical tree's rows, a node for each slot, and whether other values could give another order."""

class Word:
    def __init__(self, text: str, id: int, tag: int, /) -> None: ...

class Features:
    def __init__(self, ids: list[int], names: list[int], words: list[Word], related: list[Word], /) -> None: ...

class Tree:
    def __init__(
        self,
        parents: list[int],
        slots: list[int],
        rows: list[Features],
        passages: list[list[Word]],
        copy_labels: bool,
        /,
    ) -> None: ...
    def __len__(self) -> int: ...
    def group(self, step: int, /) -> int:
        """The same for trees that are padded alike, where the width of passages is rounded up to a `step`."""
    @property
    def width(self) -> int: ...
    @property
    def passages(self) -> list[list[str]]: ...

class Batch:
    def __init__(self, trees: Sequence[Tree], vocabulary: int, width: int = 0) -> None: ...
    def arrays(self) -> dict[str, NDArray[np.int64]]:
        """The encoder's inputs, by name."""

class Spellings:
    def __init__(self, words: list[list[str]], /) -> None: ...

class WordSet:
    def __init__(self, ids: list[int], texts: list[str], /) -> None: ...

class SearchOptions:
    def __init__(
        self,
        *,
        beam: int = ...,
        max_length: int = ...,
        margin: float = ...,
        min_probability: float = ...,
        coverage_bonus: float = ...,
        length_penalty: float = ...,
        require_slots: bool = ...,
    ) -> None: ...

class BeamSearch:
    def __init__(
        self, batch: Batch, rules: Sequence[tuple[list[WordSet], list[WordSet]]], options: SearchOptions, /
    ) -> None:
        """`rules` holds each tree's required and allowed words."""
    def live(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
        """For each live hypothesis: its tree, its row in the step before, and its last token."""
    def advance(
        self, words: NDArray[np.float32], weights: NDArray[np.float32], sources: NDArray[np.float32], /
    ) -> None:
        """Extends the live hypotheses by one token, without the GIL."""
    def advance_top(self, tokens: NDArray[np.int64], probabilities: NDArray[np.floating], /) -> None:
        """The same, from each hypothesis's likeliest tokens alone."""
    def allowed_words(self) -> NDArray[np.bool_]:
        """[trees, vocabulary]"""
    def results(self, vocabulary: Spellings, /) -> list[list[tuple[tuple[int | str, ...], float]]]:
        """For each tree, best first: slots and words, with the score."""
