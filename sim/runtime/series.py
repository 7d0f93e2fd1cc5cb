"""Values by tick, for the recent past."""

import math

import numpy as np

from sim.arrays import Floats, Ints


class Series:
    """Keeps every `every`-th tick of at least the last `ticks`, touching memory as it fills."""

    def __init__(self, shape: tuple[int, ...], ticks: int, every: int = 1) -> None:
        self._every, self._most = every, ticks // every + 3
        # Spare room, so that old samples are moved out only now and then.
        self._values = np.empty((self._most + self._most // 4 + 1, *shape))
        self._ticks = np.empty(len(self._values), np.int64)
        self._count = 0

    def extend(self, last_tick: int, values: Floats) -> None:
        """Add consecutive ticks up to `last_tick`."""
        first_tick = last_tick - len(values) + 1
        held = int(self._ticks[self._count - 1]) if self._count else first_tick - 1
        start = max(first_tick, held + 1)
        start += -start % self._every
        ticks = np.arange(start, last_tick + 1, self._every)
        self._append(ticks, values[start - first_tick :: self._every])

    def add(self, ticks: Ints, values: Floats) -> None:
        """Ticks that are already held are a replay, and skipped."""
        new = ticks % self._every == 0
        if self._count:
            new &= ticks > self._ticks[self._count - 1]
        self._append(ticks[new], values[new])

    def _append(self, ticks: Ints, values: Floats) -> None:
        ticks, values = ticks[-self._most :], values[-self._most :]
        if self._count + len(ticks) > len(self._ticks):
            kept = self._most - len(ticks)
            for array in (self._values, self._ticks):
                array[:kept] = array[self._count - kept : self._count]
            self._count = kept
        end = self._count + len(ticks)
        self._values[self._count : end], self._ticks[self._count : end] = values, ticks
        self._count = end

    def forget_after(self, tick: int) -> None:
        self._count = int(np.searchsorted(self._ticks[: self._count], tick, "right"))

    def between(self, after: float, until: float) -> tuple[Ints, Floats]:
        """Views of the ticks and values with `after` < tick ≤ `until`."""
        limits = (math.floor(after), math.floor(until))
        first, last = self._ticks[: self._count].searchsorted(limits, "right").tolist()
        return self._ticks[first:last], self._values[first:last]
