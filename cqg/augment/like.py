"""Follows a user's own queries: each is a template, whose entities and values are drawn anew from the graph."""

import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path as FilePath
from typing import Any

from pyoxigraph import BlankNode, NamedNode, Quad, QueryBoolean, Store

from cqg.augment.drafts import Cell, Draft, Rejected, Things, require
from cqg.augment.kinds.lookups import truth
from cqg.augment.loading import read_graph
from cqg.augment.printing import to_sparql
from cqg.augment.refilling import Refiller
from cqg.augment.terms import INTEGERS
from cqg.augment.trees import TEXT_TESTS, find, predicates_in, read_queries, rewritten
from cqg.augment.view import View
from cqg.augment.walker import MAX_ROWS, Walker
from cqg.graph import syntax, wikidata
from cqg.graph.syntax import RDFS, XSD, Call, Constant, Group, Order, Select, Source, Triple
from cqg.records.rdf import Skipped

MAX_TRIPLES_IN_MEMORY = 1_000_000  # for the engine; a larger graph goes to disk
MAX_REPORT_ROWS = 2000  # of a query with several columns, or one that names nothing
UNREPEATABLE = ("SAMPLE", "GROUP_CONCAT", "NOW", "RAND", "UUID", "STRUUID", "BNODE")


class Engine:
    """pyoxigraph with the whole graph, which is loaded when the first query needs it."""

    def __init__(self, view: View) -> None:
        self.view = view

    @cached_property
    def store(self) -> Store:
        if len(self.view.index) > MAX_TRIPLES_IN_MEMORY:
            self._folder = tempfile.TemporaryDirectory(prefix="cqg-graph-")
            store = Store(self._folder.name)
        else:
            store = Store()
        for path in self.view.graph.loaded.paths:
            store.bulk_extend(Quad(*quad.triple) for quad in read_graph(path, {}, Skipped()))
        return store

    def rows(self, query: Select, most: int) -> list[tuple[Cell, ...]]:
        results: Any = self.store.query(to_sparql(query, self.view.graph.prefixes).sparql)
        if isinstance(results, QueryBoolean):
            return truth(bool(results))
        rows: dict[tuple[Cell, ...], None] = {}
        for solution in results:
            rows[tuple(map(self._cell, solution))] = None
            require(len(rows) <= most)
        return list(rows) if query.order_by else sorted(rows, key=repr)

    def _cell(self, term: Any) -> Cell:
        if term is None:
            return Cell(None, None)
        require(not isinstance(term, BlankNode))
        if not isinstance(term, NamedNode):
            return Cell(term.value, term.value)
        node = self.view.index.node_of(term.value)
        if node is None or node in self.view.graph.hidden:
            raise Rejected
        return Cell(term.value, self.view.graph.name(node))


class Template:
    """The queries of one structure. `problem` says why only their kind can be followed."""

    def __init__(self, query: Select, engine: Engine) -> None:
        self.query, self.engine = query, engine
        self.names: list[str] = []  # of the records
        self.kind = kind_of(query, engine.view)
        self.refiller = Refiller(query, engine.view)
        self.problem = self._find_problem()

    def _find_problem(self) -> str:
        view = self.engine.view
        if self.query.form not in ("SELECT", "ASK"):
            return f"{self.query.form} has no answers"
        for iri in predicates_in(self.query):
            if iri in view.graph.skip:
                return f"--skip names {view.graph.prefixes.shorten(iri)[0]}"
            if not view.index.has_predicate(iri) and iri != RDFS + "subClassOf":
                return f"the graph has no {view.graph.prefixes.shorten(iri)[0]}"
        if view.graph.only and not any(own.text in view.graph.only for own in find(self.query, Constant)):
            return "it has nothing that --only names"
        for call in find(self.query, Call):
            if call.name in UNREPEATABLE:
                return f"{call.name} gives other answers each time"
        try:
            Store().query(to_sparql(self.query, view.graph.prefixes).sparql)
        except (SyntaxError, RuntimeError) as error:
            return f"pyoxigraph does not run it: {str(error)[:100]}"
        return ""

    def propose(self, walk: Walker) -> Draft:
        query, mentions, seed = self.refiller.refill(walk)
        about = Things("", (), frozenset(), query, seed or repr(self.query), mentions=mentions)
        walk.check_new(about.key)
        require(walk.owns(mentions))
        most = MAX_REPORT_ROWS if len(query.columns) > 1 or not mentions else MAX_ROWS
        if any(own.limit is not None or own.offset for own in find(query, Select)):  # a tie would show here
            rows, other = (self.engine.rows(_with_ties_broken(query, way), most) for way in (False, True))
            require(set(rows) == set(other))
        else:
            rows = self.engine.rows(query, most)
        require(rows and all(row[0].name for row in rows) and [row[0].id for row in rows] != ["0"])
        return Draft(query, rows, about)


