"""Drafts phrases, from its label alone, for a predicate that no phrasebook has.

The first phrase is a statement that keeps the label's content words. A further one is derived only where it is sure to
mean the same. Words with capitals are names: they are in no table, so nothing here inflects them.
"""

import re

from cqg import english
from cqg.english import ALL_PREPOSITIONS, ARTICLES, Words
from cqg.english.meanings import (
    DONE_ONCE,
    EVENT_NOUNS,
    HAD_BY,
    HAPPENS,
    NO_PASSIVE,
    PLACED,
    STILL_TRUE,
    USUAL_PREPOSITION,
    USUALLY_SEVERAL,
)

MODAL_PHRASES = {
    "can": "is able to",
    "cannot": "is unable to",
    "must": "has to",
    "should": "is supposed to",
    "will": "is going to",
}
SYMBOLS = {"&": " and ", "%": " percent ", "<": " under ", ">": " over ", "(s)": "", "’": "'"}


def draft_phrases(label: str) -> list[str]:
    """Phrases in the phrasebook's notation, the clearest exact statement first. There is always at least one."""
    words = _clean(label)
    if not words:
        return ["{s} is related to {o}"]
    form, own = english.analyze_words(words)
    if english.is_time_label(" ".join(words)) and (phrases := _time_phrases(words)):
        return phrases
    if form == "verb":
        phrases = _verb_phrases(own)
    elif form == "state":
        phrases = _state_phrases(own, words)
    elif words[0] in english.COPULAS and len(words) > 1:
        phrases = [f"{{s}} is {_with_article(own)} with the value {{o!}}"]
    else:
        phrases = _sentence_phrases(own) or _noun_phrases(own)
    return list(dict.fromkeys(phrases))


def flag_phrase(label: str) -> str:
    """For a predicate whose value is true or false, the verb phrase that holds when it is true."""
    words = _clean(label)
    if len(words) > 1 and words[-1] in ("flag", "indicator"):
        words = words[:-1]
    if not words:
        return "is marked"
    first, rest = words[0], words[1:]
    if rest and first in ("has", "have"):
        is_perfect = rest[0] == "been" or (english.is_participle(rest[0]) and not english.can_be_noun(rest[-1]))
        return "has " + (" ".join(rest) if is_perfect else _with_article(rest))
    if rest and first in english.COPULAS:
        return f"{_copula(first)} {_complement(rest)}"
    form, own = english.analyze_words(words)
    if form == "verb" and not english.is_participle(first):
        return " ".join(_without_modal(own))
    if len(words) > 1 and english.is_participle(words[-1]) and english.can_be_noun(words[-2]):
        return "has " + " ".join(words)  # "pets allowed"
    if form == "noun" and not _is_quality(words) and (len(words) > 1 or english.is_plural(first)):
        is_kind = english.is_person_noun(words)
        return ("is " if is_kind else "has ") + _with_article(words)
    return "is " + _complement(words)


def _clean(label: str) -> Words:
    """The label's words, without the characters that the notation reserves."""
    for symbol, replacement in SYMBOLS.items():
        label = label.replace(symbol, replacement)
    label = re.sub(r"/(?=(h|s|km|kg|day|year)\b)", " per ", label)
    label = re.sub(r"(?<=\w)\s*[/|]\s*(?=\w)", " or ", label)
    if listing := re.search(r",.* (or|and) ", label):
        label = re.sub(r",( or| and)? ", f" {listing[1]} ", label)
    label = re.sub(r"""[{}()\[\]|"/\\,;:?!*^~=_\x00-\x1f]""", " ", label)
    words = [word.strip("'-.").lstrip("+") for word in label.split()]
    if words and words[0].istitle() and words[0].lower() in ("has", "is"):
        words[0] = words[0].lower()
    return tuple(word for word in words if word)


def _copula(word: str) -> str:
    return "was" if word in ("was", "were") else "is"


def _with_article(noun: Words) -> str:
    """A noun with "a", if it takes one."""
    last = noun[english.head(noun)]
    is_bare = english.is_plural(last) or english.is_mass_noun(last) or not english.can_be_noun(last)
    if is_bare or noun[0] in ARTICLES | ALL_PREPOSITIONS or noun[0] in ("no", "not") or noun[:2] == ("part", "of"):
        return " ".join(noun)
    return " ".join((english.article(noun[0]), *noun))


