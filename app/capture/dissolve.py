"""Fading one picture of a film into another."""

from fractions import Fraction

import pygame

from sim.arrays import smoothstep

DISSOLVE_SECONDS = Fraction("1.2")


def lay_over(surface: pygame.Surface, picture: pygame.Surface, share: Fraction) -> None:
    """Nothing of `picture` shows at a `share` of 0, and nothing else at 1."""
    if share > 0:
        picture.set_alpha(round(255 * smoothstep(min(float(share), 1.0))))
        surface.blit(picture, (0, 0))
