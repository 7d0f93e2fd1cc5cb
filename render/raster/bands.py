"""Turns marks into pixels, one band of rows at a time.

A band is drawn in short runs of columns, which all use the same few cells, so that those stay in
the cache. Sparks need the whole band at once.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pygame
from numpy.typing import NDArray

from render.raster.developing import develop
from render.raster.ground import (
    GRAIN,
    NO_PIXELS,
    Ground,
    paint_plain,
)
from render.raster.marks import (
    BAND_ROWS,
    EDGE_ROWS,
    KIND,
    PATCH,
    Band,
    Marks,
    columns_reached,
    draw_mark,
    draw_patch,
    floats_in_band,
    note_cover,
    rows_of,
)
from render.raster.pixels import CELL, Pixels, fetch_row
from render.raster.spark_lists import SparkLists, Sparks, listed_by_band
from render.raster.sparks import draw_sparks, sums_for
from render.raster.stamps import LEFT, RIGHT, fetch_within, list_in_band
from render.raster.tiles import (
    NO_SIGNATURES,
    Signatures,
    begin_signing,
    find_changes,
    next_run,
    sign,
    tiles_in,
)
from render.theme import Backdrop, Theme, linear
from sim.arrays import Floats, Ints, aligned_zeros
from sim.native.jit import inlined, kernel
from sim.native.pointers import Pointer, pointer_to
from sim.native.team import WORKERS, claim, together

_LONGEST_RUN = 32
"""Columns."""
_NO_SPARKS = listed_by_band((), (1, 1))


_Room: TypeAlias = tuple[Marks, NDArray[np.uint8], NDArray[np.int32], Marks]
"""The arrays of one worker's `Band`."""


