"""Keeps the panes' pixels from frame to frame, and draws again only what has changed."""

import contextlib
from collections.abc import Collection, Iterator
from typing import NamedTuple

import pygame

from render.raster.canvas import new_surface
from render.raster.strips import clipped, rows_wanted
from render.ui.pane import Pane, reach_of
from render.ui.widgets import Style


class _Drawn(NamedTuple):
    layout: object
    looks: list[object]
    """Of each widget."""


class PanePixels:
    def __init__(self) -> None:
        self._image: pygame.Surface | None = None
        """As large as the window, so that a widget is drawn where a pointer will find it."""
        self._drawn: dict[Pane, _Drawn] = {}
        self._spoilt: pygame.Rect | None = None
        self.covered: list[pygame.Rect] = []
        """What the dock itself has drawn over since."""

    @contextlib.contextmanager
    def in_place(self, but_for: pygame.Rect | None) -> Iterator[None]:
        """Meanwhile, the surface is as the dock last left it, but for that part. None is all."""
        self._spoilt = but_for
        try:
            yield
        finally:
            self._spoilt = None

    def draw(self, surface: pygame.Surface, panes: Collection[Pane], style: Style) -> None:
        """The panes must not overlap."""
        covered, self.covered = [*self.covered, self._spoilt or surface.get_rect()], []
        if rows_wanted(surface) is not None:  # a poster is too large to keep
            for pane in panes:
                _paint(surface, pane, style, pane.area)
            return
        if not self._image or self._image.size != surface.size:
            self._image, self._drawn = new_surface(surface.size), {}
        before, self._drawn = self._drawn, {pane: _as_drawn(pane, style) for pane in panes}
        for pane, now in self._drawn.items():
            if part := _changed_part(pane, style, before.get(pane), now):
                _paint(self._image, pane, style, part)
            for each in _merged([each.clip(pane.area) for each in (*covered, part) if each]):
                surface.blit(self._image, each, each)


def _merged(parts: list[pygame.Rect]) -> list[pygame.Rect]:
    """Without those that are empty, or lie within another."""
    kept: list[pygame.Rect] = []
    for part in sorted(parts, key=lambda each: -each.width * each.height):
        if part and not any(each.contains(part) for each in kept):
            kept.append(part)
    return kept


def _as_drawn(pane: Pane, style: Style) -> _Drawn:
    places = [(place, clip) for _, place, clip in pane.placed]
    layout = (style.look, pane.area.copy(), pane.scroll_bar(style), places)
    return _Drawn(layout, [each.widget.look for each in pane.placed])


def _changed_part(
    pane: Pane, style: Style, before: _Drawn | None, now: _Drawn
) -> pygame.Rect | None:
    if not before or before.layout != now.layout:
        return pane.area
    looks = zip(pane.placed, before.looks, now.looks, strict=True)
    parts = [part for each, old, new in looks if old != new and (part := reach_of(each, style))]
    return parts[0].unionall(parts) if parts else None


def _paint(surface: pygame.Surface, pane: Pane, style: Style, part: pygame.Rect) -> None:
    theme, area, rule = style.theme, pane.area, max(style.size // 16, 1)
    with clipped(surface, part):
        surface.fill(theme.panel, part)
        surface.fill(theme.line, (area.topleft, (area.width * (area.top > 0), rule)))
        surface.fill(theme.line, (area.topleft, (rule * (area.left > 0), area.height)))
        pane.draw(surface, style)
