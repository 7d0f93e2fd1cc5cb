"""Rounds in which the pivot is moved. A press anywhere takes it, and it moves with the finger."""

from typing import Self

import numpy as np

from app.game.finger import BEAT, Driver, Finger
from app.game.round import Pen, Round
from render.world import props
from sim.arrays import Floats, as_point, at_most
from sim.runtime.commands import Carry

GLIDE_TICKS = 27
"""The pivot is always on a glide of this length to its goal, which keeps its forces smooth."""


class Steering(Round):
    def _set_up(self, previous: Self | None) -> None:
        self.travel = self.model.pivot + self.level.places("travel")
        """The lower left and the upper right of where the pivot can go."""
        self.goal = self.model.pivot
        self._offset: Floats | None = None

    def _judge(self) -> None:
        """Judge the beat that has ended."""

    def advice(self, state: Floats) -> Floats:
        """Where the pivot should head now, for a pendulum that is seen in `state`."""
        return self.goal

    @property
    def handle(self) -> Floats | None:
        return self.drawn_points[0] if self._offset is None else None

    def _play(self, finger: Finger) -> None:
        if not finger:
            self._offset = None
        else:
            self._offset = self.goal - finger if self._offset is None else self._offset
            self._steer(finger + self._offset)
        self._judge()

    def _towards(self, wanted: Floats) -> Floats:
        """As near as the pivot's box and top speed allow in one beat."""
        way = wanted.clip(*self.travel) - self.goal
        return self.goal + at_most(way, self.level.number("speed") * BEAT)

    def _steer(self, wanted: Floats) -> None:
        self.goal = self._towards(wanted)
        self.live.send(Carry(self.live.simulation.tick, 0, as_point(self.goal), GLIDE_TICKS))

    def _show_how(self) -> Driver:
        """The autopilot has the player's own control, with the same limits."""

        def finger() -> Finger:
            if self._offset is None:
                return as_point(self.goal)
            return as_point(self._towards(self.advice(self.pendulum.states[0])))

        return finger

    def _draw_guide(self, pen: Pen) -> None:
        if self.level.values["guide"] and self.fingers and self.stars is None:
            place = self.advice(self.pendulum.states[0]).clip(*self.travel)
            here, there = pen.camera.to_pixels(np.array([self.drawn_points[0], place]))
            props.draw_guide(pen.canvas, pen.theme, here, there, pen.unit)
