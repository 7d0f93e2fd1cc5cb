"""Helps the steered hand in a challenge: its presses land on a control, or on the thing to take."""

import math
from collections.abc import Callable

import numpy as np

from app.game.view import GameView
from app.input.steering.guide import Guide, Launch
from sim.arrays import Point, as_point

_NEAR = 60
"""In units."""


class ChallengeGuide(Guide):
    def __init__(self, view: Callable[[], GameView]) -> None:
        self._view = view

    def snap(self, pixel: Point) -> Point:
        view = self._view()
        if view.board.button_at(pixel):
            return pixel
        control = min(view.board.controls, key=lambda place: math.dist(place, pixel))
        if math.dist(control, pixel) < _NEAR * view.board.unit:
            return control
        return self._handle_near(pixel) if view.area.collidepoint(pixel) else pixel

    def launch(self, pixel: Point) -> Launch:
        return Launch(self._handle_near(pixel))

    def _handle_near(self, pixel: Point) -> Point:
        """A press that starts a new try takes hold where that try will have its handle."""
        view = self._view()
        round_ = view.game.round
        handle = round_.handle_at_start if view.game.would_restart else round_.handle
        if handle is None:
            return pixel
        places = map(as_point, view.camera.to_pixels(np.reshape(handle, (-1, 2))))
        return min(places, key=lambda place: math.dist(place, pixel))
