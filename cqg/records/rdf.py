"""Reads RDF in every syntax that pyoxigraph knows. A triple with an invalid IRI or language tag costs only itself."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from cqg.records.files import as_text, format_of, open_binary

BASE_IRI = "http://example.org/"  # for relative IRIs, and for a table's ids
LINE_FORMATS = (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS)
PROBLEMS_KEPT = 100
TERM = r"(<[^>]*>|_:\S+)"
STATEMENT = re.compile(rf'{TERM}\s*<[^>]*>\s*({TERM}|".*"\S*)\s*{TERM}?\s*\.\s*(#.*)?')
TURTLE_START = re.compile(r"(?i)@?(prefix\s+\S*:|base)\s*<|<[^>]*>\s+(a|<[^>]*>)\s.*[;,.]$")
XML_START = re.compile(r"<(\?xml|!DOCTYPE|!--|rdf:RDF)")


@dataclass
class Skipped:
    """What could not be read. Only the first problems are kept, as a dump may have millions."""

    count: int = 0
    problems: list[str] = field(default_factory=list)

    def add(self, problem: str) -> None:
        self.count += 1
        if len(self.problems) < PROBLEMS_KEPT:
            self.problems.append(problem)


def rdf_format(path: str | Path) -> RdfFormat | None:
    """By the extension, else by the first lines: dumps are often called .txt, .owl or only .gz. None for a table."""
    extension = format_of(path)
    if extension != "txt" and (known := RdfFormat.from_extension(extension)):
        return known
    with open_binary(path) as stream:
        top = [line.strip() for line in islice(as_text(stream), 200)]
    lines = [line for line in top if line and not line.startswith("#")]
    if not lines or extension == "csv":
        return None
    if XML_START.match(lines[0]):
        return RdfFormat.RDF_XML
    if sum(bool(STATEMENT.fullmatch(line)) for line in lines) >= 0.9 * len(lines):
        return RdfFormat.N_QUADS  # which takes N-Triples too
    return RdfFormat.TRIG if TURTLE_START.match(lines[0]) else None  # which takes Turtle too


def read_rdf(path: str | Path, format_: RdfFormat, prefixes: dict[str, str], skipped: Skipped) -> Iterator[Quad]:
    """Adds the file's prefixes to `prefixes`, and what it passes over to `skipped`. Raises ValueError."""
    # Only a strict parser says where a fault is, and only a lenient one keeps the triples around it.
    faults = sound = 0
    first_fault = ""
    with _parser(path, format_, lenient=False) as parser:
        for item in _items(parser):
            if isinstance(item, SyntaxError):
                faults += 1
                first_fault = first_fault or item.msg
                skipped.add(f"{path}: {item.msg}")
            else:
                sound += 1
    if format_ in LINE_FORMATS and faults >= max(sound, 1):
        raise ValueError(f"{path} is not {format_.name}: {first_fault}")
    with _parser(path, format_, lenient=faults > 0) as parser:
        for item in _items(parser):
            if not isinstance(item, SyntaxError):
                if not faults or _is_valid(item):
                    yield item
            elif format_ not in LINE_FORMATS:  # what follows a syntax error may be misread
                raise ValueError(f"{path} is not {format_.name}: {item.msg}")
        for prefix, namespace in parser.prefixes.items():
            prefixes.setdefault(prefix, namespace)


@contextmanager
def _parser(path: str | Path, format_: RdfFormat, lenient: bool) -> Iterator[Any]:
    with open_binary(path) as stream:
        if stream.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            stream.seek(0)
        yield parse(stream, format_, base_iri=BASE_IRI, rename_blank_nodes=True, lenient=lenient)


def _items(parser: Iterator[Quad]) -> Iterator[Quad | SyntaxError]:
    """A parser goes on after an error, unless it gives the same one again."""
    last = None
    while True:
        try:
            for quad in parser:
                last = None
                yield quad
            return
        except SyntaxError as error:
            if error.msg == last:
                return
            last = error.msg
            yield error


def _is_valid(quad: Quad) -> bool:
    try:
        for term in (quad.subject, quad.predicate, quad.object):
            if isinstance(term, NamedNode):
                NamedNode(term.value)
            elif isinstance(term, Literal) and term.language:
                Literal("", language=term.language)
            elif isinstance(term, Literal):
                NamedNode(term.datatype.value)
    except ValueError:
        return False
    return True
