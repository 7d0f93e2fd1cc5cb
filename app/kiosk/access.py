"""The aids that a visitor can switch on for their own visit."""

import functools
from dataclasses import replace

from app.kiosk.aids import AIDS, HIGH_CONTRAST, LARGE_TEXT, LOW_REACH
from app.kiosk.exhibit import Exhibit
from app.kiosk.exhibit.keys import LARGE_TYPE
from render.theme import Theme


class Access:
    def __init__(self, exhibit: Exhibit) -> None:
        self._usual = frozenset(aid for aid in AIDS if exhibit.values.get(aid))
        self.plain_theme = exhibit.plain_theme
        self.on = self._usual

    @property
    def chosen(self) -> frozenset[str]:
        """Those that are on because the visitor asked, and not because the exhibit file did."""
        return self.on - self._usual

    @property
    def is_low(self) -> bool:
        return LOW_REACH in self.on

    @property
    def scale(self) -> float:
        return LARGE_TYPE if LARGE_TEXT in self.on else 1.0

    def theme(self, scale: float) -> Theme:
        """The same object each time, since pictures are cached by their theme."""
        return _scaled(_contrast() if HIGH_CONTRAST in self.on else self.plain_theme, scale)

    def toggle(self, aid: str) -> None:
        self.on ^= {aid}

    def reset(self) -> None:
        self.on = self._usual


@functools.cache
def _contrast() -> Theme:
    return Theme.load("contrast")


@functools.lru_cache(maxsize=8)
def _scaled(theme: Theme, scale: float) -> Theme:
    return replace(theme, scale=scale)
