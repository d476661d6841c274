"""The patterns that belong to a relation, a mediator or a type: a schema's phrases, else drafts from the label."""

import re
import tomllib
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Final, NamedTuple

from cqg import english
from cqg.grammar.drafts import draft_phrases
from cqg.grammar.notation import BESIDE_ROLES, IDIOM, NOUN, ROLE, SCALE, STATEMENT, STIFF, Pattern, Spot, read_phrase
from cqg.grammar.statements import statement_patterns
from cqg.graph import Relation, Schema, dbpedia, wikidata
from cqg.graph.expressions import ATTRIBUTES

FOLDER: Final = Path(__file__).parent / "phrases"
ANY_MEDIATOR: Final = "*"  # the key of the adjuncts that all mediators share
SAME_AS, INVERSE = "-> ", "^"  # an entry that starts so only points to another, or to another's inverse
LAST_RESORT: Final = 6  # the cost of a label's drafts beside phrases
QUALIFIER: Final = "pq:"  # before a property's id, the key of its phrases as a qualifier
PLAIN_ROLES: Final = BESIDE_ROLES | {"s", "o", ""}
KEPT: Final = 1 << 14
WORD: Final = re.compile(r"\w[\w-]*")
ONLY_A_NOUN: Final = re.compile(r"([*%] )?(\{\w+\} )?= ")


class Entry(NamedTuple):
    """A relation's patterns, with the parent's role in them and the node's own."""

    patterns: tuple[Pattern, ...]
    parent_role: str
    node_role: str
    key: str = ""  # of its phrases; empty if it has only drafts


def read_phrase_files() -> Schema:
    """The default bundle's phrasebook: TOML files in which one entry may serve several predicates or types."""
    schema = Schema()
    stiff: dict[str, list[str]] = {}
    for path in sorted(FOLDER.glob("*.toml")):
        book = tomllib.loads(path.read_text(encoding="utf-8"))
        stiff |= book.pop("stiff", {})
        entries = book.pop("phrases", {}) | {keys: [SAME_AS + other] for keys, other in book.pop("same", {}).items()}
        phrases = {key: own for keys, own in entries.items() for key in keys.split(", ")}
        schema = schema.extended(Schema(**book, phrases=phrases))
    phrases = dict(schema.phrases)
    schema.phrases = phrases | {key: [*phrases[key], *(STIFF + own for own in texts)] for key, texts in stiff.items()}
    return schema


def role_in_mediator(relation: Relation, leads_in: bool) -> str:
    """The role of an edge's other end. It is "s" where the predicate leads into the mediator and has no inverse."""
    key = relation.predicate if relation.inverted == leads_in else relation.inverse
    return "o" if key.startswith(wikidata.VALUE) else re.split("[./#:]", key)[-1].lower() or "s"


def cased_words(texts: Iterable[str]) -> dict[str, str]:
    """The words that phrases write with capitals."""
    text = ROLE.sub("", " ".join([own for own in texts if not own.islower()]))
    words = [word for word in WORD.findall(text) if word != word.lower()] if not text.islower() else []
    return {word.lower(): word for word in words if word.lower() not in english.FUNCTION_WORDS}


def label_words(relation: Relation) -> english.Words:
    if relation.words:
        return tuple(english.tokenize(relation.words))
    return english.analyze(relation.reading).words if relation.label else ()


