"""How a predicate's label joins its subject to its object, and what kind of value it names."""

from functools import lru_cache
from typing import Literal, NamedTuple

from cqg.english.nouns import head, is_plural, scale_of, singular
from cqg.english.parts import (
    can_be_adjective,
    can_be_noun,
    can_be_verb,
    is_adjective,
    is_adverb,
    is_mostly_verb,
    present_verb,
)
from cqg.english.table import VERB, look_up
from cqg.english.verbs import base_form, conjugate, is_participle, is_past
from cqg.english.words import ALL_PREPOSITIONS, ARTICLES, Words, tokenize, word_set

LabelForm = Literal["noun", "verb", "state"]  # director; works for; (is) founded by

COPULAS = word_set("is are was were")
MODALS = word_set("can cannot could may might must should will")
UNITS = word_set(
    "mm cm m km ft mi mg g kg lb lbs oz ml l ms sec seconds minutes hours kb mb gb tb hz khz mhz ghz kw kwh mw "
    "kcal mph kmh usd eur gbp meters metres kilometers kilometres miles inches feet grams kilograms pounds celsius"
)
# "member of sports team" says what the subject is, unlike "head of government".
_MEMBERSHIPS = word_set("member part subclass instance")
# Plurals that stand before another noun, and counts that stand before a preposition.
_PLURAL_MODIFIERS = word_set(
    "sports sales arms awards accounts claims points records parts rights terms games systems services materials "
    "standards customs ratings results drugs jobs votes goals headquarters"
)
# After a word that is mostly a plural, these show a compound noun: "benefits summary url".
_ATTRIBUTES = word_set("classification code description id identifier list location name number page record type url")
# Before a preposition these are active ("died in"), although they can also take an object.
_ACTIVE = word_set(
    "worked studied lived played starred served competed fought graduated retired acted taught contributed voted "
    "resigned moved ran had collaborated debuted flew"
)
_PLAIN_VERBS = word_set("work_at work_for work_in work_on work_with report_to study_at live_in")  # which could be nouns
_GERUNDS = word_set("starring featuring including excluding containing using involving")
_TIME_NOUNS = word_set("date year birthday birthdate inception timestamp datetime deadline dob")
_TIME_VERBS = word_set(
    "born died founded established released opened closed created hired published modified updated issued "
    "dissolved launched started ended deleted submitted completed disbanded reopened retired retrieved"
)
_MOMENTS = word_set(
    "start end starting ending creation arrival departure opening closing birth death update modification launch "
    "booking pickup checkin checkout"
)
_AMOUNTS = word_set(
    "acceleration altitude amount area balance budget capacity cost count density diameter discount distance duration "
    "elevation expenditure fee frequency income latitude longitude magnitude mass mileage percent percentage "
    "population pressure price profit quantity radius rate ratio revenue runtime salary score tonnage total "
    "turnover velocity voltage volume wage wingspan worth"
)
_AREAS = word_set("total land water surface floor catchment")  # any other area may be a region or a subject


class Label(NamedTuple):
    form: LabelForm
    words: Words  # without a leading "has" or "is"


def _starts_with_present(words: Words) -> bool:
    """Whether a first word in "s" is a verb ("feeds", "works for") and not a plural ("awards", "goals per game")."""
    first, *rest = words
    base = present_verb(first)
    if not base:
        return False
    if not can_be_noun(first) or not can_be_verb(base):  # the second is unknown, but looks like a verb
        return True
    if first in _PLURAL_MODIFIERS and rest not in (["in"], ["to"], ["from"]):
        return False
    if not rest:
        return is_mostly_verb(base)
    if rest[0] in ("of", "per", "and", "or", "cast") or (head(words) == 0 and rest[0] not in ALL_PREPOSITIONS):
        return False
    if not is_mostly_verb(base) and rest[0] not in ALL_PREPOSITIONS and rest[-1] not in ALL_PREPOSITIONS:
        names_attribute = any(word in _ATTRIBUTES | _AMOUNTS | _TIME_NOUNS for word in rest)
        return not (names_attribute or look_up(base).is_rare_verb or is_plural(rest[0]))
    if rest[0] in ALL_PREPOSITIONS and len(rest) > 1:
        is_usual = f"{base} {rest[0]}" in _PLAIN_VERBS
        return is_usual or is_mostly_verb(base) or (rest[0] in ("to", "with", "into") and not is_plural(rest[-1]))
    return rest != ["by"]  # a compound noun seldom begins with a plural


def _starts_with_base(words: Words) -> bool:
    """Whether a label is a verb with no ending: "contain", "depend on"."""
    if " ".join(words) in _PLAIN_VERBS:
        return True
    parts = look_up(words[0]).parts
    if is_participle(words[0]) or can_be_adjective(words[0]) or not parts.startswith(VERB):
        return False
    if len(words) == 2 and words[1] in ALL_PREPOSITIONS - {"of", "by"}:
        return True
    return parts == VERB and (len(words) == 1 or words[1] in ALL_PREPOSITIONS)


def _is_active(words: Words) -> bool:
    """Whether a past form before a preposition is active ("died in") and not passive ("born in")."""
    if not is_past(words[0]) or words[-1] == "by" or words[1] == "by":
        return False
    if words[0] in _ACTIVE or not is_participle(words[0]):
        return True
    return look_up(base_form(words[0])).is_intransitive


