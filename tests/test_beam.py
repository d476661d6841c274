"""The Beam job and transform, on the real local runner."""

import gzip
import json
import resource
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import apache_beam as beam
import pyarrow.parquet
import pytest
from apache_beam.io.localfilesystem import LocalFileSystem
from apache_beam.runners.dataflow.dataflow_runner import DataflowRuntimeException
from apache_beam.testing.util import assert_that, equal_to
from conftest import ROOT
from queries import random_query

from beam_jobs import files, shards, transforms, workers
from beam_jobs.generate import build, main, make_parser
from beam_jobs.transforms import GenerateBatches, GenerateQuestions
from cqg import cli
from cqg.records import read_records
from cqg.runtime.bundle import DEFAULT_BUNDLE
from cqg.runtime.options import Options

RECORDS = [{"id": n, "sparql": random_query(n % 20)} for n in range(200)]
JOB = [sys.executable, "-m", "beam_jobs.generate"]


def rows(folder, pattern):
    return sorted(
        (row for path in folder.glob(pattern) for row in read_records(path)), key=lambda row: str(row["id"]).zfill(20)
    )


def ids(folder, pattern="out-*"):
    return [row["id"] for row in rows(folder, pattern)]


def test_the_job_gives_the_rows_of_the_command(write_lines, tmp_path, capsys):
    source = write_lines("in.jsonl", [*RECORDS, "{oops", {"sparql": "ASK {"}])
    main(["--input", source, "--output", str(tmp_path / "out"), "-n", "2", "--details"])
    assert "errors: 2, errors_invalid_sparql: 1, errors_unreadable: 1" in capsys.readouterr().err
    cli.main(["generate", source, "-o", str(tmp_path / "cli.jsonl"), "-n", "2", "--details"])
    assert rows(tmp_path, "out-00000-of-00001.jsonl") == rows(tmp_path, "cli.jsonl") != []
    assert rows(tmp_path, "out.errors-*") == rows(tmp_path, "cli.jsonl.errors.jsonl") != []


@pytest.mark.parametrize("size", [1, 97, 1000])
def test_parts_of_a_file_hold_each_line_once(write_lines, monkeypatch, size):
    monkeypatch.setattr(files, "PART_BYTES", size)
    parts = files.split_file(*files.find_files(write_lines("in.jsonl", RECORDS[:12])))
    assert len(parts) > 1
    assert [record for part in parts for batch in files.read_part(part) for record in batch] == RECORDS[:12]


def test_two_workers_formats_and_damaged_files(write_lines, tmp_path):
    cli.main(["split", write_lines("first.jsonl", RECORDS[:100]), "-o", str(tmp_path / "in"), "--format", "parquet"])
    (tmp_path / "in" / "more.jsonl.gz").write_bytes(
        gzip.compress(Path(write_lines("second.jsonl", [*RECORDS[100:-1], RECORDS[-1] | {"rare": 1}])).read_bytes())[
            :-4
        ]
    )
    (tmp_path / "in" / "junk.parquet").write_text("junk")
    options = ["--output", tmp_path / "out.parquet", "--errors", tmp_path / "bad.jsonl.gz", "--direct_num_workers", "2"]
    subprocess.run([*JOB, "--input", tmp_path / "in" / "*", *options], check=True)
    assert ids(tmp_path) == list(range(200))
    first, second = map(pyarrow.parquet.read_schema, tmp_path.glob("out-0000?-of-00002.parquet"))
    assert first == second
    assert sorted("cut off" in row["error"] for row in rows(tmp_path, "bad-*.jsonl.gz")) == [False, True]


def test_only_earlier_shards_of_the_same_format_are_replaced(write_lines, tmp_path, monkeypatch):
    for folder in ("run[1]", "run1"):
        (tmp_path / folder).mkdir()
        for extension in ("csv", "csv.gz", "jsonl"):
            write_lines(f"{folder}/q-00004-of-00005.{extension}", ["earlier"])
    write_lines("run[1]/in.rq", ["SELECT ?x { wd:Q1 wdt:P1 ?x }"])
    names = ["--names", write_lines("run[1]/a.tsv", ["Q1\tRome"]), "--names", write_lines("b.tsv", ["P1\tmayor"])]
    monkeypatch.chdir(tmp_path / "run[1]")
    main(["--input", "in.rq", "--output", "q.csv", *names])
    assert sorted(path.name for path in Path().glob("[qb]*")) == [
        "q-00000-of-00001.csv",
        "q-00004-of-00005.csv.gz",
        "q-00004-of-00005.jsonl",
        "q.errors-00000-of-00001.jsonl",
    ]
    assert len(list((tmp_path / "run1").iterdir())) == 3
    assert "Rome" in next(read_records("q-00000-of-00001.csv"))["question"]


