"""Starts a job: Beam's options with safe local defaults, and a summary at the end."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.metrics import MetricsFilter
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions, PortableOptions, StandardOptions
from apache_beam.runners.runner import PipelineState

from beam_jobs.shards import Shards
from beam_jobs.transforms import NAMESPACE
from beam_jobs.workers import files_at
from cqg.records.writing import paths_in

LOCAL_RUNNER = "FnApiRunner"  # the default, DirectRunner, downloads a program first


def add_launch_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--shared-paths", action="store_true", help="a remote runner's workers have the local paths too, as on a mount"
    )


def absolute(path: str, folder: str = "") -> str:
    return path if FileSystems.get_scheme(path) else os.path.abspath(os.path.join(folder, path))


def is_local(options: PipelineOptions) -> bool:
    """Whether the workers run on this machine. Beam takes a runner's name in any case, with or without "Runner"."""
    runner = options.view_as(StandardOptions).runner.lower().removesuffix("runner")
    return (
        runner.endswith(("fnapi", "direct", "prism")) or options.view_as(PortableOptions).environment_type == "LOOPBACK"
    )


def check_paths(
    arguments: argparse.Namespace,
    options: PipelineOptions,
    inputs: Iterable[object],
    outputs: list[str],
    found: Sequence[str] = (),
) -> None:
    """The workers must reach every path, and no shard may replace an input. The `found` inputs are known to exist."""
    named = list(paths_in(inputs))
    local = [path for path in (*found, *named, *outputs) if not FileSystems.get_scheme(path)]
    if local and not is_local(options) and not arguments.shared_paths:
        raise ValueError(
            f"{local[0]} is on this machine, where the workers cannot reach it: "
            "use a bucket, or pass --shared-paths if they have the same path"
        )
    for path in named:
        if FileSystems.get_scheme(path):
            files_at(path)  # a folder in a bucket does not "exist"
        elif not os.path.exists(path):
            raise FileNotFoundError(f"{path} does not exist")
    for shards in (Shards.of(_real(output)) for output in outputs):
        if taken := [path for path in (*found, *named) if shards.includes(_real(path))]:
            raise ValueError(f"the output would replace the input {taken[0]}: choose another prefix")


def _real(path: str) -> str:
    """With the links in its folder followed."""
    folder, name = os.path.split(path)
    return path if FileSystems.get_scheme(path) else os.path.join(os.path.realpath(folder), name)


def pipeline_options(flags: list[str], is_large: bool) -> PipelineOptions:
    """Beam only warns of an option that it does not know. A large local job gets a process for each core."""
    known = PipelineOptions([]).get_all_options()
    for flag in (flag.partition("=")[0] for flag in flags if flag.startswith("-")):
        if flag.lstrip("-") not in known and PipelineOptions([flag, "1"]).get_all_options() == known:
            raise ValueError(f"neither cqg nor Beam has the option {flag}")
    options = PipelineOptions(flags)
    standard, direct = options.view_as(StandardOptions), options.view_as(DirectOptions)
    if standard.runner is None:
        standard.runner = LOCAL_RUNNER
        given = " ".join(flags)
        if "direct_num_workers" not in given and is_large:
            direct.direct_num_workers = os.cpu_count()
        if "direct_running_mode" not in given and direct.direct_num_workers != 1:
            direct.direct_running_mode = "multi_processing"
    return options


def launch(parser: argparse.ArgumentParser, build: Callable[[], beam.Pipeline]) -> Counter[str] | None:
    """Returns the job's counters, or None after a dry run."""
    try:
        pipeline = build()
        result = pipeline.run()
        if pipeline.options.get_all_options().get("dry_run"):
            return None
        state = result.wait_until_finish()
    except Exception as error:  # each runner has its own errors, which share no other base
        parser.exit(2, f"error: {error}\n")
    if state in (PipelineState.FAILED, PipelineState.CANCELLED):
        parser.exit(2, f"error: the job ended in the state {state}\n")
    counters: Counter[str] = Counter()
    for counter in result.metrics().query(MetricsFilter().with_namespace(NAMESPACE))["counters"]:
        counters[counter.key.metric.name] += counter.result
    print(", ".join(f"{name}: {count}" for name, count in sorted(counters.items())) or "records: 0", file=sys.stderr)
    return counters
