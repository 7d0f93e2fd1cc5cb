"""The autopilot balances a pendulum, and the player tries to knock it over with a weak finger."""

import math
from typing import Self

import numpy as np

from app.game import autopilot
from app.game.cart import OnCart
from app.game.finger import Driver, Finger
from app.game.round import Pen
from render.world import cues
from sim.arrays import Floats, as_point, at_most, places
from sim.core.skeleton import Grip
from sim.runtime.commands import Force, Release

_FALLEN = 1.0
"""A lean, in radians."""
_STRETCH = 0.3
"""How far the finger must pull for its full force, in lengths of the pendulum."""
_SHOVE_SECONDS = 0.7
_HAND = 0


class Topple(OnCart):
    def _set_up(self, previous: Self | None) -> None:
        super()._set_up(previous)
        self._held: int | None = None
        self._finger: Finger = None

    @property
    def handle(self) -> Floats | None:
        return None if self._held else self.drawn_points[-1]

    def _play(self, finger: Finger) -> None:
        self.score, self._finger, state = self.seconds, finger, self.pendulum.states[0]
        self._pull(finger)
        self._steer(self._on_rail(autopilot.balancing(self.model, state, self.cart)))
        if abs(autopilot.leans(state)).max() > _FALLEN:
            self._pull(None)
            self.end(True)

    def _pull(self, finger: Finger) -> None:
        """A soft spring from the nearest weight to the finger, which stretches only so far."""
        tick, model, points = self.live.simulation.tick, self.model, places(self.pendulum.motion(0))
        if not finger:
            self._held = None
            self.live.send(Release(tick, _HAND))
            return
        self._held = self._held or 1 + int(np.linalg.norm(points[1:] - finger, axis=1).argmin())
        way = at_most((finger - points[self._held]) / (_STRETCH * model.span), 1)
        force = self.level.number("push") * model.gravity * model.masses.total * way
        self.live.send(Force(tick, _HAND, 0, Grip.on_mass(self._held), as_point(force)))

    def _show_how(self) -> Driver:
        """Quick shoves, which it rides out, and then a steady push, which uses up its rail."""

        def finger() -> Finger:
            phase = min(self.seconds / _SHOVE_SECONDS, 4.5)
            reach = 1.2 * _STRETCH * self.model.span * math.sin(math.pi * phase)
            return as_point(self.tip + np.array([reach, 0]))

        return finger

    def draw(self, pen: Pen) -> None:
        self._draw_cart(pen)
        super().draw(pen)
        if self._held and self._finger:
            ends = pen.camera.to_pixels(np.array([self.drawn_points[self._held], self._finger]))
            cues.draw_dots(pen.canvas, pen.theme, ends[0], ends[1], 20, pen.unit)
            cues.draw_hover(pen.canvas, pen.theme, ends[0], 0.03 * pen.picture, pen.unit, True)
