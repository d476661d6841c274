"""Whether a name takes "the". The model never sees a name, so it writes a token that the name then decides."""

from collections.abc import Callable
from typing import Final

from cqg.english.nouns import article
from cqg.english.words import word_set

SOFT_THE: Final = "<the>"  # before a place, an institution or an event
PLURAL_THE: Final = "<them>"  # before a team or a people: "the Lakers", but "Arsenal"

_LAST = word_set(
    "Republic Kingdom Empire Islands Emirates Union Federation Territories Peninsula Ocean Sea River Gulf Canal Strait "
    "Desert Mountains Alps Basin Coast Region Area Netherlands Philippines Bahamas Maldives Gambia Caribbean Balkans "
    "Americas Isles Antilles Strip Sahel Zone War Wars Revolution Crusade Party Court Council Congress Senate "
    "Parliament Assembly Cabinet Ministry Department Commission Committee Organization Association Army Navy Force "
    "Forces Institute Museum Bridge Tower Series Bowl Cup Finals Final Championship Championships Olympics Games "
    "Tournament League Conference Division Award Awards Prize Medal Festival Tour Season season draft Draft election "
    "Company Corporation Bank Nations States Government government Bible Quran Administration Center Centre Orchestra"
)
_HEADS = word_set(
    "University Republic Kingdom Battle Siege Bank Court Council Department Ministry Order Gulf Isle Sea House Cabinet "
    "Parliament Assembly Government Church State Province District Museum Institute College School Academy Treaty "
    "Award Prize Commonwealth Federation Union Congress Senate Chamber Office Bay Strait Society League Book Diocese"
)
_COLLECTIVES = word_set("Sox Heat Jazz Magic Thunder Lightning Avalanche Wild Galaxy Tide team people")


def article_of_name(name: str) -> str:
    words = name.split(" ")
    if words[0] == "The" or len(words) == 1:
        return "the " if name in ("Netherlands", "Philippines", "Bahamas", "Caribbean", "Americas", "Balkans") else ""
    takes_one = (
        words[-1] in _LAST
        or words[0] == "United"
        or name in ("Middle East", "White House")
        or any(word in _HEADS and following in ("of", "for") for word, following in zip(words, words[1:]))
    )
    return "the " if takes_one else ""


def _article_of_group(name: str) -> str:
    last = name.rpartition(" ")[2]
    is_plural = last in _COLLECTIVES or (last != name and last.endswith("s") and not last.endswith(("us", "ss")))
    return "the " if is_plural and not name.startswith("The ") else article_of_name(name)


# By the token before a slot, what stands before the name.
ARTICLE_BEFORE: dict[str, Callable[[str], str]] = {
    SOFT_THE: article_of_name,
    PLURAL_THE: _article_of_group,
    "the": lambda name: "" if name.startswith("The ") else "the ",
    "a": lambda name: article(name) + " ",
}
