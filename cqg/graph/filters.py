"""Turns the filters of one pattern into edges."""

import re
from collections.abc import Callable

from cqg.graph import idioms
from cqg.graph.query_graph import TEXT_TESTS
from cqg.graph.scope import Scope
from cqg.graph.syntax import Call, Constant, Expression, Group, unsupported

NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
PLAIN_PATTERN = re.compile(r"(\^(?!\.\*))?(?:\^?\.\*)?((?:[^\\^$.|?*+()\[\]{}]|\\\W)+)(?:\.\*\$?|(\$))?")
PATTERN_TESTS = {(None, None): "contains", ("^", None): "starts", (None, "$"): "ends", ("^", "$"): "="}


class FilterReader:
    """A filter may hold whole patterns: `nest` adds negated or alternative ones, and `add` plain ones."""

    def __init__(
        self,
        group: Group,
        scope: Scope,
        nest: Callable[[str, list[Group], set[str], Scope], None],
        add: Callable[[Group, Scope], None],
    ) -> None:
        self.group, self.scope, self.nest, self.add = group, scope, nest, add
        self.draft, self.terms = scope.draft, scope.draft.terms
        self.bounds: list[tuple[int, str, Constant]] = []
        self.soft_bounds: list[idioms.SoftBound] = []

    def read(self) -> None:
        # VALUES binds its variable, which the other filters may then use.
        for test in self.group.filters:
            if isinstance(test, Call) and test.name == "IN" and isinstance(test.arguments[0], str):
                self.scope.end(test.arguments[0])
        for test in self.group.filters:
            self.test(test)
        if self.bounds or self.soft_bounds:
            self.add_bounds()
            self.add_soft_bounds()

    def test(self, test: Expression) -> None:
        if isinstance(test, Group):
            shared = self.shared(test)
            self.add(
                test,
                Scope(
                    self.draft, shared, min(shared, default=""), {name: self.scope.end(name) for name in sorted(shared)}
                ),
            )
        elif not isinstance(test, Call):
            raise unsupported("a FILTER on a bare value")
        elif sides := idioms.comparison(test, self.terms):
            self.compare(*sides)
        elif test.name == "&&":
            for part in test.arguments:
                self.test(part)
        elif test.name == "||":
            self.either(test)
        elif test.name == "!":
            self.negate(test.arguments[0])
        elif test.name == "IN":
            self.one_of(test.arguments[0], list(dict.fromkeys(test.arguments[1:])))
        elif test.name == "SAMETERM":
            self.test(Call("=", test.arguments))
        elif test.name in TEXT_TESTS:
            text, piece = map(self.scope.value, test.arguments)
            self.draft.link(text, TEXT_TESTS[test.name], piece)
        elif test.name == "REGEX":
            self.match(test.arguments[0], test.arguments[1])
        else:
            raise unsupported(f"the function {test.name} as a FILTER")

    def shared(self, part: Expression) -> set[str]:
        return idioms.shared_variables(part, self.group, {name for name in self.scope.nodes if isinstance(name, str)})

    def either(self, test: Call) -> None:
        if bound := idioms.soft_bound(test, self.terms):
            self.soft_bounds.append(bound)
        elif values := idioms.value_list(test, self.terms):
            self.test(values)
        else:
            self.nest("or", [Group(filters=[part]) for part in test.arguments], self.shared(test), self.scope)

    def negate(self, test: Expression) -> None:
        if isinstance(test, Call) and test.name in NEGATED:
            self.test(Call(NEGATED[test.name], test.arguments))
        elif isinstance(test, Call) and test.name == "IN":
            for value in test.arguments[1:]:
                self.test(Call("!=", (test.arguments[0], value)))
        elif isinstance(test, Call) and test.name == "!":
            self.test(test.arguments[0])
        else:
            self.nest(
                "not", [test if isinstance(test, Group) else Group(filters=[test])], self.shared(test), self.scope
            )

    def one_of(self, subject: Expression, values: list[Expression]) -> None:
        if not values:
            raise unsupported("IN with an empty list")
        if len(values) == 1:
            return self.test(Call("=", (subject, values[0])))
        node, values = self.year_aware(idioms.uncast(subject), values)
        for value in values:
            self.draft.link(node, "one of", self.scope.value(value))
        return None

    def year_aware(self, subject: Expression, values: list[Expression]) -> tuple[int, list[Expression]]:
        """YEAR(?date) against numbers is ?date against years."""
        subject = idioms.uncast(self.scope.binds.get(subject, subject)) if isinstance(subject, str) else subject
        years: list[Expression] = [
            Constant(value.term, "gyear") for value in values if isinstance(value, Constant) and value.datatype != "iri"
        ]
        if isinstance(subject, Call) and subject.name == "YEAR" and len(years) == len(values):
            return self.scope.value(subject.arguments[0]), years
        return self.scope.value(subject), values

    def compare(self, left: Expression, operator: str, right: Expression) -> None:
        if isinstance(left, Constant):
            raise unsupported("a comparison of two constants")
        node, (right,) = self.year_aware(left, [right])
        if isinstance(right, Constant):
            if right.datatype == "iri" and operator == "!=":
                self.draft.unequal.append((node, self.draft.node(right)))
            else:
                self.bounds.append((node, operator, right))
            if right.datatype == "iri" and operator == "=":
                self.draft.entities.add(right)
            return
        other = self.scope.value(right)
        both_variables = all(isinstance(side, str) and side not in self.scope.binds for side in (left, right))
        if operator == "=" and both_variables:
            self.draft.identical.append((node, other))
        elif operator[0] == ">":
            self.draft.link(other, idioms.MIRRORED[operator], node)
        elif operator == "!=" and both_variables:
            self.draft.unequal.append((node, other))
        else:
            self.draft.link(node, operator, other)

    def match(self, subject: Expression, pattern: Expression) -> None:
        if not isinstance(pattern, Constant):
            raise unsupported("REGEX with a computed pattern")
        operator = "matches"
        if plain := PLAIN_PATTERN.fullmatch(self.terms.text(pattern.term) or ""):
            operator, pattern = (
                PATTERN_TESTS[plain[1], plain[3]],
                self.terms.add(re.sub(r"\\(\W)", r"\1", plain[2]), "text"),
            )
        self.draft.link(self.scope.value(subject), operator, self.draft.node(pattern))

    def add_bounds(self) -> None:
        """One closed range on a node is one window."""
        for node in dict.fromkeys(bound[0] for bound in self.bounds):
            own = [(operator, value) for subject, operator, value in self.bounds if subject == node]
            if sorted(operator for operator, _ in own) == ["<=", ">="]:
                self.draft.link(node, "within", self.draft.node(dict(own)[">="], dict(own)["<="]))
                continue
            for operator, value in own:
                self.draft.link(node, operator, self.draft.node(value))

    def add_soft_bounds(self) -> None:
        bounds = self.soft_bounds
        for start, end in [(a, b) for a in bounds for b in bounds if idioms.is_window(a, b, self.terms)]:
            if (
                start in bounds
                and end in bounds
                and isinstance(start.value, Constant)
                and isinstance(end.value, Constant)
            ):
                bounds = [bound for bound in bounds if bound not in (start, end)]
                subject = self.scope.end(start.subject)
                if start.predicate == end.predicate:
                    subject = self.draft.link(subject, "", predicates=start.predicate.terms)
                operator = "within" if start.predicate == end.predicate else "during"
                self.draft.link(subject, operator, self.draft.node(end.value, start.value))
        for bound in bounds:
            node = self.draft.link(self.scope.end(bound.subject), "if any", predicates=bound.predicate.terms)
            self.draft.link(node, bound.operator, self.scope.value(bound.value))
