"""The ways in which a question joins several things that are said of its node."""

from dataclasses import replace

from cqg.wording.clause import Clause, inflected, joined
from cqg.wording.naming import PERSON
from cqg.wording.openings import Openings
from cqg.wording.phrasebook import IDIOM, OPEN_IDIOM, PREMODIFIER, STATEMENT
from cqg.wording.template import Tokens


class Frames(Openings):
    def framed(self, row: int, told: list[int]) -> Tokens:
        ranked = [child for child in told if not row and self.is_ranking(child)][:1]
        # By default the main clause is the one that ranks, or else the longest.
        options: dict[str, int] = {}
        for child in sorted(told, key=lambda child: (child not in ranked, self.is_simple(child), -child)):
            key = self.signature(child)
            options[f"{key} {len(options)}" if key in options else key] = child
        main = self.pick(row, "main", options)
        if ranked and ranked[0] != main:
            others = [child for child in told if child not in (main, *ranked)]
            return self._with_late_ranking(main, ranked[0], others) or self._around(row, ranked[0], told)
        return self._around(row, main, told)

    def _around(self, row: int, main: int, told: list[int]) -> Tokens:
        others = [child for child in told if child != main]
        idioms = [OPEN_IDIOM] * self.is_closed(main) + [IDIOM] * (not others)
        clause = self.clause(main, "main", (STATEMENT, *idioms * (not row and not self.classes(row))))
        if clause.mark:
            return *clause.rest, *self._trailing(row, others, False)
        if not others:
            return self.sole_question(row, main, clause)
        link = self.choose(main, "link", *self._links(row, main, clause, others))
        if link == "and":
            return self._coordinated(row, main, [*map(self._as_predicate, others), clause])
        if link == "after":
            many = self.is_many(row, main, [clause])
            return *self.plain_question(row, main, clause, many), *self._trailing(row, others, many)
        head = next(filter(self.can_head, others)) if link == "head" else 0
        modifiers = {child: self.clause(child, "modifier") for child in others if child != head}
        for child, own in modifiers.items():
            if clause.subject and own.subject and not own.wh:  # two clauses that lack the node are hard to read
                modifiers[child] = self.clause(child, "predicate")
        if link == "among":
            return self._among(main, clause, modifiers)
        many = not head and self.is_many(row, main, [clause, *modifiers.values()])
        before, after = self.modifiers(row, modifiers, many)
        if head:
            word = self.choose(main, "opening with head", "which", "what")
            return word, *before, *self.clause(head, "head").rest[1:], *after, *self.after_noun(row, clause, many)
        return *self.opening(row, main, many, bool(after), before), *after, *self.after_noun(row, clause, many)

    def _links(self, row: int, main: int, clause: Clause, others: list[int]) -> list[str]:
        """Where the other clauses can go: beside the noun, in its place, before it all, or after the main clause."""
        has_noun = self.noun(row) not in ((), PERSON)
        is_ranked = not row and self.is_ranking(main)
        is_long = not all(map(self.is_closed, others))
        possible = [
            ("among", is_ranked and is_long),
            ("modify", has_noun and all(child in self.ties for child in others)),
            ("head", not row and not self.classes(row) and any(map(self.can_head, others))),
            ("among", is_ranked),
            ("and", not (clause.subject or is_ranked or any(self._as_predicate(other).subject for other in others))),
            ("after", clause.subject and self.is_closed(main) and not clause.tail),
            ("modify", has_noun),
        ]
        return list(dict.fromkeys(link for link, is_possible in possible if is_possible)) or ["modify"]

    def _among(self, main: int, clause: Clause, modifiers: dict[int, Clause]) -> Tokens:
        before, after = self.modifiers(0, modifiers, True)
        group = "the", *before, *inflected(self.any_noun(0), True), *after
        word, asked = self.choose(main, "among", "among", "of", "which of"), self.after_noun(0, clause, False)
        if word == "which of":
            return "which", "of", *group, *asked
        return word, *group, ",", "who" if self.is_person(0) else "which", *asked

    def _with_late_ranking(self, main: int, ranked: int, others: list[int]) -> Tokens:
        """A ranking holds among all that meet the rest, so it is an ordinal before the noun or else comes last."""
        if ordinals := [pattern for pattern in self.fitting(ranked, "modifier") if pattern.mark == PREMODIFIER]:
            ordinal = self.phrased(ranked, ordinals[0])
            idioms = [] if others or self.classes(0) else self.fitting(main, "main", (IDIOM,), has_rank=True)
            if idiom := self.pick(main, "ranking", {"ordinal": None} | {pattern.key: pattern for pattern in idioms}):
                return self.phrased(main, idiom, str(ordinal.rest[0])).rest
            clauses = {child: self.clause(child, "modifier") for child in (main, *others)}
            before, after = self.modifiers(0, clauses | {ranked: ordinal}, False)
            return self.pronoun(0), self.choose(main, "tense", "is", "was"), "the", *before, *self.any_noun(0), *after
        if others or not self.is_closed(main):
            return ()
        clause = self.clause(main, "main", (STATEMENT, *[OPEN_IDIOM] * (not self.classes(0))))
        if not clause.mark and (clause.tail or not clause.subject):
            return ()
        question = clause.rest if clause.mark else self.plain_question(0, main, clause, False)
        return *question, *self._trailing(0, [ranked], False)

    def _as_predicate(self, row: int) -> Clause:
        """A place can also be "the place where"."""
        patterns = self.fitting(row, "main", (STATEMENT,)) if self.is_closed(row) else []
        has_place = any(pattern.spots[self.ties[row].own].preposition for pattern in patterns)
        noun = self.choose(row, "place", "", "location", "place") if has_place else ""
        if noun and (place := self.clause(row, "modifier", (STATEMENT,))).wh == "where":
            return Clause("is", ("the", noun, *place.relative()), is_open=True)
        return self.clause(row, "predicate")

    def _trailing(self, row: int, others: list[int], many: bool) -> Tokens:
        """Relative clauses that follow the whole question."""
        clauses = [replace(self.clause(child, "predicate"), whose=()) for child in others]
        return self.relatives(clauses, many, self.is_person(row))

    def _coordinated(self, row: int, main: int, clauses: list[Clause]) -> Tokens:
        if not row and len(clauses) == 2 and all(clause.noun for clause in clauses) and not self.classes(row):
            first, second = sorted(clauses, key=lambda clause: (clause.is_open, len(clause.rest)))
            return self.pronoun(row), "is", "both", *first.rest, *(",",) * first.is_open, "and", *second.rest
        many = self.is_many(row, main, clauses)
        clauses = list(map(self.personal, clauses)) if self.is_person(row) else clauses
        if len(clauses) > 2 or any(clause.is_open for clause in clauses):
            return *self.opening(row, main, many), *self.predicates(clauses, many)
        ordered = self.pick(main, "order", {"main last": clauses, "main first": clauses[::-1]})
        return *self.opening(row, main, many), *joined([clause.predicate(many) for clause in ordered])
