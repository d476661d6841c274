"""Times cqg through each interface, and the peer beside it, on one core. The machine should be otherwise idle."""

import compileall
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import orjson

import cqg
from benchmarks.common import (
    bulk_queries,
    distinct_shapes,
    names_file,
    parser_for,
    process_seconds,
    save,
    seconds,
    write_queries,
)
from benchmarks.peer import Peer
from benchmarks.sub_questions import trained_bundle
from cqg.data.datasets import read_entity_names
from cqg.graph import QueryError
from cqg.records import read_names, read_records
from cqg.runtime import Generator

BULK = 200_000


def wikidata_shapes(data: Path, generator: Generator) -> list[Any]:
    """One query for each shape of LC-QuAD 2.0 and WikiWebQuestions."""
    by_shape = {}
    for path in sorted([*data.rglob("lcquad2.*.jsonl*"), *data.rglob("wwq.*.jsonl*")]):
        records: list[Any] = list(read_records(path))
        for record in records:
            with suppress(QueryError):
                by_shape[generator.reader.read(record["sparql"], record["names"])[0]] = record
    return list(by_shape.values())


def uncached(source: Path, names: Path, name: str) -> dict[str, float]:
    """Seconds for each question, with one for each query and with eight."""
    each: dict[str, float] = {}
    for n in (1, 8):
        command = [sys.executable, "-m", "benchmarks.first_pass", str(source), str(names), str(n)]
        runs = [orjson.loads(subprocess.run(command, check=True, capture_output=True).stdout) for _ in range(2)]
        each |= {f"{name}_n{n}_{own}_pass": min(run[own] for run in runs) for own in ("first", "later")}
    return each


def repeated(bulk: list[Any], source: Path, names: Path, vary: bool) -> dict[str, float]:
    """Seconds for each query, from an empty cache."""
    table, options = read_names(names), ["--names", names, "--threads", 1, *(["--vary"] if vary else [])]
    command = "-m", "cqg.cli", "generate", source, "-o", source.with_name("out.jsonl")
    beam = (
        "-m",
        "beam_jobs.generate",
        "--input",
        source,
        "--output",
        source.with_name("beam"),
        "--direct_num_workers",
        1,
    )
    times = {
        "repeated": seconds(lambda: Generator(names=table, threads=1, device="cpu", vary=vary).generate(bulk), 2),
        "command": process_seconds(*command, *options, repeats=2),
        "beam": process_seconds(*beam, *options, repeats=2),
    }
    return {name + ("_vary" if vary else ""): time / BULK for name, time in times.items()}


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    names, distinct, bulk = names_file(data), distinct_shapes(data, "dev"), list(bulk_queries(data, BULK))
    generator, simple = (
        Generator(names=names, cache=0, threads=1, device="cpu"),
        next(data.rglob("*fb_data_train.txt*")),
    )
    options: dict[str, Any] = {"names": read_entity_names(data), "cache": 0, "threads": 1, "device": "cpu"}
    mixture = Generator(bundle=trained_bundle(data), simple_questions=simple, **options)
    compileall.compile_dir(Path(cqg.__file__).parent, quiet=1)  # as an install does
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    peer = Peer()
    each = {"peer": peer.seconds_each(beam=5), "peer_greedy": peer.seconds_each(beam=1)}
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.jsonl")
        each |= uncached(write_queries(source, ({"sparql": query} for query in distinct)), names, "cwq")
        each |= uncached(write_queries(source, iter(wikidata_shapes(data, generator))), names, "wikidata")
        write_queries(source, iter(bulk))
        each |= repeated(bulk, source, names, vary=False) | repeated(bulk, source, names, vary=True)
        write_queries(source, iter([{"sparql": "SELECT ?x { dbr:Oslo dbo:country ?x }"}]))
        start_up = {"cqg": process_seconds("-m", "cqg.cli", "generate", source, repeats=7)}
    start_up["import_onnxruntime"] = process_seconds("-c", "import onnxruntime", repeats=7)
    each["five_sub_questions"] = seconds(lambda: mixture.generate(distinct)) / len(distinct)
    each["peer"] = min(each["peer"], peer.seconds_each(beam=5))
    latency = {
        "peer": peer.seconds_each(beam=5, batch=1),
        "cqg": median(seconds(partial(generator.generate, [query]), 1) for query in distinct[:500]),
    }
    figures = {
        "questions_per_second": {name: round(1 / time, 1) for name, time in each.items()},
        "times_the_peer": {name: round(each["peer"] / time, 1) for name, time in each.items() if name != "peer"},
        "one_query_ms": {name: round(1000 * time, 2) for name, time in latency.items()},
        "start_up_ms": {name: round(1000 * time) for name, time in start_up.items()},
    }
    save("speed", figures)


if __name__ == "__main__":
    main()
