"""The lab's controls. They are rebuilt every frame from what they show, and keep no state.

Their labels are never made smaller or cut short. A control takes more lines instead.

A pane keeps its layout while its widgets stay equal, and its pixels while their `looks` do. What
a control does when it is worked is left out of both.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import pygame

from render import text
from render.theme import Rgb, Theme
from render.ui.boxes import draw_box
from render.ui.icons import draw_button
from sim.arrays import Point

_BOX = 7.2
"""The width of a field's number, in units of the type size."""

_AS_ZEROS = str.maketrans("123456789", 9 * "0")

Looks = list[tuple[pygame.Rect | None, object]]
"""Parts of a widget, where None is all of it. Each comes with a value, and must be drawn again
when that changes."""


@dataclass(frozen=True)
class Style:
    theme: Theme
    size: int
    decimals: Callable[[str], str] = str
    """Gives a number the language's decimal mark."""
    boldness: float = 1.0
    """How much larger than usual a plot's dots are."""

    @property
    def look(self) -> object:
        """Unlike the style itself, it changes with the language and the fonts."""
        return self, self.decimals("0.5"), text.fonts_in_use()

    @property
    def tick_size(self) -> int:
        return text.points(math.ceil(self.size * 40 / 48))

    @property
    def finger(self) -> int:
        """The least height of anything that can be pressed."""
        return round(2.4 * self.size)

    @property
    def line(self) -> int:
        return round(1.25 * self.size)

    def lines(self, words: str, width: float) -> tuple[str, ...]:
        return text.wrap(words, self.size, max(round(width), self.size))

    def write(
        self,
        surface: pygame.Surface,
        words: str,
        color: Rgb,
        area: pygame.Rect,
        anchor: text.Anchor,
    ) -> None:
        """Wrapped, and halfway up `area`."""
        lines, x = self.lines(words, area.width), getattr(area, anchor)[0]
        for number, line in enumerate(lines):
            y = area.centery + (number - (len(lines) - 1) / 2) * self.line
            text.write(surface, line, self.size, color, (x, y), anchor)


def type_size(size: tuple[int, int], scale: float) -> int:
    """What can be read from the back of a room: a fortieth of the shorter side."""
    return text.points(math.ceil(scale * min(size) / 40))


@dataclass(kw_only=True)
class Widget:
    key: str = ""
    """Names a control that can be pressed or focused; what only shows something has none."""
    share: float = 1.0
    """Of its row's spare width."""
    is_spare: bool = False
    """If so, it is left out of a row that has no room for it."""
    follows: bool = False
    """Whether its row must stay in the same column as the one before."""

    def least_width(self, style: Style) -> float:
        return 0.0

    def height(self, style: Style, width: int) -> float:
        return style.finger

    def looks(self, area: pygame.Rect, style: Style) -> Looks:
        return [(None, self)]

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        """By default it only takes up room."""

    def adjust(self, steps: int) -> bool:
        """Left or right on the keyboard. False if that means nothing here."""
        return False


Row = Sequence[Widget]


@dataclass
class Button(Widget):
    label: str
    action: Callable[[], object] = field(compare=False)
    lit: bool = False
    icon: str = ""
    """If given, it is drawn in place of the label."""
    is_primary: bool = False
    closes: bool = False
    """Whether pressing it closes the menu that it is in."""

    def __post_init__(self) -> None:
        self.share = 0 if self.icon else self.share

    def least_width(self, style: Style) -> float:
        if self.icon:
            return style.finger
        return max(text.width_of(self.label, style.size) + self._margins(style), style.finger)

    def height(self, style: Style, width: int) -> float:
        lines = 1 if self.icon else len(style.lines(self.label, width - self._margins(style)))
        return max(style.finger, (lines + 0.4) * style.line)

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        theme, size = style.theme, style.size
        inks = (theme.ground, theme.line, theme.text)
        if self.is_primary:
            inks = (theme.accent, theme.accent, theme.ground)
        elif self.lit:
            inks = (theme.ground, theme.accent, theme.accent)
        if self.icon:
            draw_button(surface, self.icon, area.center, 0.47 * style.finger, inks)
            return
        draw_box(surface, area, 0.45 * size, *inks[:2], size / (9 if self.lit else 16))
        self._write(surface, area, style, inks[2])

    def _margins(self, style: Style) -> int:
        return round(0.8 * style.size)

    def _write(self, surface: pygame.Surface, area: pygame.Rect, style: Style, ink: Rgb) -> None:
        style.write(surface, self.label, ink, area.inflate(-self._margins(style), 0), "center")


