"""The words and the bar that only this screen shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import pygame

from render import text
from render.theme import Rgb
from render.ui.boxes import draw_box
from render.ui.widgets import Menu, Style, Widget

_LARGEST, COLUMN, _CHOOSER = 3, 12, 11
"""In units of the type size."""


@dataclass
class Gap(Widget):
    """It doubles the space between two rows."""

    def height(self, style: Style, width: int) -> float:
        return 0


@dataclass
class Heading(Widget):
    words: str
    tone: str = "text"
    scale: float = 1.6

    def height(self, style: Style, width: int) -> float:
        return len(self._lines(style, width)) * 1.2 * self._size(style)

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        size, ink = self._size(style), getattr(style.theme, self.tone)
        for number, line in enumerate(self._lines(style, area.width)):
            place = (area.left, area.top + (number + 0.5) * 1.2 * size)
            text.write(surface, line, size, ink, place, "midleft")

    def _size(self, style: Style) -> int:
        return round(self.scale * style.size)

    def _lines(self, style: Style, width: int) -> tuple[str, ...]:
        return text.wrap(self.words, self._size(style), max(width, 2 * self._size(style)), 2)


@dataclass
class Result(Widget):
    """A label over a number that can be read from the back row, over its uncertainty."""

    label: str
    value: str
    uncertainty: str
    tone: str

    def least_width(self, style: Style) -> float:
        return COLUMN * style.size

    def height(self, style: Style, width: int) -> float:
        return (len(style.lines(self.label, width)) + 1) * style.line + 3.6 * style.size

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        theme, size, value = style.theme, style.size, style.decimals(self.value)
        label = area.move_to(height=len(style.lines(self.label, area.width)) * style.line)
        style.write(surface, self.label, theme.quiet_text, label, "midleft")
        large = text.shrunk(value, _LARGEST * size, max(area.width - size, size), least=0.4)
        place, ink = (area.left, label.bottom + 1.6 * size), getattr(theme, self.tone)
        text.write(surface, value, large, ink, place, "midleft")
        place = (area.left, label.bottom + 4.0 * size)
        text.write(surface, style.decimals(self.uncertainty), size, ink, place, "midleft")


@dataclass
class Fact(Widget):
    """A label over a few lines."""

    label: str
    lines: Sequence[str]
    tone: str
    least: float = 0
    """Its least width, in units of the type size."""

    def least_width(self, style: Style) -> float:
        widest = max(text.width_of(each, style.size) for each in (self.label, *self.lines))
        return max(widest + 0.5 * style.size, self.least * style.size)

    def height(self, style: Style, width: int) -> float:
        return sum(len(style.lines(each, width)) for each in (self.label, *self.lines)) * style.line

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        top = area.top
        for number, words in enumerate((self.label, *self.lines)):
            height = len(style.lines(words, area.width)) * style.line
            ink = getattr(style.theme, self.tone if number else "quiet_text")
            place = area.move_to(top=top, height=height)
            style.write(surface, style.decimals(words), ink, place, "midleft")
            top += height


@dataclass
class Swatch(Widget):
    """A ball, or without a colour the ghost's ring, and what it stands for."""

    label: str
    color: Rgb | None = None

    def least_width(self, style: Style) -> float:
        return text.width_of(self.label, style.size) + 2.6 * style.size

    def height(self, style: Style, width: int) -> float:
        return style.line

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        size, ink = style.size, style.theme.text
        centre, rim = (area.left + 0.55 * size, area.centery), 0 if self.color else 1 + size // 12
        pygame.draw.aacircle(surface, self.color or ink, centre, 0.5 * size, rim)
        text.write(surface, self.label, size, ink, (area.left + 1.5 * size, centre[1]), "midleft")


@dataclass
class Chooser(Menu):
    """A long heading from the file takes a second line, and not a row to itself."""

    def __post_init__(self) -> None:
        self.share = max(text.width_of(self.label, 20) / 20 + 2.2 - _CHOOSER, 1)

    def least_width(self, style: Style) -> float:
        return min(super().least_width(style), _CHOOSER * style.size)


@dataclass
class Bar(Widget):
    done: float

    def height(self, style: Style, width: int) -> float:
        return style.line

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        theme, track = style.theme, area.inflate(0, style.size // 2 - area.height)
        filled = track.move_to(width=max(self.done * track.width, track.height))
        for part, ink in ((track, theme.line), (filled, theme.accent)):
            draw_box(surface, part, track.height / 2, ink, ink)
