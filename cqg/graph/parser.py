"""Masked SPARQL to syntax, with tree-sitter. Constructs that no query graph can hold are refused here, by name."""

import re
import threading
import warnings
from collections.abc import Iterator
from itertools import pairwise

import tree_sitter_sparql
from tree_sitter import Language, Node, Parser

from cqg._core import QueryError
from cqg.graph.shape import type_words
from cqg.graph.syntax import (
    Call,
    Constant,
    Expression,
    Group,
    Operand,
    Predicate,
    Select,
    Terms,
    unsupported,
    variables,
)

XSD = "http://www.w3.org/2001/XMLSchema#"
RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
LABEL_SERVICE = "http://wikiba.se/ontology#label"
# "type/subclass*" is how a graph without inference says "type".
SUBCLASS_OF = {
    RDF_TYPE: "http://www.w3.org/2000/01/rdf-schema#subClassOf",
    "http://www.wikidata.org/prop/direct/P31": "http://www.wikidata.org/prop/direct/P279",
}
REFUSED = {
    "construct_query": "CONSTRUCT",
    "describe_query": "DESCRIBE",
    "graph_graph_pattern": "GRAPH",
    "service_graph_pattern": "SERVICE",
    "collection": "an RDF collection",
    "nil": "an RDF collection",
    "path_negated_property_set": "a negated property path",
}
PLAIN_TRIPLES = re.compile(r"(?:(?:\?\w+|<\d+>) <\d+> (?:\?\w+|<\d+>)(?: \. ?|$))+")
PLAIN_INEQUALITY = re.compile(r"FILTER \( (\?\w+) != (?:(\?\w+)|<(\d+)>) \)")
QUERY_FORM = re.compile(r"(?i)(SELECT|ASK|CONSTRUCT|DESCRIBE)\b")
# Virtuoso takes an aggregate without AS, and HAVING without brackets.
AGGREGATE = r"(?:COUNT|SUM|AVG|MIN|MAX) \( (?:[^()]|\([^()]*\))*\)"
BARE_COLUMN = re.compile(rf"(?<!\( )\b({AGGREGATE})(?: AS (\?\S+))?(?= (?:WHERE|FROM|\{{|\?))", re.I)
BARE_HAVING = re.compile(rf"HAVING ({AGGREGATE} [<>=!]+ \S+)", re.I)

with warnings.catch_warnings(category=DeprecationWarning, action="ignore"):
    _LANGUAGE = Language(tree_sitter_sparql.language())
_local = threading.local()


class SparqlSyntaxError(QueryError):
    """`near` is masked text: whoever holds the query's terms can put them back."""

    def __init__(self, problem: str, near: str) -> None:
        super().__init__(f"not valid SPARQL: {problem}")
        self.near = near


def parse(text: str, terms: Terms) -> Select:
    """Read one query, as masked by `cqg._core.mask`."""
    if not hasattr(_local, "parser"):
        _local.parser = Parser(_LANGUAGE)
    if not text:
        raise QueryError("the query is empty")
    source = text.encode()
    root = _local.parser.parse(source).root_node
    if root.has_error:
        text = BARE_COLUMN.sub(lambda found: f"( {found[1]} AS {found[2] or f'?_{found.start()}'} )", text)
        source = BARE_HAVING.sub(r"HAVING ( \1 )", text).encode()
        root = _local.parser.parse(source).root_node
    if not QUERY_FORM.match(text):
        raise SparqlSyntaxError("expected SELECT or ASK", text[:40])
    if root.has_error:
        raise _syntax_error(root, source)
    return _Reader(source, terms).query(root)


def _syntax_error(node: Node, source: bytes) -> SparqlSyntaxError:
    while faulty := [child for child in node.children if child.has_error]:
        node = faulty[0]
    if node.is_missing:
        before = source[: node.start_byte].decode(errors="ignore").split()[-6:]
        return SparqlSyntaxError(f"expected '{node.type}'", " ".join(before))
    if source.count(b"{") != source.count(b"}") or source.count(b"(") != source.count(b")"):
        return SparqlSyntaxError("the brackets do not match", "")
    return SparqlSyntaxError("unexpected text", " ".join(source[node.start_byte :].decode(errors="ignore").split()[:6]))


