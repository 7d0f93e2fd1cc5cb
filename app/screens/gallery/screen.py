"""Choosing a scene from its picture."""

import math
from collections.abc import Callable

import pygame

from app.input.actions import Action
from app.input.gesture import Gesture
from app.input.inputs import Hover, Input, Key, Press, Scroll
from app.input.steering.guide import Guide, Launch, is_leaving
from app.screens.gallery.thumbnails import Thumbnails
from app.screens.gallery.view import GalleryView
from app.session.pictures import Shape
from app.session.screen import Level, Screen
from app.session.session import Session
from app.session.sizes import control_unit
from app.system.display import USUAL_INTERVAL
from assets.catalogue import Catalogue
from render.ui.gallery import GalleryPage, Label
from scenes.library import BUNDLED
from scenes.scene import Scene
from sim.arrays import Point

_THUMBNAIL_SHARE = 0.66
"""Of the time, spent on thumbnails until they are done."""
_DIGIT_ROOM = 1.5
"""In sizes of the smallest type."""
_ARROWS = {
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
    pygame.K_UP: (0, -1),
    pygame.K_DOWN: (0, 1),
}
_JUMPS = {pygame.K_PAGEUP: -1, pygame.K_PAGEDOWN: 1, pygame.K_HOME: -9999, pygame.K_END: 9999}
"""In groups, or in an exhibit in pages."""
_EDITING = (Action.BUILD, Action.UNDO, Action.REDO, Action.REMOVE, Action.RESTART)
"""These would change work that cannot be seen."""
_SLOP = 16
"""In units: how far a tapping finger may slip."""
_GLIDE_SECONDS = 0.3
_PAGE = 0.75
"""The share of the page's height that an arrow scrolls it by."""


