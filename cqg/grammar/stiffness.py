"""How much less likely a person is to write one wording of a tree than another."""

from collections.abc import Sequence
from typing import Final

from cqg.english import AUXILIARIES, FUNCTION_WORDS, PREPOSITIONS, is_participle, stem, word_set
from cqg.grammar.plan.nouns import BROAD_NOUNS
from cqg.grammar.template import SILENT, Token, Tokens

FILLERS: Final = word_set("thing things something named called name names among true")
FORMAL: Final = word_set("earlier later prior higher lower smaller larger count")  # each has a plainer word
RELATIVES: Final = word_set("that where whose who when")
HAVING: Final = word_set("has have with")
BEING: Final = word_set("is are was were")
STRANDING: Final = AUXILIARIES | PREPOSITIONS  # after a preposition, these show that its object has moved away
LONG: Final = 9  # tokens, past which a preposition at the end is far from its object
# These are weighed against a likeness from 0 to 1.
EXTRA_WORD: Final = 0.05
FAULT: Final = 0.4
HARDLY_STIFFER: Final = 0.2
# By what is chosen, the options that readers find stiffer than their rivals, and by how much.
HANDICAPS: Final = {
    "article": {"a": 1.0},
    "link": {"modify": 0.6, "head": 0.3, "after": 1.0},
    "command": {"give me": 0.8, "tell me": 0.8, "name": 0.4, "count the": 0.4},
    "superlative": {"largest": 1.0, "smallest": 0.6},
    "relative": {"whose": 0.4},
    "inner relative": {"whose": 0.4},
}
BROAD_HANDICAP: Final = 4.0  # of "place", where the style knows that people say "country"
BROAD: Final = frozenset([noun for (noun,) in BROAD_NOUNS]) | {"member"}


def _is_fault(word: str, second: Token, third: Token) -> bool:
    """Whether a stiff turn of phrase starts at `word`."""
    if word in FILLERS or word in FORMAL:
        return True
    if word in HAVING:  # "with the writer Ada", "has Ada as its writer"
        return second == "the" or (isinstance(second, int) and third == "as")
    if word in PREPOSITIONS:
        return second in STRANDING
    if word == "and":  # "is by Ada and is from 1990", "that Ada wrote and that Bo read"
        return second in AUXILIARIES or second in RELATIVES
    if word == "that" or word == "who":  # "that is by Ada"
        return second in BEING and isinstance(third, str) and (third in PREPOSITIONS or is_participle(third))
    return (word == "a" or word == "an") and third == "that"  # people say "the"


def count_faults(tokens: Tokens) -> int:
    words = [token for token in tokens if token not in SILENT]
    count = int(len(words) > LONG and words[-1] in PREPOSITIONS)
    words += ["", ""]
    stems: set[str] = set()
    for at in range(len(words) - 2):
        word = words[at]
        if isinstance(word, str):
            count += _is_fault(word, words[at + 1], words[at + 2])
            if word not in FUNCTION_WORDS:  # a word should come once
                own = stem(word)
                count += own in stems
                stems.add(own)
    return count


def stiffness(tokens: Tokens, faults: int, fewest: int) -> float:
    """Where the shortest wording has `fewest` tokens."""
    return FAULT * faults + EXTRA_WORD * max(len(tokens) - fewest - 2, 0)


def most_natural(wordings: Sequence[Tokens]) -> list[int]:
    """The places of the wordings that are hardly stiffer than the least stiff one."""
    fewest = min([len(tokens) for tokens in wordings])
    scores = [stiffness(tokens, count_faults(tokens), fewest) for tokens in wordings]
    limit = min(scores) + HARDLY_STIFFER
    return [at for at, score in enumerate(scores) if score < limit]
