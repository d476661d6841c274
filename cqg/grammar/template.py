"""Templates: questions with slots, and how they become finished text."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias, TypedDict

from cqg.english import article
from cqg.english.articles import ARTICLE_BEFORE, PLURAL_THE, SOFT_THE
from cqg.graph import Slot

Token: TypeAlias = str | int  # a word, or a slot's number
Tokens: TypeAlias = tuple[Token, ...]
QUOTE = "<quote>"  # puts the next slot in quotation marks
MARKS = frozenset((QUOTE, SOFT_THE, PLURAL_THE))  # they say something only before a slot
# A last token that says how a wording ends, if not in a question mark.
COMMAND_END, CASUAL_END = "<stop>", "<casual>"  # the second has no mark, and no capital at its start either
ENDINGS = {COMMAND_END: ".", CASUAL_END: ""}
NO_SPACE_BEFORE = frozenset((",", "'s", ")", ";", ":", "?", "!"))
SPECIAL = frozenset((*MARKS, *ARTICLE_BEFORE, *NO_SPACE_BEFORE, "a", "an", "("))  # not just joined by a space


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
        # Text, what gives the name its article, and the slot.
        self._parts: list[tuple[str, Callable[[str], str] | None, int]] = []
        text, space, before = "", "", ""
        end = tokens[-1] if tokens and tokens[-1] in ENDINGS else None
        tokens = tokens[:-1] if end else tokens
        for token, following in zip(tokens, (*tokens[1:], "")):
            if text and type(token) is str and token not in SPECIAL:  # most tokens
                text, space, before = text + space + casing.get(token, token), " ", token
                continue
            if isinstance(token, int):
                quote = '"' * (before == QUOTE)
                self._parts.append((text + space + quote, ARTICLE_BEFORE.get(before), token))
                text, space, before = quote, " ", ""
                continue
            before = token
            if token in MARKS or (token in ARTICLE_BEFORE and isinstance(following, int) and space):
                continue
            if token in ("a", "an") and isinstance(following, str) and following != QUOTE:
                token = article(casing.get(following, following))
            word = casing.get(token, token)
            if not text and not self._parts:
                word, before = word if end == CASUAL_END else word[:1].upper() + word[1:], ""
            text += word if token in NO_SPACE_BEFORE else space + word
            space = "" if token == "(" else " "
        self._last = text.rstrip(",") + ENDINGS.get(end, "?")  # type: ignore[arg-type]

    def fill(self, slots: Sequence[Slot]) -> str:
        question = ""
        for text, article_of, slot in self._parts:
            name = slots[slot][0]
            question += text + article_of(name) + name if article_of else text + name
        return question if self._last in ("?", ".") and question[-1] == self._last else question + self._last

    def spans(self, slots: Sequence[Slot]) -> list[Span]:
        spans: list[Span] = []
        end = 0
        for text, article_of, slot in self._parts:
            name, value = slots[slot]
            start = end + len(text) + (len(article_of(name)) if article_of else 0)
            end = start + len(name)
            spans.append({"start": start, "end": end, "text": name, "id": value})
        return spans
