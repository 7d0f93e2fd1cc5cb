"""The dialog's picture."""

import pygame

from app.screens.saving.layout import Layout, Part, Role
from app.screens.saving.name import Name
from render import text
from render.theme import Theme
from render.ui.boxes import draw_box


def lines_of(part: Part, size: int) -> tuple[tuple[str, ...], int, pygame.Rect]:
    """Its words as they are set, the size of their type, and the room that they have."""
    room = part.area.inflate(-size // 2 * bool(part.act), 0)
    if part.role is Role.CHOICE:  # after its dot
        room.update(room.left + 1.8 * size, room.top, room.width - 1.8 * size, room.height)
    size = round(1.4 * size) if part.role is Role.HEADING else size
    most = max((room.height + 1) // text.line_height(size), 1)
    return text.wrap(part.words, size, max(room.width, 1), most), size, room


def draw_dialog(
    surface: pygame.Surface,
    theme: Theme,
    layout: Layout,
    name: Name,
    prompt: str,
    lit: Part | None,
) -> None:
    """`prompt` stands before the name, and the pointer is on the part that is `lit`."""
    size = layout.size
    draw_box(surface, layout.panel, size, theme.panel, theme.line, size / 16)
    for part in layout.parts:
        if part.act:
            is_primary = part.role is Role.PRIMARY
            fill = theme.accent if is_primary else theme.ground
            edge = theme.accent if is_primary or part.is_on else theme.line
            edge = theme.text if part is lit and not part.is_on else edge
            draw_box(surface, part.area, size / 2, fill, edge, size / (9 if part.is_on else 16))
        if part.role is Role.CHOICE:
            dot = pygame.Rect(0, 0, size, size)
            dot.center = (part.area.left + round(1.1 * size), part.area.centery)
            ink = theme.accent if part.is_on else theme.quiet_text
            draw_box(surface, dot, size, ink if part.is_on else None, ink, size / 12)
        if part.role is Role.NAME:
            _write_name(surface, theme, part.area.inflate(-1.2 * size, 0), name, prompt, size)
        else:
            _write(surface, theme, part, size)


def _write(surface: pygame.Surface, theme: Theme, part: Part, size: int) -> None:
    lines, size, room = lines_of(part, size)
    ink = {Role.NOTE: theme.quiet_text, Role.PRIMARY: theme.ground}.get(part.role, theme.text)
    for number, line in enumerate(lines):
        y = room.centery + (number - (len(lines) - 1) / 2) * text.line_height(size)
        if part.role in (Role.BUTTON, Role.PRIMARY):
            text.write(surface, line, size, ink, (room.centerx, y), "center")
        else:
            text.write(surface, line, size, ink, (room.left, y), "midleft")


def _write_name(
    surface: pygame.Surface, theme: Theme, room: pygame.Rect, name: Name, prompt: str, size: int
) -> None:
    """A long name slides left, to keep the caret in sight."""
    left = text.write(surface, prompt, size, theme.quiet_text, room.midleft, "midleft").right + size
    field = pygame.Rect(left, room.top, room.right - left, room.height)
    size, pen = round(1.2 * size), max(size // 10, 1)
    caret = 0 if name.is_selected else text.width_of(name.text[: name.caret], size)
    x = left - max(caret + pen - field.width, 0)
    band = pygame.Rect(x + caret, 0, pen, text.line_height(size))
    band.centery, clip = room.centery, surface.get_clip()
    surface.set_clip(field)
    if name.is_selected and name.text:
        band.width = text.width_of(name.text, size)
        surface.fill(pygame.Color(theme.ground).lerp(theme.accent, 0.3), band)
    else:
        surface.fill(theme.accent, band)
    text.write(surface, name.text, size, theme.text, (x, room.centery), "midleft")
    surface.set_clip(clip)
