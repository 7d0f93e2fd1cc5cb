"""Sparks: a million or more soft points of light, too many to be marks.

They are added into a float buffer of their own, a band at a time, each on a few pixels and
without a branch. The sums are then tone-mapped into the band's light. On a poster, four pixels
would be too small to see, so there each is a disc with the same amount of light.
"""

import math

import numpy as np

from render.raster.marks import BAND_ROWS, LIGHT, Band, Marks, touch, unit
from render.raster.pixels import CELL, add_to, as_cells, take_sums
from render.raster.spark_lists import FINE, MARGIN, SparkLists, unpacked
from sim.arrays import aligned_zeros
from sim.native.jit import inlined
from sim.native.pointers import Pointer, after, pointer_to, prefetch


def sums_for(columns: int) -> Marks:
    """A band's buffer, of (r, g, b, weight) for each pixel."""
    return aligned_zeros((BAND_ROWS + 2 * MARGIN, columns * CELL + 2 * MARGIN, 4), np.float32)


@inlined
def _tints_of(listed: SparkLists, batch: int) -> Pointer:
    return after(as_cells(listed.tints), listed.styles[batch].first_tint)


@inlined
def _add_squares(
    listed: SparkLists, batch: int, run: tuple[int, int], top: int, sums: Marks
) -> tuple[int, int]:
    """Four pixels square. Returns the first and last columns of pixels at which a spark began."""
    pitch, leftmost, rightmost = 4 * sums.shape[1], sums.shape[1], 0
    across, down = as_cells(listed.weights[batch]), pointer_to(listed.weights[batch])
    origin, tints = after(pointer_to(sums), -(top + 1) * pitch), _tints_of(listed, batch)
    gain = listed.styles[batch].gain
    for spark in listed.sparks[run[0] : run[1]]:
        x, y, hue = unpacked(spark)
        column = x // FINE - 1
        corner = after(origin, y // FINE * pitch + 4 * column)
        for pair in range(2):
            light = tints[hue] * across[2 * (x % FINE) + pair] * gain
            for below in range(4):
                share = down[16 * (y % FINE) + 4 * below]
                add_to(after(corner, below * pitch + 8 * pair), light * share)
        leftmost, rightmost = min(leftmost, column), max(rightmost, column)
    return leftmost, rightmost


@inlined
def _add_pairs(
    listed: SparkLists, batch: int, run: tuple[int, int], top: int, sums: Marks
) -> tuple[int, int]:
    """As `_add_squares`."""
    pitch, leftmost, rightmost = 4 * sums.shape[1], sums.shape[1], 0
    across, tints = as_cells(listed.weights[batch]), _tints_of(listed, batch)
    origin, gain = after(pointer_to(sums), -top * pitch), listed.styles[batch].gain
    for spark in listed.sparks[run[0] : run[1]]:
        x, y, hue = unpacked(spark)
        column, light = x // FINE, tints[hue] * across[2 * (x % FINE)] * gain
        add_to(after(origin, y // FINE * pitch + 4 * column), light)
        leftmost, rightmost = min(leftmost, column), max(rightmost, column)
    return leftmost, rightmost


@inlined
def _add_discs(
    listed: SparkLists, batch: int, run: tuple[int, int], top: int, sums: Marks
) -> tuple[int, int]:
    """As `_add_squares`."""
    radius, leftmost, rightmost = listed.disc, sums.shape[1], 0
    share = listed.styles[batch].gain * (listed.styles[batch].radius / radius) ** 2 / math.pi
    for spark in listed.sparks[run[0] : run[1]]:
        fine_x, fine_y, hue = unpacked(spark)
        tint = pointer_to(listed.tints[listed.styles[batch].first_tint + hue])
        x, y = fine_x / FINE, fine_y / FINE - top
        left, right = max(int(x - radius), 0), min(int(x + radius) + 2, sums.shape[1])
        for row in range(max(int(y - radius), 0), min(int(y + radius) + 2, len(sums))):
            for column in range(left, right):
                weight = share * unit(radius + 0.5 - math.sqrt((column - x) ** 2 + (row - y) ** 2))
                for plane in range(4):
                    sums[row, column, plane] += weight * tint[plane]
        leftmost, rightmost = min(leftmost, left), max(rightmost, right)
    return leftmost, rightmost


@inlined
def draw_sparks(listed: SparkLists, number: int, band: Band, sums: Marks) -> None:
    leftmost, rightmost = sums.shape[1], -1
    beyond = 2 * math.ceil(listed.disc / BAND_ROWS)
    first = max(2 * number - 1 - beyond, 0)
    last = min(2 * number + 2 + beyond, listed.starts.shape[1] - 2)
    for batch in range(len(listed.starts)):
        run = listed.starts[batch, first], listed.starts[batch, last]
        if run[0] == run[1]:
            continue
        following = listed.starts[min(batch + 1, len(listed.starts) - 1)]
        for place in range(following[first], min(following[last], following[first] + 256), 8):
            prefetch(after(pointer_to(listed.sparks), place))
        if listed.disc:
            left, right = _add_discs(listed, batch, run, band.top, sums)
        elif listed.styles[batch].are_pairs:
            left, right = _add_pairs(listed, batch, run, band.top, sums)
        else:
            left, right = _add_squares(listed, batch, run, band.top, sums)
        leftmost, rightmost = min(leftmost, left), max(rightmost, right)

    # What fell in the margins is never read, so it need not be cleared.
    first, last = max(leftmost - MARGIN, 0) // CELL, min(rightmost // CELL + 1, band.columns)
    for row in range(band.top, band.bottom):
        line = pointer_to(sums[row - band.top + MARGIN])
        for column in range(first, last):
            red, green, blue, weight = take_sums(after(line, 4 * (MARGIN + column * CELL)))
            # Thousands may share a pixel. Compress the sum, so that dense folds keep their colour.
            share = 1.0 / math.sqrt(1.0 + weight * (0.6 + weight * 0.012))
            cell = touch(band, row, column)
            cell[LIGHT] += red * share
            cell[LIGHT + 1] += green * share
            cell[LIGHT + 2] += blue * share
            cell[LIGHT + 3] += weight * share
    # The last band is short, so rows that are margin to it are read by the others.
    for row in range(band.bottom - band.top, BAND_ROWS):
        line = pointer_to(sums[row + MARGIN])
        for i in range(4 * sums.shape[1]):
            line[i] = 0.0
