"""Finds pinches among the touches on a Mac's trackpad.

SDL's Cocoa driver has no pinch event. It reports each finger's place on the pad, if
SDL_TRACKPAD_IS_TOUCH_ONLY is set before video starts, and it never reports a touch screen's.
"""

import math
from collections.abc import Hashable

import pygame

from sim.arrays import Point

_ASPECT = 1.6
"""A pad's width over its height. SDL gives places as shares of each."""
_SLOP = 0.06
"""Of the pad's height: two fingers move this far before they are known to pinch or to scroll."""


class Trackpad:
    def __init__(self) -> None:
        self._fingers: dict[Hashable, Point] = {}
        self._first: list[Point] = []
        self._is_pinch: bool | None = None

    def forget(self) -> None:
        self._fingers, self._first, self._is_pinch = {}, [], None

    def zoom_by(self, event: pygame.Event) -> float:
        """The factor that a finger's event adds to a pinch; 1 if there is none."""
        before, who = list(self._fingers.values()), (event.touch_id, event.finger_id)
        if event.type == pygame.FINGERUP:
            self._fingers.pop(who, None)
        else:
            self._fingers[who] = (_ASPECT * event.x, event.y)
        now = list(self._fingers.values())
        if not len(now) == len(before) == 2:
            self._first, self._is_pinch = now, None
            return 1.0
        if self._is_pinch is None:
            spread = abs(math.dist(*now) - math.dist(*self._first))
            travel = min(map(math.dist, now, self._first))
            # Each finger has its own event, so a scroll spreads them too, by one event's worth.
            if spread > _SLOP + travel:
                self._is_pinch = True
            elif travel > _SLOP > spread:
                self._is_pinch = False
        if not self._is_pinch:
            return 1.0
        return max(math.dist(*now), _SLOP) / max(math.dist(*before), _SLOP)
