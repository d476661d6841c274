"""What more cores gain, and how fast one core can feed a model. The machine should be otherwise idle."""

import os
import random
import tempfile
import time
from pathlib import Path

from benchmarks.common import (
    distinct_shapes,
    fb15k,
    names_file,
    parser_for,
    process_seconds,
    save,
    seconds,
    write_queries,
)
from cqg import _core
from cqg.data.wikidata_shapes import WikidataMaker
from cqg.runtime import Generator
from cqg.runtime.search import Ids, Weights
from cqg.runtime.sessions import HostModel

MADE_UP, RECORDS = 60_000, 100_000


class Timed(HostModel):
    spent = 0.0

    def decode(self, arrays: dict[str, Ids], search: _core.BeamSearch) -> Weights | None:
        start = time.perf_counter()
        weights = super().decode(arrays, search)
        self.spent += time.perf_counter() - start
        return weights


def host_rate(names: Path, queries: list[str]) -> float:
    """Shapes a second, without the time of the encoder, the decoder and the search's steps."""
    generator = Generator(names=names, cache=0, threads=1, device="cpu")
    generator.generate(queries)
    generator.devices.usual = model = Timed(generator.devices.cpu_graphs, "cpu")
    return len(queries) / (seconds(lambda: generator.generate(queries), 1) - model.spent)


def gain(*command: object, repeats: int) -> dict[str, float]:
    """With default options, on one core and on all."""
    cores = os.sched_getaffinity(0)
    every = process_seconds(*command, repeats=repeats)
    os.sched_setaffinity(0, {min(cores)})
    one = process_seconds(*command, repeats=repeats)
    os.sched_setaffinity(0, cores)
    return {"one_core_seconds": round(one, 1), "all_cores_seconds": round(every, 1), "gain": round(one / every, 2)}


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    names, distinct, graph = names_file(data), distinct_shapes(data, "train", "dev"), fb15k(data, RECORDS)
    one, two = (Generator(names=names, cache=0, threads=threads, device="cpu") for threads in (1, 2))
    threads = seconds(lambda: one.generate(distinct)) / seconds(lambda: two.generate(distinct))
    figures: dict[str, object] = {
        "two_threads_against_one": round(threads, 2),
        "host_shapes_per_second": round(host_rate(names, distinct)),
    }
    maker = WikidataMaker(one.reader.schema, random.Random(1))
    with tempfile.TemporaryDirectory() as folder:
        sets = {"cwq": ({"sparql": query} for query in distinct), "made_up": (maker.record() for _ in range(MADE_UP))}
        for name, records in sets.items():
            source = write_queries(Path(folder, "in.jsonl"), records)
            command = "-m", "cqg.cli", "generate", source, "-o", f"{folder}/out.jsonl", "--names", names
            figures[f"generate_{name}"] = gain(*command, repeats=3)
        options = "--names", *graph.names, "--count", RECORDS, "-o", f"{folder}/data"
        figures["augment"] = gain("-m", "cqg.cli", "augment", *graph.graphs, *options, repeats=1)
    save("cores", figures)


if __name__ == "__main__":
    main()
