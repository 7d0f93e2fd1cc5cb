"""Buttons with an icon and a name. An exhibit and the games in it all use these."""

import enum
import functools
import itertools

import pygame

from render import text
from render.text.line_breaks import Break, breaks
from render.theme import Rgb, Theme, accent_ink, ink_on, mixed
from render.ui.boxes import draw_box
from render.ui.icons import draw_button

_ICON = 0.9
"""The width that an icon takes, in heights of its button."""
_HEIGHT, _GAP, _NARROWEST, _WIDEST, _LOW = 2.8, 0.5, 8.5, 12, 30
"""In sizes of the type."""


class Emphasis(enum.Enum):
    PLAIN = enum.auto()
    CHOSEN = enum.auto()
    """It is switched on, or what it opens is open."""
    PRIMARY = enum.auto()
    """The one thing to press next."""


@functools.lru_cache(maxsize=12)
def inks_for(theme: Theme, emphasis: Emphasis) -> tuple[Rgb, Rgb, Rgb]:
    """The colours of the face, the rim and the words."""
    if emphasis is Emphasis.PRIMARY:
        return theme.accent, accent_ink(theme), ink_on(theme.accent, theme)
    if emphasis is Emphasis.CHOSEN:
        return theme.text, theme.text, theme.ground
    return theme.ground_edge, mixed(theme.line, theme.quiet_text, 0.3), theme.text


def size_to_fit(words: str, size: int, width: int) -> int:
    """The largest type up to `size` in which they are no wider than `width`, if any is."""
    while size > text.SMALLEST and (needed := text.width_of(words, size)) > width:
        size = text.points(min(size * width // needed, size - 1))
    return size


def unbroken(words: str, size: int, width: int) -> int:
    """The largest type up to `size` in which no word has to be split."""
    return size_to_fit(_longest_word(words), size, width)


@text.depends_on_fonts
@functools.lru_cache(maxsize=100)
def _longest_word(words: str) -> str:
    ends = [0, *sorted(at for at, kind in breaks(words).items() if kind <= Break.WORD), len(words)]
    pieces = (words[start:end].strip() for start, end in itertools.pairwise(ends))
    return max(pieces, key=lambda piece: text.width_of(piece, 2 * text.SMALLEST))


def pill_area(label: str, size: int) -> pygame.Rect:
    """For one that has an icon, and its name on one line."""
    height = round(_HEIGHT * size)
    return pygame.Rect(0, 0, text.width_of(label, size) + round((_ICON + 0.5) * height), height)


def pill_row(area: pygame.Rect, count: int, size: int) -> list[pygame.Rect]:
    """Along the foot of `area`, from left to right. A narrow area takes two rows, or if it is low
    too, one row of round buttons that have no room for names."""
    gap, width = round(_GAP * size), area.width - 2 * size
    is_narrow, is_low = width < count * _NARROWEST * size, area.height < _LOW * size
    across = -(-count // 2) if is_narrow and not is_low else count
    rows, step = -(-count // across), max(min(width // across, _WIDEST * size), gap + 1)
    height = max(min(round(_HEIGHT * size), area.height // (7 * rows)), 1)
    step = height + gap if is_narrow and is_low else step
    left = area.centerx - (across * step - gap) // 2
    top = area.bottom - rows * (height + gap) - gap // 2
    return [
        pygame.Rect(
            left + n % across * step, top + n // across * (height + gap), step - gap, height
        )
        for n in range(count)
    ]


def pill_lines(label: str, size: int, area: pygame.Rect, icon: str) -> tuple[tuple[str, ...], int]:
    """Its name, and the size of the type. A second line is used before smaller type."""
    room = max(round(area.width - (_ICON * bool(icon) + 0.35) * area.height), 1)
    most = 2 if area.height >= 2.1 * size else 1
    size = text.shrunk(label, unbroken(label, size, room), room, most)
    return text.balanced(label, size, room, most), size


def draw_pill(
    surface: pygame.Surface,
    theme: Theme,
    area: pygame.Rect,
    icon: str,
    label: str,
    size: int,
    emphasis: Emphasis = Emphasis.PLAIN,
    opacity: float = 1.0,
) -> None:
    """The icon is at its left end. One that points onwards is at its right end."""
    face, rim, ink = inks_for(theme, emphasis)
    height, radius = area.height, area.height / 2
    if not label or (icon and area.width <= height):
        draw_button(surface, icon, area.center, radius, (face, rim, ink), opacity)
        return
    draw_box(surface, area, radius, face, rim, max(0.05 * radius, 1), opacity)
    lines, size = pill_lines(label, size, area, icon)
    middle: float = area.centerx
    if icon:
        side = 1 if icon == "next" else -1
        centre = (area.centerx + side * (area.width / 2 - 0.55 * height), area.centery)
        draw_button(surface, icon, centre, 0.86 * radius, (face, face, ink), opacity)
        widest = max((text.width_of(line, size) for line in lines), default=0)
        middle -= side * max(_ICON * height + widest / 2 - area.width / 2, 0)
    for number, line in enumerate(lines):
        y = area.centery + (number - (len(lines) - 1) / 2) * 1.05 * size
        text.write(surface, line, size, ink, (middle, y), "center", opacity)
