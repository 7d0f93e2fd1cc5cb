"""Spikes and walls, which end a round when the tip touches them. They exert no force."""

import math

import numpy as np

from app.game.round import Pen
from render.world import props
from scenes.scene import Challenge
from sim.arrays import Floats


def sweep(start: Floats, end: Floats, step: float) -> Floats:
    """Points along the tip's way through one beat, so that nothing small is jumped over."""
    return np.linspace(start, end, 2 + min(int(math.dist(start, end) / step), 200))


def gaps(path: Floats, points: Floats) -> Floats:
    """How near `path` comes to each of `points`."""
    nearest: Floats = np.linalg.norm(path[:, None] - points, axis=-1).min(axis=0)
    return nearest


class Obstacles:
    def __init__(self, level: Challenge) -> None:
        self._size, self._spikes = level.number("size"), level.places("spikes")
        self._walls = level.places("walls").reshape(-1, 2, 2)

    @property
    def corners(self) -> Floats:
        spikes = self._spikes
        return np.vstack([spikes - self._size, spikes + self._size, self._walls.reshape(-1, 2)])

    def touch(self, path: Floats, radius: float) -> bool:
        """Whether a ball touches any on its way. The points of a spike are forgiven."""
        nearest = path[:, None].clip(self._walls[:, 0], self._walls[:, 1])
        on_wall = np.linalg.norm(path[:, None] - nearest, axis=-1) < radius
        return bool(on_wall.any() or (gaps(path, self._spikes) < radius + 0.6 * self._size).any())

    def draw(self, pen: Pen) -> None:
        canvas, camera, theme = pen.canvas, pen.camera, pen.theme
        for wall in self._walls:
            props.draw_wall(canvas, theme, camera.to_pixels(wall), pen.unit)
        radius = self._size * camera.scale
        props.draw_spikes(canvas, theme, camera.to_pixels(self._spikes), radius, pen.clock)