def _after_copula(words: Words) -> Label:
    has_article = len(words) > 1 and words[0] in ARTICLES
    if has_article:
        words = words[1:]
    if any(word in ALL_PREPOSITIONS for word in words) or is_participle(words[0]):
        return Label("state", words)
    if not has_article and (can_be_adjective(words[-1]) or words[0].endswith("ing")):
        return Label("state", words)
    return Label("noun", words)


def _after_have(words: Words) -> Label:
    rest = words[1:]
    if rest[-1] in ALL_PREPOSITIONS or rest[0] == "been" or (len(rest) == 1 and is_participle(rest[0])):
        return Label("verb", words)
    if len(rest) > 1 and rest[0] in ARTICLES:
        rest = rest[1:]
    return Label("noun", rest)


def _single_word(word: str) -> Label:
    if word in _GERUNDS or word in ALL_PREPOSITIONS:
        return Label("state", (word,))
    if word in _TIME_VERBS:
        return Label("noun", ("birth" if word == "born" else word, "date"))
    if word in ("set", "run", "hit", "shot"):
        return Label("noun", (word,))
    return Label("verb" if is_participle(word) or is_past(word) else "noun", (word,))


@lru_cache(1 << 16)
def analyze_words(words: Words) -> Label:
    """As `analyze`, for a label that is cut into words. It leaves none of them out but "has", "is" and an article."""
    first, rest = words[0], words[1:]
    if rest and first in COPULAS:
        return _after_copula(rest)
    if rest and first in ("has", "have"):
        return _after_have(words)
    if rest and (first in ("does", "did") or (first in MODALS and (rest[0] == "not" or can_be_verb(rest[0])))):
        return Label("verb", words)
    if _starts_with_present(words):
        return Label("verb", words)
    if _starts_with_base(words):
        return Label("verb", (conjugate(first, "present"), *rest))
    if not rest:
        return _single_word(first)
    if is_adverb(first) and (len(rest) > 1 or present_verb(rest[0])) and analyze_words(rest).form != "noun":
        form, own = analyze_words(rest)
        return Label(form, (first, *own))  # "directly regulates"
    if rest[0] in ALL_PREPOSITIONS or words[-1] in ALL_PREPOSITIONS:
        if _is_active(words) and (rest[0] in ALL_PREPOSITIONS or not is_participle(first)):
            return Label("verb", words)
        if words[-1] in ALL_PREPOSITIONS or is_participle(first):
            return Label("state", words)
        if first in _MEMBERSHIPS and rest[0] == "of" and words[-1] != "speech":
            return Label("state", words)
        if is_adjective(first) and rest[0] not in ("of", "per") and first not in _AMOUNTS | {"average", "minimum"}:
            return Label("state", words)
    if first in ALL_PREPOSITIONS - {"per", "of", "outside", "inside", "over", "after", "before"}:
        return Label("state", words)
    return Label("noun", words)


@lru_cache(1 << 16)
def analyze(label: str) -> Label:
    """How a predicate's label joins its subject to its object, and its words without any "has" or "is"."""
    words = tuple(tokenize(label)) or (label,)
    if len(words) > 3 and is_participle(words[0]) and words[1] in ALL_PREPOSITIONS and words[2] in ARTICLES:
        words = words[:2]  # "located in the administrative territorial entity"
    return analyze_words(words)


@lru_cache(1 << 16)
def is_time_label(label: str) -> bool:
    """Whether the label alone shows that its value is a date or a moment."""
    words = tuple(word for word in tokenize(label) if word not in COPULAS and word != "has")
    if not words:
        return False
    if words[-1] in ("since", "until") or words[-2:] == ("as", "of") or words[:3] == ("point", "in", "time"):
        return True
    if words[-1] in ("at", "on") and len(words) > 1:
        # "created at" is a time stamp, but "born at" names a place.
        is_stamp = words[-2] in _TIME_VERBS or words[-2] in ("approved", "canceled", "cancelled", "paid", "shipped")
        return is_stamp and words[-2:] not in (("born", "at"), ("died", "at"))
    if words[-1] in _TIME_VERBS:
        return len(words) == 1 or words[0] in ("date", "year", "time", "last", "first") or words[-2] == "date"
    if words[-1] == "date" or (words[0] in ("date", "last") and is_participle(words[-1])):
        return True
    if words[-1] in ALL_PREPOSITIONS:
        return False
    at = head(words)
    if words[at] == "time":
        return words[at - 1] in _MOMENTS | {"date"} or words[:2] == ("time", "of")
    return words[at] in _TIME_NOUNS or words[at] == "dates"


@lru_cache(1 << 16)
def is_number_label(label: str) -> bool:
    """Whether the label alone shows that its value is an amount. A "phone number" is not one."""
    form, words = analyze(label)
    if form != "noun" or is_time_label(label):
        return False
    if len(words) > 1 and (words[-1] in UNITS or words[0] == "num" or "per" in words[1:]):
        return True
    at = head(words)
    noun = singular(words[at])
    if noun == "number":
        return words[at + 1 : at + 2] == ("of",)
    if noun == "area":
        return len(words) == 1 or words[0] in _AREAS
    return noun in _AMOUNTS or scale_of(noun) is not None or (words[0] == "total" and is_plural(words[at]))
