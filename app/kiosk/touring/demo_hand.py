"""A hand that shows what to do. It presses, moves and lifts as a finger does."""

import functools
import math
import random
from collections.abc import Callable, Generator

import numpy as np

from app.input.actions import Action
from app.input.inputs import Press
from app.live.gestures import Hold
from app.live.scene import Spot
from app.screens.builder.screen import BuilderScreen
from app.session.session import Session
from sim.arrays import Floats, angle_of, as_point, as_xyz, direction, smoothstep
from sim.core.skeleton import Axle, Grip

DEMO_HAND = "demonstration"
Script = Generator[None, float, None]
"""It is sent each frame's seconds."""

_FADE_SECONDS = 0.4
_FEW_LINKS = 4
"""A joint of so short a chain may rise well above the hand, so the camera makes room first."""


class DemoHand:
    def __init__(self, session: Session, chance: random.Random) -> None:
        self._session, self._chance = session, chance
        self._script: Script | None = None
        self._watched: object = None
        """What was showing as it began. It stops if that changes."""
        self.pixel = np.zeros(2)
        self.opacity = 0.0
        self.is_pressing = False

    @property
    def is_busy(self) -> bool:
        return self._script is not None

    def perform(self, is_brisk: bool = False) -> None:
        self.stop()
        main = self._session.screens.main
        self._watched = (self._session.view, main)
        self._script = (
            self._build(main)
            if isinstance(main, BuilderScreen)
            else self._throw(0.45 if is_brisk else 1)
        )
        next(self._script)

    def stop(self) -> None:
        self._session.pointers.cancel(DEMO_HAND)
        self._script, self.is_pressing = None, False

    def update(self, elapsed: float) -> None:
        if self._watched != (self._session.view, self._session.screens.main):
            self.stop()
        if self._script:
            try:
                self._script.send(elapsed)
            except StopIteration:
                self._script = None
        change = elapsed / _FADE_SECONDS * (1 if self.is_busy else -1)
        self.opacity = min(max(self.opacity + change, 0), 1)

    def _throw(self, pace: float) -> Script:
        """Take a tip, swing it up about its hinge, and fling it back."""
        view = self._session.view
        live, framing = view.live, view.framing
        index = self._chance.randrange(len(live.scene.entries))
        model = live.scene.models[index]
        skeleton, hinge = model.skeleton, model.pivot
        mass, axles = int(self._chance.choice(skeleton.tips.tolist())), skeleton.all(Axle)
        if axles:
            hinge = skeleton.hinges(model.motion(model.start()))[mass - 1, :2]
        spot = Spot(index, Grip.on_mass(mass))

        tip = functools.partial(live.place_of, spot)

        self.pixel = np.array([0.75, 0.95]) * view.area.size + view.area.topleft
        is_bendy = model.links > 1 and not axles
        if is_bendy and model.links <= _FEW_LINKS and model.fall and not model.coordinates:
            framing.expected = np.add(hinge[:2], (0, 0.75 * skeleton.reach))
        try:
            yield from self._glide(lambda: framing.camera.to_pixels(tip()), 1.3 * pace)
        finally:
            framing.expected = None
        self._take_hold()
        if model.equations.dimensions == 3:
            yield from self._stir(spot, pace)
            return
        if model.coordinates:
            yield from self._draw_aside(spot, pace)
            return
        first, radius = float(angle_of(tip() - hinge)), math.dist(tip(), hinge)
        side = math.copysign(1, first) if abs(first) > 0.4 else self._chance.choice((-1, 1))
        length = model.span if axles else skeleton.reach
        reach = length * (0.85 if is_bendy or not model.fall else 1)
        highest, sweep = side * self._chance.uniform(1.7, 2.3), self._chance.uniform(0.25, 0.5)
        if model.shake and model.number("drive.frequency") > 5:  # stand it up gently
            highest, sweep, reach = side * 3.0, 0.0, length
        elif axles:
            highest, sweep = side * (2.8 if axles[0].is_twisted else 0.7), 0.0

        seen = view.area.inflate(-0.08 * view.area.width, -0.08 * view.area.height)
        while abs(highest) > 0.5 and sweep:  # the camera frames only what the motion can reach now
            if seen.collidepoint(
                as_point(framing.camera.to_pixels(hinge + reach * direction(np.array(highest))))
            ):
                break
            if is_bendy and reach > 0.55 * length:  # on a narrow stage, fold it and still lift it
                reach -= 0.05 * length
            else:
                highest -= side * 0.1

        def swing(angle: float, distance: float) -> None:
            pixel = framing.camera.to_pixels(hinge + distance * direction(np.array(angle)))
            self._move(pixel.clip(view.area.topleft, view.area.bottomright))

        def lifting(done: float) -> None:
            eased = smoothstep(min(1.25 * done, 1))
            swing(first + eased * (highest - first), radius + eased * (reach - radius))

        yield from _over(1.9 * pace, lifting)
        yield from _over(0.2, lambda done: swing(highest - side * sweep * done**2, reach))
        self._lift()

    def _draw_aside(self, spot: Spot, pace: float) -> Script:
        """A mechanism has no one hinge, so take the weight where its angles lead, and let go."""
        view = self._session.view
        pendulum = view.live.simulation.pendulums[spot.pendulum]
        model, start = pendulum.model, view.live.place_of(spot)
        turned = model.turned(pendulum.states[0], np.array([-0.7, 0.7]))
        ends = model.motion(turned)[:, spot.grip.outer, :2]
        end = ends[np.abs(ends[:, 0] - model.pivot[0]).argmax()]

        def drawing(done: float) -> None:
            place = start + smoothstep(min(1.5 * done, 1)) * (end - start)
            pixel = view.framing.camera.to_pixels(place)
            self._move(pixel.clip(view.area.topleft, view.area.bottomright))

        yield from _over(2.1 * pace, drawing)
        self._lift()

    def _stir(self, spot: Spot, pace: float) -> Script:
        """In three dimensions: draw a weight aside, and send it round across the far side."""
        view = self._session.view
        model, orbit = view.live.scene.models[spot.pendulum], view.framing.camera.orbit
        assert orbit
        right, far = orbit.axes[0], np.cross([0, 1, 0], orbit.axes[0])
        side, lean = self._chance.choice((-1, 1)), self._chance.uniform(0.55, 0.8)
        length = math.dist(view.live.place_of(spot), as_xyz(model.pivot))
        length = max(length, 0.85 * model.span) if model.links > 1 else length

        def pixel_at(turn: float) -> Floats:
            level = side * math.cos(turn) * right + math.sin(turn) * far
            way = math.sin(lean) * level - (0, math.cos(lean), 0)
            pixel = view.framing.camera.to_pixels(as_xyz(model.pivot) + length * way)
            return pixel.clip(view.area.topleft, view.area.bottomright)

        yield from self._glide(lambda: pixel_at(0.3), 1.4 * pace)
        rate = model.typical_rate() * self._chance.uniform(0.6, 1.1)
        seconds = min(2.6 / rate, 1.5)
        yield from _over(
            seconds, lambda done: self._move(pixel_at(0.3 + rate * seconds * done**2 / 2))
        )
        self._lift()

    def _build(self, builder: BuilderScreen) -> Script:
        """Pull out two more masses, and press play."""
        self.pixel = np.array(self._session.size) * [0.5, 0.95]
        for name in ("bud", "bud", "play"):
            yield from _over(0.8, lambda _: None)
            if knob := builder.knob_named(name):
                yield from self._glide(functools.partial(np.array, knob.centre), 1.0)
                self.is_pressing = builder.handle(Press(as_point(self.pixel), DEMO_HAND))
                way = direction(np.array(self._chance.uniform(1.0, 2.2))) * [1, -1]
                pulled = self.pixel + way * 0.16 * min(self._session.size) * (name == "bud")
                yield from self._glide(pulled.copy, 0.9 if name == "bud" else 0.25)
                self._lift()
            elif name == "play":  # a film has no buttons
                self._session.act(Action.BUILD)

    def _glide(self, goal: Callable[[], Floats], seconds: float) -> Script:
        start = self.pixel
        return _over(seconds, lambda done: self._move(start + smoothstep(done) * (goal() - start)))

    def _take_hold(self) -> None:
        """A miss must not drag the view, or work a control."""
        self.is_pressing = True
        gesture = self._session.view.handling.gesture_at(as_point(self.pixel))
        if isinstance(gesture, Hold):
            self._session.pointers.begin(gesture, DEMO_HAND)

    def _move(self, pixel: Floats) -> None:
        self.pixel = pixel
        self._session.pointers.move(as_point(pixel), DEMO_HAND)

    def _lift(self) -> None:
        self.is_pressing = False
        self._session.pointers.lift(DEMO_HAND)


def _over(seconds: float, step: Callable[[float], None]) -> Script:
    """Call `step` each frame with the share of `seconds` that has passed."""
    passed = 0.0
    while passed < seconds:
        passed += yield
        step(min(passed / seconds, 1))
