"""Templates: questions with slots, and how they become finished text."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias, TypedDict

from cqg.graph import Slot
from cqg.wording.english import article

Token: TypeAlias = str | int  # a word, or a slot's number
Tokens: TypeAlias = tuple[Token, ...]
QUOTE = "<quote>"  # puts the next slot in quotation marks
NO_SPACE_BEFORE = frozenset((",", "'s", ")", ";", ":", "?", "!"))
ENDS_IN_THE = re.compile(r"\b[Tt]he $")


class Span(TypedDict):
    start: int
    end: int
    text: str
    id: str  # the entity's IRI, or the literal as the query has it


class Template:
    """Alternating text and slots. Names are only ever joined in, so nothing in one is interpreted."""

    __slots__ = ("tokens", "score", "_parts", "_last")

    def __init__(self, tokens: Tokens, score: float, casing: Mapping[str, str]) -> None:
        self.tokens = tokens
        self.score = score
        # Text, the same without a final "the" (for a name that brings its own), and the slot after it.
        self._parts: list[tuple[str, str, int]] = []
        text, glued, quoted = "", True, False
        for token, following in zip(tokens, (*tokens[1:], None)):
            if token == QUOTE:
                quoted = isinstance(following, int)
                continue
            if not glued and token not in NO_SPACE_BEFORE:
                text += " "
            if isinstance(token, int):
                text += '"' * quoted
                self._parts.append(
                    (text, text[:-4] if ENDS_IN_THE.search(text, max(len(text) - 5, 0)) else text, token)
                )
                text, quoted = '"' * quoted, False
            else:
                word = (
                    article(following)
                    if token in ("a", "an") and isinstance(following, str) and following != QUOTE
                    else token
                )
                word = casing.get(word, word)
                text += word if text or self._parts else word[:1].upper() + word[1:]
            glued = token == "("
        self._last = text.rstrip(",") + "?"

    def fill(self, slots: Sequence[Slot]) -> str:
        question = ""
        for text, bare, slot in self._parts:
            name = slots[slot][0]
            question += (bare if name[:4] == "The " else text) + name
        return question if self._last == "?" and question.endswith("?") else question + self._last

    def spans(self, slots: Sequence[Slot]) -> list[Span]:
        spans: list[Span] = []
        end = 0
        for text, bare, slot in self._parts:
            name, value = slots[slot]
            start = end + len(bare if name[:4] == "The " else text)
            end = start + len(name)
            spans.append({"start": start, "end": end, "text": name, "id": value})
        return spans
