"""Decides where the camera looks: at the motion, unless the scene or the user has said."""

import math
from dataclasses import replace

import numpy as np
import pygame

from app.live.scene import LiveScene
from render.world.camera import Camera, Viewport
from render.world.orbit import Orbit
from scenes.scene import View
from sim.arrays import Floats, Point
from sim.core.figure import Bounds

ZOOM_PER_NOTCH = 1.18
_WIDEST, _CLOSEST = 1 / 20, 200
"""Limits of zoom, against the fitted view."""
_WIDEST_IN_PUBLIC, _CLOSEST_IN_PUBLIC = 1 / 2, 5
_SPRING_BACK_SECONDS = 0.8
_EDGE = 0.05
"""What counts as near an edge, as a share of the window's shorter side."""
_REFIT_SECONDS = 0.2
_QUICK, _WIDENING, _RETURNING, _MAKING_ROOM, _CLOSING_IN = 16.0, 7.0, 5.0, 1.5, 0.7
"""How fast the camera moves, in 1/s."""
_DEGREES_A_PICTURE = 150
"""How far a drag across the window's shorter side takes the eye."""


class Framing:
    def __init__(self, live: LiveScene, room: Viewport) -> None:
        self._live, self._room = live, room
        self._angles: Point | None = None
        """The eye's azimuth and elevation, if the user has set them."""
        self.expected: Floats | None = None
        """A place to keep in view, although the motion cannot reach it yet."""
        self._outline, self._rate = self._needed(), _QUICK
        self._fitted = room.fit(self._outline)
        self._since_refit, self._travel = 0.0, live.travel()
        self._chosen: tuple[Point, float] | None = None
        """The centre and the height, in metres, that the scene or the user has set."""
        view = live.scene.view
        if view and (view.center or view.height):
            center, height = self._view_of(self._fitted)
            self._chosen = (view.center or center, view.height or height)
        self._scenes_own, self._untouched_for = self._chosen, 0.0
        self._was_held = self._is_chasing = False
        self.camera = self._goal()

    def update(
        self, elapsed: float, room: Viewport, resized: bool, hands: list[Point], paused: bool
    ) -> None:
        """`hands` are the pixels of the pointers that have hold of something."""
        if room != self._room:
            self._room = room
            self._frame(self._outline, _QUICK)
        self._follow(is_free=not (self._chosen or hands))
        if not self._chosen:
            self._since_refit += elapsed
            grips = [
                h.grip for each in self._live.simulation.pendulums for h in each.hands.values()
            ]
            # A shaken pivot may fling weights anywhere. From when one nears the edge, the camera
            # makes room for them, although that carries the pivot a little.
            is_shaken = bool(hands and grips) and all(grip.is_pivot for grip in grips)
            self._is_chasing = is_shaken and (self._is_chasing or not self._shows_all(_EDGE / 2))
            if hands and not self._is_chasing:
                if len(hands) == 1 and not paused:
                    self._widen_about(hands[0], elapsed)
                    self._make_room_above(hands[0], elapsed)
                self._rate, self._was_held = _WIDENING, bool(grips)
                return
            is_thrown, self._was_held = self._was_held and not grips, bool(grips)
            if is_thrown or self._since_refit >= _REFIT_SECONDS:
                self._refit(may_close_in=not (paused or hands))
            else:
                self._live.look_ahead()
        fraction = 1.0 if resized else -math.expm1(-self._rate * elapsed)
        self.camera = self.camera.towards(self._goal(), fraction)

    def spring_back(self, elapsed: float, is_touched: bool) -> None:
        """In an exhibit, a zoom or a pan lasts only a moment longer than the fingers stay."""
        self._untouched_for = 0.0 if is_touched else self._untouched_for + elapsed
        is_due = self._live.is_public and self._untouched_for >= _SPRING_BACK_SECONDS
        if is_due and self._chosen != self._scenes_own:
            self._chosen = self._scenes_own
            self._frame(self._needed(), _RETURNING)

    @property
    def view(self) -> View | None:
        """What the scene or the user has fixed."""
        view, orbit = self._live.scene.view, self._orbit()
        center, height = self._chosen or (None, None)
        if orbit and (self._angles or view):
            return View(center, height, orbit.azimuth, orbit.elevation)
        return View(center, height) if self._chosen else None

    @property
    def visible(self) -> pygame.FRect:
        """The pixels that no panel covers."""
        return self._room.whole

    def hold(self) -> None:
        self._chosen = self._view_of(self.camera)

    def fit(self) -> None:
        self._chosen = self._angles = None
        self._frame(self._needed(), _QUICK)

    def turn(self, right: float, down: float) -> None:
        """Drag the near side of a scene in three dimensions by so many pixels."""
        orbit, each = self.camera.orbit, _DEGREES_A_PICTURE / max(min(self._room.whole.size), 1)
        assert orbit
        orbit = orbit.turned(orbit.azimuth - each * right, orbit.elevation + each * down)
        self._angles, self.camera = (orbit.azimuth, orbit.elevation), self.camera.with_orbit(orbit)
        self._frame(self._needed(), _WIDENING)

    def zoom(self, pixel: Point, factor: float, at_once: bool = False) -> None:
        """Keep what is under `pixel` there."""
        start = self._goal() if self._chosen else self.camera
        fitted = self._fitted.scale
        widest, closest = (
            (_WIDEST_IN_PUBLIC, _CLOSEST_IN_PUBLIC) if self._live.is_public else (_WIDEST, _CLOSEST)
        )
        least, most = min(widest * fitted, start.scale), max(closest * fitted, start.scale)
        scale = min(max(start.scale * factor, least), most)
        self._chosen = self._view_of(self.camera.zoomed(pixel, scale))
        self._rate, self._untouched_for = _QUICK, 0.0
        if at_once:
            self.camera = self._goal()

    def pan(self, right: float, down: float) -> None:
        """Stops before the motion is lost: a missed grab should not throw the scene away."""
        whole, camera = self._room.whole, self.camera
        pixels = Bounds.around(camera.to_pixels(self._live.outline())).padded(0.1 * min(whole.size))
        x, y = whole.center
        right = min(max(right, min(x - pixels.right, 0)), max(x - pixels.left, 0))
        down = min(max(down, min(y - pixels.top, 0)), max(y - pixels.bottom, 0))
        self.camera = Camera(camera.x + right, camera.y + down, camera.scale, camera.orbit)
        self._chosen, self._untouched_for = self._view_of(self.camera), 0.0

    def _view_of(self, camera: Camera) -> tuple[Point, float]:
        whole = self._room.whole
        return camera.to_metres(whole.center), whole.height / camera.scale

    def _goal(self) -> Camera:
        camera, whole = self._fitted, self._room.whole
        if self._chosen:
            center, height = self._chosen
            camera = Camera.looking_at(center, whole.height / height, whole)
        return camera.with_orbit(self._orbit())

    def _orbit(self) -> Orbit | None:
        if not (space := self._live.space):
            return None
        return space.orbit.turned(*self._angles) if self._angles else space.orbit

    def _needed(self) -> Floats:
        """The scene's outline in the picture's plane."""
        outline, orbit = self._live.outline(), self._orbit()
        if orbit:
            return orbit.project(outline)[:, :2]
        return outline if self.expected is None else np.vstack([outline, self.expected])

    def _frame(self, outline: Floats, rate: float) -> None:
        self._outline, self._rate = outline, rate
        self._fitted = self._room.fit(outline)

    def _follow(self, is_free: bool) -> None:
        """Keep pace with a cart in every frame, since refitting would lag behind it in jerks."""
        before, self._travel = self._travel, self._live.travel()
        if is_free and before is not None and self._travel is not None:
            self._outline = self._outline + (moved := self._travel - before)
            self._fitted, self.camera = (
                replace(each, x=each.x - moved[0] * each.scale, y=each.y + moved[1] * each.scale)
                for each in (self._fitted, self.camera)
            )

    def _refit(self, may_close_in: bool) -> None:
        self._since_refit = 0.0
        outline = self._needed()
        framed, needed = Bounds.around(self._outline), Bounds.around(outline)
        if not framed.padded(0.004 * framed.width).contains(needed):
            if self._is_chasing:  # it only grows, or it would pump with each shake
                outline = (framed | needed).rounded(outline.mean(axis=0))
            self._frame(outline, _WIDENING if self._shows_all(_EDGE) else _QUICK)
        elif may_close_in and needed.width * needed.height < 0.75 * framed.width * framed.height:
            self._frame(outline, _CLOSING_IN)

    def _points(self) -> Floats:
        """Of all the figures, in the picture's plane."""
        seen_from = self.camera.to_plane
        return np.vstack([seen_from(each.points).reshape(-1, 2) for each in self._live.figures()])

    def _shows_all(self, margin: float) -> bool:
        """`margin` is a share of the window's shorter side."""
        whole, pixels = self._room.whole, self.camera.with_orbit(None).to_pixels(self._points())
        seen = Bounds(whole.left, whole.top, whole.right, whole.bottom)
        return seen.contains(Bounds.around(pixels).padded(margin * min(whole.size)))

    def _widen_about(self, hand: Point, elapsed: float) -> None:
        """Make room for a mass that swings out of the window. Zooming about the hand keeps the
        pointer over the same place, so the camera never drags what is held."""
        self._since_refit = _REFIT_SECONDS
        if self._shows_all(0):
            return
        pixels = self.camera.scale * np.ptp(self._points(), axis=0).max()
        if pixels > 0.4 * min(self._room.whole.size):
            self.camera = self.camera.zoomed(
                hand, self.camera.scale * math.exp(-_MAKING_ROOM * elapsed)
            )

    def _make_room_above(self, hand: Point, elapsed: float) -> None:
        """A finger cannot leave the screen. So when it brings a weight to the top, the camera
        backs away until all that the weight can be lifted to is in view."""
        whole = self._room.whole
        if self._live.space or hand[1] > whole.top + _EDGE * min(whole.size):
            return
        for pendulum in self._live.simulation.pendulums:
            model = pendulum.model
            if not model.coordinates and any(not h.grip.is_pivot for h in pendulum.hands.values()):
                reach = Bounds.around(model.pivot).padded(1.1 * model.span).rounded(model.pivot)
                goal = self._room.fit(np.vstack([self._outline, reach]))
                if goal.scale < self.camera.scale:
                    self.camera = self.camera.towards(goal, -math.expm1(-_MAKING_ROOM * elapsed))