def test_the_launcher_opens_no_input(write_lines, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PART_BYTES", 100)
    source = write_lines("array.jsonl", [json.dumps(RECORDS[:3], indent=1)])
    with monkeypatch.context() as launching:
        launching.setattr(files.FileSystems, "open", None)
        options = ["--input", source, "--output", str(tmp_path / "out"), "--direct_num_workers", "1"]
        pipeline = build(*make_parser().parse_known_args(options))
    pipeline.run()
    assert ids(tmp_path) == [0, 1, 2]


def fail_as_dataflow():
    raise DataflowRuntimeException("Dataflow pipeline failed. State: FAILED", None)


@pytest.mark.parametrize(("wait", "state"), [(fail_as_dataflow, "FAILED"), (lambda: "CANCELLED", "CANCELLED")])
def test_a_job_that_fails_on_its_runner_exits_2(write_lines, tmp_path, monkeypatch, capsys, wait, state):
    monkeypatch.setattr(beam.Pipeline, "run", lambda self: SimpleNamespace(wait_until_finish=wait))
    with pytest.raises(SystemExit, match="2"):
        main(["--input", write_lines("in.jsonl", RECORDS[:1]), "--output", str(tmp_path / "out")])
    assert state in capsys.readouterr().err


def test_the_threads_of_a_worker_load_once():
    loads, together = [], threading.Barrier(12)

    @workers.once_per_process
    def load(key):
        loads.append(key)
        time.sleep(0.02)  # so that the others arrive meanwhile

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda _: (together.wait(), load("graph")), range(12)))
    assert loads == ["graph"]


def test_the_threads_of_a_worker_count_each_cache_hit_once(monkeypatch):
    step, hits, together = GenerateBatches(Options()), [], threading.Barrier(12)
    list(step.process(RECORDS))
    make_rows = transforms.make_rows

    def overlapping(*arguments):
        together.wait()
        made = make_rows(*arguments)
        together.wait()
        return made

    def counter(namespace, name):
        return SimpleNamespace(inc=hits.append if name == "cache_hits" else int)

    monkeypatch.setattr(transforms, "make_rows", overlapping)
    monkeypatch.setattr(transforms, "Metrics", SimpleNamespace(counter=counter))
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda _: list(step.process(RECORDS)), range(12)))
    assert sum(hits) == 12 * len(RECORDS)


def test_two_sets_of_options_keep_their_models():
    first, second = (workers.shared_generator(Options(threads=threads)) for threads in (1, 2))
    assert workers.shared_generator(Options(threads=1, n=3)) is first is not second


def test_the_image_is_built_for_dataflows_machines():
    lines = (ROOT / "Dockerfile").read_text().splitlines()
    assert "ARG PLATFORM=linux/amd64" in lines
    assert {line.split()[1] for line in lines if line.startswith("FROM")} == {"--platform=${PLATFORM}"}


def test_a_retried_bundle_doubles_nothing(write_lines, tmp_path, monkeypatch):
    write_record, calls = shards.RowSink.write_record, []

    def fail_once(self, handle, batch):
        write_record(self, handle, batch)
        calls.append(len(batch.rows))
        if len(calls) == 1:
            raise OSError("a passing fault")

    monkeypatch.setattr(shards.RowSink, "write_record", fail_once)
    main(
        [
            "--input",
            write_lines("in.jsonl", RECORDS),
            "--output",
            str(tmp_path / "out"),
            "--runner",
            "BundleBasedDirectRunner",
        ]
    )
    assert calls == [200, 200]
    assert ids(tmp_path) == list(range(200))


