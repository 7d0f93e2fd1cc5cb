"""The gestures on a running scene: hold, catch, pose, push, slide, pan or orbit."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from app.input.gesture import SNAP, Drag, Gesture
from app.live.framing import Framing
from app.live.playback import Playback
from app.live.scene import LiveScene, Spot
from app.live.velocity_arrow import ArrowScale
from sim.arrays import Floats, Point, Vector, as_point, at_most, in_space, places, velocities
from sim.core.editing import edited
from sim.core.model import Model
from sim.forcing.impulse import launched
from sim.forcing.mount import Mount
from sim.runtime.commands import Edit, Move, Release
from sim.runtime.pendulum import shape_of
from sim.tick import TICKS_PER_SECOND

_GLIDE_SECONDS = 0.04
"""The hand takes this long to reach the pointer, which irons out the uneven beat of its events."""
_DRAWING_RATE = 15.0
"""ω of a caught weight's approach, in 1/s of wall time. It is 95% of the way after 0.3 s."""
_TREMOR = 0.015
"""A share of the picture. A finger that has moved the view by less is taken to be resting."""

Ended = Callable[[Gesture], None]


class Pan(Drag):
    """What a press that missed does. Until it moves the view, it may yet catch a weight."""

    yields_to_holds = True

    def __init__(
        self,
        pixel: Point,
        framing: Framing,
        ended: Ended,
        may_pan: bool = True,
        may_catch: bool = False,
    ) -> None:
        super().__init__(pixel)
        self._framing, self.ended, self._may_pan = framing, ended, may_pan
        self.is_waiting = may_catch
        self.seconds = 0.0
        """Since the press."""

    def age(self, elapsed: float, tremor: float) -> None:
        super().age(elapsed, tremor)
        self.seconds += elapsed

    def finish(self, elapsed: float, snapping: bool) -> None:
        super().finish(elapsed, snapping)
        self.ended(self)

    def carry(self, start: Point, end: Point, zoom: float) -> None:
        if zoom != 1:
            self._framing.zoom(start, zoom, at_once=True)
        if self._may_pan:
            self._stop_waiting_if_moved()
            self._framing.pan(end[0] - start[0], end[1] - start[1])

    def pinch_with(self, other: Drag) -> None:
        super().pinch_with(other)
        pair = [each for each in (self, other) if isinstance(each, Pan)]
        if any(each._has_moved for each in pair):
            for each in pair:
                each.is_waiting = False

    @property
    def _has_moved(self) -> bool:
        return math.dist(self.pixel, self._pressed_at) > _TREMOR * min(self._framing.visible.size)

    def _stop_waiting_if_moved(self) -> None:
        self.is_waiting &= not self._has_moved


class Orbiting(Pan):
    """Takes the eye round a scene in three dimensions. Two fingers still pan and zoom."""

    def carry_alone(self, start: Point, end: Point) -> None:
        self._stop_waiting_if_moved()
        self._framing.turn(end[0] - start[0], end[1] - start[1])


class OnPendulum(Gesture):
    holds = True

    def __init__(self, pixel: Point, framing: Framing, live: LiveScene, spot: Spot) -> None:
        super().__init__(pixel)
        self._framing, self._live, self.spot = framing, live, spot
        pendulum = live.simulation.pendulums[spot.pendulum]
        self._model, self._state = pendulum.model, pendulum.state_of(spot.copy)
        self._shift = Mount.of(self._model, 0).at(0)[:2]
        # The offset at the press is kept, so that nothing jumps to the pointer.
        camera, place = framing.camera, places(live.motion_at(spot))
        self._offset = camera.to_plane(place) - camera.to_metres(pixel)
        self._beside = place if spot.grip.outer else place[:2]  # a pivot keeps to its plane

    @property
    def is_outdated(self) -> bool:
        return shape_of(self._live.simulation.pendulums[self.spot.pendulum].model) != shape_of(
            self._model
        )

    @property
    def target(self) -> Floats:
        """Under the pointer, as near to the eye as what was taken."""
        camera = self._framing.camera
        return camera.in_room(self._offset + camera.to_metres(self.pixel), self._beside)

    def _sight(self, place: Floats) -> Floats | None:
        """The direction along which the pointer says nothing about `place`."""
        orbit = self._framing.camera.orbit
        return orbit.sight(place) if orbit and len(place) == 3 else None

    def _place(self, state: Floats) -> None:
        """Start from `state` for the copy in hand, and so from its nudges for the others."""
        first = self._model.copies_of(state, np.array([-self.spot.copy]))[0]
        self._live.place(self.spot.pendulum, first)


