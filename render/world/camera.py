"""The map from metres to pixels."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pygame

from render.world.orbit import Orbit
from sim.arrays import Floats, Point, as_xyz
from sim.core.figure import Bounds

_BUTTONS = 0.2
"""The share of the shorter side that a slid picture leaves free for buttons on the right."""


@dataclass(frozen=True)
class Camera:
    """It pans and zooms over the picture's plane. That is the room's own plane of x and y, unless
    an `orbit` projects the room onto it."""

    x: float
    y: float
    """The pixel at which the plane's origin appears."""
    scale: float
    """Pixels per metre."""
    orbit: Orbit | None = None

    @classmethod
    def looking_at(cls, center: Point, scale: float, area: pygame.FRect) -> "Camera":
        return cls(area.centerx - scale * center[0], area.centery + scale * center[1], scale)

    @classmethod
    def fitting(cls, bounds: Bounds, area: pygame.FRect) -> "Camera":
        scale = min(max(area.width, 1) / bounds.width, max(area.height, 1) / bounds.height)
        center = ((bounds.left + bounds.right) / 2, (bounds.bottom + bounds.top) / 2)
        return cls.looking_at(center, scale, area)

    @property
    def stretch(self) -> Point:
        """Pixels for each metre along x, and along y."""
        return self.scale, -self.scale

    @cached_property
    def _maps(self) -> tuple[tuple[Floats, Floats], tuple[Floats, Floats]]:
        """The stretch and the origin, without a nearness and with one."""
        stretch, origin = np.array([*self.stretch, 1.0]), np.array([self.x, self.y, 0.0])
        return (stretch[:2], origin[:2]), (stretch, origin)

    def to_plane(self, points: Floats) -> Floats:
        """Where points of the room appear in the picture's plane."""
        return self.orbit.project(points)[..., :2] if self.orbit else points

    def to_pixels(self, points: Floats) -> Floats:
        """Points of the room may have two numbers or, with an orbit, three."""
        stretch, origin = self._maps[0]
        pixels: Floats = self.to_plane(points) * stretch + origin
        return pixels

    def project(self, points: Floats) -> Floats:
        """As `to_pixels`. With an orbit, each pixel is followed by its nearness, from which a
        canvas works out how large to draw a mark, and what it hides."""
        if not self.orbit:
            return self.to_pixels(points)
        stretch, origin = self._maps[1]
        return self.orbit.project(points) * stretch + origin

    def nearness(self, place: Floats) -> float:
        return float(self.orbit.project(place)[2]) if self.orbit else 1.0

    def apparent(self, place: Floats, vectors: Floats) -> Floats:
        """How small `vectors` that start at `place` look in the picture's plane."""
        if not self.orbit:
            return vectors
        x, y, nearness = self.orbit.project(place).tolist()
        off_centre = np.subtract((x, y), self.orbit.centre[:2]) / self.orbit.distance
        slopes = nearness * (self.orbit.axes[:2] + np.outer(off_centre, self.orbit.axes[2]))
        seen: Floats = vectors @ slopes.T[: vectors.shape[-1]]
        return seen

    def upright_plane(self, corner: Floats, link: Floats) -> tuple[Floats, float]:
        """The vertical plane of a `link` that starts at `corner`: how its level and upward unit
        vectors look on the screen, and the link's angle from straight down in that plane."""
        x, y, z = as_xyz(link).tolist()
        lean = math.hypot(x, z)
        level = (x / lean, 0, z / lean) if len(link) == 3 and lean else (1, 0, 0)
        axes = np.array([level, (0, 1, 0)], np.float64)[:, : len(link)]
        return self.apparent(corner, axes) * (1, -1), math.atan2(axes[0] @ link, -y)

    def to_metres(self, pixel: Point) -> Point:
        """In the picture's plane."""
        return (pixel[0] - self.x) / self.scale, (self.y - pixel[1]) / self.scale

    def in_room(self, seen: Floats, beside: Floats) -> Floats:
        """The inverse of `to_plane`, for a place that is as near as `beside`."""
        return self.orbit.at_depth_of(seen, beside) if self.orbit else seen

    def zoomed(self, pixel: Point, scale: float) -> "Camera":
        """At another scale, with the same point under `pixel`."""
        x, y = self.to_metres(pixel)
        return Camera(pixel[0] - scale * x, pixel[1] + scale * y, scale, self.orbit)

    def with_orbit(self, orbit: Orbit | None) -> "Camera":
        return self if orbit is self.orbit else replace(self, orbit=orbit)

    def towards(self, goal: "Camera", fraction: float) -> "Camera":
        """Part of the way to `goal`. A point that both show in one place stays there."""
        orbit = (
            self.orbit.towards(goal.orbit, fraction) if self.orbit and goal.orbit else goal.orbit
        )
        if math.isclose(self.scale, goal.scale, rel_tol=1e-6) and (
            math.hypot(goal.x - self.x, goal.y - self.y) < 1e-3
        ):
            return goal.with_orbit(orbit)
        return Camera(
            self.x + fraction * (goal.x - self.x),
            self.y + fraction * (goal.y - self.y),
            self.scale + fraction * (goal.scale - self.scale),
            orbit,
        )


@dataclass(frozen=True)
class Viewport:
    """The part of a picture that a scene may use."""

    whole: pygame.FRect
    inner: pygame.FRect
    """The same, less its margins."""
    taken: tuple[pygame.FRect, ...]
    """Corners that hold words."""
    clear: tuple[pygame.FRect, ...]
    """Rectangles that avoid those corners."""

    def fit(self, outline: Floats) -> Camera:
        """Centre `outline` as large as clears the words, unless it is much larger off centre."""
        bounds = Bounds.around(outline)
        aside = max((Camera.fitting(bounds, area) for area in self.clear), key=lambda c: c.scale)
        centred = self._centred(bounds, 0.78 * aside.scale)
        best = next((each for each in centred if self._is_clear(each.to_pixels(outline))), aside)
        slid = (self._slid(each, outline) for each in self._centred(bounds, 1.17 * best.scale))
        return next(filter(None, slid), best)

    def _centred(self, bounds: Bounds, least_scale: float) -> Iterator[Camera]:
        """From the largest downwards."""
        camera = Camera.fitting(bounds, self.inner)
        middle = camera.to_metres(self.inner.center)
        while camera.scale > least_scale:
            yield camera
            camera = Camera.looking_at(middle, 0.98 * camera.scale, self.inner)

    def _is_clear(self, pixels: Floats) -> bool:
        x, y = pixels.T
        return not any(
            ((x > block.left) & (x < block.right) & (y > block.top) & (y < block.bottom)).any()
            for block in self.taken
        )

    def _slid(self, camera: Camera, outline: Floats) -> Camera | None:
        """Moved right, and perhaps a little down, until it clears the words on the left."""
        pixels, inner = camera.to_pixels(outline), self.inner
        spare_right, spare_down = (inner.bottomright - pixels.max(axis=0)).tolist()
        for down in (0.0, spare_down / 2):
            x, y, right = pixels[:, 0], pixels[:, 1] + down, 0.0
            for block in (block for block in self.taken if block.left <= inner.left):
                level = x[(y > block.top) & (y < block.bottom)]
                right = float((block.right + 1 - level).max(initial=right))
            is_inside = right <= max(spare_right - _BUTTONS * min(inner.size), 0)
            if is_inside and self._is_clear(pixels + np.array([right, down])):
                return Camera(camera.x + right, camera.y + down, camera.scale)
        return None
