"""A long exposure for a poster. The paths wait on disk, and each strip is exposed to them anew."""

import math
import tempfile
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from render.raster.bands import Raster
from render.raster.pixels import Pixels
from render.theme import linear
from sim.arrays import Floats
from sim.native.jit import inlined, kernel

_Light: TypeAlias = NDArray[np.float32]
"""The sums (r, g, b, weight) for each pixel."""

_BLOCK = 400_000
"""How many numbers may wait in memory."""
_SPACING, _REACH = 0.8, 2.6
"""Between the dabs that make a line, and the size of a dab, in units of the line's radius."""


class FineExposure:
    def __init__(self, size: tuple[int, int], strength: float) -> None:
        """Its lines are finer than an `Exposure`'s would be, and stronger to make up for that."""
        usual = max(min(size) / 1500, 0.6)
        self._radius = min(usual, math.sqrt(usual))
        self._strength = strength * usual / self._radius
        self._waiting: dict[int, list[Floats]] = {}
        self._colors: dict[int, tuple[Floats, float]] = {}
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (`close` closes it)
        self._stored: list[int] = []
        self._numbers = 0

    def trace(self, name: int, points: Floats, colors: Floats, share: float = 1.0) -> None:
        """As `Exposure.trace`."""
        self._waiting.setdefault(name, [points[:1]]).append(points)
        self._colors[name] = (np.array(colors, order="C"), share)
        self._numbers += points.size + 20  # an array has a size of its own
        if self._numbers > _BLOCK:
            self._store()

    def develop(self, raster: Raster) -> None:
        """Add the light to the backdrop of the raster's rows."""
        light = np.zeros((*raster.backdrop.shape, 4), np.float32)
        across = np.empty(int(2 * _REACH * self._radius) + 2)
        for name, points in self._paths():
            colors, share = self._colors[name]
            brush = (self._radius, share * self._strength)
            _gather(points, colors, brush, raster.rows.start, across, light)
        _develop(light, linear(raster.theme.hot), raster.rows.start, raster.backdrop)

    def close(self) -> None:
        self._file.close()

    def _store(self) -> None:
        """Blocks overlap, because a curve between two points needs their neighbours."""
        self._file.seek(0, 2)
        for name, parts in self._waiting.items():
            np.save(self._file, points := np.concatenate(parts))
            self._stored.append(name)
            parts[:] = [points[-3:].copy()]
        self._numbers = 0

    def _paths(self) -> Iterator[tuple[int, Floats]]:
        self._file.seek(0)
        for name in self._stored:
            yield name, np.load(self._file)
        for name, parts in self._waiting.items():
            parts[:] = [np.concatenate(parts)]
            yield name, np.concatenate([parts[0], parts[0][-1:]])


@inlined
def _dab(
    x: float, y: float, radius: float, amount: float, color: Floats, across: Floats, light: _Light
) -> None:
    """A Gaussian is the product of one along the rows and one along the columns."""
    reach, (height, width, _) = _REACH * radius, light.shape
    if not (-reach < x < width + reach and -reach < y < height + reach):
        return
    left, right = max(math.ceil(x - reach), 0), min(math.ceil(x + reach), width)
    for column in range(left, right):
        across[column - left] = math.exp(-(((column - x) / radius) ** 2))
    red, green, blue = color[0], color[1], color[2]
    for row in range(max(math.ceil(y - reach), 0), min(math.ceil(y + reach), height)):
        down, line = amount * math.exp(-(((row - y) / radius) ** 2)), light[row, left:right]
        for column in range(len(line)):
            weight = down * across[column]
            line[column, 0] += weight * red
            line[column, 1] += weight * green
            line[column, 2] += weight * blue
            line[column, 3] += weight


@kernel
def _gather(
    points: Floats,
    colors: Floats,
    brush: tuple[float, float],
    top: int,
    across: Floats,
    light: _Light,
) -> None:
    """Along a Catmull–Rom spline through all but the first and last of `points`."""
    radius, strength = brush
    for i in range(1, len(points) - 2):
        for line in range(points.shape[1]):
            start = complex(points[i, line, 0] - 0.5, points[i, line, 1] - 0.5)
            chord = complex(points[i + 1, line, 0] - 0.5, points[i + 1, line, 1] - 0.5) - start
            behind = complex(
                points[i, line, 0] - points[i - 1, line, 0],
                points[i, line, 1] - points[i - 1, line, 1],
            )
            ahead = complex(
                points[i + 2, line, 0] - points[i + 1, line, 0],
                points[i + 2, line, 1] - points[i + 1, line, 1],
            )
            leaving, arriving = 0.5 * (behind - chord), 0.5 * (ahead - chord)
            spread = abs(chord.imag) + abs(leaving.imag) + abs(arriving.imag) + _REACH * radius
            if not top - spread < start.imag < top + len(light) + spread:
                continue
            length = abs(chord) + 0.5 * (abs(leaving) + abs(arriving))
            if not length < 4.0 * light.shape[1]:
                continue
            dabs = int(length / (_SPACING * radius)) + 1
            before = start
            for dab in range(1, dabs + 1):
                t = dab / dabs
                here = start + t * chord + t * (1 - t) * ((1 - t) * leaving - t * arriving)
                middle, amount = 0.5 * (before + here), strength * abs(here - before) / radius
                _dab(middle.real, middle.imag - top, radius, amount, colors[line], across, light)
                before = here


@kernel
def _develop(light: _Light, hot: Floats, top: int, out: Pixels) -> None:
    for row in range(out.shape[0]):
        for column in range(out.shape[1]):
            total = light[row, column, 3]
            if not total > 0:
                continue
            cover, heat, pixel = total / (total + 1), total / (total + 25), np.uint32(0xFF000000)
            noise = (0.7548776662 * column + 0.5698402910 * (top + row)) % 1 * 0.96 + 0.02
            for channel in range(3):
                hue, shift = light[row, column, channel] / total, np.uint32(16 - 8 * channel)
                ground = (((out[row, column] >> shift) & 255) / 255) ** 2
                mixed = ground + cover * (hue + heat * (hot[channel] - hue) - ground)
                pixel |= np.uint32(255 * math.sqrt(min(mixed, 1.0)) + noise) << shift
            out[row, column] = pixel
