"""All that a model needs beside its weights. Checkpoints and bundles store the same."""

import gzip
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import orjson

from cqg.check.lexicon import Lexicon
from cqg.grammar.style import Tables, Weights
from cqg.graph import Schema, freebase
from cqg.runtime.features import Vocabulary
from cqg.runtime.packed import Packed, pack

CONTEXTS_IN_A_PART = 32  # a query looks up some twenty contexts, and should not pay for all the others


def pack_style(weights: Weights) -> bytes:
    return pack(weights, 1 + len(weights) // CONTEXTS_IN_A_PART) if weights else b""


def unpack_style(style: bytes) -> Mapping[str, Tables]:
    return Packed(style) if style else {}


def style_of_format_2(stored: bytes) -> bytes:
    """It was gzipped JSON, whose keys joined what is chosen and its context."""
    weights: Weights = {}
    for key, table in orjson.loads(gzip.decompress(stored)).items() if stored else ():
        what, _, context = key.partition("|")
        weights.setdefault(context, {})[what] = table
    return pack_style(weights)


@dataclass
class Assets:
    vocabulary: Vocabulary
    schema: Schema
    lexicon: Lexicon | None  # without one, as in the paper, the search has no rules on words and there is no check
    copy: str
    use_inverse: bool
    sub_questions: int = 1
    search: dict[str, Any] = field(default_factory=dict)  # for _core.SearchOptions
    style: bytes = b""  # of a model that has learned from the grammar: the style's weights, by `pack_style`

    def to_dict(self) -> dict[str, Any]:
        """All but the style."""
        stored = asdict(replace(self, schema=Schema(), lexicon=None))
        stored |= {"schema": self.schema.to_dict(), "lexicon": self.lexicon and self.lexicon.to_dict()}
        return {name: value for name, value in stored.items() if name != "style"}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], style: bytes) -> "Assets":
        parts: dict[str, Any] = {"vocabulary": Vocabulary(**stored["vocabulary"]), "schema": Schema(**stored["schema"])}
        if parts["schema"].now == freebase.NOW:  # formats 1 and 2 store it, but it holds for Freebase alone
            parts["schema"].now = ""
        parts["lexicon"] = stored["lexicon"] and Lexicon(**stored["lexicon"])
        return cls(**stored | parts, style=style)
