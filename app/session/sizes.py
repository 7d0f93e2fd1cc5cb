"""How large a screen's controls are."""

import pygame

from app.session.session import Session
from render.ui.hud import unit_for


def control_unit(session: Session, area: pygame.Rect) -> float:
    """An exhibit may offer only a low strip of its display, and fingers are no smaller there."""
    height = max(area.height, 9 / 16 * area.width * session.rules.is_locked)
    return unit_for((area.width, height), session.theme.scale)
