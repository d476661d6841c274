"""Further wordings of one tree, as unlike each other as its phrases and the styles allow."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice, pairwise

from cqg.english import ARTICLES, AUXILIARIES, FUNCTION_WORDS, stem
from cqg.grammar.style import Styled
from cqg.grammar.template import CASUAL_END, COMMAND_END, ENDINGS, MARKS, Tokens
from cqg.graph import QueryError

STYLES = ("question", "command", "casual", "keywords")
DEFAULT_STYLES = STYLES[:3]
DRAWS = 3  # at most, for each wording that is wanted; about twice as many different ones are enough
MIN_POOL = 6
TEMPERATURE = 1.0  # at which the style's preferences hardly count
NOT_KEYWORDS = ARTICLES | AUXILIARIES | MARKS | {"what", "which", "who", "'s", "that"}
FILLERS = frozenset(("thing", "things", "something", "named", "called", "name", "names", "whose"))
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


def _stiffness(tokens: Tokens, fewest: int) -> float:
    """How much less likely a person is to write a wording, where the shortest has `fewest` tokens."""
    stems = [stem(token) for token in tokens if type(token) is str and token not in FUNCTION_WORDS]
    repeats = len(stems) - len(set(stems))
    fillers = sum(token in FILLERS for token in tokens)
    return EXTRA_WORD * max(len(tokens) - fewest - 2, 0) + STIFF_WORD * (repeats + fillers)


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
    stiffness = {traits: _stiffness(tokens, fewest) for traits, tokens in pool.items()}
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
        latest = [min(likeness, key=lambda own: (own in crowding, likeness[own] + stiffness[own]))]
        commands += pool[latest[0]][-1] == COMMAND_END
        yield pool[latest[0]]
