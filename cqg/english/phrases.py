"""Cuts a label into its words and phrases. Words with capitals are names, and are never inflected."""

import re

from cqg.english.nouns import article, head, inflect, is_mass_noun, is_plural
from cqg.english.parts import can_be_adjective, can_be_noun, is_adjective, is_mostly_verb
from cqg.english.verbs import is_participle
from cqg.english.words import ALL_PREPOSITIONS, ARTICLES, Words, word_set

_SYMBOLS = {
    "(s)": "",
    "(es)": "",
    "and/or": "or",
    "’": "'",
    "&": " and ",
    "%": " percent ",
    "<=": " at most ",
    ">=": " at least ",
    "<": " under ",
    ">": " over ",
}
_ONE_THING = word_set("coordinates proceedings smiles details hours dimensions")  # plurals that name a single value


def plain_words(label: str) -> Words:
    """A label's words, with their capitals, and with words or nothing in place of brackets and other symbols."""
    for symbol, replacement in _SYMBOLS.items():
        label = label.replace(symbol, replacement)
    label = re.sub(r"/(?=(h|s|km|kg|day|year)\b)", " per ", label)
    label = re.sub(r"(?<=\w)\s*[/|]\s*(?=\w)", " or ", label)
    if listing := re.search(r", (?:[^,]* )?(or|and) ", label):
        label = re.sub(r",( or| and)? ", f" {listing[1]} ", label)
    label = re.sub(r"""[{}()\[\]|"/\\,;:?!*^~=_]""", " ", label)
    words = ["".join(filter(str.isprintable, word)).lstrip("+'-").rstrip("'-.") for word in label.split()]
    if words and words[0] in ("Has", "Is"):
        words[0] = words[0].lower()
    return tuple(word for word in words if word)


def one_of(noun: Words) -> Words:
    """A noun phrase in the singular, unless it is a name or must stay plural."""
    if not noun:
        return noun
    word = noun[head(noun)]
    if not word.islower() or word in _ONE_THING or "and" in noun:
        return noun
    return inflect(noun, many=False)


def with_article(noun: Words) -> str:
    """A noun phrase with "a", if it takes one."""
    word = noun[head(noun)]
    if (word.islower() and is_plural(word)) or is_mass_noun(word) or not can_be_noun(word):
        return " ".join(noun)
    if noun[0] in ARTICLES | ALL_PREPOSITIONS | {"no", "not"} or noun[:2] == ("part", "of"):
        return " ".join(noun)
    return " ".join((article(noun[0]), *noun))


def is_quality(words: Words) -> bool:
    """Whether the words can follow "is" as they are: "active", "family friendly", "accepting new patients"."""
    word = words[head(words)]
    if words[0].endswith("ing") and (len(words) == 1 or is_plural(words[-1])):
        return True
    if word == words[0] and can_be_adjective(word):
        return is_adjective(word) or word.endswith(("ive", "ary", "al", "ic", "ent", "er"))
    return is_adjective(word) or is_participle(word) or not can_be_noun(word)


def split_at_object(words: Words) -> tuple[Words, Words]:
    """A verb or a state, and the noun that it gives its object, if any: "belongs to" and "order"."""
    cut = 3 if words[1:2] == ("not",) else 1  # "does not have"
    for at, word in enumerate(words):
        is_inside_noun = word == "of" and cut < at < len(words) - 1
        if word in ALL_PREPOSITIONS and not is_inside_noun:
            cut = at + 1
    noun = words[cut:]
    if not noun or not can_be_noun(noun[head(noun)]) or noun == ("free",):
        return words, ()
    if words[cut - 1] == "to" and is_participle(words[0]) and len(noun) == 1 and is_mostly_verb(noun[0]):
        return words, ()  # "designed to carry"
    if len(noun) > 1 and noun[0] in ARTICLES:
        noun = noun[1:]
    return words[:cut], one_of(noun)
