"""Writes a syntax tree as standard SPARQL, laid out as a person would."""

import re
from typing import NamedTuple

from cqg.augment.prefixes import Prefixes
from cqg.graph import syntax
from cqg.graph.syntax import RDF_TYPE, Call, Column, Constant, Element, Expression, Group, Path, Select, Triple

INDENT = "  "
# An operand in a lower place than its operator needs brackets.
PRECEDENCE = {"||": 1, "&&": 2, **dict.fromkeys(("=", "!=", "<", ">", "<=", ">=", "IN"), 3), "+": 4, "-": 4}
PRECEDENCE |= {"*": 5, "/": 5}
UNARY = 6
ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


class Printed(NamedTuple):
    sparql: str
    iris: list[str]  # each once, in order


def to_sparql(query: Select, prefixes: Prefixes) -> Printed:
    printer = _Printer(prefixes)
    body = printer.select(query, "")
    return Printed(declarations(list(printer.iris), prefixes) + body, list(printer.iris))


def declarations(iris: list[str], prefixes: Prefixes) -> str:
    used = {prefixes.shorten(iri)[1] for iri in iris if iri != RDF_TYPE}
    declared = sorted(prefix for prefix in used if prefix is not None)
    return "".join([f"PREFIX {prefix}: <{prefixes.namespaces[prefix]}>\n" for prefix in declared])


