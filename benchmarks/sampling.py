"""Measures sampling on one core, and has a SPARQL engine, loaded apart, run the queries again."""

import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from pyoxigraph import Store

from benchmarks.common import fb15k, parser_for, run_measured, save
from cqg.augment.engine import execute, stored_rows
from cqg.augment.examples import Row
from cqg.augment.job import Job, Sampling
from cqg.augment.loading import read_graph
from cqg.augment.report import is_vague_question
from cqg.records.rdf import Skipped
from cqg.records.writing import json_lines

COUNT, CHECKED = 1_000_000, 10_000
PEOPLE = 1_220_000  # of the made-up graph: with their firms and cities, 10 million triples


def measure(sampling: Sampling, worded: bool = False) -> dict[str, Any]:
    """Loading is included in the time."""
    total = sampling.count or CHECKED
    chosen = set(random.Random(0).sample(range(total), CHECKED))
    kept: list[Row] = []
    ids, kinds = set[str](), Counter[str]()
    start = time.process_time()
    job = Job(sampling)
    for batch in job.batches(job.generator(threads=1) if worded else None):
        records = [example.record for example in batch]
        json_lines(records)
        kept += [record for at, record in enumerate(records, kinds.total()) if at in chosen]
        ids.update(record["id"] for record in records)
        kinds.update(record["kind"] for record in records)
    seconds = time.process_time() - start
    store = Store()
    for path in sampling.graphs:
        store.bulk_extend(read_graph(path, {}, Skipped()))
    figures = {
        "distinct_records": len(ids),
        "records_per_cpu_second": round(len(ids) / seconds),
        "kinds": dict(kinds.most_common()),
        "run_again": len(kept),
        "same_answers": sum(set(execute(store, own["sparql"])) == set(stored_rows(own["answers"])) for own in kept),
    }
    if worded:
        figures["distinct_questions"] = len({record["question"].casefold() for record in kept})
        figures["vague_percent"] = round(100 * sum(map(is_vague_question, kept)) / len(kept), 1)
    return figures


def write_large_graph(path: Path) -> None:
    rng = random.Random(0)
    syllables = ["ka", "lo", "mi", "ra", "tu", "ne", "so", "vi", "da", "pe", "zu", "bo"]

    def name() -> str:
        return " ".join("".join(rng.choices(syllables, k=4)).title() for _ in range(2))

    with path.open("w") as file:
        file.write("@prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n")
        for n in range(PEOPLE):
            born = f"{rng.randrange(1940, 2005)}-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}"
            file.write(
                f':person{n} a :Person ; :name "{name()}" ; :employer :firm{rng.randrange(60_000)} ; '
                f':birthPlace :city{rng.randrange(20_000)} ; :birthDate "{born}"^^xsd:date ; '
                f':salary {rng.randrange(20_000, 200_000)} ; :email "user{n}@example.org" ; '
                f":mentor :person{rng.randrange(PEOPLE)} .\n"
            )
        for n in range(60_000):
            file.write(f':firm{n} a :Company ; :name "{name()} Ltd" ; :basedIn :city{rng.randrange(20_000)} .\n')
        for n in range(20_000):
            file.write(f':city{n} a :City ; :name "Port {name()}" ; :population {rng.randrange(10**6)} .\n')


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    graphs = {name: Sampling((str(next(data.rglob(f"{name}.ttl*"))),)) for name in ("ck25", "music", "brick_soda")}
    figures: dict[str, Any] = {f"augment_{name}": measure(own, worded=True) for name, own in graphs.items()}
    figures["sample_ck25"] = measure(graphs["ck25"])
    figures["sample_fb15k"] = measure(fb15k(data, COUNT))
    with tempfile.TemporaryDirectory() as folder:
        write_large_graph(graph := Path(folder) / "large.ttl")
        seconds, megabytes = run_measured(sys.executable, "-m", "cqg.cli", "augment", graph, "-o", folder)
    figures["augment_10_million_triples"] = {"seconds": round(seconds), "peak_mb": round(megabytes)}
    save("sampling", figures)


if __name__ == "__main__":
    main()
