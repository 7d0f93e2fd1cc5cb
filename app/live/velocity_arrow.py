"""The arrow for a starting velocity, shortened where need be to keep its ring in view."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pygame

from sim.arrays import Floats

_LEAST_PULL = 40
"""In units. A shortened arrow keeps this much, so that a drag can still set a speed finely."""
_EDGE = 24
"""In units: from the ring's centre to the edge of the view."""


@dataclass(frozen=True)
class ArrowScale:
    slack: float
    """The arrow's length at rest, in pixels."""
    pixels_each: float
    """What each metre a second adds."""

    def speed_of(self, length: float) -> float:
        return max(length - self.slack, 0) / self.pixels_each


@dataclass(frozen=True, eq=False)
class Arrow:
    """In pixels."""

    mass: Floats
    reach: Floats
    """From the mass to where the ring belongs."""
    ring: Floats
    """Where it is drawn, which differs only for a mass at or beyond the edge of the view."""
    speed: float
    scale: ArrowScale

    @classmethod
    def fitted(
        cls,
        mass: Floats,
        heading: Floats,
        speed: float,
        scale: ArrowScale,
        view: pygame.FRect,
        unit: float,
    ) -> "Arrow":
        inner = view.inflate(*[-min(2 * _EDGE * unit, *view.size)] * 2)
        least, most = np.array(inner.topleft), np.array(inner.bottomright)
        gaps = np.where(heading > 0, most, least) - mass
        room = min(
            (gap / way for gap, way in zip(gaps, heading, strict=True) if abs(way) > 1e-9),
            default=math.inf,
        )
        pull, longest = speed * scale.pixels_each, max(room - scale.slack, _LEAST_PULL * unit)
        if pull > longest:
            pull, scale = longest, replace(scale, pixels_each=longest / speed)
        reach = (scale.slack + pull) * heading
        return cls(mass, reach, (mass + reach).clip(least, most), speed, scale)
