"""Builds the vocabulary from training pairs."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import groupby, pairwise

from cqg.check.lexicon import GENERAL
from cqg.data.pairs import Pair
from cqg.english import word_set
from cqg.grammar.operators import NUMBER, TIME
from cqg.grammar.phrasebook import label_words
from cqg.graph import Relation, ShapeReader
from cqg.runtime.features import (
    ABSENT,
    GLUE,
    JOINT,
    MAX_PIECE,
    SPECIAL_WORDS,
    Vocabulary,
    inflections,
    names_of,
    symbols_of,
)

NUMERALS = word_set("two three four five six seven eight nine ten eleven twelve hundred thousand million billion")
MIN_SYMBOL_COUNT = 4
PIECES, PIECE_ROUNDS, MIN_PIECE_COUNT = 630, 7, 30


def common_words(pairs: list[Pair], min_count: int) -> list[str]:
    """The words that several questions use, most frequent first, without names and numbers."""
    counts = Counter(token for pair in pairs for token in pair.tokens if isinstance(token, str))
    lower: Counter[str] = Counter()
    upper: Counter[str] = Counter()
    for pair in pairs:
        question = pair.example.question
        if not question.islower() and not question.isupper():
            for word in re.findall(r"(?<= )[\w.'-]*\w", question):
                if word.lower() in pair.tokens:
                    (lower if word.islower() else upper)[word.lower()] += 1
    fixed = GENERAL | {word for table in (NUMBER, TIME) for words in table.values() for word in words} | {"during"}
    free = [
        word
        for word, count in counts.most_common()
        if count >= min_count
        and re.fullmatch(r"[a-z][a-z'-]+", word)
        and word not in NUMERALS
        and upper[word] <= 1.5 * lower[word]
    ]
    return list(dict.fromkeys([*sorted(fixed), *free]))


def build_vocabulary(
    pairs: list[Pair],
    reader: ShapeReader,
    writable: list[str],
    use_inverse: bool,
    is_known: Callable[[Relation], bool] = lambda relation: True,
) -> Vocabulary:
    """A relation that is not known gets no symbol of its own, so that the model learns to copy its words."""
    uses = Counter(node.relation for pair in pairs for node in reader.tree(pair.shape))
    symbols: Counter[str] = Counter()
    read: Counter[str] = Counter()
    for relation, count in uses.items():
        for symbol in symbols_of(relation, use_inverse)[: None if is_known(relation) else 2]:
            symbols[symbol] += count
        if is_known(relation):
            for word in (*(word for name in names_of(relation, use_inverse) for word in name), *inflections(relation)):
                read[word] += count
    words = list(dict.fromkeys([*SPECIAL_WORDS, *writable]))
    only_read = sorted({word for word, count in read.items() if count >= 2 * MIN_SYMBOL_COUNT} - set(words))
    known = sorted(s for s, count in symbols.items() if count >= MIN_SYMBOL_COUNT or s.startswith("kind "))
    return Vocabulary(words + only_read, len(words), list(dict.fromkeys([*SPECIAL_WORDS[:2], ABSENT, *known])), {})


def written_words(pairs: list[Pair], reader: ShapeReader, is_known: Callable[[Relation], bool]) -> list[str]:
    """The words and pieces that these wordings need, beside what is copied from the labels of unknown relations."""
    words: set[str] = set(GENERAL | GLUE)
    runs: Counter[tuple[str, ...]] = Counter()
    for shape, tokens, _ in pairs:
        copied = {
            token for token in tokens if isinstance(token, str) and token[0].isdigit()
        }  # no number is ever written
        for relation in (node.relation for node in reader.tree(shape)):
            if is_known(relation) and not any(word[0].isdigit() for word in label_words(relation)):
                words.update(label_words(relation))
            else:
                copied.update(label_words(relation), inflections(relation))
        free = [token if token in GLUE or token not in copied else 0 for token in tokens]
        for own in (tuple(map(str, run)) for kind, run in groupby(free, type) if kind is str):
            words.update(own)
            runs[own] += 1
    return [*sorted(words), *_pieces(runs)]


def _pieces(runs: Counter[tuple[str, ...]]) -> list[str]:
    """Joins the most frequent neighbours, round after round, as byte-pair encoding does."""
    split: dict[tuple[str, ...], list[tuple[str, ...]]] = {run: [(word,) for word in run] for run in runs}
    pieces: set[tuple[str, ...]] = set()
    for _ in range(PIECE_ROUNDS):
        counts: Counter[tuple[str, ...]] = Counter()
        for run, parts in split.items():
            for one, other in pairwise(parts):
                if len(piece := one + other) <= MAX_PIECE and sum(word not in GLUE for word in piece) <= 1:
                    counts[piece] += runs[run]
        pieces.update(piece for piece, count in counts.most_common(PIECES // PIECE_ROUNDS) if count >= MIN_PIECE_COUNT)
        split = {run: _longest_first(run, pieces) for run in runs}
    return sorted({JOINT.join(piece) for parts in split.values() for piece in parts if len(piece) > 1})


def _longest_first(run: tuple[str, ...], pieces: set[tuple[str, ...]]) -> list[tuple[str, ...]]:
    parts = []
    while run:
        parts.append(next((run[:size] for size in range(MAX_PIECE, 1, -1) if run[:size] in pieces), run[:1]))
        run = run[len(parts[-1]) :]
    return parts
