"""Perspective: where the eye is, and how it projects the room onto a plane."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sim.arrays import Floats, Point, Vector, as_xyz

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
    def _terms(self) -> list[tuple[Floats, Floats, Floats]]:
        """Columns for `project`, in double and in single precision."""
        terms = []
        for kind in ("f8", "f4"):
            axes: Floats = self.axes.astype(kind)
            offset, centre = np.array([axes @ self.centre, self.centre], kind)[..., None]
            terms.append((axes.T[..., None], offset, centre[:2]))
        return terms

    def project(self, points: Floats) -> Floats:
        """x and y in the picture's plane, and nearness: how many times larger things look."""
        # One axis at a time: NumPy is slow over rows of three, and a matrix product starts threads.
        flat = points.reshape(-1, points.shape[-1])
        axes, offset, centre = self._terms[points.dtype == np.float32]
        seen = axes[0] * flat[:, 0] - offset
        for axis in range(1, flat.shape[1]):
            seen += axes[axis] * flat[:, axis]
        seen[2] = 1 / np.maximum(1 - seen[2] / self.distance, 1 / _MOST_NEARNESS)
        seen[:2] = seen[:2] * seen[2] + centre
        projected: Floats = seen.T.reshape(*points.shape[:-1], 3)
        return projected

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
