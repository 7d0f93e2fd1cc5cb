"""Choosing a scene from its picture."""

import math
from collections.abc import Callable

import pygame

from app.live.gestures import Gesture
from app.screens.gallery.thumbnails import Thumbnails
from app.session.playlist import Playlist
from assets.catalogue import Catalogue
from render.theme import Theme
from render.ui.gallery import GalleryPage
from scenes.library import BUNDLED
from scenes.scene import Scene
from sim.arrays import Point

_THUMBNAIL_SECONDS = 0.008
"""Spent on thumbnails in each frame until they are done."""
_ARROWS = {
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
    pygame.K_UP: (0, -1),
    pygame.K_DOWN: (0, 1),
}
_SLOP = 16
"""In units: how far a tapping finger may slip."""
_GLIDE_SECONDS = 0.3


class Gallery:
    """Of the scenes that the playlist has now. If they are replaced, make another."""

    def __init__(
        self, playlist: Playlist, words: Catalogue, size: tuple[int, int], has_keys: bool = True
    ) -> None:
        self._has_keys = has_keys
        self._playlist, self.scenes, self._words = playlist, list(playlist.scenes), words
        self._thumbnails = Thumbnails(self.scenes)
        self.page = GalleryPage(size, [[0]])
        self.translate()
        self.is_open = False
        self.selected = 0
        self.scrolled = 0.0
        self.speed = 0.0
        """Pixels a second, while the page glides on after a flick."""

    def translate(self) -> None:
        self.groups: dict[str, list[int]] = {}
        """Each heading with its scenes, in the order in which the playlist reaches them."""
        for index, scene in enumerate(self.scenes):
            self.groups.setdefault(_heading_of(scene, self._words), []).append(index)
        self.page = GalleryPage(self.page.window, list(self.groups.values()))

    def open(self) -> None:
        self.is_open = True
        self._select(min(self._playlist.index, len(self.scenes) - 1))

    def close(self) -> None:
        self._thumbnails.close()

    def steer(self, key: int) -> bool:
        """Move the selection if `key` is an arrow."""
        if key in _ARROWS:
            self._select(self.page.neighbour(self.selected, *_ARROWS[key]))
        return key in _ARROWS

    def point_at(self, pixel: Point) -> int | None:
        index = self.page.card_at(pixel, self.scrolled)
        if index is not None:
            self.selected = index
        return index

    def press(self, pixel: Point, choose: Callable[[int], None]) -> Gesture:
        return _Browse(pixel, self, choose)

    def scroll(self, pixels: float) -> None:
        self.scrolled = min(max(self.scrolled + pixels, 0), self.page.most_scroll)

    def update(self, elapsed: float) -> None:
        self.scroll(self.speed * elapsed)
        moving = abs(self.speed) > 10 and 0 < self.scrolled < self.page.most_scroll
        self.speed *= math.exp(-elapsed / _GLIDE_SECONDS) if moving else 0.0

    def draw(self, surface: pygame.Surface, theme: Theme) -> None:
        scenes, words = self.scenes, self._words
        if self.page.window != surface.get_size():
            self.page = GalleryPage(surface.get_size(), list(self.groups.values()))
            self._select(self.selected)
        page, visible = self.page, self.page.visible(self.scrolled)
        self._thumbnails.work(visible, page.thumbnail, theme, _THUMBNAIL_SECONDS)

        caption = words.pick(scenes[self.selected].caption)
        page.draw_frame(
            surface, theme, words("gallery.title"), caption, words("gallery.hint") * self._has_keys
        )
        page.draw_headings(surface, theme, list(self.groups), self.scrolled)
        for index in visible:
            title = words.pick(scenes[index].title)
            is_own = scenes[index].path.parent != BUNDLED
            if (
                is_own
                and self._has_keys
                and sum(scene.title == scenes[index].title for scene in scenes) > 1
            ):
                title = scenes[index].name  # a saved moment is known by its time
            key = str((index + 1) % 10) if index < 10 and self._has_keys else ""
            card, thumbnail = page.card(index, self.scrolled), self._thumbnails.get(index)
            page.draw_card(surface, theme, card, thumbnail, title, key, index == self.selected)
            if "builder" in scenes[index].instruments:
                page.draw_pencil(surface, theme, card)
        page.draw_scroll_bar(surface, theme, self.scrolled)

    def _select(self, index: int) -> None:
        self.selected, self.speed = index, 0.0
        self.scrolled = self.page.scroll_to_show(index, self.scrolled)


class _Browse(Gesture):
    """A drag scrolls. A tap chooses, unless it was made to stop a gliding page."""

    def __init__(self, pixel: Point, gallery: Gallery, choose: Callable[[int], None]) -> None:
        super().__init__(pixel)
        self._gallery, self._choose, self._done = gallery, choose, pixel[1]
        was_gliding = abs(gallery.speed) > 200 * gallery.page.unit
        self._card = None if was_gliding else gallery.point_at(pixel)
        self._speed = gallery.speed = 0.0

    def move(self, pixel: Point) -> None:
        self.pixel = pixel
        self.dragged |= math.dist(pixel, self._pressed_at) >= _SLOP * self._gallery.page.unit

    def update(self, elapsed: float, snapping: bool) -> None:
        if self.dragged:
            pixels, self._done = self._done - self.pixel[1], self.pixel[1]
            self._gallery.scroll(pixels)
            if elapsed:
                self._speed += (pixels / elapsed - self._speed) * -math.expm1(-elapsed / 0.05)

    def finish(self, elapsed: float, snapping: bool) -> None:
        self.update(elapsed, snapping)
        self._gallery.speed = self._speed
        if not self.dragged and self._card is not None:
            self._choose(self._card)


def _heading_of(scene: Scene, words: Catalogue) -> str:
    name = words.pick(scene.group)
    if not name:
        return words("gallery.ungrouped")
    return words(key) if (key := f"group.{name}") in words else name
