"""Where the gallery's cards are, and the words and buttons around them."""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import pygame

from render import text
from render.text.line_breaks import Break, breaks
from sim.arrays import Point

_ASPECT, _FLATTEST, _TALLEST = 0.85, 0.7, 1.3
"""A card's height over its width: on a page that scrolls, and its limits on one that does not."""
_NARROWEST, _USUAL = 7.8, 10.6
"""A card's width, in sizes of the smallest type: the least, and on a page that scrolls."""
_SHORT_ROW = 0.65
"""Against a full row. A group with fewer cards shares its row with another."""


class Heading(NamedTuple):
    group: int
    place: pygame.Rect
    """It spans the cards of that group in one row."""


class Label(NamedTuple):
    """A card's title."""

    lines: tuple[str, ...]
    size: int
    step: int
    """From one line to the next."""
    height: int
    """What it covers of the card's bottom."""


@text.depends_on_fonts
@functools.lru_cache(maxsize=256)
def _label(title: str, size: int, least: int, width: int) -> Label:
    """In as few lines as hold it in type that is a little smaller at most."""
    sizes = range(size, max(least, round(0.85 * size)) - 1, -1)
    own = min(sizes, key=lambda each: len(text.wrap(title, each, width, 4)))
    lines, step = text.balanced(title, own, width, 3), round(1.16 * own)
    return Label(lines, own, step, round(1.7 * size) + max(len(lines) - 1, 0) * step)


def _widest_word(title: str, size: int) -> int:
    ends = sorted(
        {0, len(title), *(at for at, kind in breaks(title).items() if kind <= Break.WORD)}
    )
    words = (title[start:end].strip() for start, end in itertools.pairwise(ends))
    return max((text.width_of(word, size) for word in words), default=0)


def _rows(groups: Sequence[Sequence[int]], columns: int) -> list[list[int]]:
    """A group starts a row, unless it or the row before would be short. Cards are dealt out
    evenly, so that no row is left with the remainder."""
    bands: list[list[int]] = []
    for cards in groups:
        if bands and (
            len(bands[-1]) < _SHORT_ROW * columns or len(bands[-1]) + len(cards) <= columns
        ):
            bands[-1] += cards
        else:
            bands.append(list(cards))
    if len(bands) > 1 and len(bands[-1]) < _SHORT_ROW * columns:
        bands[-2:] = [bands[-2] + bands[-1]]
    rows = []
    for band in bands:
        count = math.ceil(len(band) / columns)
        each, extra = divmod(len(band), count)
        ends = itertools.accumulate((each + (row < extra) for row in range(count)), initial=0)
        rows += [band[first:last] for first, last in itertools.pairwise(ends)]
    return rows


