"""Turns a human question into a template, by finding each slot in it: exactly, or else fuzzily with difflib."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

from cqg.english import FUNCTION_WORDS, tokenize
from cqg.grammar.template import QUOTE, Token, Tokens

MIN_SIMILARITY = 0.78
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d{1,2}(?:st|nd|rd|th)?"
DATE = re.compile(
    rf"\b(?:(?:the )?{DAY} (?:of )?{MONTH},? ?(?:of )?\d{{4}}|{MONTH},? ?(?:{DAY},? ?)?(?:of |in )?\d{{4}}"
    r"|\d{4}(?:[-/]\d\d?){0,2}|\d\d?[-/.]\d\d?[-/.]\d{2,4})\b"
)
WRITTEN_DATE = re.compile(r"(?:[A-Z][a-z]+ (?:\d+, )?)(\d{4})|(\d{4})")
NUMBER = re.compile(r"-?(?:\d[\d,]*)?\.?\d+")
WORD = re.compile(r"\w+")
Span = tuple[int, int]


def to_template(question: str, slots: Sequence[str]) -> Tokens:
    """Lower-case tokens without the closing mark. A slot that cannot be found is simply missing."""
    text = " ".join(_plain(question).replace("''", '"').split())
    found: dict[int, Span] = {}
    for find in (_exact, _value, _similar, _part):
        for slot in sorted(range(len(slots)), key=lambda slot: -len(slots[slot])):
            if slot not in found:
                masked = text
                for start, end in found.values():
                    masked = masked[:start] + "\0" * (end - start) + masked[end:]
                if span := find(masked, slots[slot]):
                    found[slot] = span
    tokens: list[Token] = []
    at = 0
    for slot, (start, end) in sorted(found.items(), key=lambda item: item[1]):
        before = text[at:start]
        quoted = before.rstrip().endswith(('"', " '"))
        tokens += [*_words(before), *([QUOTE] if quoted else []), slot]
        at = end
    tokens += _words(text[at:])
    while tokens[-1:] == [","]:
        tokens.pop()
    return tuple(tokens)


def _words(text: str) -> list[str]:
    words = (word if word == "'s" else word.strip(".'`\"?!;:()-") for word in tokenize(text.replace("_", " ")))
    return [word for word in words if word]


def _plain(text: str) -> str:
    """Lower case, without accents, with straight quotes and hyphens."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
        text = text.translate(str.maketrans("‘’“”–—−", "''\"\"---"))
    return text.lower()


def _exact(text: str, name: str) -> Span | None:
    name = _plain(name)
    start = text.find(name)
    while start >= 0 and (
        text[start - 1 : start].isalnum() or text[start + len(name) : start + len(name) + 1].isalnum()
    ):
        start = text.find(name, start + 1)
    if start < 0 or (name.isdigit() and re.match(r"[-/.,]\d", text[start + len(name) :])):
        return None
    return start, start + len(name)


def _value(text: str, value: str) -> Span | None:
    if date := WRITTEN_DATE.fullmatch(value):
        year = date[1] or date[2]
        for found in DATE.finditer(text):
            if year in found[0] or re.search(rf"[-/.]{year[2:]}$", found[0]):
                return found.span()
    if NUMBER.fullmatch(value):
        for found in NUMBER.finditer(text):
            if abs(float(found[0].replace(",", "")) - float(value.replace(",", ""))) <= 0.01 * abs(
                float(value.replace(",", ""))
            ):
                return found.span()
    return None


def _similar(text: str, name: str) -> Span | None:
    name = _plain(name)
    matcher = SequenceMatcher(b=name, autojunk=False)
    words = [word.span() for word in WORD.finditer(text)]
    best, best_ratio = None, MIN_SIMILARITY
    for index, (start, _) in enumerate(words):
        for _, end in words[index:]:
            if "\0" in text[start:end] or end - start > 1.6 * len(name):
                break
            matcher.set_seq1(text[start:end])
            if (
                matcher.real_quick_ratio() > best_ratio
                and matcher.quick_ratio() > best_ratio
                and matcher.ratio() > best_ratio
            ):
                best, best_ratio = (start, end), matcher.ratio()
    return best


def _part(text: str, name: str) -> Span | None:
    """A short form: the longest run of the name's words, such as a surname."""
    own = set(WORD.findall(_plain(name)))
    best: Span | None = None
    start = None
    for word in re.finditer(r"\w+|\0", text):
        if word[0] not in own:
            start = None
        elif word[0] not in FUNCTION_WORDS:
            start = word.start() if start is None else start
            if word.end() - start > (best[1] - best[0] if best else 3):
                best = start, word.end()
    return best if best and best[1] - best[0] >= 0.3 * len(name) else None
