"""How large a screen's controls are."""

import pygame

from render.theme import Theme
from render.ui.hud import unit_for


def control_unit(area: pygame.Rect, theme: Theme) -> float:
    """An exhibit that offers only a part of its window raises the theme's scale to make up for it.
    The controls are then as large as in the whole window."""
    side = theme.scale * min(area.size)
    return unit_for((side, side), 1)
