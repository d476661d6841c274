"""Slips that the model has picked up from questions typed into a search box."""

from cqg.wording.english import AUXILIARIES, GENDERED, PARTICIPLES
from cqg.wording.lexicon import GENERAL
from cqg.wording.template import Token, Tokens

PEOPLE = GENDERED["male"] | GENDERED["female"]
BEFORE_A_NOUN_PHRASE = ("is", "are", "was", "were", "of")


def has_slip(tokens: Tokens) -> bool:
    if tokens[-1] in ("name", "names") and not PEOPLE.isdisjoint(tokens[-2:]):  # "X's brother names"
        return True
    if "when" in tokens[1:-1] and tokens[-1] == "died":  # an event that the query does not have
        return True
    if tokens[0] == "how many" and AUXILIARIES.isdisjoint(tokens) and "by" in tokens:
        return True  # "how many films directed by X"
    for before, slot, after in zip(tokens, tokens[1:], tokens[2:]):
        if isinstance(slot, int) and (before == "do" or (before in ("did", "does") and _is_past(after))):
            return True  # "do France speak", "did X wrote"
    if len(tokens) < 3 or not isinstance(tokens[-2], int) or tokens[-3] not in BEFORE_A_NOUN_PHRASE:
        return False
    last = str(tokens[-1])  # "who is X parents"
    return (
        last not in GENERAL
        and not _is_past(last)
        and not last.endswith("ing")
        and tokens[0] in ("who", "what")
        and tokens[1] in AUXILIARIES
    )


def _is_past(token: Token) -> bool:
    return (
        isinstance(token, str)
        and token not in ("set", "run", "need", "found")
        and (token in PARTICIPLES or token.endswith("ed"))
    )