class _Printer:
    def __init__(self, prefixes: Prefixes) -> None:
        self.shorten = prefixes.shorten
        self.iris: dict[str, None] = {}
        self.unnamed = 0  # columns without an alias, which the standard requires

    def select(self, query: Select, indent: str) -> str:
        head = query.form
        if query.form == "SELECT":
            columns = " ".join([self.column(column, needs_alias=True) for column in query.columns]) or "*"
            head = f"SELECT DISTINCT {columns}" if query.distinct else f"SELECT {columns}"
        lines = [f"{head} WHERE {self.group(query.where, indent)}"]
        if query.group_by:
            lines.append("GROUP BY " + " ".join([self.column(key, needs_alias=False) for key in query.group_by]))
        if query.having:
            lines.append("HAVING " + " ".join([f"({self.expression(test)})" for test in query.having]))
        if query.order_by:
            keys = [f"{'DESC' if key.descending else 'ASC'}({self.expression(key.value)})" for key in query.order_by]
            lines.append("ORDER BY " + " ".join(keys))
        if query.limit is not None:
            lines.append(f"LIMIT {query.limit}")
        if query.offset:
            lines.append(f"OFFSET {query.offset}")
        return f"\n{indent}".join(lines)

    def column(self, column: Column, needs_alias: bool) -> str:
        value, alias = self.expression(column.value), column.alias
        if alias is None and isinstance(column.value, str):
            return value
        if alias is None and needs_alias:
            self.unnamed += 1
            alias = f"?column{self.unnamed}"
        return f"({value} AS {alias})" if alias else f"({value})"

    def group(self, group: Group, indent: str) -> str:
        inner = indent + INDENT
        return "{\n" + "".join([f"{inner}{self.element(own, inner)}\n" for own in group.elements]) + indent + "}"

    def inline(self, group: Group) -> str:
        return " ".join(["{", *(re.sub(r"\n *", " ", self.element(own, "")) for own in group.elements), "}"])

    def element(self, element: Element, indent: str) -> str:
        match element:
            case Triple(subject, predicate, object_):
                return f"{self.expression(subject)} {self.path(predicate)} {self.expression(object_)} ."
            case syntax.Filter(test):
                text = self.expression(test)
                is_lone_exists = isinstance(test, Call) and test.name in ("!", "EXISTS") and text.endswith("}")
                return f"FILTER {text}" if is_lone_exists and not text.startswith("!") else f"FILTER ({text})"
            case syntax.Values(variables, rows):
                cells = [" ".join(["UNDEF" if own is None else self.constant(own) for own in row]) for row in rows]
                if len(variables) == 1:
                    return f"VALUES {variables[0]} {{ {' '.join(cells)} }}"
                return f"VALUES ({' '.join(variables)}) {{ {' '.join(f'({row})' for row in cells)} }}"
            case syntax.Bind(value, variable):
                return f"BIND ({self.expression(value)} AS {variable})"
            case syntax.Optional(pattern):
                return f"OPTIONAL {self.inline(pattern)}"
            case syntax.Minus(pattern):
                return f"MINUS {self.inline(pattern)}"
            case syntax.Union(branches):
                return " UNION ".join([self.group(branch, indent) for branch in branches])
            case syntax.Source(keyword, name, pattern):
                return f"{keyword} {self.expression(name)} {self.group(pattern, indent)}"
            case Group():
                return self.group(element, indent)
        return self.select(element, indent)

    def path(self, path: str | Constant | Path, is_part: bool = False) -> str:
        if isinstance(path, Constant) and path.text == RDF_TYPE:
            self.iris[RDF_TYPE] = None
            return "a"
        if not isinstance(path, Path):
            return self.expression(path)
        if path.operator in "/|":
            text = path.operator.join([self.path(part, is_part=True) for part in path.parts])
            return f"({text})" if is_part else text
        (part,) = path.parts
        inner = f"({self.path(part)})" if isinstance(part, Path) else self.path(part)
        return path.operator + inner if path.operator in "^!" else inner + path.operator

    def constant(self, constant: Constant) -> str:
        if constant.text == RDF_TYPE and constant.kind == "iri":  # "a" is only a predicate
            return f"<{RDF_TYPE}>"
        if constant.kind == "iri":
            self.iris[constant.text] = None
            return self.shorten(constant.text)[0]
        if constant.kind != "literal":
            return constant.text
        text = f'"{constant.text.translate(ESCAPES)}"'
        if constant.datatype:
            return f"{text}^^{self.constant(Constant('iri', constant.datatype))}"
        return f"{text}@{constant.language}" if constant.language else text

    def expression(self, expression: Expression, least: int = 0) -> str:
        if isinstance(expression, str):
            return f"_:b{expression[1:-1]}" if expression[0] == "[" else expression
        if isinstance(expression, Constant):
            return self.constant(expression)
        if isinstance(expression, Group):
            return self.inline(expression)
        name, arguments = expression.name, expression.arguments
        if name in PRECEDENCE and (len(arguments) > 1 or name == "IN"):
            text = self.operation(name, arguments)
            return f"({text})" if PRECEDENCE[name] < least else text
        if name == "!" and isinstance(arguments[0], Call) and arguments[0].name == "EXISTS":
            return "NOT " + self.expression(arguments[0])
        if name in ("!", "-"):
            text = name + self.expression(arguments[0], UNARY + 1)
            return f"({text})" if least > UNARY else text
        return self.call(expression)

    def operation(self, name: str, arguments: tuple[Expression, ...]) -> str:
        place = PRECEDENCE[name]
        # Arithmetic runs from the left, so only a comparison's first operand needs brackets among equals.
        first = self.expression(arguments[0], place + 1 if place == PRECEDENCE["="] else place)
        others = [self.expression(argument, place + 1) for argument in arguments[1:]]
        return f"{first} IN ({', '.join(others)})" if name == "IN" else f" {name} ".join([first, *others])

    def call(self, call: Call) -> str:
        arguments = [self.expression(argument) for argument in call.arguments]
        distinct = "DISTINCT " if call.distinct else ""
        match call.name:
            case "EXISTS":
                return f"EXISTS {arguments[0]}"
            case "COLLECTION":
                return f"({' '.join(arguments)})"
            case "FUNCTION":
                return f"{arguments[0]}({', '.join(arguments[1:])})"
            case "COUNT":
                return f"COUNT({distinct}{arguments[0] if arguments else '*'})"
            case "GROUP_CONCAT":
                return f"GROUP_CONCAT({distinct}{'; SEPARATOR = '.join(arguments)})"
        return f"{call.name}({distinct}{', '.join(arguments)})"
