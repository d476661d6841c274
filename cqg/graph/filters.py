"""Turns the tests of one pattern into edges."""

import re
from typing import Final, Protocol

from cqg.graph import wikidata, windows
from cqg.graph.draft import Scope, Vertex
from cqg.graph.expressions import ATTRIBUTES, KIND_TESTS, ONE, ExpressionWriter, uncast
from cqg.graph.patterns import Aggregate, Pattern, Value, is_call, mentions, negation
from cqg.graph.schema import Schema
from cqg.graph.syntax import Call, Constant, unsupported
from cqg.graph.tree import MIRRORED
from cqg.graph.unequal import cannot_be_equal
from cqg.graph.windows import Comparison

NEGATED: Final = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
TEXT_TESTS: Final = {"CONTAINS": "contains", "STRSTARTS": "starts", "STRENDS": "ends"}
PLAIN_PATTERN: Final = re.compile(r"(\^(?!\.\*))?(?:\^?\.\*)?((?:[^\\^$.|?*+()\[\]{}]|\\\W)+)(?:\.\*\$?|(\$))?")
PATTERN_TESTS: Final = {(None, None): "contains", ("^", None): "starts", (None, "$"): "ends", ("^", "$"): "="}
TRUE, FALSE = Constant("boolean", "true"), Constant("boolean", "false")


class Nesting(Protocol):
    """A test may hold whole patterns, which the builder adds."""

    schema: Schema
    expressions: ExpressionWriter

    def nest(self, operator: str, branches: list[Pattern], scope: Scope, needed: set[str]) -> None: ...


