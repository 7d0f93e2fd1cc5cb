"""What shows where the steered hand will take hold, and which way it will throw."""

import pygame

from render.theme import Theme
from sim.arrays import Point

_LONGEST_ARROW, _SHORTEST_ARROW, _ARROW_GAP, _DOT_GAP = 280, 60, 36, 20
"""In units."""


def draw_reach(surface: pygame.Surface, theme: Theme, tip: Point, goal: Point, unit: float) -> None:
    """Dots from the fingertip towards `goal`, which stop short of it."""
    start, way = pygame.Vector2(tip), pygame.Vector2(goal) - tip
    gap, length = max(_DOT_GAP * unit, 6), way.length()
    for dot in range(1, min(int(length / gap) - 1, 200)):
        place = start + way * (dot * gap / length)
        pygame.draw.aacircle(surface, theme.quiet_text, place, max(2.2 * unit, 1.2))


def draw_aim(surface: pygame.Surface, theme: Theme, tip: Point, aim: complex, unit: float) -> None:
    """An arrow of dots that swell towards its head. `aim` has a length of up to 1."""
    if abs(aim) < 1e-3:
        return
    heading, start = aim / abs(aim), complex(*tip)

    def at(along: float, across: float = 0) -> Point:
        place = start + heading * complex(_ARROW_GAP + along, across) * unit
        return place.real, place.imag

    # Near an edge it is drawn to a smaller scale, so that its head stays in sight.
    longest = _LONGEST_ARROW
    while longest > _SHORTEST_ARROW and not surface.get_rect().collidepoint(at(longest + 40)):
        longest -= 4
    length = longest * abs(aim)
    for back in range(_DOT_GAP, int(length), _DOT_GAP + 4):
        radius = 3 + 6 * (length - back) / longest
        pygame.draw.aacircle(surface, theme.accent, at(length - back), max(radius * unit, 1.2))
    head = [at(length - 4, -20), at(length + 32), at(length - 4, 20)]
    pygame.draw.polygon(surface, theme.accent, head)
    pygame.draw.aalines(surface, theme.accent, True, head)
