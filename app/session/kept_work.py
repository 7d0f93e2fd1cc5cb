"""Keeps what the user has made of each scene, so that leaving it or resetting it loses nothing."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from app.input.actions import Action
from app.session.work import Work
from scenes.scene import Scene

MOST_KEPT = 60


class _Place(enum.Enum):
    LEFT = enum.auto()
    """It is there on return."""
    UNDO = enum.auto()
    REDO = enum.auto()


_STEPS: dict[str, _Place] = {Action.UNDO: _Place.UNDO, Action.REDO: _Place.REDO}


@dataclass(eq=False)
class _Item:
    path: Path
    place: _Place
    work: Work
    stamp: tuple[int, ...]
    """Of the scene's file, when the work was left."""


class KeptWork:
    """Each method that takes the `present` work is about to replace it. None is no work."""

    def __init__(self, scene: Scene, overflow: Callable[[Work], None]) -> None:
        """`overflow` is given the oldest work when there is no room for more."""
        self._path, self._stamp, self._overflow = scene.path.absolute(), scene.stamp, overflow
        self._items: list[_Item] = []

    @property
    def everything(self) -> list[Work]:
        return [item.work for item in self._items]

    @property
    def steps(self) -> list[str]:
        """Which of undo and redo have somewhere to go."""
        return [action for action, place in _STEPS.items() if self._newest(place)]

    def go_to(self, scene: Scene, present: Work | None, afresh: bool) -> tuple[Work | None, bool]:
        """The work to carry on with in `scene`, and whether some was put one undo away instead.

        That happens if the scene is wanted `afresh`, or its file has changed.
        """
        self._put(present, _Place.LEFT)
        self._path, self._stamp = scene.path.absolute(), scene.stamp
        item = self._take(_Place.LEFT)
        is_stale = bool(item and (afresh or item.stamp != scene.stamp))
        if item and is_stale:
            self._put(item.work, _Place.UNDO)
        self._trim()
        return (item.work if item and not is_stale else None), is_stale

    def step(self, present: Work | None, action: str) -> Work | None:
        """Undo a reset, or go forward again. If there is nothing to go to, nothing changes."""
        if not (item := self._take(_STEPS[action])):
            return None
        self._put(present, _Place.REDO if action == Action.UNDO else _Place.UNDO)
        self._trim()
        return item.work

    def clear(self) -> None:
        self._items.clear()

    def _newest(self, place: _Place) -> _Item | None:
        matches = (i for i in reversed(self._items) if i.place is place and i.path == self._path)
        return next(matches, None)

    def _take(self, place: _Place) -> _Item | None:
        if item := self._newest(place):
            self._items.remove(item)
        return item

    def _put(self, work: Work | None, place: _Place) -> None:
        if work:
            self._items.append(_Item(self._path, place, work, self._stamp))

    def _trim(self) -> None:
        """What was reset goes before what was merely left."""
        while len(self._items) > MOST_KEPT:
            item = min(self._items[:-1], key=lambda item: item.place is _Place.LEFT)
            self._items.remove(item)
            self._overflow(item.work)
