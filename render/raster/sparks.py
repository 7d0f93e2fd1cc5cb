"""Sparks: up to a million soft points of light, too many to be marks.

They are added into a float buffer of their own, a band at a time, four pixels square each and
without a branch. The sums are then tone-mapped into the band's light. On a poster, four pixels
would be too small to see, so there each is a disc with the same amount of light.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.raster.marks import BAND_ROWS, LIGHT, Band, Marks, touch, unit
from render.raster.pixels import CELL, add_quad, as_quads, quad_offsets, take_sums
from sim.arrays import Floats, Ints, aligned_zeros
from sim.native.jit import inlined, kernel
from sim.native.pointers import after, pointer_to

LARGEST_RADIUS = 2.0
_MARGIN = 4
"""Spare pixels on every side of the buffer, so that no spark needs clipping."""
_PAGE = 256
_DISC = 0.95 / 1080
"""A disc's radius, as a share of the picture's shorter side."""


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


class SparkLists(NamedTuple):
    """Sparks as rows (x, y, style), sorted in one pass into lists that grow a page at a time.

    List 2b has those inside band b, and list 2b + 1 those that reach from it into the next band.
    """

    sparks: Marks
    ends: Ints
    """One past each list's last row; 0 if it is empty."""
    earlier: Ints
    """For each page, the end of the page before it in its list. Entry 0 counts the pages."""
    tints: Marks
    """For each style, (r, g, b, 1) times its strength, four times over."""
    sharpness: Marks
    """For each style, 1/radius."""
    disc: float
    """The radius of every spark, if they are discs, or else 0."""


def sums_for(columns: int) -> Marks:
    """A band's buffer, of (r, g, b, weight) for each pixel."""
    return aligned_zeros((BAND_ROWS + 2 * _MARGIN, columns * CELL + 2 * _MARGIN, 4), np.float32)


def listed_by_band(
    groups: Sequence[Sparks], size: tuple[int, int], as_discs: bool = False
) -> SparkLists:
    disc = _DISC * min(size)
    lists = 2 * (size[1] // BAND_ROWS + 2)
    pages = 1 + sum(len(group.numbers) // _PAGE + lists for group in groups)
    styles = sum(len(group.colors) for group in groups)
    listed = SparkLists(
        np.empty((pages * _PAGE, 3), np.float32),
        np.zeros(lists, np.int64),
        np.zeros(pages, np.int64),
        aligned_zeros((styles, 4, 4), np.float32),
        np.empty(styles, np.float32),
        disc if as_discs and disc > LARGEST_RADIUS / 2 else 0.0,
    )
    first = 0
    for group in groups:
        own = slice(first, first + len(group.colors))
        listed.tints[own] = group.strength
        listed.tints[own, :, :3] *= group.colors[:, None]
        listed.sharpness[own] = 1 / min(group.radius, LARGEST_RADIUS)
        style = (first + 0.5, (len(group.colors) - 1) / max(int(group.numbers[-1]), 1))
        _sort(group.places[0], group.places[1], group.numbers, group.view, style, size, listed)
        first = own.stop
    return listed


@kernel
def _sort(
    xs: NDArray[np.float32],
    ys: NDArray[np.float32],
    numbers: Ints,
    view: tuple[float, float, float],
    style: tuple[float, float],
    size: tuple[int, int],
    listed: SparkLists,
) -> None:
    for i in range(len(xs)):
        x, y = view[0] + view[2] * xs[i], view[1] - view[2] * ys[i]
        if not (-1 < x < size[0] + 1 and -1 < y < size[1] + 1):
            continue
        # The bands of its first and last rows are the same or neighbours: their sum is the list.
        which = np.uintp(int((y - 1.5) * (1 / BAND_ROWS)) + int((y + 1.5) * (1 / BAND_ROWS)))
        end = listed.ends[which]
        if end % _PAGE == 0:
            listed.earlier[0] += 1
            listed.earlier[listed.earlier[0]] = end
            end = listed.earlier[0] * _PAGE
        out = after(pointer_to(listed.sparks), 3 * end)
        out[0], out[1], out[2] = x, y, style[0] + style[1] * numbers[i]
        listed.ends[which] = end + 1


@inlined
def _add_page(listed: SparkLists, first: int, end: int, top: int, sums: Marks) -> tuple[int, int]:
    """Returns the first and last columns of pixels at which a spark began."""
    pitch, leftmost, rightmost = 4 * sums.shape[1], sums.shape[1], 0
    for index in range(first, end):
        spark = after(pointer_to(listed.sparks), 3 * index)
        x, y, style = spark[0] + (_MARGIN - 1.5), spark[1] + (_MARGIN - 1.5 - top), int(spark[2])
        column, row = int(x), int(y)
        sharpness = pointer_to(listed.sharpness)[style]
        across = max(1.0 - abs(quad_offsets() - (x - column + 1)) * sharpness, 0.0)
        light = as_quads(listed.tints)[style] * across
        for below in range(4):
            down = max(1 - abs(below - (y - row + 1)) * sharpness, 0.0)
            add_quad(after(pointer_to(sums), (row + below) * pitch + 4 * column), light * down)
        leftmost, rightmost = min(leftmost, column), max(rightmost, column)
    return leftmost, rightmost


@inlined
def _add_discs(listed: SparkLists, first: int, end: int, top: int, sums: Marks) -> tuple[int, int]:
    """As `_add_page`."""
    radius, leftmost, rightmost = listed.disc, sums.shape[1], 0
    for index in range(first, end):
        spark = after(pointer_to(listed.sparks), 3 * index)
        x, y, style = spark[0] + (_MARGIN - 0.5), spark[1] + (_MARGIN - 0.5 - top), int(spark[2])
        tint = after(pointer_to(listed.tints), 16 * style)
        share = 1 / (math.pi * (radius * pointer_to(listed.sharpness)[style]) ** 2)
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
    for which in range(
        max(2 * number - 1 - beyond, 0), min(2 * number + 2 + beyond, len(listed.ends))
    ):
        end = listed.ends[which]
        while end:
            page = (end - 1) // _PAGE
            if listed.disc:
                left, right = _add_discs(listed, page * _PAGE, end, band.top, sums)
            else:
                left, right = _add_page(listed, page * _PAGE, end, band.top, sums)
            leftmost, rightmost, end = (
                min(leftmost, left),
                max(rightmost, right),
                listed.earlier[page],
            )

    # What fell in the margins is never read, so it need not be cleared.
    first, last = max(leftmost - _MARGIN, 0) // CELL, min(rightmost // CELL + 1, band.columns)
    for row in range(band.top, band.bottom):
        line = pointer_to(sums[row - band.top + _MARGIN])
        for column in range(first, last):
            red, green, blue, weight = take_sums(after(line, 4 * (_MARGIN + column * CELL)))
            # Thousands may share a pixel. Compress the sum, so that dense folds keep their colour.
            share = 1.0 / math.sqrt(1.0 + weight * (0.6 + weight * 0.012))
            cell = touch(band, row, column)
            cell[LIGHT] += red * share
            cell[LIGHT + 1] += green * share
            cell[LIGHT + 2] += blue * share
            cell[LIGHT + 3] += weight * share
    # The last band is short, so rows that are margin to it are read by the others.
    for row in range(band.bottom - band.top, BAND_ROWS):
        line = pointer_to(sums[row + _MARGIN])
        for i in range(4 * sums.shape[1]):
            line[i] = 0.0
