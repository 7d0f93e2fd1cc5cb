"""The plane of starts that a model offers for a map, and what is asked of each start."""

import enum
import math
from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats, Point, as_point


class Outcome(enum.Enum):
    FLIP = enum.auto()
    """The time until either of the two angles passes ±π."""
    BASIN = enum.auto()
    """Which magnet catches the bob."""
    PARTING = enum.auto()
    """The time until a neighbouring start has gone its own way."""


@dataclass(frozen=True)
class PlaneAxis:
    """The point u along it sets one number of the state to `centre` + u·`stretch`."""

    index: int
    centre: float = 0.0
    stretch: float = 1.0
    name: str = ""
    """If the user chose one."""
    unit: str = "°"
    """As it is shown. The state holds radians."""


@dataclass(frozen=True, eq=False)
class Plane:
    """A square about the origin. Its first axis runs rightwards, and its second upwards."""

    outcome: Outcome
    base: Floats
    """A state, for the numbers that the axes do not set."""
    seconds: float
    """How long a map usually waits for an outcome."""
    axes: tuple[PlaneAxis, PlaneAxis] = (PlaneAxis(0), PlaneAxis(1))
    span: float = math.tau
    is_mirrored: bool = False
    """Whether opposite points are known to have the same outcome."""
    moments: Point | None = None
    """(a, b), if the potential energy is −g·(a·cos θ₁ + b·cos θ₂) and nothing adds to it."""
    least_step: float = 1e-9
    """Seconds. A start that needs shorter steps for long is given up."""

    def states(self, points: Floats) -> Floats:
        """For points shaped (…, 2)."""
        states = np.tile(self.base, (*points.shape[:-1], 1))
        for axis, along in zip(self.axes, np.moveaxis(points, -1, 0), strict=True):
            states[..., axis.index] = axis.centre + along * axis.stretch
        return states

    def point_of(self, state: Floats) -> Point | None:
        """None if `state` is not in the plane."""
        point = np.array([(state[a.index] - a.centre) / a.stretch for a in self.axes])
        is_over = self.outcome is Outcome.FLIP and np.abs(state[self.indices]).max() > math.pi
        is_off = np.delete(state - self.base, self.indices).any()
        return None if is_over or is_off else as_point(point)

    @property
    def indices(self) -> list[int]:
        return [axis.index for axis in self.axes]
