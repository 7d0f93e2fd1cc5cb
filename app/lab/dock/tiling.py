"""Shares the window between the scene, the panel and the displays, so that none is hidden."""

import enum
from collections.abc import Callable, Sequence

import pygame

SCENE, PANEL, TIMELINE = "scene", "panel", "timeline"
_PANEL_WIDTH = 21.5
_GOOD_DISPLAY = (26, 17)
"""These are in units of the type size."""
_LONE_WIDE, _LONE_TALL = 0.68, 0.75
"""Shares of an exhibit's stage that come to half of its window."""


class Size(enum.Enum):
    HALF = enum.auto()
    FULL = enum.auto()


def tiled(
    whole: pygame.Rect,
    unit: int,
    names: Sequence[str],
    large: tuple[str, Size] | None,
    needed: Callable[[str, int], int],
    is_public: bool = False,
) -> dict[str, pygame.Rect]:
    """A place for the scene, and for each of `names` that shows. `needed` gives the height that
    the panel or the timeline needs at some width.

    Behind a display that fills the window, the scene keeps the place that it would otherwise have.
    In public a lone display is what the scene is about, so it gets most of the room.
    """
    areas, rest = {}, whole.copy()
    if is_public and len(names) == 1 and names[0] not in (PANEL, TIMELINE):
        is_wide = rest.width >= rest.height
        areas[names[0]] = _cut(rest, _LONE_WIDE if is_wide else _LONE_TALL, is_wide)
    elif large and large[0] in names:
        areas[large[0]] = _cut(rest, 0.5, rest.width >= rest.height)
    if PANEL in names and rest.width >= 1.2 * rest.height:
        areas[PANEL] = _cut(rest, min(_PANEL_WIDTH * unit / rest.width, 0.56), True)
    elif PANEL in names:
        share = min(max(0.26, needed(PANEL, rest.width) / rest.height), 0.52)
        areas[PANEL] = _cut(rest, share, False)
    if TIMELINE in names:
        areas[TIMELINE] = _cut(rest, min(needed(TIMELINE, rest.width) / rest.height, 0.4), False)
    if displays := [name for name in names if name not in areas]:
        beside = rest.width > 1.45 * rest.height
        is_stacked = not beside and len(displays) * 0.8 * _GOOD_DISPLAY[0] * unit > rest.width
        share = 0.68 if is_stacked and len(displays) > 1 else 0.52
        cells = _grid(_cut(rest, share, beside), len(displays))
        areas |= dict(zip(displays, cells, strict=True))
    if large and large[0] in names and large[1] is Size.FULL:
        areas = {large[0]: whole.copy()}
    return {SCENE: rest, **areas}


def _cut(area: pygame.Rect, share: float, from_right: bool) -> pygame.Rect:
    """Takes a piece off the right of `area`, or off its foot."""
    whole = area.copy()
    if from_right:
        area.width -= round(share * area.width)
        return pygame.Rect(area.topright, (whole.width - area.width, whole.height))
    area.height -= round(share * area.height)
    return pygame.Rect(area.bottomleft, (whole.width, whole.height - area.height))


def _grid(area: pygame.Rect, count: int) -> list[pygame.Rect]:
    def merit(rows: int) -> float:
        return min(
            area.width / -(-count // rows) / _GOOD_DISPLAY[0], area.height / rows / _GOOD_DISPLAY[1]
        )

    rows, rest, cells = max(range(1, count + 1), key=merit), area.copy(), list[pygame.Rect]()
    for row in range(rows, 0, -1):
        band = _cut(rest, 1 / row, False)
        cells += [_cut(band, 1 / n, True) for n in range((count - len(cells)) // row, 0, -1)]
    return cells[::-1]
