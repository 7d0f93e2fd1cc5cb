"""How a screen helps the steered hand, which is clumsier than a finger."""

from dataclasses import dataclass

import pygame

from sim.arrays import Point

HAND = "steered hand"
"""Who its presses are from."""
_EDGE = 0.25


@dataclass(frozen=True)
class Launch:
    """Where a throw takes hold, and what it is like if nobody aims it."""

    pixel: Point
    heading: complex = 1
    """Right is real, and down is imaginary."""
    speed: float = 2.5
    """Of the hardest throw, in pictures (the window's shorter side) a second."""
    stroke: float = 0.2
    """How far the hand moves before it lets go, in pictures."""


class Guide:
    """This one gives no help: the hand presses and throws just where it is."""

    def snap(self, pixel: Point) -> Point:
        """Where a press lands when the hand is at `pixel`. The hand jumps there."""
        return pixel

    def launch(self, pixel: Point) -> Launch | None:
        """None if there is nothing to throw."""
        return Launch(self.snap(pixel))

    def held(self) -> Point | None:
        """Where the thing is that the hand holds, if the hand should stay near it."""
        return None

    def scroll(self, pixel: Point, down: float) -> bool:
        """Says whether a page has scrolled, in place of the hand's moving `down` pixels."""
        return False


def is_leaving(area: pygame.Rect, pixel: Point, down: float) -> bool:
    """Whether the hand is near the top or the bottom of `area`, and on its way out."""
    off_centre = (pixel[1] - area.centery) / max(area.height, 1)
    return area.collidepoint(pixel) and off_centre * down > 0 and abs(off_centre) > 0.5 - _EDGE
