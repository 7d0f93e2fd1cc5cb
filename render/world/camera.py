"""The map from metres to pixels."""

import math
from dataclasses import dataclass

import numpy as np
import pygame

from sim.arrays import Floats, Point
from sim.core.figure import Bounds


@dataclass(frozen=True)
class Camera:
    x: float
    y: float
    """The pixel at which the room's origin appears."""
    scale: float
    """Pixels per metre."""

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

    def to_pixels(self, points: Floats) -> Floats:
        pixels: Floats = points * np.array([self.scale, -self.scale]) + np.array([self.x, self.y])
        return pixels

    def to_metres(self, pixel: Point) -> Point:
        return (pixel[0] - self.x) / self.scale, (self.y - pixel[1]) / self.scale

    def zoomed(self, pixel: Point, scale: float) -> "Camera":
        """At another scale, with the same point under `pixel`."""
        x, y = self.to_metres(pixel)
        return Camera(pixel[0] - scale * x, pixel[1] + scale * y, scale)

    def towards(self, goal: "Camera", fraction: float) -> "Camera":
        """Part of the way to `goal`. A point that both show in one place stays there."""
        if math.isclose(self.scale, goal.scale, rel_tol=1e-6) and (
            math.hypot(goal.x - self.x, goal.y - self.y) < 1e-3
        ):
            return goal
        return Camera(
            self.x + fraction * (goal.x - self.x),
            self.y + fraction * (goal.y - self.y),
            self.scale + fraction * (goal.scale - self.scale),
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
        centred = Camera.fitting(bounds, self.inner)
        middle = centred.to_metres(self.inner.center)
        while centred.scale > 0.78 * aside.scale:
            x, y = centred.to_pixels(outline).T
            if not any(
                ((x > block.left) & (x < block.right) & (y > block.top) & (y < block.bottom)).any()
                for block in self.taken
            ):
                return centred
            centred = Camera.looking_at(middle, 0.98 * centred.scale, self.inner)
        return aside
