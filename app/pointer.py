"""The pointer over a scene: which gesture a press begins, and the cues that go with it."""

import math
from collections.abc import Sequence

import numpy as np

from app.framing import Framing
from app.gestures import Gesture, Hold, Pan, Pose, Push, SlideMagnet, arrow_rate
from app.picking import pick
from app.playback import Playback
from app.stage import Spot, Stage
from assets.catalogue import Catalogue
from render import cues
from render.canvas import Canvas
from render.figures import Sizes, sizes_of
from render.fixtures import magnet_radius
from render.hud import Tag
from render.theme import Theme, linear
from render.ticks import fixed
from sim.arrays import Floats, Point, as_point
from sim.figure import Figure, Grip

_HANDLE_GAP, _HANDLE_REACH = 56, 26
"""In units: from a bob's edge to its velocity handle, and how near a press must be to that."""


class Pointer:
    def __init__(self, stage: Stage, framing: Framing, playback: Playback, picture: float) -> None:
        self._stage, self._framing, self._playback = stage, framing, playback
        self.picture = picture
        self.pixel: Point | None = None
        self.snapping = False
        self.gesture: Gesture | None = None
        self.has_grabbed = False
        self._hovered: Spot | None = None
        self._chosen: Spot | None = None
        self._elapsed = 0.0

    @property
    def is_handling(self) -> bool:
        return bool(self.gesture and self.gesture.spot)

    @property
    def is_on_something(self) -> bool:
        return self.is_handling or bool(self._hovered)

    def press(self, pixel: Point, pushing: bool) -> None:
        self.cancel()
        self.pixel = pixel
        figures = self._stage.figures(with_crowds=True)
        sizes = sizes_of(figures, self._framing.camera, self.picture)
        spot = self._pick(pixel, figures, sizes)
        where = (pixel, self._framing, self._stage)
        if self._is_on_handle(sizes):
            self.gesture = Push(*where, self._selected, self._slack(sizes))
        elif not spot:
            self.gesture = Pan(pixel, self._framing)
        elif spot.magnet is not None:
            self.gesture = SlideMagnet(*where, spot)
        elif not self._playback.paused:
            self.gesture = Hold(*where, spot, self._playback)
        else:
            self._chosen = Spot(spot.pendulum, Grip.on_mass(spot.grip.outer), spot.copy)
            self.gesture = (
                Push(*where, self._selected, self._slack(sizes)) if pushing else Pose(*where, spot)
            )
        self.has_grabbed |= self.is_handling

    def move(self, pixel: Point) -> None:
        self.pixel = pixel
        if self.gesture:
            self.gesture.move(pixel)

    def begin(self, gesture: Gesture) -> None:
        """A press that something other than the pendulum has taken."""
        self.cancel()
        self.gesture = gesture

    def lift(self) -> None:
        if self.gesture:
            self.gesture.finish(self._elapsed, self.snapping)
            self.gesture = None

    def cancel(self) -> None:
        if self.gesture:
            self.gesture.cancel()
            self.gesture = None

    def update(self, elapsed: float) -> None:
        self._elapsed = elapsed
        if self.gesture:
            self.gesture.update(elapsed, self.snapping)

    def draw(
        self,
        canvas: Canvas,
        theme: Theme,
        words: Catalogue,
        drawn: tuple[Sequence[Figure], Sequence[Sizes]],
        invitation: float | None,
    ) -> list[Tag]:
        """Add the cues, and return their labels. `invitation` is the ripple's clock, if shown."""
        figures, sizes = drawn
        on_handle = not self.gesture and self._is_on_handle(sizes)
        self._hovered = None
        if self.pixel and not self.gesture:
            self._hovered = self._selected if on_handle else self._pick(self.pixel, figures, sizes)

        spot = self.gesture.spot if self.gesture else self._hovered
        if spot and not on_handle:
            centre, radius = self._circle(spot, sizes)
            cues.draw_hover(canvas, theme, centre, radius, self._unit, self.is_handling)
            if isinstance(self.gesture, Hold):
                target = self._framing.camera.to_pixels(self.gesture.target)
                cues.draw_dots(canvas, theme, centre, target, 40, self._unit)
        elif invitation is not None and not self._playback.paused:
            centre, radius = self._circle(self._selected, sizes)
            cues.draw_invitation(canvas, theme, centre, radius, self._unit, invitation)

        if not self._playback.paused:
            return []
        active = on_handle or isinstance(self.gesture, Push)
        return [
            self._draw_angle(canvas, theme, words),
            *self._draw_velocity(canvas, theme, words, sizes, active),
        ]

    @property
    def _selected(self) -> Spot:
        """While paused, the mass whose angle and velocity are shown, unless an edit removed it."""
        models, spot = self._stage.scene.models, self._chosen
        if (
            spot
            and spot.grip.outer <= models[spot.pendulum].equations.count
            and spot.copy < models[spot.pendulum].copies
        ):
            return spot
        return Spot(0, Grip.on_mass(models[0].equations.count))

    @property
    def _unit(self) -> float:
        return max(self.picture / 1080, 0.45)

    def _pick(self, pixel: Point, figures: Sequence[Figure], sizes: Sequence[Sizes]) -> Spot | None:
        return pick(
            pixel,
            figures,
            sizes,
            self._stage.shown,
            self._framing.camera,
            self.picture,
            pivots=not self._playback.paused,
        )

    def _circle(self, spot: Spot, sizes: Sequence[Sizes]) -> tuple[Floats, float]:
        centre = self._framing.camera.to_pixels(
            self._stage.motion_at(spot, self._stage.between)[:2]
        )
        size, camera = sizes[spot.pendulum], self._framing.camera
        if spot.magnet is not None:
            return centre, magnet_radius(
                self._stage.scene.models[spot.pendulum].skeleton
            ) * camera.scale
        if spot.grip.is_pivot:
            return centre, 0.016 * self.picture
        bob = float(size.bobs[spot.grip.outer - 1]) if spot.grip.is_mass else 0.0
        return centre, bob or size.bar

    def _slack(self, sizes: Sequence[Sizes]) -> float:
        bob = sizes[self._selected.pendulum].bobs[self._selected.grip.outer - 1]
        return float(bob) + _HANDLE_GAP * self._unit

    def _arrow(self, sizes: Sequence[Sizes]) -> tuple[Floats, Floats, float]:
        """The selected mass and its handle, in pixels, and its speed."""
        camera, model = self._framing.camera, self._stage.scene.models[self._selected.pendulum]
        motion = self._stage.motion_at(self._selected)
        speed = math.hypot(*motion[2:])
        if speed > 1e-9:
            heading = motion[2:] / speed
        else:
            angle = self._angle()
            heading = math.copysign(1, angle) * np.array([math.cos(angle), math.sin(angle)])
        length = self._slack(sizes) / camera.scale + speed / arrow_rate(model)
        return camera.to_pixels(motion[:2]), camera.to_pixels(motion[:2] + length * heading), speed

    def _is_on_handle(self, sizes: Sequence[Sizes]) -> bool:
        if not (self._playback.paused and self.pixel):
            return False
        return math.dist(self._arrow(sizes)[1], self.pixel) <= _HANDLE_REACH * self._unit

    def _angle(self) -> float:
        pendulum = self._stage.simulation.pendulums[self._selected.pendulum]
        angles = pendulum.model.angles(pendulum.state_of(self._selected.copy))
        return float(angles[self._selected.grip.outer - 1])

    def _draw_angle(self, canvas: Canvas, theme: Theme, words: Catalogue) -> Tag:
        spot, camera = self._selected, self._framing.camera
        pendulum = self._stage.simulation.pendulums[spot.pendulum]
        points = pendulum.motion(spot.copy)[:, :2]
        skeleton = pendulum.model.skeleton
        corner = skeleton.hinge_of(spot.grip.outer, points)
        length = float(np.linalg.norm(points[spot.grip.outer] - corner))
        if skeleton.magnets is not None:  # from above, an angle from straight down means nothing
            place = camera.to_pixels(corner) + np.array([0, 36 * self._unit])
            return Tag(words("unit.metres", value=f"{length:.3g}"), as_point(place))
        radius = min(max(0.42 * length * camera.scale, 40 * self._unit), 130 * self._unit)
        angle = self._angle()
        place = cues.draw_angle(canvas, theme, camera.to_pixels(corner), angle, radius, self._unit)
        degrees = fixed(math.degrees(angle), 1)
        if skeleton.roots is None and spot.grip.outer in skeleton.springs[:, 1]:
            label = words("unit.angle_and_length", angle=degrees, length=f"{length:.3g}")
            return Tag(label, as_point(place))
        return Tag(words("unit.degrees", value=degrees), as_point(place))

    def _draw_velocity(
        self, canvas: Canvas, theme: Theme, words: Catalogue, sizes: Sequence[Sizes], active: bool
    ) -> list[Tag]:
        mass, handle, speed = self._arrow(sizes)
        cues.draw_handle(canvas, theme, handle, self._unit, active)
        heading = (handle - mass) / np.linalg.norm(handle - mass)
        tail = mass + heading * (self._slack(sizes) - (_HANDLE_GAP - 8) * self._unit)
        tip = handle - heading * 16 * self._unit
        cues.draw_arrow(canvas, linear(theme.text), tail, tip, self._unit)
        if speed <= 1e-9:
            return []
        place = handle + heading * np.array([95, 48]) * self._unit
        return [Tag(words("unit.speed", value=f"{speed:.3g}"), as_point(place))]
