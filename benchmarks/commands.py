"""Times all else that users wait for, at a usual size and at ten times that. Start-up is left out."""

import contextlib
import io
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.common import bulk_queries, cwq, fb15k, names_file, parser_for, save, seconds
from cqg.cli import main as cqg
from cqg.export.bundle import export_bundle
from cqg.graph import Schema, ShapeReader
from cqg.records import open_writer, read_records
from cqg.runtime import Generator
from cqg.runtime.generator import CHUNK
from cqg.train.config import read_settings
from cqg.train.loop import train

FORMATS = ("jsonl", "jsonl.gz", "json", "csv", "tsv", "parquet")
Work = Callable[[], object]


def write(path: Path, rows: list[Any]) -> Path:
    with open_writer(path) as add:
        for start in range(0, len(rows), CHUNK):
            add(rows[start : start + CHUNK])
    return path


def command(*arguments: object) -> None:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        status = cqg(list(map(str, arguments)))
    if status > 1:
        raise RuntimeError(f"cqg {arguments[0]} failed")


def chain(relations: int) -> str:
    triples = " . ".join(f"?v{at} dbo:partOf ?v{at + 1} ; dbo:maker dbr:Maker_{at}" for at in range(relations // 2))
    return f"SELECT ?v0 {{ {triples} }}"


def works(data: Path, folder: Path, times: int) -> dict[str, tuple[int, Work]]:
    """By name: the size of a job, and the job."""
    rows, questions = list(bulk_queries(data, 20_000 * times)), cwq(data, "train")
    pairs = [{"sparql": own["sparql"], "question": own["question"], "seed": own["webqsp_ID"]} for own in questions]
    scored = [{"question": one["question"], "reference": other["question"]} for one, other in zip(pairs, pairs[1:])]
    reader, generator = ShapeReader(Schema(), cache=0), Generator(cache=0, threads=1, device="cpu")
    parts = [write(folder / f"{name}.jsonl", list(islice(cycle(pairs), 2_500 * times))) for name in ("pairs", "test")]
    (folder / "names.tsv.gz").write_bytes(names_file(data).read_bytes())
    settings = read_settings(Path("configs/fine-tune.toml"))
    settings["train"]["epochs"] = 1
    graph = fb15k(data, 1)
    sample = "sample", *graph.graphs, "--names", *graph.names, "--count", 10_000 * times, "-o", folder / "sample.jsonl"
    evaluate = "evaluate", write(folder / "scored.jsonl", scored[: 2_500 * times])
    found: dict[str, tuple[int, Work]] = {
        "parse 100 queries, by their relations": (
            6 * times,
            lambda: [reader.read(chain(6 * times)) for _ in range(100)],
        ),
        "word 100 queries, by their relations": (6 * times, partial(generator.generate, [chain(6 * times)] * 100)),
        "fine-tune for an epoch": (2_500 * times, partial(train, settings, folder, folder / "run")),
        "export that model": (2_500 * times, partial(export_bundle, folder / "run", folder / "bundle")),
        "evaluate": (2_500 * times, partial(command, *evaluate)),
        "audit": (2_500 * times, partial(command, "audit", *parts)),
        "sample, with loading": (10_000 * times, partial(command, *sample)),
    }
    for extension in FORMATS:
        path = folder / f"rows.{extension}"
        found[f"write {extension}"] = len(rows), partial(write, path, rows)
        found[f"read {extension}"] = len(rows), partial(lambda own: sum(1 for _ in read_records(own)), path)
    return found


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    figures: dict[str, list[dict[str, float]]] = {}
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            for name, (size, work) in works(data, Path(folder), times).items():
                figures.setdefault(name, []).append({"size": size, "seconds": round(seconds(work, 1), 3)})
    save("commands", figures)


if __name__ == "__main__":
    main()
