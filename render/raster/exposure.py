"""A long exposure: light is added to the backdrop and never fades, so memory does not grow."""

import math

import numpy as np
from numpy.typing import NDArray

from render.raster.bands import Raster
from render.raster.pixels import Pixels
from render.theme import linear
from sim.arrays import Floats
from sim.native.jit import kernel

_SPACING = 0.6
"""Between the dabs that make a line, in units of its radius."""


class Exposure:
    def __init__(self, raster: Raster, strength: float) -> None:
        self._raster, self._strength = raster, strength
        self._unexposed = raster.backdrop.copy()
        self._light = np.zeros((*self._unexposed.shape, 4), np.float32)
        self._radius = max(min(raster.size) / 1500, 0.6)
        self._ends: dict[int, Floats] = {}

    def trace(self, name: int, points: Floats, colors: Floats, share: float = 1.0) -> None:
        """Continue the lines called `name` through `points`: pixels, shaped (time, line, 2).

        They get this `share` of the usual light.
        """
        before = self._ends.get(name, points[:1])
        self._ends[name] = points[-1:]
        _expose(
            np.concatenate([before, points]),
            np.array(colors, order="C"),
            (self._radius, share * self._strength),
            linear(self._raster.theme.hot),
            self._light,
            self._unexposed,
            self._raster.backdrop,
        )


@kernel
def _expose(
    points: Floats,
    colors: Floats,
    brush: tuple[float, float],
    hot: Floats,
    light: NDArray[np.float32],
    unexposed: Pixels,
    out: Pixels,
) -> None:
    radius, strength = brush
    height, width = out.shape
    reach = 2.6 * radius
    for line in range(points.shape[1]):
        for i in range(len(points) - 1):
            x0, y0 = points[i, line, 0], points[i, line, 1]
            dx, dy = points[i + 1, line, 0] - x0, points[i + 1, line, 1] - y0
            length = min(math.hypot(dx, dy), 4.0 * width)
            dabs = int(length / (_SPACING * radius)) + 1
            weight = strength * length / (dabs * radius)
            for dab in range(dabs):
                x, y = x0 + dx * (dab + 0.5) / dabs - 0.5, y0 + dy * (dab + 0.5) / dabs - 0.5
                if not (-reach < x < width + reach and -reach < y < height + reach):
                    continue
                for row in range(max(int(y - reach) + 1, 0), min(int(y + reach) + 1, height)):
                    for column in range(max(int(x - reach) + 1, 0), min(int(x + reach) + 1, width)):
                        amount = weight * math.exp(
                            -((row - y) ** 2 + (column - x) ** 2) / radius**2
                        )
                        light[row, column, 3] += amount
                        total, pixel = light[row, column, 3] + 1e-20, np.uint32(0xFF000000)
                        cover, heat = total / (total + 1), total / (total + 25)
                        for channel in range(3):
                            light[row, column, channel] += amount * colors[line, channel]
                            hue = light[row, column, channel] / total
                            shift = np.uint32(16 - 8 * channel)
                            ground = (((unexposed[row, column] >> shift) & 255) / 255) ** 2
                            mixed = ground + cover * (hue + heat * (hot[channel] - hue) - ground)
                            pixel |= np.uint32(255 * math.sqrt(min(mixed, 1.0)) + 0.5) << shift
                        out[row, column] = pixel
