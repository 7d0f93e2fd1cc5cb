"""Watches a live pendulum, released from rest, for the outcome that its map predicts."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from assets.catalogue import Catalogue
from render.ui.hud import Reading
from sim.analysis.basins import catcher_of
from sim.analysis.chaos_map import outcomes
from sim.arrays import Point, as_point
from sim.core.model import Model
from sim.models.magnetic import Magnetic
from sim.runtime.pendulum import Pendulum
from sim.runtime.simulation import Simulation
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


class Watch(ABC):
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
            self.predicted = outcomes(run[1], starts, self._seconds, _TOLERANCE, limit).item()
            self._run, self._flip = run, None
        self.start = run[0] if is_free and run == self._run else None

    def after_stride(self) -> None:  # noqa: B027 (not every outcome is an event to catch)
        """Called while the pendulum's path holds its last ticks."""

    @abstractmethod
    def readings(self, words: Catalogue, is_aiming: bool) -> list[Reading]: ...

    def _in_seconds(self, seconds: float, words: Catalogue) -> str:
        if math.isnan(seconds) or not self.start:
            return words("map.unknown")
        if math.isinf(seconds):
            return words("map.over", seconds=f"{self._seconds:g}")
        return words("unit.seconds", value=f"{seconds:.2f}")


class BasinWatch(Watch):
    def readings(self, words: Catalogue, is_aiming: bool) -> list[Reading]:
        def named(magnet: float) -> str:
            if not math.isfinite(magnet):
                return words("map.unknown")
            return words("basins.magnet" if magnet >= 1 else "basins.between", number=int(magnet))

        model = self._pendulum.model
        assert isinstance(model, Magnetic)
        magnet = None if self._pendulum.hands else catcher_of(model, self._pendulum.states[0])
        if magnet is not None and not is_aiming:
            live = Reading(words("basins.seen"), named(magnet))
        else:
            label = words("map.aiming" if is_aiming else "basins.waiting")
            live = Reading(label, self._in_seconds(self._simulation.time, words))
        predicted = named(self.predicted if self.start else math.nan)
        return [Reading(words("basins.predicted"), predicted), live]


class FlipWatch(Watch):
    def readings(self, words: Catalogue, is_aiming: bool) -> list[Reading]:
        if self.seen:
            live = Reading(words("map.seen"), self._in_seconds(self.seen.seconds, words))
        else:
            label = words("map.aiming" if is_aiming else "map.waiting")
            live = Reading(label, self._in_seconds(self._simulation.time, words))
        return [Reading(words("map.predicted"), self._in_seconds(self.predicted, words)), live]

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
