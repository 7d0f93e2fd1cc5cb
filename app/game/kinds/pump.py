"""Move only the pivot, and get the weight over the top."""

import math
from typing import Self

import numpy as np

from app.game.round import Event, Pen
from app.game.steering import Steering
from render.world import props
from sim.arrays import Floats, direction
from sim.core.figure import Bounds

_LEAD = 0.15
"""Seconds by which the advice looks ahead, since the pivot takes time to get there."""
_RUNGS = 6
"""Passing each of this many angles is rewarded."""


class Pump(Steering):
    def _set_up(self, previous: Self | None) -> None:
        super()._set_up(previous)
        self._angle = float(self.model.angles(self.model.start())[0])
        self._swing = abs(self._angle)
        """The angle at the last turning point, or the present one if that is greater."""
        self._rate = 0.0
        self._rungs = int(self._swing / math.pi * _RUNGS)

    def _extent(self) -> Bounds:
        reach = self.model.skeleton.reach
        return self._around(self.travel + reach * np.array([[-1, -1], [1, 1.05]]))

    def advice(self, state: Floats) -> Floats:
        """Accelerating the pivot by a changes the energy at the rate −a·v, where v is the
        weight's velocity. So the pivot should stand on the side towards which the weight moves."""
        own = self.model.swing_rate() or self.model.typical_rate()
        # In the room's frame, or the advice would chase the pivot's own moves.
        across = direction(np.array(state[0] + math.pi / 2))
        rate = state[1] + self.pendulum.shift()[2:] @ across * own**2 / self.model.gravity
        angle = state[0] + _LEAD * rate
        rate = (rate - _LEAD * own**2 * math.sin(state[0])) / own
        growth = rate * np.array([math.cos(angle), math.sin(angle)])
        if abs(state[0]) + abs(rate) < 0.02:  # any move will start it
            growth = np.ones(2)
        place: Floats = np.where(growth > 0, self.travel[1], self.travel[0])
        return place

    def _judge(self) -> None:
        self.score, before = self.seconds, self._angle
        self._angle, rate = self.pendulum.states[0].tolist()
        has_turned, self._rate = rate * self._rate < 0, rate
        self._swing = abs(self._angle) if has_turned else max(self._swing, abs(self._angle))
        if abs(self._angle - before) > math.pi:
            self._swing = math.pi
            self.end(True)
        elif (rungs := int(self._swing / math.pi * _RUNGS)) > self._rungs:
            self._rungs = rungs
            self.events.append(Event("gain", self.tip))

    def draw(self, pen: Pen) -> None:
        canvas, camera, theme = pen.canvas, pen.camera, pen.theme
        pivot, reach = self.drawn_points[0], self.model.skeleton.reach
        props.draw_slot(canvas, theme, camera.to_pixels(self.travel), pen.unit)
        angles = np.radians(np.arange(-170, 171, 5.0))
        dots = camera.to_pixels(pivot + reach * direction(angles))
        props.draw_scale(canvas, theme, dots, abs(angles) <= self._swing, pen.unit)
        top, radius = camera.to_pixels(pivot + np.array([[0, reach]])), 0.1 * reach * camera.scale
        if not self.stars:
            props.draw_stars(canvas, theme, top, radius, 0.16 * math.sin(1.7 * pen.clock))
        super().draw(pen)
        props.draw_knob(canvas, theme, camera.to_pixels(pivot), pen.unit)
        self._draw_guide(pen)