@dataclass
class Tab(Button):
    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        theme, rule = style.theme, max(style.size // (6 if self.lit else 16), 1)
        under = pygame.Rect(area.left, area.bottom - rule, area.width, rule)
        surface.fill(theme.accent if self.lit else theme.line, under.inflate(0.35 * style.size, 0))
        self._write(surface, area, style, theme.text if self.lit else theme.quiet_text)


@dataclass
class Menu(Button):
    """Opens `rows` in a box over the lab."""

    action: Callable[[], object] = field(default=bool, compare=False)
    rows: Callable[[], Iterable[Row]] = field(default=tuple, compare=False)
    step: Callable[[int], object] | None = field(default=None, compare=False)

    def adjust(self, steps: int) -> bool:
        if self.step:
            self.step(int(math.copysign(1, steps)))
        return bool(self.step)

    def _margins(self, style: Style) -> int:
        return round(2.2 * style.size)

    def _write(self, surface: pygame.Surface, area: pygame.Rect, style: Style, ink: Rgb) -> None:
        size = style.size
        room = area.inflate(-self._margins(style), 0).move_to(left=area.left + 0.6 * size)
        style.write(surface, self.label, ink, room, "midleft")
        inks = (style.theme.ground, style.theme.ground, style.theme.accent)
        draw_button(surface, "down", (area.right - 0.9 * size, area.centery), 0.7 * size, inks)


@dataclass
class Field(Widget):
    """A label, and a value that can be typed. `enter` returns why a value is refused."""

    label: str
    shown: str
    enter: Callable[[str], str | None] = field(compare=False)

    def least_width(self, style: Style) -> float:
        return 2.1 * _BOX * style.size

    def height(self, style: Style, width: int) -> float:
        return max(style.finger, self._label_height(style, width))

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        theme, size = style.theme, style.size
        style.write(surface, self.label, theme.text, self._label_area(area, style), "midleft")
        box = pygame.Rect(0, 0, _BOX * size, style.finger).move_to(midright=area.midright)
        draw_box(surface, box, 0.45 * size, theme.ground, theme.line, size / 16)
        shown = text.fitted(style.decimals(self.shown), size, box.width - 0.4 * size)
        text.write(surface, *shown, theme.text, box.center, "center")

    def _label_width(self, style: Style, width: int) -> int:
        return round(width - (_BOX + 0.5) * style.size)

    def _label_height(self, style: Style, width: int) -> int:
        return len(style.lines(self.label, self._label_width(style, width))) * style.line

    def _label_area(self, area: pygame.Rect, style: Style) -> pygame.Rect:
        return area.move_to(width=self._label_width(style, area.width))


@dataclass
class Slider(Field):
    """A field with a track under its label."""

    position: float
    """From 0 to 1."""
    slide: Callable[[float], str | None] = field(compare=False)
    nudge: Callable[[int], str | None] = field(compare=False)

    def height(self, style: Style, width: int) -> float:
        return self._label_height(style, width) + 1.75 * style.size

    def track(self, area: pygame.Rect, style: Style) -> pygame.Rect:
        """What the knob's middle runs along, and the height in which a tap moves it."""
        label, inset = self._label_area(area, style), 0.65 * style.size
        size = (label.width - 2 * inset, area.bottom - label.bottom)
        return pygame.Rect((label.left + inset, label.bottom), size)

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        super().draw(surface, area, style)
        theme, track, thick = style.theme, self.track(area, style), max(style.size // 4, 2)
        filled = min(max(self.position, 0), 1) * track.width
        for color, width in ((theme.line, track.width), (theme.accent, filled)):
            surface.fill(color, (track.left, track.centery - thick // 2, width, thick))
        knob = (track.left + filled, track.centery)
        pygame.draw.aacircle(surface, theme.text, knob, 0.6 * style.size)

    def _label_area(self, area: pygame.Rect, style: Style) -> pygame.Rect:
        return (
            super()._label_area(area, style).move_to(height=self._label_height(style, area.width))
        )


@dataclass
class Note(Widget):
    words: str
    tone: str = "quiet_text"
    """The name of one of the theme's colours."""
    least_lines: int = 1
    """Room for words that change, so that what stands near them holds still."""

    def height(self, style: Style, width: int) -> float:
        return max(len(style.lines(self.words, width)), self.least_lines) * style.line

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        style.write(surface, self.words, getattr(style.theme, self.tone), area, "midleft")


@dataclass
class Value(Widget):
    """A label and a number, with a bar under them if `bar` gives its ends from 0 to 1."""

    label: str
    shown: str = field(compare=False)
    bar: tuple[float, float] | None = field(default=None, compare=False)
    color: Rgb = (0, 0, 0)
    _outline: object = field(init=False)
    """All that its size takes from the number and the bar, since digits are equally wide."""

    def __post_init__(self) -> None:
        self._outline = (self.shown.translate(_AS_ZEROS), bool(self.bar))

    def looks(self, area: pygame.Rect, style: Style) -> Looks:
        return [(None, (self, self.shown, self._bar_in(area)))]

    def least_width(self, style: Style) -> float:
        return 15 * style.size

    def height(self, style: Style, width: int) -> float:
        lines = style.lines(self.label, self._label_width(style, width))
        return len(lines) * style.line + 0.55 * style.size * bool(self.bar)

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        theme, size, shown = style.theme, style.size, style.decimals(self.shown)
        thick = round(0.5 * size) * bool(self.bar)
        label = area.move_to(size=(self._label_width(style, area.width), area.height - thick))
        style.write(surface, self.label, theme.quiet_text, label, "midleft")
        left, height = area.right - text.figures_width(shown, size), text.font(size).get_height()
        text.write_figures(surface, shown, size, theme.text, (left, label.centery - height / 2))
        if self.bar:
            low, high = self._bar_in(area)
            surface.fill(theme.ground, (area.left, label.bottom, area.width, thick))
            surface.fill(self.color, (area.left + low, label.bottom, max(high - low, 1), thick))

    def _bar_in(self, area: pygame.Rect) -> list[int]:
        return sorted(round(area.width * end) for end in self.bar or ())

    def _label_width(self, style: Style, width: int) -> int:
        """It holds still as a usual number comes and goes."""
        number = max(text.figures_width(self.shown, style.size), 6 * style.size)
        return round(width - number - 0.4 * style.size)


@dataclass
class Cells(Widget):
    """One row of a table, in columns of equal width."""

    cells: Sequence[str]
    tone: str = "text"

    def height(self, style: Style, width: int) -> float:
        room = width / len(self.cells) - 0.4 * style.size
        return max(len(style.lines(cell, int(room))) for cell in self.cells) * style.line

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        each, color = area.width / len(self.cells), getattr(style.theme, self.tone)
        for number, cell in enumerate(self.cells):
            place = area.move_to(left=area.left + number * each, width=int(each - 0.4 * style.size))
            style.write(surface, cell, color, place, "midright")
        surface.fill(style.theme.line, (area.left, area.bottom, area.width, 1))


class PictureView(Protocol):
    """What a picture shows, and what a pointer does to it."""

    def looks(self, area: pygame.Rect, style: Style) -> Looks: ...

    def paint(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        """It must cover all of `area`."""

    def paint_over(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        """What may move in any frame, such as a cursor. Note it in `overdraw`."""

    def hover(self, pixel: Point | None) -> None: ...

    def tap(self, pixel: Point) -> None: ...

    def carry(self, start: Point, end: Point, zoom: float) -> None: ...


@dataclass
class Picture(Widget):
    """It takes all the height that its pane has to spare."""

    view: PictureView

    def looks(self, area: pygame.Rect, style: Style) -> Looks:
        return [(None, self), *self.view.looks(area, style)]

    def height(self, style: Style, width: int) -> float:
        return 7 * style.size

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        self.view.paint(surface, area, style)

    def draw_over(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        """What is drawn in every frame, and is no part of its `looks`. Note it in `overdraw`."""
        self.view.paint_over(surface, area, style)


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
