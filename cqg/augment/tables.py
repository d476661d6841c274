"""Turns a table of subjects, predicates and objects into RDF. A cell's text is kept as it is written."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from cqg.augment.terms import is_code_label
from cqg.graph import freebase
from cqg.graph.ontology import RDF, RDFS, words_of
from cqg.graph.syntax import XSD
from cqg.records import BadRecord
from cqg.records.files import as_text, open_binary
from cqg.records.rdf import BASE_IRI, Skipped
from cqg.records.tables import read_table

HEADERS = (
    {"subject", "head", "s", "source"},
    {"predicate", "relation", "p", "property"},
    {"object", "tail", "o", "target", "value"},
)
STANDARD_PREDICATES = {"rdf:type": RDF + "type", "rdfs:label": RDFS + "label", "rdfs:subClassOf": RDFS + "subClassOf"}
NAMING_PREDICATES = ("name", "label", "rdfs:label")
FREEBASE_ID = re.compile(r"(?:(?:https?://)?www\.freebase\.com)?((?:/\w+\.?)+)")
FREEBASE_ENTITY = re.compile(r"(?:(?:https?://)?www\.freebase\.com)?/[mg]/\w+")
NUMBER = re.compile(r"-?[0-9]*\.?[0-9]+")
CODE = re.compile(r"0[0-9]+|\+[0-9]+")  # a postcode or a telephone number, which a number would not keep
DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
URL = re.compile(r"https?://\S+|<\w+:\S+>")


class Cells(NamedTuple):
    line: int
    subject: str
    predicate: str
    object: str


def read_triple_table(path: str | Path, skipped: Skipped) -> Iterator[Quad]:
    """Rows that are no triples are added to `skipped`. Raises ValueError if most are."""
    # One code makes codes of all of a predicate's numbers, so the table is read twice.
    predicates, coded, sound, own = set(), set(), 0, Skipped()
    for row in _rows(path, own):
        sound += 1
        predicates.add(row.predicate)
        if CODE.fullmatch(row.object):
            coded.add(row.predicate)
    if own.count >= max(sound, 1):
        raise ValueError(f"{own.problems[0]}. A graph is RDF, or a table of subject, predicate and object")
    coded.update(predicate for predicate in predicates if is_code_label(words_of(predicate).lower()))
    for row in _rows(path, skipped):
        try:
            yield from list(_triples(row, row.predicate in coded))
        except ValueError as error:
            skipped.add(f"{path}: line {row.line} has an invalid IRI: {error}")


def _header_order(cells: list[str]) -> list[int] | None:
    plain = [cell.lower().lstrip("?") for cell in cells]
    found = [[at for at, cell in enumerate(plain) if cell in names] for names in HEADERS]
    return [places[0] for places in found] if all(found) else None


def _rows(path: str | Path, skipped: Skipped) -> Iterator[Cells]:
    with open_binary(path) as stream:
        try:
            table = read_table(as_text(stream), _header_order, width=3)
        except ValueError as error:
            raise ValueError(f"{path} is not a graph: {error}") from None
        order = _header_order(table.header or []) or [0, 1, 2]
        width = len(table.header) if table.header else 3
        for row in table.rows:
            if isinstance(row, BadRecord):
                skipped.add(f"{path}: {row.error}")
            elif any(row.cells[width:]):
                skipped.add(f"{path}: line {row.line} has more than {width} cells")
            elif len(row.cells) <= max(order) or not all(row.cells[at] for at in order):
                skipped.add(f"{path}: line {row.line} lacks a subject, a predicate or an object")
            elif table.header is None or row.cells[:width] != table.header:  # joined files repeat their header
                yield Cells(row.line, *(row.cells[at] for at in order))


def _triples(row: Cells, is_coded: bool) -> Iterator[Quad]:
    is_freebase = bool(FREEBASE_ENTITY.fullmatch(row.subject))
    subject: NamedNode | BlankNode = _iri(row.subject, is_freebase)
    predicate = row.predicate
    if is_freebase and FREEBASE_ID.fullmatch(predicate) and "./" in predicate:  # FB15k's two, through a mediator
        first, _, second = predicate.partition("./")
        mediator = BlankNode()
        yield Quad(subject, _iri(first, is_freebase), mediator)
        subject, predicate = mediator, "/" + second
    objects = row.object.split(" ")  # FB2M has all of a predicate's objects in one cell
    if not all(map(FREEBASE_ENTITY.fullmatch, objects)):
        objects = [row.object]
    for cell in objects:
        literal = _literal(cell, row, is_coded)
        object_ = _iri(cell, is_freebase) if literal is None else literal
        yield Quad(subject, _iri(STANDARD_PREDICATES.get(predicate, predicate), is_freebase), object_)


def _literal(cell: str, row: Cells, is_coded: bool) -> Literal | None:
    """None for a cell that names a thing."""
    if row.predicate.lower() in NAMING_PREDICATES:
        return Literal(cell)
    if URL.fullmatch(cell):  # among IRIs it is one more, and elsewhere an address
        is_iri = cell.startswith("<") or URL.fullmatch(row.subject) or FREEBASE_ENTITY.fullmatch(cell)
        return None if is_iri else Literal(cell)
    if DATE.fullmatch(cell):
        try:
            return Literal(date.fromisoformat(cell).isoformat(), datatype=NamedNode(XSD + "date"))
        except ValueError:
            return Literal(cell)
    if row.subject.isdigit() and cell.isdigit():  # where subjects are numbers, numbers are ids
        return None
    if is_coded and (CODE.fullmatch(cell) or NUMBER.fullmatch(cell)):
        return Literal(cell)
    if NUMBER.fullmatch(cell):
        return Literal(cell, datatype=NamedNode(XSD + ("decimal" if "." in cell else "integer")))
    return None


@lru_cache(1 << 16)
def _iri(cell: str, is_freebase: bool) -> NamedNode:
    if (is_freebase or FREEBASE_ENTITY.fullmatch(cell)) and (path := FREEBASE_ID.fullmatch(cell)):
        return NamedNode(freebase.NAMESPACE + path[1][1:].replace("/", "."))
    if URL.fullmatch(cell):
        return NamedNode(cell.strip("<>"))
    return NamedNode(BASE_IRI + quote(cell, safe=":(),'"))
