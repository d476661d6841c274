"""The number and article of nouns, and what the table knows of their meaning."""

import re
from functools import lru_cache
from typing import NamedTuple

from cqg.english import spelling
from cqg.english.table import ADVERB, NOUN, VERB, look_up
from cqg.english.verbs import is_participle, known_base
from cqg.english.words import ALL_PREPOSITIONS, FUNCTION_WORDS, Words, word_set

_NO_PLURAL = word_set("former formerly casting vice")  # they qualify a noun that was left out
_FOLLOW_THEIR_NOUN = word_set("available")


class Scale(NamedTuple):
    """The adjectives of a measure such as depth."""

    adjective: str  # "how deep"
    more: str
    most: str
    less: str
    least: str


@lru_cache(1 << 16)
def singular(word: str) -> str:
    """The singular of a noun. Also the base form of a verb in the present."""
    if "-" in word.strip("-"):
        return _inflect_hyphenated(word, many=False)
    entry = look_up(word)
    if entry.singular:
        return entry.singular
    if NOUN in entry.parts or not word.endswith("s") or not word.isascii() or word in ("is", "was"):
        return word
    for base in spelling.possible_bases(word):
        if NOUN in look_up(base).parts and spelling.add_s(base) == word and len(base) > 1:
            return base
    if known_base(word):
        return known_base(word)
    return word if entry.parts else spelling.remove_s(word)


@lru_cache(1 << 16)
def plural(word: str) -> str:
    """The plural of a noun. Plurals, mass nouns and words that are not nouns stay as they are."""
    if "-" in word.strip("-"):
        return _inflect_hyphenated(word, many=True)
    entry = look_up(word)
    if entry.plural:
        return entry.plural
    if entry.is_mass or singular(word) != word or word in _NO_PLURAL or word.endswith(("ics", "species", "series")):
        return word
    if not (word.isascii() and word.isalpha()):
        return word
    if NOUN not in entry.parts and VERB not in entry.parts and (entry.parts or is_participle(word)):
        return word
    return spelling.add_s(word)


def _inflect_hyphenated(word: str, many: bool) -> str:
    parts = tuple(word.split("-"))
    if parts[-1] == "up":  # "runners-up"
        return "-".join((*inflect(parts[:-1], many), "up"))
    return "-".join(inflect(parts, many))


def is_plural(word: object) -> bool:
    """Whether a token is a plural. A template's other tokens, which are not text, are not."""
    return isinstance(word, str) and word not in FUNCTION_WORDS and singular(word) != word


def is_mass_noun(word: str) -> bool:
    """Whether a noun takes neither "a" nor a plural: "hardware", "information"."""
    return look_up(word).is_mass


def head(noun: Words) -> int:
    """Where a noun phrase inflects: "places of birth", "languages spoken", "film directors"."""
    for index, following in enumerate(noun[1:]):
        if following in ALL_PREPOSITIONS or following == "(":
            return index
        if look_up(following).parts == ADVERB and is_participle(noun[-1]) and index + 3 == len(noun):
            return index  # "vehicle normally used"
        if is_participle(following) or following in _FOLLOW_THEIR_NOUN:
            is_last = index + 2 == len(noun)
            if following in ("set", "run", "hit", "shot") and not is_plural(noun[index]):
                continue  # "character set"
            if is_last or noun[index + 2] in ALL_PREPOSITIONS or singular(noun[index]) != noun[index]:
                return index
    return len(noun) - 1


@lru_cache(1 << 16)
def inflect(noun: Words, many: bool) -> Words:
    """A noun phrase in the plural or the singular."""
    if not noun:
        return noun
    at = head(noun)
    return *noun[:at], plural(noun[at]) if many else singular(noun[at]), *noun[at + 1 :]


@lru_cache(1 << 16)
def article(word: str) -> str:
    """The indefinite article that suits the word's first sound."""
    if re.match(r"[FHLMNRSX][A-Z]{1,3}\b|8|1[18](th)?\b|[fhlmnrsxFHLMNRSX]-", word):
        return "an"  # spelled out, or a number
    if re.match(r"(?i)un(in|im|id[e])|hono|hour|heir|honest", word):
        return "an"
    if re.match(r"(?i)uni|u[ks][ae]?\b|u\.|u[bkrst][aeiou]|ukr|url|eu|one\b|once\b", word):
        return "a"
    return "an" if re.match(r"(?i)[aeiou]", word) else "a"


@lru_cache(1 << 16)
def stem(word: str) -> str:
    """Crude, but "director", "directed" and "directs" meet."""
    return re.sub(r"(?<=...)(ation|ion|ing|ed|er|or|e)$", "", singular(word))


@lru_cache(1 << 16)
def is_person_noun(words: Words) -> bool:
    """Whether only people can be this: "sales manager", but not "supplier", which may be a company."""
    if not words:
        return False
    at = head(words)
    noun = singular(words[at]).removeprefix("co-").removeprefix("vice-").partition("-in-")[0]
    before = words[at - 1] if at else ""
    if before in ("package", "window", "file", "text", "code"):  # their managers and editors are programs
        return False
    return look_up(noun).is_person or look_up(before + noun).is_person  # "policy holder" is listed as one word


def agent_verb(noun: str) -> str:
    """What someone of this name does to a thing ("founder": "found"), or ""."""
    return look_up(noun).does


def event_verb(noun: str) -> str:
    """The verb for the event that a noun names ("publication": "publish", "opening": "open"), or ""."""
    entry = look_up(noun)
    if entry.event:
        return entry.event
    if noun.endswith("ing") and known_base(noun):
        return known_base(noun)
    return noun if VERB in entry.parts else ""


def scale_of(noun: str) -> Scale | None:
    """The adjectives for more and less of a measure, if it has any."""
    scale = look_up(noun).scale
    return Scale(*scale.replace("_", " ").split(",")) if scale else None
