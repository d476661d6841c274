"""Syntax to query graph. What the query asks for decides the root."""

from typing import Final

from cqg._core import QueryError
from cqg.graph import superlatives
from cqg.graph.builder import Builder
from cqg.graph.draft import Draft, Scope
from cqg.graph.expressions import ATTRIBUTES, uncast
from cqg.graph.patterns import Aggregate, Value, is_call, mentions, possibly_bound, shown_name, surely_bound
from cqg.graph.schema import Schema
from cqg.graph.selection import Selection, SelectionReader
from cqg.graph.subjects import subject_of
from cqg.graph.syntax import Select, unsupported
from cqg.graph.terms import Terms

MAX_FUNCTIONS: Final = 14


def build_graph(query: Select, terms: Terms, schema: Schema) -> Draft:
    reader = SelectionReader(query, terms)
    selection = reader.read(query)
    draft = Draft(terms)
    builder, scope = Builder(draft, schema), Scope(draft, 0)
    if selection.columns:
        _add_select(selection, builder, scope)
        if selection.language:
            scope.link(scope.anchor, "names in", draft.own_value(selection.language, "language"))
    else:
        scope.is_sentence = True
        builder.add_whole(selection.pattern, scope, set())
    if not draft.edges:
        raise QueryError("the pattern says nothing about the answer")
    if sum(vertex.label.startswith("function") for vertex in draft.vertices) > MAX_FUNCTIONS:
        raise unsupported(f"more than {MAX_FUNCTIONS} functions and arithmetic operators, which no reader could follow")
    if any(aggregate.over not in builder.expressions.said for aggregate in builder.expressions.grouped):
        raise unsupported("a sub-select with an aggregate that nothing uses")
    # Each of these points back at its owner. Parted, all is freed now, and not by the far slower garbage collector.
    del reader.patterns, builder.expressions
    return draft


def _add_select(selection: Selection, builder: Builder, scope: Scope) -> None:
    if selection.pattern.tests:
        superlatives.rank_by_extreme(selection)
    superlatives.rank_by_choice(selection)
    pattern, ranking, draft = selection.pattern, selection.ranking, scope.draft
    columns = list(dict.fromkeys(uncast(column, draft.terms) for column in selection.columns.values()))
    ranked = [name for key, _ in ranking.keys for name in mentions(key)] if ranking else []
    asked = [name for column in columns for name in mentions(column)]
    needed, sure = {*asked, *ranked}, surely_bound(pattern)
    if missing := [name for name in asked if name not in sure and name not in possibly_bound(pattern)]:
        raise QueryError(f"the selected variable {shown_name(missing[0])} is not in the pattern")
    sole: Value = columns[0] if len(columns) == 1 else None
    answer = sole.arguments[0] if is_call(sole, *ATTRIBUTES) else sole

    if _is_plain_count(sole) and pattern.is_empty and not ranking:
        pattern, answer = sole.over.pattern, sole.argument
        counted = Scope(draft, draft.add())
        scope.link(counted.anchor, "count", scope.anchor)
        counted.vertices[answer] = counted.anchor
        builder.add_whole(pattern, counted, {answer})
    elif type(answer) is str and answer in sure:
        scope.vertices[answer] = scope.anchor
        builder.add(pattern, scope, needed)
        if answer is not sole:
            scope.link(scope.anchor, "as", draft.labelled("function", sole.name))
        if ranking:
            builder.rank(ranking, scope)
        builder.connect(pattern, scope, needed)
    else:
        _add_table(selection, columns, [*asked, *ranked], builder, scope)


def _is_plain_count(value: Value) -> bool:
    if type(value) is not Aggregate or value.name != "COUNT" or value.over.keys or value.over.may_be_empty:
        return False
    return type(value.argument) is str and value.argument in surely_bound(value.over.pattern)


def _add_table(selection: Selection, columns: list[Value], asked: list[str], builder: Builder, scope: Scope) -> None:
    """The root has a subject for each part of the pattern, and an expression for each column."""
    pattern = selection.pattern
    if asked:
        subject = subject_of(pattern, asked)
        if type(subject) is str and subject not in surely_bound(pattern):
            raise unsupported(f"a UNION or OPTIONAL that may leave {shown_name(subject)} unbound")
        scope.vertices[subject] = scope.link(scope.anchor, "each", scope.vertex(subject))
    builder.add(pattern, scope, set(asked))
    for place, column in enumerate(columns):
        scope.link(scope.anchor, f"column {place:03}", builder.expressions.vertex(column, scope))
    if selection.ranking:
        builder.rank(selection.ranking, scope)
    builder.connect(pattern, scope, set(asked), asked="each")
