"""Where an exhibit's buttons are, and the menu that one of them has opened."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pygame

from render import text
from render.theme import Theme
from render.ui.kiosk.layout import GAP, PRIMARY_ROW, ROW, KioskLayout
from render.ui.pills import Emphasis, draw_pill, pill_lines
from sim.arrays import Point

_TOOLS_SHARE = 0.46
"""Of a tall window's width."""
_MENU_COLUMN = 340
"""In units."""


class Control(NamedTuple):
    command: str
    icon: str
    label: str
    emphasis: Emphasis = Emphasis.PLAIN


class Offer(NamedTuple):
    """The buttons that there are just now."""

    about: Control | None
    previous: Control | None
    main: Control
    tools: Sequence[Control]
    menu: Sequence[Control] = ()


class Placed(NamedTuple):
    control: Control
    face: pygame.Rect
    cell: pygame.Rect
    """All of it takes a press."""
    size: int
    is_named_below: bool = False

    @property
    def lines(self) -> tuple[tuple[str, ...], int]:
        """Its name as it is written, and the size of the type."""
        label, icon = self.control.label, self.control.icon
        if not self.is_named_below:
            return pill_lines(label, self.size, self.face, icon)
        line, size = text.fitted(label, self.size, self.cell.width)
        return (line,), size


class ControlBar:
    """Everything here is below the layout's reach line, whether or not low reach is on."""

    def __init__(self, layout: KioskLayout, offer: Offer) -> None:
        self.layout, self.offer, self.area = layout, offer, layout.controls
        self._gap = gap = max(round(GAP * layout.unit), 1)
        area, margin = self.area, layout.margin
        rows = pygame.Rect(margin, area.top + gap, layout.column - 2 * margin, 0)
        tools = pygame.Rect(margin // 2, 0, layout.column - margin, layout.tools_height)
        tools.bottom = area.bottom
        if not layout.is_wide:
            tools.width = round(_TOOLS_SHARE * area.width)
            rows.left, rows.width = tools.right + gap, area.right - margin - tools.right - gap
            rows.top = area.top + (margin + gap) // 2
            tools.centery = area.centery + gap
        self.placed = [*self._tools(tools)]
        self.sheet = pygame.Rect(0, 0, 0, 0)
        """What the open menu covers."""
        if offer.menu:
            self.placed += self._menu(tools.top if layout.is_wide else area.top)
        if not (offer.menu and layout.is_wide):
            self.placed += self._rows(rows)
        self.cells = {each.control.command: each.cell for each in self.placed}

    def button_at(self, pixel: Point) -> str | None:
        return next((name for name, cell in self.cells.items() if cell.collidepoint(pixel)), None)

    def draw(self, surface: pygame.Surface, theme: Theme, pressed: str) -> None:
        for area in (self.area, self.sheet):
            surface.fill(theme.ground_edge, area)
        for placed in self.placed:
            command, icon, label, emphasis = placed.control
            emphasis = Emphasis.CHOSEN if command == pressed else emphasis
            inside = "" if placed.is_named_below else label
            draw_pill(surface, theme, placed.face, icon, inside, placed.size, emphasis)
            if placed.is_named_below:
                (line,), size = placed.lines
                place = (placed.face.centerx, placed.face.bottom + 0.2 * size)
                text.write(surface, line, size, theme.quiet_text, place, "midtop")

    def _pill(self, control: Control, face: pygame.Rect, size: int) -> Placed:
        return Placed(control, face, face.inflate(*[self._gap // 2 * 2] * 2), size)

    def _tools(self, area: pygame.Rect) -> Iterator[Placed]:
        """The first is in the window's corner, wherever the others are."""
        step, side = area.width // max(len(self.offer.tools), 3), round(ROW * self.layout.unit)
        for number, control in enumerate(self.offer.tools):
            is_last = number == len(self.offer.tools) - 1 and self.layout.is_wide
            left = area.right - step if is_last else area.left + number * step
            cell = pygame.Rect(left, area.top, step, area.height)
            face = pygame.Rect(0, 0, side, side).move_to(midtop=cell.midtop)
            yield Placed(control, face.move(0, self._gap // 2), cell, self.layout.type_size, True)

    def _rows(self, area: pygame.Rect) -> Iterator[Placed]:
        offer, unit, size = self.offer, self.layout.unit, self.layout.type_size
        first = area.move_to(height=round(ROW * unit))
        if offer.about:
            yield self._pill(offer.about, first, size)
        second = first.move_to(top=first.bottom + self._gap, height=round(PRIMARY_ROW * unit))
        if offer.previous:
            yield self._pill(offer.previous, second.move_to(width=second.height), size)
            second = second.clip(second.move(second.height + self._gap, 0))
        yield self._pill(offer.main, second, max(round(38 * unit), size))

    def _menu(self, bottom: int) -> Iterator[Placed]:
        """It takes more columns, and then lower rows, to stay within reach."""
        layout, gap, items = self.layout, self._gap, self.offer.menu
        margin, usual = layout.margin, round((ROW + 8) * layout.unit) + gap
        width, room = layout.column - 2 * margin + gap, bottom - layout.reach_line - 2 * gap
        columns = max(int(width / (_MENU_COLUMN * layout.unit * layout.scale)), 1)
        while math.ceil(len(items) / columns) * 0.7 * usual > room and columns < len(items):
            columns += 1
        rows = math.ceil(len(items) / columns)
        step = max(min(usual, room // rows), gap + 1)
        first = bottom - gap * layout.is_wide - rows * step + gap * layout.is_wide
        top = min(first - gap, self.area.top)
        self.sheet = pygame.Rect(0, top, self.area.width, bottom - top)
        for number, control in enumerate(items):
            row, column = divmod(number, columns)
            place = (margin + column * (width // columns), first + row * step)
            face = pygame.Rect(place, (width // columns - gap, step - gap))
            yield self._pill(control, face, max(round(30 * layout.unit), layout.type_size))
