"""The closed classes of words, and how a text is cut into words."""

import re

Words = tuple[str, ...]


def word_set(text: str) -> frozenset[str]:
    """Words separated by spaces; an underscore joins a phrase."""
    return frozenset(word.replace("_", " ") for word in text.split())


PREPOSITIONS = word_set(
    "of in on at by to for from with as into after before about under over within through between against "
    "near upon than"
)
# Trained models depend on the set above, so the rarer ones, which only labels need, are kept apart.
ALL_PREPOSITIONS = PREPOSITIONS | word_set(
    "above across along among around behind below beneath beside during inside onto outside per since "
    "toward towards until via without"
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
# For a word of a label, the words that would name the opposite relation.
OPPOSITES = {
    "birth": word_set("die died dies death dead passed killed"),
    "death": word_set("born birth birthday birthplace"),
    "start": word_set("end ended ending left finished"),
    "end": word_set("start started starting began begin"),
}
# With one of these a label names another relation than without it: "official language", "casting director".
QUALIFIERS = word_set("official formerly former casting executive assistant deputy vice")
# Phrases that the model reads and writes as one token, because they say one operator.
PHRASES = word_set(
    "how_many at_least at_most no_more_than no_less_than no_fewer_than no_later_than no_earlier_than on_or_before "
    "on_or_after in_or_before in_or_after other_than most_recently most_recent less_than_or_equal_to "
    "greater_than_or_equal_to"
)
# Left as text, so that it is compiled on first use and not on import.
_TOKEN = (
    rf"\b(?:{'|'.join(sorted(PHRASES, key=len, reverse=True))})\b|'s\b|[,?!;:\"()]"
    r"""|(?:(?!'s\b)[^\s,?!;:"()])+"""
)


def tokenize(text: str) -> list[str]:
    """The words and punctuation of a text, in lower case. Each of PHRASES is one token."""
    return re.findall(_TOKEN, text.lower())
