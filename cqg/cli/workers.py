"""Spreads a command's work over processes of its own. Results come in order, and no process outlives the command."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import chain, islice
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
WAITING = 2  # items for each process, so that none is idle and memory stays flat

_work: Callable[[Any], Any]  # in a worker


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], cores: int | None, can_fork: bool = True
) -> Generator[Result, None, None]:
    """Like `map`. Without `cores` it takes all that the process's affinity and its container allow.

    Where a process cannot be forked, `work` is pickled once for each worker.
    """
    remaining = iter(items)
    first = list(islice(remaining, 2))
    if cores is None and len(first) > 1:
        from loky import cpu_count  # slow to import

        cores = cpu_count()
    first += islice(remaining, max((cores or 1) - len(first), 0))
    processes = min(cores or 1, len(first))
    if processes > 1:
        yield from _by_workers(work, chain(first, remaining), processes, can_fork and sys.platform == "linux")
    else:
        yield from map(work, chain(first, remaining))


def _by_workers(
    work: Callable[[Item], Result], items: Iterable[Item], processes: int, is_forked: bool
) -> Generator[Result, None, None]:
    import multiprocessing
    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    others = multiprocessing.active_children()
    context = multiprocessing.get_context("fork" if is_forked else "spawn")
    pool = ProcessPoolExecutor(processes, context, _start_worker, (work,))
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(_do, item))
            if len(running) > WAITING * processes:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool:
        raise RuntimeError("a worker process died, perhaps for lack of memory: `--threads` sets how many run") from None
    finally:
        for process in set(multiprocessing.active_children()).difference(others):
            process.kill()  # else each would first finish its item
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    import multiprocessing
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command decides what Ctrl-C does
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _do(item: Any) -> Any:
    return _work(item)
