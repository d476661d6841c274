"""How a question opens, and the questions about a node of which only one thing is said.

`row` is the root, or the node that is counted. `main` is the row that the main clause says.
"""

from cqg.wording.clause import BE, Clause, inflected
from cqg.wording.description import Description
from cqg.wording.english import ARTICLES, PREPOSITIONS
from cqg.wording.naming import PERSON
from cqg.wording.template import Tokens


class Openings(Description):
    def pronoun(self, row: int) -> str:
        return "who" if self.is_person(row) else "what"

    def any_noun(self, row: int) -> Tokens:
        return self.noun(row) or (PERSON if self.is_person(row) else ("thing",))

    def opening(self, row: int, main: int, many: bool, needs_noun: bool = False, before: Tokens = ()) -> Tokens:
        """The question word, with the node's noun."""
        if row:
            return "how many", *before, *inflected(self.any_noun(row), True)
        noun, options = self.noun(row), ["which", "what"]
        if (noun == PERSON or not self.classes(row)) and not (needs_noun or before or many):
            if self.is_person(row):
                options = ["bare", *options * (noun not in ((), PERSON))]
            elif not self.nouns(row):
                options = [*options * bool(noun), "bare"]
        word = self.choose(main, f"opening {self.pronoun(row)} {needs_noun}", *options)
        return (self.pronoun(row),) if word == "bare" else (word, *before, *inflected(self.any_noun(row), many or None))

    def is_many(self, row: int, main: int, clauses: list[Clause]) -> bool:
        """Whether to ask for the answers in the plural."""
        if row or not self.noun(row) or any(map(self.is_ranking, self.children[row])):
            return bool(row)
        is_singular = any(c.verb == "either" or (c.verb in BE and c.rest[0] in ARTICLES) for c in clauses if c.rest)
        return not is_singular and self.choose(main, "number", "one", "many") == "many"

    def after_noun(self, row: int, clause: Clause, many: bool) -> Tokens:
        if clause.subject:
            return clause.asked()
        return (self.personal(clause) if self.is_person(row) else clause).predicate(many)

    def plain_question(self, row: int, main: int, clause: Clause, many: bool, is_all: bool = False) -> Tokens:
        """With `is_all`, nothing else is said of the node, and "where" or "when" can stand for it."""
        forms = ["stranded"]
        if clause.wh and is_all and not row and not self.classes(row):
            forms = [clause.wh, *forms * (clause.wh != "when")]
        if clause.wh and self.noun(row) and (len(clause.rest) > 1 or clause.verb not in BE):
            forms.append("fronted")
        form = self.choose(main, "gap", *forms)
        if form == "stranded" and is_all and not row and not self.noun(row) and self._is_reworded(main):
            if clause.subject:
                start = *clause.subject, *clause.verbs(clause.has_plural_subject), *clause.rest
                return *start, self.pronoun(row), *clause.tail
            return self.pronoun(row), "is", "something", *clause.relative()
        if form == "stranded":
            return *self.opening(row, main, many), *self.after_noun(row, clause, many)
        opening = (clause.rest[-1], *self.opening(row, main, many, True)) if form == "fronted" else (form,)
        return *opening, *clause.asked(is_stranded=False)

    def _is_reworded(self, main: int) -> bool:
        """A question with few choices needs one more way to be put."""
        return self.choose(main, "rewording", "no", "yes") == "yes"

    def sole_question(self, row: int, main: int, clause: Clause) -> Tokens:
        if self.is_named_by(row, clause):
            if not row:
                return self._role_question(main, clause)
            if clause.owner and (main in self.ties or not self.relations[main].is_mediator):
                return "how many", *inflected(clause.noun, True), "does", *clause.owner, "have"
        is_light = not clause.subject or (self.is_closed(main) and (clause.verb not in BE or len(clause.rest) > 1))
        if not row and main in self.ties and self.noun(row) and is_light and not self.is_ranking(main):
            frame = self.choose(main, "frame", "plain", "what is the", "what is the name of the")
            if frame != "plain":
                opening = frame.split() if "name" in frame else (self.pronoun(row), "is", "the")
                return *opening, *self.noun(row), *self.modifiers(row, {main: clause}, False)[1]
        return self.plain_question(row, main, clause, self.is_many(row, main, [clause]), is_all=True)

    def _role_question(self, main: int, clause: Clause) -> Tokens:
        """Asks for "the capital of X"."""
        noun, rest = clause.noun, clause.rest[1 + len(clause.noun) :]
        numbers = ("one", "many") if clause.rest[0] == "the" else ("many", "one")
        can_be_many = not self.is_ranking(main) and inflected(noun, True) != noun
        many = can_be_many and self.choose(main, "roles", *numbers) == "many"
        verb, noun, frames = clause.verbs(many), inflected(noun, many or None), ["of"]
        if main in self.ties and not self.relations[main].parent_type.startswith("type.") and "name" not in noun:
            frames.append("name")
        if self.is_closed(main) and clause.owner and rest[0] == "of" and PREPOSITIONS.isdisjoint(noun):
            frames.append("'s")
        frame = self.choose(main, "role frame", *frames)
        if frames == ["of"] and self._is_reworded(main):
            return "the" if many else clause.rest[0], *noun, *rest, *verb, self.pronoun(0)
        if frame == "'s":
            return self.pronoun(0), *verb, *clause.owner, "'s", *noun
        named = ("the", "names" if many else "name", "of") * (frame == "name")
        return "what" if named else self.pronoun(0), *verb, *named, "the" if many else clause.rest[0], *noun, *rest
