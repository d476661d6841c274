"""Drafts phrases, from its label alone, for a predicate that no phrasebook has.

The first phrase is a statement that keeps the label's content words. A further one is derived only where it is sure to
mean the same. Words with capitals are names: they are in no table, so nothing here inflects them.
"""

from itertools import takewhile

from cqg import english
from cqg.english import ALL_PREPOSITIONS, ARTICLES, Words, meanings, split_at_object, with_article

MODAL_PHRASES = {
    "can": "is able to",
    "cannot": "is unable to",
    "must": "has to",
    "should": "is supposed to",
    "will": "is going to",
}


def draft_phrases(label: str) -> list[str]:
    """Phrases in the phrasebook's notation, the clearest exact statement first. There is always at least one."""
    if phrases := _phrases_with_remark(label):
        return phrases
    words = english.plain_words(label)
    if not words:
        return ["{s} is related to {o}"]
    if words in (("is",), ("is", "a"), ("has",)):
        return [f"{{s}} {' '.join(words)} {{o}}"]
    if phrases := _time_phrases(words) or _sentence_phrases(words):
        return phrases
    form, own = english.analyze_words(words)
    if form == "verb":
        return _verb_phrases(own)
    if words[0] in english.COPULAS and len(words) > 1 and ALL_PREPOSITIONS.isdisjoint(own):
        return [f"{{o}} is the {' '.join(own)} status of {{s}}"]  # "is active"
    if form == "state":
        return _state_phrases(own, words)
    return _noun_phrases(own if len(words) > 1 else words)


def flag_phrase(label: str) -> str:
    """For a predicate whose value is true or false, the verb phrase that holds when it is true."""
    words = english.plain_words(label)
    if len(words) > 1 and words[-1] in ("flag", "indicator"):
        words = words[:-1]
    if not words:
        return "is marked"
    first, rest = words[0], words[1:]
    if rest and first in ("has", "have"):
        is_perfect = rest[0] == "been" or (
            english.is_participle(rest[0]) and not (rest[1:] and english.can_be_noun(rest[-1]))
        )
        return "has " + (" ".join(rest) if is_perfect else with_article(rest))
    if rest and first in english.COPULAS:
        return f"{_copula(first)} {_complement(rest)}"
    form, own = english.analyze_words(words)
    if form == "verb" and not english.is_participle(first):
        return " ".join(_without_modal(own))
    if rest and english.is_participle(words[-1]) and english.can_be_noun(words[-2]):
        return "has " + " ".join(words)  # "pets allowed"
    is_kind = english.is_person_noun(words) or words[-1] in meanings.KINDS_OF_PARTY
    is_thing_had = english.is_mass_noun(words[-1]) or (
        not english.is_quality(words) and (bool(rest) or english.is_plural(first))
    )
    if form == "noun" and is_thing_had and not is_kind:
        return "has " + with_article(words)
    return "is " + _complement(words)


def _phrases_with_remark(label: str) -> list[str]:
    """The phrase for a verb with a remark in brackets, which must not be taken for its object."""
    main, _, remark = label.partition(" (")
    words, remarked = english.plain_words(main), english.plain_words(remark)
    if not words or not remarked or not label.endswith(")") or english.analyze_words(words).form == "noun":
        return []
    return [f"{draft_phrases(main)[0]} in the sense of {' '.join(remarked)}"]


def _copula(word: str) -> str:
    return "was" if word in ("was", "were") else "is"


def _complement(words: Words) -> str:
    return " ".join(words) if english.is_quality(words) else with_article(words)


def _without_modal(words: Words) -> Words:
    """The notation has no modal verbs."""
    if words[0] not in english.MODALS:
        return words
    return *MODAL_PHRASES.get(words[0], "has the potential to").split(), *words[1:]


def _finite(base: str, is_past: bool) -> str:
    return f"{english.conjugate(base, 'past')}/{base}" if is_past else english.conjugate(base, "present")


def _with_object(statement: str, noun: Words, others: list[str]) -> list[str]:
    """The phrases of a statement that lacks only its object. Without the object's noun, they need it as the role's."""
    if not noun:
        return [f"{statement} {{o}}", *others]
    text = " ".join(noun)
    first = f"{statement} the {text} {{o!}}".replace("[", "").replace("]", "")
    return [first, f"{statement} {{o}}", *others, f"{{o}} = {text}"]


