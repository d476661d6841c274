"""Which words a shape's question must hold, and which it may."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from cqg.graph import Relation, Shape
from cqg.graph.shape import type_words
from cqg.wording import english
from cqg.wording.english import FUNCTION_WORDS, WH_WORDS
from cqg.wording.operators import RESERVED, YES_OR_NO, holds_time, operator_words
from cqg.wording.template import MARKS

Words = frozenset[str]
SUPERLATIVES = ("max", "min")
RELATIONS_KEPT = 1 << 16
GENERAL = FUNCTION_WORDS | MARKS  # may stand in any question


class Requirement(NamedTuple):
    row: int
    words: Words  # one of them says it


class Rules(NamedTuple):
    required: list[Requirement]
    allowed: list[Words]


class _RowRules(NamedTuple):
    required: tuple[Words, ...]
    allowed: Words


@lru_cache(RELATIONS_KEPT)
def entry_key(relation: Relation) -> str:
    """What a row is filed under. Both spellings of a relation that has an inverse are filed together."""
    if relation.words:
        return f"{relation.kind} {relation.words.lower()}"
    if not relation.labels:
        return ""
    if relation.inverted and relation.inverse:
        return f"{relation.inverse} {relation.inverse_label.lower()}"
    return f"{'^' * relation.inverted}{relation.predicate} {relation.labels[0].lower()}"


def phrased_key(relation: Relation, has_children: bool) -> str:
    return entry_key(relation) + " >" * has_children


def is_measure(relation: Relation) -> bool:
    """A mediator that many predicates share, such as a dated number: only the way into it says anything."""
    return relation.is_mediator and not relation.inverted and not relation.inverse


def says_nothing(relation: Relation, parent: Relation) -> bool:
    """Any other mediator is said through the relations that leave it."""
    return not is_measure(relation) if relation.is_mediator else is_measure(parent)


def implicit_key(relation: Relation, parent: Relation, is_ranked: bool) -> str:
    """The uses of a relation that might need no word: "a film with X", "the latest film". Empty for any other."""
    if holds_time(relation):
        return f"{entry_key(relation)} ranked" if is_ranked else ""
    return entry_key(relation) if relation.kind == "entity" or (parent.is_mediator and not relation.kind) else ""


def label_words(relation: Relation) -> tuple[str, ...]:
    if relation.words:
        return tuple(english.tokenize(relation.words))
    return english.analyze(relation.labels[0])[1] if relation.labels else ()


def content_words(words: Iterable[str]) -> list[str]:
    return [word for word in words if word not in FUNCTION_WORDS and word != "or" and word[0].isalnum()]


@dataclass
class Lexicon:
    """Learned from training questions by `cqg.data.lexicon`. A relation without cues is said by its label."""

    words: list[str] = field(default_factory=list)  # all that the decoder can write
    cues: dict[str, list[str]] = field(default_factory=dict)  # by entry key: words that say the relation
    implicit: list[str] = field(default_factory=list)  # relations that a preposition or a compound says
    related: dict[str, list[str]] = field(default_factory=dict)  # by entry key or type: words that go with it
    familiar: list[str] = field(default_factory=list)  # relations in their places: see familiarity.py
    phrased: dict[str, list[str]] = field(default_factory=dict)  # as `cues`, but from the phrasebook, and so complete

    def __post_init__(self) -> None:
        self.is_familiar = frozenset(self.familiar).__contains__
        self.is_exact = bool(self.phrased) and not self.cues  # its model has learned from the grammar alone
        self._general = GENERAL.union(self.related.get("", ()))
        self._implicit = frozenset(self.implicit)
        self._row = lru_cache(RELATIONS_KEPT)(self._row_rules)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        by_stem: dict[str, list[str]] = {}
        for word in self.words:
            if word not in RESERVED:
                by_stem.setdefault(english.stem(word), []).append(word)
        return by_stem

    def extended(self, other: "Lexicon") -> "Lexicon":
        def merged(old: dict[str, list[str]], new: dict[str, list[str]]) -> dict[str, list[str]]:
            return old | {key: sorted({*old.get(key, ()), *words}) for key, words in new.items()}

        implicit, familiar = sorted({*self.implicit, *other.implicit}), sorted({*self.familiar, *other.familiar})
        cues, related = merged(self.cues, other.cues), merged(self.related, other.related)
        return Lexicon(other.words, cues, implicit, related, familiar, self.phrased | other.phrased)

    def knows(self, relation: Relation) -> bool:
        return entry_key(relation) in self.cues or self.has_phrases(relation)

    def has_phrases(self, relation: Relation) -> bool:
        return bool(self.phrased) and any(phrased_key(relation, own) in self.phrased for own in (False, True))

    def rules(self, shape: Shape, relations: list[Relation]) -> Rules:
        opening = relations[1].operator
        required = [] if opening == "count" else [Requirement(0, YES_OR_NO if opening == "ask" else WH_WORDS)]
        allowed = [self._general]
        below = {row[0]: row[1] for row in shape}
        for row in range(1, len(shape)):
            relation, parent = relations[row], shape[row][0]
            own = self._row(relation, relations[parent], below.get(row) in SUPERLATIVES, row in below)
            allowed.append(own.allowed)
            if relation.kind == "class" and not self.is_exact and _is_implied(relation, parent, shape, relations):
                continue
            for words in own.required:
                # One word may serve two siblings ("borders A and B"), but not a relation and its repetition below.
                earlier = [other.row for other in required if other.words == words]
                is_repeat = (
                    not relation.labels
                    and relation.operator != "one of"
                    or parent in earlier
                    or shape[parent][0] in earlier
                )
                if (
                    not earlier
                    or (is_repeat and not relations[parent].is_mediator)
                    or (shape[parent][0] in earlier and relation.labels)
                ):
                    required.append(Requirement(row, words))
        return Rules(required, allowed)

    def forms(self, word: str) -> set[str]:
        """A model that has learned from the grammar copies a label as it is."""
        akin = self._by_stem.get(english.stem(word), ()) if not self.is_exact else ()
        return {word, english.singular(word), english.plural(word), *akin}

    def own_cues(self, relation: Relation) -> set[str]:
        if relation.words.lower() in english.GENDERED:
            return set(english.GENDERED[relation.words.lower()])
        labels = (*label_words(relation), *english.tokenize(relation.inverse_label))
        types = {english.singular(w) for t in (relation.parent_type, relation.node_type) for w in type_words(t).split()}
        content = content_words(labels)
        # "Film" does not say "film cinematography", unless the label has nothing else.
        telling = [word for word in content if relation.words or english.singular(word) not in types] or content
        phrased = [word for own in (False, True) for word in self.phrased.get(phrased_key(relation, own), ())]
        return {form for word in telling for form in self.forms(word)}.union(
            self.cues.get(entry_key(relation), ()), phrased
        )

    def _row_rules(self, relation: Relation, parent: Relation, is_ranked: bool, has_children: bool) -> _RowRules:
        key, operator = entry_key(relation), operator_words(relation, parent)
        if not key:
            return _RowRules(
                (frozenset(operator),) if operator else (), frozenset(operator) | ({"and"} if operator else {"during"})
            )
        related = [
            word
            for name in (key, relation.parent_type, relation.node_type)
            if name
            for word in self.related.get(name, ())
        ]
        if key not in self.cues and self.has_phrases(relation):
            telling = self.phrased.get(phrased_key(relation, has_children))
            gendered = english.GENDERED.get(relation.words.lower(), frozenset())
            return _RowRules((frozenset(telling or gendered),) * bool(telling or gendered), frozenset(related))
        cues = self.own_cues(relation)
        nouns = [
            *label_words(relation),
            *type_words(relation.parent_type).split(),
            *type_words(relation.node_type).split(),
        ]
        # People do write "died" for a date of birth, often enough for it to look like a cue.
        label = label_words(relation)
        opposite = {word for own in label for word in english.OPPOSITES.get(own, ())} - set(label)
        cues, allowed = cues - opposite, frozenset(cues.union(related, *map(self.forms, nouns)) - opposite)
        if says_nothing(relation, parent) and (has_children or not relation.is_mediator) and not relation.words:
            return _RowRules((), allowed)
        if implicit_key(relation, parent, is_ranked) in self._implicit:
            return _RowRules((), allowed)
        if key in self.cues or (parent.is_mediator and self.knows(parent)):
            if parent.is_mediator and not relation.words:
                cues |= self.own_cues(parent)
            qualifiers = [frozenset({word}) for word in label[:-1] if word in english.QUALIFIERS]
            return _RowRules((frozenset(cues), *qualifiers) if cues else (), allowed)
        words = content_words(label_words(relation)) or label_words(relation)
        if parent.is_mediator or relation.inverse_label:
            return _RowRules(
                (frozenset(cues | set(words) | (self.own_cues(parent) if parent.is_mediator else set())),), allowed
            )
        return _RowRules(tuple(frozenset(self.forms(word)) for word in dict.fromkeys(words)), allowed)


def _is_implied(class_: Relation, node: int, shape: Shape, relations: list[Relation]) -> bool:
    """Whether the schema gives the node this class anyway."""
    types = [
        relations[node].node_type,
        *(relations[row].parent_type for row in range(len(shape)) if shape[row][0] == node),
    ]
    return class_.words in map(type_words, types) and len(shape) > 2
