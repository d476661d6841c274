"""Turns an expression into a subtree whose leaves are constants and references."""

from collections.abc import Callable
from typing import Final

from cqg._core import QueryError
from cqg.graph.draft import Scope, Vertex
from cqg.graph.patterns import Aggregate, Collection, Operand, Pattern, Value, is_call, mentions, shown_name
from cqg.graph.subjects import subject_of
from cqg.graph.syntax import XSD, Call, Constant, unsupported
from cqg.graph.terms import Terms

# A function of one value is worded as that value's attribute.
ATTRIBUTES = {"YEAR": "year", "MONTH": "month", "DAY": "day", "HOURS": "hour", "STRLEN": "length"}
ATTRIBUTES |= {"DATATYPE": "datatype", "LANG": "language tag"}
KIND_TESTS: Final = ("ISIRI", "ISURI", "ISBLANK", "ISLITERAL", "ISNUMERIC")
WORDED: Final = frozenset(
    (
        *("+", "-", "*", "/", "<", "<=", ">", ">=", "=", "!=", "&&", "||", "!", "IN", "BOUND", "IF", "COALESCE"),
        *("CONTAINS", "STRSTARTS", "STRENDS", "REGEX", "ABS", "ROUND", "FLOOR", "CEIL", "LCASE", "UCASE", "CONCAT"),
        *("SUBSTR", "STRBEFORE", "STRAFTER", "DATE_DIFF", *ATTRIBUTES, *KIND_TESTS),
    )
)
TEXT_FUNCTIONS: Final = ("CONTAINS", "STRSTARTS", "STRENDS", "REGEX", "CONCAT", "STRBEFORE", "STRAFTER")
ONE: Final = Constant("word", "one")  # what a count is compared with, if that changes the wording: "more than once"
DATE_DIFFERENCE: Final = ("date_diff", "datediff")  # an extension of several engines


def uncast(value: Value, terms: Terms, ignores_case: bool = False) -> Value:
    while type(value) is Call:
        if value.name == "STR" or (ignores_case and value.name in ("LCASE", "UCASE")):
            value = value.arguments[0]
        elif value.name == "FUNCTION" and len(value.arguments) == 2 and terms.text(value.arguments[0]).startswith(XSD):
            value = value.arguments[1]
        else:
            break
    return value


class ExpressionWriter:
    """`add_pattern` adds what an aggregate runs over to its scope."""

    def __init__(self, terms: Terms, add_pattern: Callable[[Pattern, Scope, set[str]], None]) -> None:
        self.terms, self._add_pattern = terms, add_pattern
        self.said: set[Collection] = set()
        self.grouped: list[Aggregate] = []  # all that the query has, whether or not it uses them
        self._calls: dict[tuple[Scope, Value], int] = {}
        self._collections: dict[tuple[Collection, Operand], Scope] = {}

    def vertex(self, value: Value, scope: Scope) -> int:
        draft, value = scope.draft, uncast(value, self.terms)
        if type(value) is Constant:
            return draft.labelled("wording", value.text) if value == ONE else scope.constant(value)
        if type(value) is Pattern:
            raise unsupported("EXISTS as a value, or on a variable that may be unbound")
        if is_call(value, "NOW"):
            return draft.own_value("", "now")
        original = self._variable(value, scope) if type(value) is str else self._calls.get((scope, value))
        if original is not None:
            return draft.add(Vertex(same_as=original))
        vertex = self._aggregate(value, scope) if type(value) is Aggregate else self._call(value, scope)
        self._calls[scope, value] = vertex
        return vertex

    def _variable(self, variable: str, scope: Scope) -> int:
        found = scope.find(variable)
        if found is None and variable not in scope.optional:
            raise QueryError(f"the variable {shown_name(variable)} is not in the pattern, or not where it is used")
        return scope.optional[variable] if found is None else found

    def _call(self, call: Call, scope: Scope) -> int:
        name, arguments = call.name, call.arguments
        if name == "FUNCTION":
            iri = self.terms.text(arguments[0])
            if not iri.lower().endswith(DATE_DIFFERENCE) or len(arguments) != 4:
                raise unsupported(f"the function <{iri}>")
            name, arguments = "DATE_DIFF", arguments[1:]
            if iri.lower().endswith(DATE_DIFFERENCE[1]):  # this spelling has its unit first
                arguments = (*arguments[1:], arguments[0])
        if name == "GRAPH":
            raise unsupported("a variable GRAPH that is selected or tested")
        if name not in WORDED or (name == "REGEX" and len(arguments) > 2) or not arguments:
            raise unsupported(
                f"the function {name}" + " here" if name in ("LANGUAGE", "REGEX") else f"the function {name}"
            )
        vertex = scope.draft.labelled("function", name)
        for place, argument in enumerate(arguments):
            is_text = name in TEXT_FUNCTIONS and type(argument) is Constant and argument.kind == "literal"
            own = self.exact_text(argument, scope) if is_text else self.vertex(argument, scope)
            scope.link(vertex, f"argument {place:03}", own)
        return vertex

    def exact_text(self, text: Constant, scope: Scope) -> int:
        """A piece of text, even if it looks like a number or a date."""
        return scope.draft.add(Vertex(scope.draft.datum(text)._replace(datatype="piece")))

    def _aggregate(self, aggregate: Aggregate, scope: Scope) -> int:
        draft, collection = scope.draft, aggregate.over
        argument = uncast(aggregate.argument, self.terms)
        own = [name for name in mentions(argument) if name not in collection.keys]
        is_count = aggregate.name == "COUNT" and type(argument) is str
        member = argument if is_count else subject_of(collection.pattern, own or mentions(argument), collection.keys)
        if type(member) is Constant and own:  # "the prices of the products of Acme" are the products', not Acme's
            nearer = subject_of(collection.pattern, own, (*collection.keys, member))
            member = member if nearer in own else nearer
        vertex = draft.labelled("function", aggregate.name + (" DISTINCT" if aggregate.is_distinct else ""))
        over = "over any" if collection.may_be_empty else "over"
        if inner := self._collections.get((collection, member)):
            scope.link(vertex, over, draft.add(Vertex(same_as=inner.anchor)))
        else:
            keys = [key for key in collection.keys if type(key) is str]
            outer = Scope(draft, -1, vertices={key: self._variable(key, scope) for key in keys})
            inner = Scope(draft, draft.add(), outer)
            if type(member) is Constant or member in keys:
                inner.anchor = inner.vertex(member)
            inner.vertices[member] = scope.link(vertex, over, inner.anchor)
            self._collections[collection, member] = inner
            self.said.add(collection)
            needed = [name for other in self.grouped if other.over is collection for name in mentions(other.argument)]
            self._add_pattern(collection.pattern, inner, {*needed, *own, *keys})
        if not is_count:
            inner.link(vertex, "argument 000", self.vertex(argument, inner))
        return vertex
