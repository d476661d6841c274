"""Whether a wording says its shape. The search already keeps to the rules on words; word order is checked after it."""

from collections import Counter

from cqg.graph import Relation, Shape
from cqg.graph.query_graph import ORDERINGS
from cqg.graph.shape import type_words
from cqg.wording import english
from cqg.wording.english import ARTICLES, AUXILIARIES, PREPOSITIONS, word_set
from cqg.wording.lexicon import GENERAL, Lexicon, Rules, label_words
from cqg.wording.operators import RESERVED, operator_words
from cqg.wording.template import QUOTE, Token, Tokens

OWNING = word_set("whose has have had having with its their as")
ASKING = word_set("what which how_many")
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
    content = [token for token in tokens if token not in GENERAL]
    if len(content) - len(set(content)) > 1 + _repeats_in_labels(relations):
        return "it repeats itself"
    for row in range(1, len(shape)):
        relation = relations[row]
        if relation.labels and not relation.words:
            if _is_flipped(tokens, shape, relations, row, lexicon.knows(relation)):
                return "a relation may be read the wrong way round"
        elif not relation.labels and not _operator_fits(tokens, shape, relations, row):
            return "an operator is apart from its value"
    return None


def _repeats_in_labels(relations: list[Relation]) -> int:
    words = [word for relation in relations for word in label_words(relation) if word not in GENERAL]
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
        return not set(tokens[at + 1 : at + 2]).isdisjoint(words)
    if relation.operator == "one of":
        return "or" in tokens[max(at - 2, 0) : at + 2]
    reach = OPERATOR_REACH if relation.operator in ORDERINGS else 2
    for token in reversed(tokens[max(at - reach, 0) : at]):
        if token in words or isinstance(token, int):
            return token in words
    return False


def _superlative_fits(tokens: Tokens, measured: Relation, words: tuple[str, ...]) -> bool:
    """A superlative of a quantity stands beside its label, if the label is there: not "the largest city with an area"."""
    if not measured.labels or words[0] in ("latest", "earliest"):
        return True
    label = english.analyze(measured.labels[0])[1]
    places = [at for at, token in enumerate(tokens) if token in label and token not in PREPOSITIONS]
    return not places or any(abs(at - other) <= 4 for at, token in enumerate(tokens) if token in words for other in places)


def _find(tokens: Tokens, label: tuple[str, ...], form: str) -> list[tuple[int, int]]:
    """Where the label stands, whole, in any inflection."""
    spellings = {label, (english.singular(label[0]), *label[1:])} if form != "noun" else {label, english.inflect(label, True), english.inflect(label, False)}
    return [(at, at + len(label)) for at in range(len(tokens)) if tokens[at : at + len(label)] in spellings]


def _is_flipped(tokens: Tokens, shape: Shape, relations: list[Relation], row: int, is_known: bool) -> bool:
    """A relation that the model knows must not read backwards. Any other must be seen to read forwards."""
    relation, parent = relations[row], shape[row][0]
    if relation.is_mediator or relations[parent].is_mediator or (is_known and relation.kind != "entity"):
        return False
    # Where the schema's types differ, only one direction makes sense.
    if relation.parent_type and relation.node_type and type_words(relation.parent_type) != type_words(relation.node_type):
        return False
    below = {row}
    for other in range(row + 1, len(shape)):
        if shape[other][0] in below:
            below.add(other)
    child = [tokens.index(shape[other][4]) for other in below if shape[other][4] >= 0]
    owner = tokens.index(shape[parent][4]) if shape[parent][4] >= 0 else None
    is_literal = relation.kind not in ("", "entity") or any(not relations[other].labels for other in below if shape[other][0] == row)
    readings = []
    for label, inverted in ((relation.labels[0], relation.inverted), (relation.inverse_label, not relation.inverted)):
        if label:
            form, words = english.analyze(label)
            for span in _find(tokens, words, form):
                is_object = _parent_is_object(tokens, span, form, child, owner)
                readings.append(is_literal or is_object == inverted if is_object is not None or is_literal else None)
    return (False in readings and True not in readings) if is_known else True not in readings


def _parent_is_object(tokens: Tokens, span: tuple[int, int], form: str, child: list[int], owner: int | None) -> bool | None:
    """How the label at `span` reads, given where the child's slots and the parent's own stand. None if unclear."""
    start, end = span
    following: Token = tokens[end] if end < len(tokens) else ""
    is_before, is_after = any(at < start for at in child), all(at >= end for at in child)
    if form != "noun":
        if following == "by" or (owner is not None and (owner < start) == is_before):
            return None
        return is_before if child else not following
    at = start - 1
    while at >= 0 and (tokens[at] in ARTICLES or tokens[at] in RESERVED):
        at -= 1
    before: Token = tokens[at] if at >= 0 else ""
    if before in OWNING:
        return False if owner is None or owner < min(child, default=start) else None
    if before == "'s":
        return owner != at - 1 if is_before or owner == at - 1 else None
    if following in ("of", "for", "in"):
        return is_after if end + 1 < len(tokens) or is_before else None
    return True if before in ASKING and following in AUXILIARIES - {"has", "have", "had"} else None