def read_templates(path: str | FilePath, view: View, unreadable: dict[str, str]) -> list[Template]:
    """`unreadable` gets the records without a query, each with the reason."""
    engine, templates = Engine(view), {}
    for name, query in read_queries(path):
        if isinstance(query, str):
            unreadable[name] = query
            continue
        query = rewritten(query, _for_this_graph)
        if query.limit and query.limit >= 10 and not query.order_by:  # paging
            query = query._replace(limit=None, offset=0)
        structure = repr(Refiller(query, view).blanked())
        if structure not in templates:
            templates[structure] = Template(query, engine)
        templates[structure].names.append(name)
    if not templates:
        raise ValueError(f"{path} holds no query to follow")
    return list(templates.values())


def _for_this_graph(part: Any) -> Any:
    """Without SERVICE and GRAPH, so that the engine asks no other machine; and with the casts that are standard."""
    if type(part) is Constant:
        return part._replace(term=-1)
    if type(part) is Call and part.name == "FUNCTION" and part.arguments[0].text.removeprefix(XSD) in INTEGERS:
        return part._replace(arguments=(Constant("iri", XSD + "integer"), *part.arguments[1:]))
    if type(part) is Group:
        return Group(tuple(inner for element in part.elements for inner in _unwrapped(element)))
    if type(part) is Select:  # the label service's columns go with it
        bound = set(find(part.where, str))
        columns = [own for own in part.columns if own.alias or not isinstance(own.value, str) or own.value in bound]
        return part._replace(columns=tuple(columns) or part.columns)
    return part


def _unwrapped(element: syntax.Element) -> Iterator[syntax.Element]:
    if not isinstance(element, Source):
        yield element
    elif element.name != Constant("iri", wikidata.LABEL_SERVICE):
        yield from element.pattern.elements


def _with_ties_broken(query: Select, descending: bool) -> Select:
    def change(part: Any) -> Any:
        if type(part) is not Select or (part.limit is None and not part.offset):
            return part
        names = [own.alias or own.value for own in part.columns] or [v for v in find(part.where, str) if v[:1] == "?"]
        return part._replace(order_by=(*part.order_by, *(Order(name, descending) for name in names)))

    return rewritten(query, change)


def kind_of(query: Select, view: View) -> str:
    """The sampler's own kind of query that is most like it."""
    calls = [call.name for call in find(query, Call) if not _is_boilerplate(call)]
    selects, triples = find(query, Select), find(query, Triple)
    ranked = [own for own in selects if own.order_by and own.limit]
    relations = [own for own in triples if not any(map(view.is_type_predicate, predicates_in(own)))]
    ends = [end for own in relations for end in (own.subject, own.object) if isinstance(end, Constant)]
    choices = [own for own in find(query, syntax.Values) if len(own.rows) > 1] + find(query, syntax.Union)
    entities = len([end for end in ends if end.kind == "iri"]) + len(find(query, syntax.Values))
    comparisons = sum(name in ("<", ">", "<=", ">=") for name in calls)
    signs = {
        "yes_no": query.form == "ASK",
        "group": any(own.group_by for own in selects),
        "aggregate": any(name in calls for name in ("SUM", "AVG"))
        or (len(selects) == 1 and any(name in calls for name in ("MIN", "MAX"))),
        "top": any(own.limit != 1 for own in ranked),
        "superlative": ranked or "MIN" in calls or "MAX" in calls,
        "count": "COUNT" in calls,
        "range": comparisons > 1 or (comparisons == 0 and "YEAR" in calls),
        "comparative": comparisons,
        "negation": find(query, syntax.Minus) or ("!" in calls and ("EXISTS" in calls or "BOUND" in calls)),
        "text": any(name in calls for name in TEXT_TESTS),
        "either": choices or "IN" in calls or "||" in calls,
        "columns": len(query.columns) > 1,
        "boolean": any(end.kind == "boolean" for end in ends),
        "value": any(end.kind == "literal" for end in ends),
        "conjunction": entities > 1,
        "class": not relations,
        "composition": len(predicates_in(tuple(relations))) > 1,
    }
    return next((kind for kind, is_shown in signs.items() if is_shown), "simple")


def _is_boilerplate(call: Call) -> bool:
    return any(own.name in ("LANG", "ISLITERAL") for own in find(call, Call))