class FilterReader:
    def __init__(self, builder: Nesting, scope: Scope) -> None:
        self.builder, self.scope, self.draft, self.terms = builder, scope, scope.draft, scope.draft.terms
        self.bounds: list[tuple[int, str, Constant]] = []
        self.soft_bounds: list[windows.SoftBound] = []
        self.nested: list[tuple[str, list[Pattern]]] = []
        self.attributes: dict[tuple[int, str], int] = {}

    def read(self, tests: list[Value]) -> None:
        for test in tests:
            self.test(test)
        if self.bounds:
            self._add_bounds()
        if self.soft_bounds:
            self._add_soft_bounds()
        for operator, branches in self.nested:  # last, since a comparison may join the node that they hang from
            self.builder.nest(operator, branches, self.scope, set())

    def test(self, test: Value) -> None:
        if type(test) is not Call:
            if type(test) is not str:
                raise unsupported("a FILTER on a bare value")
            self._compare(Comparison(test, "=", TRUE))
        elif self.scope.optional and not self.scope.optional.keys().isdisjoint(mentions(test)):
            self._condition(test)
        elif test.name == "!=" and self._is_vacuous(*test.arguments):
            pass
        elif sides := windows.comparison(test, self.terms):
            is_of_text = all(is_call(side, "STR") for side in test.arguments) and sides.operator in ("<", ">")
            self._compare(sides, is_of_text)
        elif test.name == "||":
            self._either(test)
        elif test.name == "!":
            self._negate(test.arguments[0])
        else:
            self._function(test)

    def _function(self, test: Call) -> None:
        name, arguments = test.name, test.arguments
        if name == "&&":
            for part in arguments:
                self.test(part)
        elif name in ("IN", "VALUES"):
            self._one_of(uncast(arguments[0], self.terms, ignores_case=True), list(dict.fromkeys(arguments[1:])))
        elif name == "SAMETERM":
            self.test(Call("=", arguments))
        elif name in TEXT_TESTS:
            self._text_test(test)
        elif name == "REGEX":
            self._match(test)
        elif name == "LANGUAGE" and (node := self._node(arguments[0])) is not None:
            codes = "|".join(code.text for code in arguments[1:])
            self.scope.link(node, "language", self.draft.own_value(codes, "language"))
        elif (kind := self._kind(test)) and (node := self._node(arguments[-1])) is not None:
            self.scope.link(node, "is", self.draft.labelled("function", kind))
        elif name == "PERIOD":
            statement, operator, year = arguments
            self.scope.link(self.scope.vertex(statement), operator.text, self.draft.own_value(year.text, "gyear"))
        elif name == "GROUPED":
            self.builder.expressions.grouped += [own for own in arguments if type(own) is Aggregate]
        elif not (name == "BOUND" and self.scope.find(arguments[0]) is not None):
            self._condition(test)

    def _kind(self, test: Call) -> str:
        if test.name == "FUNCTION" and self.terms.text(test.arguments[0]) == wikidata.ONTOLOGY + "isSomeValue":
            return "UNKNOWN"
        return test.name if test.name in KIND_TESTS else ""

    def _is_vacuous(self, left: Value, right: Value) -> bool:
        if type(right) is Constant and right.kind != "iri":  # a literal is never a subject
            return any(link.subject == left and not link.repeat for link in self.scope.links)
        are_terms = all(type(side) is str or (type(side) is Constant and side.kind == "iri") for side in (left, right))
        return are_terms and cannot_be_equal(left, right, self.scope.links, self.builder.schema, self.terms)

    def _condition(self, test: Value) -> None:
        """A test that is about no one node is a sentence of its own."""
        self.scope.link(
            self.scope.anchor,
            "ask" if self.scope.is_sentence else "where",
            self.builder.expressions.vertex(test, self.scope),
        )

    def _node(self, value: Value) -> int | None:
        """The vertex of a variable, or of a function of one, if edges can be added to it."""
        value = uncast(value, self.terms, ignores_case=True)
        if type(value) is str:
            return None if self.scope.find(value) is None else self.scope.vertex(value)
        if not is_call(value, *ATTRIBUTES) or (owner := self._node(value.arguments[0])) is None:
            return None
        if (owner, value.name) not in self.attributes:
            self.attributes[owner, value.name] = self.scope.link(owner, ATTRIBUTES[value.name])
        return self.attributes[owner, value.name]

    def _either(self, test: Call) -> None:
        if bound := windows.soft_bound(test, self.terms):
            self.soft_bounds.append(bound)
            return
        sides = [windows.comparison(part, self.terms) for part in test.arguments]
        equal = [own for own in sides if own and own.operator == "=" and type(own.right) is Constant]
        if len(equal) == len(sides) and all(own.left == equal[0].left for own in equal):
            self._one_of(equal[0].left, list(dict.fromkeys(own.right for own in equal)))
        else:
            self.nested.append(("or", [_as_pattern(part) for part in test.arguments]))

    def _negate(self, test: Value) -> None:
        if type(test) is str:
            self._compare(Comparison(test, "=", FALSE))
        elif is_call(test, *NEGATED):
            self.test(Call(NEGATED[test.name], test.arguments))
        elif is_call(test, "IN"):
            for value in test.arguments[1:]:
                self.test(Call("!=", (test.arguments[0], value)))
        elif is_call(test, "!"):
            self.nested.append(("", [_as_pattern(test.arguments[0])]))
        elif is_call(test, "||"):
            for part in test.arguments:
                self.test(negation(part))
        elif is_call(test, "BOUND"):
            raise unsupported("!BOUND of a variable that no OPTIONAL beside it binds")
        else:
            self.nested.append(("not", [_as_pattern(test)]))

    def _one_of(self, subject: Value, values: list[Value]) -> None:
        if not values:
            raise unsupported("IN with an empty list")
        if len(values) == 1:
            return self.test(Call("=", (subject, values[0])))
        dated, years = _as_years(subject, values)
        if (node := self._node(dated)) is None:
            return self._condition(Call("IN", (subject, *values)))
        for value in years:
            self.scope.link(node, "one of", self.builder.expressions.vertex(value, self.scope))
        return None

    def _compare(self, sides: Comparison, is_of_text: bool = False) -> None:
        if sides.left == sides.right and type(sides.left) is not Constant:
            raise unsupported("a comparison of a value with itself, or with itself in another case or type")
        if not _is_node(sides.left) and _is_node(sides.right):
            sides = sides.mirrored()
        ago = windows.time_ago(sides.right, self.terms)
        left, (right,) = _as_years(sides.left, [sides.right])
        node = self._node(left.arguments[0] if ago and ago[1] == "years ago" and is_call(left, "YEAR") else left)
        operator = sides.operator
        if node is None:
            is_one = type(left) is Aggregate and type(right) is Constant and self.terms.text(right) == "1"
            self._condition(Call(operator, (sides.left, ONE if is_one and left.name == "COUNT" else sides.right)))
        elif type(right) is Constant:
            self.bounds.append((node, operator, right))
        elif ago:
            self.scope.link(node, operator, self.draft.own_value(*ago))
        elif (other := self._node(right)) is None:
            self.scope.link(node, operator, self.builder.expressions.vertex(right, self.scope))
        elif operator == "=" and type(left) is Call and type(right) is str:
            self.draft.edges.remove(edge := next(own for own in self.scope.edges if own.target == node))
            self.scope.edges.remove(edge)
            self.scope.link(edge.source, edge.operator, other)
            self.draft.merge(other, node)
        else:
            if operator[0] == ">":
                node, operator, other = other, MIRRORED[operator], node
            self.scope.link(node, "sorts before" if is_of_text else operator, other)

    def _text_test(self, test: Call) -> None:
        subject, piece = (uncast(argument, self.terms, ignores_case=True) for argument in test.arguments)
        if is_call(subject, "YEAR") and type(piece) is Constant and re.fullmatch(r"\d{4}", self.terms.text(piece)):
            self._compare(Comparison(subject, "=", piece))
        elif (node := self._node(subject)) is None:
            self._condition(Call(test.name, (subject, piece)))
        elif type(piece) is Constant:
            self.scope.link(node, TEXT_TESTS[test.name], self._piece(piece))
        else:
            self.scope.link(node, TEXT_TESTS[test.name], self.builder.expressions.vertex(piece, self.scope))

    def _piece(self, text: Constant) -> int:
        if text.kind in ("iri", "boolean"):
            return self.scope.constant(text)
        return self.builder.expressions.exact_text(text, self.scope)

    def _match(self, test: Call) -> None:
        subject, pattern, *rest = (uncast(argument, self.terms, ignores_case=True) for argument in test.arguments)
        if any(type(part) is not Constant for part in (pattern, *rest)):
            raise unsupported("REGEX with a computed pattern")
        flags, text = self.terms.text(rest[0]).replace("i", "") if rest else "", self.terms.text(pattern)
        if flags not in ("", "q"):
            raise unsupported(f"REGEX with the flags {flags!r}")
        if (node := self._node(subject)) is None:
            self._condition(Call("CONTAINS" if flags else "REGEX", (subject, pattern)))
        elif not flags and (plain := PLAIN_PATTERN.fullmatch(text)):
            piece = self.draft.own_value(re.sub(r"\\(\W)", r"\1", plain[2]), "piece")
            self.scope.link(node, PATTERN_TESTS[plain[1], plain[3]], piece)
        else:
            self.scope.link(node, "contains" if flags else "matches", self._piece(pattern))

    def _add_bounds(self) -> None:
        """One closed range on a node is one window."""
        for node in dict.fromkeys(node for node, _, _ in self.bounds):
            own = list(dict.fromkeys((operator, value) for subject, operator, value in self.bounds if subject == node))
            operators, values = sorted(operator for operator, _ in own), dict(own)
            if operators == ["<=", ">="]:
                self.scope.link(node, "within", self.draft.window(values[">="], values["<="]))
            elif operators == ["<", ">="] and (year := windows.whole_year(values[">="], values["<"], self.terms)):
                self.scope.link(node, "within", self.draft.own_value(year, "gyear"))
            else:
                for operator, value in own:
                    self.scope.link(node, operator, self.scope.constant(value))

    def _add_soft_bounds(self) -> None:
        bounds, scope = self.soft_bounds, self.scope
        for start, end in [(one, other) for one in bounds for other in bounds if windows.is_window(one, other)]:
            if start in bounds and end in bounds:
                bounds = [bound for bound in bounds if bound not in (start, end)]
                subject, window = scope.vertex(start.subject), self.draft.window(end.value, start.value)
                if start.predicate == end.predicate:
                    scope.link(scope.link(subject, "", predicate=start.predicate), "within", window)
                else:
                    scope.link(subject, "during", window)
        for bound in bounds:
            node = scope.link(scope.vertex(bound.subject), "if any", predicate=bound.predicate)
            scope.link(node, bound.operator, self.draft.add(Vertex(self.draft.datum(bound.value))))


def _as_pattern(test: Value) -> Pattern:
    if type(test) is Pattern:
        return test
    parts = test.arguments if is_call(test, "&&") else [test]
    return Pattern(tests=list(parts))


def _is_node(value: Value) -> bool:
    return type(value) is str or (is_call(value, *ATTRIBUTES) and _is_node(value.arguments[0]))


def _as_years(subject: Value, values: list[Value]) -> tuple[Value, list[Value]]:
    """YEAR(?date) against numbers is ?date against years."""
    are_numbers = all(type(value) is Constant and value.kind in ("number", "literal") for value in values)
    if not (are_numbers and is_call(subject, "YEAR")):
        return subject, values
    return subject.arguments[0], [value._replace(kind="gyear", language="", datatype="") for value in values]
