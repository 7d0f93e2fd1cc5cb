"""The museum's logo and name."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import pygame

from render import text
from render.picture import Picture
from render.theme import Theme
from render.ui.pills import unbroken

_WIDEST_LOGO = 0.5
"""Of the room, when a name shares it."""
_GAP, _LEADING = 0.25, 1.2


@dataclass(frozen=True)
class Brand:
    name: Mapping[str, str] = field(default_factory=dict)
    """By language."""
    logo: Picture | None = None

    def __bool__(self) -> bool:
        return bool(self.name or self.logo)

    def height_in(self, width: int, usual: float) -> int:
        """A logo that is too wide to have the name beside it needs a line more."""
        is_wide = self.name and self.logo and self.logo.aspect * usual > 1.2 * _WIDEST_LOGO * width
        return round(usual * (1.4 if is_wide and width < 8 * usual else 1)) * bool(self)


class _Arrangement(NamedTuple):
    logo: tuple[int, int]
    lines: tuple[str, ...]
    size: int
    is_stacked: bool


def draw_brand(
    surface: pygame.Surface,
    theme: Theme,
    name: str,
    logo: Picture | None,
    room: pygame.Rect,
    anchor: text.Anchor,
) -> pygame.Rect:
    """The logo and the name, as tall as `room` and at its `anchor`."""
    options = [_beside(name, logo, room)]
    if name and logo:
        options.append(_stacked(name, logo, room))
    (width, height), lines, size, is_stacked = max(options, key=lambda it: it.logo[1] * it.size)
    indent = 0 if is_stacked or not logo else width + round(_GAP * room.height) * bool(name)
    widest = max((text.width_of(line, size) for line in lines), default=0)
    area = pygame.Rect(0, 0, max(indent + widest, width), room.height)
    setattr(area, anchor, getattr(room, anchor))
    logo_y = name_y = float(area.centery)
    if is_stacked:
        logo_y -= (len(lines) * _LEADING + _GAP) * size / 2
        name_y += (height + _GAP * size) / 2
    if logo:
        image = logo.fitted(width, height)
        surface.blit(image, image.get_rect(midleft=(area.left, logo_y)))
    for row, line in enumerate(lines):
        y = name_y + (row - (len(lines) - 1) / 2) * _LEADING * size
        text.write(surface, line, size, theme.text, (area.left + indent, y), "midleft")
    return area


def _beside(name: str, logo: Picture | None, room: pygame.Rect) -> _Arrangement:
    box = _fitted(logo, room.width * (_WIDEST_LOGO if name else 1), room.height)
    width = max(room.width - (box[0] + round(_GAP * room.height)) * bool(logo), 1)
    size = unbroken(name, text.points(0.36 * room.height), width)
    size = text.shrunk(name, size, width, 2, 0.6)
    return _Arrangement(box, text.balanced(name, size, width, 2), size, False)


def _stacked(name: str, logo: Picture, room: pygame.Rect) -> _Arrangement:
    width = max(room.width, 1)
    size = text.shrunk(name, unbroken(name, text.points(0.26 * room.height), width), width)
    lines = text.balanced(name, size, width, 2)
    box = _fitted(logo, width, room.height - (len(lines) * _LEADING + _GAP) * size)
    return _Arrangement(box, lines, size, True)


def _fitted(logo: Picture | None, width: float, height: float) -> tuple[int, int]:
    if not logo:
        return 0, 1
    width = min(width, height * logo.aspect)
    return max(round(width), 1), max(math.ceil(width / logo.aspect), 1)
