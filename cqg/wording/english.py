"""Just enough English to inflect a label and to tell a noun from a verb."""

import re
from functools import lru_cache
from typing import Literal


def word_set(text: str) -> frozenset[str]:
    """Words separated by spaces; an underscore joins a phrase."""
    return frozenset(word.replace("_", " ") for word in text.split())


PREPOSITIONS = word_set(
    "of in on at by to for from with as into after before about under over within through between against "
    "near upon than"
)
ARTICLES = word_set("a an the")
WH_WORDS = word_set("what which who whom whose where when")
AUXILIARIES = word_set("is are was were do does did has have had")
FUNCTION_WORDS = (
    (PREPOSITIONS - word_set("after before under over between against near"))
    | ARTICLES
    | WH_WORDS
    | AUXILIARIES
    | word_set("that and also both it its their there they this 's , be been being having one something")
    | word_set("name named called can you whose who's what's type kind")
)
# A query says who is male or female only through these classes or entities, or through a label.
GENDERED = {
    "male": word_set("male man men father dad son sons brother brothers husband husbands boyfriend"),
    "female": word_set("female woman women mother mom daughter daughters sister sisters wife wives girlfriend actress"),
}
_BORN, _DIED = word_set("born birth birthday birthplace"), word_set("die died dies death dead passed killed")
_STARTED, _ENDED = word_set("start started starting began begin"), word_set("end ended ending left finished")
OPPOSITES = {"birth": _DIED, "death": _BORN, "start": _ENDED, "end": _STARTED}  # by a label's word
# With one of these a label names another relation than without it: "official language", "casting director".
QUALIFIERS = word_set("official formerly former casting executive assistant deputy vice")
PARTICIPLES = word_set(
    "born known written made held sold built shown spoken taught given won found led wrote set run shot fought hit"
)
# Without a list, "contains" cannot be told from "languages".
VERBS = word_set(
    "contains knows owns manages employs follows replaces includes uses produces supplies likes teaches sells makes "
    "supports requires depicts treats causes borders shares serves leads operates cites mentions supervises hires "
    "provides describes precedes succeeds influences directs writes funds maintains implements extends imports exports "
    "inhibits regulates encodes affects prevents attends buys holds speaks wins plays offers creates develops "
    "publishes "
    "manufactures covers connects crosses hosts mentors loves eats visits represents governs acquires calls approves"
)
IRREGULAR_PLURALS = {"person": "people", "child": "children", "man": "men", "woman": "women", "alumnus": "alumni"}
IRREGULAR_SINGULARS = {many: one for one, many in IRREGULAR_PLURALS.items()}
UNCHANGING = word_set("series species news staff aircraft spacecraft software equipment information data lyrics")
TIME_LABEL = re.compile(
    r"(?i)\b(dates?|year|birthday|born|died|inception|founded|established|released|opened|created|hired|published"
    r"|since|until|timestamp|point in time|(start|end) time)\b(?! by)|^(from|to)$"
)
# Phrases that the model reads and writes as one token, because they say one operator.
PHRASES = word_set(
    "how_many at_least at_most no_more_than no_less_than no_fewer_than no_later_than no_earlier_than on_or_before "
    "on_or_after in_or_before in_or_after other_than most_recently most_recent less_than_or_equal_to "
    "greater_than_or_equal_to"
)
TOKEN = re.compile(
    rf"\b(?:{'|'.join(sorted(PHRASES, key=len, reverse=True))})\b|'s\b|[,?!;:\"()]"
    r"""|(?:(?!'s\b)[^\s,?!;:"()])+"""
)

LabelForm = Literal["noun", "verb", "state"]  # director; works for; (is) founded by


def tokenize(text: str) -> list[str]:
    return TOKEN.findall(text.lower())


