"""Small repairs to human questions, where what is wrong and what is right are both plain."""

from cqg.data.pairs import Pair
from cqg.graph import Relation, Shape, ShapeReader
from cqg.wording.english import GENDERED, word_set
from cqg.wording.lexicon import GENERAL, Lexicon, label_words
from cqg.wording.operators import ANY
from cqg.wording.template import Tokens

PRESENT_FORMS = word_set("married dating live lives reside resides own owns owned play plays playing coach coaches")
NEUTRAL = {
    "his": "their",
    "wife": "spouse",
    "husband": "spouse",
    "wives": "spouses",
    "husbands": "spouses",
    "actress": "actor",
}
PREPOSITION_FOR = {("on", "year"): "in", ("in", "date"): "on"}


def repaired(pair: Pair, reader: ShapeReader, lexicon: Lexicon) -> Pair:
    relations = reader.relations(pair.shape)
    kinds = {row[4]: row[3] for row in pair.shape}
    # Only Freebase's types tell a name that takes "the" from one that does not.
    is_typed = any(relation.parent_type for relation in relations)
    said = {word for relation in relations for word in label_words(relation)}
    neutral = {"his": "their"} if said & {*GENDERED, *NEUTRAL} else NEUTRAL
    tokens: list[str | int] = []
    for token, following, after in zip(pair.tokens, (*pair.tokens[1:], ""), (*pair.tokens[2:], "and", "and")):
        kind = kinds[following] if isinstance(following, int) else ""
        if not (token == "the" and kind == "entity" and after in GENERAL and not is_typed):
            tokens.append(PREPOSITION_FOR.get((str(token), kind), neutral.get(str(token), token)))
    return pair._replace(tokens=_with_now(tuple(tokens), pair.shape, relations, lexicon))


def _with_now(tokens: Tokens, shape: Shape, relations: list[Relation], lexicon: Lexicon) -> Tokens:
    """People leave "now" to the present tense."""
    rows = [row for row, relation in enumerate(relations) if relation.kind == "now"]
    if len(rows) != 1 or not set(ANY["now"]).isdisjoint(tokens):
        return tokens
    tenure = shape[rows[0]][0]
    if shape[tenure][0] == 0 and tokens[:3] in (("who", "is", "the"), ("who", "are", "the")):
        return *tokens[:3], "current", *tokens[3:]
    cues = {
        cue
        for row in range(1, len(shape))
        if tenure in (row, shape[row][0])
        for cue in lexicon.own_cues(relations[row])
    }
    for at, token in enumerate(tokens):
        if token in cues & PRESENT_FORMS and "did" not in tokens[:at] and "was" not in tokens[:at]:
            return *tokens[:at], "currently", *tokens[at:]
    return tokens
