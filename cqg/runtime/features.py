"""A shape as the model's input: the relation features of the paper's Table 2, as ids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from typing import Final

from cqg import _core, english
from cqg.check.lexicon import RELATIONS_KEPT
from cqg.grammar.phrasebook import label_words
from cqg.grammar.template import MARKS, Tokens
from cqg.graph import Node, Relation
from cqg.graph.shape import type_words

SPECIAL_WORDS: Final = ["<pad>", "<unk>", "<s>", "</s>"]  # as in csrc/pack.h
PADDING, UNKNOWN, START, END = range(4)
DELIMITER: Final = START  # between the names of a relation's parts
ABSENT: Final = "<none>"
FEATURES: Final = ("role", "kind", "forward", "backward", "parent type", "node type", "depth")
NAME_WORDS: Final = 5  # of each name
NAME_FIELDS: Final = 4  # parent type, predicate from parent to child, predicate from child to parent, node type
LABEL_PARTS: Final = ("label", "class", "inflected", "inverse", "node type", "parent type")
JOINT: Final = "\t"  # between the words of a piece, which the decoder writes in one step
MAX_PIECE: Final = 5  # words
# A piece has at most one other word, so the rules can treat it as that word.
GLUE: Final = MARKS | english.word_set(
    "the a is are was were has have did does do of in on at by to for from with as that and its"
)
TAGS: Final = 1 + len(LABEL_PARTS) * 8


@dataclass
class Vocabulary:
    words: list[str]  # the first `writable` are those that the decoder can write without copying
    writable: int
    symbols: list[str]  # operators, kinds, predicates and types
    casing: dict[str, str]  # for words that are not written in lower case

    def __post_init__(self) -> None:
        self.word_ids = {word: index for index, word in enumerate(self.words)}
        self.symbol_ids = {symbol: index for index, symbol in enumerate(self.symbols)}

    def can_write(self, word: str) -> bool:
        return self.word_ids.get(word, self.writable) < self.writable

    def with_inputs_of(self, other: "Vocabulary") -> "Vocabulary":
        words, symbols = (
            list(dict.fromkeys(both)) for both in (self.words + other.words, self.symbols + other.symbols)
        )
        return Vocabulary(words, self.writable, symbols, other.casing | self.casing)


def role_of(relation: Relation) -> str:
    if not relation.label:
        is_counted = relation.inverted and relation.operator == "count"
        return f"role {relation.directed} {relation.kind}{' inverted' if is_counted else ''}"
    form = "class" if relation.kind == "class" else english.analyze(relation.reading).form
    return f"role {relation.operator} {form}{' inverted' if relation.inverted else ''}"


def symbols_of(relation: Relation, use_inverse: bool) -> list[str]:
    """One symbol for each of FEATURES but the depth."""
    kind = relation.kind or ("mediator" if relation.is_mediator else "time" if relation.is_time else "variable")
    written = f"{relation.predicate} {relation.label}" if relation.label and relation.kind != "class" else ABSENT
    inverse = f"{relation.inverse} {relation.inverse_label}" if relation.inverse and use_inverse else ABSENT
    forward, backward = (inverse, written) if relation.inverted else (written, inverse)
    node_type = f"{relation.kind} {relation.words.lower()}" if relation.words else relation.node_type
    return [role_of(relation), f"kind {kind}", forward, backward, relation.parent_type or ABSENT, node_type or ABSENT]


def names_of(relation: Relation, use_inverse: bool) -> list[Sequence[str]]:
    """One list of words for each of NAME_FIELDS."""
    own = () if relation.words else label_words(relation)
    inverse = english.analyze(relation.inverse_label).words if relation.inverse_label and use_inverse else ()
    node = label_words(relation) if relation.words else type_words(relation.node_type).lower().split()
    return [
        type_words(relation.parent_type).lower().split(),
        *((inverse, own) if relation.inverted else (own, inverse)),
        node,
    ]


class Featurizer:
    """`copy` says what the decoder copies from: "labels", "new_labels", "sub_questions" or "nothing"."""

    def __init__(self, vocabulary: Vocabulary, copy: str, use_inverse: bool) -> None:
        self.vocabulary = vocabulary
        self.copy = copy
        self.use_inverse = use_inverse
        self._features = lru_cache(RELATIONS_KEPT)(self._make_features)

    def tree(self, tree: list[Node], sub_questions: Sequence[Tokens] = ()) -> _core.Tree:
        passages = [
            [self._word(t, 1) if isinstance(t, str) else _core.Word("", START, 1) for t in q] for q in sub_questions
        ]
        rows, parents = [self._features(node.relation) for node in tree], [node.parent.index for node in tree]
        parents[0] = -1
        return _core.Tree(parents, [node.slot for node in tree], rows, passages, self.copy.endswith("labels"))

    def token_ids(
        self, tokens: Tokens, nodes: list[Node], tree: _core.Tree, written: list[int], rows: int, width: int
    ) -> list[int]:
        """A wording as the decoder writes it. `written` is the tree's "tokens" in a batch of that size."""
        ids: dict[str | int, int] = {node.slot: written[node.index] for node in nodes}
        for index, passage in enumerate(tree.passages):
            ids.update(zip(passage, written[rows + index * width :]))
        known, writable = self.vocabulary.word_ids, self.vocabulary.writable
        found: list[int] = []
        at = 0
        while at < len(tokens):
            free = takewhile(lambda token: token not in ids or token in GLUE, tokens[at : at + MAX_PIECE])
            words = [str(token) for token in free]
            while len(words) > 1 and not self.vocabulary.can_write(JOINT.join(words)):
                words.pop()
            id_ = known.get(JOINT.join(words), UNKNOWN)
            found.append(id_ if len(words) > 1 else ids.get(tokens[at], id_ if id_ < writable else UNKNOWN))
            at += max(len(words), 1)
        return found

    def _word(self, word: str, tag: int) -> _core.Word:
        is_hidden = self.copy == "new_labels" and word not in GLUE  # so that any label is copied as well as any other
        return _core.Word(word, UNKNOWN if is_hidden else self.vocabulary.word_ids.get(word, UNKNOWN), tag)

    def _tagged(self, words: Sequence[str], part: str) -> list[_core.Word]:
        """A tag gives the part and the place in it, so that even unknown words can be copied in order."""
        base = 1 + 8 * LABEL_PARTS.index(part)
        return [self._word(word, base + min(at, 3) + 4 * (at == len(words) - 1)) for at, word in enumerate(words)]

    def _make_features(self, relation: Relation) -> _core.Features:
        ids = [self.vocabulary.symbol_ids.get(symbol, UNKNOWN) for symbol in symbols_of(relation, self.use_inverse)]
        if self.copy == "new_labels":
            return _core.Features(ids, [], *self._new_label(relation, ids))
        parent, forward, backward, node = fields = names_of(relation, self.use_inverse)
        names = [
            id_
            for name in fields
            for id_ in (*(self.vocabulary.word_ids.get(w, UNKNOWN) for w in name[:NAME_WORDS]), DELIMITER)
        ]
        label = label_words(relation)
        related = self._tagged(inflections(relation), "inflected") + self._tagged(
            forward if relation.inverted else backward, "inverse"
        )
        if not relation.kind and not relation.is_mediator and not relation.node_type.startswith("type."):
            related += self._tagged(node, "node type")
        own = self._tagged(label, "class" if relation.words else "label")
        return _core.Features(ids, names, own, related + self._tagged(parent, "parent type"))

    def _new_label(self, relation: Relation, ids: list[int]) -> tuple[list[_core.Word], list[_core.Word]]:
        """A label and its other inflection, unless the model knows the relation and can write its words."""
        label, vocabulary = label_words(relation), self.vocabulary
        symbol = ids[FEATURES.index("node type" if relation.words else "backward" if relation.inverted else "forward")]
        if not label or (symbol != UNKNOWN and all(map(vocabulary.can_write, label))):
            return [], []
        if not relation.words and english.analyze(relation.reading).form == "noun":
            relation = replace(relation, reading=" ".join(label := english.inflect(label, False)))
        return self._tagged(label, "class" if relation.words else "label"), self._tagged(
            inflections(relation), "inflected"
        )


def inflections(relation: Relation) -> list[str]:
    """The label's inflected word in its other form: a noun's other number, a verb's base."""
    label = label_words(relation)
    form = "noun" if relation.words or not label else english.analyze(relation.reading).form
    if not label or form == "state":
        return []
    word = label[english.head(label) if form == "noun" else 0]
    return sorted({english.singular(word), english.plural(word) if form == "noun" else word} - {word})
