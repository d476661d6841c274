"""Clauses from labels and operators, for all that the phrasebook does not cover."""

from abc import abstractmethod
from dataclasses import replace

from cqg.graph.query_graph import AGGREGATES, FUNCTIONS, ORDERINGS
from cqg.wording.clause import Clause, coordinated, inflected, joined
from cqg.wording.naming import DERIVED
from cqg.wording.operators import directed
from cqg.wording.phrased import Phrased
from cqg.wording.template import QUOTE, Tokens
from cqg.wording.ties import Use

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
SUPERLATIVES = {
    "largest": ("largest", "highest", "biggest", "greatest"),
    "smallest": ("smallest", "lowest"),
    "latest": ("latest", "most recent"),
    "earliest": ("earliest",),
}


class Labelled(Phrased):
    @abstractmethod
    def clause(self, row: int, use: Use, marks: tuple[str, ...] = ()) -> Clause:
        """What a row says of its parent. `marks` are those of the patterns that may say it."""

    def clauses(self, row: int) -> list[Clause]:
        clauses = [self.clause(child, "predicate") for child in self.told(row)]
        return clauses + ([Clause("is", self.values(row))] if self.having(row, "one of") else [])

    def personal(self, clause: Clause) -> Clause:
        if clause.subject or clause.is_open:
            return clause
        return replace(clause, rest=tuple("their" if token == "its" else token for token in clause.rest))

    def predicates(self, clauses: list[Clause], many: bool = False) -> Tokens:
        return coordinated(clauses, [clause.predicate(many) for clause in clauses])

    def relatives(self, clauses: list[Clause], many: bool = False, is_person: bool = False) -> Tokens:
        pronoun = "who" if is_person else "that"
        clauses = list(map(self.personal, clauses)) if is_person else clauses
        if any(clause.subject or clause.is_open or clause.whose or clause.mark for clause in clauses):
            return coordinated(clauses, [next(iter(c.modifiers(many, pronoun).values())) for c in clauses])
        return (pronoun, *self.predicates(clauses, many)) if clauses else ()

    def values(self, row: int) -> Tokens:
        return joined([self.phrase(child) for child in self.having(row, "one of")], "or")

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

    def superlative(self, row: int) -> Tokens:
        word = self.choose(row, "superlative", *SUPERLATIVES[self.operator_word(row)])
        return *(("one", "of") if self.relations[row].kind == "count" else ()), "the", *self.name(row), word

    def labelled_clause(self, row: int) -> Clause:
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

    def attribute_clause(self, row: int, noun: Tokens, is_only: bool = True) -> Clause:
        children = [child for child in self.children[row] if self.relations[child].operator != "also"]
        if self.is_named(row) or (children and children == self.having(row, "one of")):
            return self.named_attribute(row, noun, is_only)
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
            return Clause("has", (*quantity, *inflected(noun, True), *self.relatives(clauses, True)), (), bool(clauses))
        if only and only.operator in ("max", "min"):
            return Clause("has", (*self.superlative(children[0]), *inflected(noun, only.kind == "count" or None)))
        if children and children == self.having(row, *ORDERINGS, "within"):
            tests = joined([clause.rest for clause in clauses])
            links = ("of", "") if tests[0] in ("more", "less", "at least", "at most") else ("",)
            link, is_open = self.choose(row, "of", *links).split(), any(clause.is_open for clause in clauses)
            whose = ("whose", *noun, "is", *tests) if row in self.roles else ()
            return Clause("has", ("a", *noun, *link, *tests), is_open=is_open, whose=whose)
        whose = ("whose", *noun, *clauses[0].predicate()) if len(clauses) == 1 and not clauses[0].subject else ()
        return Clause("has", ("a", *noun, *self.relatives(clauses)), is_open=bool(clauses), whose=whose)

    def named_attribute(self, row: int, noun: Tokens, is_only: bool) -> Clause:
        relation, is_plain = self.relations[row], not self.children[row] and self.shape[row][5] < 0
        is_plain = is_plain and row not in self.repeated
        value = self.full_name(row, may_have_noun=False) if is_plain else self.phrase(row)
        name = self.name(row) if value[0] != QUOTE else value
        forms: dict[str, Tokens] = {}
        if is_plain and relation.kind in ("number", "date", "year"):
            forms["of"] = "a", *noun, "in" if relation.kind == "year" else "of", *name
        elif is_only:
            forms["as its"] = *value, "as", "its", *noun
        if is_plain and relation.kind == "text" and relation.node_type:
            forms = {"the": ("the", *noun, *name), "of": ("a", *noun, "of", *name)}
        elif is_plain and relation.kind == "entity" and row in self.roles:
            forms |= {word: ("a", *noun, word, *name) for word in ("named", "called")} | {"the": ("the", *noun, *name)}
        rest = self.pick(row, "attribute", forms or {"": (*value, "as", "a", *noun)})
        has_whose = is_only and ("of" not in forms or row in self.roles)
        return Clause("has", rest, whose=("whose", *noun, "is", *value) if has_whose else ())
