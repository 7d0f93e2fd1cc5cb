"""Shares a kernel's work among the processor's cores.

Every worker runs the same kernel, and claims pieces of the job from one counter until none is
left. A worker that wakes late simply does fewer pieces.
"""

import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
from numba import types
from numba.extending import intrinsic

from sim.arrays import Ints

WORKERS = min(int(numba.config.NUMBA_NUM_THREADS), 16)
"""The cores that this process may use, unless the variable NUMBA_NUM_THREADS says otherwise."""


@functools.cache
def _helpers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(WORKERS - 1, 1), thread_name_prefix="kernel")


class ParallelJob:
    """Helpers start on `job(worker)` at once, or as soon as they are free."""

    def __init__(self, job: Callable[[int], object], workers: int) -> None:
        self._job = job
        self._helping = [_helpers().submit(job, worker) for worker in range(1, workers)]

    def join(self) -> None:
        """Work on this thread too, then wait for the helpers that have begun."""
        try:
            self._job(0)
        finally:
            for helper in self._helping:
                if not helper.cancel():
                    helper.result()


def together(job: Callable[[int], object], workers: int) -> None:
    ParallelJob(job, workers).join()


def _claim(_: Any, counter: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", data, context.get_constant(types.int64, 1), "monotonic")

    return types.int64(counter), generate


claim: Callable[[Ints], int] = intrinsic(_claim)
"""In a kernel: the number of the next piece, from a counter that starts as [0]."""
