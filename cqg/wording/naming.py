"""The nouns, names and labels by which the literal wording speaks of a shape's rows."""

from cqg.graph import Relation, Shape
from cqg.graph.query_graph import AGGREGATES, FUNCTIONS
from cqg.graph.shape import children_of, type_words
from cqg.wording import english
from cqg.wording.clause import joined
from cqg.wording.english import LabelForm
from cqg.wording.template import QUOTE, Tokens

DERIVED = (*AGGREGATES.values(), *FUNCTIONS.values())
VAGUE_TYPES = ("topic", "object", "type", "influence node")
Noun = tuple[str, ...]


class Naming:
    def __init__(self, shape: Shape, relations: list[Relation]) -> None:
        self.shape, self.relations = shape, relations
        self.children = children_of(shape)

    def having(self, row: int, *operators: str) -> list[int]:
        return [child for child in self.children[row] if self.relations[child].operator in operators]

    def is_named(self, row: int) -> bool:
        return bool(self.relations[row].kind) or self.shape[row][5] >= 0

    def classes(self, row: int) -> list[int]:
        """The class that serves as the row's noun. An alternative or a negation has no noun."""
        relation = self.relations[row]
        if relation.kind or relation.operator in ("or", "not") or self.shape[row][5] >= 0:
            return []
        return [child for child in self.children[row] if self.relations[child].kind == "class"][:1]

    def noun(self, row: int) -> Noun:
        for child in self.classes(row):
            return tuple(english.tokenize(self.relations[child].words))
        types = [self.relations[child].parent_type for child in self.children[row]] + [self.relations[row].node_type]
        nouns = [type_words(type_).removesuffix(" extra") for type_ in types if type_ and not type_.startswith("type.")]
        noun = next((tuple(dict.fromkeys(english.tokenize(own))) for own in nouns if own not in VAGUE_TYPES), ())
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
            return (QUOTE, slot) if relation.kind == "text" else (slot,)
        if self.shape[row][5] == self.shape[row][0] != -1:
            return ("itself",)
        if self.shape[row][5] >= 0:
            return self.reference(self.shape[row][5])
        return ("now",) if relation.kind == "now" else tuple(english.tokenize(relation.words))
