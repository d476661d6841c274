"""The last resort: a plain wording, built from the labels, that says every row of a shape."""

from dataclasses import replace

from cqg.graph import Relation, Shape
from cqg.graph.query_graph import AGGREGATES, FUNCTIONS, ORDERINGS
from cqg.wording import english
from cqg.wording.clause import Clause, coordinated, joined
from cqg.wording.naming import DERIVED, Naming, Noun
from cqg.wording.operators import directed, holds_time, operator_words
from cqg.wording.template import Tokens

TEXT_VERBS = {
    "contains": ("contains",),
    "starts": ("starts", "with"),
    "ends": ("ends", "with"),
    "matches": ("matches", "the", "pattern"),
}
SUFFIXES = {
    "if any": ("(", "if", "any", ")"),
    "+": ("directly", "or", "indirectly"),
    "*": ("in", "any", "number", "of", "steps"),
}
EXTREMES = ("largest", "smallest", "latest", "earliest")


def literal_wording(shape: Shape, relations: list[Relation]) -> Tokens:
    return _Writer(shape, relations).question()


class _Writer(Naming):
    def question(self) -> Tokens:
        if asked := self.having(0, "ask"):
            return self.yes_or_no(asked)
        (only, *others) = self.children[0]
        if not others and self.relations[only].operator == "count" and self.relations[only].inverted:
            main = self.wh_question(only, many=True)
        else:
            main = self.wh_question(0, many=False)
        for row in self.having(0, "limit"):
            main += (",", "giving", "at most", *self.phrase(row))
        for row in (self.shape[r][0] for r, relation in enumerate(self.relations) if relation.operator == "also"):
            suffix = SUFFIXES.get(self.relations[row].operator, ())
            if self.relations[row].operator == "count":
                main += (
                    ",",
                    "and",
                    "how many",
                    *english.inflect(self.mention(self.shape[row][0]), True),
                    "for",
                    "each",
                )
            else:
                main += (",", "and", "what", "is", *self.reference(row), *suffix)
        return main

    def yes_or_no(self, rows: list[int]) -> Tokens:
        if len(rows) == 1 and not self.relations[rows[0]].kind:
            return "is", "there", *self.phrase(rows[0])
        if len(rows) == 1 and len(clauses := self.clauses(rows[0])) == 1 and not clauses[0].subject:
            return clauses[0].inverted(self.name(rows[0]))
        facts = [
            (*self.name(row), *self.predicates(self.clauses(row)))
            if self.relations[row].kind
            else ("there", "is", *self.phrase(row))
            for row in rows
        ]
        return "is", "it", "true", "that", *joined(facts)

    def wh_question(self, row: int, many: bool) -> Tokens:
        noun, clauses = self.noun(row), self.clauses(row)
        is_person = noun == ("person",) or (
            not self.classes(row) and any(self.relations[c].is_from_person for c in self.children[row])
        )
        ranking = [clause for clause in clauses if not clause.is_open and not set(clause.rest).isdisjoint(EXTREMES)]
        if (
            ranking
            and len(clauses) > 1
            and not many
            and self.relations[row].operator == "root"
            and any(c.is_open for c in clauses)
        ):
            others = [clause for clause in clauses if clause is not ranking[0]]
            among = english.inflect(("person",) if is_person else noun or ("thing",), True)
            return (
                "among",
                "the",
                *among,
                *self.relatives(others, True),
                ",",
                "who" if is_person else "which",
                *ranking[0].predicate(),
            )
        if not many and len(clauses) == 2 and all(clause.noun for clause in clauses) and not self.classes(row):
            first, second = sorted(clauses, key=lambda clause: (clause.is_open, len(clause.rest)))
            return (
                "who" if is_person else "what",
                "is",
                "both",
                *first.rest,
                *(",",) * first.is_open,
                "and",
                *second.rest,
            )
        if not many and self.having(row, "one of") and len(clauses) > 1 and not self.classes(row):
            return "which", "of", *self.values(row), *self.predicates(clauses[:-1])
        if not clauses and self.classes(row) and not many:
            return "which", *english.inflect(noun, True), "are", "there"
        if not many and (self.owned(row, clauses) or self.difference(row) or not clauses):
            return "who" if is_person else "what", "is", *self.phrase(row)
        if (
            many
            and len(clauses) == 1
            and clauses[0].noun
            and self.children[row]
            and not self.classes(row)
            and not self.relations[self.children[row][0]].is_mediator
        ):
            return "how many", *english.inflect(clauses[0].noun, True), "does", *clauses[0].owner, "have"
        if many:
            opening: Tokens = ("how many", *english.inflect(noun or ("thing",), True))
        else:
            is_said_again = not self.classes(row) and any(clause.noun[-1:] == noun[-1:] for clause in clauses)
            opening = ("who",) if is_person else ("which", *noun) if noun and not is_said_again else ("what",)
        if not clauses:
            return *opening, "are", "there"
        if len(clauses) == 1 and clauses[0].subject:
            return *opening, *clauses[0].inverted(clauses[0].subject)
        if is_person and not many:
            clauses = [
                replace(clause, rest=clause.predicate(many=True)[1:]) if clause.whose else clause for clause in clauses
            ]
        return *opening, *self.predicates(clauses, many)

    def predicates(self, clauses: list[Clause], many: bool = False) -> Tokens:
        return coordinated(clauses, [clause.predicate(many) for clause in clauses])

    def relatives(self, clauses: list[Clause], many: bool = False) -> Tokens:
        if any(clause.subject or clause.is_open or clause.whose for clause in clauses):
            return coordinated(clauses, [clause.relative(many) for clause in clauses])
        return ("that", *self.predicates(clauses, many)) if clauses else ()

    def values(self, row: int) -> Tokens:
        return joined([self.phrase(child) for child in self.having(row, "one of")], "or")

    def is_simple(self, row: int) -> bool:
        """Whether the row's phrase ends without a clause."""
        return len(self.children[row]) == len(self.having(row, "one of", "also")) + len(self.classes(row))

    def difference(self, row: int) -> Tokens:
        sides = [
            c
            for operator in ("minuend", "subtrahend")
            for c in self.having(row, operator)
            if self.relations[c].inverted
        ]
        return joined([self.phrase(side) for side in sides], "minus") if len(sides) == 2 else ()

    def phrase(self, row: int) -> Tokens:
        """The row's node as a noun phrase."""
        noun, clauses = self.noun(row), self.clauses(row)
        if (
            self.is_named(row)
            and clauses
            and self.children[row] == self.having(row, "qualifier")
            and {c.verb for c in clauses} == {"has"}
        ):
            return *self.name(row), "(", "with", *joined([clause.rest for clause in clauses]), ")"
        if self.is_named(row):
            return (*self.name(row), "(", "which", *self.predicates(clauses), ")") if clauses else self.name(row)
        if difference := self.difference(row):
            return *difference, *self.relatives(clauses)
        if quantity := self.quantity(row):
            return *quantity, *english.inflect(noun or ("thing",), True), *self.relatives(clauses, many=True)
        if self.having(row, "one of") and len(clauses) == 1 and not self.classes(row):
            return self.values(row)
        if owned := self.owned(row, clauses):
            return *owned.rest, *self.relatives([clause for clause in clauses if clause is not owned])
        noun = noun or (("date",) if holds_time(self.relations[row]) else ())
        return *(("a", *noun) if noun else ("something",)), *self.relatives(clauses)

    def owned(self, row: int, clauses: list[Clause]) -> Clause | None:
        """The clause that can name the node by itself: "the capital of X"."""
        fitting = (clause for clause in clauses if clause.noun and (len(clauses) == 1 or not clause.is_open))
        return None if self.classes(row) else next(fitting, None)

    def quantity(self, row: int) -> Tokens:
        """How many of the row's node there are in each group: "more than 3", "the most"."""
        parts: list[Tokens] = []
        for count in (child for child in self.having(row, "count") if not self.relations[child].inverted):
            for test in self.children[count]:
                operator = self.relations[test].operator
                if operator in ("max", "min"):
                    is_several = self.relations[test].kind == "count"
                    most = ("the", *self.name(test), "most" if operator == "max" else "fewest")
                    parts.append((*self.superlative(test), "numbers", "of") if is_several else most)
                elif operator in (*ORDERINGS, "within", "="):
                    parts.append(self.comparison(test) if operator != "=" else ("exactly", *self.phrase(test)))
                elif operator != "also":
                    return "a", "number", *self.relatives(self.clauses(count)), ",", "of"
        return joined(parts)

    def comparison(self, row: int) -> Tokens:
        relation = self.relations[row]
        words = operator_words(relation, self.relations[self.shape[row][0]])[:1]
        if relation.operator in ("within", "during") and not words:
            words = ("in",) if relation.kind == "year" else ("on",) if relation.kind == "date" else ("equal", "to")
        return *words, *(("than",) if words[0] in ("less", "more") else ()), *self.phrase(row)

    def superlative(self, row: int) -> Tokens:
        word = operator_words(self.relations[row], self.relations[self.shape[row][0]])[0]
        return *(("one", "of") if self.relations[row].kind == "count" else ()), "the", *self.name(row), word

    def clauses(self, row: int) -> list[Clause]:
        said = set(self.classes(row) + self.having(row, "also", "limit", "one of"))
        said.update(child for child in self.having(row, "count") if not self.relations[child].inverted)
        sides = [child for child in self.having(row, "minuend", "subtrahend") if self.relations[child].inverted]
        said.update(sides if len(sides) == 2 else ())
        rest = [child for child in self.children[row] if child not in said]
        # Asking for a plain attribute says that there is one.
        asked = [
            c
            for c in rest
            if row == 0 and self.children[c] == self.having(c, "also") != [] and self.reference(c)[0] == "its"
        ]
        clauses = [
            self.clause(child) for child in rest if child not in asked or not (self.classes(row) or rest != asked)
        ]
        return clauses + ([Clause("is", self.values(row))] if self.having(row, "one of") else [])

    def clause(self, row: int) -> Clause:
        relation = self.relations[row]
        operator = directed(relation)
        if relation.kind == "class":
            return Clause("is", ("a", *self.name(row)))
        if relation.labels or operator in DERIVED:
            return self.relation_clause(row)
        if operator in ("either", "not"):
            return self.nested_clause(row)
        if operator in ("max", "min"):
            return Clause("is", self.superlative(row))
        if operator in ("minuend", "subtrahend"):
            return self.difference_clause(row)
        is_open = not self.is_simple(row)
        if operator == "during":
            return (
                Clause("is", ("current",))
                if relation.kind == "now"
                else Clause("was", ("current", *self.comparison(row)))
            )
        if operator in TEXT_VERBS:
            verb, *rest = TEXT_VERBS[operator]
            return (
                Clause(verb, tuple(rest), self.phrase(row))
                if relation.inverted
                else Clause(verb, (*rest, *self.phrase(row)), is_open=is_open)
            )
        if operator in ("=", "!=", "one of"):
            return Clause("is", (*(("not",) if operator == "!=" else ()), *self.phrase(row)), is_open=is_open)
        return Clause("is", self.comparison(row), is_open=is_open)

    def nested_clause(self, row: int) -> Clause:
        if self.relations[row].operator == "either":
            branches = [self.predicates(self.clauses(branch)) for branch in self.children[row]]
            comma = (",",) if any("and" in branch or "that" in branch for branch in branches) else ()
            return Clause(
                "either", joined([(*branch, *comma) for branch in branches[:-1]] + branches[-1:], "or"), is_open=True
            )
        clauses = self.clauses(row)
        if len(clauses) == 1:
            return clauses[0].negated()
        return Clause("is", ("not", "something", *self.relatives(clauses)), is_open=True)

    def difference_clause(self, row: int) -> Clause:
        """One side of a subtraction, reached from the other side or from the result."""
        is_minuend = self.relations[row].operator == "minuend"
        sides = [child for child in self.having(row, "minuend", "subtrahend") if self.relations[child].inverted]
        if self.relations[row].inverted or len(sides) != 1:
            return self.relation_clause(row)
        (other,) = sides
        self.children[row] = [child for child in self.children[row] if child != other]
        tests = self.clauses(row)
        amount = (
            tests[0].rest if len(tests) == 1 and tests[0].verb == "is" else ("an", "amount", *self.relatives(tests))
        )
        self.children[row].append(other)
        verb = ("exceeds",) if is_minuend else ("falls", "short", "of")
        return Clause(verb[0], (*verb[1:], *self.phrase(other), "by", *amount), is_open=True)

    def relation_clause(self, row: int) -> Clause:
        form, words, is_object = self.label(row)
        suffix, is_open = SUFFIXES.get(self.relations[row].operator, ()), not self.is_simple(row)
        if form == "noun" and not is_object:
            clause = self.attribute_clause(row, words)
            return replace(clause, rest=clause.rest + suffix, whose=clause.whose and clause.whose + suffix)
        other = self.phrase(row)
        if form == "noun" and not self.relations[row].labels and other[0] == "the":
            words = (
                ("number", "of")
                if words == ("count",)
                else (*words, "of", "the")
                if words[0] in FUNCTIONS.values()
                else words
            )
            return Clause("is", ("the", *words, *other[1:]), is_open=is_open, noun=words, owner=other)
        if form == "noun" and other == ("it",):
            return Clause("is", ("also", "its", *words, *suffix))
        if form == "noun":
            return Clause(
                "is",
                ("the", *words, "in" if self.relations[row].is_mediator else "of", *other, *suffix),
                is_open=is_open,
                noun=() if suffix else words,
                owner=other,
            )
        verb, rest = (words[0], words[1:]) if form == "verb" else ("is", words)
        if is_object:
            return Clause(verb, (*rest, *suffix), other)
        return Clause(verb, (*rest, *other, *suffix), is_open=is_open)

    def attribute_clause(self, row: int, noun: Noun) -> Clause:
        """The parent has this row as its `noun`."""
        relation = self.relations[row]
        children = [child for child in self.children[row] if self.relations[child].operator != "also"]
        if self.is_named(row) or (children and children == self.having(row, "one of")):
            if relation.kind in ("number", "date", "year") and not children:
                return Clause("has", ("a", *noun, "in" if relation.kind == "year" else "of", *self.name(row)))
            value = self.phrase(row)
            return Clause("has", (*value, "as", "its", *noun), whose=("whose", *noun, "is", *value))
        only = self.relations[children[0]] if len(children) == 1 else None
        if (
            only
            and not only.labels
            and only.operator in AGGREGATES.values()
            and only.operator != "count"
            and not only.inverted
        ):
            return self.attribute_clause(children[0], (only.operator, *noun))
        own_noun = self.noun(row) if self.classes(row) else ()
        clauses = ([Clause("is", ("a", *own_noun))] if own_noun not in ((), noun) else []) + self.clauses(row)
        if quantity := self.quantity(row):
            return Clause(
                "has", (*quantity, *english.inflect(noun, True), *self.relatives(clauses, True)), is_open=bool(clauses)
            )
        if only and only.operator in ("max", "min"):
            return Clause("has", (*self.superlative(children[0]), *english.inflect(noun, only.kind == "count")))
        if children and children == self.having(row, *ORDERINGS, "within"):
            tests = joined([clause.rest for clause in clauses])
            link = ("of",) if tests[0] in ("more", "less", "at least", "at most") else ()
            return Clause("has", ("a", *noun, *link, *tests), is_open=any(clause.is_open for clause in clauses))
        whose = ("whose", *noun, *clauses[0].predicate()) if len(clauses) == 1 and not clauses[0].subject else ()
        return Clause("has", ("a", *noun, *self.relatives(clauses)), is_open=bool(clauses), whose=whose)
