"""SPARQL to a shape and its slots, and on to a tree of nodes."""

from cqg._core import QueryError
from cqg.graph.names import Names
from cqg.graph.reader import ShapeReader
from cqg.graph.schema import Schema
from cqg.graph.shape import Row, Shape, Slot
from cqg.graph.tree import Node, Relation

__all__ = ["Names", "Node", "QueryError", "Relation", "Row", "Schema", "Shape", "ShapeReader", "Slot"]
