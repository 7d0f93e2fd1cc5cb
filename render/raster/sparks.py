"""Sparks: a million or more soft points of light, too many to be marks.

They are added into a float buffer of their own, a band at a time, each on a few pixels and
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
from render.raster.pixels import CELL, add_to, as_cells, take_sums
from sim.arrays import Floats, Ints, aligned_empty, aligned_zeros
from sim.core.cloud import Places
from sim.native.jit import inlined, kernel
from sim.native.pointers import after, pointer_to
from sim.native.recycling import recycled_empty
from sim.native.team import WORKERS, claim, together

LARGEST_RADIUS = 2.0
_SMALL_RADIUS, _SWARM = 1.3, 200_000
"""So many sparks that are this small each light just two pixels, side by side. Their rows are
dithered, so that together they give the light of sparks with a radius of 1."""
_MARGIN = 4
"""Spare pixels on every side of the buffer, so that no spark needs clipping."""
_BATCH = 8192
"""Sparks that are sorted together. It is fixed, so that light adds up in the same order on any
number of cores."""
_DISC = 0.95 / 1080
"""A disc's radius, as a share of the picture's shorter side."""
_FINE = 16
"""Places are rounded to this many parts of a pixel."""
_PLACE_BITS = 24
_PLACE = (1 << _PLACE_BITS) - 1


@dataclass(frozen=True, eq=False)
class Sparks:
    places: Places
    """In metres."""
    view: tuple[float, float, float]
    """The pixel of the places' origin, and pixels per metre."""
    colors: Floats
    """Spread evenly over the sparks, in order."""
    radius: float
    strength: float


class SparkLists(NamedTuple):
    """Each batch of sparks, sorted into lists.

    List 2b has those inside band b, and list 2b + 1 those that reach from it into the next band.
    The last has those that are out of sight.
    """

    sparks: Ints
    """From the lowest bits: x and y in the buffer, in fine parts of a pixel, and the tint."""
    starts: Ints
    """Shaped (batch, list). One more column ends the last list."""
    radii: Marks
    are_pairs: NDArray[np.bool_]
    """For each batch, like the radii."""
    weights: Marks
    """Shaped (batch, fine part, pixel, 4): how a row or a column of pixels shares a spark."""
    tints: Marks
    """(r, g, b, 1) times the strength, twice over."""
    disc: float
    """The radius of every spark, if they are discs, or else 0."""


def sums_for(columns: int) -> Marks:
    """A band's buffer, of (r, g, b, weight) for each pixel."""
    return aligned_zeros((BAND_ROWS + 2 * _MARGIN, columns * CELL + 2 * _MARGIN, 4), np.float32)


