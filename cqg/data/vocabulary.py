"""Builds the vocabulary from training pairs."""

import re
from collections import Counter, defaultdict

from cqg.data.pairs import Pair
from cqg.graph import ShapeReader
from cqg.runtime.features import ABSENT, SPECIAL_WORDS, Vocabulary, inflections, names_of, symbols_of
from cqg.wording.english import word_set
from cqg.wording.lexicon import GENERAL, label_words
from cqg.wording.operators import NUMBER, TIME

NUMERALS = word_set("two three four five six seven eight nine ten eleven twelve hundred thousand million billion")
MIN_SYMBOL_COUNT = 4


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
