"""The forms of verbs."""

from functools import lru_cache
from typing import Literal

from cqg.english import spelling
from cqg.english.table import NOUN, VERB, look_up

VerbForm = Literal["present", "past", "participle", "gerund"]  # writes, wrote, written, writing
FORMS: tuple[VerbForm, ...] = ("present", "past", "participle", "gerund")
# Verbs such as "cost" and "cut" are their own participles, but only these are mostly met as one.
_PLAIN_PARTICIPLES = ("set", "run", "hit")


@lru_cache(1 << 16)
def conjugate(base: str, form: VerbForm) -> str:
    """A form of a verb. The present is that of the third person singular."""
    if "-" in base.strip("-"):
        prefix, _, last = base.rpartition("-")
        return f"{prefix}-{conjugate(last, form)}"
    entry = look_up(base)
    if form == "present":
        return entry.present or spelling.add_s(base)
    if form == "gerund":
        return entry.gerund or spelling.add_ing(base, entry.doubles)
    if form == "participle" and entry.participle:
        return entry.participle
    if form in ("past", "participle"):
        return entry.past or spelling.add_ed(base, entry.doubles)
    raise ValueError(f"a verb's form is one of {', '.join(FORMS)}, not {form!r}")


@lru_cache(1 << 16)
def known_base(word: str) -> str:
    """The verb in the table of which the word is an inflected form, or ""."""
    if look_up(word).base:
        return look_up(word).base
    if VERB in look_up(word).parts and word.endswith("ed"):
        return ""  # "feed" is not from "fee"
    for base in spelling.possible_bases(word):
        if VERB in look_up(base).parts and any(conjugate(base, form) == word for form in FORMS):
            return base
    return ""


@lru_cache(1 << 16)
def base_form(verb: str) -> str:
    """The form that follows "does" or "did". A word that can be either, such as "found", is read as inflected."""
    if "-" in verb.strip("-"):
        prefix, _, last = verb.rpartition("-")
        return f"{prefix}-{base_form(last)}"
    if known_base(verb):
        return known_base(verb)
    if VERB in look_up(verb).parts:
        return verb
    for ending in ("ed", "ing"):
        if verb.endswith(ending) and len(verb) > len(ending) + 2:
            return spelling.remove_ending(verb, ending)
    return spelling.remove_s(verb)


@lru_cache(1 << 16)
def is_participle(word: str) -> bool:
    """Whether a word is a past participle: "founded", "written", but not "speed" or "hundred"."""
    if word in _PLAIN_PARTICIPLES:
        return True
    word = word.rpartition("-")[2]
    parts = look_up(word).parts
    if word.endswith("ed") and len(word) > 3:
        if known_base(word):
            return True
        return not word.endswith("eed") and VERB not in parts and NOUN not in parts
    base = look_up(word).base
    # "thought", "ground" and "bit" are mostly nouns.
    return bool(base) and conjugate(base, "participle") == word and (word == "shot" or not parts.startswith(NOUN))


def is_past(word: str) -> bool:
    """Whether a word is a simple past: "founded", "wrote", but not "written"."""
    if word.endswith("ed"):
        return is_participle(word)
    base = look_up(word).base
    return bool(base) and conjugate(base, "past") == word and not look_up(word).parts.startswith(NOUN)


def is_transitive(base: str) -> bool:
    """Whether a verb usually takes an object, and so has a passive."""
    return look_up(base).is_transitive
