"""A query's names and values, as the builder may see them."""

from typing import Any

from cqg.graph.names import Spellings
from cqg.graph.syntax import Constant


class Terms:
    """One graph serves all queries that agree on the terms which were looked at, so none may be read in another way."""

    __slots__ = ("values", "looked_at")

    def __init__(self, values: list[Any]) -> None:
        self.values = values  # a literal's text, or an IRI's spellings
        self.looked_at: set[int] = set()

    def text(self, constant: Constant) -> str:
        self.looked_at.add(constant.term)
        return constant.text

    def spellings(self, iri: Constant) -> Spellings:
        if iri.term < 0:  # a rewriting has made it
            return iri.text, iri.text.replace("#", "/").rpartition("/")[2]
        self.looked_at.add(iri.term)
        return self.values[iri.term]
