"""Shares a kernel's work among the processor's cores.

Every worker runs the same kernel, and claims pieces of the job from one counter until none is
left. A worker that wakes late simply does fewer pieces.
"""

import functools
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic

from sim.arrays import Ints

WORKERS = min(int(numba.config.NUMBA_NUM_THREADS), 16)
"""The cores that this process may use, unless the variable NUMBA_NUM_THREADS says otherwise."""


_jobs = np.zeros(1, np.int64)
"""Goes up whenever the helpers are wanted."""


@functools.cache
def _helpers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(WORKERS - 1, 1), thread_name_prefix="kernel")


class ParallelJob:
    """Helpers start on `job(worker)` at once, or as soon as they are free."""

    def __init__(self, job: Callable[[int], object], workers: int) -> None:
        self._job = job
        self._helping = [_helpers().submit(job, worker) for worker in range(1, workers)]
        _jobs[0] += workers > 1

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


class Turn(NamedTuple):
    """A kernel's turn on a helper. It is over when `jobs[0]` is no longer `seen`."""

    jobs: Ints
    seen: int


def unbroken_turn() -> Turn:
    return Turn(np.zeros(1, np.int64), 0)


class SpareJob:
    """Helpers run `job(worker, turn)` while no `ParallelJob` wants them.

    When its turn is over, the job returns True, and is called again behind the work that waits.
    """

    def __init__(self, job: Callable[[int, Turn], bool], workers: int) -> None:
        self._job, self._is_stopped = job, False
        self._running = {worker: threading.Lock() for worker in range(1, workers)}
        self._error: Exception | None = None
        for worker in self._running:
            self._queue(worker)

    def stop(self) -> None:
        """Returns once no helper is in the job. Raises what the job raised."""
        self._is_stopped = True
        _jobs[0] += 1
        for lock in self._running.values():
            with lock:
                pass
        if self._error:
            raise self._error

    def _queue(self, worker: int) -> None:
        _helpers().submit(self._take_turn, worker, Turn(_jobs, int(_jobs[0])))

    def _take_turn(self, worker: int, turn: Turn) -> None:
        with self._running[worker]:
            try:
                goes_on = not self._is_stopped and self._job(worker, turn)
            except Exception as error:
                goes_on, self._error = False, error
            if goes_on and not self._is_stopped:
                self._queue(worker)


def _claim(_: Any, counter: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", data, context.get_constant(types.int64, 1), "monotonic")

    return types.int64(counter), generate


claim: Callable[[Ints], int] = intrinsic(_claim)
"""In a kernel: the number of the next piece, from a counter that starts as [0]."""
