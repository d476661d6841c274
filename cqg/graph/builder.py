"""Syntax to query graph."""

from cqg._core import QueryError
from cqg.graph import idioms
from cqg.graph.draft import Draft
from cqg.graph.filters import FilterReader
from cqg.graph.parser import parse
from cqg.graph.query_graph import AGGREGATES, LABELS, Edge, QueryGraph
from cqg.graph.scope import Scope
from cqg.graph.syntax import Call, Constant, Expression, Group, Select, Terms, unsupported, variables

WIKIDATA_VALUE = "http://www.wikidata.org/prop/statement/P"
WIKIDATA_QUALIFIER = "http://www.wikidata.org/prop/qualifier/P"


def build_graph(key: str) -> QueryGraph:
    """The graph of every query that `cqg._core.mask` gives this key."""
    text, *known = key.split("\0")
    terms = Terms(known)
    try:
        return _Builder(terms).query(parse(idioms.without_language_filters(text), terms))
    except RecursionError:
        raise QueryError("an expression in the query is too long, or defined in terms of itself") from None


class _Builder:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.draft = Draft(terms)
        self.ranked_inside: list[tuple[int, list[Edge]]] = []

    def query(self, select: Select) -> QueryGraph:
        draft = self.draft
        answer, *others = list(self.select(select, top=True).values()) or [draft.node()]
        for other in others:
            draft.link(other, "also")
        draft.settle_unequal(answer)
        while self.draft.identical:
            keep, drop = sorted(self.draft.identical.pop(), key=lambda node: node != answer)
            draft.merge(keep, drop)
            self.draft.identical = [
                (keep if a == drop else a, keep if b == drop else b) for a, b in self.draft.identical
            ]
            self.ranked_inside = [(keep if node == drop else node, own) for node, own in self.ranked_inside]
        for node, own in self.ranked_inside:
            if len(draft.touching(node)) - len(own) > (node != answer):
                raise unsupported("a sub-select with LIMIT whose result the outer pattern narrows further")
        self.simplify_extremes(answer)
        return draft.finish(answer, is_ask=not select.columns)

    def select(self, select: Select, top: bool = False) -> dict[str, int]:
        """Adds a query or sub-select and returns the node of each column, the answer first."""
        where = select.where
        columns = self.without_labels(select.columns, where) if top else select.columns
        keys = self.without_labels([key for key in select.group_by if isinstance(key, str)], where)
        aggregated = [name for name in columns if name in where.binds and self.is_aggregate(where.binds[name])]
        plain = [name for name in columns if name not in aggregated]
        keys = keys or (plain if aggregated else [])  # Virtuoso groups by the plain columns
        if select.group_by and any(name not in keys and name not in where.binds for name in plain):
            raise QueryError("not valid SPARQL: a selected variable is neither grouped nor aggregated")
        if len(keys) > 1 or (keys and aggregated and not plain) or not all(isinstance(k, str) for k in select.group_by):
            raise unsupported("GROUP BY other than one selected variable")
        ranked = {name for key, _ in select.order_by for name in variables(key)} if select.limit else set()
        scope = Scope(
            self.draft,
            {*columns, *ranked},
            next(iter(plain or variables(Call("", tuple(where.binds.values())))), ""),
            group_key=keys[0] if keys else None,
        )
        self.group(where, scope, ranked | set(plain[:1]))
        for name in columns:
            if name not in scope.nodes and name not in scope.binds:
                raise QueryError(f"the selected variable {name} is not in the pattern")
        nodes = {name: scope.value(name) for name in plain + aggregated}
        if nodes and (select.limit is not None or select.offset):
            answer = next(iter(nodes.values()))
            self.rank(select, scope, answer, is_single=bool(aggregated) and not keys)
            if not top:
                self.ranked_inside.append((answer, self.draft.touching(answer)))
        return nodes

    def without_labels(self, columns: list[str], where: Group) -> list[str]:
        """A column that only holds the label of another asks for nothing more."""
        if not columns or (len(columns) == 1 and not columns[0].endswith("Label")):
            return columns
        used = variables(where)
        columns = [name.removesuffix("Label") if name not in used else name for name in columns]
        tested = [name for test in where.filters for name in variables(test)]
        for group in (where, *where.optionals):
            for triple in [t for t in group.triples if self.terms.iri(t[1].terms[0]) in LABELS]:
                if triple[0] in columns and triple[2] in columns:
                    columns = [name for name in columns if name != triple[2]]
                    if triple[2] not in tested and len(where.triples) + len(where.unions) > (group is where):
                        group.triples.remove(triple)
        return list(dict.fromkeys(columns))

    def is_aggregate(self, expression: Expression) -> bool:
        return isinstance(expression, Call) and (
            expression.name in AGGREGATES or any(map(self.is_aggregate, expression.arguments))
        )

    def rank(self, select: Select, scope: Scope, answer: int, is_single: bool) -> None:
        limit, offset = select.limit, select.offset
        if not limit or (offset and not select.order_by):
            raise unsupported("LIMIT 0" if limit == 0 else "OFFSET without both ORDER BY and LIMIT")
        if len(select.order_by) > 1:
            raise unsupported("LIMIT after ORDER BY with several keys")
        if is_single and not offset:
            return
        which = self.terms.add(f"{offset + 1} {offset + limit}", "rank") if offset else None
        if not offset and (limit > 1 or not select.order_by):
            which = self.terms.add(str(limit), "count")
        if not select.order_by:
            self.draft.link(answer, "limit", self.draft.node(which))
            return
        key, descending = select.order_by[0]
        self.draft.link(scope.value(key), "max" if descending else "min", self.draft.node(which))

    def group(self, group: Group, scope: Scope, required: set[str] | None = None) -> None:
        """Adds a pattern. An OPTIONAL that binds a `required` variable is optional in name only."""
        for index, union in enumerate(group.unions[:]):
            if merged := idioms.merged_union(union, f"[{id(group)}.{index}]"):
                group.unions.remove(union)
                group.absorb(merged)
        if group.optionals:
            idioms.settle_optionals(group, scope.outer)
            bound = set(variables(Group(group.triples, unions=group.unions, selects=group.selects)))
            for optional in [o for o in group.optionals if (required or set()) & (set(variables(o)) - bound)]:
                group.optionals.remove(optional)
                group.absorb(optional)
            if len(group.optionals) != sum(1 for o in group.optionals if set(variables(o)) & bound):
                raise unsupported("an OPTIONAL that shares no variable with the rest of the pattern")
        scope.binds |= group.binds
        for subject, predicate, object_ in group.triples:
            self.triple(scope.end(subject), predicate.terms, predicate.repeat, scope.end(object_))
        for select in group.selects:
            for name, node in self.select(select).items():
                if scope.nodes.setdefault(name, node) != node:
                    self.draft.identical.append((scope.nodes[name], node))
        for optional in group.optionals:
            if optional.filters or any(isinstance(triple[2], Constant) for triple in optional.triples):
                raise unsupported("an OPTIONAL that both adds a column and tests something")
            start = len(self.draft.edges)
            self.group(optional, scope)
            self.draft.edges[start:] = [
                edge._replace(operator="if any") if edge.predicates and not edge.operator else edge
                for edge in self.draft.edges[start:]
            ]
        for union in group.unions:
            self.nested("or", union, idioms.shared_variables(Group(unions=[union]), group, scope.outer), scope)
        if group.filters:
            FilterReader(group, scope, self.nested, self.group).read()

    def triple(self, subject: int, predicates: tuple[int, ...], repeat: str, object_: int) -> None:
        iri = self.terms.iri(predicates[0])
        if iri.startswith(WIKIDATA_VALUE) and len(predicates) == 1 and not repeat:
            self.draft.identical.append((object_, subject))  # a statement is worded as its value, with qualifiers
        else:
            self.draft.link(subject, "qualifier" if iri.startswith(WIKIDATA_QUALIFIER) else repeat, object_, predicates)

    def nested(self, operator: str, branches: list[Group], shared: set[str], scope: Scope) -> None:
        """Hangs a negated pattern, or each alternative, from a variable that it shares with the rest."""
        construct = "UNION or ||" if operator == "or" else "NOT EXISTS or MINUS"
        common = shared.intersection(*map(variables, branches))
        if not common:
            raise unsupported(f"{construct} where no variable joins every part to the rest of the pattern")
        roles = [(side, self.terms.iri(t[1].terms[0]), t[side]) for b in branches for t in b.triples for side in (0, 2)]
        near = self.draft.reach(scope.nodes[scope.answer]) if scope.answer in scope.nodes else {}

        def closeness(name: str) -> tuple[object, ...]:
            """The way to the answer must not lead inside. Beyond that, any order that ignores the query's will do."""
            role = min((role[:2] for role in roles if role[2] == name), default=(3, ""))
            return name != scope.answer and scope.nodes.get(name) not in near, role, name

        anchor = min(common, key=closeness)
        if operator == "or" and not common >= shared - set(scope.nodes):
            raise unsupported(f"{construct} that binds a variable of the rest of the query in some branches only")
        hook = scope.end(anchor)
        hook = self.draft.link(hook, "either") if operator == "or" else hook
        for branch in branches:
            inner = Scope(
                self.draft, shared, anchor, {anchor: self.draft.link(hook, operator)}, group_key=scope.group_key
            )
            for name in sorted((shared & set(variables(branch))) - {anchor}):
                inner.nodes[name] = self.draft.node(same_as=scope.end(name))
                self.draft.in_alternatives += [inner.nodes[name]] * (operator == "or")
            before = len(self.draft.edges), len(self.draft.unequal)
            self.group(branch, inner)
            # Inside a negation or an alternative, `!=` is no boilerplate.
            for source, target in self.draft.unequal[before[1] :]:
                self.draft.link(source, "!=", target)
            del self.draft.unequal[before[1] :]
            if len(self.draft.edges) == before[0]:
                raise unsupported(f"{construct} with a part that says nothing but how variables relate")

    def simplify_extremes(self, answer: int) -> None:
        """ "Equals the maximum over this same pattern" is a superlative."""
        for edge in [edge for edge in self.draft.edges if edge.operator in ("maximum", "minimum")]:
            whole = self.draft.edges
            self.draft.edges = [other for other in whole if other != edge]
            copy = self.draft.reach(edge.source)
            if (
                edge.target not in copy
                and answer not in copy
                and self.outline(edge.source) == self.outline(edge.target)
            ):
                self.draft.edges = [other for other in self.draft.edges if other.source not in copy]
                self.draft.link(edge.target, edge.operator[:3])
            else:
                self.draft.edges = whole

    def outline(self, root: int) -> tuple[object, ...]:
        draft = Draft(self.terms)
        draft.nodes, draft.edges = self.draft.nodes[:], self.draft.edges[:]
        draft.inline_equalities(root)
        graph = draft.component(root)
        edges = [repr((edge.operator, edge.predicates)) for edge in graph.edges]
        nodes = [repr(node[:2]) for node in graph.nodes]
        return graph.compile().linearize(edges, nodes, [""] * len(nodes))[0]
