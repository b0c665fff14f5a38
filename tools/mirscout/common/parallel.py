"""Running jobs on threads, with results in the order of the jobs."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

BATCH = 1000  # hairpins in one job of a scorer

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_order(work: Callable[[Job], Result], jobs: Iterable[Job], threads: int) -> Iterator[Result]:
    """Kernels release the interpreter lock. Only a few jobs are taken ahead, to bound memory."""
    if threads == 1:
        yield from map(work, jobs)
        return
    running: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def batches(items: Iterable[Job], size: int) -> Iterator[list[Job]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
