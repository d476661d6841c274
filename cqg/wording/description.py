"""What the grammar says of each node: its noun phrase, and a clause for each of its rows."""

from cqg.wording import english
from cqg.wording.clause import BE, Clause, inflected, joined
from cqg.wording.labelled import Labelled
from cqg.wording.naming import PERSON
from cqg.wording.operators import holds_time
from cqg.wording.phrasebook import IDIOM, OPEN_IDIOM, PREMODIFIER, STATEMENT, Pattern
from cqg.wording.phrased import ORDINAL
from cqg.wording.rows import KIN
from cqg.wording.template import Tokens
from cqg.wording.ties import Use


class Description(Labelled):
    def is_named_by(self, row: int, clause: Clause) -> bool:
        """Whether a clause's noun can stand for the node: it has no class, or that class."""
        return bool(clause.noun) and (not self.classes(row) or clause.noun == self.noun(row))

    def modifiers(self, row: int, clauses: dict[int, Clause], many: bool) -> tuple[Tokens, Tokens]:
        """What goes before a node's noun, and what follows it."""
        before = sorted(
            (c for c in clauses.values() if c.mark in (ORDINAL, PREMODIFIER)), key=lambda c: c.mark != ORDINAL
        )
        after = {child: clause for child, clause in clauses.items() if clause not in before}
        words, is_person = tuple(token for clause in before for token in clause.rest), self.is_person(row)
        if len(after) != 1:
            return words, self.relatives(list(after.values()), many, is_person)
        ((child, clause),) = after.items()
        forms = (self.personal(clause) if is_person else clause).modifiers(many, "who" if is_person else "that")
        is_short = child in self.ties and self.is_closed(child) and not clause.wh and clause.verb not in BE
        if row and clause.subject and is_short:
            forms["bare"] = forms["that"][1:]
        return words, self.pick(child, "inner relative" if row else "relative", forms)

    def difference(self, row: int) -> Tokens:
        sides = [
            c
            for operator in ("minuend", "subtrahend")
            for c in self.having(row, operator)
            if self.relations[c].inverted
        ]
        return joined([self.phrase(side) for side in sides], "minus") if len(sides) == 2 else ()

    def phrase(self, row: int) -> Tokens:
        if row not in self.phrases:  # a clause may need it twice, and so may each clause within it
            self.phrases[row] = self._phrase(row)
        return self.phrases[row]

    def _phrase(self, row: int) -> Tokens:
        if self.is_named(row):
            return self._named_phrase(row)
        if difference := self.difference(row):
            return *difference, *self.relatives(self.clauses(row))
        if quantity := self.quantity(row):
            noun = inflected(self.noun(row) or ("thing",), True)
            return *quantity, *noun, *self.relatives(self.clauses(row), many=True)
        clauses = {child: self.clause(child, "modifier") for child in self.told(row)}
        if self.having(row, "one of"):
            if not clauses and not self.classes(row):
                return self.values(row)
            clauses[row] = Clause("is", self.values(row))
        # One clause may name the node by itself: "the capital of X".
        for child, head in clauses.items():
            if self.is_named_by(row, head) and (len(clauses) == 1 or not head.is_open):
                before, after = self.modifiers(row, {c: clause for c, clause in clauses.items() if c != child}, False)
                return head.rest[0], *before, *head.rest[1:], *after
        before, after = self.modifiers(row, clauses, False)
        noun = self.noun(row) or (("date",) if holds_time(self.relations[row]) else ())
        verbs = [english.stem(str(word)) for word in after[:2]]
        if PERSON in self.nouns(row) and not self.classes(row) and english.stem(noun[-1]) in verbs:
            noun = PERSON  # not "the director who directed"
        if not noun and not before:
            return "something", *after
        is_ranked = any(self.is_ranking(child) for child in self.children[row])
        article = "the" if is_ranked else self.choose(row, "article", "a", "the") if clauses else "a"
        return article, *before, *(noun or ("thing",)), *after

    def _named_phrase(self, row: int) -> Tokens:
        clauses = self.clauses(row)
        if clauses and self.children[row] == self.having(row, "qualifier") and {c.verb for c in clauses} == {"has"}:
            return *self.name(row), "(", "with", *joined([clause.rest for clause in clauses]), ")"
        return (*self.name(row), "(", "which", *self.predicates(clauses), ")") if clauses else self.full_name(row)

    def clause(self, row: int, use: Use, marks: tuple[str, ...] = ()) -> Clause:
        if row not in self.ties:
            return self.labelled_clause(row)
        parent = self.shape[row][0]
        if row in (kinship := self.kinship(parent)):
            nouns = KIN[self.relations[kinship[0]].words.lower()]
            pattern = next(pattern for pattern in self.fitting(row, "head") if pattern.noun[-1] in nouns)
            words = (*pattern.words[:2], "the", *pattern.words[3:])
            return self.phrased(row, pattern._replace(words=words, noun=(nouns[str(pattern.noun[-1])],)))
        told = self.told(parent)
        if use == "modifier" and len(told) > 1 + (parent == self.asked) and not marks:
            # Only statements can be joined by "and", and only one name can stand before the noun.
            leading = [own for own in told if not self.is_ranking(own) and self.fitting(own, use, (PREMODIFIER,))]
            marks = (STATEMENT, PREMODIFIER) if row in leading[:1] else (STATEMENT,)
        if not (patterns := self.fitting(row, use, marks)):
            return self.labelled_clause(row)
        if use != "head" and not self.classes(parent):
            patterns = [p for p in patterns if not self._repeats_noun(row, p, len(told) == 1)] or patterns
        what = f"{use} phrase" if parent == self.asked else "inner phrase"
        return self.phrased(row, self.pick(row, what, {pattern.key: pattern for pattern in patterns}))

    def _repeats_noun(self, row: int, pattern: Pattern, is_sole: bool) -> bool:
        """As "which currency is used as currency" does."""
        replaces_noun = pattern.mark in (IDIOM, OPEN_IDIOM) or (pattern.noun and is_sole)
        is_about_other = pattern.noun and pattern.about != self.ties[row].own
        nouns = self.nouns(self.shape[row][0])
        return not (replaces_noun or is_about_other) and any(noun[-1] in pattern.words for noun in nouns)
