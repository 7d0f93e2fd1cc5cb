"""What a pendulum looks like, in metres: all that drawing and picking know about it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Ints, direction

_CIRCLE = direction(np.linspace(0, 2 * np.pi, 96, endpoint=False))


def _no_pairs() -> Ints:
    return np.zeros((0, 2), np.int64)


def in_series(count: int) -> Ints:
    """The pairs (0, 1), (1, 2), … that join `count` masses one below the other."""
    return np.arange(count, dtype=np.int64)[:, None] + np.arange(2, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Skeleton:
    """How a figure's points are joined. Point 0 is the pivot and point i is mass i."""

    bob_masses: Floats
    """The mass to show at each point after the pivot; 0 shows no bob."""
    reach: float
    """The overall length, which sets the size of bobs and coils."""
    rods: Ints = field(default_factory=_no_pairs)
    bars: Ints = field(default_factory=_no_pairs)
    """Rods that have mass of their own."""
    springs: Ints = field(default_factory=_no_pairs)
    rest_lengths: Floats = field(default_factory=lambda: np.zeros(0))
    """One for each spring."""
    spacing: float = np.inf
    """The usual distance between neighbouring bobs, which they must fit into."""

    def hinge_of(self, point: int) -> int:
        """The point that the link carrying `point` turns about."""
        links = np.concatenate([self.rods, self.bars, self.springs])
        return int(links[(links[:, 0] < point) & (point <= links[:, 1])][0, 0])


@dataclass(frozen=True, eq=False)
class Cloud:
    """The last mass of every member of a crowd. The figure's own points are a sample of them."""

    tips: NDArray[np.float32]
    """Shaped (2, member), relative to the pivot."""
    members: Ints
    """The copy that each one is."""


@dataclass(frozen=True, eq=False)
class Figure:
    skeleton: Skeleton
    points: Floats
    """Shaped (copy, point, 2), in the room's frame."""
    crowd: Cloud | None = None


@dataclass(frozen=True)
class Grip:
    """A place on a figure: `fraction` of the way from point `inner` to point `outer`."""

    inner: int
    outer: int
    fraction: float = 1.0

    @classmethod
    def on_mass(cls, point: int) -> "Grip":
        return cls(point - 1, point)

    @property
    def is_mass(self) -> bool:
        return self.fraction == 1.0

    def of(self, values: Floats) -> Floats:
        """The position or velocity here, from those of all the points."""
        inner: Floats = values[self.inner]
        outer: Floats = values[self.outer]
        return inner + self.fraction * (outer - inner)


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

    def contains(self, other: "Bounds") -> bool:
        return self | other == self
