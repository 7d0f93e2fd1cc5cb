"""Watches a live double pendulum, released from rest, for its first flip."""

import math
from dataclasses import dataclass

import numpy as np

from sim.arrays import Point, as_point
from sim.flip import flip_times
from sim.model import Model
from sim.pendulum import Pendulum
from sim.simulation import Simulation
from sim.tick import TICK

_MOST_STEPS = 3000
"""Keeps a prediction to about 10 ms, however costly the scene."""
_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Flip:
    seconds: float
    link: int
    hinge: Point
    mass: Point


class FlipWatch:
    def __init__(self, simulation: Simulation, seconds: float) -> None:
        self._simulation, self._seconds = simulation, seconds
        self.start: Point | None = None
        """The angles of the release; None if it was not from rest, or has been interfered with."""
        self.predicted = math.nan
        self._flip: Flip | None = None
        self._run: tuple[Point, Model] | None = None
        self._angles = np.zeros(2)
        self.refresh()

    @property
    def _pendulum(self) -> Pendulum:
        return self._simulation.pendulums[0]

    @property
    def seen(self) -> Flip | None:
        has_passed = self.start and self._flip and self._flip.seconds <= self._simulation.time
        return self._flip if has_passed else None

    def refresh(self) -> None:
        """Notice a new start, a hand, an edit or a rewind."""
        simulation, pendulum, first = self._simulation, self._pendulum, self._simulation.starts[0]
        self._angles, run = pendulum.states[0, :2].copy(), (as_point(first), pendulum.model)
        is_free = not (
            first[2:].any() or pendulum.hands or pendulum.disturbed_at > simulation.start_tick
        )
        if is_free and simulation.time == 0 and run != self._run:
            starts, limit = first[None, :2], np.array([_MOST_STEPS])
            self.predicted = flip_times(run[1], starts, self._seconds, _TOLERANCE, limit).item()
            self._run, self._flip = run, None
        self.start = run[0] if is_free and run == self._run else None

    def after_stride(self) -> None:
        """Angles are kept wrapped, so a flip is a jump between the two ends of their range."""
        if not self.start or self._flip:
            return
        path = self._pendulum.path[:, 0]
        angles = np.vstack([self._angles, path[:, :2]])
        self._angles, changes = angles[-1], np.diff(angles, axis=0)
        crossings = []
        for tick, link in np.argwhere(np.abs(changes) > math.pi).tolist():
            part = (math.pi - abs(angles[tick, link])) / (math.tau - abs(changes[tick, link]))
            crossings.append((tick + part, tick, link))
        if crossings:
            when, tick, link = min(crossings)
            points = self._pendulum.model.motion(path[tick])
            seconds = self._simulation.time + (when - len(path)) * TICK
            self._flip = Flip(seconds, link, as_point(points[link]), as_point(points[link + 1]))
