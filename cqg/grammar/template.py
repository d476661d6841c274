"""Templates: questions with slots, and how they become finished text."""

from collections.abc import Callable, Mapping
from typing import Final, TypeAlias, TypedDict

from cqg.english import article
from cqg.english.articles import ARTICLE_BEFORE, PLURAL_THE, SOFT_THE
from cqg.english.respelling import ECHOES, RESPELLINGS
from cqg.graph import Slot

Token: TypeAlias = str | int  # a word, or a slot's number
Tokens: TypeAlias = tuple[Token, ...]
QUOTE: Final = "<quote>"  # puts the next slot in quotation marks
MARKS: Final = frozenset((QUOTE, SOFT_THE, PLURAL_THE))  # they say something only before a slot
# A last token that says how a wording ends, if not in a question mark.
COMMAND_END, CASUAL_END = "<stop>", "<casual>"  # the second has no mark, and no capital at its start either
ENDINGS: Final = {COMMAND_END: ".", CASUAL_END: ""}
NO_SPACE_BEFORE: Final = frozenset((",", "'s", ")", ";", ":", "?", "!"))
# The tokens that are not just joined by a space.
SPECIAL: Final = frozenset((*MARKS, *RESPELLINGS, *ARTICLE_BEFORE, *NO_SPACE_BEFORE, "a", "an", "(", "i"))
SILENT: Final = frozenset((*MARKS, *RESPELLINGS, *ENDINGS))  # those that are no word


class Span(TypedDict):
    start: int
    end: int
    text: str
    id: str  # the entity's IRI, or the literal as the query has it


class Blank:
    """A slot, with the text before it."""

    def __init__(
        self, text: str, slot: int, article: Callable[[str], str] | None, respell: Callable[[str], str] | None
    ) -> None:
        self.text = text
        self.slot = slot
        self.article = article  # gives the name its article
        self.respell = respell


class Template:
    """Alternating text and slots. Names are only ever joined in, so nothing in one is interpreted."""

    __slots__ = ("tokens", "score", "_blanks", "_last")

    def __init__(self, tokens: Tokens, score: float, casing: Mapping[str, str]) -> None:
        self.tokens = tokens
        self.score = score
        self._blanks: list[Blank] = []
        text, space, before, respelling = "", "", "", ""
        end = str(tokens[-1]) if tokens and tokens[-1] in ENDINGS else ""
        count = len(tokens) - bool(end)
        for at in range(count):
            token = tokens[at]
            if isinstance(token, int):
                quote = '"' if before == QUOTE else ""
                blank = Blank(text + space + quote, token, ARTICLE_BEFORE.get(before), RESPELLINGS.get(respelling))
                self._blanks.append(blank)
                text, space, before, respelling = quote, " ", "", ""
            elif not text and self._blanks and token in ECHOES and self._blanks[-1].respell is None:
                self._blanks[-1].respell = ECHOES[token]
                text, before = " " + token, token
            elif text and token not in SPECIAL:  # most tokens
                text, space, before = text + space + casing.get(token, token), " ", token
            elif token in RESPELLINGS:
                respelling = token
            else:
                following = tokens[at + 1] if at + 1 < count else ""
                is_before_name = isinstance(following, int) or following in RESPELLINGS
                before = token
                if token in MARKS or (token in ARTICLE_BEFORE and is_before_name and space):
                    continue
                if token == "the" and following == "the":  # a label may start with one
                    continue
                word = "I" if token == "i" else casing.get(token, token)
                if token in ("a", "an") and isinstance(following, str) and not is_before_name and following != QUOTE:
                    word = article(casing.get(following, following))
                if not text and not self._blanks:
                    word, before = word if end == CASUAL_END else word[:1].upper() + word[1:], ""
                text += word if token in NO_SPACE_BEFORE else space + word
                space = "" if token == "(" else " "
        self._last = text.rstrip(",") + ENDINGS.get(end, "?")

    def fill(self, slots: list[Slot]) -> str:
        question = ""
        for blank in self._blanks:
            name = slots[blank.slot].text
            if blank.respell is not None:
                name = blank.respell(name)
            question += blank.text + name if blank.article is None else blank.text + blank.article(name) + name
        last = self._last
        return question if (last == "?" or last == ".") and question.endswith(last) else question + last

    def spans(self, slots: list[Slot]) -> list[Span]:
        spans: list[Span] = []
        end = 0
        for blank in self._blanks:
            slot = slots[blank.slot]
            name = blank.respell(slot.text) if blank.respell else slot.text
            start = end + len(blank.text) + (len(blank.article(name)) if blank.article else 0)
            end = start + len(name)
            spans.append({"start": start, "end": end, "text": name, "id": slot.value})
        return spans
