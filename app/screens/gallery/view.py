"""Draws the gallery's page."""

import functools

import numpy as np
import pygame

from render import text
from render.theme import Rgb, Theme, accent_ink, ink_on, mixed
from render.ui.boxes import draw_box
from render.ui.gallery import GalleryPage, Label
from render.ui.pictograms import ICONS, Inks, draw_pictogram


class GalleryView:
    """One frame."""

    def __init__(
        self, surface: pygame.Surface, theme: Theme, page: GalleryPage, scroll: float
    ) -> None:
        self._surface, self._theme, self._page, self._scroll = surface, theme, page, scroll

    def write_frame(self, title: str, caption: str, hint: str, selected: int) -> None:
        """The group of the `selected` card has its tab underlined."""
        surface, theme, page = self._surface, self._theme, self._page
        text.write(surface, title, page.title_size, theme.text, (page.margin, 0.7 * page.margin))
        for tab, name, cards in zip(page.tabs, page.names, page.groups, strict=False):
            color = theme.accent if selected in cards else theme.quiet_text
            words = text.write(surface, name, page.size, color, tab.center, "center")
            if selected in cards:
                rule = max(round(3 * page.unit), 2)
                surface.fill(color, (words.left, tab.bottom - rule, words.width, rule))
        width, step = page.window[0] - 2 * page.margin, text.line_height(page.size)
        lines = [(line, theme.text) for line in text.balanced(caption, page.size, width, 3)]
        if len(lines + (hints := list(text.balanced(hint, page.size, width, 2)))) <= 3:
            lines += [(line, theme.quiet_text) for line in hints]
        top = (page.area.bottom + page.window[1] - len(lines) * step) / 2
        for number, (line, color) in enumerate(lines):
            place = (page.window[0] / 2, top + number * step)
            text.write(surface, line, page.size, color, place, "midtop")

    def write_headings(self) -> None:
        """Each with a rule that spans its cards."""
        surface, theme, page = self._surface, self._theme, self._page
        size = page.heading_size
        surface.set_clip(page.area)
        for group, place in page.headings:
            place = place.move(0, -round(self._scroll))
            if not place.colliderect(page.area):
                continue
            y, name = place.bottom - round(0.9 * size), page.names[group]
            heading = text.fitted(name, size, place.width)
            words = text.write(surface, *heading, theme.text, (place.left, y), "midleft")
            if (left := words.right + size // 2) < place.right:
                rule = (left, y + size // 10, place.right - left, max(round(page.unit), 1))
                surface.fill(theme.line, rule)
        surface.set_clip(None)

    def draw_scrolling(self) -> None:
        """The scroll bar, and any arrows."""
        surface, theme, page, scroll = self._surface, self._theme, self._page, self._scroll
        if not page.most_scroll:
            return
        area, width = page.area, max(round(8 * page.unit), 4)
        x, top, bottom = area.right - page.margin // 2, area.top, area.bottom
        has_more = {"up": scroll > 0, "down": scroll < page.most_scroll}
        if page.arrows:
            x, top = page.arrows["up"].move(0, page.gap).midbottom
            bottom = page.arrows["down"].top - page.gap
        length = max((bottom - top) * area.height // (area.height + page.most_scroll), 3 * width)
        top += round((bottom - top - length) * scroll / page.most_scroll)
        bar = pygame.Rect(x - width // 2, top, width, length)
        draw_box(surface, bar, width / 2, theme.quiet_text, theme.quiet_text)
        for name, button in page.arrows.items():
            face = theme.text if has_more[name] else theme.panel
            ink = ink_on(face, theme) if has_more[name] else mixed(face, theme.text, 0.25)
            draw_box(surface, button, 20 * page.unit, face, face)
            side = 0.7 * min(button.size)
            draw_pictogram(surface, ICONS[name], button.center, side, Inks(ink, ink, face))
        for name, edge in (("up", area.top), ("down", area.bottom)):
            if has_more[name] and page.names:
                surface.fill(theme.line, (0, edge, area.width, 1))

    def draw_card(
        self, index: int, picture: pygame.Surface | Rgb, label: Label, key: str, badge: str
    ) -> None:
        """`picture` is a plain colour until it is ready. `badge` names an icon, or is empty."""
        surface, theme, page = self._surface, self._theme, self._page
        card, size = page.card(index, self._scroll), page.label_size
        surface.set_clip(card.clip(page.area))
        if isinstance(picture, tuple):
            surface.fill(picture, card)
        elif picture.size == card.size:
            surface.blit(picture, card)
        else:  # a new one is on its way
            share = max(card.width / picture.width, card.height / picture.height)
            scaled = pygame.transform.scale_by(picture, share)
            surface.blit(scaled, scaled.get_rect(center=card.center))
        shade = _shade((card.width, label.height + size // 2), theme.ground_edge)
        surface.blit(shade, shade.get_rect(bottomleft=card.bottomleft))
        for number, line in enumerate(reversed(label.lines)):
            place = (card.centerx, card.bottom - 0.92 * size - number * label.step)
            text.write(surface, line, label.size, theme.text, place, "center")
        corner = (card.left + 0.5 * page.size, card.top + 0.3 * page.size)
        text.write(surface, key, page.size, theme.text, corner)
        if badge:
            self._draw_badge(card, badge)
        surface.set_clip(page.area)
        # The frame is wide enough to hide the picture's square corners.
        radius = max(round(14 * page.unit), 2)
        frame = card.inflate(radius, radius)
        draw_box(surface, frame, 1.5 * radius, None, theme.ground_edge, radius / 2)
        draw_box(surface, card, radius, None, mixed(theme.line, theme.text, 0.15), 1.5 * page.unit)
        surface.set_clip(None)

    def draw_selection(self, index: int) -> None:
        page, width = self._page, max(round(6 * self._page.unit), 2)
        self._surface.set_clip(page.area)
        frame = page.card(index, self._scroll).inflate(width, width)
        draw_box(self._surface, frame, 17 * page.unit, None, accent_ink(self._theme), width)
        self._surface.set_clip(None)

    def _draw_badge(self, card: pygame.Rect, icon: str) -> None:
        side, face = round(1.8 * self._page.label_size), self._theme.accent
        badge = pygame.Rect(0, 0, side, side)
        badge.topright = (card.right - side // 8, card.top + side // 8)
        draw_box(self._surface, badge, side / 2, face, face)
        ink = ink_on(face, self._theme)
        draw_pictogram(self._surface, ICONS[icon], badge.center, 0.76 * side, Inks(ink, ink, face))


@functools.lru_cache(maxsize=16)
def _shade(size: tuple[int, int], color: Rgb) -> pygame.Surface:
    """It lets a title be read over any picture."""
    shade = pygame.Surface(size, pygame.SRCALPHA)
    shade.fill(color)
    depth = np.linspace(0, 2.6, size[1]).clip(0, 1)
    pygame.surfarray.pixels_alpha(shade)[...] = 232 * depth * depth * (3 - 2 * depth)
    return shade
