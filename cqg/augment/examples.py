"""Sampled queries as records: with names and answers, and their parts."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cqg.augment.drafts import Cell, Draft, FollowUp, Things, variable_for
from cqg.augment.printing import to_sparql
from cqg.augment.view import View
from cqg.graph.syntax import Column, Constant, Expression, Group, Select, Values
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


def follow_up_query(view: View, part: FollowUp, start: Expression = "?earlier") -> Select:
    """It lists the earlier answers, unless `start` is a constant to stand for them."""
    variable = variable_for(view.noun_at(part.relation.hops[-1]))
    patterns = view.patterns(start, part.relation, variable, lambda _: "?between")
    if isinstance(start, str):
        patterns = Values((start,), tuple((view.constant(node),) for node in _earlier(view, part))), *patterns
    return Select("SELECT", (Column(variable),), Group(patterns), distinct=True)


def _earlier(view: View, part: FollowUp) -> list[int]:
    return [node for node in sorted(part.earlier.members) if view.index.is_iri(node)]


def _follow_up(view: View, part: FollowUp) -> Row:
    """What is `asked` has "#1" in the place of the earlier answers."""
    asked = follow_up_query(view, part, Constant("iri", EARLIER))
    text, iris = to_sparql(asked, view.graph.prefixes)
    return {
        "sparql": to_sparql(follow_up_query(view, part), view.graph.prefixes).sparql,
        "asked": _asked(view, asked, text, iris),
        "names": _names(view, iris) | {EARLIER: "#1"},
        "answers": _node_answers(view, {end for node in _earlier(view, part) for end in part.relation.follow(node)}),
    }
