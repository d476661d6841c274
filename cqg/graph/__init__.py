"""SPARQL to query graph, and on to a shape and its slots."""

from cqg._core import QueryError
from cqg.graph.names import Names
from cqg.graph.reader import ShapeReader
from cqg.graph.schema import Schema
from cqg.graph.shape import Relation, Shape, Slot

__all__ = ["Names", "QueryError", "Relation", "Schema", "Shape", "ShapeReader", "Slot"]
