"""The map from metres to pixels."""

import math
from dataclasses import dataclass

import numpy as np
import pygame

from sim.arrays import Floats, Point
from sim.figure import Bounds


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

    def to_pixels(self, points: Floats) -> Floats:
        pixels: Floats = points * np.array([self.scale, -self.scale]) + np.array([self.x, self.y])
        return pixels

    def to_metres(self, pixel: Point) -> Point:
        return (pixel[0] - self.x) / self.scale, (self.y - pixel[1]) / self.scale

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
