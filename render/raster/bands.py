"""Turns marks into pixels, one band of rows at a time.

Only cells that a mark touched are blended; the rest are copied from the backdrop.
"""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pygame
from numpy.typing import NDArray

from render.raster.marks import (
    BAND_ROWS,
    KIND,
    LIGHT,
    PAINT,
    PATCH,
    PLANES,
    Band,
    Marks,
    cell_at,
    draw_mark,
    draw_patch,
    rows_of,
    unit,
)
from render.raster.pixels import CELL, as_cells, centres, copy_cell, read_cell, write_cell
from render.raster.sparks import SparkLists, Sparks, draw_sparks, listed_by_band, sums_for
from render.theme import Backdrop, Theme, linear
from sim.arrays import Floats, Ints, aligned_zeros
from sim.native.jit import inlined, kernel
from sim.native.pointers import Pointer, after, pointer_to
from sim.native.team import WORKERS, claim, together

Pixels: TypeAlias = NDArray[np.uint32]

_HALF_HOT = 14.0
"""The weight of light at which its colour is halfway to the theme's hot colour."""

# Noise added before rounding down, so that slow gradients show no bands.
_GRAINS = 512
_GRAIN = aligned_zeros((_GRAINS * CELL,), np.float32)
_GRAIN[:] = np.random.default_rng(0).uniform(0.02, 0.98, len(_GRAIN))


def surface_of(pixels: Pixels) -> pygame.Surface:
    return pygame.image.frombuffer(pixels.data, pixels.shape[::-1], "BGRA")


