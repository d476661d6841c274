"""Millions of queries through the command and the Beam job, and ten million names. It needs 10 GB of disk."""

import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import orjson

from benchmarks.common import bulk_queries, names_file, parser_for, run_measured, save, write_queries
from cqg.records import read_names

BAD_EVERY = 1000
NAMES = 10_000_000


def _check_rows(paths: Iterable[Path], count: int) -> None:
    seen = bytearray(count)
    for path in paths:
        with path.open("rb") as lines:
            for line in lines:
                seen[orjson.loads(line)["id"]] += 1
        path.unlink()
    if seen.count(1) != count:
        raise AssertionError(f"{seen.count(0)} rows are lost and {count - seen.count(0) - seen.count(1)} doubled")


def _beam(source: Path, count: int, names: Path) -> dict[str, Any]:
    options = ["--input", source, "--output", source.with_name("out"), "--names", names, "--direct_num_workers", 2]
    seconds, memory = run_measured(sys.executable, "-m", "beam_jobs.generate", *options)
    _check_rows(source.parent.glob("out*-of-*"), count)
    return {"seconds": round(seconds, 1), "queries_per_second": round(count / seconds), "peak_mb": round(memory)}


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    figures: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["XDG_CACHE_HOME"] = temporary
        for count in (500_000, 5_000_000):
            queries = (
                query if query["id"] % BAD_EVERY else query | {"sparql": "SELECT"}
                for query in bulk_queries(data, count)
            )
            source = write_queries(folder / "in.jsonl", queries)
            figures[f"beam_{count}"] = _beam(source, count, names_file(data))
            command = ["sh", "-c", '"$@"; test $? = 1', "sh", sys.executable, "-m", "cqg.cli", "generate", source]
            seconds, memory = run_measured(*command, "-o", folder / "out.jsonl", "--names", names_file(data))
            _check_rows(folder.glob("out.jsonl*"), count)
            figures[f"command_{count}"] = {
                "seconds": round(seconds, 1),
                "queries_per_second": round(count / seconds),
                "peak_mb": round(memory),
            }

        ids = [f"m.x{number:x}" for number in range(NAMES)]
        with (folder / "names.tsv").open("w") as table:
            table.writelines(f"{id_}\tEntity number {id_[3:]}\n" for id_ in ids)
            table.write("".join(f"{id_}\t{name}\n" for id_, name in read_names(names_file(data)).items()))
        seconds, memory = run_measured(
            sys.executable, "-m", "cqg.cli", "index-names", folder / "names.tsv", folder / "names.sqlite"
        )
        figures["index_10_million_names"] = {
            "seconds": round(seconds, 1),
            "peak_mb": round(memory),
            "file_mb": (folder / "names.sqlite").stat().st_size >> 20,
        }
        source = write_queries(folder / "in.jsonl", bulk_queries(data, 500_000, ids=ids))
        figures["beam_500000_with_10_million_names"] = _beam(source, 500_000, folder / "names.sqlite")
    save("scale", figures)


if __name__ == "__main__":
    main()
