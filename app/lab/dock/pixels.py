"""Draws again only what has changed in the panes.

Where the window still holds the last frame, a change is drawn straight onto it. Where something
has covered a pane, its pixels come from a copy, which is brought up to date only then.
"""

from collections.abc import Collection
from itertools import zip_longest
from typing import NamedTuple

import pygame

from render import overdraw
from render.raster.canvas import new_surface
from render.raster.strips import clipped, rows_wanted
from render.ui.boxes import fill_around
from render.ui.pane import Pane, reach_of
from render.ui.widgets import Looks, Picture, Style

Parts = list[pygame.Rect]


class _Drawn(NamedTuple):
    layout: object
    looks: list[Looks]
    """Of each widget."""


class PanePixels:
    def __init__(self) -> None:
        self._copy: pygame.Surface | None = None
        """As large as the window, so that a widget is drawn where a pointer will find it."""
        self._shown: dict[Pane, _Drawn] = {}
        self._copied: dict[Pane, _Drawn] = {}

    def draw(self, surface: pygame.Surface, panes: Collection[Pane], style: Style) -> None:
        """The panes must not overlap."""
        with overdraw.layer(surface, self) as covered:
            self._draw(surface, panes, style, covered)

    def _draw(
        self, surface: pygame.Surface, panes: Collection[Pane], style: Style, covered: Parts
    ) -> None:
        before, self._shown = self._shown, {pane: _as_drawn(pane, style) for pane in panes}
        self._copied = {pane: drawn for pane, drawn in self._copied.items() if pane in panes}
        for pane, now in self._shown.items():
            changed = _changed_parts(pane, style, before.get(pane), now)
            lost = [part for each in covered if (part := each.clip(pane.area))]
            if rows_wanted(surface) is not None:  # a poster is too large to copy
                _paint(surface, pane, style, pane.area)
            elif lost and pane in before:
                copy = self._copy_of(pane, style, surface.size)
                for part in [pane.area] if pane.area in lost else lost + changed:
                    surface.blit(copy, part, part)
            else:
                for part in changed:
                    _paint(surface, pane, style, part)

    def _copy_of(self, pane: Pane, style: Style, size: tuple[int, int]) -> pygame.Surface:
        if not self._copy or self._copy.size != size:
            self._copy, self._copied = new_surface(size), {}
        for part in _changed_parts(pane, style, self._copied.get(pane), self._shown[pane]):
            _paint(self._copy, pane, style, part)
        self._copied[pane] = self._shown[pane]
        return self._copy


def _as_drawn(pane: Pane, style: Style) -> _Drawn:
    places = [(place, clip) for _, place, clip in pane.placed]
    layout = (style.look, pane.area.copy(), pane.scroll_bar(style), places)
    return _Drawn(layout, [each.looks(place, style) for each, place, _ in pane.placed])


def _changed_parts(pane: Pane, style: Style, before: _Drawn | None, now: _Drawn) -> Parts:
    """None of them overlap, so that nothing is drawn twice."""
    if not before or before.layout != now.layout:
        return [pane.area]
    parts: Parts = []
    for placed, old, new in zip(pane.placed, before.looks, now.looks, strict=True):
        if old != new:
            reach = reach_of(placed, style)
            for part, _ in (each for each, was in zip_longest(new, old) if each and each != was):
                _add(parts, reach if part is None else part.clip(reach))
    return parts


def _add(parts: Parts, part: pygame.Rect) -> None:
    while (index := part.collidelist(parts)) >= 0:
        part = part.union(parts.pop(index))
    if part:
        parts.append(part)


def _paint(surface: pygame.Surface, pane: Pane, style: Style, part: pygame.Rect) -> None:
    theme, area, rule = style.theme, pane.area, max(style.size // 16, 1)
    pictures = [place.clip(clip) for each, place, clip in pane.placed if isinstance(each, Picture)]
    with clipped(surface, part):
        fill_around(surface, theme.panel, part, pictures)
        surface.fill(theme.line, (area.topleft, (area.width * (area.top > 0), rule)))
        surface.fill(theme.line, (area.topleft, (rule * (area.left > 0), area.height)))
        pane.draw(surface, style)
