"""Trims a crowd to what this computer can show smoothly."""

import statistics

from app.playback import Playback
from app.stage import Stage
from sim.commands import Limit

_PHYSICS_SECONDS, _FRAME_SECONDS = 0.0085, 0.0145
"""The most that a frame's physics, and its physics and drawing together, may take."""
_NEGLIGIBLE = 0.0015
"""When physics takes less than this, the crowd is not what makes frames slow."""
_JUDGE_AFTER = 0.4
"""Seconds. The median over this long ignores a passing hiccup."""


class Governor:
    def __init__(self, stage: Stage, playback: Playback) -> None:
        self._simulation, self._playback = stage.simulation, playback
        self._loads: list[float] = []
        self._seconds = 0.0
        self._tick = 0

    def update(self, elapsed: float, drawing: float) -> None:
        """`drawing` is the seconds that the last picture took."""
        simulation = self._simulation
        crowds = {i: each.crowd for i, each in enumerate(simulation.pendulums) if each.crowd}
        moving, self._tick = simulation.open_tick != self._tick, simulation.tick
        if not crowds or not moving:
            return
        # Judged at ordinary speed: fast playback that falls short says so instead.
        physics = self._playback.frame_cost
        whole = (physics + drawing) / _FRAME_SECONDS if physics > _NEGLIGIBLE else 0.0
        self._loads.append(max(physics / _PHYSICS_SECONDS, whole))
        self._seconds += elapsed
        if self._seconds < _JUDGE_AFTER:
            return
        load, self._loads, self._seconds = statistics.median(self._loads), [], 0.0
        if 0.6 <= load <= 1:
            return
        for index, crowd in crowds.items():
            members = float(f"{0.8 * len(crowd.members) / min(max(load, 0.05), 20):.2g}")
            if load > 1 or members > simulation.pendulums[index].most_members:
                simulation.send(Limit(simulation.open_tick, index, int(members)))
        if load > 1:
            simulation.abandon_stride()
            self._playback.begin_scene()
