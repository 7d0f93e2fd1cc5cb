"""Taking hold of a pendulum: which gesture a press begins, and the cues that show it."""

import math
from collections.abc import Sequence
from typing import TypeGuard

import numpy as np

from app.input.gesture import Gesture
from app.input.pointers import Pointers
from app.live.framing import Framing
from app.live.gestures import (
    Catch,
    Ended,
    Hold,
    OnPendulum,
    Pan,
    Pose,
    Push,
    SlideMagnet,
    arrow_rate,
)
from app.live.picking import MASS_MARGIN, pick
from app.live.playback import Playback
from app.live.scene import LiveScene, Spot
from app.live.sightings import REACTION_SECONDS, Sightings
from app.live.velocity_arrow import Arrow, ArrowScale
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.ticks import fixed
from render.ui.hud import Tag
from render.world import cues
from render.world.painter import Sizes
from render.world.parts.fixtures import magnet_radius
from sim.arrays import Floats, Point, as_point, places, velocities
from sim.core.figure import Figure
from sim.core.skeleton import Carts, Grip, Springs

_HANDLE_GAP, _HANDLE_REACH = 56, 26
"""In units: from a bob's edge to its velocity handle, and how near a press must be to that."""
_WAIT_SECONDS = 0.15
"""A press that missed has this long to become a click, a pan or a pinch, before it can catch."""
_NET_SECONDS = 0.35
"""How long the ring about a finger takes to appear, and to close."""


