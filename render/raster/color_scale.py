"""The maps' colours: a logarithmic scale of time, or a hue for each magnet."""

import functools
import math
from dataclasses import dataclass

import numpy as np
import pygame

from render.raster.canvas import pixels_of
from render.raster.pixels import Pixels
from render.theme import Rgb, Theme, from_oklab, linear
from sim.arrays import Floats
from sim.native.jit import kernel

NEVER: Rgb = (4, 4, 10)
LOST: Rgb = (92, 96, 108)
"""For a negative outcome: a start whose motion cannot be followed."""
_LEVELS = 8192
_PER_BASIN = 600
_LOWEST = (0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7)
"""Where the scale may begin, as a share of its end."""


def ramp(positions: Floats) -> Pixels:
    """From deep blue at 0, through magenta and orange, to pale yellow at 1."""
    hue = np.radians(np.interp(positions, [0, 0.25, 0.55, 0.8, 1], [262, 300, 372, 425, 465]))
    chroma = np.interp(positions, [0, 0.25, 0.55, 0.8, 1], [0.09, 0.18, 0.2, 0.16, 0.09])
    lab = np.stack([0.26 + 0.71 * positions, chroma * np.cos(hue), chroma * np.sin(hue)], axis=-1)
    return _packed(np.rint(255 * np.sqrt(from_oklab(lab))))


@dataclass(frozen=True)
class ColorScale:
    low: float
    high: float

    @classmethod
    def fitting(cls, times: Floats, seconds: float) -> "ColorScale":
        """Begin past the quickest few flips, so that a deep zoom still uses every colour."""
        sample = times[:: 1 + len(times) // 48, :: 1 + times.shape[1] // 48]
        finite = np.sort(sample[np.isfinite(sample) & (sample >= 0)])
        quickest = finite[len(finite) // 8] / seconds if len(finite) else 0.05
        return cls(
            seconds * max((s for s in _LOWEST if s <= quickest), default=_LOWEST[0]), seconds
        )

    def position_of(self, seconds: float) -> float:
        return math.log(seconds / self.low) / math.log(self.high / self.low)

    def paint(self, times: Floats, surface: pygame.Surface) -> None:
        """Onto a `new_surface` of the same size."""
        _look_up(times, _LEVELS / self.high, _table(self.low / self.high), pixels_of(surface))


@dataclass(frozen=True)
class BasinScale:
    """Each magnet's colour, darker the longer the bob takes to be caught."""

    magnets: int
    theme: Theme

    def paint(self, outcomes: Floats, surface: pygame.Surface) -> None:
        table = _basin_table(self.magnets, self.theme)
        _look_up(outcomes, float(_PER_BASIN), table, pixels_of(surface))


@functools.lru_cache(maxsize=4)
def _basin_table(magnets: int, theme: Theme) -> Pixels:
    colors = np.vstack([linear(theme.quiet_text), theme.magnet_colors(magnets)])
    shares = np.arange(_PER_BASIN) / _PER_BASIN
    light = colors[:, None] * (0.015 + 0.985 * np.exp(-((6.5 * shares) ** 1.5)))[:, None]
    table = np.tile(np.array(NEVER, np.float64), (_LEVELS + 3, 1))
    table[-1] = LOST
    table[: len(colors) * _PER_BASIN] = np.rint(255 * np.sqrt(light)).reshape(-1, 3)
    return _packed(table)


def _packed(levels: Floats) -> Pixels:
    pixels: Pixels = (levels @ [2.0**16, 2.0**8, 1.0] + 0xFF000000).astype(np.uint32)
    return pixels


@functools.lru_cache(maxsize=len(_LOWEST))
def _table(lowest: float) -> Pixels:
    shares = np.maximum(np.arange(_LEVELS + 1) / _LEVELS, lowest)
    colors = ramp(1 - np.log(shares) / math.log(lowest))
    return np.concatenate([colors, _packed(np.array([NEVER, LOST], np.float64))])


@kernel
def _look_up(times: Floats, per_second: float, table: Pixels, out: Pixels) -> None:
    for row in range(times.shape[0]):
        for column in range(times.shape[1]):
            level = times[row, column] * per_second + 0.5
            level = _LEVELS + 2 if level < 0 else level if level < _LEVELS + 1 else _LEVELS + 1
            out[row, column] = table[np.uint32(level)]