def _is_quality(words: Words) -> bool:
    """Whether the words can follow "is" as they are: "active", "family friendly", "accepting new patients"."""
    last = words[english.head(words)]
    if words[0].endswith("ing") and len(words) > 1 and english.is_plural(words[-1]):
        return True
    return english.is_adjective(last) or english.is_participle(last) or not english.can_be_noun(last)


def _complement(words: Words) -> str:
    return " ".join(words) if _is_quality(words) else _with_article(words)


def _without_modal(words: Words) -> Words:
    """The notation has no modal verbs."""
    if words[0] not in english.MODALS:
        return words
    return *MODAL_PHRASES.get(words[0], "has the potential to").split(), *words[1:]


def _finite(base: str, is_past: bool) -> str:
    return f"{english.conjugate(base, 'past')}/{base}" if is_past else english.conjugate(base, "present")


def _split_at_object(words: Words) -> tuple[Words, Words]:
    """A verb or state, and the noun that it gives its object: "belongs to" and "order"."""
    if words[-1] in ALL_PREPOSITIONS:
        return words, ()
    cut = 3 if words[1:2] == ("not",) else 1  # "does not have"
    for at, word in enumerate(words):
        is_inside_noun = word == "of" and at > cut
        if word in ALL_PREPOSITIONS and not is_inside_noun:
            cut = at + 1
    noun = words[cut:]
    if noun and not english.can_be_noun(noun[english.head(noun)]):
        return words, ()
    if len(noun) > 1 and noun[0] in ARTICLES:
        noun = noun[1:]
    return words[:cut], english.inflect(noun, many=False)


def _with_object(statement: str, noun: Words, others: list[str]) -> list[str]:
    """The phrases of a statement that lacks only its object. Without the object's noun, they need it as the role's."""
    if not noun:
        return [f"{statement} {{o}}", *others]
    text = " ".join(noun)
    first = f"{statement} the {text} {{o!}}".replace("[", "").replace("]", "")
    return [first, f"{statement} {{o}}", *others, f"{{o}} = {text}"]


def _marked(base: str, rest: Words) -> Words:
    """The words after a verb, with a preposition of place in brackets."""
    if base in PLACED and (rest in (("in",), ("at",)) or (base == "locate" and rest == ("on",))):
        return (f"[{rest[0]}]",)
    return rest


def _verb_phrases(words: Words) -> list[str]:
    if english.is_adverb(words[0]):
        return _adverb_phrases(words)
    if words[0] in english.MODALS:
        noun = words[2:] if words[1] != "be" and not ALL_PREPOSITIONS.intersection(words) else ()
        return _with_object(" ".join(("{s}", *_without_modal(words[: len(words) - len(noun)]))), noun, [])
    if len(words) == 1 and words[0] in USUAL_PREPOSITION:
        return _state_phrases((words[0], USUAL_PREPOSITION[words[0]]), words)
    if english.is_participle(words[0]) and not english.is_past(words[0]):
        return _noun_phrases(words)
    (verb, *between), noun = _split_at_object(("has", *words[1:]) if words[0] == "have" else words)
    base, is_past, rest = english.base_form(verb), english.is_past(verb), tuple(between)
    if len(rest) == 2 and rest[1] in ALL_PREPOSITIONS and rest[0] in ("border", "boundary", "role", "contract"):
        rest = ("a", *rest)
    others = []
    if not rest and english.is_transitive(base) and base not in NO_PASSIVE:
        others.append(f"{{o}} {'was' if is_past else 'is'} {english.conjugate(base, 'participle')} by {{s}}")
    finite = f"{verb}/{base}" if is_past else verb
    return _with_object(" ".join(("{s}", finite, *_marked(base, rest))), noun, others)


def _adverb_phrases(words: Words) -> list[str]:
    """A statement's verb comes right after its subject, so in "directly regulates" the adverb moves to the end."""
    adverb, *rest = words
    phrases = _verb_phrases(tuple(rest))
    return [phrase if " = " in phrase else f"{phrase} {adverb}" for phrase in phrases]


