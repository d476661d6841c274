"""The commands on several cores: the same output, and nothing left behind."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from conftest import ROOT
from queries import freebase_records

from cqg.cli import main
from cqg.cli.generate import Work
from cqg.cli.workers import in_order
from cqg.data.wikidata_shapes import WikidataMaker
from cqg.runtime import Generator
from cqg.runtime.options import Options


@pytest.fixture(scope="module")
def records(generator):
    maker = WikidataMaker(generator.reader.schema, random.Random(5))
    return [*freebase_records(), *(maker.record() for _ in range(3000))]


@pytest.mark.parametrize(("name", "options"), [("out.jsonl", ["--vary", "-n", "2"]), ("out.csv", ["--details"])])
def test_generate_writes_the_same_on_any_number_of_cores(records, write_lines, tmp_path, name, options):
    source = write_lines("in.jsonl", [*records[:1500], "{broken", {"sparql": "SELECT"}, *records[1500:]])
    written = []
    for threads in ("1", "3"):
        output = tmp_path / threads / name
        assert main(["generate", source, "-o", str(output), "--threads", threads, *options]) == 1
        written.append((output.read_bytes(), Path(f"{output}.errors.jsonl").read_bytes()))
    assert written[0] == written[1]
    assert b"line 1501 is not JSON" in written[0][1]


def test_threads_change_no_question(records):
    one, three = (Generator(threads=threads, device="cpu").generate(records) for threads in (1, 3))
    assert one == three


def test_workers_that_are_not_forked_load_their_own_generator(records):
    work, chunks = Work(Options(), "-"), [records[:20], records[20:40]]
    assert list(in_order(work, chunks, 2, can_fork=False)) == list(map(work, chunks))


def test_augment_writes_the_same_on_any_number_of_cores(tmp_path):
    written = []
    for threads in ("1", "2"):
        folder = tmp_path / threads
        options = ["--count", "150", "--shards", "3", "--threads", threads, "-o", str(folder)]
        main(["augment", str(ROOT / "examples" / "shop.ttl"), *options])
        written.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert written[0] == written[1]
    assert written[0]["train.jsonl"].count(b"\n") > 50


def test_few_items_wait_for_their_turn():
    taken = []
    with closing(in_order(abs, (taken.append(number) or number for number in range(1000)), 2)) as results:
        assert next(results) == 0
        assert len(taken) < 10


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize(
    ("target", "signal_", "status"),
    [
        ("all", signal.SIGINT, 130),
        ("command", signal.SIGTERM, 143),
        ("worker", signal.SIGKILL, 2),
        ("command", signal.SIGKILL, -9),
    ],
)
def test_an_interrupted_command_leaves_no_process_and_no_output(records, tmp_path, target, signal_, status):
    command = [sys.executable, "-m", "cqg.cli", "generate", "-", "-o", str(tmp_path / "out.jsonl"), "--threads", "2"]
    lines = "".join(json.dumps(record) + "\n" for record in records).encode()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        process.stdin.write(lines)
        process.stdin.flush()
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        workers = wait_until(lambda: own if len(own := children.read_text().split()) == 2 else None)
        time.sleep(0.3)  # until they have set their handlers
        os.kill({"all": -process.pid, "command": process.pid, "worker": int(workers[0])}[target], signal_)
        _, errors = process.communicate(lines if target == "worker" else None, timeout=60)
    assert process.returncode == status
    assert b"Traceback" not in errors
    assert (b"a worker process died" in errors) == (target == "worker")
    wait_until(lambda: not any(map(is_running, workers)))
    assert not (tmp_path / "out.jsonl").exists()
    assert status == -9 or not list(tmp_path.iterdir())
