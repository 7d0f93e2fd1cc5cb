"""Sorts sparks by the bands that they fall in, on every core."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from render.raster.marks import BAND_ROWS, Marks
from sim.arrays import Floats, Ints, aligned_empty
from sim.core.cloud import Places
from sim.native.jit import inlined, kernel
from sim.native.pointers import after, pointer_to
from sim.native.recycling import recycled_empty
from sim.native.team import WORKERS, claim, together

LARGEST_RADIUS = 2.0
MARGIN = 4
"""Spare pixels on every side of a band's buffer, so that no spark needs clipping."""
FINE = 16
"""Places are rounded to this many parts of a pixel."""
_SMALL_RADIUS, _SWARM = 1.45, 200_000
"""So many sparks that are this small each light just two pixels, side by side. Their rows are
dithered, so that together they give the light of sparks with a radius of 1."""
_BATCH = 8192
"""Sparks that are sorted together. It is fixed, so that light adds up in the same order on any
number of cores."""
_DISC = 0.95 / 1080
"""A disc's radius, as a share of the picture's shorter side."""
_X_BITS = 22
"""Enough for a picture 260,000 pixels wide, which leaves room for 1,024 hues."""

_CLOSEST, _MOST_MERGED = 1 / FINE, 128
"""Of neighbours that lie within so many pixels, one is drawn, with the light of them all."""

_STYLE = np.dtype(
    [("radius", np.float64), ("first_tint", np.int64), ("gain", np.float32), ("are_pairs", bool)],
    align=True,
)


_Axes: TypeAlias = tuple[tuple[Marks, ...], ...]
"""The parts of the places, along x and along y."""
_Chosen: TypeAlias = tuple[int, int, int]
"""Some of the sparks: the first, the step to the next, and how many."""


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
    """For `unpacked`."""
    starts: Ints
    """Shaped (batch, list). One more column ends the last list."""
    styles: NDArray[Any]
    """For each batch."""
    weights: Marks
    """Shaped (batch, fine part, pixel, 4): how a row or a column of pixels shares a spark."""
    tints: Marks
    """(r, g, b, 1) times the strength, twice over."""
    disc: float
    """The radius of every spark, if they are discs, or else 0."""


class _Room(NamedTuple):
    """One worker's memory, for one batch."""

    offsets: Marks
    sparks: Ints
    halves: NDArray[np.int32]
    """The same memory as `sparks`."""
    lists: NDArray[np.uint32]


@inlined
def unpacked(spark: int) -> tuple[int, int, int]:
    """x and y in fine parts, from the middle of the margin's first pixel; and the hue."""
    return spark & ((1 << _X_BITS) - 1), (spark >> 32) & 0x7FFFFFFF, (spark & 0xFFFFFFFF) >> _X_BITS