def _state_phrases(words: Words, label: Words) -> list[str]:
    """The phrases for words that follow "is". The label may also have a tense and an article."""
    if words == ("to",):
        return ["{s} goes to {o}"]
    if words in (("starring",), ("featuring",)):
        return [f"{{s}} {english.conjugate(english.base_form(words[0]), 'present')} {{o}}", f"{{s}} ~ {words[0]} {{o}}"]
    has_copula = label[0] in english.COPULAS
    copula = _copula(label[0])
    if not ALL_PREPOSITIONS.intersection(words):
        return [f"{{s}} {copula} {' '.join(words)} with the value {{o!}}"]
    state, noun = _split_at_object(words)
    first = next((word for word in state if not english.is_adverb(word)), state[0])
    if english.is_participle(first) and (len(state) < 2 or state[1] != "of" or not english.can_be_noun(first)):
        return _passive_phrases(state, noun, copula)
    before = state[: next((at for at, word in enumerate(state) if word in ALL_PREPOSITIONS), len(state))]
    if not before or (_is_quality(before) and (has_copula or not english.is_participle(before[-1]))):
        text = " ".join(("the", *state) if state[0] in ("same", "opposite") and len(state) > 1 else state)
        return _with_object(f"{{s}} {copula} {text}", noun, [f"{{s}} ~ {text} {{o}}"])
    is_had = state[-1] == "by" or english.is_participle(before[-1]) or english.is_plural(before[-1])
    if is_had and not has_copula and state[-1] != "of":
        return _with_object(f"{{s}} has {' '.join(state)}", noun, [])  # "music by"
    return _role_phrases(before, state[len(before) :], noun, label)


def _passive_phrases(state: Words, noun: Words, copula: str) -> list[str]:
    base = english.base_form(state[0])
    if base in DONE_ONCE - STILL_TRUE:
        copula = "was"
    others = []
    if state[1:] == ("by",) and english.is_transitive(base):
        others.append(f"{{o}} {_finite(base, copula == 'was' or base in DONE_ONCE)} {{s}}")
    others.append(f"{{s}} ~ {' '.join(state)} {{o}}")
    return _with_object(" ".join(("{s}", copula, state[0], *_marked(base, state[1:]))), noun, others)


def _role_phrases(role: Words, link: Words, noun: Words, label: Words) -> list[str]:
    """The phrases for a label that names what the subject is to the object: "part of", "is capital of"."""
    is_one_of_several = role[-1] in USUALLY_SEVERAL or link != ("of",) or not {"a", "an"}.isdisjoint(label[:2])
    if role == ("part",) and link == ("of",):
        text = "part"
    elif is_one_of_several and "the" not in label[:2]:
        text = _with_article(role)
    else:
        text = " ".join(("the", *role))
    others = [f"{{o}} has {{s}} as {_with_article(role)}"] if link == ("of",) else []
    return _with_object(f"{{s}} {_copula(label[0])} {text} {' '.join(link)}", noun, others)


def _sentence_phrases(words: Words) -> list[str]:
    """The phrase for a label that names its own subject, if it does: "template has topic", "structure replaces"."""
    if len(words) < 2 or not words[0].islower() or not english.can_be_noun(words[0]):
        return []
    verb = words[1]
    if verb not in ("has", "is") and (not english.present_verb(verb) or english.can_be_noun(verb)):
        return []
    if verb in ("has", "is") and len(words) == 2:
        return []
    clause, noun = _split_at_object(words[1:])
    return _with_object(f"{{s}} is {_with_article(words[:1])} that {' '.join(clause)}", noun, [])[:1]


def _event_statement(base: str) -> str:
    """The start of a statement that the subject did, or underwent, what the verb says; or "" if that is unsure."""
    if base in HAPPENS:
        return f"{{s}} {_finite(base, is_past=base not in ('expire', 'arrive', 'depart'))}"
    if base in DONE_ONCE:
        return f"{{s}} was {english.conjugate(base, 'participle')}"
    return ""


def _time_phrases(words: Words) -> list[str]:
    """The phrases for a time that is named by a verb, if it is: "founded", "created at", "date issued"."""
    words = tuple(word for word in words if word not in english.COPULAS)
    if words[-1] in ("at", "on"):
        words = words[:-1]
    unit = "date"
    if len(words) == 2 and words[0] in ("date", "year", "time"):
        unit, words = words[0], words[1:]
    if not english.is_participle(words[-1]) or words[:-1] not in ((), ("last",), ("first",)):
        return []
    verb, base = " ".join(words), english.base_form(words[-1])
    statement = _event_statement(base) if base in HAPPENS and len(words) == 1 else f"{{s}} was {verb}"
    noun = " ".join((*words[:-1], EVENT_NOUNS.get(base, base)))
    naming = f"{{o}} is the {noun} {unit} of {{s}}"
    if unit == "date":
        return [f"{statement} [on] {{o}}", naming]
    return [naming, f"* {statement} [on] {{o}}"]


