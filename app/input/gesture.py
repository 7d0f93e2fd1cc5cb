"""What a pressed pointer does until it lifts."""

import math
from abc import ABC, abstractmethod

import numpy as np

from sim.arrays import Point, as_point

SNAP = math.radians(5)
"""What angles are rounded to while Shift is held."""
_LEAST_PINCH = 40


class Gesture(ABC):
    holds = False
    """Whether it has hold of a pendulum."""
    clicks = 1
    """Once it has lifted: 2 for the second half of a double click."""
    slop: float = 3
    """A press that moves fewer pixels than this is a click."""

    def __init__(self, pixel: Point) -> None:
        self.pixel = self._pressed_at = pixel
        self.dragged = False
        self.still_for, self._rested_at = 0.0, pixel

    @property
    def is_outdated(self) -> bool:
        """Whether what it holds is no longer there."""
        return False

    def age(self, elapsed: float, tremor: float) -> None:
        self.still_for += elapsed
        if math.dist(self.pixel, self._rested_at) > tremor:
            self.still_for, self._rested_at = 0.0, self.pixel

    def move(self, pixel: Point) -> None:
        self.pixel = pixel
        self.dragged |= math.dist(pixel, self._pressed_at) >= self.slop

    @abstractmethod
    def update(self, elapsed: float, snapping: bool) -> None:
        """Act on the pointer's newest position. Called once a frame."""

    def finish(self, elapsed: float, snapping: bool) -> None:
        """The pointer has lifted."""
        self.update(elapsed, snapping)

    def cancel(self) -> None:  # noqa: B027 (most gestures leave nothing to undo)
        """The gesture is cut short."""


class Drag(Gesture):
    """Moves a picture. Two together zoom it."""

    yields_to_holds = False

    def __init__(self, pixel: Point) -> None:
        super().__init__(pixel)
        self._done = pixel

    @abstractmethod
    def carry(self, start: Point, end: Point, zoom: float) -> None:
        """Bring what is at `start` to `end`."""

    def carry_alone(self, start: Point, end: Point) -> None:
        """As `carry`, when this is the only drag."""
        self.carry(start, end, 1.0)

    def update(self, elapsed: float, snapping: bool) -> None:
        if self.dragged and self.pixel != self._done:
            self.carry_alone(self._done, self.pixel)
            self._done = self.pixel

    def pinch_with(self, other: "Drag") -> None:
        before, now = np.array([self._done, other._done]), np.array([self.pixel, other.pixel])
        if (before != now).any():
            zoom = max(math.dist(*now), _LEAST_PINCH) / max(math.dist(*before), _LEAST_PINCH)
            self.carry(as_point(before.mean(axis=0)), as_point(now.mean(axis=0)), zoom)

    def skip(self) -> None:
        """The movement so far is spent."""
        self._done, self.dragged = self.pixel, True
