"""The grammar's questions. With its first choices they are the literal wording, which says every row of a shape."""

from dataclasses import replace

from cqg.graph import Relation, Shape
from cqg.wording.clause import BE, Clause, joined
from cqg.wording.description import SUFFIXES, Description, inflected
from cqg.wording.english import ARTICLES, PREPOSITIONS
from cqg.wording.naming import PERSON, Chooser
from cqg.wording.phrasebook import IDIOM, OPEN_IDIOM, PREMODIFIER, STATEMENT, Phrasebook
from cqg.wording.template import MARKS, Tokens


def literal_wording(shape: Shape, relations: list[Relation], phrasebook: Phrasebook) -> Tokens:
    return Grammar(shape, relations, phrasebook).question()


class Grammar(Description):
    def question(self, chooser: Chooser | None = None) -> Tokens:
        self.chooser = chooser
        tokens = self.whole_question()
        for row in sorted(self.repeated):
            tokens = self.said_once(tokens, row)
        return tokens

    def said_once(self, tokens: Tokens, row: int) -> Tokens:
        """A name that comes again is "the same" one, where no other name could be meant."""
        slot, noun = self.shape[row][4], PERSON if self.is_person(row) else next(iter(self.nouns(row)), ())
        places = [at for at, token in enumerate(tokens) if token == slot]
        others = [at for at, other in enumerate(self.shape) if other[3] == "entity" and other[4] != slot]
        if not noun or len(places) != 2 or any(noun in self.nouns(other) for other in others):
            return tokens
        start = places[1] - (tokens[places[1] - 1] in MARKS | ARTICLES)
        return *tokens[:start], "the", "same", *noun, *tokens[places[1] + 1 :]

    def whole_question(self) -> Tokens:
        if asked := self.having(0, "ask"):
            return self.yes_or_no(asked)
        (only, *others) = self.children[0]
        is_count = not others and self.relations[only].operator == "count" and self.relations[only].inverted
        main = self.wh_question(only if is_count else 0)
        if excluded := self.exclusions(only if is_count else 0):
            main = "other than", *joined(list(map(self.phrase, excluded))), ",", *main
        for row in self.having(0, "limit"):
            main += (",", "giving", "at most", *self.phrase(row))
        for row in (self.shape[r][0] for r, relation in enumerate(self.relations) if relation.operator == "also"):
            if self.relations[row].operator == "count":
                main += (",", "and", "how many", *inflected(self.mention(self.shape[row][0]), True), "for", "each")
            else:
                main += (",", "and", "what", "is", *self.reference(row), *SUFFIXES.get(self.relations[row].operator, ()))
        return main

    def yes_or_no(self, rows: list[int]) -> Tokens:
        if len(rows) == 1 and not self.relations[rows[0]].kind:
            return "is", "there", *self.phrase(rows[0])
        if len(rows) == 1 and len(clauses := self.clauses(rows[0])) == 1:
            (clause,), name = clauses, self.full_name(rows[0])
            if not clause.subject:
                return clause.inverted(name)
            return *clause.inverted(clause.subject, clause.has_plural_subject), *name, *clause.tail
        facts = [
            (*self.name(row), *self.predicates(self.clauses(row)))
            if self.relations[row].kind
            else ("there", "is", *self.phrase(row))
            for row in rows
        ]
        return "is", "it", "true", "that", *joined(facts)

    def wh_question(self, row: int) -> Tokens:
        """`row` is the root, or the node that is counted."""
        told, has_values = self.told(row), bool(self.having(row, "one of"))
        if not row and has_values and told and not self.classes(row):
            return "which", "of", *self.values(row), *self.predicates(self.clauses(row)[:-1])
        if not told and not has_values and (row or self.classes(row)):
            return "how many" if row else "which", *inflected(self.noun(row) or ("thing",), True), "are", "there"
        if not row and (self.difference(row) or not told):
            return self.pronoun(row), "is", *self.phrase(row)
        if has_values:
            return *self.opening(row, told[0] if told else row, bool(row)), *self.predicates(self.clauses(row), bool(row))
        ranked = [child for child in told if self.is_ranking(child)][:1] if not row else []
        # By default the main clause is the one that ranks, or else the longest.
        order = ranked + sorted(set(told) - set(ranked), key=lambda child: (self.is_simple(child), -child))
        options = {f"{self.signature(child)} {'+' * at * (len(order) > len(set(map(self.signature, order))))}": child for at, child in enumerate(order)}
        main = self.pick(row, "main", options)
        others = [child for child in told if child != main]
        if ranked and ranked[0] != main:
            return self.with_late_ranking(main, others, ranked[0]) or self.around(row, ranked[0], told)
        return self.around(row, main, told)

    def pronoun(self, row: int) -> str:
        return "who" if self.is_person(row) else "what"

    def opening(self, row: int, main: int, many: bool, needs_noun: bool = False, before: Tokens = ()) -> Tokens:
        """The question word, with the node's noun."""
        noun, is_person = self.noun(row), self.is_person(row)
        if row:
            return "how many", *before, *inflected(noun or ("thing",), True)
        options = ["which", "what"] * bool(noun or needs_noun or before)
        if not self.classes(row) and not needs_noun and not before and not many:
            options = ["who", *options * (noun != ("person",))] if is_person else [*options, *["bare"] * (not self.nouns(row))]
        word = self.choose(main, "opening" + " with noun" * needs_noun, *options)
        if word in ("who", "bare"):
            return (self.pronoun(row),)
        return word, *before, *inflected(noun or ("person" if is_person else "thing",), many or None)

    def is_many(self, row: int, main: int, clauses: list[Clause]) -> bool:
        """Whether to ask for the answers in the plural."""
        if row or not self.noun(row) or any(self.is_ranking(child) for child in self.children[row]):
            return bool(row)
        if any(not c.subject and c.verb in BE and c.rest[0] in ARTICLES or c.verb == "either" for c in clauses):
            return False
        return self.choose(main, "number", "one", "many") == "many"

    def around(self, row: int, main: int, told: list[int]) -> Tokens:
        """The question whose main clause says the row `main`."""
        others = [child for child in told if child != main]
        is_bare = not row and not self.classes(row)
        marks = (STATEMENT, *(OPEN_IDIOM,) * (is_bare and self.is_closed(main)), *(IDIOM,) * (is_bare and not others))
        clause = self.clause(main, "main", marks)
        if clause.mark:
            return *clause.rest, *self.trailing(row, others, False)
        if not others:
            return self.alone(row, main, clause)
        heads = [child for child in others if is_bare and self.can_head(child)]
        is_ranked = not row and self.is_ranking(main)
        is_plain = self.is_person(row) and self.noun(row) in ((), ("person",)) or not self.noun(row)
        is_phrased = all(child in self.ties for child in others)
        links = ["modify"] * (is_phrased and not is_plain) + ["head"] * bool(heads)
        if is_ranked:
            links = ["among"] * (not all(map(self.is_closed, others))) + links + ["among"]
        if not clause.subject:
            predicates = [self.as_predicate(child) for child in others]
            links += ["and"] * (not any(other.subject for other in predicates) and not (is_ranked and links[0] == "among" and len(links) > 1))
        elif self.is_closed(main) and not clause.tail:
            links.append("after")
        link = self.choose(main, "link", *dict.fromkeys([*links, *["modify"] * (not links or not is_plain)]))
        if link == "and":
            return self.coordinate(row, main, [*predicates, clause])
        if link == "after":
            many = self.is_many(row, main, [clause])
            return *self.ask(row, main, clause, many), *self.trailing(row, others, many)
        head = self.clause(heads[0], "head") if link == "head" else None
        modifiers = {child: self.clause(child, "modifier") for child in others if not head or child != heads[0]}
        many = link == "among" or (not head and self.is_many(row, main, [clause, *modifiers.values()]))
        before, after = self.modifiers(row, modifiers, many)
        if link == "among":
            noun = inflected(self.noun(row) or ("person" if self.is_person(row) else "thing",), True)
            asking = clause.asked() if clause.subject else clause.predicate()
            if self.choose(main, "among", "among", "of", "which of") == "which of":
                return "which", "of", "the", *before, *noun, *after, *asking
            which = "who" if self.is_person(row) else "which"
            return self.choose(main, "among", "among", "of", "which of"), "the", *before, *noun, *after, ",", which, *asking
        if head:
            opening: Tokens = (self.choose(main, "opening with head", "which", "what"), *before, *head.rest[1:])
        else:
            opening = self.opening(row, main, many, bool(after), before)
        return *opening, *after, *(clause.asked() if clause.subject else self.own_predicate(row, clause, many))

    def with_late_ranking(self, main: int, others: list[int], ranked: int) -> Tokens:
        """A ranking holds among all that meet the rest, so it is an ordinal before the noun or else comes last."""
        rest = [child for child in others if child != ranked]
        ordinals = [pattern for pattern in self.fitting(ranked, "modifier") if pattern.mark == PREMODIFIER]
        frames = ["ordinal"] if ordinals else ["after"] * (not rest and self.is_closed(main))
        idioms = self.fitting(main, "main", (IDIOM,), has_rank=True) if ordinals and not rest and not self.classes(0) else []
        frame = self.choose(main, "ranking", *frames, *["idiom"] * bool(idioms)) if frames else ""
        if frame == "after":
            clause = self.clause(main, "main", (STATEMENT, *(OPEN_IDIOM,) * (not self.classes(0))))
            if clause.mark or (clause.subject and not clause.tail):
                return *(clause.rest if clause.mark else self.ask(0, main, clause, False)), *self.trailing(0, [ranked], False)
            return ()
        if not frame:
            return ()
        ordinal = self.phrased(ranked, ordinals[0])
        if frame == "idiom":
            return self.phrased(main, self.pick(main, "idiom", {p.key: p for p in idioms}), str(ordinal.rest[0])).rest
        clauses = {child: self.clause(child, "modifier") for child in (main, *rest)}
        before, after = self.modifiers(0, clauses | {ranked: ordinal}, False)
        verb = self.choose(main, "tense", "is", "was")
        return self.pronoun(0), verb, "the", *before, *(self.noun(0) or ("thing",)), *after

    def as_predicate(self, row: int) -> Clause:
        """A place can also be "the place where"."""
        clause = self.clause(row, "predicate")
        has_place = any(not p.noun and p.spots[self.ties[row].own].preposition for p in self.fitting(row, "main", (STATEMENT,)))
        noun = self.choose(row, "place", "", "location", "place") if has_place and self.is_closed(row) else ""
        if noun and (place := self.clause(row, "modifier", (STATEMENT,))).wh == "where":
            return Clause("is", ("the", noun, *place.relative()), is_open=True)
        return clause

    def trailing(self, row: int, others: list[int], many: bool) -> Tokens:
        """Relative clauses that follow the whole question."""
        clauses = [self.clause(child, "predicate") for child in others]
        return self.relatives([replace(clause, whose=()) for clause in clauses], many, self.is_person(row))

    def coordinate(self, row: int, main: int, clauses: list[Clause]) -> Tokens:
        if not row and len(clauses) == 2 and all(clause.noun for clause in clauses) and not self.classes(row):
            first, second = sorted(clauses, key=lambda clause: (clause.is_open, len(clause.rest)))
            return self.pronoun(row), "is", "both", *first.rest, *(",",) * first.is_open, "and", *second.rest
        many = self.is_many(row, main, clauses)
        if self.is_person(row):
            clauses = [self.personal(clause) for clause in clauses]
        if len(clauses) == 2 and not any(c.is_open for c in clauses) and self.choose(main, "order", "short first", "main first", "main last") != "short first":
            step = 1 if self.choose(main, "order", "short first", "main first", "main last") == "main last" else -1
            return *self.opening(row, main, many), *joined([clause.predicate(many) for clause in clauses[::step]])
        return *self.opening(row, main, many), *self.predicates(clauses, many)

    def own_predicate(self, row: int, clause: Clause, many: bool) -> Tokens:
        return (self.personal(clause) if self.is_person(row) else clause).predicate(many)

    def ask(self, row: int, main: int, clause: Clause, many: bool, is_all: bool = False) -> Tokens:
        """The node is missing from the clause, and a question word stands for it."""
        can_be_place = bool(clause.wh) and is_all and not row and not self.classes(row)
        options = [clause.wh] * can_be_place + ["stranded"] * (clause.wh != "when" or not can_be_place)
        options += ["fronted"] * (bool(clause.wh) and bool(self.noun(row)) and len(clause.rest) + bool(clause.verb not in BE) > 1)
        form = self.choose(main, "gap", *options)
        if form == "stranded":
            return *self.opening(row, main, many), *clause.asked()
        opening = (clause.rest[-1], *self.opening(row, main, many, True)) if form == "fronted" else (form,)
        return *opening, *clause.asked(is_stranded=False)

    def alone(self, row: int, main: int, clause: Clause) -> Tokens:
        """The question of a node about which one thing is said."""
        if clause.noun and not self.classes(row):
            if not row:
                return self.ask_for_role(main, clause)
            if clause.owner and not self.relations[main].is_mediator or clause.owner and main in self.ties:
                return "how many", *inflected(clause.noun, True), "does", *clause.owner, "have"
        many = self.is_many(row, main, [clause])
        is_light = not clause.subject or (self.is_closed(main) and (clause.verb not in BE or len(clause.rest) > 1))
        if not row and main in self.ties and self.noun(row) and is_light and not self.is_ranking(main):
            frame = self.choose(main, "frame", "plain", "what is the", "what is the name of the")
            if frame != "plain":
                _, after = self.modifiers(row, {main: clause}, False)
                opening = frame.split() if "name" in frame else (self.pronoun(row), "is", "the")
                return *opening, *self.noun(row), *after
        if clause.subject:
            return self.ask(row, main, clause, many, is_all=True)
        return *self.opening(row, main, many), *self.own_predicate(row, clause, many)

    def ask_for_role(self, main: int, clause: Clause) -> Tokens:
        noun, rest = clause.noun, clause.rest[1 + len(clause.noun) :]
        can_be_many = isinstance(noun[-1], str) and not self.is_ranking(main) and inflected(noun, True) != noun
        many = can_be_many and self.choose(main, "roles", *("one", "many")[:: 1 if clause.rest[0] == "the" else -1]) == "many"
        verb, noun = clause.verbs(many), inflected(noun, many or None)
        frames = ["of"] + ["name"] * (not self.relations[main].parent_type.startswith("type."))
        frames += ["'s"] * (self.is_closed(main) and bool(clause.owner) and rest[0] == "of" and PREPOSITIONS.isdisjoint(noun))
        frame = self.choose(main, "role frame", *frames)
        if frame == "'s":
            return self.pronoun(0), *verb, *clause.owner, "'s", *noun
        opening = ("what", *verb, "the", "names" if many else "name", "of") if frame == "name" else (self.pronoun(0), *verb)
        return *opening, "the" if many else clause.rest[0], *noun, *rest
