"""Which node each variable and expression stands for, inside one pair of braces."""

from dataclasses import dataclass, field

from cqg._core import QueryError
from cqg.graph import idioms
from cqg.graph.draft import Draft
from cqg.graph.query_graph import AGGREGATES, FUNCTIONS
from cqg.graph.syntax import Call, Constant, Expression, Group, Operand, unsupported


@dataclass(slots=True)
class Scope:
    draft: Draft
    outer: set[str]  # the variables that matter outside
    answer: str  # the variable that the pattern is about
    nodes: dict[Expression, int] = field(default_factory=dict)
    binds: dict[str, Expression] = field(default_factory=dict)
    group_key: Expression | None = None

    def end(self, operand: Operand) -> int:
        if isinstance(operand, Constant):
            if operand.datatype == "iri":
                self.draft.entities.add(operand)
            return self.draft.node(operand)
        if operand in self.binds:
            return self.value(operand)
        if operand not in self.nodes:
            self.nodes[operand] = self.draft.node()
        return self.nodes[operand]

    def value(self, expression: Expression) -> int:
        """The node that holds an expression's value."""
        expression = idioms.uncast(expression)
        if isinstance(expression, Constant):
            return self.draft.node(expression)
        if isinstance(expression, Group):
            raise unsupported("EXISTS as a value")
        if expression in self.nodes:
            return self.nodes[expression]
        if isinstance(expression, str):
            if expression not in self.binds:
                raise QueryError(f"the variable {expression} is not in the pattern")
            node = self.value(self.binds[expression])
        else:
            node = self.call(expression)
        self.nodes[expression] = node
        return node

    def call(self, call: Call) -> int:
        name, arguments = call
        if name == "NOW":
            return self.draft.node(self.draft.terms.add("", "now"))
        if name in FUNCTIONS:
            return self.draft.link(self.value(arguments[0]), FUNCTIONS[name])
        if name == "COUNT" and (not arguments or arguments[0] == self.group_key):
            return self.draft.link(self.counted(), "count")
        if name in AGGREGATES:
            return self.draft.link(self.value(arguments[0]), AGGREGATES[name])
        if name == "-" and len(arguments) == 2:
            difference = self.draft.link(self.value(arguments[0]), "minuend")
            return self.draft.link(self.value(arguments[1]), "subtrahend", difference)
        raise unsupported(f"the function {name}" if name[0].isalpha() else f"the operator {name} in a value")

    def counted(self) -> int:
        """The variable that COUNT(*) counts: each match differs from the others in this one."""
        key = self.nodes.get(self.group_key or "")
        candidates = {node for name, node in self.nodes.items() if isinstance(name, str) and name not in self.binds}
        candidates.discard(-1 if key is None else key)
        if len(candidates) > 1:
            candidates &= {edge.source for edge in self.draft.edges if edge.predicates}
        if len(candidates) > 1 and key is not None:
            candidates &= {end for edge in self.draft.touching(key) for end in (edge.source, edge.target)}
        if len(candidates) != 1:
            raise unsupported("COUNT(*) over several variables; name the one to count")
        return candidates.pop()
