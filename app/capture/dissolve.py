"""Fading one picture into another."""

import math
from fractions import Fraction

import pygame

from render.raster.canvas import new_surface
from sim.arrays import smoothstep

DISSOLVE_SECONDS = Fraction("1.2")
_LONGEST_STEP = 0.05
"""Seconds. A slow frame must not turn a dissolve into a cut."""


def lay_over(surface: pygame.Surface, picture: pygame.Surface, share: Fraction | float) -> None:
    """Nothing of `picture` shows at a `share` of 0, and nothing else at 1."""
    if share > 0:
        picture.set_alpha(round(255 * smoothstep(min(float(share), 1.0))))
        surface.blit(picture, (0, 0))


class Dissolve:
    """A window's last picture, fading over those that follow it."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self._leaving, self._age = new_surface(size), math.inf

    @property
    def is_over(self) -> bool:
        return self._age == math.inf

    def progress(self, seconds: Fraction | float) -> float:
        """From 0 to 1."""
        return min(self._age / float(seconds), 1.0)

    def begin(self, picture: pygame.Surface) -> None:
        self._leaving.blit(picture, (0, 0))
        self._age = 0.0

    def update(self, elapsed: float) -> None:
        self._age += min(elapsed, _LONGEST_STEP)

    def draw(self, surface: pygame.Surface, seconds: Fraction | float = DISSOLVE_SECONDS) -> None:
        """Once it has lasted for `seconds` it stays over, even if given longer later."""
        if self._age >= float(seconds):
            self._age = math.inf
        lay_over(surface, self._leaving, 1 - self._age / float(seconds))
