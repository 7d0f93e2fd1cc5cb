"""A thing to press."""

import math
from dataclasses import dataclass

import pygame

from app.drafts.draft import LinkId
from sim.arrays import Point


@dataclass(frozen=True)
class Knob:
    """It is round, unless it has a `cell`."""

    name: str
    centre: Point
    radius: float
    at: LinkId = LinkId(0, 0)  # noqa: RUF009 (a named tuple is immutable)
    anchor: Point = (0.0, 0.0)
    """The place on the pendulum that it belongs to."""
    cell: pygame.FRect | None = None
    """A button's share of the toolbar, all of which takes a press."""

    def holds(self, pixel: Point) -> bool:
        if self.cell:
            return self.cell.collidepoint(pixel)
        return math.dist(pixel, self.centre) <= 1.2 * self.radius