class Hold(OnPendulum):
    def __init__(
        self, pixel: Point, framing: Framing, live: LiveScene, spot: Spot, playback: Playback
    ) -> None:
        super().__init__(pixel, framing, live, spot)
        self._playback, self._sent = playback, tuple(self.target.tolist())
        self._hands: list[int] = []
        for index, model in enumerate(live.scene.models):
            # Pendulums that share a pivot are shaken together.
            is_shared = spot.grip.is_pivot and (model.pivot == self._model.pivot).all()
            if is_shared or index == spot.pendulum:
                agility = min(max(1 / playback.speed, 1), 8)
                self._hands.append(live.grab(replace(spot, pendulum=index), agility))
        pendulum = live.simulation.pendulums[spot.pendulum]
        self.spot = replace(spot, copy=pendulum.leader)
        if spot.grip.is_pivot:  # the drive goes on shaking it about the hand
            driven = pendulum.mount.driven_at(pendulum.tick)
            self._offset -= framing.camera.apparent(self._beside, driven)
            self._sent = (math.nan, math.nan)

    @property
    def is_outdated(self) -> bool:
        """A restart or an edit lets go."""
        return super().is_outdated or not self._live.simulation.holder_of(self._hands[0])

    def update(self, elapsed: float, snapping: bool) -> None:
        simulation, target = self._live.simulation, tuple(self.target.tolist())
        if target != self._sent:
            ticks = self._ticks_in(_glide_seconds(elapsed))
            grip = self.spot.grip
            goal = as_point(np.subtract(target, grip.root)) if grip.is_pivot else target
            orbit = self._framing.camera.orbit
            eye = tuple(orbit.eye.tolist()) if orbit and len(goal) == 3 else None
            for hand in self._hands:
                self._live.send(Move(simulation.open_tick, hand, goal, ticks, eye))
            self._sent = target

    def finish(self, elapsed: float, snapping: bool) -> None:
        """Movement that came with the lift is played first, or a quick flick would be lost."""
        delay = self._ticks_in(_GLIDE_SECONDS / 2) if tuple(self.target) != self._sent else 0
        self.update(elapsed, snapping)
        self._release(delay)

    def cancel(self) -> None:
        self._release(0)

    def _release(self, delay: int) -> None:
        simulation = self._live.simulation
        for hand in filter(simulation.holder_of, self._hands):
            self._live.send(Release(simulation.open_tick + delay, hand))

    def _ticks_in(self, wall_seconds: float) -> int:
        speed = self._playback.slow_motion or self._playback.speed
        return max(1, round(wall_seconds * speed * TICKS_PER_SECOND))


class Catch(Hold):
    """Takes a weight that is not under the pointer, and draws it there.

    The hand closes on the weight and sets off at its velocity v. Its offset from the pointer then
    dies away, critically damped: (offset + (v + ω·offset)·t)·exp(−ωt).
    """

    def __init__(
        self,
        pixel: Point,
        framing: Framing,
        live: LiveScene,
        spot: Spot,
        playback: Playback,
        ended: Ended,
    ) -> None:
        motion = live.motion_at(spot)
        super().__init__(pixel, framing, live, spot, playback)
        velocity = framing.camera.apparent(places(motion), velocities(motion)) * playback.speed
        self._first, self._slope = self._offset, velocity + _DRAWING_RATE * self._offset
        self._ended = ended
        self.seconds = 0.0
        """Since the catch."""

    def update(self, elapsed: float, snapping: bool) -> None:
        ahead = self.seconds + _glide_seconds(elapsed)  # when this glide will end
        left = math.exp(-_DRAWING_RATE * ahead) * (_DRAWING_RATE * ahead < 15)
        self._offset = (self._first + self._slope * ahead) * left
        self.seconds += elapsed
        super().update(elapsed, snapping)

    def finish(self, elapsed: float, snapping: bool) -> None:
        super().finish(elapsed, snapping)
        self._ended(self)