def listed_by_band(
    groups: Sequence[Sparks], size: tuple[int, int], as_discs: bool = False
) -> SparkLists:
    counts, disc = [-(-len(group.places) // _BATCH) for group in groups], _DISC * min(size)
    batches = sum(counts)
    listed = SparkLists(
        recycled_empty((batches * _BATCH,), np.int64),
        np.zeros((batches, 2 * (size[1] // BAND_ROWS + 3)), np.int64),
        np.empty(batches, _STYLE),
        aligned_empty((batches, FINE, 4, 4), np.float32),
        aligned_empty((sum(len(group.colors) for group in groups), 2, 4), np.float32),
        disc if as_discs and disc > LARGEST_RADIUS / 2 else 0.0,
    )
    batch = tint = 0
    for group, count in zip(groups, counts, strict=True):
        own, tints = slice(batch, batch + count), listed.tints[tint : tint + len(group.colors)]
        wanted = min(group.radius, LARGEST_RADIUS)
        are_pairs = wanted < _SMALL_RADIUS and len(group.places) >= _SWARM and not listed.disc
        radius = 1.0 if are_pairs else wanted
        gaps = np.arange(4) - (not are_pairs) - np.arange(FINE)[:, None] / FINE
        listed.styles[own] = radius, tint, 1, are_pairs
        listed.weights[own] = (1 - np.abs(gaps) / radius).clip(0)[..., None]
        tints[:] = group.strength * (wanted / radius) ** 2
        tints[..., :3] *= group.colors[:, None]
        _sort_group(group, size, listed, batch)
        batch, tint = own.stop, tint + len(tints)
    return listed


def _sort_group(group: Sparks, size: tuple[int, int], listed: SparkLists, first_batch: int) -> None:
    places, counter, (x, y, scale) = group.places, np.zeros(1, np.int64), group.view
    hue_step = (len(group.colors) - 1) / max(len(places) - 1, 1)
    frame = np.array([*(scale * each for each in places.weights), x, y, *size, hue_step], "f4")
    axes = tuple(tuple(part[axis] for part in places.parts) for axis in range(2))

    def job(_: int) -> None:
        sparks, offsets = np.empty(_BATCH, np.int64), np.empty((2, _BATCH), np.float32)
        room = _Room(offsets, sparks, sparks.view(np.int32), np.empty(_BATCH, np.uint32))
        _sort(axes, frame, listed, first_batch, counter, room)

    together(job, min(WORKERS, 1 + len(places) // (8 * _BATCH)))


@inlined
def _add_up(parts: tuple[Marks, ...], frame: Marks, chosen: _Chosen, out: Marks) -> None:
    a, b, c, d, (first, step, count) = frame[0], frame[1], frame[2], frame[3], chosen
    for i in range(count):
        at = np.uintp(first + i * step)
        out[i] = a * parts[0][at] + b * parts[1][at] + c * parts[2][at] + d * parts[3][at]


@inlined
def _locate(axes: _Axes, frame: Marks, chosen: _Chosen, offsets: Marks) -> None:
    for axis in range(2):
        if chosen[1] == 1:  # spelled out, so that this loop runs in vectors
            _add_up(axes[axis], frame, (chosen[0], 1, chosen[2]), offsets[axis])
        else:
            _add_up(axes[axis], frame, chosen, offsets[axis])


@inlined
def _merged(axes: _Axes, frame: Marks, first: int, count: int, offsets: Marks) -> _Chosen:
    """Until a crowd has mixed, its members lie in order along a smooth line. So the gaps in a
    sample of them tell how close all the others are."""
    if count < _BATCH:
        return first, 1, count
    samples, widest = count // _MOST_MERGED, _CLOSEST
    _locate(axes, frame, (first, _MOST_MERGED, samples), offsets)
    for i in range(1, samples):
        gap = abs(offsets[0, i] - offsets[0, i - 1]) + abs(offsets[1, i] - offsets[1, i - 1])
        widest = max(widest, gap)
    step = max(int(_MOST_MERGED * _CLOSEST / widest), 1)
    return first, step, count // step


@inlined
def _pack(room: _Room, frame: Marks, chosen: _Chosen, are_pairs: bool, unseen: int) -> None:
    """The loop keeps to 32 bits and has no branch, so that it runs in wide vectors."""
    single, whole, (first, step, count) = np.float32, np.int32, chosen
    origin_x, origin_y, right, bottom = frame[4], frame[5], frame[6] + 1, frame[7] + 1
    fine, shift = single(FINE), single((MARGIN - 0.5) * FINE + 0.5)
    per_band, dither = single(1 / (FINE * BAND_ROWS)), whole((FINE - 1) * are_pairs)
    above = single((MARGIN + (0 if are_pairs else 1)) / BAND_ROWS)
    below = single((MARGIN - (0 if are_pairs else 2)) / BAND_ROWS)
    hue_step, first_hue = single(step * frame[8]), single(0.5 + first * frame[8])
    for i in range(count):
        x, y = origin_x + room.offsets[0, i], origin_y - room.offsets[1, i]
        is_seen = (x > single(-1)) & (x < single(right)) & (y > single(-1)) & (y < single(bottom))
        x, y = (x if is_seen else single(0)), (y if is_seen else single(0))
        y = y * fine + (shift + single(whole(whole(7 * i) & dither)))
        # Its first and last rows are in one band or in neighbours: their sum is the list.
        which = whole(whole(y * per_band - above) + whole(y * per_band - below))
        room.lists[i] = which if is_seen else whole(unseen)
        hue = whole(first_hue + hue_step * single(whole(i)))
        room.halves[2 * i], room.halves[2 * i + 1] = whole(x * fine + shift) | hue << _X_BITS, y


@kernel
def _sort(
    axes: _Axes,
    frame: Marks,
    listed: SparkLists,
    first_batch: int,
    counter: Ints,
    room: _Room,
) -> None:
    """A counting sort of each batch."""
    while True:
        number = claim(counter)
        first, batch = number * _BATCH, first_batch + number
        if first >= len(axes[0][0]):
            return
        size, starts = min(_BATCH, len(axes[0][0]) - first), listed.starts[batch]
        chosen = _merged(axes, frame, first, size, room.offsets)
        count, style = chosen[2], listed.styles[batch]
        style.gain = size / count
        _locate(axes, frame, chosen, room.offsets)
        _pack(room, frame, chosen, style.are_pairs, len(starts) - 2)
        for i in range(count):
            starts[room.lists[i]] += 1
        starts[0] += batch * _BATCH
        for which in range(1, len(starts)):
            starts[which] += starts[which - 1]
        # Written in order first, since the processor cannot fetch ahead for scattered writes.
        for i in range(count):
            after(pointer_to(listed.sparks), batch * _BATCH)[i] = 0
        # Each list is filled from its end, which leaves `starts` at its start.
        for i in range(count):
            which = room.lists[i]
            place = starts[which] - 1
            starts[which], listed.sparks[np.uintp(place)] = place, room.sparks[i]
