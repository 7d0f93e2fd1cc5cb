"""The museum's logo and name."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pygame

from render import text
from render.picture import Picture
from render.theme import Theme

_WIDEST_LOGO = 0.5
"""Of the room, when a name shares it."""


@dataclass(frozen=True)
class Brand:
    name: Mapping[str, str] = field(default_factory=dict)
    """By language."""
    logo: Picture | None = None

    def __bool__(self) -> bool:
        return bool(self.name or self.logo)


def draw_brand(
    surface: pygame.Surface,
    theme: Theme,
    name: str,
    logo: Picture | None,
    room: pygame.Rect,
    anchor: text.Anchor,
) -> pygame.Rect:
    """The logo with the name beside it, as tall as `room` and at its `anchor`."""
    image = logo and logo.fitted(room.width * (_WIDEST_LOGO if name else 1), room.height)
    indent = image.width + round(0.25 * room.height) * bool(name) if image else 0
    width = max(room.width - indent, 1)
    size = text.shrunk(name, text.points(0.36 * room.height), width, 2, 0.6)
    lines = text.balanced(name, size, width, 2)
    widest = max((text.width_of(line, size) for line in lines), default=0)
    area = pygame.Rect(0, 0, indent + widest, room.height)
    setattr(area, anchor, getattr(room, anchor))
    if image:
        surface.blit(image, image.get_rect(midleft=area.midleft))
    for row, line in enumerate(lines):
        y = area.centery + (row - (len(lines) - 1) / 2) * 1.2 * size
        text.write(surface, line, size, theme.text, (area.left + indent, y), "midleft")
    return area
