"""Move the cart, swing the pole up, and keep it there while it shortens."""

import math
from typing import Self

from app.game import autopilot
from app.game.cart import OnCart
from app.game.finger import BEAT, BEATS_PER_SECOND
from app.game.round import Event, Pen
from render.world import props
from sim.arrays import Floats
from sim.core.editing import edited
from sim.runtime.commands import Edit

_UP = math.radians(50)
"""The most that a pole may lean."""
_FIRST_CUT = 2
"""Seconds. A pole that falls sooner may be swung up again."""
_SHORTEST = 0.05
"""A share of the pole."""


class Balance(OnCart):
    def _set_up(self, previous: Self | None) -> None:
        super()._set_up(previous)
        self._beats_up = 0
        self._began_up = self._is_up

    @property
    def _is_up(self) -> bool:
        return bool(abs(autopilot.leans(self.pendulum.states[0])[0]) < _UP)

    def advice(self, state: Floats) -> Floats:
        return self._on_rail(autopilot.swinging_up(self.pendulum.model, state, self.cart))

    def _judge(self) -> None:
        limit = self.level.number("seconds")
        if self._is_up:
            self._beats_up += 1
            self.score = self._beats_up * BEAT
            if self.score >= limit:
                self.end(True)
            elif self.score >= _FIRST_CUT and not self._beats_up % BEATS_PER_SECOND:
                self._cut()
        elif self._began_up or self.score >= _FIRST_CUT or self.seconds > limit:
            self.end(True)
        else:
            self._beats_up, self.score = 0, 0.0

    def _cut(self) -> None:
        """What is left of a rigid pole goes on turning as it was."""
        model = self.pendulum.model
        length = model.span * (1 - self.level.number("shrink"))
        if model.span > length > _SHORTEST * self.model.span:
            self.events.append(Event("gain", self.tip))
            self.live.send(Edit(self.live.simulation.tick, 0, edited(model, "length", length)))

    def draw(self, pen: Pen) -> None:
        pivot = pen.camera.to_pixels(self.drawn_points[0])
        radius = self.pendulum.model.span * pen.camera.scale
        props.draw_fan(pen.canvas, pen.theme, pivot, radius, _UP, self._is_up, pen.unit)
        self._draw_cart(pen)
        super().draw(pen)
        self._draw_guide(pen)
