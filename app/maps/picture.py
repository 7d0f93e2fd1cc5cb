"""The map's part of the window, kept from frame to frame and repainted a little at a time."""

import math
from collections.abc import Callable

import pygame

from app.maps.job import MapJob, scale_for
from render import overdraw
from render.raster.canvas import new_surface
from render.raster.color_scale import BasinScale, ColorScale
from render.raster.strips import clipped
from render.theme import Theme
from render.ui.map_panel import MapPanel
from sim.arrays import Floats

_PIXELS_A_FRAME = 300_000

PaintAround = Callable[[pygame.Surface, Theme, ColorScale | BasinScale], None]


class MapPicture:
    def __init__(
        self, paint_around: PaintAround, paint_over: Callable[[pygame.Surface], None]
    ) -> None:
        """These add the axes and the legend, and whatever is written on the map itself."""
        self._paint_around, self._paint_over = paint_around, paint_over
        self._picture = new_surface((1, 1))
        """In the window's own coordinates."""
        self._setting: object = None
        self._stage: float | None = None
        self._scale: ColorScale | BasinScale | None = None
        self._next_row = 0

    def draw(
        self, surface: pygame.Surface, job: MapJob, panel: MapPanel, theme: Theme, language: str
    ) -> None:
        """A new or a finished map is painted whole, so a film does not depend on the timing."""
        progress, times = job.progress, job.map.times
        # Early passes change the whole picture; after them, a few repaints a second will do.
        stage = progress if progress < 0.03 else math.floor(40 * progress)
        is_new = self._setting != (setting := (job, theme, panel, language))
        is_whole = is_new or (progress == 1 and stage != self._stage)
        changed = []
        if self._picture.size != panel.area.bottomright:
            self._picture = new_surface(panel.area.bottomright)
        if is_whole or (stage != self._stage and self._next_row >= len(times)):
            scale = scale_for(job.map, theme)
            if is_new or scale != self._scale:
                self._paint_around(self._picture, theme, scale)
                changed = [panel.area]
            self._setting, self._stage, self._scale, self._next_row = setting, stage, scale, 0
        if self._scale and (top := self._next_row) < len(times):
            self._next_row += len(times) if is_whole else _PIXELS_A_FRAME // times.shape[1] + 1
            rows = times[top : self._next_row]
            changed.append(pygame.Rect(panel.plot.move(0, top).topleft, rows.shape[::-1]))
            self._paint(rows, changed[-1])
        with overdraw.layer(surface, self) as covered:
            parts = [part for each in covered + changed if (part := each.clip(panel.area))]
            for part in [panel.area] if panel.area in parts else parts:
                surface.blit(self._picture, part, part)

    def _paint(self, rows: Floats, place: pygame.Rect) -> None:
        assert self._scale
        if self._picture.get_rect().contains(place):
            self._scale.paint(rows, self._picture.subsurface(place))
        else:  # in a tiny window
            self._scale.paint(rows, image := new_surface(place.size))
            self._picture.blit(image, place)
        with clipped(self._picture, place):
            self._paint_over(self._picture)
