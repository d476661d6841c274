"""Builds the vocabulary from training pairs."""

import re
from collections import Counter, defaultdict
from itertools import groupby, pairwise

from cqg.data.pairs import Pair
from cqg.graph import ShapeReader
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
from cqg.wording.english import word_set
from cqg.wording.lexicon import GENERAL, entry_key, label_words
from cqg.wording.operators import NUMBER, TIME
from cqg.wording.phrasebook import cased_words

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
    pairs: list[Pair], reader: ShapeReader, writable: list[str], use_inverse: bool, real: int
) -> Vocabulary:
    """Predicates and label words count only in the first `real` pairs: made-up ones must stay unknown."""
    symbols: Counter[str] = Counter()
    read: Counter[str] = Counter()
    casing: dict[str, Counter[str]] = defaultdict(Counter)
    for index, pair in enumerate(pairs):
        for relation in reader.relations(pair.shape):
            symbols.update(symbols_of(relation, use_inverse)[: None if index < real else 2])
            if index < real:
                read.update(word for name in names_of(relation, use_inverse) for word in name)
                read.update(inflections(relation))
                for word in " ".join(relation.labels).split():
                    casing[word.lower()][word] += word.lower() in label_words(relation)
    words = [*SPECIAL_WORDS, *writable]
    only_read = sorted({word for word, count in read.items() if count >= 2 * MIN_SYMBOL_COUNT} - set(words))
    known = sorted(
        s for s, count in symbols.items() if s != ABSENT and (count >= MIN_SYMBOL_COUNT or s.startswith("kind "))
    )
    cased = {
        word: best
        for word, forms in sorted(casing.items())
        if (best := forms.most_common(1)[0][0]) != word and word not in GENERAL
    }
    return Vocabulary(words + only_read, len(words), [*SPECIAL_WORDS[:2], ABSENT, *known], cased)


def phrased_vocabulary(pairs: list[Pair], reader: ShapeReader, known: set[str]) -> Vocabulary:
    """For the grammar's wordings. `known` are the entry keys with phrases: any other label is always copied."""
    symbols: Counter[str] = Counter()
    words: Counter[str] = Counter()
    runs: Counter[tuple[str, ...]] = Counter()
    for shape, tokens, _ in pairs:
        copied: set[str] = set()
        for relation in reader.relations(shape):
            is_known = entry_key(relation) in known
            symbols.update(symbols_of(relation, use_inverse=True)[: None if is_known else 2])
            if is_known and not any(word[0].isdigit() for word in label_words(relation)):  # numbers are only copied
                words.update(dict.fromkeys(label_words(relation), 0))
            else:
                copied.update(label_words(relation), inflections(relation))
        copied.update(token for token in tokens if isinstance(token, str) and token[0].isdigit())
        free = [token if token in GLUE or token not in copied else 0 for token in tokens]
        for own in (tuple(map(str, run)) for kind, run in groupby(free, type) if kind is str):
            words.update(own)
            runs[own] += 1
    writable = [*SPECIAL_WORDS, *sorted(GENERAL | GLUE | words.keys()), *_pieces(runs)]
    symbols = Counter({symbol: count for symbol, count in symbols.items() if symbol != ABSENT})
    kept = sorted(s for s, count in symbols.items() if count >= MIN_SYMBOL_COUNT or s.startswith("kind "))
    casing = cased_words(reader.schema.phrases.values())
    return Vocabulary(writable, len(writable), [*SPECIAL_WORDS[:2], ABSENT, *kept], casing)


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
