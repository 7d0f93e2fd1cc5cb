"""Carry a hanging load past obstacles, and bring it to rest on the pad."""

import math
from typing import Self

import numpy as np

from app.game.finger import BEAT, Driver, moving
from app.game.obstacles import Obstacles, sweep
from app.game.round import Event, Pen
from app.game.steering import Steering
from render.world import props
from sim.arrays import Floats, velocities
from sim.core.figure import Bounds

_SETTLING = 0.6
"""Seconds for which the load must be still."""
_PAD_WIDTH = 2.0
"""In widths of the load."""


class Crane(Steering):
    def _set_up(self, previous: Self | None) -> None:
        super()._set_up(previous)
        self._pad, self._size = self.level.places("pad")[0], self.level.number("size")
        self._obstacles, self._last = Obstacles(self.level), self.tip
        self._still_for = 0.0

    def _extent(self) -> Bounds:
        room = np.array([[-2.8, -1.5], [2.8, 1.5]]) * self._size
        load = self.model.motion(self.model.start())[-1, :2]
        corners = (self.travel + room, self._pad + room, load + room, self._obstacles.corners)
        return Bounds.around(np.vstack(corners)).padded(0.5 * self._size)

    def _show_how(self) -> Driver:
        """A steady move that lasts one period of the swing leaves no swing behind."""
        start, period = self.goal, math.tau / (self.model.swing_rate() or self.model.typical_rate())
        end = start + self._pad - self.tip
        periods = math.ceil(math.dist(start, end) / (0.9 * self.level.number("speed") * period))
        return moving((0, start), (periods * period, end), (periods * period + 2, end))

    def _judge(self) -> None:
        self.score, size = self.seconds, self._size
        path, self._last = sweep(self._last, self.tip, size / 4), self.tip
        # The slowest that it may be is what a swing across the pad would reach.
        speed = math.hypot(*velocities(self.pendulum.motion(0))[-1]) / self.model.typical_rate()
        across, above = (self._last - self._pad).tolist()
        is_still = math.hypot(across, speed) < (_PAD_WIDTH - 1) * size and abs(above) < 0.4 * size
        if is_still and not self._still_for:
            self.events.append(Event("gain", self._pad))
        self._still_for = self._still_for + BEAT if is_still else 0.0
        if self._obstacles.touch(path, 0.9 * size):
            self.events.append(Event("crash", self._last))
            self.end(False)
        elif self._still_for >= _SETTLING:
            self.end(True)

    def draw(self, pen: Pen) -> None:
        canvas, camera, theme, size = pen.canvas, pen.camera, pen.theme, self._size
        frame, points = self.frame, self.drawn_points
        floor = min(self._pad[1], self.model.pivot[1] - self.model.skeleton.reach) - 1.1 * size
        corners = np.array([[frame.left, self.travel[1, 1] + size], [frame.right, floor]])
        pivot, load = camera.to_pixels(points[[0, -1]])
        props.draw_gantry(canvas, theme, camera.to_pixels(corners), pivot, size * camera.scale)
        self._obstacles.draw(pen)
        pad, done = camera.to_pixels(self._pad), min(self._still_for / _SETTLING, 1)
        props.draw_pad(canvas, theme, pad, size * camera.scale, _PAD_WIDTH, done)
        super().draw(pen)
        way: Floats = points[-1] - points[-2]
        color = self.live.colors(theme)[0][0]
        props.draw_crate(canvas, theme, load, size * camera.scale, way * [1, -1], color)
        props.draw_knob(canvas, theme, pivot, pen.unit)
