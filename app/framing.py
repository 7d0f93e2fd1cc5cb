"""Decides where the camera looks: at the motion, unless the scene or the user has said."""

import math
from dataclasses import dataclass

import pygame

from app.stage import Stage
from render.camera import Camera
from sim.arrays import Point
from sim.figure import Bounds

_WIDEST, _CLOSEST = 1 / 20, 200
"""Limits of zoom, against the fitted view."""
_REFIT_SECONDS = 0.2
_QUICK, _WIDENING, _CLOSING_IN = 16.0, 7.0, 0.7
"""How fast the camera moves, in 1/s."""


@dataclass(frozen=True)
class Room:
    """Where the scene may be drawn."""

    whole: pygame.FRect
    clear: tuple[pygame.FRect, ...]
    """Parts that no text covers, the best centred first."""


class Framing:
    def __init__(self, stage: Stage, room: Room) -> None:
        self._stage, self._room = stage, room
        self._bounds = stage.bounds()
        self._since_refit = 0.0
        self._rate = _QUICK
        self._chosen: tuple[Point, float] | None = None
        """The centre and the height, in metres, that the scene or the user has set."""
        if view := stage.scene.view:
            center, height = self._view_of(self._fitted())
            self._chosen = (view.center or center, view.height or height)
        self.camera = self._goal()

    def update(
        self, elapsed: float, room: Room, resized: bool, handled: bool, paused: bool
    ) -> None:
        if room != self._room:
            self._room, self._rate = room, _QUICK
        if not self._chosen:
            self._since_refit += elapsed
            if handled:
                self._follow_out_of_view()
            elif self._since_refit >= _REFIT_SECONDS:
                self._refit(may_close_in=not paused)
        fraction = 1.0 if resized else -math.expm1(-self._rate * elapsed)
        self.camera = self.camera.towards(self._goal(), fraction)

    def fit(self) -> None:
        self._chosen, self._bounds, self._rate = None, self._stage.bounds(), _QUICK

    def zoom(self, pixel: Point, factor: float) -> None:
        """Keep what is under `pixel` there."""
        start = self._goal() if self._chosen else self.camera
        fitted = self._fitted().scale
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
            return self._fitted()
        center, height = self._chosen
        return Camera.looking_at(center, self._room.whole.height / height, self._room.whole)

    def _fitted(self) -> Camera:
        """The best centred fit, unless another is clearly larger."""
        fits = [Camera.fitting(self._bounds, area) for area in self._room.clear]
        largest = max(fit.scale for fit in fits)
        return next(fit for fit in fits if fit.scale >= 0.85 * largest)

    def _refit(self, may_close_in: bool) -> None:
        self._since_refit = 0.0
        needed = self._stage.bounds()
        if not self._bounds.padded(0.004 * self._bounds.width).contains(needed):
            self._bounds, self._rate = needed if may_close_in else needed | self._bounds, _WIDENING
        elif (
            may_close_in
            and needed.width * needed.height < 0.7 * self._bounds.width * self._bounds.height
        ):
            self._bounds, self._rate = needed, _CLOSING_IN

    def _follow_out_of_view(self) -> None:
        """Under a hand the view keeps still, unless a mass is about to leave it."""
        self._since_refit = _REFIT_SECONDS
        whole, camera = self._room.whole, self.camera
        seen = Bounds(*camera.to_metres(whole.bottomleft), *camera.to_metres(whole.topright))
        margin = 0.02 * min(seen.width, seen.height)
        now = Bounds.union(Bounds.around(figure.points) for figure in self._stage.figures())
        if not seen.contains(now.padded(margin)):
            self._bounds, self._rate = self._bounds | now.padded(2 * margin), 0.5 * _WIDENING
        elif self._rate == _CLOSING_IN:
            self._rate = 0.0
