"""The C++ search against a plain one in Python, on a made-up model."""

import math
import random

import numpy as np
import pytest

from cqg import _core

WORDS = ["<pad>", "<unk>", "<s>", "</s>", *"abcdefgh"]
END, V = 3, len(WORDS)
PASSAGE = [
    ("a", 4),
    ("zeta", 1),
    ("eta", 1),
    ("zeta", 1),
]  # one word that the decoder can write, and two that it cannot


def make_tree(slots):
    rows = [_core.Features([1], [2], [], []) for _ in slots]
    return _core.Tree(
        [-1] + [0] * (len(slots) - 1), slots, rows, [[_core.Word(text, id_, 1) for text, id_ in PASSAGE]], False
    )


def predict(tree, prefix, sources):
    """A fixed, random distribution for each tree and prefix: the words, their weight, and the sources."""
    rng = random.Random(f"{tree} {prefix}")
    words, shares = (np.array([rng.random() ** 3 for _ in range(count)], np.float32) for count in (V, sources))
    words[END] += 0.15 * len(prefix)  # so that most hypotheses end
    weight = np.float32(0.5 + rng.random() / 3)
    return words / words.sum(), weight, shares / shares.sum() * (1 - weight)


def core_search(slot_lists, rules, top=False, **options):
    batch = _core.Batch([make_tree(slots) for slots in slot_lists], V)
    written = batch.arrays()["tokens"]
    sets = {
        words: _core.WordSet([WORDS.index(w) for w in words if w in WORDS], [w for w in words if w not in WORDS])
        for group in rules
        for words in group
    }
    search = _core.BeamSearch(
        batch,
        [tuple([sets[words] for words in group] for group in rules)] * len(slot_lists),
        _core.SearchOptions(**options),
    )
    prefixes = [()] * len(slot_lists)
    while len((live := search.live())[0]):
        prefixes = [(*prefixes[origin], int(token)) for origin, token in zip(live[1], live[2])]
        outputs = [predict(owner, prefix, written.shape[1]) for owner, prefix in zip(live[0], prefixes)]
        if top:
            merged = np.array([merge(output, written[owner]) for output, owner in zip(outputs, live[0])])
            search.advance_top(np.tile(np.arange(merged.shape[1]), (len(merged), 1)), merged)
        else:
            search.advance(*map(np.array, zip(*outputs)))
    return search.results(_core.Spellings([[word] for word in WORDS])), written


def merge(output, written):
    words, weight, shares = output
    probabilities = np.concatenate([words * weight, np.zeros(len(written), np.float32)])
    np.add.at(probabilities, written[written >= 0], shares[written >= 0])
    return probabilities


def plain_search(tree, slots, written, rules, beam, max_length, margin=1e9, coverage_bonus=0, length_penalty=1):
    required, allowed = rules
    rows = len(written) - len(PASSAGE)
    spelled = (
        dict(enumerate(WORDS))
        | {V + at: slot for at, slot in enumerate(slots)}
        | {V + rows + at: text for at, (text, _) in enumerate(PASSAGE)}
    )
    wanted = set(slots) - {-1}

    def met(tokens):
        said = [spelled[token] for token in tokens]
        return len(wanted.intersection(said)) + sum(
            min(required.count(words), sum(word in words for word in said)) for words in set(required)
        )

    def is_legal(prefix, token):
        tokens = (*prefix, token)
        trigrams = list(zip(tokens, tokens[1:], tokens[2:]))
        if token == END:
            return bool(prefix) and met(prefix) == len(wanted) + len(required)
        if token < END or len(tokens) >= max_length or prefix[-1:] == (token,) or len(set(trigrams)) < len(trigrams):
            return False
        if spelled[token] in wanted:
            return token not in prefix
        return token in written or not allowed or any(spelled[token] in words for words in (*allowed, *required))

    live, finished = [((), 0.0)], []
    while live:
        candidates = [
            ((*prefix, token), score + math.log(probability))
            for prefix, score in live
            for token, probability in enumerate(merge(predict(tree, (2, *prefix), len(written)), written))
            if probability >= 1e-4 and is_legal(prefix, token)
        ]
        ranked = sorted(
            ((score + coverage_bonus * met(tokens), tokens, score) for tokens, score in candidates), reverse=True
        )
        kept = [
            (tokens, score) for rank, tokens, score in ranked[: beam - len(finished)] if rank >= ranked[0][0] - margin
        ]
        finished += [
            (tuple(spelled[t] for t in tokens[:-1]), score / len(tokens) ** length_penalty)
            for tokens, score in kept
            if tokens[-1] == END
        ]
        live = [entry for entry in kept if entry[0][-1] != END]
    return sorted(finished, key=lambda entry: -entry[1])


RULES = [([], []), ([("b", "zeta"), ("c",)], [("d", "e", "f")]), ([("b", "c"), ("b", "c")], [])]
OPTIONS = [{"beam": 1}, {"beam": 4}, {"beam": 6, "margin": 1.0, "coverage_bonus": 0.7, "length_penalty": 0.6}]
SLOTS = [[-1, 0], [-1, 0, 1, 0], [-1, -1, -1], [-1, 1, 0]] * 3


@pytest.mark.parametrize("top", [False, True])
@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("rules", RULES, ids=str)
def test_core_equals_plain_search(rules, options, top):
    found, written = core_search(SLOTS, rules, top, max_length=14, **options)
    assert sum(map(bool, found)) >= 3
    for tree, slots in enumerate(SLOTS):
        expected = plain_search(tree, slots, written[tree], rules, max_length=14, **options)
        assert [tokens for tokens, _ in found[tree]] == [tokens for tokens, _ in expected]
        assert [score for _, score in found[tree]] == pytest.approx([score for _, score in expected], abs=1e-4)


def test_each_slot_once_and_no_special_word():
    found, _ = core_search(SLOTS, ([], []), beam=5)
    for slots, hypotheses in zip(SLOTS, found):
        assert hypotheses
        for tokens, _ in hypotheses:
            assert sorted(token for token in tokens if isinstance(token, int)) == sorted(set(slots) - {-1})
            assert set(WORDS[:4]).isdisjoint(tokens)


def test_output_of_the_wrong_size_is_refused():
    search = _core.BeamSearch(_core.Batch([make_tree([-1, 0])], V), [([], [])], _core.SearchOptions())
    with pytest.raises(ValueError, match="does not fit"):
        search.advance(np.zeros((1, V - 1), np.float32), np.ones(1, np.float32), np.zeros((1, 6), np.float32))
