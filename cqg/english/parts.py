"""Which parts of speech a word can be."""

from cqg.english.nouns import singular
from cqg.english.table import ADJECTIVE, ADVERB, NOUN, VERB, look_up
from cqg.english.verbs import base_form, conjugate, is_participle, known_base
from cqg.english.words import ALL_PREPOSITIONS


def is_adjective(word: str) -> bool:
    """Whether a word is mostly an adjective."""
    parts = look_up(word).parts
    if not parts:
        return word.islower() and word.endswith(("able", "ible", "ous", "less", "ful"))
    return parts.replace(ADVERB, "").startswith(ADJECTIVE)


def can_be_adjective(word: str) -> bool:
    return ADJECTIVE in look_up(word).parts or is_adjective(word)


def is_adverb(word: str) -> bool:
    """Whether a word is nothing but an adverb."""
    parts = look_up(word).parts
    if not parts:
        return word.islower() and word.endswith("ally")
    return (parts == ADVERB and word not in ALL_PREPOSITIONS) or word == "beforehand"


def can_be_noun(word: str) -> bool:
    """Gerunds count, and so do unknown words, unless they look like something else."""
    if word in ALL_PREPOSITIONS:
        return False
    if word.endswith("ing") or not word.islower():
        return True
    if parts := look_up(singular(word)).parts:
        return NOUN in parts
    return not (is_participle(word) or is_adjective(word) or is_adverb(word) or known_base(word))


def can_be_verb(base: str) -> bool:
    return VERB in look_up(base).parts or base == "be"


def is_mostly_verb(base: str) -> bool:
    return look_up(base).parts.startswith(VERB)


def present_verb(word: str) -> str:
    """The base of a word that can be a verb in the third person, or ""."""
    base = known_base(word.rpartition("-")[2])
    if base and word.endswith(conjugate(base, "present")):
        return base
    is_unknown = word.islower() and not look_up(singular(word)).parts
    return base_form(word) if is_unknown and word.endswith(("ates", "izes", "ifies", "yzes")) else ""
