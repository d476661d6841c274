"""The grammar's questions, which say every row of a shape. One that it writes for a user is a literal wording."""

from cqg.graph import Relation, Shape
from cqg.wording.articles import PLURAL_THE
from cqg.wording.clause import inflected, joined
from cqg.wording.english import ARTICLES
from cqg.wording.frames import Frames
from cqg.wording.labelled import SUFFIXES
from cqg.wording.naming import PERSON, Chooser
from cqg.wording.phrasebook import Phrasebook
from cqg.wording.template import MARKS, Tokens


def literal_wording(shape: Shape, relations: list[Relation], phrasebook: Phrasebook) -> Tokens:
    """With the first option of every choice."""
    return Grammar(shape, relations, phrasebook).question()


class Grammar(Frames):
    def question(self, chooser: Chooser | None = None) -> Tokens:
        self.chooser, self.phrases = chooser, {}
        tokens = self._yes_or_no(asked) if (asked := self.having(0, "ask")) else self._for_values()
        for row in sorted(self.repeated):
            tokens = self._said_once(tokens, row)
        self.chooser = None  # it may refer back to this grammar, and the collector is often paused
        return tokens

    def _said_once(self, tokens: Tokens, row: int) -> Tokens:
        """A name that comes again is "the same" one, where no other name could be meant."""
        slot, noun = self.shape[row][4], PERSON if self.is_person(row) else next(iter(self.nouns(row)), ())
        places = [at for at, token in enumerate(tokens) if token == slot]
        others = [at for at, other in enumerate(self.shape) if other[3] == "entity" and other[4] != slot]
        if not noun or len(places) != 2 or any(noun in self.nouns(other) for other in others):
            return tokens
        start = places[1] - (tokens[places[1] - 1] in MARKS | ARTICLES)
        return *tokens[:start], "the", "same", *noun, *tokens[places[1] + 1 :]

    def _yes_or_no(self, rows: list[int]) -> Tokens:
        if len(rows) == 1 and not self.relations[rows[0]].kind:
            return "is", "there", *self.phrase(rows[0])
        if len(rows) == 1 and len(clauses := self.clauses(rows[0])) == 1:
            (clause,), name = clauses, self.full_name(rows[0])
            if not clause.subject:
                return clause.inverted(name, name[0] == PLURAL_THE)
            return *clause.inverted(clause.subject, clause.has_plural_subject), *name, *clause.tail
        facts = [
            (*self.name(row), *self.predicates(self.clauses(row)))
            if self.relations[row].kind
            else ("there", "is", *self.phrase(row))
            for row in rows
        ]
        return "is", "it", "true", "that", *joined(facts)

    def _for_values(self) -> Tokens:
        tokens = self._wh_question(self.asked)
        if excluded := self.exclusions(self.asked):
            tokens = "other than", *joined(list(map(self.phrase, excluded))), ",", *tokens
        for row in self.having(0, "limit"):
            tokens += (",", "giving", "at most", *self.phrase(row))
        for row in (self.shape[r][0] for r, relation in enumerate(self.relations) if relation.operator == "also"):
            operator = self.relations[row].operator
            if operator == "count":
                tokens += (",", "and", "how many", *inflected(self.mention(self.shape[row][0]), True), "for", "each")
            else:
                tokens += (",", "and", "what", "is", *self.reference(row), *SUFFIXES.get(operator, ()))
        return tokens

    def _wh_question(self, row: int) -> Tokens:
        told, has_values, many = self.told(row), bool(self.having(row, "one of")), bool(row)
        if not many and has_values and told and not self.classes(row):
            return "which", "of", *self.values(row), *self.predicates(self.clauses(row)[:-1])
        if not told and not has_values and (many or self.classes(row)):
            return "how many" if many else "which", *inflected(self.any_noun(row), True), "are", "there"
        if not many and (self.difference(row) or not told):
            return self.pronoun(row), "is", *self.phrase(row)
        if has_values:
            return *self.opening(row, row, many), *self.predicates(self.clauses(row), many)
        return self.framed(row, told)
