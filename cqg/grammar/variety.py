"""Further wordings of one tree, as unlike each other as its phrases and the styles allow."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice, pairwise

from cqg.english import ARTICLES, AUXILIARIES, FUNCTION_WORDS, PREPOSITIONS, stem
from cqg.grammar.style import Styled
from cqg.grammar.template import CASUAL_END, COMMAND_END, ENDINGS, MARKS, Tokens
from cqg.graph import QueryError

STYLES = ("question", "command", "casual", "keywords")
DEFAULT_STYLES = STYLES[:3]
DRAWS = 3  # at most, for each wording that is wanted; about twice as many different ones are enough
MIN_POOL = 6
TEMPERATURE = 1.0  # at which the style's preferences hardly count
NOT_KEYWORDS = ARTICLES | AUXILIARIES | MARKS | {"what", "which", "who", "'s", "that"}
FILLERS = frozenset(("thing", "things", "something", "named", "called", "name", "names", "whose", "among", "true"))
HAVING = frozenset(("has", "have", "with"))
STRANDING = AUXILIARIES | PREPOSITIONS  # after a preposition, these show that its object has moved away
LONG = 9  # tokens, past which a preposition at the end is far from its object
EXTRA_WORD, STIFF_WORD = 0.05, 0.25  # against a likeness from 0 to 1
Traits = frozenset[object]


def in_style(styled: Styled, style: str, temperature: float = 0.0) -> Tokens:
    """A tree that a style cannot word without loss gets a question."""
    tokens = styled.wording(temperature, is_loose=temperature > 0, is_command=style == "command")
    if style == "casual":
        is_contracted = tokens[0] in ("what", "who", "where", "when") and tokens[1] == "is"
        return *((tokens[0], "'s", *tokens[2:]) if is_contracted else tokens), CASUAL_END
    if (
        style == "keywords"
        and _is_one_relation(styled)
        and len(kept := [t for t in tokens if t not in NOT_KEYWORDS]) > 1
    ):
        return *kept, CASUAL_END
    return tokens


def _is_one_relation(styled: Styled) -> bool:
    nodes = [node for node in styled.outline.tree[1:] if node.relation.kind != "class"]
    return len(nodes) == 1 and bool(nodes[0].relation.kind) and not nodes[0].operator


def _traits(tokens: Tokens) -> Traits:
    """Content words count twice, since another verb teaches more than another question word."""
    words = [token for token in tokens if token not in MARKS and token not in ENDINGS and token != ","]
    content = [(word,) for word in words if type(word) is str and word not in FUNCTION_WORDS]
    return frozenset((*words, *content, *pairwise(("", *words))))


def stiffness(tokens: Tokens, fewest: int) -> float:
    """How much less likely a person is to write a wording, where the shortest has `fewest` tokens."""
    stems = [stem(token) for token in tokens if type(token) is str and token not in FUNCTION_WORDS]
    repeats = len(stems) - len(set(stems))
    fillers = sum(token in FILLERS for token in tokens)
    # "with the writer Ada", "has Ada as its writer"
    threes = zip(tokens, tokens[1:], tokens[2:])
    attributes = sum(
        one in HAVING and (two in ("the", "as") or (type(two) is int and three == "as")) for one, two, three in threes
    )
    words = [token for token in tokens if token not in ENDINGS]
    stranded = sum(one in PREPOSITIONS and two in STRANDING for one, two in pairwise(words))
    stranded += len(words) > LONG and words[-1] in PREPOSITIONS
    return EXTRA_WORD * max(len(tokens) - fewest - 2, 0) + STIFF_WORD * (repeats + fillers + attributes + stranded)


def most_natural(wordings: Sequence[Tokens]) -> list[int]:
    """The places of the wordings that are hardly stiffer than the least stiff one."""
    fewest = min(map(len, wordings))
    scores = [stiffness(tokens, fewest) for tokens in wordings]
    limit = min(scores) + STIFF_WORD - EXTRA_WORD
    return [at for at, score in enumerate(scores) if score < limit]


def further_wordings(styled: Styled, chosen: Sequence[Tokens], count: int, styles: Sequence[str]) -> Iterator[Tokens]:
    """Each is the draw that is least like the nearest of those before it, and least stiff."""
    # Most of what people ask is a question, whether or not they end it in a mark.
    turns = [style for style in styles for _ in range(1 if style in ("command", "keywords") else 3)]
    # The more a tree says, the more wordings it has, and the fewer odd choices one of them can bear.
    temperature = TEMPERATURE / max(len(styled.outline.facts), 1)
    pool = {_traits(tokens): tokens for tokens in chosen}
    for style in islice(cycle(turns), DRAWS * (count + 1)):
        with suppress(QueryError):  # other choices may still say all
            tokens = in_style(styled, style, temperature)
            pool[_traits(tokens)] = tokens
        if len(pool) >= max(2 * count, MIN_POOL):
            break
    fewest = min(map(len, pool.values()))
    stiff = {traits: stiffness(tokens, fewest) for traits, tokens in pool.items()}
    likeness = dict.fromkeys(pool, 0.0)
    latest, commands = list(map(_traits, chosen)), 0
    for _ in range(count):
        for taken in latest:
            likeness.pop(taken, None)
            for traits in likeness:
                shared = len(traits & taken)
                likeness[traits] = max(likeness[traits], shared / (len(traits) + len(taken) - shared))
        if not likeness:
            return
        # A command differs from any question, and would crowd them out.
        crowding = {own for own in likeness if pool[own][-1] == COMMAND_END} if 5 * commands >= count else set()
        latest = [min(likeness, key=lambda own: (own in crowding, likeness[own] + stiff[own]))]
        commands += pool[latest[0]][-1] == COMMAND_END
        yield pool[latest[0]]
