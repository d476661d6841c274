"""SPARQL text to its syntax tree."""

from cqg import _core
from cqg.graph.syntax import RECORDS, Select


def parse(sparql: str) -> Select:
    """Takes any valid query, whether or not it can be worded. Raises QueryError."""
    return _core.parse(sparql, RECORDS)[0]
