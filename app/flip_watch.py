"""Watches a live double pendulum, released from rest, for its first flip."""

import math
from dataclasses import dataclass

import numpy as np

from sim.arrays import Point, as_point
from sim.flip import flip_times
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
        self._pendulum = simulation.pendulums[0]
        self.start: Point | None = None
        """The angles of the release; None if it was not from rest, or a hand has interfered."""
        self.predicted = math.nan
        self.seen: Flip | None = None
        self._angles = np.zeros(2)
        self.refresh()

    def refresh(self) -> None:
        """Notice a new start, or a hand."""
        state = self._pendulum.states[0]
        if self._pendulum.hands:
            self.start, self.seen = None, None
        elif self._simulation.time == 0:
            start = None if state[2:].any() else as_point(state)
            if start and start != self.start:
                starts, limit = np.array([start]), np.array([_MOST_STEPS])
                model = self._pendulum.model
                self.predicted = flip_times(model, starts, self._seconds, _TOLERANCE, limit).item()
            self.start, self.seen, self._angles = start, None, state[:2].copy()

    def after_stride(self) -> None:
        """Angles are kept wrapped, so a flip is a jump between the two ends of their range."""
        if not self.start or self.seen:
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
            self.seen = Flip(seconds, link, as_point(points[link]), as_point(points[link + 1]))
