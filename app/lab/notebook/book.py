"""The trials that have been recorded, in every scene, kept in one file."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from app.system.errors import UserError
from app.system.store import change_stored, read_stored, stored_file

FORMAT = 1
MOST_ON_A_PAGE = 100

Measurement = tuple[float | str, str]
"""A value and its unit."""


class Page(NamedTuple):
    scene: str
    number: int


@dataclass(frozen=True)
class Trial:
    id: str
    page: Page
    title: str
    pendulum: str
    """Its label, if the scene has several."""
    is_simple: bool
    """Whether it was one mass on a light rod, left to swing, so that its period gives g."""
    hidden: str
    """It differs between trials whose hidden values differ."""
    settings: Mapping[str, Measurement]
    readings: Mapping[str, Measurement]


class Notebook:
    def __init__(self, path: Path | None = None) -> None:
        """Without a `path`, nothing is read or written."""
        self._path = path
        self._trials: list[Trial] | None = None
        self._unsaved: list[Callable[[list[Trial]], list[Trial]]] = []
        self.page: Page | None = None
        """The one that was last looked at."""
        self.removed: list[list[Trial]] = []
        """What can be brought back, the latest last."""
        self.is_unreadable = False

    @classmethod
    def personal(cls) -> "Notebook":
        return cls(stored_file("notebook.json"))

    @property
    def trials(self) -> list[Trial]:
        """The oldest first. It is another list after every change."""
        if self._trials is None:
            self._trials = []
            try:
                self._trials = (self._path and read_stored(self._path, FORMAT, _parsed)) or []
            except (OSError, ValueError, UserError):
                self.is_unreadable = True
        return self._trials

    def on(self, page: Page) -> list[Trial]:
        return [trial for trial in self.trials if trial.page == page]

    def add(self, *trials: Trial) -> None:
        """Raises UserError if the file cannot be written. The change holds all the same."""
        self._change(lambda old: sorted([*old, *trials], key=lambda trial: trial.id))

    def remove(self, *trials: Trial) -> None:
        ids = {trial.id for trial in trials}
        self._change(lambda old: [trial for trial in old if trial.id not in ids])

    def _change(self, change: Callable[[list[Trial]], list[Trial]]) -> None:
        """Changes that could not be saved are tried again with the next."""
        self._trials, merged = change(self.trials), list[Trial]()
        if not self._path:
            return
        self._unsaved.append(change)

        def changed(kept: list[Trial] | None) -> dict[str, Any]:
            merged[:] = kept or []
            for each in self._unsaved:
                merged[:] = each(merged)
            return {"trials": [vars(trial) for trial in merged]}

        change_stored(self._path, FORMAT, _parsed, changed)
        self._trials, self._unsaved, self.is_unreadable = merged, [], False


def _parsed(found: Any) -> list[Trial]:
    return [
        Trial(
            str(each["id"]),
            _page(*each["page"]),
            str(each["title"]),
            str(each["pendulum"]),
            bool(each["is_simple"]),
            str(each["hidden"]),
            _measurements(each["settings"]),
            _measurements(each["readings"]),
        )
        for each in found["trials"]
    ]


def _page(scene: object, number: int) -> Page:
    return Page(str(scene), int(number))


def _measurements(found: Any) -> dict[str, Measurement]:
    cells = {name: (value, str(unit)) for name, (value, unit) in found.items()}
    if not all(isinstance(value, str) or math.isfinite(value) for value, _ in cells.values()):
        raise ValueError("a value is not a number")
    return cells