class _Reader:
    def __init__(self, source: bytes, terms: Terms) -> None:
        self.source = source
        self.terms = terms
        self.blank_nodes = 0
        self.block_of_label: dict[str, int] = {}
        self.block = 0  # a blank node's label may be used in one basic graph pattern only
        self.rdf_type: int | None = None

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode()

    def index(self, node: Node) -> int:
        return int(self.source[node.start_byte : node.end_byte].strip(b'<>"+'))

    def blank_node(self) -> str:
        self.blank_nodes += 1
        return f"[{self.blank_nodes}]"

    def query(self, unit: Node) -> Select:
        query, *rest = unit.named_children
        if query.type in REFUSED:
            raise unsupported(f"{REFUSED[query.type]}, which asks for no answer")
        if any(part.type != "values_clause" for part in rest):
            raise QueryError("not valid SPARQL: more than one query")
        return self.select(query.named_children + rest)

    def select(self, clauses: list[Node]) -> Select:
        select = Select([], self.group(next(c for c in clauses if c.type == "where_clause").named_children[0]))
        for clause in clauses:
            if clause.type == "select_clause":
                self.columns(clause, select)
            elif clause.type == "values_clause":
                select.where.filters.append(self.values(clause))
            elif clause.type == "solution_modifier":
                for modifier in clause.named_children:
                    self.modifier(modifier, select)
        return select

    def columns(self, clause: Node, select: Select) -> None:
        parts = clause.children
        for before, part in pairwise(parts):
            if part.type == "*":
                select.columns = sorted({name for name in variables(select.where) if name.startswith("?")})
                if len(select.columns) != 1 and clause.parent and clause.parent.type == "select_query":
                    raise unsupported("SELECT * unless there is exactly one variable; name the one to ask for")
            elif part.type == "var" and before.type != "(":
                select.columns.append(self.text(part))
                if before.type == "AS" and before.prev_sibling:
                    self.bind(select.where, self.text(part), self.expression(before.prev_sibling))

    def bind(self, group: Group, name: str, value: Expression) -> None:
        if name in variables(group) and name not in (used for test in group.filters for used in variables(test)):
            raise QueryError(f"not valid SPARQL: AS {name} names a variable that is already in use")
        group.binds[name] = value

    def modifier(self, clause: Node, select: Select) -> None:
        for item in clause.named_children:
            operand = item.named_children[0]
            if item.type == "group_condition":
                if item.named_child_count > 1:
                    raise unsupported("GROUP BY an expression")
                select.group_by.append(self.expression(operand))
            elif item.type == "having_condition":
                select.where.filters.append(self.expression(operand))
            elif item.type == "order_condition":
                select.order_by.append((self.expression(operand), item.children[0].type == "DESC"))
            else:
                number = self.terms.text(self.index(operand)) or ""
                if not number.isdigit() or len(number) > 18:
                    raise QueryError(f"not valid SPARQL: {item.children[0].type} {number[:20]} is not a count")
                setattr(select, "limit" if item.type == "limit_clause" else "offset", int(number))

    def group(self, node: Node) -> Group:
        group = Group()
        for part in node.named_children:
            kind = part.type
            if kind == "triples_block":
                self.triples(part, group)
                continue
            if kind == "filter":
                group.filters.append(self.filter(part))
                continue
            if part.end_byte - part.start_byte == len("{ }"):
                continue
            inner = part.named_children
            self.block += 1
            if kind == "sub_select":
                group.selects.append(self.select(inner))
            elif kind == "group_or_union_graph_pattern" and len(inner) == 1:
                group.absorb(self.group(inner[0]))
            elif kind == "group_or_union_graph_pattern":
                group.unions.append([self.group(branch) for branch in inner])
            elif kind == "optional_graph_pattern":
                group.optionals.append(self.group(inner[0]))
            elif kind == "minus_graph_pattern":
                group.filters.append(Call("!", (self.group(inner[0]),)))
            elif kind == "bind":
                self.bind(group, self.text(inner[1]), self.expression(inner[0]))
            elif kind == "inline_data":
                group.filters.append(self.values(part))
            elif not (kind == "service_graph_pattern" and self.is_label_service(inner[0])):
                raise unsupported(REFUSED.get(kind, kind))
        self.block += 1
        return group

    def triples(self, block: Node, group: Group) -> None:
        if PLAIN_TRIPLES.fullmatch(text := self.text(block)):  # most are, and need no walk through their nodes
            words = [word if word[0] != "<" else Constant(int(word[1:-1]), "iri") for word in text.split()]
            for at in range(0, len(words), 4):
                group.triples.append((words[at], Predicate(words[at + 1][:1]), words[at + 2]))  # type: ignore[arg-type]
            return
        for triples in block.named_children:
            subject, *properties = triples.named_children
            self.properties(self.operand(subject, group), properties, group)

    def filter(self, node: Node) -> Expression:
        if plain := PLAIN_INEQUALITY.fullmatch(self.text(node)):  # nearly every Freebase query has one
            return Call("!=", (plain[1], plain[2] or Constant(int(plain[3]), "iri")))
        return self.expression(node.named_children[0])

    def is_label_service(self, name: Node) -> bool:
        return name.type == "iri_reference" and self.terms.iri(self.index(name)) == LABEL_SERVICE

    def values(self, clause: Node) -> Call:
        block = clause.named_children[0]
        items = block.named_children
        if sum(item.type == "var" for item in items) != 1:
            raise unsupported("VALUES for other than one variable")
        if len(items) == 1 or any(part.type in ("UNDEF", "nil") for part in block.children):
            raise unsupported("VALUES that is empty or holds UNDEF")
        return Call("IN", tuple(map(self.expression, items)))

    def properties(self, subject: Operand, lists: list[Node], group: Group) -> None:
        for property_list in lists:
            for property_ in property_list.named_children:
                verb, objects = property_.children
                for object_ in objects.named_children:
                    self.path(subject, verb, self.operand(object_, group), group)

    def path(self, subject: Operand, node: Node, object_: Operand, group: Group) -> None:
        if node.type == "var":
            raise unsupported(f"a variable predicate ({self.text(node)})")
        alternatives = list(self.alternatives(node))
        if len(alternatives) == 1:
            return self.walk(subject, alternatives[0], object_, group)
        group.unions.append([Group() for _ in alternatives])
        for branch, steps in zip(group.unions[-1], alternatives):
            self.walk(subject, steps, object_, branch)
        return None

    def alternatives(self, node: Node) -> Iterator[list[Node]]:
        """Splits a path at "|" into sequences of steps, so that "/" binds tighter."""
        steps: list[Node] = []
        pending = [node]
        while pending:
            part = pending.pop()
            if part.type == "binary_path":
                pending += reversed(part.children)
            elif part.type == "|":
                yield steps
                steps = []
            elif part.type != "/":
                steps.append(part)
        yield steps

    def walk(self, subject: Operand, steps: list[Node], object_: Operand, group: Group) -> None:
        if len(steps) == 2 and self.is_type_path(*steps):
            steps = steps[:1]
        for step in steps[:-1]:
            middle = self.blank_node()
            self.step(subject, step, middle, group)
            subject = middle
        self.step(subject, steps[-1], object_, group)

    def is_type_path(self, first: Node, second: Node) -> bool:
        found = re.fullmatch(r"(?:a|<(\d+)>) <(\d+)> \*", f"{self.text(first)} {self.text(second)}")
        if not found:
            return False
        type_ = self.terms.iri(int(found[1])) if found[1] else RDF_TYPE
        return SUBCLASS_OF.get(type_) == self.terms.iri(int(found[2]))

    def step(self, subject: Operand, node: Node, object_: Operand, group: Group) -> None:
        repeat, term = "", None
        for part in node.children if node.type == "path_element" else [node]:
            kind = part.type
            if kind == "iri_reference":
                term = self.index(part)
            elif kind == "a":
                if self.rdf_type is None:
                    self.rdf_type = self.terms.add(f"{RDF_TYPE} rdf:type type", "iri").term
                term = self.rdf_type
            elif kind == "path_inverse":
                subject, object_ = object_, subject
            elif kind == "path_mod":
                repeat = self.text(part)
            elif kind in REFUSED:
                raise unsupported(REFUSED[kind])
            elif part.is_named:
                node = part
        if repeat == "?" or (repeat and term is None):
            raise unsupported(f"the property path operator '{repeat}' here")
        if term is None:
            self.path(subject, node, object_, group)
        else:
            group.triples.append((subject, Predicate((term,), repeat), object_))

    def operand(self, node: Node, group: Group) -> Operand:
        kind = node.type
        if kind == "anon":
            return self.blank_node()
        if kind == "blank_node_label":
            label = self.text(node)
            if self.block_of_label.setdefault(label, self.block) != self.block:
                raise QueryError(f"not valid SPARQL: the blank node {label} is used in two graph patterns")
            return label
        if kind == "blank_node_property_list":
            name = self.blank_node()
            self.properties(name, node.named_children, group)
            return name
        return self.term(node)

    def term(self, node: Node) -> Operand:
        kind = node.type
        if kind == "var":
            return self.text(node)
        if kind == "iri_reference":
            return Constant(self.index(node), "iri")
        if kind == "integer":
            return Constant(self.index(node), "number")
        if kind == "boolean_literal":
            return self.terms.add(self.text(node).lower(), "boolean")
        if kind != "rdf_literal":
            raise unsupported(REFUSED.get(kind, kind.replace("_", " ")))
        string, *tag = node.named_children
        if not tag or tag[0].type == "lang_tag":
            return Constant(self.index(string), "text" if tag else "")
        datatype = self.terms.iri(self.index(tag[0]))
        if not datatype.startswith("http://www.w3.org/"):  # a unit, such as DBpedia's kilogram
            return Constant(self.index(string), f"unit {type_words(datatype)}")
        return Constant(self.index(string), datatype.removeprefix(XSD).lower() if datatype.startswith(XSD) else "")

    def expression(self, node: Node) -> Expression:
        kind = node.type
        if kind == "bracketted_expression":
            return self.expression(node.named_children[0])
        if kind == "binary_expression":
            return self.binary(node)
        if kind == "exists_func":
            return self.group(node.named_children[0])
        if kind == "not_exists_func":
            return Call("!", (self.group(node.named_children[0]),))
        if kind == "function_call":
            name, arguments = node.named_children
            iri = self.terms.iri(self.index(name))
            if not iri.startswith(XSD):
                raise unsupported(f"the function <{iri}>")
            return Call("CAST", self.arguments(arguments))
        if kind in ("build_in_function", "unary_expression", "aggregate") or kind.endswith("_expression"):
            return Call(node.children[0].type.upper(), self.arguments(node))
        return self.term(node)

    def arguments(self, node: Node) -> tuple[Expression, ...]:
        return tuple(
            [self.expression(part) for part in node.named_children if part.type not in ("nil", "expression_list")]
        )

    def binary(self, node: Node) -> Expression:
        left, operator, *rest = node.children
        name, right = operator.type, rest[-1] if rest else operator
        if right.type == "expression_list":
            test = Call("IN", (self.expression(left), *self.arguments(right)))
            return test if name == "IN" else Call("!", (test,))
        operands = [right]
        # A long chain of alternatives must not cost a stack frame each.
        while name in ("||", "&&") and left.type == "binary_expression" and left.children[1].type == name:
            left, _, right = left.children
            operands.append(right)
        return Call(name, tuple([self.expression(operand) for operand in (left, *reversed(operands))]))
