"""Reads a query although some of its ids have no name."""

from typing import NamedTuple

from cqg.graph.names import Names
from cqg.graph.reader import ShapeReader
from cqg.graph.shape import Shape
from cqg.graph.syntax import MissingName


class Reading(NamedTuple):
    shape: Shape
    stand_ins: dict[str, str]  # for each IRI that needs a name and has none, its own last part


def read_with_stand_ins(reader: ShapeReader, sparql: str, names: Names | None) -> Reading:
    """The reader alone knows which ids need a name, so it is run until it misses none. Raises QueryError."""
    stand_ins: dict[str, str] = {}
    while True:
        try:
            return Reading(reader.read(sparql, {**(names or {}), **stand_ins})[0], stand_ins)
        except MissingName as error:
            if error.iri in stand_ins:  # no table can name it
                raise
            stand_ins[error.iri] = error.iri.rstrip("/").rpartition("/")[2]