class Phrasebook:
    """`own_keys` are those of a user's phrases, which win over any other entry for the same relation."""

    def __init__(self, schema: Schema, own_keys: Collection[str] = ()) -> None:
        self.schema, self.own_keys = schema, frozenset(own_keys)
        self.patterns = lru_cache(KEPT)(self._patterns)
        self.of_relation = lru_cache(KEPT)(self._of_relation)
        self.of_mediator = lru_cache(KEPT)(self._of_mediator)
        self.of_statement = lru_cache(KEPT)(self._of_statement)
        self.casing = lru_cache(KEPT)(self._casing)
        # For each way in which a relation is used, a table of the patterns that fit.
        self.fitted: Callable[[Hashable], dict[Hashable, list[Pattern]]] = lru_cache(KEPT)(lambda outline: {})
        for key in own_keys:
            self.check(key)

    def _patterns(self, key: str) -> tuple[Pattern, ...]:
        texts = self.schema.phrases.get(key, ())
        return tuple(pattern for text in texts if not text.startswith(SAME_AS) for pattern in read_phrase(text))

    def check(self, key: str) -> None:
        """Raises ValueError for phrases that could never be used."""
        given: Mapping[str, object] = self.schema.phrases
        phrases = given[key]
        if not isinstance(phrases, list) or not all(isinstance(phrase, str) for phrase in phrases):
            raise ValueError(f"the phrases of {key} must be a list of texts")
        is_mediator = key == ANY_MEDIATOR or any(map(self.schema.is_mediator, (key, self.schema.facts(key).range)))
        for pattern in self.patterns(key):
            roles = {pattern.only, *pattern.spots} - {"", *(BESIDE_ROLES if pattern.mark == IDIOM else ())}
            if pattern.mark == NOUN and any(pattern.spots):
                raise ValueError(f"the noun {pattern.key!r} can hold only {{}}")
            if is_mediator or any(re.fullmatch(r"p\d+", role) for role in roles):
                continue
            if roles - {"s", "o"} or (len(roles) < 2 and pattern.mark not in (NOUN, SCALE)):
                raise ValueError(f"the phrase {pattern.key!r} needs just the roles {{s}} and {{o}}")

    def is_own(self, relation: Relation) -> bool:
        """Whether a user's phrases may have a say in its wording."""
        if not self.own_keys:
            return False
        property_ = wikidata.split_property(relation.predicate)[1]
        names = relation.predicate, relation.inverse, relation.label.lower(), property_, QUALIFIER + property_
        types = relation.parent_type, relation.node_type, relation.words.lower()
        return not self.own_keys.isdisjoint((*names, *types, self.find(relation)[0]))

    def of_class(self, words: str) -> tuple[Pattern, ...]:
        """The nouns for a class. A predicate may have the same words for its label."""
        return tuple(own for own in self.patterns(words.lower()) if own.mark == NOUN and not own.about)

    def find(self, relation: Relation, repeat: str = "") -> tuple[str, bool]:
        """The key of a relation's phrases, and whether they are its inverse's."""
        predicate = relation.predicate
        keys = [(predicate, False), (relation.inverse, True), (wikidata.split_property(predicate)[1], False)]
        if (iri := dbpedia.in_ontology(predicate)).startswith(dbpedia.ONTOLOGY):
            keys.append(("dbo:" + iri.removeprefix(dbpedia.ONTOLOGY), False))
        keys.append((relation.label.lower(), False))
        for key, is_inverse in sorted(keys, key=lambda entry: entry[0] not in self.own_keys):
            first = next(iter(self.schema.phrases.get(key, ())), "")
            if first.startswith(SAME_AS):
                key = first.removeprefix(SAME_AS)
                key, is_inverse = key.removeprefix(INVERSE), is_inverse != key.startswith(INVERSE)
            if key and any(not ONLY_A_NOUN.match(text) for text in self.schema.phrases.get(key + repeat, ())):
                return key + repeat, is_inverse
        return "", False

    def _of_relation(self, relation: Relation, by_inverse: bool = False) -> Entry:
        """With `by_inverse`, a relation that has no phrases is worded by its inverse's label."""
        roles = ("o", "s") if relation.inverted else ("s", "o")
        if relation.operator in ATTRIBUTES.values():
            return Entry(read_phrase(f"{{o}} is the {relation.operator} of {{s}}"), *roles)
        if wikidata.is_of_statement(relation.predicate):
            return Entry(_of_record(relation, self._qualifier_noun(relation)), *roles)
        key, is_inverse = self.find(relation, relation.operator) if relation.operator else ("", False)
        if not key and not any(map(self.schema.is_mediator, (relation.parent_type, relation.node_type))):
            key, is_inverse = self.find(relation)
        if not key:
            if by_inverse and relation.inverse_label:
                return Entry(_drafts(relation.inverse_label), *roles[::-1])
            return Entry(_drafts(relation.reading), *roles)
        patterns = tuple(pattern for pattern in self.patterns(key) if pattern.spots.keys() <= PLAIN_ROLES)
        # A phrase with a noun fits anywhere, so the label's own statements could never be needed.
        is_enough = (
            any(
                own.noun
                and own.about == "o"
                and not (own.only or own.is_loose or own.is_stiff)
                and _takes_anything(own)
                for own in patterns
            )
            and not is_inverse
        )
        drafts = () if is_enough or key[-1] in "*+?" else _last_resorts(relation.reading, is_inverse)
        return Entry(patterns + drafts, *(roles[::-1] if is_inverse else roles), key)

    def _of_mediator(self, entering: Relation | None, leaving: tuple[Relation, ...]) -> tuple[Pattern, ...]:
        """Those of the predicates that lead into it come before those of its type."""
        into = [own.predicate for own in leaving if own.inverted]
        types = [own.parent_type for own in leaving]
        if entering:
            into, types = into if entering.inverted else [entering.predicate, *into], [entering.node_type, *types]
        found = [pattern for key in dict.fromkeys(into + types) for pattern in self.patterns(key)]
        return (*found, *self.patterns(ANY_MEDIATOR)) if found else ()

    def _of_statement(self, claim: Relation, roles: tuple[str, ...], asked: Relation | None) -> tuple[Pattern, ...]:
        """Of a Wikidata statement with the property of `claim` and qualifiers in `roles`. One may be `asked`."""
        key, is_inverse = self.find(claim)
        own = self.patterns(key) + _last_resorts(claim.label, False) if key and not is_inverse else _drafts(claim.label)
        qualifiers = {role: self.patterns(QUALIFIER + role.upper()) for role in roles}
        if not asked:
            return statement_patterns(own, qualifiers, "", ())
        role = role_in_mediator(asked, leads_in=asked.is_mediator)
        return statement_patterns(own, qualifiers, role, self._qualifier_noun(asked))

    def _qualifier_noun(self, relation: Relation) -> english.Words:
        """Some labels are no nouns: "elected in"."""
        space, property_ = wikidata.split_property(relation.predicate)
        patterns = self.patterns(QUALIFIER + property_) if space not in (wikidata.CLAIM, wikidata.VALUE) else ()
        nouns = [own for own in patterns if own.mark == NOUN and not own.about]
        return tuple(map(str, nouns[0].words)) if nouns else english.plain_words(relation.label)

    def _casing(self, relation: Relation) -> dict[str, str]:
        """The capitals that a question about a relation keeps: acronyms, and names within a phrase or label."""
        shared = QUALIFIER + wikidata.split_property(relation.predicate)[1]
        keys = (self.find(relation)[0], shared, relation.parent_type, relation.node_type, relation.words.lower())
        casing = cased_words(
            text for key in keys for text in self.schema.phrases.get(key, ()) if not text.startswith(SAME_AS)
        )
        for label in (relation.label, relation.words if relation.kind != "function" else "", relation.inverse_label):
            words = label.replace(",", " ").replace("(", " ").replace(")", " ").split()
            # Wikidata and YAGO give capitals only to names. Elsewhere a title or a first word has them too.
            is_exact = relation.kind in ("wording", "class") or relation.predicate.startswith(wikidata.SITE)
            is_title = all(word[0].isupper() or len(word) < 4 for word in words)
            for at, word in enumerate(words):
                is_name = (is_exact and (len(words) > 1 or relation.kind != "wording")) or (at > 0 and not is_title)
                if word != word.lower() and (is_name or word[1:] != word[1:].lower()):
                    casing[word.lower()] = word
        casing = {word + "s": cased + "s" for word, cased in casing.items() if len(word) > 1} | casing
        return {word: cased for word, cased in casing.items() if word not in english.FUNCTION_WORDS}


