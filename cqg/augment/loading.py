"""Loads users' graph files into pyoxigraph."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, Store, parse

from cqg.graph.names import FREEBASE
from cqg.graph.parser import XSD
from cqg.records.files import NOT_UTF8, as_text, format_of, open_binary
from cqg.records.tables import TITLE_ROWS

RDF_FORMATS = {"nt": RdfFormat.N_TRIPLES, "ttl": RdfFormat.TURTLE}
PLAIN_IDS = "http://example.org/"  # the namespace of a table's ids that are not IRIs
LITERALS = {"integer": r"[+-]?\d+", "decimal": r"[+-]?\d*\.\d+", "date": r"\d{4}-\d\d-\d\d"}
HEADERS = (
    {"subject", "head", "s", "source"},
    {"predicate", "relation", "p", "property"},
    {"object", "tail", "o", "target", "value"},
)


def load(store: Store, path: str | Path) -> None:
    try:
        with open_binary(path) as stream:
            if format_of(path) in RDF_FORMATS:
                stream.read(3 if stream.peek(3).startswith(b"\xef\xbb\xbf") else 0)  # type: ignore[attr-defined]
                store.bulk_extend(
                    parse(stream, RDF_FORMATS[format_of(path)], base_iri=PLAIN_IDS, rename_blank_nodes=True)
                )
            else:
                store.bulk_extend(_table_triples(as_text(stream)))
    except (SyntaxError, ValueError, EOFError, csv.Error) as error:
        raise ValueError(f"{path} is not N-Triples (.nt), Turtle (.ttl) or a table of triples: {error}") from None


def _table_triples(lines: Iterator[str]) -> Iterator[Quad]:
    head = list(islice(lines, TITLE_ROWS))
    delimiter = max("\t,;", key=lambda mark: sum(line.count(mark) >= 2 for line in head))
    rows = enumerate(csv.reader(chain(head, lines), delimiter=delimiter, skipinitialspace=True, strict=True), 1)
    top = list(islice(rows, TITLE_ROWS))
    order, start = [0, 1, 2], 0
    for number, row in top:
        found = [next((at for at, cell in enumerate(row) if cell.strip().lower() in names), -1) for names in HEADERS]
        if -1 not in found:
            order, start = found, number
            break
    for number, row in chain(top[start:], rows):
        cells = [cell.strip() for cell in row]
        if not any(cells):
            continue
        if len(cells) <= max(order) or not all(cells[at] for at in order) or (not start and any(cells[3:])):
            raise ValueError(f"row {number} is not a subject, a predicate and an object")
        if NOT_UTF8.search("".join(cells)):
            raise ValueError(f"row {number} is not UTF-8")
        subject, predicate, object_ = (cells[at] for at in order)
        source: NamedNode | BlankNode = _iri(subject)
        first, joined, second = predicate.partition("./")
        if joined and predicate.startswith("/"):  # FB15k's two predicates through a mediator
            yield Quad(source, _iri(first), source := BlankNode())
            predicate = "/" + second
        # Where subjects are numbers, numbers are ids.
        datatype = next(
            (name for name, form in LITERALS.items() if re.fullmatch(form, object_) and not subject.isdigit()), None
        )
        yield Quad(
            source, _iri(predicate), Literal(object_, datatype=NamedNode(XSD + datatype)) if datatype else _iri(object_)
        )


def _iri(id_: str) -> NamedNode:
    if id_.startswith("/"):
        return NamedNode(FREEBASE + id_[1:].replace("/", "."))
    if re.fullmatch(r"<?https?://\S+", id_):
        return NamedNode(id_.strip("<>"))
    return NamedNode(PLAIN_IDS + quote(id_, safe=":(),'"))
