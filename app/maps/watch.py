"""Watches a live pendulum, released from a point of its map, for the predicted outcome."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from assets.catalogue import Catalogue
from render.ui.hud import Reading
from sim.analysis.basins import catcher_of
from sim.analysis.chaos_map import outcomes, plane_of
from sim.analysis.lane_runs import LOST
from sim.analysis.parting import gaps, neighbours
from sim.arrays import Floats, Point, Vector, places, velocities, wrapped
from sim.core.model import Model
from sim.core.plane import Outcome
from sim.integrate.step_control import TooFastError
from sim.integrate.stride import Stride, with_ledger
from sim.models.magnetic import Magnetic
from sim.runtime.pendulum import Pendulum
from sim.runtime.simulation import Simulation
from sim.tick import TICK

_MOST_STEPS = 3000
"""Keeps a prediction to about 10 ms, however costly the scene."""
_TOLERANCE = 1e-9
_MOST_TICKS = round(180 / TICK)
"""For which a neighbour is followed."""


@dataclass(frozen=True)
class Flip:
    seconds: float
    hinge: Vector
    mass: Vector


class Watch(ABC):
    table: ClassVar[str]
    """Of the catalogue, for its words."""

    def __init__(self, simulation: Simulation, seconds: float) -> None:
        self._simulation, self._seconds = simulation, seconds
        self.start: Point | None = None
        """The point of the release; None if it is not on the map, or has been interfered with."""
        self.predicted = math.nan
        self._flip: Flip | None = None
        self._run: tuple[Point, Model] | None = None
        self._state = self._pendulum.states[0]
        """Before the last stride."""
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
        self._state, model = pendulum.states[0], pendulum.model
        is_free = not (pendulum.hands or pendulum.disturbed_at > simulation.start_tick)
        point = plane_of(model).point_of(first) if is_free else None
        if point and simulation.time == 0 and (point, model) != self._run:
            limit = np.array([_MOST_STEPS // (1 + model.equations.extra_links // 4)])
            found = outcomes(model, np.array([point]), self._seconds, _TOLERANCE, limit).item()
            self.predicted = math.nan if found == LOST else found
            self._run = (point, model)
            self._begin()
        self.start = point if (point, model) == self._run else None

    def _begin(self) -> None:
        self._flip = None

    def neighbour(self, between: float) -> Floats | None:
        """The state of another start that is to be shown beside the pendulum."""
        return None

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
    table = "basins"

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
    table = "map"

    def readings(self, words: Catalogue, is_aiming: bool) -> list[Reading]:
        if self.seen:
            live = Reading(words("map.seen"), self._in_seconds(self.seen.seconds, words))
        else:
            label = words("map.aiming" if is_aiming else "map.waiting")
            live = Reading(label, self._in_seconds(self._simulation.time, words))
        return [Reading(words("map.predicted"), self._in_seconds(self.predicted, words)), live]

    def after_stride(self) -> None:
        """Between wrapped angles, a flip is a jump between the two ends of their range."""
        if not self.start or self._flip:
            return
        path, model = self._pendulum.path[:, 0], self._pendulum.model
        indices, states = plane_of(model).indices, np.vstack([self._state, path])
        angles = wrapped(states[:, indices])
        self._state, changes = states[-1], np.diff(angles, axis=0)
        crossings = []
        for tick, link in np.argwhere(np.abs(changes) > math.pi).tolist():
            part = (math.pi - abs(angles[tick, link])) / (math.tau - abs(changes[tick, link]))
            crossings.append((tick + part, tick, link))
        if crossings:
            when, tick, link = min(crossings)
            seconds = self._simulation.time + (when - len(path)) * TICK
            self._flip = Flip(seconds, *_link_turned_by(model, path[tick], indices[link]))


def _link_turned_by(model: Model, state: Floats, index: int) -> tuple[Vector, Vector]:
    """The hinge and the place of the first point that one coordinate moves."""
    half = len(state) // 2
    motion = model.motion(np.append(state[:half], np.eye(half)[index]))
    mass, points = int(velocities(motion)[1:].any(axis=1).argmax()), places(motion)
    return tuple(model.skeleton.hinges(points)[mass].tolist()), tuple(points[mass + 1].tolist())


class PartingWatch(Watch):
    """Runs the neighbouring start beside the pendulum, and keeps its path for a rewind."""

    table = "parting"

    def __init__(self, simulation: Simulation, seconds: float) -> None:
        self._path: list[Floats] = []
        """The neighbour's state at each tick of the clock, for as long as it is shown."""
        self.parted_after = math.inf
        super().__init__(simulation, seconds)

    @property
    def _ticks(self) -> int:
        return self._simulation.tick - self._simulation.start_tick

    def _begin(self) -> None:
        self._path = [neighbours(self._pendulum.model, self._simulation.starts[0])]
        self.parted_after = math.inf

    def neighbour(self, between: float) -> Floats | None:
        if not (self.start and self._ticks < len(self._path)):
            return None
        now, before = self._path[self._ticks], self._path[max(self._ticks - 1, 0)]
        return before + between * (now - before)

    def readings(self, words: Catalogue, is_aiming: bool) -> list[Reading]:
        if self.start and self.parted_after <= self._simulation.time:
            live = Reading(words("parting.seen"), self._in_seconds(self.parted_after, words))
        else:
            label = words("map.aiming" if is_aiming else "parting.waiting")
            live = Reading(label, self._in_seconds(self._simulation.time, words))
        return [Reading(words("parting.predicted"), self._in_seconds(self.predicted, words)), live]

    def after_stride(self) -> None:
        model, path = self._pendulum.model, self._pendulum.path[:, 0]
        ticks = self._ticks + 1 - len(self._path)
        if not (self.start and 0 < ticks <= len(path) and len(self._path) < _MOST_TICKS):
            return
        stride = Stride(model, with_ledger(self._path[-1][None]), ticks)
        try:
            while not stride.work():
                pass
        except TooFastError:
            return  # the neighbour is shown no further
        others = stride.history[:, 0, : path.shape[1]]
        apart = gaps(model, path[-ticks:], others) > 1
        if apart.any() and math.isinf(self.parted_after):
            self.parted_after = (len(self._path) + int(apart.argmax()) - 0.5) * TICK
        self._path.extend(others)


WATCHES: dict[Outcome, type[Watch]] = {
    Outcome.FLIP: FlipWatch,
    Outcome.BASIN: BasinWatch,
    Outcome.PARTING: PartingWatch,
}