def _room_for(columns: int) -> _Room:
    return (
        aligned_zeros((floats_in_band(columns),), np.float32),
        np.zeros(BAND_ROWS * columns, np.uint8),
        np.zeros(BAND_ROWS * columns, np.int32),
        aligned_zeros((2 * EDGE_ROWS,), np.float32),
    )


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
        self._backdrop = NO_PIXELS
        self._colors = np.array([theme.ground, theme.ground_edge], np.float64)
        self._across = aligned_zeros((columns * CELL,), np.float32)
        self._across[:] = 0.5 * ((2 * np.arange(columns * CELL) + 1) / width - 1) ** 2
        self._picture: Backdrop | None = None
        self._workers = min(WORKERS, 1 + width * height // 300_000)
        self._rooms = [_room_for(columns) for _ in range(self._workers)]
        self._sums = [sums_for(columns) for _ in range(self._workers)]
        self._hot = linear(theme.hot)

    @property
    def backdrop(self) -> Pixels:
        """The ground, for the caller to paint on. It is kept only once it has been asked for."""
        if not len(self._backdrop):
            backdrop = np.empty((len(self.rows), len(self._across)), np.uint32)
            paint_plain(self._ground(), GRAIN, backdrop)
            self._backdrop = backdrop
        return self._backdrop

    def show(self, picture: Backdrop | None) -> None:
        """Over the ground, and under everything else."""
        if picture == self._picture:
            return
        self._picture, self._backdrop = picture, NO_PIXELS
        if picture:
            image = (
                picture.picture.rows_covering(self.size, self.rows)
                if self._is_strip
                else picture.picture.covering(self.size).copy()
            )
            image.set_alpha(round(255 * picture.strength))
            surface_of(self.backdrop).blit(image)

    def _ground(self) -> Ground:
        rows = (self.rows.start, self.rows.stop)
        return Ground(self.size, rows, self._colors, self._across, self._backdrop)

    def draw(
        self,
        marks: Marks,
        sparks: Sequence[Sparks],
        target: Pixels,
        stamps: Ints,
        kept: Signatures = NO_SIGNATURES,
    ) -> None:
        """Fill `target` with its `rows`. Those of `target` may be longer than the picture's.

        `kept` tells of what `target` holds. It knows nothing of sparks, and is brought up to date.
        """
        height, ground = self.size[1], self._ground()
        starts = np.zeros(-(-height // BAND_ROWS) + 2, np.int64)
        order = np.empty(_count_by_band(marks, height, starts), np.int64)
        _sort_by_band(marks, height, starts, order)
        spans = np.empty((len(order), 2), np.int64)
        next_band = np.array([self.rows.start // BAND_ROWS], np.int64)
        listed = listed_by_band(sparks, self.size, self._is_strip) if sparks else _NO_SPARKS

        def job(worker: int) -> None:
            spare = np.empty(len(self._across), np.uint32)
            _draw_bands(
                next_band,
                marks,
                marks.view(np.uint64),
                kept,
                np.empty(tiles_in(len(spare) // CELL), np.uint64),
                starts,
                order,
                spans,
                stamps,
                np.empty(len(stamps), np.int64),
                listed,
                self._sums[worker],
                self._rooms[worker],
                spare,
                ground,
                self._hot,
                GRAIN,
                target,
            )

        together(job, self._workers)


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
def _reaches(spans: Ints, place: int, run: Band) -> bool:
    return bool(spans[place, 0] < run.right and spans[place, 1] > run.left)


@kernel
def _draw_bands(
    next_band: Ints,
    marks: Marks,
    words: Signatures,
    kept: Signatures,
    changed: Signatures,
    starts: Ints,
    order: Ints,
    spans: Ints,
    stamps: Ints,
    stamp_room: Ints,
    listed: SparkLists,
    sums: Marks,
    room: _Room,
    spare: Pixels,
    ground: Ground,
    hot: Floats,
    grain: Marks,
    target: Pixels,
) -> None:
    (first_row, end_row), columns = ground.rows, len(spare) // CELL
    hottest = (np.float32(hot[0]), np.float32(hot[1]), np.float32(hot[2]))
    has_sparks = len(listed.starts) > 0
    while True:
        number = claim(next_band)
        top = number * BAND_ROWS
        if top >= end_row:
            return
        band = Band(top, min(top + BAND_ROWS, end_row), columns, *room, 0, columns)
        first, end = starts[number], starts[number + 1]
        for place in range(first, end):
            mark = pointer_to(marks[order[place]])
            spans[place, 0], spans[place, 1] = columns_reached(mark, band)
        own = stamp_room[: list_in_band(stamps, band, stamp_room)]
        begin_signing(changed)  # without any `kept`, this leaves all changed
        if len(kept):
            for place in range(first, end):
                sign(changed, words[order[place]], spans[place, 0], spans[place, 1])
            for each in own:
                stamp = stamps[each]
                sign(changed, stamp, stamp[LEFT] // CELL, (stamp[RIGHT] + CELL - 1) // CELL)
            find_changes(changed, kept[number])
        floor = first
        while floor < end and marks[order[floor], KIND] == PATCH:  # these are under everything
            floor += 1

        left, right = next_run(changed, 0, columns)
        while left < right:
            right = right if has_sparks else min(right, left + _LONGEST_RUN)
            run = Band(top, band.bottom, columns, *room, left, right)
            for row in range(top, top if has_sparks else band.bottom):
                fetch_row(pointer_to(target[row - first_row]), left * CELL, right * CELL)
            fetch_within(stamps, own, run)
            for place in range(first, end):
                if _reaches(spans, place, run):
                    mark = pointer_to(marks[order[place]])
                    if place < floor:
                        draw_patch(mark, run)
                    else:
                        note_cover(mark, run, place + 1)
            if has_sparks:
                draw_sparks(listed, number, run, sums)
            for place in range(floor, end):
                if _reaches(spans, place, run):
                    draw_mark(pointer_to(marks[order[place]]), run, place + 1)
            develop(run, marks, order, ground, stamps, own, hottest, grain, spare, target)
            left, right = next_run(changed, right, columns)
