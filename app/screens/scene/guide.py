"""Helps the steered hand in a running scene, so that taking a weight is never a chase."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from app.input.steering.guide import HAND, Guide, Launch, is_leaving
from app.live.gestures import Hold
from app.live.scene import Spot
from app.screens.scene.corner_buttons import CornerButtons
from app.session.session import Session
from sim.arrays import Point, as_point, places, velocities
from sim.core.figure import Figure
from sim.core.skeleton import Axle, Brackets, Grip, Magnets

_NEAR = 0.06
"""In pictures. Anything this near is taken in place of a weight."""
_TIP_LEAD = 0.3
"""In pictures. A tip counts as this much nearer, since it makes the best throw."""
_HARDEST, _STROKE = 3.0, 0.45
"""In lengths of the pendulum: for each radian of its swing, and in all."""
_STILL = 1e-3
"""In m/s."""


class _Weight(NamedTuple):
    pixel: Point
    spot: Spot
    is_tip: bool


class SceneGuide(Guide):
    def __init__(self, session: Session, buttons: CornerButtons) -> None:
        self._session, self._buttons = session, buttons

    def snap(self, pixel: Point) -> Point:
        view = self._session.view
        if not self._is_open(pixel) or view.lab.overlays.gesture_at(pixel, view.framing, view.unit):
            return pixel
        figures = view.live.figures()
        weights = list(self._weights(figures))
        near = [*self._fixtures(figures), *(weight.pixel for weight in weights)]
        nearest = min(near, key=lambda place: math.dist(place, pixel), default=pixel)
        if math.dist(nearest, pixel) <= _NEAR * self._picture:
            return nearest
        return min(weights, key=self._remoteness(pixel)).pixel if weights else pixel

    def launch(self, pixel: Point) -> Launch | None:
        """Round its hinge, the way that it is going already."""
        session, live, camera = self._session, self._session.live, self._session.view.framing.camera
        figures = live.figures()
        if not (weights := list(self._weights(figures))):
            return None
        weight = min(weights, key=self._remoteness(pixel))
        index, mass = weight.spot.pendulum, weight.spot.grip.outer
        model, points = live.scene.models[index], figures[index].points[0]
        skeleton, motion = model.skeleton, live.motion_at(weight.spot)
        going = complex(*camera.apparent(places(motion), velocities(motion))).conjugate()
        has_own_hinge = bool(model.coordinates or skeleton.all(Axle))
        hinge = skeleton.joints(points)[skeleton.link_to(mass)[1] if has_own_hinge else 0]
        arm = complex(*weight.pixel) - complex(*camera.to_pixels(hinge))
        heading, length = -1j * arm / abs(arm) if abs(arm) > 1 else 1, model.span
        if model.coordinates:  # a mechanism may be unable to swing, but it can go on as it is going
            heading = going / abs(going) if abs(going) > _STILL else heading
            length = min(max(abs(arm) / camera.scale, 0.1 * length), length)
        heading *= -1 if (going / heading).real < -_STILL else 1
        rate = model.typical_rate() * math.sqrt(model.span / length) * session.playback.speed
        length *= camera.scale / self._picture
        return Launch(weight.pixel, heading, _HARDEST * length * rate, _STROKE * length)

    def held(self) -> Point | None:
        hold, view = self._session.pointers.gestures.get(HAND), self._session.view
        if not isinstance(hold, Hold) or hold.is_outdated or hold.spot.grip.is_pivot:
            return None
        return as_point(view.framing.camera.to_pixels(view.live.place_of(hold.spot)))

    def scroll(self, pixel: Point, down: float) -> bool:
        pane = self._session.view.lab.dock.pane_at(pixel)
        return bool(pane and is_leaving(pane.body, pixel, down) and pane.scroll(down))

    @property
    def _picture(self) -> float:
        return min(self._session.size)

    def _is_open(self, pixel: Point) -> bool:
        """Whether a press there reaches the pendulums."""
        return self._session.view.area.collidepoint(pixel) and not self._buttons.action_at(pixel)

    def _remoteness(self, pixel: Point) -> Callable[[_Weight], float]:
        def of(weight: _Weight) -> float:
            gap = math.dist(weight.pixel, pixel) / self._picture
            return gap - 10 * (gap <= _NEAR) - _TIP_LEAD * (weight.is_tip and gap > _NEAR)

        return of

    def _weights(self, figures: list[Figure]) -> Iterator[_Weight]:
        """Those of each pendulum's first copy that a press could reach."""
        view = self._session.view
        for index, figure in enumerate(figures):
            skeleton, pixels = figure.skeleton, view.framing.camera.to_pixels(figure.points[0])
            tips, barred = set(skeleton.tips.tolist()), {0, *skeleton.fixed, *skeleton.hidden}
            for mass, (x, y) in enumerate(pixels.clip(-1e6, 1e6).tolist()):
                if mass not in barred and self._is_open((x, y)):
                    spot = Spot(index, Grip.on_mass(mass), int(view.live.shown[index][0]))
                    yield _Weight((x, y), spot, mass in tips)

    def _fixtures(self, figures: list[Figure]) -> Iterator[Point]:
        """The buttons, the magnets, and the pivots or else the ring of a pose."""
        view, is_paused = self._session.view, self._session.playback.paused
        yield from (place.center for place in self._buttons.places.values())
        if is_paused:
            yield as_point(view.handling.arrow.ring)
        for figure in figures:
            skeleton = figure.skeleton
            joints = [joint for part in skeleton.all(Magnets) for joint in part.joints.tolist()]
            if not is_paused:
                joints += [j for part in skeleton.all(Brackets) for j in part.joints.tolist()]
                joints += [0] * bool(skeleton.all(Axle))
            points = skeleton.joints(figure.points[0])[np.array(joints, np.int64)]
            yield from map(as_point, view.framing.camera.to_pixels(points))