class Raster:
    """The backdrop and working memory for one size of picture in one theme."""

    def __init__(self, size: tuple[int, int], theme: Theme, rows: range | None = None) -> None:
        """For a strip of a poster, it holds only the whole bands that cover these `rows`."""
        self.size, self.theme, self._is_strip = size, theme, rows is not None
        width, height = size
        top, bottom = (rows.start, rows.stop) if rows else (0, height)
        self.rows = range(top - top % BAND_ROWS, min(bottom + -bottom % BAND_ROWS, height))
        columns = -(-width // CELL)
        self.backdrop = np.empty((len(self.rows), columns * CELL), np.uint32)
        self._paint_ground()
        self._picture: Backdrop | None = None
        self._workers = min(WORKERS, 1 + width * height // 300_000)
        self._cells = aligned_zeros(
            (self._workers, BAND_ROWS * columns * PLANES * CELL), np.float32
        )
        self._touched = np.zeros((self._workers, BAND_ROWS * columns), np.uint8)
        self._sums = [sums_for(columns) for _ in range(self._workers)]
        self._hot = linear(theme.hot)

    def show(self, picture: Backdrop | None) -> None:
        """Over the ground, and under everything else."""
        if picture == self._picture:
            return
        self._picture = picture
        self._paint_ground()
        if picture:
            image = (
                picture.picture.rows_covering(self.size, self.rows)
                if self._is_strip
                else picture.picture.covering(self.size).copy()
            )
            image.set_alpha(round(255 * picture.strength))
            surface_of(self.backdrop).blit(image)

    def _paint_ground(self) -> None:
        colors = np.array([self.theme.ground, self.theme.ground_edge], np.float64)
        _vignette(self.backdrop, self.size, self.rows.start, colors, _GRAIN)

    def draw(self, marks: Marks, sparks: Sequence[Sparks], target: Pixels) -> None:
        """Fill `target` with its `rows`. Those of `target` may be longer than the picture's."""
        width, height = self.size
        starts = np.zeros(-(-height // BAND_ROWS) + 2, np.int64)
        order = np.empty(_count_by_band(marks, height, starts), np.int64)
        _sort_by_band(marks, height, starts, order)
        next_band = np.array([self.rows.start // BAND_ROWS], np.int64)
        listed = listed_by_band(sparks, self.size, as_discs=self._is_strip)

        def job(worker: int) -> None:
            cells, touched, spare = (
                self._cells[worker],
                self._touched[worker],
                np.empty(CELL, np.uint32),
            )
            _draw_bands(
                next_band,
                marks,
                starts,
                order,
                listed,
                self._sums[worker],
                cells,
                touched,
                spare,
                self.backdrop,
                self._hot,
                _GRAIN,
                width,
                self.rows.start,
                target,
            )

        together(job, self._workers)


@inlined
def _grain(grain: Marks, row: int, column: int) -> float:
    return as_cells(grain)[(row * (row * 29 + 170) // 3 + column) & (_GRAINS - 1)]


@kernel
def _vignette(
    backdrop: Pixels, size: tuple[int, int], top: int, colors: Floats, grain: Marks
) -> None:
    width, height = size
    for row in range(top, top + len(backdrop)):
        y = (2 * row + 1) / height - 1
        for column in range(backdrop.shape[1] // CELL):
            x = (centres() + column * CELL) * (2 / width) - 1.0
            out = unit(0.5 * (x * x + y * y))
            shade, noise = out * (2.0 - out), _grain(grain, row, column)
            write_cell(
                after(pointer_to(backdrop[row - top]), column * CELL),
                colors[0, 0] + (colors[1, 0] - colors[0, 0]) * shade + noise,
                colors[0, 1] + (colors[1, 1] - colors[0, 1]) * shade + noise,
                colors[0, 2] + (colors[1, 2] - colors[0, 2]) * shade + noise,
            )


@inlined
def _bands_of(mark: Pointer, height: int) -> tuple[int, int]:
    first, last = rows_of(mark, 0, height)
    return first // BAND_ROWS, (last + BAND_ROWS - 1) // BAND_ROWS


@kernel
def _count_by_band(marks: Marks, height: int, starts: Ints) -> int:
    """The first half of a counting sort: starts[b + 1] becomes where band b's marks begin."""
    for index in range(len(marks)):
        first, last = _bands_of(pointer_to(marks[index]), height)
        for band in range(first, last):
            starts[band + 2] += 1
    for band in range(1, len(starts)):
        starts[band] += starts[band - 1]
    return int(starts[-1])


@kernel
def _sort_by_band(marks: Marks, height: int, starts: Ints, order: Ints) -> None:
    """The second half: band b's marks are then order[starts[b] : starts[b + 1]]."""
    for index in range(len(marks)):
        first, last = _bands_of(pointer_to(marks[index]), height)
        for band in range(first, last):
            order[starts[band + 1]] = index
            starts[band + 1] += 1


@inlined
def _blend(cell: Pointer, ground: Pointer, hot: Floats, noise: float, out: Pointer) -> None:
    """Ground, under light that saturates gently, under paint. Clears the cell."""
    weight = cell[LIGHT + 3] + 1e-12
    through = 1.0 / (1.0 + weight * (1.0 + 0.5 * weight))  # close to e^−weight
    heat = weight * weight / (weight * weight + _HALF_HOT * _HALF_HOT)
    bare = 1.0 - cell[PAINT + 3]
    of_ground = bare * through * (1 / 255**2)
    of_light = bare * (1.0 - through) * (1.0 - heat) / weight
    of_hot = bare * (1.0 - through) * heat
    red, green, blue = read_cell(ground)
    red = red * red * of_ground + cell[LIGHT] * of_light + hot[0] * of_hot + cell[PAINT]
    green = (
        green * green * of_ground + cell[LIGHT + 1] * of_light + hot[1] * of_hot + cell[PAINT + 1]
    )
    blue = blue * blue * of_ground + cell[LIGHT + 2] * of_light + hot[2] * of_hot + cell[PAINT + 2]
    write_cell(
        out,
        255.0 * math.sqrt(unit(red)) + noise,
        255.0 * math.sqrt(unit(green)) + noise,
        255.0 * math.sqrt(unit(blue)) + noise,
    )
    for plane in range(PLANES):
        cell[plane] = 0.0


@kernel
def _draw_bands(
    next_band: Ints,
    marks: Marks,
    starts: Ints,
    order: Ints,
    listed: SparkLists,
    sums: Marks,
    cells: Marks,
    touched: NDArray[np.uint8],
    spare: Pixels,
    backdrop: Pixels,
    hot: Floats,
    grain: Marks,
    width: int,
    first_row: int,
    target: Pixels,
) -> None:
    end_row, columns, whole = first_row + len(backdrop), backdrop.shape[1] // CELL, width // CELL
    while True:
        number = claim(next_band)
        top = number * BAND_ROWS
        if top >= end_row:
            return
        band = Band(top, min(top + BAND_ROWS, end_row), columns, cells, touched)
        first, end = starts[number], starts[number + 1]
        while first < end and marks[order[first], KIND] == PATCH:  # these are under everything
            draw_patch(pointer_to(marks[order[first]]), band)
            first += 1
        draw_sparks(listed, number, band, sums)
        for place in range(first, end):
            draw_mark(pointer_to(marks[order[place]]), band)

        for row in range(top, band.bottom):
            ground_row = pointer_to(backdrop[row - first_row])
            target_row = pointer_to(target[row - first_row])
            flags = after(pointer_to(touched), (row - top) * columns)
            for column in range(columns):
                ground = after(ground_row, column * CELL)
                # A cell that overhangs the right edge goes by way of `spare`.
                out = after(target_row, column * CELL) if column < whole else pointer_to(spare)
                if flags[column]:
                    flags[column] = 0
                    cell = cell_at(band, row, column)
                    _blend(cell, ground, hot, _grain(grain, row, column), out)
                else:
                    copy_cell(ground, out)
            for x in range(whole * CELL, width):
                target_row[x] = spare[x - whole * CELL]