def _event_phrases(noun: Words) -> list[str]:
    """Statements with a verb, for the date or place of an event: "release date", "place of birth"."""
    if len(noun) == 2:
        event, kind = noun
    elif len(noun) == 3 and noun[1] == "of":
        kind, _, event = noun
    else:
        return []
    statement = _event_statement(english.event_verb(event))
    if statement and kind == "date":
        return [f"{statement} [on] {{o}}"]
    if statement and kind in ("year", "time") and english.is_time_label(" ".join(noun)):
        return [f"* {statement} [on] {{o}}"]  # loose, because the date of the same event has these words
    if statement and kind in ("place", "location"):
        return [f"{statement} [in] {{o}}"]
    return []


def _counted(noun: Words) -> Words:
    """What a label such as "number of employees" or "page count" counts, in the plural."""
    if noun[:2] in (("number", "of"), ("num", "of"), ("count", "of")):
        things = noun[2:]
    elif noun[0] == "num":
        things = noun[1:]
    elif len(noun) == 2 and noun[1] == "count" and english.can_be_noun(noun[0]) and not english.is_adjective(noun[0]):
        things = english.inflect(noun[:1], many=True)
    else:
        return ()
    return things if things and english.is_plural(things[english.head(things)]) else ()


def _noun_phrases(noun: Words) -> list[str]:
    if len(noun) > 1 and noun[0] in ARTICLES:
        noun = noun[1:]
    has_unit = len(noun) > 1 and noun[-1] in english.UNITS and noun[-2] not in ALL_PREPOSITIONS
    if has_unit and english.is_number_label(" ".join(noun[:-1])):
        noun = (*noun[:-1], "in", noun[-1])
    if len(noun) == 1 and not english.can_be_noun(noun[0]):
        noun = (*noun, "value")
    if len(noun) > 3 and noun[-2] == "this" and noun[-3] in ALL_PREPOSITIONS:
        return [f"{{o}} is the {' '.join(noun[:-2])} {{s}}"]  # "this" is the subject
    if things := _counted(noun):
        return [f"{{o}} is the number of {' '.join(things)} of {{s}}", f"{{s}} has {{o}} {' '.join(things)}"]
    text = " ".join(noun)
    if english.is_number_label(text):
        return [f"{{o}} is the {text} of {{s}}", *_amount_phrases(noun)]
    if english.is_time_label(text):
        return [f"{{o}} is the {text} of {{s}}", *_event_phrases(noun)]
    return _thing_phrases(noun)


def _amount_phrases(noun: Words) -> list[str]:
    if noun[1:2] == ("in",) and len(noun) == 3 and noun[2] in english.UNITS:
        measure, unit = noun[:1], f" in {noun[2]}"
    else:
        measure, unit = noun, ""
    phrases = []
    if not unit and "of" not in noun:
        phrases.append(f"{{s}} has {_with_article(noun)} of {{o}}")
    if len(measure) == 1 and (scale := english.scale_of(measure[0])):
        phrases.append(f"{{o}} ? how {scale.adjective} is {{s}}{unit}")
        phrases.append(f"{{s}} ^ {scale.more}, {scale.most}, {scale.less}, {scale.least}")
    return phrases


def _thing_phrases(noun: Words) -> list[str]:
    at = english.head(noun)
    one = english.inflect(noun, many=False)
    text = " ".join(one)
    is_one_of_several = one != noun or (one[at] in USUALLY_SEVERAL and one[at] not in ("type", "kind"))
    determined = f"{english.article(text)} {text}" if is_one_of_several else f"the {text}"
    having = f"{{s}} has {{o}} as {_with_article(one)}"
    if at + 2 == len(noun) and english.is_participle(noun[-1]):  # "award received"
        if english.base_form(noun[-1]) in HAD_BY:
            return [f"{{o}} is {determined} by {{s}}", f"{{o}} = {' '.join(one[:-1])}"]
        return [having]
    phrases = [f"{{o}} is {determined} of {{s}}", *_event_phrases(one)]
    if len(one) == 1 and (verb := english.agent_verb(text)):
        is_past = verb in DONE_ONCE - STILL_TRUE
        phrases.append(f"{{o}} {_finite(verb, is_past)} {{s}}")
        phrases.append(f"{{s}} {'was' if is_past else 'is'} {english.conjugate(verb, 'participle')} by {{o}}")
    phrases.append(having)
    if english.is_person_noun(one):
        phrases.append("{o} = person")
    elif at == len(one) - 1:
        phrases.append(f"{{s}} has the {text} {{o!}}")
    return phrases