def _takes_anything(pattern: Pattern) -> bool:
    return all(spot.takes == "anything" for spot in pattern.spots.values())


@lru_cache(KEPT)
def _drafts(label: str) -> tuple[Pattern, ...]:
    patterns = tuple(pattern for text in draft_phrases(label) for pattern in read_phrase(text))
    is_usable = any(own.mark == STATEMENT and not own.only and _takes_anything(own) for own in patterns)
    words = english.plain_words(label)
    linked: tuple[str | Spot, ...] = (Spot("s"), "is", "linked", "as", *words, "to", Spot("o"))
    return patterns if is_usable else (*patterns, patterns[0].as_statement(linked, LAST_RESORT))


def _last_resorts(label: str, is_inverse: bool) -> tuple[Pattern, ...]:
    """A label's statements, for where no phrase fits. With `is_inverse`, their roles are swapped."""
    swap = {"s": "o", "o": "s"} if is_inverse else {}

    def turned(pattern: Pattern) -> Pattern:
        words = [
            Spot(swap.get(w.role, w.role), w.preposition, w.takes) if isinstance(w, Spot) else w for w in pattern.words
        ]
        own = pattern.reworded(tuple(words), LAST_RESORT)
        own.about, own.only = swap.get(own.about, own.about), swap.get(own.only, own.only)
        return own

    return tuple(turned(pattern) for pattern in _drafts(label) if pattern.mark == STATEMENT)


def _of_record(relation: Relation, words: english.Words) -> tuple[Pattern, ...]:
    """For a statement that is too entangled to be said as one fact, and so is a thing of its own."""
    space = wikidata.split_property(relation.predicate)[0]
    noun = (*words, "record") if space == wikidata.CLAIM else ("value",) if space == wikidata.VALUE else words
    (pattern,) = read_phrase("{o} is the part of {s}")
    pattern = pattern.reworded((Spot("o"), "is", "the", *noun, "of", Spot("s")))
    pattern.noun = noun
    return (pattern,)
