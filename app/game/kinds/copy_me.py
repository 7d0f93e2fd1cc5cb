"""Repeat your own throw. The first plays again beside the second, until the two part."""

import math
from dataclasses import replace
from typing import Self

import numpy as np

from app.game.finger import BEAT, Driver, Finger, moving
from app.game.round import BeatingScene, Event, Pen
from app.game.throwing import Throwing
from render.world import props
from render.world.figures import bob_room
from sim.arrays import Floats, angle_of, direction, places
from sim.core.figure import Bounds
from sim.runtime.commands import Stop

_WATCH = 1.4
"""Seconds for which the first throw plays alone."""


class CopyMe(Throwing):
    def _set_up(self, previous: Self | None) -> None:
        super()._set_up(previous)
        self._line = float(self.model.pivot[1]) + self.level.number("height")
        self._was_too_low = False
        self._first: Floats | None = None
        """The state in which the first throw was let go."""

    @property
    def _has_twin(self) -> bool:
        return len(self.live.simulation.pendulums) > 1

    @property
    def wants_press(self) -> bool:
        return self.stars is None and not (self.is_thrown and self._has_twin)

    def _extent(self) -> Bounds:
        return self._around(np.array([[self.model.pivot[0], self._line]]))

    def _show_how(self) -> Driver:
        reach = self.model.skeleton.reach
        angle = math.acos(np.clip(-self.level.number("height") / reach - 0.25, -0.98, 0.9))
        first, second = self._lifting(0, angle), self._lifting(2.2 + _WATCH, 1.002 * angle)
        return moving(*first, (1.5, None), *second, (3.7 + _WATCH, None))

    def _play(self, finger: Finger) -> None:
        if self._first is not None and not self._has_twin and (finger or self.flight >= _WATCH):
            self._bring_twin(self._first)
        else:
            super()._play(finger)

    def _targets(self, finger: Floats) -> dict[int, Floats]:
        """It is held straight. Otherwise an elbow could bend either way under the same finger."""
        pivot = self.model.pivot
        way = direction(angle_of(finger - pivot))
        hanging = places(self.model.motion(self.model.at_rest()))[1:]
        return {mass: pivot + math.dist(at, pivot) * way for mass, at in enumerate(hanging, 1)}

    def _bring_twin(self, state: Floats) -> None:
        """It waits where the first throw was let go."""
        scene, own = self.live.scene, self.level.entry
        self.live = BeatingScene(
            replace(scene, entries=(replace(own, color="blue"), own)), self._beat
        )
        self.live.place(0, state)
        self._put_back()
        self.is_thrown, self.flight, self.live.show_trails = False, 0.0, False

    def _put_back(self) -> None:
        super()._put_back()
        if self._has_twin:
            self.live.send(Stop(self.live.simulation.tick, 0, "waiting"))

    def _let_go(self) -> None:
        if self.tip[1] < self._line:  # a small swing is not chaotic, and would be too easy
            self.events.append(Event("crash", self.tip))
            self._was_too_low = True
            self.end(False)
        elif not self._has_twin:
            self._first = self.pendulum.states[0]
            self.events.append(Event("gain", self.tip))

    def _fly(self) -> None:
        if not self._has_twin:
            return
        twin = places(self.live.simulation.pendulums[0].motion(0))[-1]
        before, self.score = self.stars_for(self.score), self.score + BEAT
        if self.stars_for(self.score) > before:
            self.events.append(Event("gain", self.tip))
        has_parted = math.dist(twin, self.tip) > self.level.number("size")
        if has_parted or self.score >= self.level.number("seconds") - 1e-9:
            self.end(True)

    def draw(self, pen: Pen) -> None:
        canvas, camera, theme, frame = pen.canvas, pen.camera, pen.theme, self.frame
        bob = bob_room(self.model.skeleton) * camera.scale
        if not self.is_thrown or self._was_too_low:
            ends = camera.to_pixels(np.array([[frame.left, self._line], [frame.right, self._line]]))
            hue = "pink" if self._was_too_low else "green" if self.tip[1] >= self._line else None
            props.draw_threshold(canvas, theme, ends, hue, pen.unit)
        super().draw(pen)
        self._draw_grip(pen, bob)
        if self._has_twin:  # a mark to aim at, and then the circle to stay within
            twin = camera.to_pixels(self.live.figures()[0].points[0, -1])
            radius = self.level.number("size") * camera.scale if self.is_thrown else 1.7 * bob
            color = self.live.colors(theme)[0][0]
            props.draw_choice(canvas, theme, twin, radius, color, pen.unit)
