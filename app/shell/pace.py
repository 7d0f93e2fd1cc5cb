"""When frames are shown: at every refresh of the display, or at a steady whole fraction of them."""

import math
import time
from collections.abc import Callable

from app.system.display import USUAL_RATE

_FASTEST_FALLBACK = 100
"""Frames a second. The rate is never lowered once it is no more than this."""
_JUDGE_AFTER = 0.5
"""Seconds."""
_LATE, _MOST_LATE = 1.25, 0.15
"""A frame that takes this many intervals is late. With this share of them late, the rate falls."""
_CHEAP = 0.9
"""The rate rises when nine frames in ten would take less than this share of the new interval."""
_LEAST_PATIENCE, _MOST_PATIENCE, _SETTLED = 1.0, 256.0, 10.0
"""Seconds of cheap frames before it rises. A rise that does not last until it is settled makes
the next wait four times as long."""
_HURRY = 0.98
"""Rates are reported in whole hertz, so where the display sets the pace the clock runs ahead."""


class Pace:
    def __init__(
        self,
        clock: Callable[[], float] = time.perf_counter,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._clock, self._sleep = clock, sleep
        self._due = self._woke = self._shown = clock()
        self._display: object = None
        self.slack = 0.0
        """Seconds more that the last frame could have taken without being late."""
        self.follow(USUAL_RATE, is_synced=False, size=(0, 0))

    @property
    def interval(self) -> float:
        """Seconds from one frame to the next, unless it is late."""
        return self._every / self._refresh

    def follow(self, refresh: float, is_synced: bool, size: tuple[int, int]) -> None:
        """`is_synced` says that a flip waits for the display. Any change begins afresh."""
        if self._display == (display := (refresh, is_synced, size)):
            return
        self._display, self._refresh, self._is_synced = display, refresh, is_synced
        self.begin_afresh()

    def begin_afresh(self) -> None:
        """At the full rate, for when the frames so far say nothing of those to come."""
        self._every, self._flip_cost = 1, math.inf
        self._patience, self._cheap_for, self._since_rise = _LEAST_PATIENCE, 0.0, math.inf
        self._works: list[float] = []
        self._late, self._seconds = 0, 0.0

    def present(self, flip: Callable[[], None]) -> None:
        """Flip, and wait until the next frame is due. Late frames are not made up for."""
        work = self._clock() - self._woke
        if self._is_synced and self._every > 1:  # or a quick frame would show a refresh too soon
            self._wait_until(self._shown + (self._every - 0.75) / self._refresh)
        began = self._clock()
        flip()
        self._shown = self._clock()
        # The quickest flip is the one that waited least for the display.
        self._flip_cost = min(self._flip_cost, self._shown - began)
        self.slack = self.interval - work - self._flip_cost
        self._due = max(self._due + self.interval * (_HURRY if self._is_synced else 1), self._shown)
        self._wait_until(self._due)
        before, self._woke = self._woke, self._clock()
        self._count(work, self._woke - before)

    def _wait_until(self, moment: float) -> None:
        self._sleep(max(moment - self._clock(), 0))

    def _count(self, work: float, taken: float) -> None:
        """A stall, such as the opening of a scene, counts as one late frame and no more."""
        self._works.append(work)
        self._late += taken > _LATE * self.interval
        self._seconds += min(taken, 4 * self.interval)
        if self._seconds >= _JUDGE_AFTER:
            self._judge()
            self._works, self._late, self._seconds = [], 0, 0.0

    def _judge(self) -> None:
        works = sorted(self._works)
        cost = works[len(works) * 9 // 10] + self._flip_cost
        is_cheap = cost < _CHEAP * (self._every - 1) / self._refresh
        self._cheap_for = (self._cheap_for + self._seconds) * is_cheap
        self._since_rise += self._seconds
        # Frames that all run a little over are not late one by one, but they miss refreshes.
        is_behind = self._late > _MOST_LATE * len(works) or (
            self._seconds > (1 + _MOST_LATE) * len(works) * self.interval
        )
        if is_behind and self._refresh / self._every > _FASTEST_FALLBACK:
            self._every += 1
            is_flapping = self._since_rise < _SETTLED
            self._patience = (
                min(4 * self._patience, _MOST_PATIENCE) if is_flapping else _LEAST_PATIENCE
            )
            self._cheap_for = 0.0
        elif self._cheap_for >= self._patience:
            self._every -= 1
            self._cheap_for = self._since_rise = 0.0
