"""How a pendulum's points are joined: a list of parts, which drawing and picking go through.

Parts name joints by number. Joint 0 is the pivot, and joint i is mass i. After the masses come
the anchors, which are places on the stand.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, TypeVar

import numpy as np

from sim.arrays import Floats, Ints, Point, as_point


@dataclass(frozen=True, eq=False)
class Part:
    joints: Ints


@dataclass(frozen=True, eq=False)
class Links(Part):
    """`joints` is shaped (link, 2), the upper end first."""

    is_rigid: ClassVar[bool] = False
    """If so, a hand can take one anywhere along its length."""
    strokes: ClassVar[int] = 1
    """What one costs to draw, against a rod."""


class Rods(Links):
    is_rigid = True


class Bars(Links):
    """Rods that have mass of their own."""

    is_rigid, strokes = True, 3


@dataclass(frozen=True, eq=False)
class Bodies(Bars):
    """Bars that show their centres of mass."""

    centres: Floats
    """Each as a share of the way from the upper end to the lower."""
    densities: Floats
    """Each one's mass over its length."""


class Strings(Links):
    pass


@dataclass(frozen=True, eq=False)
class Cords(Strings):
    """Strings that may hang slack, or run over pulleys."""

    lengths: Floats
    """0 for one that is always taut."""
    offsets: Floats
    """Shaped (link, 2): how far to the left of each joint it passes, seen from its upper end."""
    strokes = 3


class Frame(Links):
    """Bars that never move."""


@dataclass(frozen=True, eq=False)
class Springs(Links):
    rest_lengths: Floats
    strokes = 6


class Brackets(Part):
    """What a pendulum hangs from."""


@dataclass(frozen=True, eq=False)
class Axle(Part):
    """A bar through the hinges of a row, whose masses are joints 1, 2, …"""

    is_twisted: bool
    """Whether torsion springs join the hinges."""


class Magnets(Part):
    """They lie on a plate, and a hand can slide them."""


class Pins(Part):
    """They mark the points that have no bob, and where something is joined to a cart."""


@dataclass(frozen=True, eq=False)
class Carts(Part):
    radii: Floats
    """Half the length of each."""
    ways: Floats
    """A unit vector along each one's rail."""


@dataclass(frozen=True, eq=False)
class Pulleys(Part):
    radii: Floats
    cords: Ints
    """Pairs of joints."""
    turning: Floats
    """Shaped (cord, pulley): the radians that each turns for each metre of each cord."""


class Plates(Part):
    """`joints` is shaped (plate, corner). One with fewer corners repeats its last."""


@dataclass(frozen=True, eq=False)
class Discs(Part):
    """`joints` is shaped (disc, 2): the centre, and a point on the rim."""

    axes: Floats
    """Unit vectors of three numbers."""


BRACKET = Brackets(np.zeros(1, np.int64))
"""At the pivot."""
Kind = TypeVar("Kind", bound=Part)


def in_series(count: int) -> Ints:
    """The pairs (0, 1), (1, 2), … that join `count` masses one below the other."""
    return np.arange(count, dtype=np.int64)[:, None] + np.arange(2, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Skeleton:
    bob_masses: Floats
    """The mass to show at each point after the pivot; 0 shows no bob."""
    reach: float
    """The overall length, which sets the size of bobs and coils."""
    parts: tuple[Part, ...]
    spacing: float = np.inf
    """The usual distance between neighbouring bobs, which they must fit into."""
    anchors: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    """Their places from the pivot."""
    hung_from: Ints | None = None
    """The joint that each mass hangs from, unless that is the one before it."""
    is_from_above: bool = False
    radii: Floats | None = None
    """The true radius of each point's bob, or NaN where it follows from the mass."""
    fixed: tuple[int, ...] = ()
    """The points that no hand can move."""
    hidden: tuple[int, ...] = ()

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [part for part in self.parts if isinstance(part, kind) and len(part.joints)]

    def joints(self, points: Floats) -> Floats:
        """The pivot and the masses, followed by the anchors. `points` may carry velocities too."""
        if not len(self.anchors):
            return points
        anchors = np.repeat(points[..., :1, :], len(self.anchors), axis=-2)
        anchors[..., :2] += self.anchors
        return np.concatenate([points, anchors], axis=-2)

    @cached_property
    def parents(self) -> Ints:
        return np.arange(len(self.bob_masses)) if self.hung_from is None else self.hung_from

    @cached_property
    def tips(self) -> Ints:
        """The masses from which nothing hangs: those with bobs that a hand can move, if any."""
        ends = np.setdiff1d(np.arange(len(self.bob_masses)) + 1, self.parents)
        pins = [joint for part in self.all(Pins) for joint in part.joints.tolist()]
        for others in ([*self.fixed, *self.hidden, *pins], [*self.fixed]):
            if len(tips := np.setdiff1d(ends, np.array(others, np.int64))):
                return tips
        return np.array([len(self.bob_masses)])

    @cached_property
    def extents(self) -> Floats:
        """For each point, the radius of the ball, cart or pulley there, if it has a true size."""
        extents = np.zeros(len(self.bob_masses) + 1)
        extents[1:] = 0 if self.radii is None else np.nan_to_num(self.radii)
        for part in self.parts:
            if isinstance(part, Carts | Pulleys):
                extents[part.joints] = part.radii
        return extents[1:]

    def hinges(self, points: Floats) -> Floats:
        """For each mass, the joint that it hangs from."""
        return self.joints(points)[..., self.parents, :]

    def link_to(self, mass: int) -> tuple[Links | None, int]:
        """The first part with a link that ends at `mass`, and that link's upper joint."""
        for part in self.all(Links):
            for upper in part.joints[part.joints[:, 1] == mass, 0].tolist():
                return part, upper
        return None, 0

    def grip(self, upper: int, lower: int, fraction: float) -> "Grip":
        """Part of the way from any joint to a mass or the pivot."""
        anchor = upper - len(self.bob_masses) - 1
        if anchor < 0:
            return Grip(upper, lower, fraction)
        return Grip(0, lower, fraction, as_point(self.anchors[anchor]))


@dataclass(frozen=True)
class Grip:
    """A place on a figure: `fraction` of the way from point `inner` to point `outer`."""

    inner: int
    outer: int
    fraction: float = 1.0
    root: Point = (0.0, 0.0)
    """For a link that hangs from an anchor, the anchor's place from `inner`, the pivot."""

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
