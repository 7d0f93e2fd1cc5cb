"""What a pendulum looks like, in metres: all that drawing and picking know about it."""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats, Point, direction
from sim.core.cloud import Cloud
from sim.core.skeleton import Skeleton

_CIRCLE = direction(np.linspace(0, 2 * np.pi, 96, endpoint=False))


@dataclass(frozen=True, eq=False)
class Figure:
    skeleton: Skeleton
    points: Floats
    """Shaped (copy, point, axis), in the room's frame."""
    crowd: Cloud | None = None
    track: Floats | None = None
    """The two ends of the rail along which a drive moves the pivot."""
    torque: float = 0.0
    """The torque at the pivot, counter-clockwise, as a share of the most that it reaches."""
    shift: Point = (0.0, 0.0)
    """How far the pivot is out of its place."""
    curves: Floats | None = None
    """Shaped (curve, sample, axis), in the room's frame. NaN leaves a gap."""


@dataclass(frozen=True, eq=False)
class Preview:
    """The next few swings, in the room's frame."""

    points: Floats
    """Shaped (moment, point, axis), without the pivot."""
    corners: Floats
    """Shaped (moment, 2, 2): the lower left and the upper right of all that is drawn."""


@dataclass(frozen=True)
class Bounds:
    """A rectangle in metres."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Floats) -> "Bounds":
        flat = points.reshape(-1, 2)
        return cls(*flat.min(axis=0).tolist(), *flat.max(axis=0).tolist())

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def __or__(self, other: "Bounds") -> "Bounds":
        return Bounds(
            min(self.left, other.left),
            min(self.bottom, other.bottom),
            max(self.right, other.right),
            max(self.top, other.top),
        )

    def padded(self, margin: float) -> "Bounds":
        return Bounds(
            self.left - margin, self.bottom - margin, self.right + margin, self.top + margin
        )

    def rounded(self, centre: Floats) -> Floats:
        """Points on the edge of what the box shares with a disc that reaches its farthest side."""
        low, high = np.array([self.left, self.bottom]), np.array([self.right, self.top])
        radius = max(*(centre - low), *(high - centre))
        points: Floats = np.clip(centre + radius * _CIRCLE, low, high)
        return points

    def edge(self) -> Floats:
        """Points all round it."""
        x = [self.left, self.right, self.right, self.left, self.left]
        y = [self.bottom, self.bottom, self.top, self.top, self.bottom]
        return np.column_stack([np.interp(np.arange(96) / 24, range(5), each) for each in (x, y)])

    def contains(self, other: "Bounds") -> bool:
        return self | other == self
