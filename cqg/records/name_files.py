"""Reads ids and their names from tables, JSON, SPARQL results, Wikibase entities and RDF."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

import orjson

from cqg.records.fields import BadRecord
from cqg.records.files import as_text, format_of, open_binary, refuse_binary_format
from cqg.records.tables import FORMULA, read_table

# An id, a name for it, and that name's rank: of an id's several names, the lowest wins.
# It is a plain tuple, which is several times faster to make than a named one.
Name = tuple[str, str, int]
BEST = 0
# In order of preference, without case or separators.
ID_COLUMNS = ("id", "mid", "qid", "iri", "uri", "entity", "item", "key", "property", "predicate", "subject", "s")
NAME_COLUMNS = ("name", "label", "itemlabel", "title", "preflabel", "labelen", "nameen")
LANGUAGE_COLUMNS = ("lang", "language")
NAME_PREDICATES = (
    "http://www.w3.org/2004/02/skos/core#prefLabel",
    "http://www.w3.org/2000/01/rdf-schema#label",
    "http://rdf.freebase.com/ns/type.object.name",
    "http://schema.org/name",
    "https://schema.org/name",
    "http://xmlns.com/foaf/0.1/name",
    "http://purl.org/dc/terms/title",
    "http://purl.org/dc/elements/1.1/title",
)
RDF_FORMATS = ("ttl", "nt", "nq", "trig", "n3", "rdf", "owl", "xml", "jsonld")
IRI = re.compile(r"<\w+:\S+>")
LITERAL = re.compile(r'"(?P<text>.*)"(?:@(?P<language>[A-Za-z][A-Za-z0-9-]*)|\^\^\S+)', re.DOTALL)
UNQUOTED_LITERAL = re.compile(r"(?P<text>.+)@(?P<language>mul|[a-z]{2}(-\w+)?)")  # after a spreadsheet saved it
ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|U(00[0-9A-Fa-f]{6})|([tnr\"'\\]))")
WIKIDATA_ID = re.compile(r"[QPL]\d+")


class Layout(NamedTuple):
    """Where a table or an object has its ids and names, counting from 0."""

    pairs: list[tuple[int, int]]  # an id's column, and its name's
    language: int | None = None


def names_in(path: str | Path) -> Iterator[Name]:
    """The extension gives the format, and any unknown one is a table. Raises ValueError."""
    refuse_binary_format(path)
    with open_binary(path) as stream:
        try:
            yield from _checked(_read(stream, path))
        except ValueError as error:
            raise ValueError(f"cannot read names from {path}: {error}") from None


def _read(stream: IO[bytes], path: str | Path) -> Iterator[Name]:
    format_ = format_of(path)
    if format_ in RDF_FORMATS:
        return _rdf_names(path)
    if format_ == "parquet":
        from cqg.records.parquet import read_parquet

        return chain.from_iterable(map(_item_names, read_parquet(stream, "it")))
    if format_ in ("json", "jsonl", "ndjson", "srj"):
        return _json_names(as_text(stream), is_lines=format_ in ("jsonl", "ndjson"))
    return _table_names(as_text(stream))


def _checked(names: Iterable[Name]) -> Iterator[Name]:
    """Leaves out what is no name, and spells ids as queries do."""
    for name in names:
        id_, text, rank = name
        if text is None or text == "" or id_ == "":
            continue
        if not isinstance(text, str) or "\0" in text:
            raise ValueError(f"the name of {id_!a} is not text: {text!a:.60}")
        if id_.startswith(("/m/", "www.freebase.com/")):  # FB15k's names have underscores for spaces
            yield id_.partition("/")[2].replace("/", "."), text if " " in text else text.replace("_", " "), rank
        elif text[0] not in "QPL" or not (id_.endswith(text) and WIKIDATA_ID.fullmatch(text)):
            yield name  # Wikidata's label service gives the id for what has no label


def rank_of(language: str | None, predicate: str = NAME_PREDICATES[0]) -> int:
    """English first, then a name for all languages or none, then any other. The predicate decides between equals."""
    language = (language or "").lower()
    if language == "en":
        place = 0
    elif language.startswith("en-"):
        place = 1
    else:
        place = 2 if language in ("", "mul") else 3
    return place * len(NAME_PREDICATES) + NAME_PREDICATES.index(predicate)


@lru_cache(256)
def _layout(header: tuple[str, ...]) -> Layout | None:
    plain = [re.sub(r"[\s_?-]", "", cell).lower() for cell in header]
    short = [cell.removeprefix("entity") or cell for cell in plain]

    def find(names: Sequence[str]) -> int | None:
        return next((short.index(name) for name in names if name in short), None)

    # Wikidata's label service puts ?cityLabel beside ?city, for any number of variables.
    pairs = [(at, plain.index(f"{cell}label")) for at, cell in enumerate(plain) if cell and f"{cell}label" in plain]
    ids, names = find(ID_COLUMNS), find(NAME_COLUMNS)
    if ids is not None and names is not None and names not in dict(pairs).values():
        pairs.append((ids, names))
    variables = [at for at, cell in enumerate(header) if re.fullmatch(r"\?\w+", cell)]
    if not pairs and len(variables) > 1:  # SPARQL results: the first variable has the ids, unless it is called ?label
        names = variables[1] if names is None else names
        pairs = [(next(at for at in variables if at != names), names)]
    return Layout(pairs, find(LANGUAGE_COLUMNS)) if pairs else None


def _table_names(lines: Iterable[str]) -> Iterator[Name]:
    header, delimiter, rows = read_table(lines, lambda cells: _layout(tuple(cells)), width=2)
    layout = _layout(tuple(header or ())) or Layout([(0, 1)])
    width = len(header) if header else 2
    has_pairs = has_lone_cells = False
    for row in rows:
        if isinstance(row, BadRecord):
            raise ValueError(row.error)
        cells = row.cells
        if len(cells) == 1:  # a title, or an id without a name
            has_lone_cells = True
            continue
        has_pairs = True
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif delimiter != "\t" and any(cells[width:]):
            raise ValueError(f"line {row.line} has more than {width} cells: put its name in quotes, or add a header")
        rank = BEST if layout.language is None else rank_of(cells[layout.language])
        for id_column, name_column in layout.pairs:
            id_, text = cells[id_column], cells[name_column]
            if text[:1] == "<" and id_[:1] != "<" and IRI.fullmatch(text):  # SELECT ?name ?thing
                id_, text = text, id_
            if id_[:1] == "<" or text[:1] == '"':
                yield _from_terms(id_, text, rank, row.line)
            elif text[:1] == "'" and FORMULA.match(text, 1):  # as `cqg names` writes it
                yield id_, text[1:], rank
            else:
                yield id_, text, rank
    if has_lone_cells and not has_pairs and header is None:
        raise ValueError("no line has an id, then a tab, comma or semicolon, then a name")


def _from_terms(id_: str, text: str, rank: int, line: int) -> Name:
    """Cells that may be RDF terms, as in the TSV of an endpoint: `<iri>` and `"text"@en`."""
    if id_.startswith("<") and IRI.fullmatch(text):
        raise ValueError(f"line {line} has an IRI for a name: if these are triples, end the file's name in .nt")
    if literal := LITERAL.fullmatch(text):
        text, rank = _unescaped(literal["text"]), rank_of(literal["language"])
    elif id_.startswith("<") and (literal := UNQUOTED_LITERAL.fullmatch(text)):
        text, rank = literal["text"], rank_of(literal["language"])
    elif id_.startswith("<"):
        is_quoted = len(text) > 1 and text[0] == text[-1] == '"'
        text, rank = _unescaped(text[1:-1] if is_quoted else text), rank or rank_of(None)
    return _bare(id_), text, rank


def _unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        if found[3]:
            return {"t": "\t", "n": "\n", "r": "\r"}.get(found[3], found[3])
        return chr(int(found[1] or found[2], 16))

    # Java writes a character beyond 16 bits as two escapes, which UTF-16 joins again.
    return ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16") if "\\" in text else text


def _bare(id_: Any) -> str:
    return "" if id_ is None else str(id_).removeprefix("<").removesuffix(">")


def _json_names(text: IO[str], is_lines: bool) -> Iterator[Name]:
    lines = (line for line in text if line.strip())
    first, second = next(lines, "{}"), next(lines, "")
    # Many .json files are JSON Lines: their first line is a whole object, and more follow.
    if is_lines or (second and first.lstrip().startswith("{") and first.rstrip().endswith("}") and second[0] == "{"):
        for line in filter(None, chain([first, second], lines)):
            value = orjson.loads(line)
            for item in value if isinstance(value, list) else [value]:
                yield from _item_names(item)
        return
    document = orjson.loads("".join([first, second, *lines]))
    if isinstance(document, dict):  # its keys are ids, even if they are "id" and "title"
        yield from _object_names(document)
    else:
        for item in document if isinstance(document, list) else [document]:
            yield from _item_names(item)


def _item_names(item: Any) -> Iterator[Name]:
    """One of a list: a row with an id and a name, or any object that a whole file could be."""
    if not isinstance(item, dict):
        raise ValueError("it holds something other than objects")
    layout, cells = _layout(tuple(item)), list(item.values())
    if layout is None:
        yield from _object_names(item)
        return
    rank = BEST if layout.language is None else rank_of(str(cells[layout.language] or ""))
    for id_column, name_column in layout.pairs:
        yield _bare(cells[id_column]), cells[name_column], rank


def _object_names(value: dict[str, Any]) -> Iterator[Name]:
    try:
        if isinstance(value.get("results"), dict):
            yield from _result_names(value)
        elif isinstance(value.get("entities"), dict):  # Wikibase's wbgetentities
            for id_, entity in value["entities"].items():
                yield from _entity_names(id_, entity)
        elif isinstance(value.get("labels"), dict | list):  # one entity, as in a dump
            yield from _entity_names(value["id"], value)
        else:
            yield from ((_bare(id_), text, BEST) for id_, text in value.items())
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"it is laid out neither as SPARQL results nor as Wikibase entities ({error!r})") from None


def _result_names(results: dict[str, Any]) -> Iterator[Name]:
    variables = results["head"]["vars"]
    layout = _layout(tuple(f"?{variable}" for variable in variables))
    if layout is None:
        raise ValueError("its results need a variable for the id and one for the name")
    for binding in results["results"]["bindings"]:
        for id_column, name_column in layout.pairs:
            thing, label = binding.get(variables[id_column]), binding.get(variables[name_column])
            if not thing or not label:
                continue
            if thing["type"] != "uri" and label["type"] == "uri":
                thing, label = label, thing
            if label["type"] != "uri":
                yield thing["value"], label["value"], rank_of(label.get("xml:lang"))


def _entity_names(id_: str, entity: dict[str, Any]) -> Iterator[Name]:
    for language, label in (entity.get("labels") or {}).items():
        yield id_, label if isinstance(label, str) else label["value"], rank_of(language)


def _rdf_names(path: str | Path) -> Iterator[Name]:
    from pyoxigraph import Literal, NamedNode  # slow to import

    from cqg.records.rdf import Skipped, rdf_format, read_rdf

    syntax, skipped = rdf_format(path), Skipped()
    if syntax is None:
        raise ValueError("it is not RDF")
    for quad in read_rdf(path, syntax, {}, skipped):
        subject, predicate, label = quad.subject, quad.predicate.value, quad.object
        if predicate in NAME_PREDICATES and isinstance(subject, NamedNode) and isinstance(label, Literal):
            yield subject.value, label.value, rank_of(label.language, predicate)
    if skipped.count:
        logging.getLogger(__name__).warning("%d faults were skipped, such as %s", skipped.count, skipped.problems[0])
