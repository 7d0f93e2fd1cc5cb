"""Tells fingers from the mouse events that a system makes out of them."""

import math
from collections.abc import Hashable

import pygame

from sim.arrays import Point

_ECHO_SECONDS = 0.35
_ECHO_SHARE = 0.03
"""Of the window's shorter side. A press this near another, and this soon after, is the same one."""
_MADE_FROM_THE_MOUSE = -1


def finger_of(event: pygame.Event) -> Hashable | None:
    return None if event.touch_id == _MADE_FROM_THE_MOUSE else (event.touch_id, event.finger_id)


class Echoes:
    """The `touch` flag is not always set, and either kind of event may come first."""

    def __init__(self) -> None:
        self._touches: list[tuple[float, Point]] = []
        self._click: tuple[float, Point] | None = None

    def note_touch(self, now: float, pixel: Point) -> None:
        self._touches = [*self._touches[-40:], (now, pixel)]

    def note_click(self, now: float, pixel: Point) -> None:
        self._click = (now, pixel)

    def repeats_a_touch(self, now: float, pixel: Point, side: float) -> bool:
        return any(_is_same(touch, now, pixel, side) for touch in self._touches)

    def repeats_the_click(self, now: float, pixel: Point, side: float) -> bool:
        return self._click is not None and _is_same(self._click, now, pixel, side)


def _is_same(earlier: tuple[float, Point], now: float, pixel: Point, side: float) -> bool:
    return now - earlier[0] < _ECHO_SECONDS and math.dist(earlier[1], pixel) < _ECHO_SHARE * side