class SlideMagnet(OnPendulum):
    _shown: Point | None = None

    def update(self, elapsed: float, snapping: bool) -> None:
        if not self.dragged or self.pixel == self._shown:
            return
        self._shown, simulation = self.pixel, self._live.simulation
        pendulum = simulation.pendulums[self.spot.pendulum]
        model = pendulum.model
        place = at_most(
            self.target - model.pivot - pendulum.shift()[:2], 0.95 * model.skeleton.reach
        )
        moved = edited(model, "magnets", as_point(place.round(9)), self.spot.magnet)
        self._live.send(Edit(simulation.tick, self.spot.pendulum, moved))
        self.spot = replace(self.spot, grip=replace(self.spot.grip, root=as_point(place)))


class Pose(OnPendulum):
    _shown: tuple[Vector, bool] | None = None

    def update(self, elapsed: float, snapping: bool) -> None:
        model, grip, place = self._model, self.spot.grip, self.target
        target = tuple(place - in_space(model.pivot + self._shift, len(place)))
        if self.dragged and (target, snapping) != self._shown:
            self._shown = (target, snapping)
            before = self._state
            if (sight := self._sight(place)) is not None:
                target = model.aimed(before, grip, target, tuple(sight))
            # The unsnapped pose is the one carried on, so that snapping never accumulates.
            self._state = model.posed(before, grip, target, 0)
            self._place(model.posed(before, grip, target, SNAP) if snapping else self._state)


class Push(OnPendulum):
    """Drags out a starting velocity. `reach` is from the mass to the arrow's end at the press."""

    def __init__(
        self,
        pixel: Point,
        framing: Framing,
        live: LiveScene,
        spot: Spot,
        scale: ArrowScale,
        reach: Floats | None = None,
    ) -> None:
        super().__init__(pixel, framing, live, spot)
        self._scale, self._done = scale, pixel
        motion = live.motion_at(spot)
        mass = framing.camera.to_pixels(places(motion))
        self._grip = np.zeros(2) if reach is None else mass + reach - pixel
        usual = 10 * self._model.skeleton.reach * arrow_rate(self._model)
        self._fastest = max(usual, math.hypot(*velocities(motion)))

    def update(self, elapsed: float, snapping: bool) -> None:
        if not self.dragged or self.pixel == self._done:
            return
        self._done = self.pixel
        camera, place = self._framing.camera, places(self._live.motion_at(self.spot))
        arrow = (self._grip + self.pixel - camera.to_pixels(place)) * [1, -1]
        length = float(np.linalg.norm(arrow)) + 1e-300
        speed = min(self._scale.speed_of(length), self._fastest)
        velocity = arrow / length * speed
        if camera.orbit:  # the least velocity that looks like this one
            velocity = velocity @ np.linalg.pinv(camera.apparent(place, np.eye(len(place))), 0.1)
        sight = self._sight(place)
        self._place(launched(self._model, self._state, self.spot.grip, tuple(velocity), sight))


def _glide_seconds(elapsed: float) -> float:
    """A glide outlasts a slow frame, so the hand never stops between two."""
    return max(_GLIDE_SECONDS, 1.5 * elapsed)


def arrow_rate(model: Model) -> float:
    """Metres a second for each metre of arrow. An arrow as long as the pendulum loops it over."""
    return 3 * model.typical_rate()
