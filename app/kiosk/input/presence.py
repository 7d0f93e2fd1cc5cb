"""Whether somebody is there. A stuck key or a trembling touch is nobody."""

import math
from collections.abc import Hashable

import pygame

from sim.arrays import Point

_TREMOR = 0.012
"""A share of the window's shorter side."""
_STICK_TREMOR = 0.25
"""A share of a stick's travel."""
_REMEMBERED = 32


class Presence:
    def __init__(self) -> None:
        self._places: dict[Hashable, Point] = {}

    def is_shown_by(self, event: pygame.Event, size: tuple[int, int]) -> bool:
        """For pointers and sticks. `Buttons` knows a new press from a repeat."""
        match event.type:
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEWHEEL:
                return True
            case pygame.MOUSEMOTION:
                # A window that opens under a resting mouse is told of it, too.
                self._places.setdefault(None, event.pos)
                return self._has_moved(None, event.pos, _TREMOR * min(size))
            case pygame.FINGERDOWN | pygame.FINGERMOTION:
                pixel = (event.x * size[0], event.y * size[1])
                return self._has_moved(
                    (event.touch_id, event.finger_id), pixel, _TREMOR * min(size)
                )
            case pygame.JOYAXISMOTION:
                who = ("axis", event.instance_id, event.axis)
                self._places.setdefault(who, (event.value, 0))  # it need not rest at 0
                return self._has_moved(who, (event.value, 0), _STICK_TREMOR)
            case pygame.FINGERUP:
                self._places.pop((event.touch_id, event.finger_id), None)
        return False

    def _has_moved(self, who: Hashable, pixel: Point, tremor: float) -> bool:
        last = self._places.pop(who, None)
        has_moved = last is None or math.dist(last, pixel) > tremor
        self._places[who] = last if last and not has_moved else pixel
        if len(self._places) > _REMEMBERED:
            del self._places[next(iter(self._places))]
        return has_moved
