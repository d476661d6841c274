"""Runs a sampled query on a real SPARQL engine, to check its answers."""

from typing import Any

from pyoxigraph import QueryBoolean, Store


def execute(store: Store, sparql: str) -> list[str]:
    """The answers' ids, sorted, as a record lists them."""
    results: Any = store.query(sparql)
    if isinstance(results, QueryBoolean):
        return [str(bool(results)).lower()]
    return sorted(solution[0].value for solution in results)
