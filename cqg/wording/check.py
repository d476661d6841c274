"""Whether a wording says its shape. The search already keeps to the rules on words; word order is checked after it."""

from collections import Counter

from cqg.graph import Relation, Shape
from cqg.graph.query_graph import ORDERINGS
from cqg.wording import english
from cqg.wording.english import ARTICLES, AUXILIARIES, PREPOSITIONS, word_set
from cqg.wording.lexicon import GENERAL, Lexicon, Rules, label_words
from cqg.wording.operators import operator_words
from cqg.wording.order import is_flipped, is_misattached, places_of
from cqg.wording.template import QUOTE, Tokens

DANGLING = ARTICLES | word_set("and or that whose its their than also ,") | {QUOTE}
OPERATOR_REACH = 5  # tokens from an operator's word to its value


def unsaid(tokens: Tokens, shape: Shape, rules: Rules) -> str | None:
    """The first slot or requirement that a wording does not meet."""
    if sorted(token for token in tokens if isinstance(token, int)) != sorted({row[4] for row in shape} - {-1}):
        return "a slot is not said exactly once"
    for words, needed in Counter(requirement.words for requirement in rules.required).items():
        if sum(token in words for token in tokens) < needed:
            return "a relation or operator is not said"
    return None


def invented(tokens: Tokens, rules: Rules) -> list[str]:
    sets = [*rules.allowed, *(requirement.words for requirement in rules.required)]
    return [token for token in tokens if isinstance(token, str) and not any(token in words for words in sets)]


def misplaced(tokens: Tokens, shape: Shape, relations: list[Relation], lexicon: Lexicon) -> str | None:
    """What the order of the words gets wrong: the kind of question, an operator's value, a relation's direction."""
    opening = relations[1].operator
    if (tokens[0] in AUXILIARIES) != (opening == "ask") or tokens[-1] in DANGLING:
        return "it is not the query's kind of question"
    content = [english.singular(token) for token in tokens if token not in GENERAL and type(token) is str]
    is_foreign = any(relation.labels and not relation.parent_type and not relation.words for relation in relations)
    repeats = len(content) - len(set(content)) - (not is_foreign)
    if repeats > 0 and repeats > _repeats_in_labels(relations):
        return "it repeats itself"
    for row in range(1, len(shape)):
        relation = relations[row]
        if relation.labels and not relation.words:
            if is_flipped(tokens, shape, relations, row, lexicon.knows(relation)):
                return "a relation may be read the wrong way round"
        elif relation.kind == "class" and lexicon.is_exact and not lexicon.knows(relation):
            if not places_of(tokens, label_words(relation), "noun"):
                return "a class is not said whole"
        elif not relation.labels and not _operator_fits(tokens, shape, relations, row):
            return "an operator is apart from its value"
    # Without types, only the order of the words shows which node a constraint is about.
    if is_foreign and is_misattached(tokens, shape, relations, lexicon):
        return "a constraint may be read as another node's"
    return None


def _repeats_in_labels(relations: list[Relation]) -> int:
    words = [english.singular(word) for relation in relations for word in label_words(relation) if word not in GENERAL]
    return len(words) - len(set(words))


def _operator_fits(tokens: Tokens, shape: Shape, relations: list[Relation], row: int) -> bool:
    relation, parent, slot = relations[row], shape[row][0], shape[row][4]
    words = operator_words(relation, relations[parent])
    if not words or (slot < 0 and relation.operator not in ("max", "min")):
        return True
    if slot < 0:
        return _superlative_fits(tokens, relations[parent], words)
    at = tokens.index(slot)
    if relation.operator in ("max", "min"):
        is_whole = relation.kind != "count" or tokens[max(at - 3, 0) : at] == ("one", "of", "the")
        return is_whole and not set(tokens[at + 1 : at + 2]).isdisjoint(words)
    if relation.operator == "one of":
        return "or" in tokens[max(at - 2, 0) : at + 2]
    reach = OPERATOR_REACH if relation.operator in ORDERINGS else 2
    for token in reversed(tokens[max(at - reach, 0) : at]):
        if token in words or isinstance(token, int):
            return token in words
    return False


def _superlative_fits(tokens: Tokens, measured: Relation, words: tuple[str, ...]) -> bool:
    """A superlative of a quantity stands beside its label: not "the largest city with an area"."""
    if not measured.labels or words[0] in ("latest", "earliest"):
        return True
    label = english.analyze(measured.labels[0])[1]
    places = [at for at, token in enumerate(tokens) if token in label and token not in PREPOSITIONS]
    return not places or any(
        abs(at - other) <= 4 for at, token in enumerate(tokens) if token in words for other in places
    )
