"""The regular endings. The table holds only what these rules get wrong."""

VOWELS = "aeiou"


def _ends_in_consonant_y(word: str) -> bool:
    return len(word) > 1 and word[-1] == "y" and word[-2] not in VOWELS


def add_s(word: str) -> str:
    if _ends_in_consonant_y(word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def add_ed(word: str, doubles: bool = False) -> str:
    if doubles:
        return word + word[-1] + "ed"
    if _ends_in_consonant_y(word):
        return word[:-1] + "ied"
    return word.removesuffix("e") + "ed"


def add_ing(word: str, doubles: bool = False) -> str:
    if doubles:
        return word + word[-1] + "ing"
    if word.endswith("ie"):
        return word[:-2] + "ying"
    if word.endswith(("ee", "oe", "ye")):
        return word + "ing"
    return word.removesuffix("e") + "ing"


def possible_bases(word: str) -> list[str]:
    """Every word to which an ending could have been added to give this one. The table tells which is real."""
    if word.endswith("s"):
        return [word[:-1], word[:-2], word[:-3] + "y"]
    if word.endswith("ed"):
        return [word[:-1], word[:-2], word[:-3], word[:-3] + "y"]
    if word.endswith("ing"):
        return [word[:-3] + "e", word[:-3], word[:-4], word[:-4] + "ie"]
    return []


def remove_s(word: str) -> str:
    """The best guess for a word that the table lacks."""
    if (
        len(word) < 4
        or not word.endswith("s")
        or word.endswith(("ss", "us", "is", "ics", "ias", "'s", "species", "series"))
    ):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    return word[:-1]


def remove_ending(word: str, ending: str) -> str:
    """The best guess at the base of a verb in "ed" or "ing" that the table lacks."""
    rest = word.removesuffix(ending)
    if ending == "ed" and rest.endswith("i"):
        return rest[:-1] + "y"
    if rest[-1] == rest[-2] and rest[-1] in "bgmnprt":
        return rest[:-1]
    if rest.endswith(("at", "iz", "is", "ys", "yz", "od", "ur", "ut", "bl", "pl", "c", "g", "u", "v")):
        return rest + "e"
    return rest
