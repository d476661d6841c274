"""Which words a shape's question must hold, and which it may."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Final, NamedTuple

from cqg import english
from cqg.english import FUNCTION_WORDS, WH_WORDS
from cqg.grammar.operators import RESERVED, YES_OR_NO, operator_words
from cqg.grammar.phrasebook import label_words
from cqg.grammar.signatures import entry_key
from cqg.grammar.template import MARKS
from cqg.graph import Node, Relation
from cqg.graph.shape import type_words

Words = frozenset[str]
SUPERLATIVES: Final = ("max", "min")
RELATIONS_KEPT: Final = 1 << 16
GENERAL: Final = FUNCTION_WORDS | MARKS  # may stand in any question


class Rules(NamedTuple):
    required: list[Words]  # one word of each set; a set that is listed twice needs two
    allowed: list[Words]


class _RowRules(NamedTuple):
    required: tuple[Words, ...]
    allowed: Words


def phrased_key(relation: Relation, has_children: bool) -> str:
    return f"{entry_key(relation)} >" if has_children else entry_key(relation)


def is_measure(relation: Relation) -> bool:
    """A mediator that many predicates share, such as a dated number: only the way into it says anything."""
    return relation.is_mediator and not relation.inverted and not relation.inverse


def says_nothing(relation: Relation, parent: Relation) -> bool:
    """Any other mediator is said through the relations that leave it."""
    return not is_measure(relation) if relation.is_mediator else is_measure(parent)


def implicit_key(relation: Relation, parent: Relation, is_ranked: bool) -> str:
    """The uses of a relation that might need no word: "a film with X", "the latest film". Empty for any other."""
    if relation.is_time:
        return f"{entry_key(relation)} ranked" if is_ranked else ""
    return entry_key(relation) if relation.kind == "entity" or (parent.is_mediator and not relation.kind) else ""


def content_words(words: Iterable[str]) -> list[str]:
    return [word for word in words if word not in FUNCTION_WORDS and word != "or" and word[0].isalnum()]


@dataclass
class Lexicon:
    """Learned from training questions by `cqg.data.lexicon`. A relation without cues is said by its label."""

    words: list[str] = field(default_factory=list)  # all that the decoder can write
    cues: dict[str, list[str]] = field(default_factory=dict)  # by entry key: words that say the relation
    implicit: list[str] = field(default_factory=list)  # relations that a preposition or a compound says
    related: Mapping[str, list[str]] = field(default_factory=dict)  # by entry key or type: words that go with it
    familiar: Collection[str] = field(default_factory=list)  # relations in their places: see familiarity.py
    phrased: Mapping[str, list[str]] = field(default_factory=dict)  # as `cues`, but from phrases, and so complete

    def __post_init__(self) -> None:
        self.familiar = frozenset(self.familiar) if isinstance(self.familiar, list) else self.familiar
        self._has_phrases = bool(self.phrased)
        self.is_exact = self._has_phrases and not self.cues  # its model has learned from the grammar alone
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

    def to_dict(self) -> dict[str, Any]:
        tables = {"related": dict(self.related), "familiar": sorted(self.familiar), "phrased": dict(self.phrased)}
        return {"words": self.words, "cues": self.cues, "implicit": self.implicit, **tables}

    def is_familiar(self, contexts: list[str]) -> bool:
        return all(context in self.familiar for context in contexts)

    def extended(self, other: "Lexicon") -> "Lexicon":
        def merged(old: Mapping[str, list[str]], new: Mapping[str, list[str]]) -> dict[str, list[str]]:
            return dict(old) | {key: sorted({*old.get(key, ()), *words}) for key, words in new.items()}

        implicit, familiar = sorted({*self.implicit, *other.implicit}), sorted({*self.familiar, *other.familiar})
        cues, related = merged(self.cues, other.cues), merged(self.related, other.related)
        return Lexicon(other.words, cues, implicit, related, familiar, {**self.phrased, **other.phrased})

    def is_from_people(self, relation: Relation) -> bool:
        return entry_key(relation) in self.cues

    def knows(self, relation: Relation) -> bool:
        return self.is_from_people(relation) or self.has_phrases(relation)

    def has_phrases(self, relation: Relation) -> bool:
        return self._has_phrases and any(phrased_key(relation, own) in self.phrased for own in (False, True))

    def rules(self, tree: list[Node]) -> Rules:
        opening = tree[1].operator
        required = [] if opening == "count" else [YES_OR_NO if opening == "ask" else WH_WORDS]
        allowed = [self._general]
        said_for: dict[Words, list[Node]] = {}
        for node in tree[1:]:
            relation, parent, children = node.relation, node.parent, node.children
            is_ranked = bool(children) and children[-1].operator in SUPERLATIVES
            own = self._row(relation, parent.relation, is_ranked, bool(children))
            allowed.append(own.allowed)
            if relation.kind == "class" and not self.is_exact and _is_implied(node) and len(tree) > 2:
                continue
            for words in own.required:
                if words not in said_for or _needs_its_own_word(node, said_for[words]):
                    said_for.setdefault(words, []).append(node)
                    required.append(words)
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
        key, operator = entry_key(relation), operator_words(relation, parent.is_time)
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
            needed = frozenset(telling or gendered)
            return _RowRules((needed,) if needed else (), frozenset(related))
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


def _needs_its_own_word(node: Node, earlier: list[Node]) -> bool:
    """One word may serve two siblings ("borders A and B"), but not a relation and its repetition below."""
    parent, has_label = node.parent, bool(node.relation.label)
    if has_label and parent.parent in earlier:
        return True
    is_repeat = (not has_label and node.operator != "one of") or parent in earlier or parent.parent in earlier
    return is_repeat and not parent.relation.is_mediator


def _is_implied(class_: Node) -> bool:
    """Whether the schema gives the node this class anyway."""
    node = class_.parent
    types = [node.relation.node_type, *(child.relation.parent_type for child in node.children)]
    return class_.relation.words in map(type_words, types)
