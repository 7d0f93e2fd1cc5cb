"""Keeps the labels in a picture off each other."""

import itertools
import math

import pygame

_SHIFTS = sorted(itertools.product(range(-12, 13), repeat=2), key=lambda each: math.hypot(*each))
"""In halves of a label's height, from the nearest."""


class Spacing:
    """Labels that are placed first keep their places."""

    def __init__(self, area: pygame.Rect, taken: list[pygame.Rect]) -> None:
        self.area, self.taken = area, taken

    def exactly(self, box: pygame.Rect) -> bool:
        """Take that place, if it is free and in view."""
        is_free = self.area.contains(box) and box.collidelist(self.taken) < 0
        self.taken += [box] * is_free
        return is_free

    def near(self, box: pygame.Rect) -> pygame.Rect | None:
        """Take the nearest free place, if there is one near."""
        box, step = box.clamp(self.area), box.height / 2
        moved = (box.move(right * step, down * step) for right, down in _SHIFTS)
        return next(filter(self.exactly, moved), None)