@lru_cache(1 << 16)
def analyze(label: str) -> tuple[LabelForm, tuple[str, ...]]:
    """How a predicate's label joins its subject to its object, and its words without any "has" or "is"."""
    first, *rest = words = tokenize(label) or [label]
    if rest and first in ("is", "are", "was", "were"):
        words = rest[1:] if len(rest) > 1 and rest[0] in ARTICLES else rest
        return "state" if words[-1] in PREPOSITIONS or words[0].endswith("ed") else "noun", tuple(words)
    if rest and first in ("has", "have"):
        is_perfect = is_participle(rest[0]) and (len(rest) == 1 or rest[-1] in PREPOSITIONS)
        return ("verb", tuple(words)) if is_perfect or rest[-1] in PREPOSITIONS else ("noun", tuple(rest))
    if len(rest) > 2 and is_participle(first) and rest[0] in PREPOSITIONS and rest[1] in ARTICLES:
        return "state", (first, rest[0])  # "located in the administrative territorial entity"
    if rest and words[-1] in PREPOSITIONS:
        is_present = first.endswith("s") and not first.endswith("ss") and rest[0] != "of" and not is_participle(rest[0])
        is_active = first in ("died", "worked", "studied", "lived", "played", "starred", "appeared", "participated")
        return "verb" if is_present or (is_active and rest[-1] != "by") else "state", tuple(words)
    if first in VERBS or (not rest and is_participle(first) and not TIME_LABEL.search(first)):
        return "verb", tuple(words)
    if not rest and is_participle(first):
        return "noun", (first, "date") if first != "born" else ("birth", "date")
    if not rest and first in ("from", "to"):
        return "noun", ("start" if first == "from" else "end", "date")
    return "state" if not rest and first in ("starring", "featuring") else "noun", tuple(words)


def is_credit(words: tuple[str, ...]) -> bool:
    """A film has "music by" someone, but is "directed by" them."""
    return (
        len(words) > 1 and words[-1] == "by" and not any(is_participle(word) or word.endswith("en") for word in words)
    )


def is_participle(word: str) -> bool:
    return word in PARTICIPLES or (word.endswith("ed") and not word.endswith("eed") and len(word) > 3)


@lru_cache(1 << 16)
def singular(word: str) -> str:
    """Also the base form of a verb in the present."""
    if word in UNCHANGING or not word.isascii():
        return word
    if word in IRREGULAR_SINGULARS or word in ("has", "movies"):
        return IRREGULAR_SINGULARS.get(word) or {"has": "have", "movies": "movie"}[word]
    for ending, replacement in (("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("xes", "x")):
        if word.endswith(ending) and len(word) > 4:
            return word.removesuffix(ending) + replacement
    return word[:-1] if re.search(r"..[^sui]s$", word) and not word.endswith(("ics", "ias")) else word


def is_plural(word: object) -> bool:
    return isinstance(word, str) and word not in FUNCTION_WORDS and singular(word) != word


def plural(word: str) -> str:
    if word in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[word]
    is_plural_already = word in UNCHANGING or singular(word) != word or word.endswith("ics")
    if is_plural_already or not (word.isascii() and word.isalpha()) or word in QUALIFIERS:
        return word
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def third_person(verb: str) -> str:
    return {"have": "has", "go": "goes", "do": "does"}.get(verb) or plural(verb)


def head(noun: tuple[str, ...]) -> int:
    """Where a noun phrase inflects: "places of birth", "languages spoken", "film directors"."""
    for index, word in enumerate(noun[1:]):
        if (
            word in PREPOSITIONS
            or word == "("
            or (is_participle(word) and (index + 2 == len(noun) or singular(noun[index]) != noun[index]))
        ):
            return index
    return len(noun) - 1


@lru_cache(1 << 16)
def inflect(noun: tuple[str, ...], many: bool) -> tuple[str, ...]:
    at = head(noun)
    return *noun[:at], plural(noun[at]) if many else singular(noun[at]), *noun[at + 1 :]


def article(word: str) -> str:
    is_spelled_out = re.match(r"[FHLMNRSX][A-Z]{1,3}\b|8|1[18]\b", word)
    return "an" if is_spelled_out or re.match(r"(?i)(?!uni|u[ks][ae]?\b|use|eu|one\b)[aeiou]|hono|hour", word) else "a"


@lru_cache(1 << 16)
def stem(word: str) -> str:
    """Crude, but "director", "directed" and "directs" meet."""
    word = singular(word)
    return re.sub(r"(?<=...)(ation|ion|ing|ed|er|or|e)$", "", word)
