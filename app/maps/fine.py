"""A poster's map: a start for every pixel, worked out only for the rows that are being drawn."""

import tempfile
import threading

import numpy as np
import pygame

from render.raster.canvas import new_surface
from render.raster.color_scale import BasinScale, ColorScale
from render.raster.strips import rows_wanted
from sim.analysis.chaos_map import ChaosMap, outcomes
from sim.arrays import Floats
from sim.native.team import WORKERS, together

SKETCH = (192, 192)
"""The size of the map from which a poster's takes its scale of colours."""
_ROWS_AT_ONCE = 2 * WORKERS
"""Few, so that Ctrl+C is soon obeyed."""


class FineMap:
    def __init__(self, sketch: ChaosMap, area: pygame.Rect) -> None:
        self._area, patch = area, sketch.patch
        self._row = ChaosMap(sketch.model, (area.width, 1), sketch.seconds, patch)
        """It says how accurate a map so wide must be."""
        self._is_mirrored = patch.center == (0, 0) and sketch.plane.is_mirrored
        # The upper half waits on disk, since the lower is its mirror image.
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        self._stored: set[int] = set()
        self._lock = threading.Lock()

    def draw(self, surface: pygame.Surface, scale: ColorScale | BasinScale) -> None:
        area = self._area.clip(surface.get_rect())
        wanted = rows_wanted(surface.subsurface(area)) or range(0)
        for top in wanted[::_ROWS_AT_ONCE]:
            times = self._times_in(range(top, min(top + _ROWS_AT_ONCE, wanted.stop)))
            scale.paint(times, image := new_surface((self._area.width, len(times))))
            surface.blit(image, (area.left, area.top + top))

    def close(self) -> None:
        self._file.close()

    def _times_in(self, rows: range) -> Floats:
        times, waiting = np.empty((len(rows), self._area.width)), iter(rows)

        def work(worker: int) -> None:
            for row in waiting:
                times[row - rows.start] = self._times_along(row)

        together(work, WORKERS)
        return times

    def _times_along(self, row: int) -> Floats:
        (width, height), like = self._area.size, self._row
        with self._lock:
            if (twin := height - 1 - row) in self._stored:
                self._file.seek(8 * width * twin)
                return np.frombuffer(self._file.read(8 * width))[::-1]
        patch, starts = like.patch, np.empty((width, 2))
        starts[:, 0] = patch.center[0] + (np.arange(width) + (1 - width) / 2) * (patch.span / width)
        starts[:, 1] = patch.center[1] - (row + (1 - height) / 2) * (patch.span / height)
        times = outcomes(like.model, starts, like.seconds, like.tolerance, np.array([2**62]))
        if self._is_mirrored and row < twin:
            with self._lock:
                self._file.seek(8 * width * row)
                self._file.write(times.tobytes())
                self._stored.add(row)
        return times
