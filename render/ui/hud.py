"""The words around a scene: where they go, and what room they leave."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pygame

from render import text
from render.raster.canvas import Canvas
from render.theme import Theme
from render.world.camera import Viewport
from sim.arrays import Floats, Point
from sim.core.skeleton import Bars, Skeleton

MARGIN, POSTER_MARGIN = 46, 84
"""In units. A printer or a frame takes some of a poster's edge."""


@dataclass(frozen=True)
class Tag:
    """A label at a place in the picture."""

    words: str
    place: Point
    small: bool = False


@dataclass(frozen=True, eq=False)
class Reading:
    """A small label over a large number."""

    label: str
    value: str


@dataclass(frozen=True, eq=False)
class LegendRow:
    """A pendulum in miniature, with its name and a note."""

    label: str
    note: str
    skeleton: Skeleton
    color: Floats


def unit_for(size: tuple[float, float], scale: float) -> float:
    """Interface sizes are given for 1080p. Small windows get more than their share."""
    share = min(size) / 1080
    return scale * (share if share >= 1 else float(share**0.8))


class HudLayout:
    """In a wide area the words take a column on the left; otherwise, bands above and below."""

    def __init__(
        self,
        area: pygame.Rect,
        title: str,
        caption: str,
        readings: int,
        legend_rows: int,
        scale: float = 1.0,
        emphasis: float = 1.0,
        least: int = 0,
        is_bare: bool = False,
        margin: int = MARGIN,
    ) -> None:
        """`emphasis` enlarges the title, the caption and the hint. No type is smaller than
        `least`, and the first reading is three times that. If it `is_bare`, no room is kept for a
        heading or a status."""
        self.area, self._is_bare = area, is_bare
        unit = self.unit = unit_for(area.size, scale)
        self.margin = margin = round(margin * unit)
        self.title_size = text.points(max(46 * unit * emphasis, 1.35 * least))
        self.caption_size = text.points(max(25 * unit * emphasis, least))
        self.small_size = text.points(max(21 * unit, least))
        value_size = text.points(max(52 * unit, 1.5 * least))
        first_size = max(value_size, 3 * least)
        if is_bare:  # the pendulum comes first on a low stage
            first_size = max(min(3 * least, area.height // 12), round(1.5 * least))
            value_size = round(1.5 * least)
        self._value_sizes = [first_size, *[value_size] * readings][:readings]
        self._hint_size = text.points(max(21 * unit * emphasis, least))
        self.footer = round(2.9 * self._hint_size) if not least else margin // 2

        column = (
            round(max((area.width - 0.9 * area.height) / 2, 400 * unit * emphasis, 200)) - margin
        )
        column = max(min(column, round(520 * unit * emphasis)), round(14.5 * least))
        wide = area.width >= (max(1.3 * area.height, 2 * column) if least else 1.5 * area.height)
        self.width = width = column if wide else area.width - 2 * margin
        # A tiny window keeps its room for the pendulum.
        roomy = area.height >= (12 * least or 260) and width >= 150
        snug = self.title_size * width // max(text.width_of(title, self.title_size) + 4, 1)
        if snug >= 0.78 * self.title_size:  # slightly smaller type beats a second line
            self.title_size = text.points(min(snug, self.title_size))
        title_lines, caption_lines = (3, 8) if wide or least else (2, 4)
        self.caption_size = max(
            text.shrunk(caption, self.caption_size, width, caption_lines), least
        )
        self.title = text.balanced(title, self.title_size, width, title_lines)
        self.caption = (
            text.balanced(caption, self.caption_size, width, caption_lines) if roomy else ()
        )
        self.caption_top = (
            area.top + 0.8 * margin + len(self.title) * 1.16 * self.title_size + 12 * unit
        )
        heading_bottom = self.caption_top + len(self.caption) * text.line_height(self.caption_size)
        # Beside the lab, the pendulum and the main reading come before the caption.
        needed = ((1 if wide else 15) + 6 * bool(readings) + 1.4 * legend_rows * wide) * least
        if least and area.bottom - heading_bottom < needed:
            self.caption, heading_bottom = (), self.caption_top

        small = self.small_size
        own = [(14.5 * small, 1.9 * small + 1.3 * size) for size in self._value_sizes]
        self._is_compact = bool(least) and legend_rows > 2
        row = (
            (min(19 * small, area.width - 2 * margin), 1.4 * small)
            if self._is_compact
            else (15.5 * small, 3.1 * small)
        )
        bottom = area.bottom - (0.6 * margin if wide else self.footer)
        tallest = (bottom - heading_bottom - margin / 2) if wide else 0.3 * area.height * scale
        tallest = 0.3 * area.height if is_bare and not wide else tallest
        tallest = max(tallest, own[0][1]) if least and own else tallest
        cells = _flow(own + [row] * legend_rows, width, tallest) if roomy else []
        if self._is_compact and len(cells) < readings + min(legend_rows, 6):
            cells = cells[:readings]  # half a legend would mislead
        cells_top = bottom - max((cell.bottom for cell in cells), default=0)
        self.cells = [cell.move(area.left + margin, cells_top) for cell in cells]

        inner = pygame.FRect(area).inflate(-margin, -margin)
        inner.height = area.bottom - self.footer - inner.top
        top = heading_bottom + margin / 3
        between = pygame.FRect(inner.left, top, inner.width, min(cells_top, inner.bottom) - top)
        widths = [text.width_of(line, self.title_size) for line in self.title]
        widths += [text.width_of(line, self.caption_size) for line in self.caption]
        taken = [
            pygame.FRect(area.topleft, (1.3 * margin + max(widths, default=0), top - area.top))
        ]
        if self.cells:
            right = max(cell.right for cell in self.cells) - area.left
            taken.append(pygame.FRect(area.left, cells_top, right, area.bottom - cells_top))
        beside = inner.clip(inner.move(max(block.right for block in taken) - inner.left, 0))
        corner_is_free = area.right - taken[0].right > margin + 7 * self.small_size
        self.status_corner = (area.right - margin, area.top + margin if corner_is_free else top)
        status = pygame.FRect(
            0,
            0,
            margin + 7 * self.small_size,
            self.status_corner[1] - area.top + 3 * self.small_size,
        )
        taken.append(status.move_to(topright=area.topright))
        between = between.clip(between.move(0, max(taken[-1].bottom - between.top, 0)))
        beside.width -= status.width - margin / 2
        if is_bare:
            taken[0].size = taken[-1].size = (0, 0)
            edge = min(max(margin, 0.045 * max(area.size)), 0.06 * min(area.size))
            inner = pygame.FRect(area).inflate(-2 * edge, -2 * edge)  # room for a weight's glow
            between = inner.move_to(height=min(cells_top, inner.bottom) - inner.top)
            beside = inner.clip(inner.move(taken[1].right - inner.left if self.cells else 0, 0))
        self.room = Viewport(pygame.FRect(area), inner, tuple(taken), (between, beside))

    def draw_swatches(self, canvas: Canvas, legend: Sequence[LegendRow], first: int) -> None:
        size = self.small_size
        for row, cell in zip(legend, self.cells[first:], strict=False):
            if self._is_compact:
                canvas.balls(np.add(cell.midleft, (0.4 * size, 0)), 0.4 * size, row.color)
                continue
            start = np.array([cell.left + 0.2 * size, cell.top + 1.3 * size])
            way = np.array([3.2 * size, 0])
            thickness = 0.22 if row.skeleton.all(Bars) else 0.07
            canvas.strokes(start, start + way, thickness * size, row.color, shine=0.8)
            if bobs := min(int(np.count_nonzero(row.skeleton.bob_masses)), 6):
                places = start + np.arange(1, bobs + 1)[:, None] / bobs * way
                canvas.balls(places, 0.55 * size / np.sqrt(bobs), row.color)

    def write(
        self,
        surface: pygame.Surface,
        theme: Theme,
        readings: Sequence[Reading],
        legend: Sequence[LegendRow],
        opacity: float = 1.0,
    ) -> None:
        """`opacity` is the title's and the caption's."""
        left, small = self.area.left + self.margin, self.small_size
        for number, line in enumerate(self.title):
            top = self.area.top + 0.8 * self.margin + number * 1.16 * self.title_size
            text.write(surface, line, self.title_size, theme.text, (left, top), opacity=opacity)
        for number, line in enumerate(self.caption):
            top = self.caption_top + number * text.line_height(self.caption_size)
            text.write(
                surface, line, self.caption_size, theme.quiet_text, (left, top), opacity=opacity
            )
        for reading, cell, largest in zip(readings, self.cells, self._value_sizes, strict=False):
            room = max(cell.width - small / 2, 0 if self._shares_row(cell) else self.width)
            room = min(room, self.area.right - cell.left - small / 3)
            most = 2 if self._is_bare and cell is self.cells[0] else 1  # nothing is above it
            width = max(int(room), 1)
            size = text.shrunk(reading.label, small, width, most)
            for number, line in enumerate(reversed(text.wrap(reading.label, size, width, most))):
                top = cell.top - 1.1 * number * size
                text.write(surface, line, size, theme.quiet_text, (cell.left, top))
            place = (cell.left, cell.top + 1.25 * small)
            share = min(room / max(text.figures_width(reading.value, largest), 1), 1)
            size = text.points(share * largest)
            text.write_figures(surface, reading.value, size, theme.text, place)
        for row, cell in zip(legend, self.cells[len(readings) :], strict=False):
            if self._is_compact:
                note = text.write(
                    surface, row.note, small, theme.quiet_text, cell.midright, "midright"
                )
                place = (cell.left + 1.2 * small, cell.centery)
                label = text.fitted(row.label, small, note.left - place[0] - small / 2)
                text.write(surface, *label, theme.text, place, "midleft")
                continue
            x, y = cell.left + 4.6 * small, cell.top + (0 if row.note else 0.65 * small)
            text.write(surface, *text.fitted(row.label, small, cell.right - x), theme.text, (x, y))
            text.write(surface, row.note, small, theme.quiet_text, (x, y + 1.3 * small))

    def write_hint(self, surface: pygame.Surface, theme: Theme, hint: str, opacity: float) -> None:
        """Along the bottom, clear of any readings in the corner."""
        beside = self.cells and self.cells[-1].bottom > self.area.bottom - self.footer + 1
        left = self.area.left + self.margin + (self.width if beside else 0)
        right = self.area.right - self.margin
        size = text.shrunk(hint, self._hint_size, right - left, 2)
        lines = text.balanced(hint, size, right - left, 2)
        widest = max((text.width_of(line, size) for line in lines), default=0)
        x = max(self.area.centerx, left + widest / 2)
        for number, line in enumerate(lines):
            y = self.area.bottom - self.footer / 2 + (number - (len(lines) - 1) / 2) * 1.25 * size
            text.write(surface, line, size, theme.quiet_text, (x, y), "center", opacity)

    def _shares_row(self, cell: pygame.FRect) -> bool:
        return any(other.top == cell.top and other != cell for other in self.cells)


def _flow(sizes: list[tuple[float, float]], width: float, height: float) -> list[pygame.FRect]:
    """Cells set left to right and then down, for as many as fit."""
    cells: list[pygame.FRect] = []
    for size in sizes:
        cell = pygame.FRect((cells[-1].topright if cells else (0, 0)), size)
        if cells and (cell.right > width or cell.size != cells[-1].size):
            cell.topleft = (0, cells[-1].bottom)
        if cell.bottom > height:
            break
        cells.append(cell)
    return cells
