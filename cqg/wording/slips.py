"""Slips that the model makes with all the right words: some from questions typed into a search box, some its own."""

from cqg.graph import Relation, Shape
from cqg.wording.english import AUXILIARIES, GENDERED, PARTICIPLES, QUALIFIERS, VERBS, singular, stem, word_set
from cqg.wording.lexicon import GENERAL, label_words
from cqg.wording.template import Token, Tokens

PEOPLE = GENDERED["male"] | GENDERED["female"]
# Each of these words says a gender and a relation, and the query must have both.
KIN = {
    word_set("father dad mother mom son sons daughter daughters"): ("parent", "child"),
    word_set("brother brothers sister sisters"): ("sibling",),
    word_set("husband husbands wife wives"): ("spouse",),
}
BEFORE_A_NOUN_PHRASE = ("is", "are", "was", "were", "of")


def says_otherwise(tokens: Tokens, shape: Shape, relations: list[Relation]) -> bool:
    for words, needed in KIN.items():
        if used := words.intersection(tokens):
            labels = " ".join(label for relation in relations for label in (*relation.labels, relation.words)).lower()
            if not any(part in labels for part in (*needed, *used)):
                return True
    for row, relation in enumerate(relations):
        label = label_words(relation)
        for word, qualified in zip(label, label[1:]):
            if word in QUALIFIERS and word in tokens and not relation.is_mediator:
                at = tokens.index(word)
                is_apart = relation.kind == "entity" and abs(tokens.index(shape[row][4]) - at) > 5
                if is_apart or stem(qualified) not in [stem(str(token)) for token in tokens[at + 1 : at + 3]]:
                    return True
    rows = {row[4]: at for at, row in enumerate(shape)}
    for before, slot in zip(tokens, tokens[1:]):
        if before in ("named", "called") and isinstance(slot, int) and shape[rows[slot]][3] in ("year", "date"):
            return True
    if len(tokens) > 2 and tokens[-2] == "and" and isinstance(tokens[-3], int) and isinstance(tokens[-1], int):
        return _distance(rows[tokens[-3]], shape, relations) != _distance(rows[tokens[-1]], shape, relations)
    return False


def _distance(row: int, shape: Shape, relations: list[Relation]) -> int:
    """In relations from the answer. "A and B" says the same of both, so both must be equally far."""
    return row and _distance(shape[row][0], shape, relations) + (not relations[row].is_mediator)


def has_slip(tokens: Tokens) -> bool:
    if tokens[-1] in ("name", "names") and not PEOPLE.isdisjoint(tokens[-2:]):  # "X's brother names"
        return True
    if "its" in tokens[2:] and "does" not in tokens and ("have" in tokens or _is_plural(tokens[1])):
        return True  # "what films have X as its director"
    if "when" in tokens[1:-1] and tokens[-1] == "died":  # an event that the query does not have
        return True
    if tokens[0] == "how many" and AUXILIARIES.isdisjoint(tokens) and "by" in tokens:
        return True  # "how many films directed by X"
    for before, slot, after in zip(tokens, tokens[1:], tokens[2:]):
        if isinstance(slot, int) and (before == "do" or (before in ("did", "does") and _is_past(after))):
            return True  # "do France speak", "did X wrote"
    if len(tokens) < 3 or not isinstance(tokens[-2], int) or tokens[-3] not in BEFORE_A_NOUN_PHRASE:
        return False
    last = str(tokens[-1])  # "who is X parents"
    return (
        last not in GENERAL
        and not _is_past(last)
        and not last.endswith("ing")
        and tokens[0] in ("who", "what")
        and tokens[1] in AUXILIARIES
    )


def _is_plural(token: Token) -> bool:
    return isinstance(token, str) and token not in GENERAL and token not in VERBS and singular(token) != token


def _is_past(token: Token) -> bool:
    return (
        isinstance(token, str)
        and token not in ("set", "run", "need", "found")
        and (token in PARTICIPLES or token.endswith("ed"))
    )
