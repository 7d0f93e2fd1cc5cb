"""Decides where the camera looks: at the motion, unless the scene or the user has said."""

import math

import numpy as np

from app.stage import Stage
from render.camera import Camera, Room
from sim.arrays import Floats, Point
from sim.figure import Bounds

_WIDEST, _CLOSEST = 1 / 20, 200
"""Limits of zoom, against the fitted view."""
_REFIT_SECONDS = 0.2
_QUICK, _WIDENING, _CLOSING_IN = 16.0, 7.0, 0.7
"""How fast the camera moves, in 1/s."""


class Framing:
    def __init__(self, stage: Stage, room: Room) -> None:
        self._stage, self._room = stage, room
        self._outline, self._rate = stage.outline(), _QUICK
        self._fitted = room.fit(self._outline)
        self._since_refit = 0.0
        self._chosen: tuple[Point, float] | None = None
        """The centre and the height, in metres, that the scene or the user has set."""
        if view := stage.scene.view:
            center, height = self._view_of(self._fitted)
            self._chosen = (view.center or center, view.height or height)
        self.camera = self._goal()

    def update(
        self, elapsed: float, room: Room, resized: bool, handled: bool, paused: bool
    ) -> None:
        if room != self._room:
            self._room = room
            self._frame(self._outline, _QUICK)
        if not self._chosen:
            self._since_refit += elapsed
            if handled:
                self._follow_out_of_view()
            elif self._since_refit >= _REFIT_SECONDS:
                self._refit(may_close_in=not paused)
        if resized or not handled:
            self._rate = self._rate or _CLOSING_IN
        fraction = 1.0 if resized else -math.expm1(-self._rate * elapsed)
        self.camera = self.camera.towards(self._goal(), fraction)

    def fit(self) -> None:
        self._chosen = None
        self._frame(self._stage.outline(), _QUICK)

    def zoom(self, pixel: Point, factor: float) -> None:
        """Keep what is under `pixel` there."""
        start = self._goal() if self._chosen else self.camera
        fitted = self._fitted.scale
        least, most = min(_WIDEST * fitted, start.scale), max(_CLOSEST * fitted, start.scale)
        scale = min(max(start.scale * factor, least), most)
        x, y = self.camera.to_metres(pixel)
        self._chosen = self._view_of(Camera(pixel[0] - scale * x, pixel[1] + scale * y, scale))
        self._rate = _QUICK

    def pan(self, right: float, down: float) -> None:
        self.camera = Camera(self.camera.x + right, self.camera.y + down, self.camera.scale)
        self._chosen = self._view_of(self.camera)

    def _view_of(self, camera: Camera) -> tuple[Point, float]:
        whole = self._room.whole
        return camera.to_metres(whole.center), whole.height / camera.scale

    def _goal(self) -> Camera:
        if not self._chosen:
            return self._fitted
        center, height = self._chosen
        return Camera.looking_at(center, self._room.whole.height / height, self._room.whole)

    def _frame(self, outline: Floats, rate: float) -> None:
        self._outline, self._rate = outline, rate
        self._fitted = self._room.fit(outline)

    def _refit(self, may_close_in: bool) -> None:
        self._since_refit = 0.0
        outline = self._stage.outline()
        framed, needed = Bounds.around(self._outline), Bounds.around(outline)
        if not framed.padded(0.004 * framed.width).contains(needed):
            self._frame(outline, _WIDENING)
        elif may_close_in and needed.width * needed.height < 0.75 * framed.width * framed.height:
            self._frame(outline, _CLOSING_IN)

    def _follow_out_of_view(self) -> None:
        """Under a hand the view keeps still, unless a mass is about to leave it."""
        self._since_refit = _REFIT_SECONDS
        points = np.concatenate([figure.points.reshape(-1, 2) for figure in self._stage.figures()])
        pixels = Bounds.around(self.camera.to_pixels(points))
        whole = self._room.whole
        seen = Bounds(whole.left, whole.top, whole.right, whole.bottom)
        if not seen.contains(pixels.padded(0.02 * min(whole.size))):
            # Keep the outline's number of points: each moves out to the farthest mass its way.
            middle = self._outline.mean(axis=0)
            ways = self._outline - middle
            growth = ((points - middle) @ ways.T).max(axis=0) / (ways * ways).sum(axis=1)
            self._frame(middle + ways * np.maximum(1.08 * growth, 1)[:, None], 0.5 * _WIDENING)
        elif self._rate == _CLOSING_IN:
            self._rate = 0.0
