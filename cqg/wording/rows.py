"""What the grammar needs to know of a row before it words it."""

from cqg.wording.lexicon import entry_key
from cqg.wording.naming import Naming

KIN = {
    "male": {"parent": "father", "child": "son", "sibling": "brother", "spouse": "husband"},
    "female": {"parent": "mother", "child": "daughter", "sibling": "sister", "spouse": "wife"},
}


class Rows(Naming):
    def is_simple(self, row: int) -> bool:
        """Whether the row's phrase ends without a clause."""
        row = self.twins.get(row, row)
        return len(self.children[row]) == len(self.having(row, "one of", "also")) + len(self.classes(row))

    def form(self, row: int) -> str:
        """What kind of row it is, whatever its words."""
        relation = self.relations[row]
        label = self.label(row)[::2] if relation.labels and relation.kind != "class" else relation.operator
        return f"{label} {relation.kind}"

    def signature(self, row: int) -> str:
        """What a row says, for choices to be filed under. A label that has no phrases counts only by its form."""
        relation = self.relations[row]
        is_phrased = row in self.ties or row in self.roles or self.phrasebook.of_class(relation.words)
        own = (entry_key(relation) if is_phrased else self.form(row)) + " twice" * (row in self.twins)
        return " ".join([own, *map(self.signature, self.children[row])]) if relation.is_mediator else own

    def is_closed(self, row: int) -> bool:
        """Whether all that a row says is names and values."""
        parts = self.ties[row].parts.values() if row in self.ties else (row,)
        return all(self.is_simple(part) or self.state(part) in ("compared", "ranked") for part in parts)

    def is_ranking(self, row: int) -> bool:
        """Whether a row ranks its parent by one of the parent's own values."""
        below = self.children[row] if self.relations[row].is_mediator else self.having(row, "count")
        return bool(self.having(row, "max", "min")) or any(self.having(child, "max", "min") for child in below)

    def can_head(self, row: int) -> bool:
        """Whether a row gives its parent a noun: "the capital of"."""
        if self.fitting(row, "predicate"):
            return bool(self.fitting(row, "head"))
        relation = self.relations[row]
        is_plain = relation.labels and not relation.operator and self.shape[row][5] < 0
        return bool(is_plain) and self.label(row)[::2] == ("noun", True)

    def told(self, row: int) -> list[int]:
        """The children that each make a clause."""
        if not self.children[row]:
            return []
        said = set(self.classes(row) + self.having(row, "also", "limit", "one of"))
        said.update(child for child in self.having(row, "count") if not self.relations[child].inverted)
        sides = [child for child in self.having(row, "minuend", "subtrahend") if self.relations[child].inverted]
        said.update(sides if len(sides) == 2 else ())
        said.update(self.kinship(row)[:1], self.merged, self.exclusions(row))
        rest = [child for child in self.children[row] if child not in said]
        # Asking for a plain attribute says that there is one.
        asked = [
            c
            for c in rest
            if row == 0 and self.children[c] == self.having(c, "also") != [] and self.reference(c)[0] == "its"
        ]
        return [child for child in rest if child not in asked or not (self.classes(row) or rest != asked)]

    def exclusions(self, row: int) -> list[int]:
        """The names that the answer must not be, which open the question."""
        rows = [child for child in self.having(row, "!=") if row == self.asked and self.state(child) == "named"]
        return rows if len(rows) < len(self.children[row]) else []

    def kinship(self, row: int) -> tuple[int, ...]:
        """The rows of a gender and of a relation that one noun says together, such as "father"."""
        for gender in self.children[row]:
            if nouns := KIN.get(self.relations[gender].words.lower()):
                for child in self.children[row]:
                    if any(pattern.noun[-1] in nouns for pattern in self.fitting(child, "head")):
                        return gender, child
        return ()
