"""Why a wording cannot be used: one function for each fault."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Final, NamedTuple, TypeAlias

from cqg import english
from cqg.check.lexicon import GENERAL, Lexicon, Rules
from cqg.check.order import is_flipped, is_misattached, places_of
from cqg.english import ARTICLES, AUXILIARIES, PREPOSITIONS, word_set
from cqg.grammar.operators import TEXT_TESTS, operator_words
from cqg.grammar.phrasebook import label_words
from cqg.grammar.signatures import entry_key
from cqg.grammar.template import QUOTE, Tokens
from cqg.graph import Node
from cqg.graph.tree import ORDERINGS

DANGLING: Final = ARTICLES | word_set("and or that whose its their than also ,") | {QUOTE}
OPERATOR_REACH: Final = 5  # tokens from an operator's word to its value
# The grammar teaches one wording for a tree, and a model doubts that wording where it goes wrong. People teach many, so
# what counts there is the mean for each word: below it, a wording that the rules forced is rarely still English.
MIN_PROBABILITY: Final = 0.5
MIN_CONFIDENCE: Final = 0.5
MIN_UNTYPED: Final = 0.9  # without types, the other rules see less

Fault: TypeAlias = str


class Candidate(NamedTuple):
    tokens: Tokens
    log_probability: float = 0.0

    @property
    def confidence(self) -> float:
        """The mean probability of a token, the end included."""
        return math.exp(self.log_probability / (len(self.tokens) + 1))


def improbable(candidate: Candidate, tree: list[Node], lexicon: Lexicon) -> Fault | None:
    if math.exp(candidate.log_probability) >= (MIN_UNTYPED if _is_untyped(tree) else MIN_PROBABILITY):
        return None
    is_from_people = any(lexicon.is_from_people(node.relation) for node in tree)
    return None if is_from_people and candidate.confidence >= MIN_CONFIDENCE else "the model doubts it"


def wrong_question_kind(candidate: Candidate, tree: list[Node], lexicon: Lexicon) -> Fault | None:
    tokens = candidate.tokens
    is_wrong = (tokens[0] in AUXILIARIES) != (tree[1].operator == "ask") or tokens[-1] in DANGLING
    return "it is not the query's kind of question" if is_wrong else None


def repetition(candidate: Candidate, tree: list[Node], lexicon: Lexicon) -> Fault | None:
    content = [english.singular(token) for token in candidate.tokens if token not in GENERAL and type(token) is str]
    repeats = len(content) - len(set(content)) - (0 if _is_untyped(tree) else 1)
    if repeats <= 0:
        return None
    labels = [english.singular(word) for node in tree for word in label_words(node.relation) if word not in GENERAL]
    return "it repeats itself" if repeats > len(labels) - len(set(labels)) else None


def relation_missing(candidate: Candidate, tree: list[Node], lexicon: Lexicon) -> Fault | None:
    """A relation that a query follows several times must be said as often. Siblings may share it: "borders A and B"."""
    uses: dict[str, list[Node]] = {}
    for node in tree:
        relation = node.relation
        if relation.label and not relation.words and not node.parent.relation.is_mediator:
            key = relation.node_type if relation.is_mediator else min(relation.predicate, relation.inverse or "~")
            uses.setdefault(key, []).append(node)
    for nodes in uses.values():
        if len(nodes) > 1 and (needed := len({node.parent for node in nodes})) > 1:
            edges = [edge for node in nodes for edge in (node, *(node.children if node.relation.is_mediator else ()))]
            cues = set().union(*(lexicon.own_cues(edge.relation) for edge in edges))
            said = Counter(english.stem(token) for token in candidate.tokens if type(token) is str and token in cues)
            if max(said.values(), default=0) < needed:
                return (
                    f"the query has the relation {nodes[0].relation.label!r} {needed} times, and the wording less often"
                )
    return None


def relation_unmarked(candidate: Candidate, tree: list[Node], lexicon: Lexicon) -> Fault | None:
    """The search asks for no word where a preposition can say a relation. Without types, it may have been dropped."""
    links = [node.relation for node in tree if node.relation.label and not node.relation.words]
    if len(links) < 2 or not lexicon.is_exact or not _is_untyped(tree):
        return None
    tokens = set(candidate.tokens)
    for node in tree:
        relation = node.relation
        is_direct = relation in links and not relation.is_mediator and not node.parent.relation.is_mediator
        if is_direct and tokens.isdisjoint(lexicon.related.get(entry_key(relation)) or label_words(relation)):
            return f"no word says the relation {relation.label!r}"
    return None


def relation_reversed(candidate: Candidate, tree: list[Node], lexicon: Lexicon) -> Fault | None:
    for node in tree:
        if node.relation.label and not node.relation.words and is_flipped(candidate.tokens, node, lexicon):
            return "a relation may be read the wrong way round"
    return None


def class_split(candidate: Candidate, tree: list[Node], lexicon: Lexicon) -> Fault | None:
    for relation in [node.relation for node in tree if node.relation.kind == "class"]:
        if (
            lexicon.is_exact
            and not lexicon.knows(relation)
            and not places_of(candidate.tokens, label_words(relation), "noun")
        ):
            return "a class is not said whole"
    return None


def operator_apart(candidate: Candidate, tree: list[Node], lexicon: Lexicon) -> Fault | None:
    for node in tree[1:]:
        if not node.relation.label and not _operator_fits(candidate.tokens, node):
            return "an operator is apart from its value"
    return None


def misattached(candidate: Candidate, tree: list[Node], lexicon: Lexicon) -> Fault | None:
    """Without types, only the order of the words shows which node a constraint is about."""
    is_wrong = _is_untyped(tree) and is_misattached(candidate.tokens, tree, lexicon)
    return "a constraint may be read as another node's" if is_wrong else None


RULES: tuple[Callable[[Candidate, list[Node], Lexicon], Fault | None], ...] = (
    improbable,
    wrong_question_kind,
    repetition,
    relation_missing,
    relation_unmarked,
    relation_reversed,
    class_split,
    operator_apart,
    misattached,
)


def first_fault(candidate: Candidate, tree: list[Node], lexicon: Lexicon) -> Fault | None:
    """Why a candidate that has kept to the search's rules cannot be used, or None. `cqg explain` prints it."""
    for rule in RULES:
        if fault := rule(candidate, tree, lexicon):
            return fault
    return None