def _marked(base: str, rest: Words) -> Words:
    """The words after a verb, with a preposition of place in brackets."""
    if base in meanings.PLACED and (rest in (("in",), ("at",)) or (base == "locate" and rest == ("on",))):
        return (f"[{rest[0]}]",)
    return rest


def _verb_phrases(words: Words) -> list[str]:
    if english.is_adverb(words[0]) and len(words) > 1:
        # A statement's verb comes right after its subject, so in "directly regulates" the adverb moves to the end.
        return [phrase if " = " in phrase else f"{phrase} {words[0]}" for phrase in _verb_phrases(words[1:])]
    if words[0] in english.MODALS:
        has_noun = words[1] not in ("be", "not") and ALL_PREPOSITIONS.isdisjoint(words)
        verb, noun = (words[:2], words[2:]) if has_noun else (words, ())
        return _with_object(" ".join(("{s}", *_without_modal(verb))), english.one_of(noun), [])
    if len(words) == 1 and words[0] in meanings.USUAL_PREPOSITION:
        return draft_phrases(f"{words[0]} {meanings.USUAL_PREPOSITION[words[0]]}")
    if english.is_participle(words[0]) and not english.is_past(words[0]):
        return _noun_phrases(words)
    (first, *between), noun = split_at_object(words)
    base, is_past, rest = english.base_form(first), english.is_past(first), tuple(between)
    if len(rest) == 2 and english.can_be_noun(rest[0]) and base != "have":
        if rest[1] == "of":
            rest = ("the", *rest)  # "increases risk of"
        elif base == "share":
            rest = (with_article(rest[:1]), rest[1])
    others = []
    if not rest and english.is_transitive(base) and base not in meanings.NO_PASSIVE:
        others.append(f"{{o}} {'was' if is_past else 'is'} {english.conjugate(base, 'participle')} by {{s}}")
    finite = f"{first}/{base}" if is_past else english.conjugate(base, "present")
    return _with_object(" ".join(("{s}", finite, *_marked(base, rest))), noun, others)


def _state_phrases(words: Words, label: Words) -> list[str]:
    """The phrases for words that follow "is". The label may also have a tense and an article."""
    if ALL_PREPOSITIONS.isdisjoint(words):  # "starring"
        verb = english.conjugate(english.base_form(words[0]), "present")
        return [" ".join(("{s}", verb, *words[1:], "{o}")), f"{{s}} ~ {' '.join(words)} {{o}}"]
    state, noun = split_at_object(words)
    if state == ("to",):
        return _with_object("{s} goes to", noun, [])
    copula, has_copula = _copula(label[0]), label[0] in english.COPULAS
    before = tuple(takewhile(lambda word: word not in ALL_PREPOSITIONS, state))
    link = state[len(before) :]
    if before and _is_passive(before, link):
        return _passive_phrases(before, link, noun, copula)
    if not before or link[:1] == ("than",) or _is_adjective_phrase(before, link):
        text = " ".join(("the", *state) if state[0] in ("same", "opposite", "inverse") and before else state)
        return _with_object(f"{{s}} {copula} {text}", noun, [f"{{s}} ~ {text} {{o}}"])
    is_had = link[-1:] == ("by",) or english.is_plural(before[-1]) or any(map(english.is_participle, before))
    if not has_copula and (link == ("as", "of") or (is_had and state[-1] != "of")):
        return _with_object(f"{{s}} has {' '.join(state)}", noun, [])  # "music by", "thesis submitted to"
    if english.is_participle(before[-1]):
        return _with_object(f"{{s}} {copula} {' '.join(state)}", noun, [])
    return _role_phrases(before, link, noun, label)


def _is_passive(before: Words, link: Words) -> bool:
    """Whether what stands before a state's preposition is a participle, perhaps with adverbs."""
    verbs = [word for word in before if not english.is_adverb(word) and word not in ("first", "last")]
    if not verbs or (len(verbs) > 1 and english.can_be_noun(verbs[-1])):
        return False  # "modified version of"
    is_own_participle = link == ("by",) and english.conjugate(verbs[0], "participle") == verbs[0]  # "read by"
    return english.is_participle(verbs[0]) or is_own_participle


