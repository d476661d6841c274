"""Starts a job: Beam's options with safe local defaults, and a summary at the end."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Callable

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.metrics import MetricsFilter
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions, StandardOptions

from beam_jobs.transforms import NAMESPACE

LOCAL_RUNNER = "FnApiRunner"  # the default, DirectRunner, downloads a program first


def absolute(path: str) -> str:
    return path if FileSystems.get_scheme(path) else os.path.abspath(path)


def is_local(options: PipelineOptions) -> bool:
    return options.view_as(StandardOptions).runner.endswith((LOCAL_RUNNER, "DirectRunner"))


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
        result.wait_until_finish()
    except (OSError, ValueError, RuntimeError) as error:
        parser.exit(2, f"error: {error}\n")
    counters: Counter[str] = Counter()
    for counter in result.metrics().query(MetricsFilter().with_namespace(NAMESPACE))["counters"]:
        counters[counter.key.metric.name] += counter.result
    print(", ".join(f"{name}: {count}" for name, count in sorted(counters.items())) or "records: 0", file=sys.stderr)
    return counters