def unsaid(tokens: Tokens, tree: list[Node], rules: Rules) -> Fault | None:
    """Of a wording that the search has not written: the first of its rules that is not met."""
    if sorted(token for token in tokens if isinstance(token, int)) != sorted({node.slot for node in tree} - {-1}):
        return "a slot is not said exactly once"
    for words, needed in Counter(rules.required).items():
        if sum(token in words for token in tokens) < needed:
            return "a relation or operator is not said"
    return None


def _is_untyped(tree: list[Node]) -> bool:
    return bool([own for node in tree if (own := node.relation).label and not own.parent_type and not own.words])


def _operator_fits(tokens: Tokens, node: Node) -> bool:
    words, is_ranking = operator_words(node.relation, node.parent.relation.is_time), node.operator in ("max", "min")
    if not words or (node.slot < 0 and not is_ranking):
        return True
    if node.slot < 0:
        return _superlative_fits(tokens, node.parent, words)
    at = tokens.index(node.slot)
    if is_ranking:
        is_whole = node.relation.kind != "count" or tokens[max(at - 3, 0) : at] == ("one", "of", "the")
        if node.relation.kind == "count" and tokens[at - 1] in ("which", "the") and not is_whole:
            return True  # "which 5 towers are the tallest": the search has seen to the word
        return is_whole and not set(tokens[at + 1 : at + 2]).isdisjoint(words)
    if node.operator == "one of":
        return "or" in tokens[max(at - 2, 0) : at + 2]
    reach = OPERATOR_REACH if node.operator in ORDERINGS or node.operator in TEXT_TESTS else 2
    for token in reversed(tokens[max(at - reach, 0) : at]):
        if token in words or isinstance(token, int):
            return token in words
    return False


def _superlative_fits(tokens: Tokens, measured: Node, words: tuple[str, ...]) -> bool:
    """A superlative of a quantity stands beside its label: not "the largest city with an area"."""
    if words[0] in ("latest", "earliest"):
        return True
    label = label_words(measured.relation)
    places = [at for at, token in enumerate(tokens) if token in label and token not in PREPOSITIONS]
    ranks = [at for at, token in enumerate(tokens) if token in words]
    return not places or any(abs(at - other) <= 4 for at in ranks for other in places)
