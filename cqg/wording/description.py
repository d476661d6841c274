"""What the grammar says of each node: its noun phrase, and a clause for each of its rows."""

from dataclasses import replace

from cqg.graph.query_graph import AGGREGATES, FUNCTIONS, ORDERINGS
from cqg.wording import english
from cqg.wording.clause import BE, Clause, coordinated, joined
from cqg.wording.lexicon import entry_key
from cqg.wording.naming import DERIVED
from cqg.wording.operators import directed, holds_time
from cqg.wording.phrasebook import IDIOM, OPEN_IDIOM, PREMODIFIER, STATEMENT, Pattern
from cqg.wording.phrased import ORDINAL, Phrased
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
KIN = {
    "male": {"parent": "father", "child": "son", "sibling": "brother", "spouse": "husband"},
    "female": {"parent": "mother", "child": "daughter", "sibling": "sister", "spouse": "wife"},
}


def inflected(noun: Tokens, many: bool | None) -> Tokens:
    """None leaves it as it is. So does a name within it."""
    is_fixed = many is None or any(isinstance(word, int) for word in noun)
    return noun if is_fixed else english.inflect(noun, many)


class Description(Phrased):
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

    def is_named_by(self, row: int, clause: Clause) -> bool:
        """Whether a clause's noun can stand for the node: it has no class, or that class."""
        return bool(clause.noun) and (not self.classes(row) or clause.noun == self.noun(row))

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
        if (
            row
            and clause.subject
            and child in self.ties
            and self.is_closed(child)
            and not clause.wh
            and clause.verb not in BE
        ):
            forms["bare"] = forms["that"][1:]
        return words, self.pick(child, "inner relative" if row else "relative", forms)

    def values(self, row: int) -> Tokens:
        return joined([self.phrase(child) for child in self.having(row, "one of")], "or")

    def difference(self, row: int) -> Tokens:
        sides = [
            c
            for operator in ("minuend", "subtrahend")
            for c in self.having(row, operator)
            if self.relations[c].inverted
        ]
        return joined([self.phrase(side) for side in sides], "minus") if len(sides) == 2 else ()

    def phrase(self, row: int) -> Tokens:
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

    def told(self, row: int) -> list[int]:
        """The children that each make a clause."""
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

    def clauses(self, row: int) -> list[Clause]:
        clauses = [self.clause(child, "predicate") for child in self.told(row)]
        return clauses + ([Clause("is", self.values(row))] if self.having(row, "one of") else [])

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
