"""Choosing a scene from its picture."""

import math
from collections.abc import Callable

import pygame

from app.input.actions import Action
from app.input.gesture import Gesture
from app.input.inputs import Hover, Input, Key, Press, Scroll
from app.input.steering.guide import Guide, Launch, is_leaving
from app.screens.gallery.thumbnails import Thumbnails
from app.session.screen import Level, Screen
from app.session.session import Session
from assets.catalogue import Catalogue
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
_JUMPS = {pygame.K_PAGEUP: -1, pygame.K_PAGEDOWN: 1, pygame.K_HOME: -9999, pygame.K_END: 9999}
"""In groups."""
_EDITING = (Action.BUILD, Action.UNDO, Action.REDO, Action.REMOVE, Action.RESTART)
"""These would change work that cannot be seen."""
_SLOP = 16
"""In units: how far a tapping finger may slip."""
_GLIDE_SECONDS = 0.3


class GalleryScreen(Screen):
    level = Level.MENU

    def __init__(self, session: Session) -> None:
        self._session, self._has_keys = session, not session.rules.is_locked
        self.scenes: list[Scene] = []
        self._thumbnails = Thumbnails(self.scenes)
        self.groups: dict[str, list[int]] = {}
        """Each heading with its scenes, in the order in which the playlist reaches them."""
        self.page = GalleryPage(session.size, [[0]], session.theme.scale)
        self.tabs: list[pygame.Rect] = []
        self._laid_out_for: object = None
        self.selected = 0
        self.scrolled = 0.0
        self.speed = 0.0
        """Pixels a second, while the page glides on after a flick."""
        self.guide = _GalleryGuide(self)

    def open(self) -> bool:
        playlist = self._session.playlist
        self._session.files.look_for_own_scenes()
        if self.scenes != playlist.scenes:
            self.stop()
            self.scenes = list(playlist.scenes)
            self._thumbnails = Thumbnails(self.scenes)
        self.selected, self._laid_out_for = playlist.index, None
        self.groups, self.tabs = {}, []
        return True

    def stop(self) -> None:
        self._thumbnails.close()

    def handle(self, given: Input) -> bool:
        session = self._session
        match given:
            case Key() if given.event.key in _ARROWS:
                self._select(self.page.neighbour(self.selected, *_ARROWS[given.event.key]))
            case Key() if given.event.key in _JUMPS and self.groups:
                here = [self.selected in cards for cards in self.groups.values()].index(True)
                self._jump_to(min(max(here + _JUMPS[given.event.key], 0), len(self.groups) - 1))
            case Key() if given.event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
                session.show(self.selected)
            case Action.PAUSE:
                session.show(self.selected)
            case Press(button=pygame.BUTTON_LEFT) if self._tab_at(given.pixel) >= 0:
                self._jump_to(self._tab_at(given.pixel))
            case Press(button=pygame.BUTTON_LEFT):
                session.pointers.cancel()  # the newest finger browses, so a resting one is no bar
                session.pointers.begin(_Browse(given.pixel, self, session.show), given.who)
            case Hover() if not session.pointers.gestures:
                self.point_at(given.pixel)
            case Scroll():
                self.scroll(-0.12 * given.notches * session.size[1])
            case Action.HELP:
                session.screens.close(Action.GALLERY)
                return bool(session.screens[Action.HELP])
            case _:
                return given in _EDITING
        return True

    def claims(self, key: pygame.Event) -> bool:
        return key.key in (pygame.K_LEFT, pygame.K_RIGHT)

    def point_at(self, pixel: Point) -> int | None:
        index = self.page.card_at(pixel, self.scrolled)
        if index is not None:
            self.selected = index
        return index

    def scroll(self, pixels: float) -> None:
        self.scrolled = min(max(self.scrolled + pixels, 0), self.page.most_scroll)

    def update(self, elapsed: float, area: pygame.Rect) -> pygame.Rect:
        words = self._session.words
        if self._laid_out_for != (area.size, words.language):
            self._laid_out_for, self.groups = (area.size, words.language), {}
            for index, scene in enumerate(self.scenes):
                self.groups.setdefault(_heading_of(scene, words), []).append(index)
            self.page = GalleryPage(
                area.size, list(self.groups.values()), self._session.theme.scale
            )
            self.tabs = self.page.tabs(words("gallery.title"), list(self.groups))
            self._select(self.selected)
        self.scroll(self.speed * elapsed)
        moving = abs(self.speed) > 10 and 0 < self.scrolled < self.page.most_scroll
        self.speed *= math.exp(-elapsed / _GLIDE_SECONDS) if moving else 0.0
        visible = self.page.visible(self.scrolled)
        ready = [index for index in visible if self._session.is_ready(self.scenes[index])]
        self._thumbnails.work(ready, self.page.thumbnail, self._session.theme, _THUMBNAIL_SECONDS)
        return area

    def draw(self, surface: pygame.Surface) -> None:
        scenes, words, theme = self.scenes, self._session.words, self._session.theme
        page, visible = self.page, self.page.visible(self.scrolled)
        caption = words.pick(scenes[self.selected].caption)
        page.draw_frame(
            surface, theme, words("gallery.title"), caption, words("gallery.hint") * self._has_keys
        )
        page.draw_tabs(surface, theme, self.tabs, list(self.groups), self.selected)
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

    def _tab_at(self, pixel: Point) -> int:
        return pygame.Rect(pixel, (1, 1)).collidelist(self.tabs)

    def _jump_to(self, group: int) -> None:
        first = list(self.groups.values())[group][0]
        self.scrolled = self.page.scroll_to_top(first)
        self._select(first)

    def _select(self, index: int) -> None:
        self.selected, self.speed = index, 0.0
        self.scrolled = self.page.scroll_to_show(index, self.scrolled)


class _GalleryGuide(Guide):
    def __init__(self, gallery: GalleryScreen) -> None:
        self._gallery = gallery

    def snap(self, pixel: Point) -> Point:
        """Between the cards, a press takes the one that is lit."""
        gallery, page = self._gallery, self._gallery.page
        is_between = page.area.collidepoint(pixel) and page.card_at(pixel, gallery.scrolled) is None
        if is_between and gallery.selected in page.visible(gallery.scrolled):
            return page.card(gallery.selected, gallery.scrolled).clip(page.area).center
        return pixel

    def launch(self, pixel: Point) -> Launch | None:
        return None

    def scroll(self, pixel: Point, down: float) -> bool:
        gallery, before = self._gallery, self._gallery.scrolled
        if is_leaving(gallery.page.area, pixel, down):
            gallery.scroll(down)
            gallery.point_at(pixel)
        return gallery.scrolled != before


class _Browse(Gesture):
    """A drag scrolls. A tap chooses, unless it was made to stop a gliding page."""

    def __init__(self, pixel: Point, gallery: GalleryScreen, choose: Callable[[int], None]) -> None:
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
