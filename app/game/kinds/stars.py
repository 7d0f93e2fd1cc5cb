"""One throw, and the tip must sweep up every star."""

from typing import Self

import numpy as np

from app.game.obstacles import Obstacles, gaps, sweep
from app.game.round import Event, Pen
from app.game.throwing import Throwing
from render.theme import linear
from render.world import props
from render.world.figures import bob_room
from sim.arrays import Floats, places
from sim.core.figure import Bounds
from sim.integrate.stride import previewed

_AIM_SPAN = 1 / 40
"""Seconds between the dots that show the coming path."""
_FOLLOW_THROUGH = 0.25
"""Seconds after the last star in which a spike still counts, so that brute force does not win."""


class Stars(Throwing):
    def _set_up(self, previous: Self | None) -> None:
        super()._set_up(previous)
        self._stars, self._obstacles = self.level.places("stars"), Obstacles(self.level)
        self._is_left = np.ones(len(self._stars), np.bool_)
        self._radius, self._size = bob_room(self.model.skeleton), self.level.number("size")
        self.path: list[Floats] = []
        """The tip at each beat of the flight."""
        self._last_start: Floats | None = None
        """Where the try before this one was let go."""
        if previous:
            self._last_start = previous.path[0] if previous.path else previous._last_start
        self._aim = np.zeros((0, 2))

    def _extent(self) -> Bounds:
        stars, hand = self._stars, [row[1:] for row in self.level.values["hand"] if len(row) > 1]
        others = (stars - self._size, stars + self._size, self._obstacles.corners)
        return self._around(*others, np.reshape(hand, (-1, 2)), above=0.4)

    def update(self, elapsed: float) -> None:
        self._aim = self._aim[:0]
        if self.is_held and (count := round(self.level.number("aim") / _AIM_SPAN)):
            states = previewed(self.model, self.pendulum.states, _AIM_SPAN, count)[:, 0]
            self._aim = places(self.model.motion(states))[:, -1]

    def _let_go(self) -> None:
        self.path.append(self.tip)

    def _fly(self) -> None:
        self.score = self.flight if self._is_left.any() else self.score
        self.path.append(self.tip)
        path = sweep(self.path[-2], self.path[-1], self._size / 4)
        is_touched = self._is_left & (gaps(path, self._stars) < self._radius + self._size)
        self.events += [Event("gain", place) for place in self._stars[is_touched]]
        self._is_left &= ~is_touched
        if self._obstacles.touch(path, self._radius):
            self.events.append(Event("crash", self.tip))
            self.end(False)
        elif self.flight > self.score + _FOLLOW_THROUGH:
            self.end(True)

    def draw(self, pen: Pen) -> None:
        canvas, camera, theme = pen.canvas, pen.camera, pen.theme
        self._obstacles.draw(pen)
        if self._last_start is not None and not self.is_thrown:
            props.draw_cross(canvas, theme, camera.to_pixels(self._last_start), pen.unit)
        centres, radius = camera.to_pixels(self._stars), self._size * camera.scale
        sway = 0.16 * np.sin(1.7 * pen.clock + 2.4 * np.arange(len(centres)))
        left = self._is_left
        props.draw_empty_stars(canvas, theme, centres[~left], 0.6 * radius)
        props.draw_stars(canvas, theme, centres[left], radius, sway[left])
        props.draw_aim(canvas, theme, camera.to_pixels(self._aim), pen.unit)
        super().draw(pen)
        if self.model.equations.count > 1:  # only the tip counts
            tip, gold = camera.to_pixels(self.drawn_points[-1]), linear(theme.palette["gold"])
            props.draw_choice(canvas, theme, tip, self._radius * camera.scale, gold, pen.unit)
        self._draw_grip(pen, self._radius * camera.scale)
