"""Choosing a scene from its picture."""

import pygame

from app.playlist import Playlist
from app.thumbnails import Thumbnails
from assets.catalogue import Catalogue
from render.gallery import GalleryPage
from render.theme import Theme
from sim.arrays import Point

_THUMBNAIL_SECONDS = 0.008
"""Spent on thumbnails in each frame until they are done."""


class Gallery:
    def __init__(self, playlist: Playlist, words: Catalogue, size: tuple[int, int]) -> None:
        self._playlist, self._words = playlist, words
        self._thumbnails = Thumbnails(playlist.scenes)
        self._page = GalleryPage(size, len(playlist.scenes))
        self.is_open = False
        self.selected = 0
        self._scroll = 0.0

    def open(self) -> None:
        self.is_open = True
        self._select(self._playlist.index)

    def close(self) -> None:
        self._thumbnails.close()

    def steer(self, key: int) -> bool:
        """Move the selection if `key` is an arrow."""
        columns = self._page.columns
        steps = {
            pygame.K_LEFT: -1,
            pygame.K_RIGHT: 1,
            pygame.K_UP: -columns,
            pygame.K_DOWN: columns,
        }
        if key in steps:
            self._select(min(max(self.selected + steps[key], 0), self._page.count - 1))
        return key in steps

    def point_at(self, pixel: Point) -> int | None:
        index = self._page.card_at(pixel, self._scroll)
        if index is not None:
            self.selected = index
        return index

    def scroll(self, pixels: float) -> None:
        self._scroll = min(max(self._scroll + pixels, 0), self._page.most_scroll)

    def draw(self, surface: pygame.Surface, theme: Theme) -> None:
        scenes, words = self._playlist.scenes, self._words
        if self._page.window != surface.get_size():
            self._page = GalleryPage(surface.get_size(), len(scenes))
            self._select(self.selected)
        page = self._page
        cards = {index: page.card(index, self._scroll) for index in range(len(scenes))}
        visible = [index for index, card in cards.items() if card.colliderect(page.area)]
        self._thumbnails.work(visible, page.thumbnail, theme, _THUMBNAIL_SECONDS)

        caption = words.pick(scenes[self.selected].caption)
        page.draw_frame(surface, theme, words("gallery.title"), caption, words("gallery.hint"))
        for index in visible:
            title, key = (
                words.pick(scenes[index].title),
                str((index + 1) % 10) if index < 10 else "",
            )
            thumbnail = self._thumbnails.get(index)
            page.draw_card(
                surface, theme, cards[index], thumbnail, title, key, index == self.selected
            )

    def _select(self, index: int) -> None:
        self.selected = index
        card, area = self._page.card(index, self._scroll), self._page.area
        self.scroll(max(card.bottom - area.bottom, 0) + min(card.top - area.top - 4, 0))
