"""pyoxigraph: for how an engine spells and adds numbers, and to run whole queries."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from pyoxigraph import QueryBoolean, Store

from cqg.graph.syntax import XSD

Rows = list[tuple[str | None, ...]]  # each cell's IRI or text; None where it is unbound

_EMPTY = Store()


def execute(store: Store, sparql: str) -> Rows:
    """The distinct rows of a query's result, in its order."""
    results: Any = store.query(sparql)
    if isinstance(results, QueryBoolean):
        return [(str(bool(results)).lower(),)]
    return list(dict.fromkeys(tuple(None if cell is None else cell.value for cell in row) for row in results))


def stored_rows(answers: Iterable[dict[str, Any]]) -> Rows:
    """A record's `answers`, as `execute` gives them."""
    return [(answer["id"], *(column["id"] for column in answer.get("columns", ()))) for answer in answers]


@lru_cache(1 << 16)
def canonical(term: str) -> str:
    """The text of a typed literal as an engine returns it: 1.50 is 1.5."""
    return execute(_EMPTY, f"SELECT ?value {{ VALUES ?value {{ {term} }} }}")[0][0] or ""


def aggregate(function: str, terms: list[str]) -> str | None:
    """SUM or AVG of numbers as decimals, to the last digit. None if they overflow."""
    values = f"VALUES ?value {{ {' '.join(terms)} }}"
    return execute(_EMPTY, f"SELECT ({function}(<{XSD}decimal>(?value)) AS ?result) {{ {values} }}")[0][0]
