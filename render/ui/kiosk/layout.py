"""Shares an exhibit's window between its label, its buttons and its stage."""

import pygame

from render import text
from render.ui.hud import unit_for
from render.ui.widgets import type_size

_LOW_REACH_WIDE, _LOW_REACH_TALL = 0.6, 0.5
"""The share of the window's height, from the bottom, that a seated visitor is asked to reach."""
_COLUMN, _BAND = 500, 400
"""In units: the label's width in a wide window, and its height in a tall one."""
MARGIN, GAP, ROW, PRIMARY_ROW = 40, 14, 72, 92
"""In units."""


class KioskLayout:
    """A wide window has the label over the buttons, to the left of the stage. A tall one has the
    label above the stage, and the buttons below. In low reach the label takes all that is above
    the `reach_line`.

    `stretch` enlarges the label, for an explanation that needs more room.
    """

    def __init__(
        self, size: tuple[int, int], scale: float, is_low: bool, stretch: float = 1.0
    ) -> None:
        self.size, self.scale, self.is_low, self.stretch = size, scale, is_low, stretch
        width, height = size
        self.is_wide = width >= height
        most = min(width / 1300, height / 860) if self.is_wide else min(width / 960, height / 1400)
        unit = self.unit = min(unit_for(size, 1), most)
        self.type_size = max(type_size(size, scale), text.points(27 * unit * scale))
        """No word is smaller."""
        self.margin = round(MARGIN * unit)
        share = _LOW_REACH_WIDE if self.is_wide else _LOW_REACH_TALL
        line = self.reach_line = round((1 - share) * height)
        self.tools_height = round((ROW + 2 * GAP) * unit + 1.6 * self.type_size)
        """Of the row of round buttons with their names."""
        rows = round((ROW + PRIMARY_ROW + 2 * GAP) * unit)
        if self.is_wide:
            self.column = min(round(_COLUMN * unit * scale**0.8), width // 2)
            left = self.column if is_low else min(round(stretch * self.column), 2 * width // 3)
            top = max(height - rows - self.tools_height - round(GAP * unit), line)
            self.controls = pygame.Rect(0, top, left, height - top)
            self.label = pygame.Rect((0, 0), (width, line) if is_low else (left, top))
            self.stage = pygame.Rect(left, line * is_low, width - left, height - line * is_low)
        else:
            self.column = width
            bottom = height - min(rows + self.margin, height // 4)
            top = line if is_low else min(round(stretch * _BAND * unit * scale), line)
            self.controls = pygame.Rect(0, bottom, width, height - bottom)
            self.label = pygame.Rect(0, 0, width, top)
            self.stage = pygame.Rect(0, top, width, bottom - top)

    @property
    def touchable(self) -> pygame.Rect:
        top = self.reach_line * self.is_low
        return pygame.Rect(0, top, self.size[0], self.size[1] - top)

    @property
    def stage_scale(self) -> float:
        """Screens size their type by the room that they get. This keeps it to the window's."""
        return self.scale * min(self.size) / max(min(self.stage.size), 1)
