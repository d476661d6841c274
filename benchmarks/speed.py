"""Times cqg through each interface, and the peer beside it, on one core. The machine should be otherwise idle."""

import compileall
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import cqg
from benchmarks.arithmetic import decoder_rate, peak_rate
from benchmarks.common import bulk_queries, distinct_shapes, names_file, parser_for, save, seconds, write_queries
from benchmarks.peer import Peer
from benchmarks.sub_questions import trained_bundle
from cqg.data.datasets import read_entity_names
from cqg.records import read_names
from cqg.runtime import Generator

BULK = 200_000


def process_seconds(*arguments: object, repeats: int) -> float:
    return seconds(
        lambda: subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True), repeats
    )


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    names, distinct, bulk = read_names(names_file(data)), distinct_shapes(data, "dev"), list(bulk_queries(data, BULK))
    mixture_bundle, every_name = trained_bundle(data), read_entity_names(data)
    one, two = (Generator(names=names, cache=0, threads=threads, device="cpu") for threads in (1, 2))
    two_threads = seconds(lambda: two.generate(distinct)) / len(distinct)
    compileall.compile_dir(Path(cqg.__file__).parent, quiet=1)  # as an install does
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    peer = Peer()
    each = {"peer": peer.seconds_each(beam=5), "peer_greedy": peer.seconds_each(beam=1)}
    each["distinct_shapes"] = seconds(lambda: one.generate(distinct)) / len(distinct)
    each["peer"] = min(each["peer"], peer.seconds_each(beam=5))
    each["repeated_shapes"] = seconds(lambda: Generator(names=names, threads=1, device="cpu").generate(bulk), 2) / BULK
    simple = next(data.rglob("annotated_fb_data_train.txt*"))
    mixture = Generator(
        bundle=mixture_bundle, names=every_name, simple_questions=simple, cache=0, threads=1, device="cpu"
    )
    each["five_sub_questions"] = seconds(lambda: mixture.generate(distinct)) / len(distinct)
    latency = {
        "peer": peer.seconds_each(beam=5, batch=1),
        "cqg": median(seconds(partial(one.generate, [q]), 1) for q in distinct[:500]),
    }
    with tempfile.TemporaryDirectory() as folder:
        source, options = (
            write_queries(Path(folder, "in.jsonl"), iter(bulk)),
            ["--names", names_file(data), "--threads", 1],
        )
        each["command"] = (
            process_seconds("-m", "cqg.cli", "generate", source, "-o", f"{folder}/out.jsonl", *options, repeats=2)
            / BULK
        )
        each["beam"] = (
            process_seconds(
                "-m",
                "beam_jobs.generate",
                "--input",
                source,
                "--output",
                f"{folder}/beam",
                "--direct_num_workers",
                1,
                *options,
                repeats=2,
            )
            / BULK
        )
        single = write_queries(Path(folder, "one.jsonl"), iter([{"sparql": "SELECT ?x { dbr:Oslo dbo:country ?x }"}]))
        start_up = {"cqg": process_seconds("-m", "cqg.cli", "generate", single, repeats=5)}
    start_up["import_onnxruntime"] = process_seconds("-c", "import onnxruntime", repeats=5)
    save(
        "speed",
        {
            "queries_per_second": {name: round(1 / time, 1) for name, time in each.items()},
            "times_the_peer": {name: round(each["peer"] / time, 1) for name, time in each.items() if name != "peer"},
            "two_threads_against_one": round(each["distinct_shapes"] / two_threads, 2),
            "one_query_ms": {name: round(1000 * time, 2) for name, time in latency.items()},
            "int8_giga_operations": {
                "peak": round(peak_rate() / 1e9),
                "decoder": round(decoder_rate(one, distinct) / 1e9),
            },
            "start_up_ms": {name: round(1000 * time) for name, time in start_up.items()},
        },
    )


if __name__ == "__main__":
    main()
