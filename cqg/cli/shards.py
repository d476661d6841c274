"""Makes the shards of `cqg sample` and `cqg augment` on several cores. The records are the same on any number."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Generator as Batches
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from cqg.augment.examples import Example
from cqg.augment.job import Job, Sampling
from cqg.cli.workers import in_order


class Shard(NamedTuple):
    """A shard waits on disk for its turn."""

    path: Path
    batches: int
    left_out: Counter[str]
    followed: list[int]  # for each template


class Work:
    """A worker process that is not forked loads the graph for itself."""

    def __init__(self, job: Job, has_questions: bool, folder: Path) -> None:
        self.job, self.folder = job, folder
        self.generator = job.generator(threads=1) if has_questions else None

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded, (self.job.sampling, self.generator is not None, self.folder)

    def __call__(self, index: int) -> Shard:
        job, path, count = self.job, self.folder / str(index), 0
        job.left_out, job.followed = Counter(), Counter()
        with path.open("wb") as file:
            for batch in job.shard(index, self.generator):
                pickle.dump(batch, file)
                count += 1
        return Shard(path, count, job.left_out, [job.followed[template] for template in job.templates])


def _loaded(sampling: Sampling, has_questions: bool, folder: Path) -> Work:
    return Work(Job(sampling), has_questions, folder)


def batches_of(job: Job, has_questions: bool, cores: int | None) -> Batches[list[Example], None, None]:
    if cores is not None and cores < 1:
        raise ValueError("--threads must be at least 1")
    if cores == 1 or job.sampling.shard_count == 1:
        yield from job.batches(job.generator(cores) if has_questions else None)
        return
    left_out, followed = job.left_out, job.followed
    with tempfile.TemporaryDirectory(prefix="cqg-") as folder:
        work = Work(job, has_questions, Path(folder))
        with closing(in_order(work, range(job.sampling.shard_count), cores)) as shards:
            for shard in shards:
                with shard.path.open("rb") as file:  # a worker wrote it, in a folder that only this user can open
                    yield from (pickle.load(file) for _ in range(shard.batches))
                shard.path.unlink()
                left_out.update(shard.left_out)
                followed.update(+Counter(dict(zip(job.templates, shard.followed))))
    job.left_out, job.followed = left_out, followed
