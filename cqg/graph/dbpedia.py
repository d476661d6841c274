"""DBpedia's conventions, and those of YAGO's classes in it."""

import re

SITE = "http://dbpedia.org/"
ONTOLOGY, PROPERTY, YAGO = SITE + "ontology/", SITE + "property/", SITE + "class/yago/"
# Category names are in title case, so only these endings and the words after a preposition show a proper name.
NATIONALITY = re.compile(r"(ian|[^m]an|erman|ish|ese|ch|ss|ek|ic|qi|ni|li|ai)$")
LINKING_WORDS = frozenset(("of", "in", "from", "by", "at", "on", "to", "for", "and", "the", "with"))


def in_ontology(iri: str) -> str:
    """dbp:owner and dbo:owner are one relation."""
    return ONTOLOGY + iri.removeprefix(PROPERTY) if iri.startswith(PROPERTY) else iri


def entity_name(local: str) -> str:
    return local.removeprefix("Category:").replace("_", " ")


def yago_class(words: list[str]) -> str:
    """Composer109947232 is "composer", and WikicatLakesOfFinland "lakes of Finland"."""
    words = [word for word in words if word != "Wikicat" and not re.fullmatch(r"1\d{8}", word)] or words
    head = next((at for at, word in enumerate(words) if word.lower() in LINKING_WORDS), len(words)) - 1
    is_name = [
        word.lower() not in LINKING_WORDS and (at > head or (at < head and bool(NATIONALITY.search(word))))
        for at, word in enumerate(words)
    ]
    return " ".join(word if keeps or word.isupper() else word.lower() for word, keeps in zip(words, is_name))
