"""Which of the lab's instruments are open, which page the panel shows, and what is enlarged."""

from collections.abc import Collection, Iterable

from app.lab.dock.tiling import PANEL, TIMELINE, Size
from scenes.format.instruments import CARDS, DISPLAYS, INSTRUMENTS, PLOT_CARDS
from scenes.scene import Scene

SHOW = "show"
"""The page that lists the displays."""
_PAGES = ("parameters", "measure", SHOW)
_MOST_DISPLAYS = 2
"""A scene may open more. When a user does, the oldest makes room."""


class Arrangement:
    def __init__(
        self, scene: Scene, opened_by_user: Iterable[str], offered: Collection[str]
    ) -> None:
        lab = scene.lab
        unsuited = {name for name, each in INSTRUMENTS.items() if not each.suits(scene.models)}
        barred = self._barred = unsuited | {name for name in CARDS if lab.hides(name)}
        self.offered = [name for name in CARDS if name in offered and name not in barred]
        self.pages: list[str] = [name for name in _PAGES if name in self.offered]
        self.pages += [SHOW] * (len(self.offered) > len(self.pages))
        large = lab.full or lab.half
        self.large = (large, Size.FULL if lab.full else Size.HALF) if large else None
        asked = [
            *PLOT_CARDS[: len(scene.plots)],
            *["sweep"] * bool(scene.sweep and scene.sweep.open),
            *scene.instruments,
        ]
        self.opened = [
            name for name in dict.fromkeys(asked) if name in CARDS and name not in barred
        ]
        """The oldest first."""
        self.opened_by_user = list(opened_by_user)
        for name in self.opened_by_user:
            has_room = name not in DISPLAYS or (len(self._displays) < _MOST_DISPLAYS and not large)
            if has_room and name not in (*self.opened, *barred):
                self.opened.append(name)
        self.page = self._first_open_page()
        """Empty while there is no panel."""
        self.is_shown = bool(self.opened)

    @property
    def panes(self) -> list[str]:
        """The names of those that show."""
        others = [TIMELINE] * (TIMELINE in self.opened) + self._displays
        return [PANEL] * bool(self.page) + others if self.is_shown else []

    def show(self, shown: bool) -> None:
        """It comes back as it was left, and with the panel. If that would only list displays, the
        first of them opens too."""
        self.is_shown = shown
        if shown and not self.page and self.pages:
            is_empty = self.pages == [SHOW] and not self.opened
            for name in [*self.offered[:is_empty], self.pages[0]]:
                self.open(name)

    def toggle(self, name: str) -> None:
        """If the lab is hidden, show it with that one open."""
        if self.is_shown and (name == self.page if name in _PAGES else name in self.opened):
            self.close(name)
        else:
            self.open(name)

    def open(self, name: str) -> None:
        """Whatever was enlarged gives way, so that nothing opens out of sight."""
        if name in self._barred:
            return
        if name in DISPLAYS and name not in self.opened:
            for oldest in self._displays[: 1 - _MOST_DISPLAYS]:
                self.close(oldest)
        if self.large and self.large[0] != name:
            self.large = None if name in DISPLAYS else (self.large[0], Size.HALF)
        if name in _PAGES:
            self.page = name
        for names in (self.opened, self.opened_by_user):
            names += [name] * (name not in names)
        self.is_shown = True

    def close(self, *names: str) -> None:
        """Closing the last puts the lab away."""
        self.opened = [each for each in self.opened if each not in names]
        self.opened_by_user = [each for each in self.opened_by_user if each not in names]
        self.page = self._first_open_page() if self.page in names else self.page
        self.large = None if self.large and self.large[0] in names else self.large
        self.is_shown = bool(self.opened)

    def close_panel(self) -> None:
        self.close(*_PAGES)

    def size_of(self, name: str) -> Size | None:
        return self.large[1] if self.large and self.large[0] == name else None

    def resize(self, name: str, size: Size | None) -> None:
        self.large = (name, size) if size else None

    @property
    def _displays(self) -> list[str]:
        return [name for name in self.opened if name in DISPLAYS]

    def _first_open_page(self) -> str:
        return next((name for name in _PAGES if name in self.opened), "")
