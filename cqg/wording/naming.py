"""The nouns, names and labels by which the grammar speaks of a shape's rows."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from cqg.graph import Relation, Shape
from cqg.graph.query_graph import AGGREGATES, FUNCTIONS
from cqg.graph.shape import type_words
from cqg.wording import english
from cqg.wording.articles import PLURAL_THE, SOFT_THE, article_of_name
from cqg.wording.clause import joined
from cqg.wording.english import LabelForm
from cqg.wording.phrasebook import NOUN, Pattern, Phrasebook
from cqg.wording.template import QUOTE, Tokens
from cqg.wording.ties import Ties

DERIVED = (*AGGREGATES.values(), *FUNCTIONS.values())
VAGUE_TYPES = ("topic", "object", "type", "influence node")
PERSON = ("person",)
BROAD_NOUNS = (PERSON, ("place",), ("location",), ("area",), ("organization",))
Noun = tuple[str, ...]
# Given a row, what is being chosen for it, and the options: the index of one. Any of them is right.
Chooser: TypeAlias = Callable[[int, str, Sequence[str]], int]
Option = TypeVar("Option")


class Naming(Ties):
    def __init__(self, shape: Shape, relations: list[Relation], phrasebook: Phrasebook) -> None:
        super().__init__(shape, relations, phrasebook)
        self.chooser: Chooser | None = None
        first = relations[1]
        # The node that the question asks for, or counts.
        self.asked = int(len(self.children[0]) == 1 and first.operator == "count" and first.inverted)
        self._nouns: dict[int, list[Noun]] = {}
        self.phrases: dict[int, Tokens] = {}  # of the question that is being written
        self.roles = {part: (tie, role) for tie in self.ties.values() for role, part in tie.parts.items()}

    def choose(self, row: int, what: str, *options: str) -> str:
        return options[self.chooser(row, what, options) if self.chooser and len(options) > 1 else 0]

    def pick(self, row: int, what: str, options: dict[str, Option]) -> Option:
        return options[self.choose(row, what, *options)]

    def is_named(self, row: int) -> bool:
        return bool(self.relations[row].kind) or self.shape[row][5] >= 0

    def classes(self, row: int) -> list[int]:
        """The class that serves as the row's noun. An alternative or a negation has no noun."""
        relation = self.relations[row]
        if relation.kind or relation.operator in ("or", "not") or self.shape[row][5] >= 0:
            return []
        return [child for child in self.children[row] if self.relations[child].kind == "class"][:1]

    def types(self, row: int) -> list[str]:
        return [self.relations[child].parent_type for child in self.children[row]] + [self.relations[row].node_type]

    def is_person(self, row: int) -> bool:
        if self.classes(row) and self.noun(row) == PERSON:
            return True
        return any(map(self.phrasebook.schema.is_person, self.types(row))) or (
            PERSON in self.nouns(row) and not self.classes(row)
        )

    def noun_patterns(self, row: int, edges: list[int]) -> list[Pattern]:
        """What the node is called in its roles. A type counts where the role of its relation says nothing."""
        found: list[Pattern] = []
        for edge in edges:
            type_ = self.relations[edge].node_type if edge == row else self.relations[edge].parent_type
            tie, role = self.roles.get(row, (None, "")) if edge == row else (self.ties.get(edge), "")
            own = [p for p in tie.patterns if p.mark == NOUN and p.about == (role or tie.own)] if tie else []
            has_noun = any(not pattern.spots for pattern in own)
            found += own + [
                pattern
                for pattern in self.phrasebook.patterns(type_)
                if pattern.mark == NOUN and not pattern.about and (pattern.spots or not has_noun)
            ]
        return found

    def nouns(self, row: int) -> list[Noun]:
        if row not in self._nouns:
            self._nouns[row] = self._find_nouns(row)
        return self._nouns[row]

    def _find_nouns(self, row: int) -> list[Noun]:
        """What is said of a node tells more about it than the relation that leads to it."""
        *own, outer = (
            [tuple(map(str, pattern.words)) for pattern in self.noun_patterns(row, [edge]) if not pattern.spots]
            for edge in (*self.children[row], row)
        )
        inner = {noun for offer in own for noun in offer}
        fits = inner.issubset(BROAD_NOUNS) or not inner.isdisjoint(outer)
        offers = [*own, [noun for noun in outer if fits and (noun not in BROAD_NOUNS[1:] or not inner)]]
        # A nominee is a person, unless it is also a team.
        is_person = any(map(self.phrasebook.schema.is_person, self.types(row)))
        things = [] if is_person else [offer for offer in offers if offer and PERSON not in offer]
        nouns = [noun for offer in things or offers for noun in offer]
        return sorted(nouns, key=BROAD_NOUNS.__contains__)

    def class_noun(self, row: int) -> Noun:
        words = self.relations[row].words
        nouns = [tuple(map(str, p.words)) for p in self.phrasebook.of_class(words) if not p.spots]
        return self.pick(row, "class", {" ".join(noun): noun for noun in nouns or [tuple(english.tokenize(words))]})

    def noun(self, row: int) -> Noun:
        for child in self.classes(row):
            return self.class_noun(child)
        if nouns := self.nouns(row):
            return self.pick(row, "inner noun" if row else "noun", {" ".join(noun): noun for noun in nouns})
        names = [type_words(t).removesuffix(" extra") for t in self.types(row) if t and not t.startswith("type.")]
        noun = next((tuple(dict.fromkeys(english.tokenize(own))) for own in names if own not in VAGUE_TYPES), ())
        is_no_noun = noun and (noun != english.inflect(noun, False) or noun[-1].endswith("ed"))  # "casualties", "dated"
        return (*noun, "record") if is_no_noun and self.relations[row].is_mediator else noun

    def label(self, row: int) -> tuple[LabelForm, Noun, bool]:
        """The form and words of a row's label, and whether the parent is their object."""
        relation = self.relations[row]
        if not relation.labels:
            # The edge points from an operand to its difference, but from a value to what is derived from it.
            return "noun", (relation.operator,), relation.inverted != (relation.operator in ("minuend", "subtrahend"))
        # A mediator's own predicates name the roles in it: "the actor in a performance whose film is X".
        labels, inverted = relation.labels, relation.inverted
        is_against = (
            self.relations[self.shape[row][0]].is_mediator if inverted else relation.is_mediator and self.has_roles(row)
        )
        if is_against and relation.inverse_label:
            labels, inverted = (relation.inverse_label,), not inverted
        forms, words = zip(*map(english.analyze, labels))
        if len(set(forms)) > 1:
            return "state", ("linked", "as", *map(str, joined(list(words), "or")), "to"), inverted
        if forms[0] == "state" and inverted and relation.is_mediator and len(words) == 1:
            return "noun", ("-".join(words[0]), "party"), True
        if forms[0] == "state" and len(words) == 1 and english.is_credit(words[0]):
            return "verb", ("has", *words[0]), inverted
        if forms[0] == "noun":
            words = tuple(english.inflect(noun, False) for noun in words)
        elif forms[0] == "verb" and len(words) > 1:
            return "state", ("something", "that", *map(str, joined(list(words), "or"))), inverted
        return forms[0], tuple(map(str, joined(list(words), "or"))), inverted

    def has_roles(self, row: int) -> bool:
        return any(self.relations[child].labels for child in self.children[row]) and not self.having(row, "count")

    def mention(self, row: int) -> Noun:
        """A noun by which to come back to a row."""
        if self.relations[row].labels or self.relations[row].operator in DERIVED:
            form, words, is_object = self.label(row)
            if form == "noun" and not is_object and not self.classes(row):
                return words
        for child in self.children[row]:
            if (
                self.relations[child].labels
                and (found := self.label(child))[::2] == ("noun", True)
                and not self.classes(row)
            ):
                return found[1]
        return self.noun(row) or ("one",)

    def reference(self, row: int) -> Tokens:
        if row == 0:
            return ("it",)
        if self.relations[row].operator in FUNCTIONS.values():
            return "the", self.relations[row].operator, "of", *self.reference(self.shape[row][0])
        owned = self.shape[row][0] == 0 and self.relations[row].labels and self.label(row)[::2] == ("noun", False)
        return "its" if owned else "that", *self.mention(row)

    def name(self, row: int) -> Tokens:
        relation, slot = self.relations[row], self.shape[row][4]
        if slot >= 0:
            is_quoted = relation.kind == "text" and not relation.node_type
            return (QUOTE, slot) if is_quoted else (slot,)
        if self.shape[row][5] == self.shape[row][0] != -1:
            return ("itself",)
        if self.shape[row][5] >= 0:
            return self.reference(self.shape[row][5])
        if relation.kind == "class":
            return self.class_noun(row)
        return ("now",) if relation.kind == "now" else tuple(english.tokenize(relation.words))

    def full_name(self, row: int, may_have_noun: bool = True) -> Tokens:
        """A name with the article, noun or quotation marks that its kind of thing takes."""
        relation, name = self.relations[row], self.name(row)
        if relation.kind == "wording":
            return *article_of_name(relation.words).split(), *name
        if relation.kind != "entity":
            return name
        forms: dict[str, Tokens] = {}
        may_have_noun = may_have_noun and row not in self.repeated
        for pattern in self.noun_patterns(row, [row] if relation.labels else self.children[row]):
            if pattern.spots and (may_have_noun or len(pattern.words) == 2):
                words = tuple(word if isinstance(word, str) else name[0] for word in pattern.words)
                for form in (words, tuple(word for word in words if word != QUOTE)):
                    forms[" ".join(word if isinstance(word, str) else "X" for word in form)] = form
        plain = [key for key in (f"{PLURAL_THE} X", "the X", "a X", f"{SOFT_THE} X") if key in forms]
        for key in plain[1:]:
            del forms[key]
        return self.pick(row, "name" if may_have_noun else "bare name", forms if plain else forms | {"X": name})