def listed_by_band(
    groups: Sequence[Sparks], size: tuple[int, int], as_discs: bool = False
) -> SparkLists:
    counts, disc = [-(-len(group.places) // _BATCH) for group in groups], _DISC * min(size)
    batches = sum(counts)
    listed = SparkLists(
        recycled_empty((batches * _BATCH,), np.int64),
        np.zeros((batches, 2 * (size[1] // BAND_ROWS + 3)), np.int64),
        np.empty(batches, np.float32),
        np.empty(batches, np.bool_),
        aligned_empty((batches, _FINE, 4, 4), np.float32),
        aligned_empty((sum(len(group.colors) for group in groups), 2, 4), np.float32),
        disc if as_discs and disc > LARGEST_RADIUS / 2 else 0.0,
    )
    batch = tint = 0
    for group, count in zip(groups, counts, strict=True):
        own, tints = slice(batch, batch + count), listed.tints[tint : tint + len(group.colors)]
        wanted = min(group.radius, LARGEST_RADIUS)
        are_pairs = wanted < _SMALL_RADIUS and len(group.places) >= _SWARM and not as_discs
        listed.are_pairs[own], listed.radii[own] = are_pairs, (radius := 1 if are_pairs else wanted)
        gaps = np.arange(4) - (not are_pairs) - np.arange(_FINE)[:, None] / _FINE
        listed.weights[own] = (1 - np.abs(gaps) / radius).clip(0)[..., None]
        tints[:] = group.strength * (wanted / radius) ** 2
        tints[..., :3] *= group.colors[:, None]
        _sort_group(group, size, listed, batch, tint)
        batch, tint = own.stop, tint + len(tints)
    return listed


def _sort_group(
    group: Sparks, size: tuple[int, int], listed: SparkLists, first_batch: int, first_tint: int
) -> None:
    places, counter, (x, y, scale) = group.places, np.zeros(1, np.int64), group.view
    hues = (first_tint + 0.5, (len(group.colors) - 1) / max(len(places) - 1, 1))
    frame = np.array([x, y, *(scale * each for each in places.weights), *size, *hues], np.float32)
    xs, ys = (tuple(part[axis] for part in places.parts) for axis in range(2))

    def job(_: int) -> None:
        room = np.empty(_BATCH, np.int64), np.empty(_BATCH, np.uint32)
        _sort(xs, ys, frame, listed, first_batch, counter, np.empty((2, _BATCH), np.float32), *room)

    together(job, min(WORKERS, 1 + len(places) // (8 * _BATCH)))


@inlined
def _summed(parts: tuple[Marks, ...], frame: Marks, first: int, count: int, out: Marks) -> None:
    a, b, c, d = frame[2], frame[3], frame[4], frame[5]
    for i in range(count):
        at = np.uintp(first + i)
        out[i] = a * parts[0][at] + b * parts[1][at] + c * parts[2][at] + d * parts[3][at]


@kernel
def _sort(
    xs: tuple[Marks, ...],
    ys: tuple[Marks, ...],
    frame: Marks,
    listed: SparkLists,
    first_batch: int,
    counter: Ints,
    offsets: Marks,
    sparks: Ints,
    lists: NDArray[np.uint32],
) -> None:
    """A counting sort. Its first loop keeps to 32 bits and has no branch, so that it vectorises."""
    origin_x, origin_y, width, height = frame[0], frame[1], frame[6], frame[7]
    first_hue, hue_step, single = frame[8], frame[9], np.float32
    shift, fine = single((_MARGIN - 0.5) * _FINE + 0.5), single(_FINE)
    per_band = single(1 / BAND_ROWS)
    while True:
        number = claim(counter)
        first, batch = number * _BATCH, first_batch + number
        if first >= len(xs[0]):
            return
        count, starts = min(_BATCH, len(xs[0]) - first), listed.starts[batch]
        _summed(xs, frame, first, count, offsets[0])
        _summed(ys, frame, first, count, offsets[1])
        dither = single(1 / _FINE if listed.are_pairs[batch] else 0)
        above, below = (0, 0) if listed.are_pairs[batch] else (1, 2)
        unseen = np.int32(len(starts) - 2)
        for i in range(count):
            x, y = origin_x + offsets[0, i], origin_y - offsets[1, i]
            is_seen = (x > single(-1)) & (x < width + single(1))
            is_seen &= (y > single(-1)) & (y < height + single(1))
            x, y = (x if is_seen else single(0)), (y if is_seen else single(0))
            y += dither * single(np.int32(7 * i % _FINE))
            column, row = np.int32(x * fine + shift), np.int32(y * fine + shift)
            # Its first and last rows are in one band or in neighbours: their sum is the list.
            middle = single(np.int32(row // _FINE - _MARGIN)) + single(0.5)
            top, bottom = (middle - single(above)) * per_band, (middle + single(below)) * per_band
            lists[i] = np.int32(np.int32(top) + np.int32(bottom)) if is_seen else unseen
            hue = np.int32(first_hue + hue_step * single(np.int32(first + i)))
            sparks[i] = column | (row << _PLACE_BITS) | (hue << 2 * _PLACE_BITS)
        for i in range(count):
            starts[lists[i]] += 1
        starts[0] += batch * _BATCH
        for which in range(1, len(starts)):
            starts[which] += starts[which - 1]
        # In order first, since the processor cannot fetch ahead for scattered writes.
        for i in range(count):
            after(pointer_to(listed.sparks), batch * _BATCH)[i] = 0
        # Each list is filled from its end, which leaves `starts` at its start.
        for i in range(count):
            place = starts[lists[i]] - 1
            starts[lists[i]], listed.sparks[np.uintp(place)] = place, sparks[i]


@inlined
def _unpacked(spark: int) -> tuple[int, int, int]:
    return spark & _PLACE, (spark >> _PLACE_BITS) & _PLACE, (spark >> 2 * _PLACE_BITS) & 0xFFFF


@inlined
def _add_squares(
    listed: SparkLists, batch: int, run: tuple[int, int], top: int, sums: Marks
) -> tuple[int, int]:
    """Four pixels square. Returns the first and last columns of pixels at which a spark began."""
    pitch, leftmost, rightmost = 4 * sums.shape[1], sums.shape[1], 0
    across, down = as_cells(listed.weights[batch]), pointer_to(listed.weights[batch])
    origin, tints = after(pointer_to(sums), -(top + 1) * pitch), as_cells(listed.tints)
    for spark in listed.sparks[run[0] : run[1]]:
        x, y, tint = _unpacked(spark)
        column = x // _FINE - 1
        corner = after(origin, y // _FINE * pitch + 4 * column)
        for pair in range(2):
            light = tints[tint] * across[2 * (x % _FINE) + pair]
            for below in range(4):
                share = down[16 * (y % _FINE) + 4 * below]
                add_to(after(corner, below * pitch + 8 * pair), light * share)
        leftmost, rightmost = min(leftmost, column), max(rightmost, column)
    return leftmost, rightmost


@inlined
def _add_pairs(
    listed: SparkLists, batch: int, run: tuple[int, int], top: int, sums: Marks
) -> tuple[int, int]:
    """As `_add_squares`."""
    pitch, leftmost, rightmost = 4 * sums.shape[1], sums.shape[1], 0
    across, tints = as_cells(listed.weights[batch]), as_cells(listed.tints)
    origin = after(pointer_to(sums), -top * pitch)
    for spark in listed.sparks[run[0] : run[1]]:
        x, y, tint = _unpacked(spark)
        column, light = x // _FINE, tints[tint] * across[2 * (x % _FINE)]
        add_to(after(origin, y // _FINE * pitch + 4 * column), light)
        leftmost, rightmost = min(leftmost, column), max(rightmost, column)
    return leftmost, rightmost


@inlined
def _add_discs(
    listed: SparkLists, batch: int, run: tuple[int, int], top: int, sums: Marks
) -> tuple[int, int]:
    """As `_add_squares`."""
    radius, leftmost, rightmost = listed.disc, sums.shape[1], 0
    share = (listed.radii[batch] / radius) ** 2 / math.pi
    for spark in listed.sparks[run[0] : run[1]]:
        fine_x, fine_y, tint = _unpacked(spark)
        x, y = fine_x / _FINE, fine_y / _FINE - top
        left, right = max(int(x - radius), 0), min(int(x + radius) + 2, sums.shape[1])
        for row in range(max(int(y - radius), 0), min(int(y + radius) + 2, len(sums))):
            for column in range(left, right):
                weight = share * unit(radius + 0.5 - math.sqrt((column - x) ** 2 + (row - y) ** 2))
                for plane in range(4):
                    sums[row, column, plane] += weight * listed.tints[tint, 0, plane]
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
        if listed.disc:
            left, right = _add_discs(listed, batch, run, band.top, sums)
        elif listed.are_pairs[batch]:
            left, right = _add_pairs(listed, batch, run, band.top, sums)
        else:
            left, right = _add_squares(listed, batch, run, band.top, sums)
        leftmost, rightmost = min(leftmost, left), max(rightmost, right)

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