class Handling:
    def __init__(
        self,
        live: LiveScene,
        framing: Framing,
        playback: Playback,
        pointers: Pointers,
        picture: float,
    ) -> None:
        self._live, self._framing, self._playback = live, framing, playback
        self._pointers, self._picture = pointers, picture
        self._sightings = Sightings(live)
        self.has_grabbed = False
        self._hovered: Spot | None = None
        self._is_ring_hovered = False
        self._chosen: Spot | None = None
        self._shortening = 1.0
        """Of the velocity arrow, kept from when its ring was taken so that the ring never jumps."""

    @property
    def is_on_something(self) -> bool:
        return bool(self._hovered or self._pointers.gesture in self._held)

    @property
    def arrow(self) -> Arrow:
        """The velocity arrow, which shows while paused."""
        return self._arrow(self._sizes())

    def is_on_ring(self, pixel: Point) -> bool:
        return self._playback.paused and self._is_on_handle(pixel, self._sizes())

    def is_on_still_weight(self, pixel: Point) -> bool:
        """Right on one, while paused."""
        if not self._playback.paused:
            return False
        figures, sizes = self._live.figures_and_sizes(self._framing.camera, self._picture)
        spot = self._pick(pixel, figures, sizes)
        return bool(spot and spot.grip.is_mass and self._is_right_on(spot, pixel, sizes))

    def catch_at(self, pixel: Point, ended: Ended) -> Catch | None:
        """Of a weight that was here a moment ago, unless the press is for what is here now."""
        figures, sizes = self._live.figures_and_sizes(self._framing.camera, self._picture)
        if self._playback.paused or not (seen := self._seen_at(pixel, sizes)):
            return None
        here = self._pick(pixel, figures, sizes)
        if here and self._is_meant(here, seen, pixel, sizes):
            return None
        return self._catch(pixel, seen, ended)

    def gesture_at(self, pixel: Point, pushing: bool = False) -> Gesture | None:
        """What a press begins on what is here now, unless it misses."""
        figures, sizes = self._live.figures_and_sizes(self._framing.camera, self._picture)
        spot = self._pick(pixel, figures, sizes)
        where = (pixel, self._framing, self._live)
        gesture: Gesture
        if self._is_on_handle(pixel, sizes):
            arrow = self._arrow(sizes)
            self._shortening *= arrow.scale.pixels_each / self._scale(sizes).pixels_each
            gesture = Push(*where, self._selected, arrow.scale, arrow.reach)
        elif not spot:
            return None
        elif spot.magnet is not None:
            gesture = SlideMagnet(*where, spot)
        elif not self._playback.paused:
            gesture = Hold(*where, spot, self._playback)
        else:
            self._chosen = Spot(spot.pendulum, Grip.on_mass(spot.grip.outer), spot.copy)
            self._shortening = 1.0
            gesture = (
                Push(*where, self._selected, self._scale(sizes)) if pushing else Pose(*where, spot)
            )
        self.has_grabbed = True
        return gesture

    def update(self, elapsed: float, picture: float) -> None:
        """Let waiting fingers catch, and find what the mouse is over. `picture` is the window's
        shorter side."""
        self._picture = picture
        self._pointers.drop_outdated()
        self._watch(elapsed)
        self._hovered, self._is_ring_hovered = None, False
        if (pixel := self._pointers.pixel) and not self._pointers.gesture:
            figures, sizes = self._live.figures_and_sizes(self._framing.camera, self._picture)
            self._is_ring_hovered = self._is_on_handle(pixel, sizes)
            self._hovered = (
                self._selected if self._is_ring_hovered else self._pick(pixel, figures, sizes)
            )

    def draw(
        self,
        canvas: Canvas,
        theme: Theme,
        words: Catalogue,
        sizes: Sequence[Sizes],
        invitation: float | None,
    ) -> list[Tag]:
        """Add the cues, and return their labels. `invitation` is the ripple's clock, if shown."""
        on_handle = self._is_ring_hovered
        self._draw_nets(canvas, theme)
        for gesture in self._held:
            centre, radius = self._circle(gesture.spot, sizes)
            cues.draw_hover(canvas, theme, centre, radius, self._unit, held=True)
            if isinstance(gesture, Hold):
                target = self._framing.camera.to_pixels(gesture.target)
                target = np.array(gesture.pixel) if isinstance(gesture, Catch) else target
                cues.draw_dots(canvas, theme, centre, target, 40, self._unit)
        if self._hovered and not on_handle:
            cues.draw_hover(canvas, theme, *self._circle(self._hovered, sizes), self._unit, False)
        elif invitation is not None and not (self._playback.paused or self._held):
            centre, radius = self._circle(self._selected, sizes)
            cues.draw_invitation(canvas, theme, centre, radius, self._unit, invitation)

        if not self._playback.paused:
            return []
        active = on_handle or any(isinstance(gesture, Push) for gesture in self._held)
        return [
            self._draw_angle(canvas, theme, words),
            *self._draw_velocity(canvas, theme, words, sizes, active),
        ]

    @property
    def _selected(self) -> Spot:
        """While paused, the mass whose angle and velocity are shown, unless an edit removed it."""
        models, spot = self._live.scene.models, self._chosen
        if (
            spot
            and spot.grip.outer <= models[spot.pendulum].equations.count
            and spot.copy < models[spot.pendulum].copies
        ):
            return spot
        return Spot(0, Grip.on_mass(models[0].equations.count))

    @property
    def _held(self) -> list[OnPendulum]:
        return [each for each in self._pointers.holding if isinstance(each, OnPendulum)]

    @property
    def _unit(self) -> float:
        return max(self._picture / 1080, 0.45)

    def _sizes(self) -> Sequence[Sizes]:
        return self._live.figures_and_sizes(self._framing.camera, self._picture)[1]

    def _pick(self, pixel: Point, figures: Sequence[Figure], sizes: Sequence[Sizes]) -> Spot | None:
        return pick(
            pixel,
            figures,
            sizes,
            self._live.shown,
            self._framing.camera,
            self._picture,
            pivots=not self._playback.paused,
            taken=[gesture.spot for gesture in self._held],
        )

    def _watch(self, elapsed: float) -> None:
        if self._playback.paused:
            self._sightings.forget()
            return
        figures, sizes = self._live.figures_and_sizes(self._framing.camera, self._picture)
        self._sightings.note(elapsed, figures, self._framing.camera)
        for who, pan in list(self._pointers.gestures.items()):
            if _is_ready(pan) and (seen := self._seen_at(pan.pixel, sizes)):
                self._pointers.begin(self._catch(pan.pixel, seen, pan.ended), who)

    def _seen_at(
        self, pixel: Point, sizes: Sequence[Sizes], margin: float = MASS_MARGIN
    ) -> Spot | None:
        taken = [gesture.spot for gesture in self._held]
        return self._sightings.nearest(pixel, margin * self._picture, sizes, self._picture, taken)

    def _catch(self, pixel: Point, spot: Spot, ended: Ended) -> Catch:
        self.has_grabbed = True
        return Catch(pixel, self._framing, self._live, spot, self._playback, ended)

    def _is_meant(self, spot: Spot, seen: Spot, pixel: Point, sizes: Sequence[Sizes]) -> bool:
        """Whether a press is for `spot`, which is here now, and not for the weight `seen` before.

        It is, if it lands squarely on a weight, or on something slow enough to be aimed at.
        """
        if spot.magnet is not None:  # the weight is for ever passing near one
            return not self._seen_at(pixel, sizes, margin=0)
        if spot.grip.is_pivot:
            return True
        if spot.grip.is_mass:
            is_square = self._is_right_on(spot, pixel, sizes)
            return is_square or (self._is_slow(spot) and self._is_slow(seen))
        return self._is_slow(spot)

    def _is_slow(self, spot: Spot) -> bool:
        """Whether it stays within reach of a press for a whole reaction time."""
        speed = math.hypot(*velocities(self._live.motion_at(spot))) * self._playback.speed
        return speed * REACTION_SECONDS * self._framing.camera.scale < MASS_MARGIN * self._picture

    def _draw_nets(self, canvas: Canvas, theme: Theme) -> None:
        for gesture in self._pointers.gestures.values():
            if isinstance(gesture, Catch):
                opacity = size = 1 - gesture.seconds / _NET_SECONDS
            elif _is_ready(gesture) and not self._playback.paused:
                opacity, size = min((gesture.seconds - _WAIT_SECONDS) / _NET_SECONDS, 1), 1
            else:
                continue
            if opacity > 0:
                radius = (0.5 + 0.5 * size) * MASS_MARGIN * self._picture
                cues.draw_net(canvas, theme, np.array(gesture.pixel), radius, self._unit, opacity)

    def _is_right_on(self, spot: Spot, pixel: Point, sizes: Sequence[Sizes]) -> bool:
        centre, radius = self._circle(spot, sizes)
        return math.dist(centre, pixel) <= radius

    def _circle(self, spot: Spot, sizes: Sequence[Sizes]) -> tuple[Floats, float]:
        size, camera, place = sizes[spot.pendulum], self._framing.camera, self._live.place_of(spot)
        centre = camera.to_pixels(place)
        if spot.magnet is not None:
            return centre, magnet_radius(
                self._live.scene.models[spot.pendulum].skeleton
            ) * camera.scale
        if spot.grip.is_pivot:
            return centre, 0.016 * self._picture
        bob = float(size.bobs[spot.grip.outer - 1]) if spot.grip.is_mass else 0.0
        return centre, (bob or size.bar) * camera.nearness(place)

    def _slack(self, sizes: Sequence[Sizes]) -> float:
        bob = sizes[self._selected.pendulum].bobs[self._selected.grip.outer - 1]
        return float(bob) + _HANDLE_GAP * self._unit

    def _scale(self, sizes: Sequence[Sizes]) -> ArrowScale:
        model = self._live.scene.models[self._selected.pendulum]
        pixels_each = self._shortening * self._framing.camera.scale / arrow_rate(model)
        return ArrowScale(self._slack(sizes), pixels_each)

    def _arrow(self, sizes: Sequence[Sizes]) -> Arrow:
        """The selected mass's."""
        camera, motion = self._framing.camera, self._live.motion_at(self._selected)
        velocity = camera.apparent(places(motion), velocities(motion))
        speed = math.hypot(*velocity)
        if speed > 1e-9:
            heading = velocity / speed
        else:
            angle = self._angle()
            heading = math.copysign(1, angle) * np.array([math.cos(angle), math.sin(angle)])
        mass, view = camera.to_pixels(places(motion)), self._framing.visible
        return Arrow.fitted(mass, heading * [1, -1], speed, self._scale(sizes), view, self._unit)

    def _is_on_handle(self, pixel: Point, sizes: Sequence[Sizes]) -> bool:
        return (
            self._playback.paused
            and math.dist(self._arrow(sizes).ring, pixel) <= _HANDLE_REACH * self._unit
        )

    def _angle(self) -> float:
        pendulum = self._live.simulation.pendulums[self._selected.pendulum]
        angles = pendulum.model.angles(pendulum.state_of(self._selected.copy))
        return float(angles[self._selected.grip.outer - 1])

    def _draw_angle(self, canvas: Canvas, theme: Theme, words: Catalogue) -> Tag:
        spot, camera = self._selected, self._framing.camera
        pendulum = self._live.simulation.pendulums[spot.pendulum]
        points = places(pendulum.motion(spot.copy))
        skeleton = pendulum.model.skeleton
        link, upper = skeleton.link_to(spot.grip.outer)
        corner = skeleton.joints(points)[upper]
        length = float(np.linalg.norm(points[spot.grip.outer] - corner))
        is_cart = any(spot.grip.outer in part.joints for part in skeleton.all(Carts))
        if skeleton.is_from_above or is_cart:  # then an angle from straight down means nothing
            place = camera.to_pixels(corner) + np.array([0, 36 * self._unit])
            return Tag(words("unit.metres", value=f"{length:.3g}"), as_point(place))
        radius = min(max(0.42 * length * camera.scale, 40 * self._unit), 130 * self._unit)
        plane, lean = camera.upright_plane(corner, points[spot.grip.outer] - corner)
        angle, pixel = lean if len(corner) == 3 else self._angle(), camera.to_pixels(corner)
        place = cues.draw_angle(canvas, theme, pixel, angle, radius, self._unit, plane)
        degrees = fixed(math.degrees(angle), 1)
        if isinstance(link, Springs):
            label = words("unit.angle_and_length", angle=degrees, length=f"{length:.3g}")
            return Tag(label, as_point(place))
        return Tag(words("unit.degrees", value=degrees), as_point(place))

    def _draw_velocity(
        self, canvas: Canvas, theme: Theme, words: Catalogue, sizes: Sequence[Sizes], active: bool
    ) -> list[Tag]:
        arrow, unit = self._arrow(sizes), self._unit
        cues.draw_handle(canvas, theme, arrow.ring, unit, active)
        length = math.dist(arrow.ring, arrow.mass)
        heading = (arrow.ring - arrow.mass) / max(length, 1e-9)
        start, end = arrow.scale.slack - (_HANDLE_GAP - 8) * unit, length - 16 * unit
        if start < end:
            tail, tip = arrow.mass + start * heading, arrow.mass + end * heading
            cues.draw_arrow(canvas, linear(theme.text), tail, tip, unit)
        if arrow.speed <= 1e-9:
            return []
        view, gap = self._framing.visible, np.array([95, 48]) * unit
        place = arrow.ring + heading * gap
        if not view.inflate(*-2 * gap).collidepoint(as_point(place)):
            # Pushed back into view it would hide the ring, so it goes above or below instead.
            place = arrow.ring + np.array([0, math.copysign(gap[1], view.centery - arrow.ring[1])])
        speed = math.hypot(*velocities(self._live.motion_at(self._selected)))
        return [Tag(words("unit.speed", value=f"{speed:.3g}"), as_point(place))]


def _is_ready(gesture: Gesture) -> TypeGuard[Pan]:
    """Whether it is a press that missed, and now waits for a weight."""
    return isinstance(gesture, Pan) and gesture.is_waiting and gesture.seconds >= _WAIT_SECONDS
