"""Further wordings of one tree, as unlike each other as its phrases and the styles allow."""

import random
from collections.abc import Sequence
from typing import Final

from cqg.english import ARTICLES, AUXILIARIES, FUNCTION_WORDS
from cqg.grammar.outline import Outline
from cqg.grammar.stiffness import count_faults, stiffness
from cqg.grammar.style import Draw, Point, Wordings
from cqg.grammar.template import CASUAL_END, COMMAND_END, ENDINGS, MARKS, SILENT, Token, Tokens
from cqg.graph import QueryError

STYLES: Final = ("question", "command", "casual", "keywords")
DEFAULT_STYLES: Final = STYLES[:3]
STYLES_ENDING: Final = {COMMAND_END: {"command"}, CASUAL_END: {"casual", "keywords"}}
MAX_SPARE: Final = 4  # wordings beyond those that are wanted, each drawn so that a stiff one can be left
MAX_REPEATS: Final = 4  # draws in a row that bring nothing new
NOISE: Final = 1.0  # at which the style's preferences hardly count
NOT_KEYWORDS: Final = ARTICLES | AUXILIARIES | MARKS | {"what", "which", "who", "'s", "that"}


def in_style(tokens: Tokens, style: str, outline: Outline) -> Tokens:
    """A question's tokens in another style. A tree that a style cannot word without loss keeps its question."""
    if tokens[-1] in ENDINGS:  # an idiom has its own
        return tokens
    if style == "casual":
        is_contracted = tokens[0] in ("what", "who", "where", "when") and tokens[1] == "is"
        return *((tokens[0], "'s", *tokens[2:]) if is_contracted else tokens), CASUAL_END
    if style == "keywords" and _is_one_relation(outline):
        kept = [token for token in tokens if token not in NOT_KEYWORDS]
        return (*kept, CASUAL_END) if len(kept) > 1 else tokens
    return tokens


def _is_one_relation(outline: Outline) -> bool:
    nodes = [node for node in outline.tree[1:] if node.relation.kind != "class"]
    return len(nodes) == 1 and bool(nodes[0].relation.kind) and not nodes[0].operator


class Candidate:
    def __init__(self, tokens: Tokens, traits: int) -> None:
        self.tokens, self.traits = tokens, traits
        self.faults = count_faults(tokens)
        self.stiffness = 0.0
        self.likeness = 0.0  # to the nearest of those that have been taken


class _Word:
    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.with_next: dict[_Word, int] = {}  # the bits of each word that follows it, and of that pair


class Pool:
    """Different wordings of one tree. A wording's traits are the bits of one number."""

    def __init__(self) -> None:
        self.candidates: dict[int, Candidate] = {}
        self._words: dict[Token, _Word] = {}
        self._start = _Word(0)
        self._count = 0  # of the bits in use

    def add(self, tokens: Tokens) -> bool:
        """Whether it is new. Content words count twice, since another verb teaches more than another question word."""
        traits, before = 0, self._start
        for token in tokens:
            if token not in SILENT and token != ",":
                word = self._words.get(token)
                if word is None:
                    is_content = isinstance(token, str) and token not in FUNCTION_WORDS
                    word = self._words[token] = _Word(self._new_bits(2 if is_content else 1))
                pair = before.with_next.get(word)
                if pair is None:
                    pair = before.with_next[word] = word.bits | self._new_bits(1)
                traits |= pair
                before = word
        is_new = traits not in self.candidates
        if is_new:
            self.candidates[traits] = Candidate(tokens, traits)
        return is_new

    def _new_bits(self, count: int) -> int:
        self._count += count
        return ((1 << count) - 1) << (self._count - count)

    def count_stiff(self) -> int:
        """How many have more faults than another."""
        faults = [own.faults for own in self.candidates.values()]
        return len(faults) - faults.count(min(faults))

    def most_unlike(self, taken: int, count: int) -> list[Tokens]:
        """After the first `taken`, each is the one that is least like the nearest before it, and least stiff."""
        candidates = list(self.candidates.values())
        fewest = min([len(own.tokens) for own in candidates])
        latest, left = candidates[:taken], candidates[taken:]
        for own in left:
            own.stiffness = stiffness(own.tokens, own.faults, fewest)
        chosen: list[Tokens] = []
        while left and len(chosen) < count:
            best = left[0]
            for own in left:
                for other in latest:
                    shared, either = own.traits & other.traits, own.traits | other.traits
                    own.likeness = max(own.likeness, shared.bit_count() / either.bit_count())
                if own.likeness + own.stiffness < best.likeness + best.stiffness:
                    best = own
            left.remove(best)
            latest = [best]
            chosen.append(best.tokens)
        return chosen


def further_wordings(
    wordings: Wordings, chosen: Sequence[Tokens], count: int, styles: Sequence[str], rng: random.Random
) -> list[Tokens]:
    # Most of what people ask is a question, whether or not they end it in a mark.
    turns = [style for turn in range(4) for style in styles if turn == 1 or style not in ("command", "keywords")]
    noise = NOISE / max(len(wordings.outline.facts), 1) if wordings.style.is_known else NOISE
    pool, repeats = Pool(), 0
    uses: dict[Point, list[int]] = {}
    taken = sum([pool.add(tokens) for tokens in chosen])
    turn = commands = 0
    while repeats < MAX_REPEATS + count // 2:
        spare = len(pool.candidates) - taken - count
        if spare >= 0 and spare >= min(pool.count_stiff(), MAX_SPARE):
            break
        # Where questions have run out, commands may still differ.
        is_stuck = repeats > 1 and "command" in styles and 3 * commands < count
        style = "command" if is_stuck else turns[turn % len(turns)]
        turn += 1
        try:
            tokens = wordings.by(Draw(wordings.style, rng, noise * (1 + repeats), uses), True, style == "command")
        except QueryError:  # other choices may still say all
            repeats += 1
            continue
        is_wanted = tokens[-1] not in ENDINGS or not STYLES_ENDING[str(tokens[-1])].isdisjoint(styles)
        repeats = 0 if is_wanted and pool.add(in_style(tokens, style, wordings.outline)) else repeats + 1
        commands += style == "command" and not repeats
    return pool.most_unlike(taken, count)
