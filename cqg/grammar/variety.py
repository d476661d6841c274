"""Further wordings of one tree, as unlike each other as its phrases and the styles allow."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice, pairwise

from cqg.english import ARTICLES, AUXILIARIES, FUNCTION_WORDS
from cqg.grammar.style import Styled
from cqg.grammar.template import CASUAL_END, COMMAND_END, ENDINGS, MARKS, Tokens

STYLES = ("question", "command", "casual", "keywords")
DEFAULT_STYLES = STYLES[:3]
DRAWS = 3  # for each wording that is wanted
TEMPERATURE = 1.0  # at which the style's preferences hardly count
NOT_KEYWORDS = ARTICLES | AUXILIARIES | MARKS | {"what", "which", "who", "'s", "that"}
VAGUE_NOUNS = frozenset(("thing", "things"))  # a wording that needs one comes last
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


def further_wordings(styled: Styled, chosen: Sequence[Tokens], count: int, styles: Sequence[str]) -> Iterator[Tokens]:
    """Each is the draw that is least like the nearest of those before it."""
    # Most of what people ask is a question, whether or not they end it in a mark.
    turns = [style for style in styles for _ in range(1 if style in ("command", "keywords") else 3)]
    draws = (in_style(styled, style, TEMPERATURE) for style in islice(cycle(turns), DRAWS * (count + 1)))
    pool = {_traits(tokens): tokens for tokens in draws}
    likeness = dict.fromkeys(pool, 0.0)
    vague = {traits for traits in pool if not VAGUE_NOUNS.isdisjoint(traits)}
    latest, commands = list(map(_traits, chosen)), 0
    for _ in range(count):
        for taken in latest:
            likeness.pop(taken, None)
            for traits in likeness:
                likeness[traits] = max(likeness[traits], len(traits & taken) / len(traits | taken))
        if not likeness:
            return
        # A command differs from any question, and would crowd them out.
        has_enough = 5 * commands >= count
        unwanted = {own for own in likeness if own in vague or (has_enough and pool[own][-1] == COMMAND_END)}
        latest = [min(likeness, key=lambda own: (own in unwanted, likeness[own]))]
        commands += pool[latest[0]][-1] == COMMAND_END
        yield pool[latest[0]]