class GalleryScreen(Screen):
    level = Level.MENU

    def __init__(self, session: Session) -> None:
        self._session, self._is_public = session, session.rules.is_locked
        self.scenes: list[Scene] = []
        self._thumbnails = Thumbnails(self.scenes, session.playlist.pictures, session.words)
        self.groups: dict[str, list[int]] = {}
        """Each heading with its scenes, in the order in which the playlist reaches them.
        An exhibit has only one group, and no heading."""
        self.page = GalleryPage(session.size, [[0]], session.theme.scale)
        self._laid_out_for: object = None
        self.selected = 0
        self.scrolled = 0.0
        self.speed = 0.0
        """Pixels a second, while the page glides on after a flick."""
        self.guide = _GalleryGuide(self)

    @property
    def is_working(self) -> bool:
        """On the pictures of the cards in view."""
        return bool(self._thumbnails.missing(self._wanted(), self._session.theme))

    def open(self) -> bool:
        playlist = self._session.playlist
        self._session.files.look_for_own_scenes()
        if self.scenes != playlist.scenes:
            self.stop()
            self.scenes = list(playlist.scenes)
            self._thumbnails = Thumbnails(self.scenes, playlist.pictures, self._session.words)
        self.selected, self._laid_out_for = playlist.index, None
        self.groups = {}
        return True

    def shapes_in(self, size: tuple[int, int]) -> dict[int, Shape]:
        """Of every card, if it were opened in an area of that size."""
        self.open()
        self._lay_out(size, control_unit(pygame.Rect((0, 0), size), self._session.theme))
        return {index: self._shape(index) for index in range(len(self.scenes))}

    def closed(self) -> None:
        """Unfinished pictures must not slow the scene that was chosen."""
        self.stop()

    def stop(self) -> None:
        self._thumbnails.close()

    def handle(self, given: Input) -> bool:
        session = self._session
        match given:
            case Key() if given.event.key in _ARROWS:
                self._select(self.page.neighbour(self.selected, *_ARROWS[given.event.key]))
            case Key() if given.event.key in _JUMPS and self.groups:
                self._jump(_JUMPS[given.event.key])
            case Key() if given.event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
                session.show(self.selected)
            case Action.PAUSE:
                session.show(self.selected)
            case Press(button=pygame.BUTTON_LEFT) if self._tab_at(given.pixel) >= 0:
                self._jump_to(self._tab_at(given.pixel))
            case Press(button=pygame.BUTTON_LEFT) if way := self._arrow_at(given.pixel):
                self.speed = way * _PAGE * self.page.area.height / _GLIDE_SECONDS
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
        session, unit = self._session, control_unit(area, self._session.theme)
        if self._laid_out_for != (now := (area.size, unit, session.words.language)):
            self._laid_out_for = now
            self._lay_out(area.size, unit)
        self.scroll(self.speed * elapsed)
        is_free = self.scrolled > 0 if self.speed < 0 else self.scrolled < self.page.most_scroll
        self.speed *= math.exp(-elapsed / _GLIDE_SECONDS) * (is_free and abs(self.speed) > 10)
        # Not `elapsed`: more work after a late frame would make the next late too.
        frame = min(session.frame_interval, USUAL_INTERVAL)
        self._thumbnails.work(self._wanted(), session.theme, _THUMBNAIL_SHARE * frame)
        return area

    def draw(self, surface: pygame.Surface) -> None:
        page, words, theme = self.page, self._session.words, self._session.theme
        view = GalleryView(surface, theme, page, self.scrolled)
        surface.fill(theme.ground_edge)
        if not self._is_public:
            caption = words.pick(self.scenes[self.selected].caption)
            view.write_frame(words("gallery.title"), caption, words("gallery.hint"), self.selected)
            view.write_headings()
        for index in page.visible(self.scrolled):
            scene = self.scenes[index]
            picture = self._thumbnails.get(index, self._shape(index), theme)
            is_for_building = "builder" in scene.instruments and self._session.rules.builder
            badge = "game" if scene.challenges else "edit" * is_for_building
            view.draw_card(index, picture, self._label(index), self._digit(index), badge)
        view.draw_selection(self.selected)
        view.draw_scrolling()

    def _lay_out(self, size: tuple[int, int], unit: float) -> None:
        words, self.groups = self._session.words, {}
        for index, scene in enumerate(self.scenes):
            heading = "" if self._is_public else _heading_of(scene, words)
            self.groups.setdefault(heading, []).append(index)
        groups, headings = list(self.groups.values()), list(filter(None, self.groups))
        titles = [words.pick(scene.title) for scene in self.scenes]
        self.page = GalleryPage(size, groups, unit, words("gallery.title"), headings, titles)
        self._select(self.selected)

    def _wanted(self) -> dict[int, Shape]:
        """The shape of each card in view whose scene can run."""
        visible, is_ready = self.page.visible(self.scrolled), self._session.is_ready
        return {i: self._shape(i) for i in visible if is_ready(self.scenes[i])}

    def _shape(self, index: int) -> Shape:
        inset = round(_DIGIT_ROOM * self.page.size) if self._digit(index) else 0
        return Shape(self.page.card(index, 0).size, self._label(index).height, inset)

    def _digit(self, index: int) -> str:
        return str((index + 1) % 10) if index < 10 and not self._is_public else ""

    def _label(self, index: int) -> Label:
        """A saved moment is known by its file's name, which has its time."""
        scene = self.scenes[index]
        is_own = not self._is_public and scene.path.parent != BUNDLED
        if is_own and sum(other.title == scene.title for other in self.scenes) > 1:
            return self.page.label(index, scene.name)
        return self.page.label(index, self._session.words.pick(scene.title))

    def _tab_at(self, pixel: Point) -> int:
        return pygame.Rect(pixel, (1, 1)).collidelist(self.page.tabs)

    def _arrow_at(self, pixel: Point) -> int:
        """1 for down, -1 for up, and 0 for neither."""
        pressed = [name for name, arrow in self.page.arrows.items() if arrow.collidepoint(pixel)]
        return ("down" in pressed) - ("up" in pressed)

    def _jump(self, steps: int) -> None:
        if self._is_public:
            cards = max(round(_PAGE * len(self.page.visible(self.scrolled))), 1)
            self._select(min(max(self.selected + steps * cards, 0), len(self.scenes) - 1))
        else:
            here = [self.selected in cards for cards in self.groups.values()].index(True)
            self._jump_to(min(max(here + steps, 0), len(self.groups) - 1))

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
        if any(arrow.collidepoint(pixel) for arrow in page.arrows.values()):
            return pixel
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
