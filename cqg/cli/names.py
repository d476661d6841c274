"""cqg names"""

import argparse
import os
import sys
from collections.abc import Iterable

from cqg.cli.options import add_model_arguments
from cqg.graph import QueryError, ShapeReader, wikidata
from cqg.graph.stand_ins import read_with_stand_ins
from cqg.records import BadRecord, Record, RecordError, fields, open_writer, read_names, read_records
from cqg.records.files import format_of
from cqg.records.writing import stream_writer
from cqg.runtime import Generator

FORMATS = ("tsv", "csv", "json", "jsonl", "parquet")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", nargs="+", metavar="QUERIES", help="files that `cqg generate` reads")
    parser.add_argument(
        "-o", "--output", default="-", help="a table for --names; the names that it already has are kept"
    )
    parser.add_argument("--endpoint", metavar="URL", help="fetch the names from this SPARQL endpoint")
    parser.add_argument("--timeout", type=float, default=60, metavar="SECONDS", help="for each request (default: 60)")
    parser.add_argument("--user-agent", metavar="TEXT", help="public endpoints ask for one with your address")
    add_model_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    output = arguments.output
    if output != "-" and format_of(output) not in FORMATS:
        raise ValueError(f"{output} must end in one of .{', .'.join(FORMATS)}")
    names = dict(read_names(output)) if os.path.isfile(output) else {}  # typed in, or fetched by an earlier run
    reader = Generator(names=arguments.names, schema=arguments.schema, bundle=arguments.bundle, device="cpu").reader
    missing, unworded = _missing_ids(reader, (record for path in arguments.input for record in read_records(path)))
    # Standard output gets a table too, for `> names.tsv`.
    with stream_writer(sys.stdout.buffer, "names.tsv") if output == "-" else open_writer(output) as write:
        fault = _fetch(arguments, [iri for iri in missing if iri not in names], names) if arguments.endpoint else None
        write([{"id": id_, "name": names.get(id_, "")} for id_ in dict.fromkeys([*missing, *names])])
    unnamed = sum(iri not in names for iri in missing)
    summary = f"{len(missing)} ids lacked a name, and {unnamed} still do"
    if unworded:
        summary += f"; {unworded} records cannot be worded for other reasons, which `cqg generate` gives"
    print(summary, file=sys.stderr)
    if fault:
        raise fault
    return int(bool(arguments.endpoint and unnamed))


def _missing_ids(reader: ShapeReader, records: Iterable[Record | BadRecord]) -> tuple[list[str], int]:
    """The IRIs that wording would fail on, and the number of records that fail in another way."""
    missing: dict[str, None] = {}
    unworded = 0
    for record in records:
        try:
            if isinstance(record, BadRecord):
                raise RecordError(record.error)
            for iri in read_with_stand_ins(reader, *fields.query_and_names(record)).stand_ins:
                property_ = wikidata.split_property(iri)[1]  # all its predicates share the label of wd:P57
                missing[f"{wikidata.SITE}entity/{property_}" if property_ else iri] = None
        except (QueryError, RecordError):
            unworded += 1
    return list(missing), unworded


def _fetch(arguments: argparse.Namespace, iris: list[str], names: dict[str, str]) -> BaseException | None:
    """Adds to `names`. A fault is returned, so that what came before it is still written."""
    from tqdm import tqdm

    from cqg.records.endpoint import Endpoint  # slow to import
    from cqg.records.web import ServerError

    endpoint = Endpoint(arguments.endpoint, arguments.timeout, arguments.user_agent)
    try:
        with tqdm(total=len(iris), unit=" names", leave=False, disable=None) as progress:
            for found in endpoint.names(iris):
                names |= found
                progress.update(len(found))
    except ServerError as error:
        return ServerError(f"{error}; run the command again to go on")
    except (KeyboardInterrupt, SystemExit) as stop:
        return stop
    return None
