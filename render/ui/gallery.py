"""The gallery's page: cards under headings, each a thumbnail over a title."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame

from render import text
from render.theme import Theme
from render.ui.boxes import draw_box
from render.ui.hud import unit_for
from render.ui.icons import draw_button
from sim.arrays import Point

_ASPECT = 0.72


class _Run(NamedTuple):
    """Cards of one group that lie side by side."""

    group: int
    cards: Sequence[int]
    is_headed: bool


def _rows(groups: Sequence[Sequence[int]], columns: int) -> list[list[_Run]]:
    """A group starts a row, unless all of it fits beside groups that are whole too."""
    rows: list[list[_Run]] = []
    for group, cards in enumerate(groups):
        if rows and rows[-1][0].is_headed and _count(rows[-1]) + len(cards) <= columns:
            rows[-1].append(_Run(group, cards, True))
        else:
            firsts = range(0, len(cards), columns)
            rows += [[_Run(group, cards[first : first + columns], not first)] for first in firsts]
    return rows


def _count(row: list[_Run]) -> int:
    return sum(len(run.cards) for run in row)


class GalleryPage:
    """The largest cards that all fit; if those would be too small, the page scrolls.

    `groups` holds the numbers of each group's cards.
    """

    def __init__(
        self, window: tuple[int, int], groups: Sequence[Sequence[int]], scale: float
    ) -> None:
        self.window, self._groups = window, groups
        unit = self.unit = unit_for(window, scale)
        self._margin, self._gap = round(46 * unit), round(24 * unit)
        self._title_size, self._size = text.points(46 * unit), text.points(22 * unit)
        self._heading_size = text.points(28 * unit)
        top, bottom = self._margin + 1.2 * self._title_size, 4.8 * self._size
        self.area = pygame.Rect(0, top, window[0], max(window[1] - top - bottom, 1))
        self._label, self._heading = round(2.1 * self._size), round(2.2 * self._heading_size)

        columns, width = self._columns_and_width()
        self.thumbnail = (max(int(width), 8), max(int(_ASPECT * width), 8))
        rows, step = _rows(groups, columns), self.thumbnail[0] + self._gap
        widest = max(_count(row) * step + (len(row) - 2) * self._gap for row in rows)
        height = self._height(rows, self.thumbnail[1])
        self.most_scroll = max(height - self.area.height, 0)
        self._left = (window[0] - widest) // 2
        self._cards: dict[int, pygame.Rect] = {}
        self._headings: dict[int, pygame.Rect] = {}
        y = self.area.top + max(self.area.height - height, 0) // 2
        for row in rows:
            x, y = self._left, y + (self._heading if row[0].is_headed else self._gap // 2)
            for run in row:
                if run.is_headed:
                    size = (len(run.cards) * step - self._gap, self._heading)
                    self._headings[run.group] = pygame.Rect((x, y - self._heading), size)
                for index in run.cards:
                    size = (self.thumbnail[0], self.thumbnail[1] + self._label)
                    self._cards[index], x = pygame.Rect((x, y), size), x + step
                x += self._gap
            y += self.thumbnail[1] + self._label

    def card(self, index: int, scroll: float) -> pygame.Rect:
        return self._cards[index].move(0, -round(scroll))

    def card_at(self, pixel: Point, scroll: float) -> int | None:
        if not self.area.collidepoint(pixel):
            return None
        return next((i for i in self._cards if self.card(i, scroll).collidepoint(pixel)), None)

    def visible(self, scroll: float) -> list[int]:
        return [i for i in self._cards if self.card(i, scroll).colliderect(self.area)]

    def neighbour(self, index: int, right: int, down: int) -> int:
        """Sideways, the next card as one reads. Up or down, the nearest in the next row."""
        cards, here = self._cards, self._cards[index]
        if right:
            order = list(cards)
            return order[min(max(order.index(index) + right, 0), len(order) - 1)]
        return min(
            (other for other, card in cards.items() if (card.top - here.top) * down > 0),
            key=lambda other: (abs(cards[other].top - here.top), abs(cards[other].x - here.x)),
            default=index,
        )

    def scroll_to_show(self, index: int, scroll: float) -> float:
        """The least change that shows a card, any heading over it, and the top of the next row."""
        card = self._cards[index]
        spare = max(self.area.height - card.height - self._heading, 0)
        bottom = card.bottom + min(self._heading + self._label, spare)
        scroll = min(scroll, card.top - self._heading - self.area.top)
        return min(max(scroll, bottom - self.area.bottom, 0), self.most_scroll)

    def scroll_to_top(self, index: int) -> float:
        """What brings the heading over a card to the top, as far as the page can go."""
        return min(max(self._cards[index].top - self._heading - self.area.top, 0), self.most_scroll)

    def tabs(self, title: str, headings: Sequence[str]) -> list[pygame.Rect]:
        """Beside the title, in one or two rows: a shortcut to each group of a page that scrolls.
        If they do not all fit, there are none."""
        size = self._size
        left = self._left + text.width_of(title, self._title_size) + size
        room = self.window[0] - self._margin - left
        widths = [text.width_of(heading, size) + round(1.3 * size) for heading in headings]
        count = len(widths)
        splits = [count, *sorted(range(1, count), key=lambda at: abs(2 * at - count))]
        split = next((at for at in splits if max(sum(widths[:at]), sum(widths[at:])) <= room), 0)
        if not (self.most_scroll and count > 1 and split):
            return []
        height, tabs = 2 * size, []
        rows = [row for row in (widths[:split], widths[split:]) if row]
        for number, row in enumerate(rows):
            x, y = left + room - sum(row), self.area.top - (len(rows) - number) * height
            for width in row:
                tabs.append(pygame.Rect(x, y, width, height))
                x += width
        return tabs if tabs[0].top >= 0 else []

    def draw_tabs(
        self,
        surface: pygame.Surface,
        theme: Theme,
        tabs: Sequence[pygame.Rect],
        headings: Sequence[str],
        selected: int,
    ) -> None:
        """The group of the `selected` card is underlined."""
        for tab, heading, cards in zip(tabs, headings, self._groups, strict=False):
            color = theme.accent if selected in cards else theme.quiet_text
            words = text.write(surface, heading, self._size, color, tab.center, "center")
            if selected in cards:
                rule = max(round(3 * self.unit), 2)
                surface.fill(color, (words.left, tab.bottom - rule, words.width, rule))

    def draw_frame(
        self, surface: pygame.Surface, theme: Theme, title: str, caption: str, hint: str
    ) -> None:
        surface.fill(theme.ground_edge)
        text.write(surface, title, self._title_size, theme.text, (self._left, 0.7 * self._margin))
        middle, step = self.window[0] / 2, text.line_height(self._size)
        width = self.window[0] - 2 * self._margin
        size = text.shrunk(caption, self._size, width, 2)
        lines = [(line, size, theme.text) for line in text.balanced(caption, size, width, 2)]
        lines.append((*text.fitted(hint, self._size, width), theme.quiet_text))
        top = (self.area.bottom + self.window[1] - len(lines) * step) / 2
        for number, (line, size, color) in enumerate(lines):
            text.write(surface, line, size, color, (middle, top + number * step), "midtop")

    def draw_headings(
        self, surface: pygame.Surface, theme: Theme, headings: Sequence[str], scroll: float
    ) -> None:
        """Each with a rule that spans its cards."""
        surface.set_clip(self.area)
        size = self._heading_size
        for group, place in self._headings.items():
            place = place.move(0, -round(scroll))
            if not place.colliderect(self.area):
                continue
            y = place.bottom - round(0.95 * size)
            heading = text.fitted(headings[group], size, place.width)
            words = text.write(surface, *heading, theme.text, (place.left, y), "midleft")
            if (left := words.right + size // 2) < place.right:
                rule = (left, y + size // 10, place.right - left, max(round(self.unit), 1))
                surface.fill(theme.line, rule)
        surface.set_clip(None)

    def draw_scroll_bar(self, surface: pygame.Surface, theme: Theme, scroll: float) -> None:
        if not self.most_scroll:
            return
        area, width = self.area, max(round(7 * self.unit), 4)
        length = max(area.height**2 // (area.height + self.most_scroll), 6 * width)
        top = area.top + (area.height - length) * scroll / self.most_scroll
        bar = pygame.Rect(area.right - (self._margin + width) // 2, top, width, length)
        draw_box(surface, bar, width / 2, theme.mount, theme.mount)
        for edge, more in ((area.top, scroll > 0), (area.bottom, scroll < self.most_scroll)):
            if more:
                surface.fill(theme.line, (0, edge, area.width, 1))

    def draw_card(
        self,
        surface: pygame.Surface,
        theme: Theme,
        card: pygame.Rect,
        thumbnail: pygame.Surface | None,
        title: str,
        key: str,
        selected: bool,
    ) -> None:
        surface.set_clip(self.area)
        picture, size = pygame.Rect(card.topleft, self.thumbnail), self._size
        if thumbnail:
            surface.blit(thumbnail, picture)
        else:
            surface.fill(theme.ground, picture)
        # The frame is wide enough to hide the picture's square corners.
        corner = max(round(10 * self.unit), 2)
        draw_box(
            surface,
            picture.inflate(corner, corner),
            1.5 * corner,
            None,
            theme.ground_edge,
            corner / 2,
        )
        edge, width = (theme.accent, 3.5) if selected else (theme.line, 1.3)
        draw_box(surface, picture, corner, None, edge, width * self.unit)
        color = theme.accent if selected else theme.text
        label = text.fitted(title, size, card.width + self._gap / 3)
        text.write(surface, *label, color, (card.left + 2, picture.bottom + size), "midleft")
        place = (picture.left + 0.7 * size, picture.top + 0.45 * size)
        text.write(surface, key, size, theme.quiet_text, place)
        surface.set_clip(None)

    def draw_pencil(self, surface: pygame.Surface, theme: Theme, card: pygame.Rect) -> None:
        """Marks a scene that opens in the builder."""
        surface.set_clip(self.area)
        radius = 0.12 * self.thumbnail[1]
        centre = (card.right - 1.45 * radius, card.top + 1.45 * radius)
        draw_button(surface, "edit", centre, radius, (theme.panel, theme.accent, theme.accent))
        surface.set_clip(None)

    def _height(self, rows: list[list[_Run]], thumbnail: int) -> int:
        above = sum(self._heading if row[0].is_headed else self._gap // 2 for row in rows)
        return above + len(rows) * (thumbnail + self._label)

    def _columns_and_width(self) -> tuple[int, float]:
        least, across = 10 * self._size, self.window[0] - 2 * self._margin
        most = max(1, int((across + self._gap) / (least + self._gap)))
        options = {columns: _rows(self._groups, columns) for columns in range(1, most + 1)}

        def filling(columns: int) -> float:
            return min(
                (across - (_count(row) + len(row) - 2) * self._gap) / _count(row)
                for row in options[columns]
            )

        def fitted(columns: int) -> float:
            rows = options[columns]
            room = (self.area.height - self._height(rows, 0)) / len(rows)
            return min(filling(columns), room / _ASPECT, 620 * self.unit)

        def untidiness(columns: int) -> float:
            rows = options[columns]
            empty = 1 - sum(map(_count, rows)) / (len(rows) * columns)
            return empty + 0.8 * (1 - columns / most)

        if fitted(columns := max(options, key=fitted)) >= least:
            return columns, fitted(columns)
        columns = min(options, key=untidiness)
        return columns, min(filling(columns), 2 * least)
