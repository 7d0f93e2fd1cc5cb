"""Rounds that begin with a throw. A press anywhere takes the tip."""

import math
from typing import Self

import numpy as np

from app.game.finger import BEAT, Driver, Finger, moving
from app.game.round import Pen, Round
from render.world import cues
from sim.arrays import Floats, as_point, direction
from sim.core.skeleton import Grip
from sim.runtime.commands import Grab, Move, Release

_ARRIVAL = 0.09
"""Seconds in which the gap from the tip to the finger shrinks by a factor e."""
_GLIDE_TICKS = 12
_TAP, _SLIP = 0.25, 0.02
"""Seconds, and heights of the frame. A press that stays under both is no throw."""


class Throwing(Round):
    def _set_up(self, previous: Self | None) -> None:
        self._held_for: float | None = None
        self._gap, self.live.show_trails = np.zeros(2), False
        self._pressed_at, self._has_moved = (0.0, 0.0), False
        self.is_thrown = False
        self.flight = 0.0
        """Seconds since the throw."""

    def _targets(self, finger: Floats) -> dict[int, Floats]:
        """Which masses are held, and where each is pulled to."""
        return {self.model.equations.count: finger}

    def _let_go(self) -> None:
        """The tip has just been thrown."""

    def _fly(self) -> None:
        """Judge a beat of the flight."""

    @property
    def is_held(self) -> bool:
        return self._held_for is not None

    @property
    def handle(self) -> Floats | None:
        return None if self.is_thrown or self.is_held else self.drawn_points[-1]

    @property
    def wants_press(self) -> bool:
        return not self.is_thrown and self.stars is None

    def _play(self, finger: Finger) -> None:
        simulation, send = self.live.simulation, self.live.send
        own = len(simulation.pendulums) - 1
        if self.is_thrown:
            self.flight += BEAT
            self._fly()
        elif finger:
            if self._held_for is None:
                self._held_for, self._gap = 0.0, self.tip - finger
                self._pressed_at, self._has_moved = finger, False
                for mass in self._targets(self.tip):
                    send(Grab(simulation.tick, mass, own, Grip.on_mass(mass)))
            self._held_for += BEAT
            self._has_moved |= math.dist(finger, self._pressed_at) > _SLIP * self.frame.height
            place = finger + self._gap * math.exp(-self._held_for / _ARRIVAL)
            for mass, target in self._targets(place).items():
                send(Move(simulation.tick, mass, as_point(target), _GLIDE_TICKS))
        elif self._held_for is not None:
            for mass in self._targets(self.tip):
                send(Release(simulation.tick, mass))
            self.is_thrown, self._held_for = self._held_for > _TAP or self._has_moved, None
            self.live.show_trails = self.is_thrown
            if self.is_thrown:  # the clock and the trail start here
                self.live.place(own, self.pendulum.states[0])
                self._let_go()
            else:
                self._put_back()

    def _put_back(self) -> None:
        self.live.restart()

    def _show_how(self) -> Driver:
        """Lift it to one side, and let go."""
        return moving(*self._lifting(0, 1.7), (1.6, None))

    def _lifting(self, start: float, angle: float) -> list[tuple[float, Floats]]:
        radius = math.dist(self.tip, self.model.pivot) or 0.7 * self.model.skeleton.reach
        return [
            (start + share, self.model.pivot + radius * direction(np.array(share * angle)))
            for share in np.linspace(0, 1, 9).tolist()
        ]

    def _draw_grip(self, pen: Pen, radius: float) -> None:
        if self.is_held:
            centre = pen.camera.to_pixels(self.drawn_points[-1])
            cues.draw_hover(pen.canvas, pen.theme, centre, radius, pen.unit, held=True)
