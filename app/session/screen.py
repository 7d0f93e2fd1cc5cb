"""Screens, and the stack that holds the open ones."""

import enum
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import pygame

from app.input.actions import Action
from app.input.inputs import Input
from app.input.steering.guide import Guide
from app.live.scene import LiveScene
from app.system.tables import Table
from render.plot import Plot
from scenes.scene import Scene


class Level(enum.IntEnum):
    """A screen lies over those of lower levels. All but a panel hide what is under them."""

    SCENE = enum.auto()
    TOOL = enum.auto()
    """It works on the open scene, and closes when that changes."""
    PANEL = enum.auto()
    MENU = enum.auto()
    """It shows nothing of the open scene, and closes when that changes."""


class Savable(NamedTuple):
    """What a screen has to save that is not the open scene's."""

    title: str
    scenes: Mapping[str, Callable[[], Scene]]
    """By the key of their description in the Save dialog."""
    plots: Sequence[Plot]
    tables: list[Table]


class Screen:
    level = Level.TOOL
    is_pointing = False
    """Whether the mouse is on something that it could take hold of."""
    notes_overdraw = False
    """Whether all that it draws over the canvas, the panes and the map is noted in
    `render.overdraw`, as words, boxes and icons are. Those then draw only what has changed."""
    guide = Guide()
    """Tells the hand that keys or a gamepad steer where to take hold."""

    @property
    def live(self) -> LiveScene | None:
        """What it runs in place of the session's scene, if anything."""
        return None

    @property
    def savable(self) -> Savable | None:
        return None

    def open(self) -> bool:
        """Called before each showing. False declines it."""
        return True

    def closed(self) -> None:
        """Called after each showing."""

    def handle(self, given: Input) -> bool:
        """Says whether it took `given`. If not, the screen under it is asked."""
        return False

    def claims(self, key: pygame.Event) -> bool:
        """Whether it needs a key that an exhibit would otherwise take as a command."""
        return False

    def update(self, elapsed: float, area: pygame.Rect) -> pygame.Rect:
        """Move on, and lay itself out in `area`. Returns what it leaves for the screen under it."""
        raise NotImplementedError

    def draw(self, surface: pygame.Surface) -> None:
        """It must change nothing, since a frame may be skipped or drawn twice."""
        raise NotImplementedError

    def draw_controls(self, surface: pygame.Surface) -> None:
        """As `draw`, for what belongs in no saved picture."""

    def stop(self) -> None:
        """End any background work."""


class ScreenStack:
    """Each screen goes by the name of the action that opens it. That action, or Esc, closes it."""

    def __init__(self, area: pygame.Rect) -> None:
        self._open: dict[str, Screen] = {}
        self._whole, self._left_by = area, dict[Screen, pygame.Rect]()

    def __getitem__(self, name: str) -> Screen | None:
        return self._open.get(name)

    @property
    def main(self) -> Screen:
        """The lowest one that shows."""
        return list(self._visible())[-1]

    @property
    def is_all_noted(self) -> bool:
        """Whether every screen that shows notes its overdraw."""
        return all(screen.notes_overdraw for screen in self._visible())

    @property
    def area(self) -> pygame.Rect:
        """What the open panels leave."""
        panels = (each for each in self._open.values() if each.level is Level.PANEL)
        return next((self._left_by.get(panel, self._whole) for panel in panels), self._whole)

    def push(self, name: str, screen: Screen) -> None:
        if screen.open():
            pairs = [*self._open.items(), (name, screen)]
            self._open = dict(sorted(pairs, key=lambda pair: pair[1].level))

    def close(self, name: str) -> None:
        if screen := self._open.pop(name, None):
            screen.closed()

    def close_levels(self, *levels: Level) -> None:
        for name in [name for name, each in self._open.items() if each.level in levels]:
            self.close(name)

    def handle(self, given: Input) -> bool:
        """Actions reach hidden screens too, so that the speed can be changed from the builder."""
        visible = list(self._visible())
        for name, screen in reversed(list(self._open.items())):
            if not isinstance(given, str) and screen not in visible:
                break
            if screen.handle(given):
                return True
            if given in (name, Action.BACK) and screen.level is not Level.SCENE:
                self.close(name)
                return True
        return False

    def claims(self, key: pygame.Event) -> bool:
        return any(screen.claims(key) for screen in self._visible())

    def update(self, elapsed: float, area: pygame.Rect) -> None:
        self._whole = area
        for screen in self._visible():
            area = self._left_by[screen] = screen.update(elapsed, area)

    def draw(self, surface: pygame.Surface) -> None:
        for screen in reversed(list(self._visible())):
            screen.draw(surface)

    def _visible(self) -> Iterator[Screen]:
        """From the top down."""
        for screen in reversed(list(self._open.values())):
            yield screen
            if screen.level is not Level.PANEL:
                return
