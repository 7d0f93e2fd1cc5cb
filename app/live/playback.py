"""Turns wall time into ticks: pause, speed, and slow motion when the computer cannot keep up."""

import math
import time
from collections.abc import Callable

from app.live.scene import LiveScene
from app.system.display import USUAL_INTERVAL
from sim.tick import TICK, TICKS_PER_SECOND

SPEEDS = tuple(2.0**power for power in range(-4, 5))
STEP_TICKS = 5
LONGEST_FRAME = 0.1
"""Seconds. A longer stall is skipped, not caught up with."""
PHYSICS_SHARE = 0.54
"""Of a frame's time, after which input and drawing get their turn."""
_MARGIN, _RISE = 0.002, 0.0003
"""Seconds: that work ahead leaves free in a frame, and by which it may grow in the next."""
_SKIP_BUDGET, _LONGEST_SKIP = 0.04, 4.0
"""Seconds of physics in one frame of a skip, and seconds after which the skip is cut short."""


class Playback:
    def __init__(
        self, paused: bool, speed: float = 1.0, clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self.paused = paused
        self.speed = speed
        self.seconds_played = 0.0
        self.seconds_spent = 0.0
        """On physics, by this thread."""
        self.clock = clock
        self.interval = USUAL_INTERVAL
        """Seconds that a frame may take."""
        self.reset_pacing()

    @classmethod
    def for_film(cls, speed: float = 1.0) -> "Playback":
        """Its clock stands still, so no frame is ever late."""
        return cls(paused=False, speed=speed, clock=lambda: 0.0)

    def reset_pacing(self) -> None:
        """Forget the backlog, and what the physics has lately cost."""
        self._owed = 0.0
        """Ticks that the picture is ahead of the simulation; in (−1, 0] when all is well."""
        self._skip_left = 0.0
        self._tick_cost = self._budget
        self._stride_cost = self._last_spent = 0.0
        self._room = 0.0
        """Seconds of physics that would not make a frame late."""
        self._kept_up = 1.0
        self._is_slow = False

    @property
    def slow_motion(self) -> float | None:
        """The speed really reached, while it falls short of the one asked for."""
        return self.speed * self._kept_up if self._is_slow and not self.paused else None

    @property
    def _budget(self) -> float:
        return PHYSICS_SHARE * self.interval

    def follow_display(self, interval: float, slack: float = 0.0) -> None:
        """`slack` is the seconds that the last frame had to spare.

        A faster rate than usual must give way to the physics, so it counts as usual.
        """
        self.interval = max(interval, USUAL_INTERVAL)
        self._room = max(min(self._room + _RISE, self._last_spent + slack - _MARGIN), 0.0)

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def set_paused(self, paused: bool, live: LiveScene) -> None:
        self.paused = paused
        self._owed = self._stride_cost = self._skip_left = 0.0
        live.hold_still()

    def seek(self, live: LiveScene, tick: int) -> None:
        """Pause at a tick of the history. Getting there is work like any other."""
        self.set_paused(True, live)
        if not 0 <= tick - live.simulation.tick <= 30:
            live.go_back(tick)
        self._owed = float(tick - live.simulation.tick)

    def skip(self, seconds: float) -> None:
        """Run through so much motion as fast as can be, a part in each frame. A grab ends it."""
        self._owed, self._skip_left = float(round(seconds * TICKS_PER_SECOND)), _LONGEST_SKIP

    @property
    def is_skipping(self) -> bool:
        return self._skip_left > 0

    @property
    def ticks_owed(self) -> int:
        return max(round(self._owed), 0)

    def step(self, live: LiveScene) -> None:
        if not self.paused:
            self.set_paused(True, live)
        self._owed = min(self._owed + STEP_TICKS, 10 * STEP_TICKS)

    def advance(self, live: LiveScene, elapsed: float) -> None:
        """Play `elapsed` wall seconds, as far as the budget allows. Raises TooFastError."""
        elapsed = min(elapsed, LONGEST_FRAME)
        if self.is_skipping:
            self._go_on_skipping(live, elapsed)
            return
        wanted = 0.0 if self.paused else elapsed * self.speed * TICKS_PER_SECOND
        self._owed += wanted
        self._work(live, self._budget, keeps_pace=wanted > 0)
        live.between = min(1 + self._owed, 1.0)
        if wanted:
            live.simulation.get_ahead()
            # A brief backlog is caught up with, so that one violent moment loses no time.
            dropped = max(self._owed - LONGEST_FRAME * self.speed * TICKS_PER_SECOND - 1, 0)
            self._owed -= dropped
            self._kept_up += (1 - dropped / wanted - self._kept_up) * -math.expm1(-elapsed / 0.7)
            self._is_slow = self._kept_up < (0.97 if self._is_slow else 0.9)

    def _go_on_skipping(self, live: LiveScene, elapsed: float) -> None:
        if not (is_held := any(each.hands for each in live.simulation.pendulums)):
            self._work(live, _SKIP_BUDGET)
        self._skip_left -= elapsed
        if is_held or self._owed <= 0 or not self.is_skipping:
            self.reset_pacing()
            live.hold_still()

    def _work(self, live: LiveScene, budget: float, keeps_pace: bool = False) -> None:
        now = first = self.clock()
        deadline = now + budget
        while self._owed > 1e-9 and now < deadline:
            affordable = max(1, int(self._budget / self._tick_cost))
            gained = live.work(min(math.ceil(self._owed - 1e-9), affordable))
            began, now = now, self.clock()
            self._stride_cost += now - began
            if gained:
                self._owed -= gained
                self.seconds_played += gained * TICK
                self._tick_cost, self._stride_cost = max(self._stride_cost / gained, 1e-7), 0.0
        while keeps_pace and now < deadline:
            if not live.simulation.keep_pace((now - first) / self._room if self._room else 1.0):
                break
            now = self.clock()
        self._last_spent = now - first
        self.seconds_spent += self._last_spent
