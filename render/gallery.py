"""The gallery's page: a grid of cards, each a thumbnail over a title."""

import math

import pygame

from render import text
from render.boxes import draw_box
from render.hud import unit_for
from render.theme import Theme
from sim.arrays import Point


class GalleryPage:
    """The largest cards that all fit; if those would be too small, the page scrolls."""

    def __init__(self, window: tuple[int, int], count: int) -> None:
        self.window, self.count = window, count
        unit = self._unit = unit_for(window)
        self._margin, self._gap = round(46 * unit), round(24 * unit)
        self._title_size, self._size = text.points(46 * unit), text.points(22 * unit)
        top, bottom = self._margin + 1.5 * self._title_size, 5.6 * self._size
        self.area = pygame.Rect(0, top, window[0], max(window[1] - top - bottom, 1))
        self._label = round(2.1 * self._size)

        def width_for(columns: int) -> float:
            return (window[0] - 2 * self._margin + self._gap) / columns - self._gap

        def fitted(columns: int) -> float:
            room = self.area.height / math.ceil(count / columns) - self._label - self._gap / 2
            return min(width_for(columns), room / 0.72, 620 * unit)

        self.columns = max(range(1, count + 1), key=fitted)
        width, least = fitted(self.columns), 10.5 * self._size
        if width < least:
            self.columns = max(1, int((window[0] - 2 * self._margin) / (least + self._gap)))
            width = width_for(self.columns)
        self.rows = math.ceil(count / self.columns)
        spare = self.area.height / self.rows - self._label - self._gap / 2
        self.thumbnail = (max(round(width), 8), max(round(min(max(spare, 0.72 * width), width)), 8))
        self._row_height = self.thumbnail[1] + self._label + self._gap // 2
        self.most_scroll = max(self.rows * self._row_height - self.area.height - self.rows, 0)

    def card(self, index: int, scroll: float) -> pygame.Rect:
        row, column = divmod(index, self.columns)
        step = self.thumbnail[0] + self._gap
        left = (self.window[0] - self.columns * step + self._gap) / 2
        top = self.area.top + max(self.area.height - self.rows * self._row_height, 0) / 2
        return pygame.Rect(
            left + column * step,
            top + row * self._row_height + self._gap / 4 - scroll,
            self.thumbnail[0],
            self.thumbnail[1] + self._label,
        )

    def card_at(self, pixel: Point, scroll: float) -> int | None:
        if not self.area.collidepoint(pixel):
            return None
        return next(
            (i for i in range(self.count) if self.card(i, scroll).collidepoint(pixel)), None
        )

    def draw_frame(
        self, surface: pygame.Surface, theme: Theme, title: str, caption: str, hint: str
    ) -> None:
        surface.fill(theme.ground_edge)
        left = self.card(0, 0).left
        text.write(surface, title, self._title_size, theme.text, (left, 0.8 * self._margin))
        middle, step = self.window[0] / 2, text.line_height(self._size)
        width = self.window[0] - 2 * self._margin
        lines = [(line, theme.text) for line in text.wrap(caption, self._size, width, 2)]
        lines += [(line, theme.quiet_text) for line in text.wrap(hint, self._size, width, 1)]
        top = (self.area.bottom + self.window[1] - len(lines) * step) / 2
        for number, (line, color) in enumerate(lines):
            text.write(surface, line, self._size, color, (middle, top + number * step), "midtop")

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
        corner = max(round(10 * self._unit), 2)
        draw_box(
            surface,
            picture.inflate(corner, corner),
            1.5 * corner,
            None,
            theme.ground_edge,
            corner / 2,
        )
        edge, width = (theme.accent, 3.5) if selected else (theme.line, 1.3)
        draw_box(surface, picture, corner, None, edge, width * self._unit)
        for line in text.wrap(title, size, card.width, 1):
            color = theme.accent if selected else theme.text
            text.write(surface, line, size, color, (card.left + 2, picture.bottom + 0.4 * size))
        place = (picture.left + 0.7 * size, picture.top + 0.45 * size)
        text.write(surface, key, size, theme.quiet_text, place)
        surface.set_clip(None)