def _is_adjective_phrase(before: Words, link: Words) -> bool:
    if link == ("of",) and english.can_be_noun(before[-1]) and before[-1] not in ("opposite", "inverse"):
        return False  # "patient of"
    return english.is_quality(before) and not english.is_participle(before[-1])


def _passive_phrases(verb: Words, link: Words, noun: Words, copula: str) -> list[str]:
    base = english.base_form(verb[-1])
    if base in meanings.DONE_ONCE - meanings.STILL_TRUE:
        copula = "was"
    others = []
    if len(verb) == 1 and link == ("by",) and english.is_transitive(base):
        others.append(f"{{o}} {_finite(base, copula == 'was' or base in meanings.DONE_ONCE)} {{s}}")
    others.append(" ".join(("{s} ~", *verb, *link, "{o}")))
    return _with_object(" ".join(("{s}", copula, *verb, *_marked(base, link))), noun, others)


def _role_phrases(role: Words, link: Words, noun: Words, label: Words) -> list[str]:
    """The phrases for a label that names what the subject is to the object: "part of", "is capital of"."""
    role = english.one_of(role)
    is_only_one = role[-1] in meanings.USUALLY_ONE and link == ("of",) and ARTICLES.isdisjoint(label[:2])
    if role == ("part",) and link == ("of",):
        text = "part"
    elif is_only_one or label[1:2] == ("the",):
        text = " ".join(("the", *role))
    else:
        text = with_article(role)
    others = [f"{{o}} has {{s}} as {with_article(role)}"] if link == ("of",) else []
    return _with_object(" ".join(("{s}", _copula(label[0]), text, *link)), noun, others)


def _sentence_phrases(words: Words) -> list[str]:
    """The phrase for a label that names its own subject, if it does: "template has topic", "structure replaces"."""
    if words[0] == "this":
        words = words[1:]
    at = next((at for at, word in enumerate(words) if _is_surely_finite(word, is_last=at + 1 == len(words))), 0)
    subject = words[:at]
    if not subject or not all(word.islower() and word not in ALL_PREPOSITIONS - {"of"} for word in subject):
        return []
    if english.analyze_words(subject).form != "noun" or not english.can_be_noun(subject[-1]) or "that" in subject:
        return []
    clause, noun = split_at_object(words[at:])
    if clause == ("is",):
        return []
    return _with_object(f"{{s}} is {with_article(subject)} that {' '.join(clause)}", noun, [])[:1]


def _is_surely_finite(word: str, is_last: bool) -> bool:
    if word in ("has", "is"):
        return not is_last
    return bool(english.present_verb(word)) and not english.can_be_noun(word)


def _event_statement(base: str) -> str:
    """The start of a statement that the subject did, or underwent, what the verb says; or "" if that is unsure."""
    if base in meanings.HAPPENS:
        return f"{{s}} {_finite(base, is_past=base not in ('expire', 'arrive', 'depart'))}"
    if base in meanings.DONE_ONCE:
        return f"{{s}} was {english.conjugate(base, 'participle')}"
    return ""


def _time_phrases(words: Words) -> list[str]:
    """The phrases for a time that is named by a verb, if it is: "founded", "created at", "date issued"."""
    if not english.is_time_label(" ".join(words)):
        return []
    words = tuple(word for word in words if word not in english.COPULAS)
    if words[-1] in ("at", "on"):
        words = words[:-1]
    unit = "date"
    if len(words) == 2 and words[0] in ("date", "year", "time"):
        unit, words = words[0], words[1:]
    if not english.is_participle(words[-1]) or words[:-1] not in ((), ("last",), ("first",)):
        return []
    verb, base = " ".join(words), english.base_form(words[-1])
    statement = _event_statement(base) if base in meanings.HAPPENS and len(words) == 1 else f"{{s}} was {verb}"
    noun = " ".join((*words[:-1], meanings.EVENT_NOUNS.get(base, base)))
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
    base = english.event_verb(event)
    statement = _event_statement(base) if base != event or base in meanings.BARE_EVENTS else ""
    if statement and kind == "date":
        return [f"{statement} [on] {{o}}"]
    if statement and kind in ("year", "time") and english.is_time_label(" ".join(noun)):
        return [f"* {statement} [on] {{o}}"]  # loose, because the date of the same event has these words
    if statement and kind in ("place", "location") and base in meanings.PLACED_EVENTS:
        return [f"{statement} [in] {{o}}"]
    return []


