"""The panel that lists the controls. It takes one side of the window, and the scene the rest."""

import itertools
import math
from collections.abc import Sequence

import pygame

from render import text
from render.raster.canvas import new_surface
from render.theme import Theme
from render.ui.boxes import draw_box
from render.ui.hud import unit_for

_ROW, _PAD, _HEAD = 1.85, 1.5, 4.2
"""In units of the type size."""
Row = tuple[str | tuple[str, ...], str]
"""A gesture or some key caps, and the effect. A heading has no effect."""


class HelpPanel:
    def __init__(
        self, window: tuple[int, int], theme: Theme, title: str, rows: Sequence[Row]
    ) -> None:
        self.window, self.theme = window, theme
        self._rows = list(rows)
        width, height = window
        at_side, columns, size = self._arrangement()
        needs = self._extent(columns, size)
        if at_side:
            self.area = pygame.Rect(0, 0, min(needs[0], width), height).move_to(right=width)
            self.rest = pygame.Rect(0, 0, max(self.area.left, 1), height)
        else:
            self.area = pygame.Rect(0, 0, width, min(needs[1], height)).move_to(bottom=height)
            self.rest = pygame.Rect(0, 0, width, max(self.area.top, 1))
        self._image = self._drawn(title, columns, size)

    def draw(self, surface: pygame.Surface) -> None:
        surface.blit(self._image, self.area)

    def _arrangement(self) -> tuple[bool, int, int]:
        """Side or bottom, columns and type size: the largest type that leaves half the window."""
        width, height = self.window
        sizes = range(
            text.points(22 * unit_for(self.window, self.theme.scale)), text.SMALLEST - 1, -1
        )
        sides = (width >= height, width < height)
        for share, at_side, size, columns in itertools.product(
            (0.5, 0.7, 1), sides, sizes, (1, 2, 3)
        ):
            needs = self._extent(columns, size)
            most = (share * width, height) if at_side else (width, share * height)
            if needs[0] <= most[0] and needs[1] <= most[1]:
                return at_side, columns, size
        return True, 1, text.SMALLEST

    def _cap_width(self, cap: str, size: int) -> int:
        return max(text.width_of(cap, size) + round(0.9 * size), round(1.55 * size))

    def _widths(self, rows: Sequence[Row], size: int) -> tuple[int, int]:
        def input_width(given: str | tuple[str, ...]) -> int:
            if isinstance(given, str):
                return text.width_of(given, size)
            return sum(self._cap_width(cap, size) + size // 3 for cap in given)

        return (
            max(input_width(given) for given, effect in rows if effect) + size,
            max(text.width_of(effect, size) for _, effect in rows) + round(_PAD * size),
        )

    def _split(self, columns: int) -> list[list[Row]]:
        count = math.ceil(len(self._rows) / columns)
        return [self._rows[first : first + count] for first in range(0, len(self._rows), count)]

    def _extent(self, columns: int, size: int) -> tuple[int, int]:
        parts = self._split(columns)
        width = _PAD * size + sum(sum(self._widths(part, size)) for part in parts)
        return round(width), round((_HEAD + _ROW * len(parts[0]) + 0.6) * size)

    def _drawn(self, title: str, columns: int, size: int) -> pygame.Surface:
        theme, image = self.theme, new_surface(self.area.size)
        image.fill(theme.panel)
        image.fill(
            theme.line,
            (0, 0, 1, self.area.height) if self.area.left else (0, 0, self.area.width, 1),
        )
        needs = self._extent(columns, size)
        left = _PAD * size + max(self.area.width - needs[0], 0) / 2
        top = min(max(self.area.height - needs[1], 0) / 2, size)
        text.write(image, title, round(1.6 * size), theme.text, (left, top + 1.1 * size))
        for part in self._split(columns):
            inputs, effects = self._widths(part, size)
            for number, (given, effect) in enumerate(part):
                y = top + (_HEAD + _ROW * (number + 0.4)) * size
                text.write(image, effect, size, theme.quiet_text, (left + inputs, y), "midleft")
                if isinstance(given, str):
                    ink = theme.text if effect else theme.accent
                    text.write(image, given, size, ink, (left, y), "midleft")
                    continue
                x = left
                for cap in given:
                    box = pygame.Rect(x, y - 0.76 * size, self._cap_width(cap, size), 1.55 * size)
                    draw_box(image, box, 0.3 * size, theme.ground, theme.line, size / 16)
                    text.write(image, cap, size, theme.text, box.center, "center")
                    x = box.right + size // 3
            left += inputs + effects
        return image
