"""The lab's controls. They are rebuilt every frame from what they show, and keep no state."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import pygame

from render import text
from render.theme import Rgb, Theme
from render.ui.boxes import draw_box


@dataclass(frozen=True)
class Style:
    theme: Theme
    size: int
    decimals: Callable[[str], str] = str
    """Gives a number the language's decimal mark."""


@dataclass(kw_only=True)
class Widget:
    key: str = ""
    """Names a control that can be pressed or focused; what only shows something has none."""
    share: float = 1.0
    """Of its row's width."""

    def height(self, style: Style, width: int) -> float:
        return 1.8 * style.size

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        raise NotImplementedError

    def tap(self, across: float) -> None:
        """A click or a tap, at a share of the width; Enter is a tap on the right."""

    def adjust(self, steps: int) -> bool:
        """Left or right on the keyboard. False if that means nothing here."""
        return False


@dataclass
class Button(Widget):
    label: str
    action: Callable[[], object]
    lit: bool = False

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        theme = style.theme
        fill, edge = (theme.accent, theme.accent) if self.lit else (theme.ground, theme.line)
        draw_box(surface, area, 0.35 * style.size, fill, edge, style.size / 16)
        label = text.fitted(self.label, style.size, area.width - 0.4 * style.size)
        text.write(surface, *label, theme.ground if self.lit else theme.text, area.center, "center")

    def tap(self, across: float) -> None:
        self.action()


@dataclass
class Choice(Widget):
    """Steps through a list: back on its left third, and onwards elsewhere."""

    label: str
    step: Callable[[int], object]

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        theme, size = style.theme, style.size
        draw_box(surface, area, 0.35 * size, theme.ground, theme.line, size / 16)
        text.write(
            surface,
            *text.fitted(self.label, size, area.width - 2.2 * size),
            theme.text,
            area.center,
            "center",
        )
        for arrow, x in (("‹", area.left + 0.6 * size), ("›", area.right - 0.6 * size)):
            text.write(
                surface,
                arrow,
                round(1.3 * size),
                theme.accent,
                (x, area.centery - 0.1 * size),
                "center",
            )

    def tap(self, across: float) -> None:
        self.step(-1 if across < 1 / 3 else 1)

    def adjust(self, steps: int) -> bool:
        self.step(int(math.copysign(1, steps)))
        return True


@dataclass
class Slider(Widget):
    """A label, a track, and a value that can be typed. `enter` returns why a value is refused."""

    label: str
    shown: str
    position: float
    """From 0 to 1."""
    slide: Callable[[float], str | None]
    nudge: Callable[[int], str | None]
    enter: Callable[[str], str | None]
    typing: str | None = field(default=None, init=False)

    TRACK = (0.35, 0.69)

    def position_at(self, across: float) -> float:
        return min(max((across - self.TRACK[0]) / (self.TRACK[1] - self.TRACK[0]), 0), 1)

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        theme, size = style.theme, style.size
        left, right = (area.left + share * area.width for share in self.TRACK)
        label = text.fitted(self.label, size, left - area.left - 0.7 * size)
        text.write(surface, *label, theme.quiet_text, area.midleft, "midleft")
        knob, thickness = left + min(max(self.position, 0), 1) * (right - left), max(size // 5, 2)
        surface.fill(theme.line, (left, area.centery - thickness // 2, right - left, thickness))
        surface.fill(theme.accent, (left, area.centery - thickness // 2, knob - left, thickness))
        pygame.draw.aacircle(surface, theme.text, (knob, area.centery), 0.42 * size)
        box = area.clip(area.move(right - area.left + 0.8 * size, 0))
        edge = theme.line if self.typing is None else theme.accent
        draw_box(surface, box, 0.35 * size, theme.ground, edge, size / 16)
        words = style.decimals(self.shown) if self.typing is None else self.typing[-12:] + "|"
        place = (box.right - 0.4 * size, box.centery)
        text.write(
            surface,
            *text.fitted(words, size, box.width - 0.6 * size),
            theme.text,
            place,
            "midright",
        )


@dataclass
class Note(Widget):
    words: str
    tone: str = "quiet_text"
    """The name of one of the theme's colours."""

    def height(self, style: Style, width: int) -> float:
        return len(text.wrap(self.words, style.size, width)) * text.line_height(style.size)

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        for number, line in enumerate(text.wrap(self.words, style.size, area.width)):
            place = (area.left, area.top + number * text.line_height(style.size))
            text.write(surface, line, style.size, getattr(style.theme, self.tone), place)


@dataclass
class Value(Widget):
    """A label and a number, with a bar between them if `bar` gives its ends from 0 to 1."""

    label: str
    shown: str
    bar: tuple[float, float] | None = None
    color: Rgb = (0, 0, 0)

    def height(self, style: Style, width: int) -> float:
        return 1.15 * style.size

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        theme, size = style.theme, style.size
        shown = style.decimals(self.shown)
        width = text.figures_width(shown, size)
        room = 0.3 * area.width if self.bar else area.width - width - size / 2
        text.write(
            surface, *text.fitted(self.label, size, room), theme.quiet_text, area.midleft, "midleft"
        )
        top = area.centery - text.font(size).get_height() / 2
        text.write_figures(surface, shown, size, theme.text, (area.right - width, top))
        if self.bar:
            left, span = area.left + 0.32 * area.width, 0.68 * area.width - 5.6 * size
            low, high = sorted(self.bar)
            surface.fill(theme.ground, (left, area.top + 1, span, area.height - 2))
            bar = (left + low * span, area.top + 1, max((high - low) * span, 1), area.height - 2)
            surface.fill(self.color, bar)


@dataclass
class Picture(Widget):
    """Draws itself, `lines` times the type size high."""

    paint: Callable[[pygame.Surface, pygame.Rect, Style], None]
    lines: float

    def height(self, style: Style, width: int) -> float:
        return self.lines * style.size

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        self.paint(surface, area, style)


@dataclass
class Sheet(Widget):
    """A finished image, at its own size."""

    image: pygame.Surface
    margin: float
    """Above and below together, in units of the type size."""

    def height(self, style: Style, width: int) -> float:
        return self.image.height + self.margin * style.size

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        surface.blit(self.image, self.image.get_rect(midleft=area.midleft))


Row = Sequence[Widget]
