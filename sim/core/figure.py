"""What a pendulum looks like, in metres: all that drawing and picking know about it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Ints, Point, as_point, direction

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
    roots: Floats | None = None
    """In a row, where each mass's rod is hinged, from the pivot. Otherwise masses are in series."""
    twisted: bool = False
    """Whether torsion springs join a row's hinges."""
    magnets: Floats | None = None
    """Their places from the pivot. A figure that has them is seen from above."""

    def hinges(self, points: Floats) -> Floats:
        """For each mass, the point that it hangs from. `points` may carry velocities too."""
        if self.roots is None:
            return points[..., :-1, :]
        hinges = np.repeat(points[..., :1, :], len(self.roots), axis=-2)
        hinges[..., :2] += self.roots
        return hinges

    def rod_ends(self, points: Floats, scale: Point = (1, 1)) -> tuple[Floats, Floats]:
        """`scale` turns metres into the units of `points`."""
        starts, ends = points[..., self.rods[:, 0], :], points[..., self.rods[:, 1], :]
        return starts if self.roots is None else starts + self.roots * scale, ends

    def grip_on_rod(self, rod: int, fraction: float) -> "Grip":
        inner, outer = np.concatenate([self.rods, self.bars])[rod].tolist()
        root = (0.0, 0.0) if self.roots is None else as_point(self.roots[rod])
        return Grip(inner, outer, fraction, root)

    def hinge_of(self, point: int, points: Floats) -> Floats:
        """The place that the link carrying `point` turns about."""
        links = np.concatenate([self.rods, self.bars, self.springs])
        first = links[(links[:, 0] < point) & (point <= links[:, 1])][0, 0]
        hinge: Floats = self.hinges(points)[first if self.roots is None else point - 1]
        return hinge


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
    track: Floats | None = None
    """The two ends of the rail along which a drive moves the pivot."""


@dataclass(frozen=True)
class Grip:
    """A place on a figure: `fraction` of the way from point `inner` to point `outer`."""

    inner: int
    outer: int
    fraction: float = 1.0
    root: Point = (0.0, 0.0)
    """In a row, how far the rod's hinge is from `inner`."""

    @classmethod
    def on_mass(cls, point: int) -> "Grip":
        return cls(point - 1, point)

    @property
    def is_mass(self) -> bool:
        return self.fraction == 1.0 and not self.is_pivot

    @property
    def is_pivot(self) -> bool:
        return self.outer == 0

    def of(self, values: Floats) -> Floats:
        """The position or velocity here, from those of all the points."""
        inner: Floats = values[self.inner].copy()
        inner[:2] += self.root
        outer: Floats = values[self.outer]
        return inner + self.fraction * (outer - inner)


PIVOT = Grip(0, 0)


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
