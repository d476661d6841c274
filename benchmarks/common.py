"""What the benchmarks share: their options, their queries, and how results are stored."""

import argparse
import os
import platform
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from cqg.augment.job import Sampling
from cqg.graph import Shape
from cqg.records import read_names, read_records
from cqg.records.json_text import json_lines
from cqg.runtime import Generator

RESULTS = Path(__file__).parent / "results"
BULK_SHAPES = 500
ENTITY = re.compile(r"ns:([mg]\.\w+)")


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds the datasets")
    return parser


def names_file(data: Path) -> Path:
    return next(data.rglob("entity_names.tsv*"))


def cwq(data: Path, part: str) -> list[Any]:
    return list(read_records(next(data.rglob(f"ComplexWebQuestions_{part}.json*"))))


def fb15k(data: Path, count: int, **options: Any) -> Sampling:
    folder = next(data.rglob("FB15k_mid2name.txt*")).parent
    graphs = tuple(str(next(folder.glob(f"{name}.*"))) for name in ("train", "valid", "test", "numbers"))
    return Sampling(graphs, count, names=(str(next(folder.glob("FB15k_mid2name.txt*"))),), **options)


def distinct_shapes(data: Path, *parts: str) -> list[str]:
    """One CWQ query for each shape, in a fixed random order."""
    reader = Generator(names=names_file(data), device="cpu").reader
    by_shape: dict[Shape, str] = {
        reader.read(record["sparql"])[0]: record["sparql"] for part in parts for record in cwq(data, part)
    }
    return random.Random(0).sample(list(by_shape.values()), len(by_shape))


def bulk_queries(data: Path, count: int, ids: Sequence[str] = ()) -> Iterator[dict[str, Any]]:
    """Queries of a few shapes, with other entities each time. No text comes twice: a comment holds its number."""
    names = read_names(names_file(data))
    reader, ids, rng = Generator(names=names, device="cpu").reader, ids or list(names), random.Random(0)
    patterns = []
    for query in distinct_shapes(data, "dev")[:BULK_SHAPES]:
        slots = [id_ for slot in reader.read(query)[1] if (id_ := slot.value.rpartition("/")[2]) in names]
        patterns.append((_as_format(query, slots), len(slots)))
    for number in range(count):
        pattern, size = rng.choice(patterns)
        yield {"id": number, "sparql": pattern.format(*rng.sample(ids, size)) + f"# {number}"}


def _as_format(query: str, slots: list[str]) -> str:
    escaped = query.replace("{", "{{").replace("}", "}}")
    return ENTITY.sub(lambda found: f"ns:{{{slots.index(found[1])}}}" if found[1] in slots else found[0], escaped)


def write_queries(path: Path, queries: Iterator[dict[str, Any]]) -> Path:
    with path.open("wb") as file:
        file.writelines(json_lines([query]) for query in queries)
    return path


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The fastest of several runs: the rest is the machine's other work."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process_seconds(*arguments: object, repeats: int) -> float:
    return seconds(
        lambda: subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True), repeats
    )


def run_measured(*command: object) -> tuple[float, float]:
    """The seconds that a command takes, and the peak memory in MB of its largest process."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-S", "-c", MEASURE, *map(str, command)], stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - start, int(done.stdout.split()[-1]) / 1024


# A small parent of its own, because a child's peak starts at its parent's.
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def save(name: str, figures: Mapping[str, Any], timed: bool = True) -> None:
    cpu = re.search(r"model name\s*: (.*)", info := Path("/proc/cpuinfo").read_text())
    machine = {
        "cpu": cpu[1] if cpu else platform.machine(),
        "vnni": "vnni" in info,
        "cores": os.cpu_count(),
        "python": platform.python_version(),
    }
    content = orjson.dumps(
        ({"machine": machine} if timed else {}) | dict(figures), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    )
    (RESULTS / f"{name}.json").write_bytes(content)
    print(content.decode())
