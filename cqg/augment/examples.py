"""Sampled queries as records: with names and answers, and their parts."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cqg.augment.drafts import Cell, Draft, FollowUp, Things, variable_for
from cqg.augment.printing import to_sparql
from cqg.augment.view import View
from cqg.graph.syntax import Column, Constant, Element, Expression, Group, Select, Values
from cqg.records.splits import EARLIER

Row = dict[str, Any]


class Example(NamedTuple):
    record: Row
    iris: list[str]  # of the query: its predicates, classes and entities
    asked: str  # the query that is worded: the same, but for shortcuts


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def make_example(view: View, kind: str, draft: Draft, decompose: bool = False) -> Example:
    sparql, iris = to_sparql(draft.query, view.graph.prefixes)
    record = {
        "id": digest(sparql),
        "sparql": sparql,
        "names": _names(view, iris),
        "answers": _answers(draft.rows),
        "kind": kind,
        "seed": digest(draft.about.seed),
    }
    if decompose:
        parts = [_follow_up(view, own) if isinstance(own, FollowUp) else _part(view, own) for own in draft.parts]
        record["decomposition"] = {"recompose": draft.recompose, "parts": parts}
    return Example(record, iris, _asked(view, draft.query, sparql, iris))


def _asked(view: View, query: Select, sparql: str, iris: list[str]) -> str:
    shorter = view.shortcuts.apply(query, iris)
    return sparql if shorter is query else to_sparql(shorter, view.graph.prefixes).sparql


def _names(view: View, iris: list[str]) -> dict[str, str]:
    return {iri: name for iri in iris if (name := view.name_of(iri))}


def _answers(rows: Iterable[Sequence[Cell]]) -> list[Row]:
    answers = []
    for first, *others in rows:
        answer: Row = {"id": first.id, "name": first.name}
        if others:
            answer["columns"] = [{"id": cell.id, "name": cell.name} for cell in others]
        answers.append(answer)
    return answers


def _node_answers(view: View, nodes: Iterable[int]) -> list[Row]:
    cells = {cell.id: cell for cell in map(view.cell, nodes) if cell.id is not None}
    return _answers((cells[id_],) for id_ in sorted(cells))


def _part(view: View, things: Things) -> Row:
    sparql, iris = to_sparql(things.select(), view.graph.prefixes)
    answers = _node_answers(view, things.members)
    return {
        "sparql": sparql,
        "asked": _asked(view, things.select(), sparql, iris),
        "names": _names(view, iris),
        "answers": answers,
        "seed": digest(things.seed),
    }


def _follow_up(view: View, part: FollowUp) -> Row:
    """Its `sparql` lists the earlier answers. What is `asked` has "#1" in their place."""
    earlier = [node for node in sorted(part.earlier.members) if view.index.is_iri(node)]
    variable = variable_for(view.noun_at(part.relation.hops[-1]))

    def query(start: Expression, *before: Element) -> Select:
        patterns = view.patterns(start, part.relation, variable, lambda _: "?between")
        return Select("SELECT", (Column(variable),), Group(before + patterns), distinct=True)

    listed = Values(("?earlier",), tuple((view.constant(node),) for node in earlier))
    asked = query(Constant("iri", EARLIER))
    text, iris = to_sparql(asked, view.graph.prefixes)
    return {
        "sparql": to_sparql(query("?earlier", listed), view.graph.prefixes).sparql,
        "asked": _asked(view, asked, text, iris),
        "names": _names(view, iris) | {EARLIER: "#1"},
        "answers": _node_answers(view, {end for node in earlier for end in part.relation.follow(node)}),
    }