def test_a_killed_job_and_a_full_disk_leave_no_shard(write_lines, tmp_path):
    records = [record | {"id": n} for n, record in enumerate(RECORDS * 300)]
    options = ["--input", write_lines("in.jsonl", records), "--output", str(tmp_path / "out")]
    with subprocess.Popen([*JOB, *options]) as job:
        while job.poll() is None and not list(tmp_path.glob("beam-temp-out-*/*")):
            time.sleep(0.005)
        job.kill()
    assert (job.returncode, ids(tmp_path)) == (-signal.SIGKILL, [])
    full = subprocess.run(
        [*JOB, *options],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)),
        capture_output=True,
    )
    assert (full.returncode, ids(tmp_path)) == (2, [])
    main(options)
    assert ids(tmp_path) == list(range(len(records)))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--input", "none-*.jsonl"], "no file matches"),
        (["--bundle", "."], "not a bundle"),
        (["--output", "out.xlsx"], "does not write"),
        (["--runner", "dataflow"], "workers cannot reach"),
        (["--nmes", "x"], "--nmes"),
        (["--names", "none.tsv"], "none.tsv"),
        (["--errors", "out"], "different prefixes"),
        (["--output", "in"], "replace the input"),
    ],
)
def test_mistakes_fail_before_the_job_starts(write_lines, tmp_path, monkeypatch, capsys, options, cause):
    source = write_lines("in-00000-of-00001.jsonl", RECORDS[:1])
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        main(["--input", source, "--output", "out", *options])
    assert cause in capsys.readouterr().err
    assert len(list(tmp_path.iterdir())) == 1


def test_the_transform_in_a_pipeline_of_ones_own(generator):
    with beam.Pipeline("FnApiRunner") as pipeline:
        outputs = pipeline | beam.Create([RECORDS[0]["sparql"], "nonsense"]) | GenerateQuestions(device="cpu")
        assert_that(
            outputs["questions"] | beam.Map(lambda row: row["question"]),
            equal_to([generator.generate(RECORDS[:1])[0].question]),
        )
        assert_that(
            outputs["errors"] | beam.Map(lambda row: row["input"]), equal_to([{"sparql": "nonsense"}]), label="errors"
        )


class MountedFileSystem(LocalFileSystem):
    """Local files under a scheme of their own, as a bucket's would be."""

    @classmethod
    def scheme(cls):
        return "mounted"

    def match(self, patterns, limits=None):
        results = LocalFileSystem(None).match([pattern.removeprefix("mounted://") for pattern in patterns])
        for result in results:
            result.metadata_list = [file for file in result.metadata_list if Path(file.path).is_file()]
        return results


def test_workers_fetch_the_bundle_and_keep_large_names_on_disk(write_lines, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(workers, "MAX_NAMES_IN_MEMORY", 0)
    options = Options(
        bundle=f"mounted://{DEFAULT_BUNDLE}", names="mounted://" + write_lines("names.tsv", ["Q585\tOslo"])
    )
    assert "Oslo" in workers.shared_generator(options).generate(["SELECT ?x { wd:Q585 dbo:country ?x }"])[0].question
    assert workers.shared_generator(options) is workers.shared_generator(options)
    assert {"encoder.onnx", "names.sqlite"} <= {path.name for path in (tmp_path / "cache").rglob("*")}


def test_the_dataflow_job_graph_builds_offline(write_lines, tmp_path):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-n", "true"], capture_output=True).returncode:
        pytest.skip("the network cannot be cut off here")
    flags = [
        "--runner=DataflowRunner",
        "--project=example",
        "--region=us-central1",
        "--temp_location=gs://example/tmp",
        "--no_auth",
        "--shared-paths",
        "--dry_run=True",
        "--sdk_container_image=example/cqg",
        "--sdk_location=container",
        "--machine_type=g2-standard-8",
        "--disk_size_gb=50",
        "--device=cuda",
        "--dataflow_service_options=worker_accelerator=type:nvidia-l4;count:1;install-nvidia-driver:latest;use_nvidia_mps",
    ]
    code = (
        "import sys, json, beam_jobs.generate as job;"
        "pipeline = job.build(*job.make_parser().parse_known_args(sys.argv[1:]));"
        "pipeline.run();"
        "print(json.dumps([t.unique_name for t in pipeline.runner.proto_pipeline.components.transforms.values()]))"
    )
    options = ["--input", write_lines("in.jsonl", RECORDS[:1]), "--output", str(tmp_path / "out")]
    done = subprocess.run(
        ["unshare", "-n", sys.executable, "-c", code, *options, *flags], capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    assert {"Read", "Write questions", "Write errors"} <= set(json.loads(done.stdout.splitlines()[-1]))
