"""Sparks: up to a million soft points of light, too many to be marks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.marks import BAND_ROWS, LIGHT, Band, Marks, add_light, cell_at, touch
from render.pixels import CELL, centres
from sim.arrays import Floats, Ints
from sim.native.jit import inlined, kernel
from sim.native.pointers import after, pointer_to

_RED, _GREEN, _BLUE, _RADIUS, _STRENGTH = range(5)


@dataclass(frozen=True, eq=False)
class Sparks:
    places: NDArray[np.float32]
    """Shaped (2, spark), in metres."""
    numbers: Ints
    """Rising from 0. They are spread over `colors`."""
    view: tuple[float, float, float]
    """The pixel of the places' origin, and pixels per metre."""
    colors: Floats
    radius: float
    strength: float


class Swarm(NamedTuple):
    """Band b's sparks are rows starts[b] to starts[b + 1] of `sparks`, each (x, y, style)."""

    starts: Ints
    sparks: Marks
    styles: Marks


def sorted_by_band(groups: Sequence[Sparks], size: tuple[int, int]) -> Swarm:
    """A counting sort, as for marks. A spark on the border of two bands is listed in both."""
    starts = np.zeros(-(-size[1] // BAND_ROWS) + 2, np.int64)
    styles = np.empty((sum(len(group.colors) for group in groups), 5), np.float32)
    sparks = np.empty((0, 3), np.float32)
    for placing in (False, True):
        first = 0
        for group in groups:
            own = styles[first : first + len(group.colors)]
            own[:, :_RADIUS], own[:, _RADIUS:] = group.colors, (group.radius, group.strength)
            style = (first + 0.5, (len(own) - 1) / max(int(group.numbers[-1]), 1))
            x, y = group.places
            _sort(
                x, y, group.numbers, group.view, style, group.radius, size, placing, starts, sparks
            )
            first += len(own)
        if not placing:
            np.cumsum(starts, out=starts)
            sparks = np.empty((starts[-1], 3), np.float32)
    return Swarm(starts, sparks, styles)


@kernel
def _sort(
    xs: NDArray[np.float32],
    ys: NDArray[np.float32],
    numbers: Ints,
    view: tuple[float, float, float],
    style: tuple[float, float],
    radius: float,
    size: tuple[int, int],
    placing: bool,
    starts: Ints,
    sparks: Marks,
) -> None:
    last_band = len(starts) - 3
    tally = after(pointer_to(starts), 1 if placing else 2)
    for i in range(len(xs)):
        x, y = view[0] + view[2] * xs[i], view[1] - view[2] * ys[i]
        if not (-radius < x < size[0] + radius and -radius < y < size[1] + radius):
            continue
        first = min(int(max(y - radius + 0.5, 0.0) * (1 / BAND_ROWS)), last_band)
        last = min(int(max(y + radius - 0.5, 0.0) * (1 / BAND_ROWS)), last_band)
        for band in range(first, last + 1):
            if placing:
                out = after(pointer_to(sparks), 3 * int(tally[band]))
                out[0], out[1], out[2] = x, y, style[0] + style[1] * numbers[i]
            tally[band] += 1


@inlined
def draw_sparks(swarm: Swarm, number: int, band: Band) -> None:
    """Into an empty band, so that the sums can be compressed before other light is added."""
    first, last = swarm.starts[number], swarm.starts[number + 1]
    if first == last:
        return
    for index in range(first, last):
        spark = after(pointer_to(swarm.sparks), 3 * index)
        style = after(pointer_to(swarm.styles), 5 * int(spark[2]))
        x, y, radius = spark[0], spark[1], style[_RADIUS]
        color, per_radius = (style[_RED], style[_GREEN], style[_BLUE]), 1 / radius
        strength = style[_STRENGTH]
        top, bottom = max(int(y - radius + 0.5), band.top), min(int(y + radius + 0.5), band.bottom)
        left = max(int(x - radius + 0.5), 0) // CELL
        right = min(max(int(x + radius - 0.5), 0) // CELL + 1, band.columns)
        for column in range(left, right):
            across = strength * max(1.0 - abs(centres() + (column * CELL - x)) * per_radius, 0.0)
            for row in range(top, bottom):
                down = max(1 - abs(row + 0.5 - y) * per_radius, 0.0)
                add_light(touch(band, row, column), color, across * down)

    # Thousands may share a pixel. Tone-map the sum, so that dense folds keep their colour.
    for column in range(band.columns):
        for row in range(band.top, band.bottom):
            if pointer_to(band.touched)[(row - band.top) * band.columns + column]:
                cell = cell_at(band, row, column)
                weight = cell[LIGHT + 3]
                share = 1.0 / math.sqrt(1.0 + weight * (0.6 + weight * 0.012))
                for plane in range(LIGHT, LIGHT + 4):
                    cell[plane] *= share
