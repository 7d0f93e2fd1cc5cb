"""Trims a crowd to what this computer can show smoothly."""

import statistics

from app.live.playback import Playback
from app.live.scene import LiveScene
from sim.runtime.commands import Limit

_PHYSICS_SECONDS, _FRAME_SECONDS = 0.0088, 0.0175
"""The most that a frame's physics, and its physics and drawing together, may take."""
_NEAR_LIMIT = 0.6
_LONGEST_INTERVAL = 1 / 55
_CHEAP_TO_DRAW = 10_000
"""With no more members than this, it is not the crowd that makes drawing slow."""
_JUDGE_AFTER = 0.4
"""Seconds. The median over this long ignores a passing hiccup."""
_PATIENCE = 5
"""A slight overload must last for this many judgements."""


class CrowdLimiter:
    def __init__(self, live: LiveScene, playback: Playback) -> None:
        self._live, self._playback = live, playback
        self._loads: list[float] = []
        self._seconds = 0.0
        self._tick = self._overloads = 0

    def update(self, elapsed: float, drawing: float) -> None:
        """`drawing` is the seconds that the last picture took."""
        simulation = self._live.simulation
        crowds = {i: each.crowd for i, each in enumerate(simulation.pendulums) if each.crowd}
        moving, self._tick = simulation.open_tick != self._tick, simulation.tick
        is_playing = not (self._playback.paused or self._playback.is_skipping)
        if not crowds or not moving or simulation.is_replaying or not is_playing:
            return
        # Judged at ordinary speed: fast playback that falls short says so instead.
        physics = self._playback.frame_cost
        is_large = sum(len(crowd.members) for crowd in crowds.values()) > _CHEAP_TO_DRAW
        whole = is_large * (physics + drawing) / _FRAME_SECONDS
        self._loads.append(max(physics / _PHYSICS_SECONDS, whole))
        self._seconds += elapsed
        if self._seconds < _JUDGE_AFTER:
            return
        load, interval = statistics.median(self._loads), self._seconds / len(self._loads)
        self._loads, self._seconds = [], 0.0
        # The work comes in bursts, so a median near the limit can hide late frames and lost time.
        if load > _NEAR_LIMIT:
            load = max(load, interval / _LONGEST_INTERVAL)
        if self._playback.slow_motion and self._playback.speed <= 1 and load > _NEAR_LIMIT:
            load = max(load, 1.6)
        self._overloads = self._overloads + 1 if load > 1 else 0
        if _NEAR_LIMIT <= load <= 1.5 and self._overloads < _PATIENCE:
            return
        for index, crowd in crowds.items():
            members = float(f"{0.85 * len(crowd.members) / min(max(load, 0.05), 20):.2g}")
            if load > 1 or members > simulation.pendulums[index].most_members:
                self._live.send(Limit(simulation.open_tick, index, int(members)))
        if load > 1:
            self._overloads = 0
            self._live.abandon_stride()
            self._playback.reset_pacing()
