"""Finds the parts of a picture that need not be drawn again.

A tile is a few columns of one band. Its signature is a hash of the marks and stamps that may reach
it, in their order. Where the target still holds the last picture, a tile whose signature is the
same is left alone.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pygame
from numpy.typing import NDArray

from render.raster.marks import BAND_ROWS
from render.raster.pixels import CELL
from sim.arrays import Ints
from sim.native.jit import inlined

Signatures: TypeAlias = NDArray[np.uint64]

NO_SIGNATURES: Signatures = np.zeros((0, 0), np.uint64)
_TILE = 4
"""Columns of cells."""
_UNKNOWN, _BARE = np.uint64(0), np.uint64(1)
_MIXER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


def tiles_in(columns: int) -> int:
    return -(-columns // _TILE)


def unknown_signatures(size: tuple[int, int]) -> Signatures:
    """Shaped (band, tile)."""
    return np.full((-(-size[1] // BAND_ROWS), tiles_in(-(-size[0] // CELL))), _UNKNOWN)


def forget(signatures: Signatures, areas: Iterable[pygame.Rect]) -> None:
    """Something else has drawn on these, which must not begin at negative pixels."""
    width = _TILE * CELL
    for area in filter(None, areas):
        bands = slice(area.top // BAND_ROWS, -(-area.bottom // BAND_ROWS))
        signatures[bands, area.left // width : -(-area.right // width)] = _UNKNOWN


@inlined
def _hashed(state: np.uint64, word: np.uint64) -> np.uint64:
    product = (state ^ word) * _MIXER
    return product ^ (product >> _HALF)


@inlined
def begin_signing(signed: Signatures) -> None:
    """`signed` has a number for each tile of one band."""
    for tile in range(len(signed)):
        signed[tile] = _BARE


@inlined
def sign(signed: Signatures, words: Signatures | Ints, left: int, right: int) -> None:
    """For a mark or a stamp that is made of `words`, and reaches these columns."""
    signature = _BARE
    for word in words:
        signature = _hashed(signature, np.uint64(word))
    for tile in range(left // _TILE, (right + _TILE - 1) // _TILE):
        signed[tile] = _hashed(signed[tile], signature)


@inlined
def find_changes(signed: Signatures, kept: Signatures) -> None:
    """Brings a band's `kept` up to date, and sets `signed` to 1 where it differed, or else 0."""
    for tile in range(len(signed)):
        kept[tile], signed[tile] = signed[tile], kept[tile] != signed[tile]


@inlined
def next_run(changed: Signatures, left: int, right: int) -> tuple[int, int]:
    """The first run of changed columns from `left` up to `right`. It is empty if there is none."""
    while left < right and not changed[left // _TILE]:
        left = (left // _TILE + 1) * _TILE
    end = left
    while end < right and changed[end // _TILE]:
        end = (end // _TILE + 1) * _TILE
    return left, min(end, right)
