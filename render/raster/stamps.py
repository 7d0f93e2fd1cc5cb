"""Images that the rasteriser mixes into its pixels: an underlay, and the words over a scene."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from render.overdraw import Stamp
from render.raster.marks import Band
from render.raster.pixels import CELL, fetch_row, pixels_at
from sim.arrays import Ints
from sim.native.jit import inlined
from sim.native.pointers import Pointer

LEFT, TOP, RIGHT, BOTTOM, _ORIGIN, _PITCH, _OPACITY, _LEAST_ALPHA, _IS_UNDER = range(9)
"""A row of the table. The origin is the address that the image would have for the pixel (0, 0)."""


def table_of(under: Sequence[Stamp], over: Sequence[Stamp]) -> Ints:
    """It is good only for as long as the caller holds the images."""
    rows = [(*_row_of(each), True) for each in under] + [(*_row_of(each), False) for each in over]
    return np.array(rows, np.int64).reshape(-1, _IS_UNDER + 1)


def _row_of(stamp: Stamp) -> tuple[int, ...]:
    image, (x, y), seen, opacity = stamp
    pitch, least_alpha = image.get_pitch(), 0 if image.get_masks()[3] else 255
    origin = image._pixels_address - y * pitch - 4 * x
    return *seen.topleft, *seen.bottomright, origin, pitch, opacity, least_alpha


@inlined
def list_in_band(stamps: Ints, band: Band, listed: Ints) -> int:
    """The numbers of those that reach the band's rows. Returns how many."""
    count = 0
    for number in range(len(stamps)):
        if stamps[number, TOP] < band.bottom and stamps[number, BOTTOM] > band.top:
            listed[count] = number
            count += 1
    return count


@inlined
def fetch_within(stamps: Ints, listed: Ints, run: Band) -> None:
    """Begin to bring their pixels into the cache."""
    for number in listed:
        stamp = stamps[number]
        left, right = max(stamp[LEFT], run.left * CELL), min(stamp[RIGHT], run.right * CELL)
        for row in range(max(stamp[TOP], run.top), min(stamp[BOTTOM], run.bottom)):
            fetch_row(pixels_at(stamp[_ORIGIN] + row * stamp[_PITCH]), left, right)


@inlined
def mix_row(
    stamps: Ints,
    listed: Ints,
    row: int,
    run: tuple[int, int],
    under: bool,
    out: Pointer,
) -> None:
    for number in listed:
        stamp = stamps[number]
        if stamp[_IS_UNDER] == under and stamp[TOP] <= row < stamp[BOTTOM]:
            source = pixels_at(stamp[_ORIGIN] + row * stamp[_PITCH])
            opacity, least_alpha = np.uint32(stamp[_OPACITY]), np.uint32(stamp[_LEAST_ALPHA])
            for x in range(max(stamp[LEFT], run[0] * CELL), min(stamp[RIGHT], run[1] * CELL)):
                out[x] = _mixed(np.uint32(out[x]), np.uint32(source[x]), opacity, least_alpha)


@inlined
def _mixed(under: Any, over: Any, opacity: Any, least_alpha: Any) -> Any:
    """As pygame rounds. Red and blue share a multiplication, since neither can overflow."""
    word = np.uint32
    product = word(word(over >> 24 | least_alpha) * opacity)
    alpha = word(product + (product >> 8) + 1) >> 8  # product // 255
    own, rest = word(alpha + 1), word(256 - alpha)
    outer = word((over & 0xFF00FF) * own + (under & 0xFF00FF) * rest) >> 8
    green = word((over & 0xFF00) * own + (under & 0xFF00) * rest) >> 8
    return word(0xFF000000 | outer & 0xFF00FF | green & 0xFF00)