def _counted(noun: Words) -> Words:
    """What a label such as "number of employees" or "page count" counts, in the plural."""
    if noun[:2] in (("number", "of"), ("num", "of"), ("count", "of")):
        things = noun[2:]
    elif noun[0] in meanings.COUNTED:
        things = noun
    elif noun[0] == "num":
        things = noun[1:]
    elif len(noun) == 2 and noun[1] == "count" and english.can_be_noun(noun[0]) and not english.is_adjective(noun[0]):
        things = english.inflect(noun[:1], many=True)
    else:
        return ()
    return things if things and english.is_plural(things[english.head(things)]) else ()


def _noun_phrases(noun: Words) -> list[str]:
    if len(noun) > 1 and noun[0] == "the":
        noun = noun[1:]
    has_unit = len(noun) > 1 and noun[-1] in english.UNITS and noun[-2] not in ALL_PREPOSITIONS
    if has_unit and english.is_number_label(" ".join(noun[:-1])):
        noun = (*noun[:-1], "in", noun[-1])
    if len(noun) == 1 and not english.can_be_noun(noun[0]):
        noun = (*noun, "value")
    if len(noun) > 3 and noun[-2] == "this" and noun[-3] in ALL_PREPOSITIONS:
        start = f"{{o}} is the {' '.join(noun[:-2])}"  # "this" is the subject
        return [f"{start} the {noun[-1]} {{s!}}", f"{start} {{s}}", f"{{s}} = {noun[-1]}"]
    if things := _counted(noun):
        text = " ".join(things)
        having = [f"{{o}} ? how many {text} does {{s}} have", f"{{s}} has {{o}} {text}"]
        return [f"{{o}} is the number of {text} of {{s}}", *having]
    text = " ".join(noun)
    if english.is_number_label(text):
        return [f"{{o}} is the {text} of {{s}}", *_amount_phrases(noun)]
    if english.is_time_label(text):
        return [f"{{o}} is the {text} of {{s}}", *_event_phrases(noun)]
    return _thing_phrases(noun)


def _amount_phrases(noun: Words) -> list[str]:
    measure, unit = noun, ""
    if len(noun) > 2 and noun[-2] == "in" and noun[-1] in english.UNITS:
        measure, unit = noun[:-2], f" in {noun[-1]}"
    phrases = []
    if ALL_PREPOSITIONS.isdisjoint(noun):
        phrases.append(f"{{s}} has {with_article(noun)} of {{o}}")
    if len(measure) == 1 and (scale := english.scale_of(measure[0])):
        mark = "* " if measure[0] in meanings.BORROW_ADJECTIVES else ""
        phrases.append(f"{mark}{{o}} ? how {scale.adjective} is {{s}}{unit}")
        phrases.append(f"{mark}{{s}} ^ {scale.more}, {scale.most}, {scale.less}, {scale.least}")
    return phrases


def _thing_phrases(noun: Words) -> list[str]:
    at = english.head(noun)
    one = english.one_of(noun)
    text = " ".join(one)
    is_one_of_several = one != noun or (one[at] in meanings.USUALLY_SEVERAL and one[at] not in ("type", "kind"))
    determined = f"{english.article(text)} {text}" if is_one_of_several else f"the {text}"
    having = f"{{s}} has {{o}} as {with_article(one)}"
    if 0 < len(noun) - 1 - at < 3 and english.is_participle(noun[-1]):  # "award received"
        if english.base_form(noun[-1]) in meanings.HAD_BY:
            return [f"{{o}} is {determined} by {{s}}", f"{{o}} = {' '.join(one[: at + 1])}"]
        return [having]
    phrases = [f"{{o}} is {determined} of {{s}}", *_event_phrases(one)]
    if len(one) == 1 and (verb := english.agent_verb(text)):
        is_past = verb in meanings.DONE_ONCE - meanings.STILL_TRUE
        phrases.append(f"{{o}} {_finite(verb, is_past)} {{s}}")
        phrases.append(f"{{s}} {'was' if is_past else 'is'} {english.conjugate(verb, 'participle')} by {{o}}")
    if english.is_person_noun(one):
        return [*phrases, having, "{o} = person"]
    if is_one_of_several or english.agent_verb(one[at]):
        phrases.append(having)
    if at == len(one) - 1:
        phrases.append(f"{{s}} has the {text} {{o!}}")
    return phrases
