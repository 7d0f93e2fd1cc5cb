"""A rectangle of controls: rows that scroll, between rows that stay at its head and its foot."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pygame

from render.raster.strips import clipped
from render.ui.widgets import Picture, Row, Style, Widget
from sim.arrays import Point

_NARROWEST_COLUMN, _WRAPPED = 16.5, 14
"""In units of the type size."""


class _Line(NamedTuple):
    widgets: list[tuple[Widget, float]]
    """Controls that stand side by side, each with its width."""
    height: int


class Content(NamedTuple):
    body: Sequence[Row]
    head: Sequence[Row] = ()
    foot: Sequence[Row] = ()
    has_columns: bool = False
    """Whether the body may flow into columns."""
    prefers_one_column: bool = False
    """Whether it does so only if one column would have to scroll."""


class Placed(NamedTuple):
    widget: Widget
    place: pygame.Rect
    clip: pygame.Rect
    """The part of the pane in which it can be seen."""


class Pane:
    def __init__(self) -> None:
        self.area = self.body = pygame.Rect(0, 0, 0, 0)
        self.placed: list[Placed] = []
        self._scroll = self.most_scroll = 0.0
        self._laid_out_for: object = None
        self._numbers: list[int] = []
        """Where each of `placed` comes among all the widgets of the content."""

    def lay_out(self, area: pygame.Rect, style: Style, content: Content) -> None:
        """While nothing changes, the new widgets just take the places of the old."""
        rows = (*content.head, *content.body, *content.foot)
        widgets = [widget for row in rows for widget in row]
        if self._laid_out_for == (area, style.look, self._scroll, content):
            places = zip(self._numbers, self.placed, strict=True)
            self.placed = [Placed(widgets[n], place, clip) for n, (_, place, clip) in places]
            return
        self._arrange(area, style, content)
        numbers = {id(widget): number for number, widget in enumerate(widgets)}
        self._laid_out_for = (area.copy(), style.look, self._scroll, content)
        self._numbers = [numbers[id(each.widget)] for each in self.placed]

    def scroll(self, pixels: float) -> bool:
        """Says whether it moved."""
        before, self._scroll = self._scroll, min(max(self._scroll + pixels, 0), self.most_scroll)
        return self._scroll != before

    def reveal(self, placed: Placed) -> None:
        _, place, clip = placed
        self.scroll(max(place.bottom + 4 - clip.bottom, 0) + min(place.top - 4 - clip.top, 0))

    def at(self, pixel: Point) -> Placed | None:
        hits = (each for each in self.placed if each.place.inflate(4, 4).collidepoint(pixel))
        return next((each for each in hits if each.clip.collidepoint(pixel)), None)

    def draw(self, surface: pygame.Surface, style: Style) -> None:
        """The widgets that reach into the surface's clip."""
        outer = surface.get_clip()
        for each in self.placed:
            if reach_of(each, style).colliderect(outer):
                with clipped(surface, each.clip):
                    each.widget.draw(surface, each.place, style)
        if bar := self.scroll_bar(style):
            surface.fill(style.theme.quiet_text, bar)

    def draw_over(self, surface: pygame.Surface, style: Style) -> None:
        for widget, place, clip in self.placed:
            if isinstance(widget, Picture):
                with clipped(surface, clip):
                    widget.draw_over(surface, place, style)

    def scroll_bar(self, style: Style) -> pygame.Rect | None:
        if not self.most_scroll:
            return None
        body, thick = self.body, max(style.size // 4, 2)
        share = body.height / (body.height + self.most_scroll)
        top = body.top + self._scroll * share
        return pygame.Rect(body.right - 2 * thick, top, thick, body.height * share)

    def _arrange(self, area: pygame.Rect, style: Style, content: Content) -> None:
        pad, gap = padding(style), _gap(style)
        self.area, self.placed, inner = area, [], area.inflate(-2 * pad, -pad)
        head, foot = (_lines(rows, style, inner.width) for rows in (content.head, content.foot))
        top = self._place(head, style, inner.left, inner.top, area)
        bottom = inner.bottom + gap - _height(foot)
        self.body = pygame.Rect(area.left, top, area.width, max(bottom - gap * bool(foot) - top, 0))

        count = columns_in(area.width, style) if content.has_columns else 1
        if count > 1 and content.prefers_one_column:
            count = count if height_of(content, style, area.width) > area.height else 1
        width = (inner.width + pad) // count - pad
        columns = _columns(_lines(content.body, style, width), count)
        tallest = max(map(_height, columns))
        self.most_scroll = max(tallest - self.body.height, 0)
        self.scroll(0)
        for number, column in enumerate(columns):
            left, spare = inner.left + number * (width + pad), max(self.body.height - tallest, 0)
            self._place(column, style, left, top - self._scroll, self.body, spare)
        self._place(foot, style, inner.left, bottom, area)

    def _place(
        self,
        lines: Sequence[_Line],
        style: Style,
        left: int,
        top: float,
        clip: pygame.Rect,
        spare: float = 0,
    ) -> int:
        """Returns where they end. A picture takes the `spare` height."""
        gap = _gap(style)
        for line in lines:
            height, x = line.height + spare * isinstance(line.widgets[0][0], Picture), float(left)
            for widget, width in line.widgets:
                self.placed.append(Placed(widget, pygame.Rect(x, top, width, height - gap), clip))
                x += width + gap
            top += height
        return round(top)


def padding(style: Style) -> int:
    return round(0.7 * style.size)


def reach_of(placed: Placed, style: Style) -> pygame.Rect:
    """All that a widget may draw on: its place, the padding beside it, and half of each gap."""
    return placed.place.inflate(2 * padding(style), _gap(style)).clip(placed.clip)


def columns_in(width: int, style: Style) -> int:
    return max(int((width - padding(style)) / (_NARROWEST_COLUMN * style.size)), 1)


def height_of(content: Content, style: Style, width: int) -> int:
    """Of a pane of one column that need not scroll."""
    rows = (*content.head, *content.body, *content.foot)
    lines = _lines(rows, style, width - 2 * padding(style))
    return _height(lines) + padding(style)


def _gap(style: Style) -> int:
    return round(0.35 * style.size)


def _height(lines: Sequence[_Line]) -> int:
    return sum(line.height for line in lines)


def _lines(rows: Sequence[Row], style: Style, width: int) -> list[_Line]:
    return [line for row in rows if row for line in _broken(row, style, width)]


def _broken(row: Row, style: Style, width: int) -> Iterator[_Line]:
    """A row that is too wide loses what it can spare, and then is cut into equal parts."""

    def spare(widgets: Row) -> float:
        return width + _gap(style) - sum(each.least_width(style) + _gap(style) for each in widgets)

    for optional in [each for each in reversed(row) if each.is_spare]:
        row = row if spare(row) >= 0 else [each for each in row if each is not optional]
    for count in range(1, len(row) + 1):
        ends = [-(-len(row) * part // count) for part in range(count + 1)]
        parts = [row[first:last] for first, last in itertools.pairwise(ends)]
        if all(spare(part) >= 0 or _can_wrap(part, spare(part), style) for part in parts):
            break
    for part in parts if row else ():
        extra = spare(part) / (sum(each.share for each in part) or 1)
        widgets = [(each, max(each.least_width(style) + extra * each.share, 1)) for each in part]
        tallest = max(each.height(style, int(width)) for each, width in widgets)
        yield _Line(widgets, round(tallest) + _gap(style))


def _can_wrap(row: Row, spare: float, style: Style) -> bool:
    """Whether one control among icons can make the room, by taking another line."""
    wide = [each for each in row if each.share]
    return len(row) == 1 or (
        len(wide) == 1 and wide[0].least_width(style) + spare > _WRAPPED * style.size
    )


def _columns(lines: list[_Line], count: int) -> list[list[_Line]]:
    """Each goes to the shortest, so that adding lines at the end moves none of the others."""
    if count == 1:
        return [lines]
    columns: list[list[_Line]] = [[] for _ in range(count)]
    heights, column = [0] * count, 0
    for line in lines:
        column = column if line.widgets[0][0].follows else heights.index(min(heights))
        columns[column].append(line)
        heights[column] += line.height
    return columns
