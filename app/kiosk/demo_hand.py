"""A hand that shows what to do. It presses, moves and lifts as a finger does."""

import functools
import math
import random
from collections.abc import Callable, Generator

import numpy as np

from app.live.gestures import Hold
from app.live.scene import Spot
from app.shell import presses
from app.shell.player import Player
from sim.arrays import Floats, angle_of, as_point, direction
from sim.core.figure import Grip

DEMO_HAND = "ghost"
Script = Generator[None, float, None]
"""It is sent each frame's seconds."""

_FADE_SECONDS = 0.4


class DemoHand:
    def __init__(self, player: Player, chance: random.Random) -> None:
        self._player, self._chance = player, chance
        self._script: Script | None = None
        self._show, self._builder = player.current, player.editing
        self.pixel = np.zeros(2)
        self.opacity = 0.0
        self.is_pressing = False

    @property
    def is_busy(self) -> bool:
        return self._script is not None

    def perform(self, is_brisk: bool = False) -> None:
        self.stop()
        self._show, self._builder = self._player.current, self._player.editing
        self._script = (
            self._build() if self._player.editing else self._throw(0.45 if is_brisk else 1)
        )
        next(self._script)

    def stop(self) -> None:
        self._player.pointer.cancel(DEMO_HAND)
        self._script, self.is_pressing = None, False

    def update(self, elapsed: float) -> None:
        player = self._player
        if (player.current, player.editing) != (
            self._show,
            self._builder,
        ) or player.gallery.is_open:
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
        live, framing = self._show.live, self._show.framing
        index = self._chance.randrange(len(live.scene.entries))
        model = live.scene.models[index]
        skeleton, hinge, mass = model.skeleton, model.pivot, model.equations.count
        if skeleton.roots is not None:
            mass = self._chance.randint(1, mass)
            hinge = hinge + skeleton.roots[mass - 1]
        spot = Spot(index, Grip.on_mass(mass))

        def tip() -> Floats:
            return live.motion_at(spot, live.between)[:2]

        self.pixel = np.array([0.75, 0.95]) * self._show.area.size + self._show.area.topleft
        yield from self._glide(lambda: framing.camera.to_pixels(tip()), 1.3 * pace)
        self._press()
        first, radius = float(angle_of(tip() - hinge)), math.dist(tip(), hinge)
        side = math.copysign(1, first) if abs(first) > 0.4 else self._chance.choice((-1, 1))
        length = skeleton.reach if skeleton.roots is None else model.linkage.span
        is_bendy = model.links > 1 and skeleton.roots is None
        reach = length * (0.85 if is_bendy or not model.fall else 1)
        highest, sweep = side * self._chance.uniform(1.7, 2.3), self._chance.uniform(0.25, 0.5)
        if model.shake and model.number("drive.frequency") > 5:  # stand it up gently
            highest, sweep, reach = side * 3.0, 0.0, length
        elif skeleton.roots is not None:
            highest, sweep = side * (2.8 if skeleton.twisted else 0.7), 0.0

        seen = self._show.area.inflate(
            -0.08 * self._show.area.width, -0.08 * self._show.area.height
        )
        while abs(highest) > 0.5 and sweep:  # the camera frames only what the motion can reach now
            if seen.collidepoint(
                as_point(framing.camera.to_pixels(hinge + reach * direction(np.array(highest))))
            ):
                break
            highest -= side * 0.1

        def swing(angle: float, distance: float) -> None:
            pixel = framing.camera.to_pixels(hinge + distance * direction(np.array(angle)))
            self._move(pixel.clip(self._show.area.topleft, self._show.area.bottomright))

        def lifting(done: float) -> None:
            eased = _eased(min(1.25 * done, 1))
            swing(first + eased * (highest - first), radius + eased * (reach - radius))

        yield from _over(1.9 * pace, lifting)
        yield from _over(0.2, lambda done: swing(highest - side * sweep * done**2, reach))
        self._lift()

    def _build(self) -> Script:
        """Pull out two more masses, and press play."""
        builder = self._player.editing
        assert builder
        self.pixel = np.array(self._player.size) * [0.5, 0.95]
        for name in ("bud", "bud", "play"):
            yield from _over(0.8, lambda _: None)
            if knob := builder.knob_named(name):
                yield from self._glide(functools.partial(np.array, knob.centre), 1.0)
                self._press()
                way = direction(np.array(self._chance.uniform(1.0, 2.2))) * [1, -1]
                pulled = self.pixel + way * 0.16 * min(self._player.size) * (name == "bud")
                yield from self._glide(pulled.copy, 0.9 if name == "bud" else 0.25)
                self._lift()

    def _glide(self, goal: Callable[[], Floats], seconds: float) -> Script:
        start = self.pixel
        return _over(seconds, lambda done: self._move(start + _eased(done) * (goal() - start)))

    def _press(self) -> None:
        """A miss must not drag the view, or work a control."""
        self.is_pressing, player = True, self._player
        if player.editing:
            presses.press(player, DEMO_HAND, as_point(self.pixel))
        else:
            player.pointer.press(as_point(self.pixel), pushing=False, who=DEMO_HAND)
            if not isinstance(player.pointer.gestures[DEMO_HAND], Hold):
                player.pointer.cancel(DEMO_HAND)

    def _move(self, pixel: Floats) -> None:
        self.pixel = pixel
        self._player.pointer.move(as_point(pixel), DEMO_HAND)

    def _lift(self) -> None:
        self.is_pressing = False
        self._player.pointer.lift(DEMO_HAND)


def _over(seconds: float, step: Callable[[float], None]) -> Script:
    """Call `step` each frame with the share of `seconds` that has passed."""
    passed = 0.0
    while passed < seconds:
        passed += yield
        step(min(passed / seconds, 1))


def _eased(done: float) -> float:
    return done * done * (3 - 2 * done)
