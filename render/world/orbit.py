"""Perspective: where the eye is, and how it projects the room onto a plane."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sim.arrays import Floats, Point, Vector, as_xyz
from sim.native.jit import kernel

_MOST_NEARNESS = 5.0
"""What passes close to the eye, or behind it, is drawn no larger than this."""
_LEAST_FACING = 0.15
"""The sine of the most glancing angle at which the plane z = 0 is taken to be seen."""


@dataclass(frozen=True)
class Orbit:
    """The eye looks at `centre`. The picture's plane passes through that point, faces the eye,
    and is measured in metres, so that from straight in front it is the plane of x and y."""

    centre: Vector
    distance: float
    azimuth: float
    """Degrees that the eye has gone round to the right, from straight in front."""
    elevation: float
    """Degrees by which it looks down."""

    @cached_property
    def axes(self) -> Floats:
        """Unit vectors to the right, upwards, and towards the eye."""
        turn, tilt = math.radians(self.azimuth), math.radians(self.elevation)
        x, z, up, level = math.sin(turn), math.cos(turn), math.sin(tilt), math.cos(tilt)
        return np.array([[z, 0, -x], [-x * up, level, -z * up], [x * level, up, z * level]])

    @cached_property
    def eye(self) -> Floats:
        eye: Floats = self.centre + self.distance * self.axes[2]
        return eye

    @cached_property
    def _terms(self) -> Floats:
        """The axes, and then the centre."""
        return np.vstack([self.axes, self.centre])

    def project(self, points: Floats) -> Floats:
        """x and y in the picture's plane, and nearness: how many times larger things look."""
        # One row for each axis, which is how a crowd's tips come, and how they are wanted.
        given = np.array(points.reshape(-1, points.shape[-1]).T, np.float64, order="C")
        seen = np.empty((3, given.shape[1]))
        _project(given, self._terms, float(self.distance), seen)
        return seen.T.reshape(*points.shape[:-1], 3)

    def in_room(self, seen: Floats | Point) -> Floats:
        """A point of the picture's plane."""
        place: Floats = self.centre + np.subtract(seen, self.centre[:2]) @ self.axes[:2]
        return place

    def sight(self, place: Floats) -> Floats:
        """The unit vector from the eye to `place`."""
        way: Floats = as_xyz(place) - self.eye
        return way / (math.hypot(*way) or 1)

    def at_depth_of(self, seen: Floats | Point, other: Floats) -> Floats:
        """The place that is `seen` there, and is as near as `other`. If that has only x and y,
        it is in their plane instead."""
        sight = self.sight(self.in_room(seen))
        normal = self.axes[2] if len(other) == 3 else np.array([0, 0, 1.0])
        height, facing = (self.eye - as_xyz(other)) @ normal, -sight @ normal
        if abs(facing) < _LEAST_FACING or height * facing < 0:
            return self.in_room(seen)[: len(other)]
        place: Floats = self.eye + sight * height / facing
        return place[: len(other)]

    def turned(self, azimuth: float, elevation: float) -> "Orbit":
        """To these angles, or as near as keeps the eye above the floor and the picture upright."""
        return replace(
            self, azimuth=math.remainder(azimuth, 360), elevation=min(max(elevation, 0), 90)
        )

    def towards(self, goal: "Orbit", fraction: float) -> "Orbit":
        turn = math.remainder(goal.azimuth - self.azimuth, 360)
        tilt = goal.elevation - self.elevation
        if abs(turn) + abs(tilt) < 1e-3:
            return goal
        return goal.turned(self.azimuth + fraction * turn, self.elevation + fraction * tilt)


@kernel
def _project(points: Floats, terms: Floats, distance: float, seen: Floats) -> None:
    (right, up, out), centre = (terms[0], terms[1], terms[2]), terms[3]
    for i in range(points.shape[1]):
        x, y = points[0, i] - centre[0], points[1, i] - centre[1]
        z = (points[2, i] if len(points) == 3 else 0.0) - centre[2]
        farness = 1 - (out[0] * x + out[1] * y + out[2] * z) / distance
        nearness = _MOST_NEARNESS if farness < 1 / _MOST_NEARNESS else 1 / farness
        seen[0, i] = (right[0] * x + right[1] * y + right[2] * z) * nearness + centre[0]
        seen[1, i] = (up[0] * x + up[1] * y + up[2] * z) * nearness + centre[1]
        seen[2, i] = nearness
