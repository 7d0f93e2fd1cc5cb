"""The hand that shows a demonstration or a replay. It drives a round as a finger does."""

import math

import numpy as np

from app.game.finger import Driver, Finger
from app.game.round import Round
from sim.arrays import Floats, smoothstep

_APPROACH, _FADE, _FOLLOW = 0.8, 0.3, 0.03
"""Seconds."""


class GhostHand:
    def __init__(self, round_: Round, driver: Driver) -> None:
        self._round, self._driver = round_, driver
        self._first = self._finger = driver()
        frame = round_.frame
        self._entrance = np.array([frame.right - 0.2 * frame.width, frame.bottom])
        self.place: Floats = self._entrance
        """In metres."""
        self.opacity = self._age = 0.0

    @property
    def is_pressing(self) -> bool:
        return bool(self._round.fingers and self._finger and self._round.stars is None)

    def update(self, elapsed: float) -> None:
        self._age += elapsed
        goal = np.array(self._finger) if self._finger else self.place
        if (done := self._age / _APPROACH) < 1:
            self.place = self._entrance + smoothstep(done) * (goal - self._entrance)
        else:
            self._round.driver = self._next_finger
            self.place = goal + math.exp(-elapsed / _FOLLOW) * (self.place - goal)
        is_shown = self.is_pressing or not self._round.fingers
        self.opacity = min(max(self.opacity + (1 if is_shown else -0.5) * elapsed / _FADE, 0), 1)

    def skip(self, seconds: float) -> None:
        self._age = _APPROACH
        self._round.play_out(self._next_finger, seconds).events.clear()

    def _next_finger(self) -> Finger:
        self._finger = self._driver() if self._round.fingers else self._first
        return self._finger