class GalleryPage:
    """Rows of cards, each as wide as the page. If the cards would be too small, the page scrolls.

    `groups` holds the numbers of each group's cards. With no `headings`, as in an exhibit, there
    is nothing but the cards, and arrows to scroll them. Cards are made wide enough for the
    words of their `titles`.
    """

    def __init__(
        self,
        window: tuple[int, int],
        groups: Sequence[Sequence[int]],
        unit: float,
        title: str = "",
        headings: Sequence[str] = (),
        titles: Sequence[str] = (),
    ) -> None:
        self.window, self.groups, self.unit, self.names = window, groups, unit, headings
        self.margin, self.gap = round((46 if headings else 18) * unit), round(16 * unit)
        self.size = text.points(math.ceil(27 * unit))
        """The smallest type."""
        self.title_size, self.heading_size = text.points(46 * unit), text.points(32 * unit)
        word = max((_widest_word(each, self.size) for each in titles), default=0) + self.size
        self._narrowest = min(max(word, _NARROWEST * self.size), 1.1 * _USUAL * self.size)
        self._heading = round(2.1 * self.heading_size) if headings else 0
        self.area = pygame.Rect((0, 0), window)
        self.tabs: list[pygame.Rect] = []
        """A shortcut to each group of a page that scrolls."""
        self.arrows: dict[str, pygame.Rect] = {}
        """The buttons "up" and "down"."""
        if headings:
            self._leave_room(self.margin + 1.2 * self.title_size)
        across = window[0] - 2 * self.margin
        if not (found := self._fitting(across)):
            if headings:
                self._place_tabs(title)
            else:
                across -= self._place_arrows()
            found = self._scrolling(across)
        rows, height = found
        self._cards: dict[int, pygame.Rect] = {}
        self.headings: list[Heading] = []
        whole = self._height(rows, height)
        self.most_scroll = max(whole - self.area.height, 0)
        self._place(rows, across, height, self.area.top + max(self.area.height - whole, 0) // 2)
        narrowest = min(card.width for card in self._cards.values())
        self.label_size = max(round(min(narrowest / 9.3, height / 6.5)), self.size)
        """Of the cards' titles."""

    def card(self, index: int, scroll: float) -> pygame.Rect:
        return self._cards[index].move(0, -round(scroll))

    def label(self, index: int, title: str) -> Label:
        width = max(self._cards[index].width - self.size * 2 // 3, 1)
        return _label(title, self.label_size, self.size, width)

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
            key=lambda i: (abs(cards[i].top - here.top), abs(cards[i].centerx - here.centerx)),
            default=index,
        )

    def scroll_to_show(self, index: int, scroll: float) -> float:
        """The least change that shows a card, any heading over it, and the top of the next row."""
        card, above = self._cards[index], self._heading or self.gap
        spare = max(self.area.height - card.height - above, 0)
        bottom = card.bottom + min(above + 2 * self.size, spare)
        scroll = min(scroll, card.top - above - self.area.top)
        return min(max(scroll, bottom - self.area.bottom, 0), self.most_scroll)

    def scroll_to_top(self, index: int) -> float:
        """What brings the heading over a card to the top, as far as the page can go."""
        top = self._cards[index].top - (self._heading or self.gap)
        return min(max(top - self.area.top, 0), self.most_scroll)

    def _leave_room(self, top: float) -> None:
        """Above for the title and the tabs, and below for a caption and a hint."""
        self.area.top, self.area.height = top, max(self.window[1] - top - 4.6 * self.size, 1)

    def _place_tabs(self, title: str) -> None:
        """In up to three rows beside the title. If they need more, there are none."""
        size, height = self.size, round(1.9 * self.size)
        left = self.margin + text.width_of(title, self.title_size) + size
        right, tabs = self.window[0] - self.margin + size // 2, list[pygame.Rect]()
        for name in self.names:
            corner = tabs[-1].topright if tabs else (left, self.gap)
            tab = pygame.Rect(corner, (text.width_of(name, size) + size, height))
            tabs.append(tab if tab.right <= right else tab.move_to(topleft=(left, tab.bottom)))
        if len(tabs) > 1 and tabs[-1].bottom < 4 * height and all(t.right <= right for t in tabs):
            ends = {tab.top: tab.right for tab in tabs}
            down = max(self.area.top - self.gap // 2 - tabs[-1].bottom, 0)
            self.tabs = [tab.move(right - ends[tab.top], down) for tab in tabs]
            self._leave_room(self.tabs[-1].bottom + self.gap // 2)

    def _place_arrows(self) -> int:
        """Returns the width that they take."""
        side, area = round(88 * self.unit), self.area.inflate(-2 * self.margin, -2 * self.gap)
        button = pygame.Rect(0, 0, side, min(2 * side, area.height // 3))
        self.arrows = {
            "up": button.move_to(topright=area.topright),
            "down": button.move_to(bottomright=area.bottomright),
        }
        return side + self.gap

    def _options(self, across: int) -> list[list[list[int]]]:
        """The rows for each number of columns that is not too many."""
        most = max(int((across + self.gap) / (self._narrowest + self.gap)), 1)
        return [_rows(self.groups, columns) for columns in range(1, most + 1)]

    def _width(self, across: int, cards: int) -> float:
        return max((across + self.gap) / cards - self.gap, 1)

    def _fitting(self, across: int) -> tuple[list[list[int]], int] | None:
        """The rows that best fill the page, and their height, if any need no scrolling."""
        found = []
        for rows in self._options(across):
            widths = [self._width(across, len(row)) for row in rows]
            room = (self.area.height - self._height(rows, 0)) // len(rows)
            height = min(room, int(_TALLEST * min(widths)))
            if height >= max(_FLATTEST * _NARROWEST * self.size, 1):
                oddness = max(abs(math.log(height / width / _ASPECT)) for width in widths)
                found.append((oddness + _unevenness(rows) + 2 * (1 - height / room), rows, height))
        return min(found)[1:] if found else None

    def _scrolling(self, across: int) -> tuple[list[list[int]], int]:
        """The evenest rows of fairly small cards. The page's edge cuts a row, to show that there
        is more."""

        def untidiness(rows: list[list[int]]) -> float:
            width = self._width(across, max(map(len, rows))) / (_USUAL * self.size)
            return _unevenness(rows) + 1.5 * abs(math.log(width))

        rows = min(self._options(across), key=untidiness)
        height, above = _ASPECT * self._width(across, max(map(len, rows))), self.gap
        if self._heading:
            return rows, max(min(int(height), self.area.height - self._heading), 8)
        shown = max(round(self.area.height / (height + above) - 0.5), 1) + 0.5
        if self.area.height / 2.5 - above >= _FLATTEST * _NARROWEST * self.size:
            shown = max(shown, 2.5)
        return rows, max(int(self.area.height / shown) - above, 8)

    def _starts_group(self, row: list[int]) -> bool:
        return bool(self._heading) and any(cards[0] in row for cards in self.groups)

    def _height(self, rows: list[list[int]], height: int) -> int:
        above = sum(self._heading if self._starts_group(row) else self.gap for row in rows)
        return above + len(rows) * height + self.gap

    def _place(self, rows: list[list[int]], across: int, height: int, y: int) -> None:
        group_of = {index: group for group, cards in enumerate(self.groups) for index in cards}
        for row in rows:
            is_headed, step = self._starts_group(row), (across + self.gap) / len(row)
            if self.arrows and len(row) == 1:  # an odd card would be twice the others' width
                step = (across + self.gap) / max(map(len, rows))
            y += self._heading if is_headed else self.gap
            for place, index in enumerate(row):
                size = (max(int(step) - self.gap, 8), height)
                self._cards[index] = pygame.Rect((self.margin + round(place * step), y), size)
            for group, run in itertools.groupby(row * is_headed, group_of.__getitem__):
                first, *others = (self._cards[index] for index in run)
                span = first.unionall([first, *others]).move(0, -self._heading)
                self.headings.append(Heading(group, span.move_to(height=self._heading)))
            y += height


def _unevenness(rows: list[list[int]]) -> float:
    """0 if all cards are of one width."""
    longest, shortest = max(map(len, rows)), min(map(len, rows))
    return math.log(longest / shortest) + 0.15 * (longest != shortest)
