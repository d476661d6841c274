"""Reads users' graph files: RDF, or tables of triples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyoxigraph import Quad

from cqg.augment.index import TripleIndex
from cqg.augment.tables import read_triple_table
from cqg.records.rdf import Skipped, rdf_format, read_rdf


@dataclass
class LoadedGraph:
    paths: Sequence[str | Path]
    index: TripleIndex = field(default_factory=TripleIndex)
    prefixes: dict[str, str] = field(default_factory=dict)  # as the files declare them
    skipped: Skipped = field(default_factory=Skipped)
    cells: list[range] = field(default_factory=list)  # the nodes that came from tables


def read_graph(path: str | Path, prefixes: dict[str, str], skipped: Skipped) -> Iterator[Quad]:
    if format_ := rdf_format(path):
        return read_rdf(path, format_, prefixes, skipped)
    return read_triple_table(path, skipped)


def load(paths: Sequence[str | Path]) -> LoadedGraph:
    """All the files, and all the named graphs in them, make one graph."""
    loaded = LoadedGraph(paths)
    for path in paths:
        first = len(loaded.index.nodes)
        loaded.index.add(read_graph(path, loaded.prefixes, loaded.skipped))
        if rdf_format(path) is None:
            loaded.cells.append(range(first, len(loaded.index.nodes)))
    loaded.index.finish()
    return loaded
