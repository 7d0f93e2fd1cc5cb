"""Keeps the panes' pixels from frame to frame, and draws again only what has changed."""

from collections.abc import Collection
from typing import NamedTuple

import pygame

from render.raster.canvas import new_surface
from render.raster.strips import rows_wanted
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

    def draw(self, surface: pygame.Surface, panes: Collection[Pane], style: Style) -> None:
        """The panes must not overlap."""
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
            surface.blit(self._image, pane.area, pane.area)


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
    outer = surface.get_clip()
    surface.set_clip(part.clip(outer))
    surface.fill(style.theme.panel, part)
    pane.draw(surface, style)
    surface.set_clip(outer)
