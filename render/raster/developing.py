"""Turns the sums of light and paint in a run of cells into pixels.

A row is given its ground, and then only the cells that a mark touched are blended.
"""

import math
from typing import Any

from render.raster.ground import (
    Ground,
    grain_at,
    lay_ground,
)
from render.raster.marks import (
    BLUE,
    GREEN,
    LIGHT,
    LIT,
    PAINT,
    PAINTED,
    RED,
    Band,
    Marks,
    cell_at,
    covers_of,
    flags_of,
)
from render.raster.pixels import CELL, Pixels, centres, read_cell, write_cell
from render.raster.stamps import mix_row
from sim.arrays import Ints
from sim.native.jit import inlined
from sim.native.pointers import Pointer, after, pointer_to

_HALF_HOT = 14.0
"""The weight of light at which its colour is halfway to the theme's hot colour."""
_WHITE = 255.0**2
"""Linear light is the square of a level."""


@inlined
def _saturate(cell: Pointer, hot: tuple[Any, ...]) -> None:
    """Replace the sums of light by its colour, and the share of the ground that shows through."""
    weight = cell[LIGHT + 3] + 1e-9
    rise = 1.0 + 0.5 * weight
    through = 1.0 / (1.0 + weight * rise)  # close to e^−weight
    cover = through * rise * (_WHITE / (weight * weight + _HALF_HOT * _HALF_HOT))
    of_light, of_hot = cover * (_HALF_HOT * _HALF_HOT), cover * weight * (weight * weight)
    cell[LIGHT] = cell[LIGHT] * of_light + hot[0] * of_hot
    cell[LIGHT + 1] = cell[LIGHT + 1] * of_light + hot[1] * of_hot
    cell[LIGHT + 2] = cell[LIGHT + 2] * of_light + hot[2] * of_hot
    cell[LIGHT + 3] = through


@inlined
def _level_of(light: float) -> float:
    return math.sqrt(min(max(light, 0.0), _WHITE))


@inlined
def _clear(cell: Pointer, first: int) -> None:
    cell[first] = cell[first + 1] = cell[first + 2] = cell[first + 3] = 0.0


@inlined
def _painted(cell: Pointer, red: float, green: float, blue: float) -> tuple[float, float, float]:
    """The cell's paint over this light."""
    bare = 1.0 - cell[PAINT + 3]
    red = red * bare + _WHITE * cell[PAINT]
    green = green * bare + _WHITE * cell[PAINT + 1]
    blue = blue * bare + _WHITE * cell[PAINT + 2]
    _clear(cell, PAINT)
    return red, green, blue


@inlined
def _blend(cell: Pointer, flags: int, noise: float, pixels: Pointer) -> None:
    """Ground, under saturated light, under paint. Clears the cell."""
    red, green, blue = read_cell(pixels)
    red, green, blue = red * red, green * green, blue * blue
    if flags & LIT:
        red = red * cell[LIGHT + 3] + cell[LIGHT]
        green = green * cell[LIGHT + 3] + cell[LIGHT + 1]
        blue = blue * cell[LIGHT + 3] + cell[LIGHT + 2]
        _clear(cell, LIGHT)
    if flags & PAINTED:
        red, green, blue = _painted(cell, red, green, blue)
    write_cell(pixels, _level_of(red) + noise, _level_of(green) + noise, _level_of(blue) + noise)


@inlined
def _blend_row(
    run: Band, row: int, part: tuple[int, int], hot: tuple[Any, ...], grain: Marks, out: Pointer
) -> None:
    """In two loops, since the processor overlaps cells only while their sums are short."""
    flags = flags_of(run, row)
    for column in range(part[0], part[1]):
        if flags[column] & LIT:
            _saturate(cell_at(run, row, column), hot)
    for column in range(part[0], part[1]):
        if flags[column]:
            cell, noise = cell_at(run, row, column), grain_at(grain, row, column)
            _blend(cell, flags[column], noise, after(out, column * CELL))
            flags[column] = 0


@inlined
def _cover_row(
    run: Band, row: int, part: tuple[int, int], cover: Pointer, grain: Marks, out: Pointer
) -> None:
    """For columns that the mark `cover` fills."""
    flags, covers, white = flags_of(run, row), covers_of(run, row), 0.0 * centres() + _WHITE
    red, green, blue = white * cover[RED], white * cover[GREEN], white * cover[BLUE]
    plain = (_level_of(red), _level_of(green), _level_of(blue))
    for column in range(part[0], part[1]):
        levels, noise = plain, grain_at(grain, row, column)
        if flags[column] & LIT:
            _clear(cell_at(run, row, column), LIGHT)
        if flags[column] & PAINTED:
            light = _painted(cell_at(run, row, column), red, green, blue)
            levels = (_level_of(light[0]), _level_of(light[1]), _level_of(light[2]))
        pixels = after(out, column * CELL)
        write_cell(pixels, levels[0] + noise, levels[1] + noise, levels[2] + noise)
        flags[column] = covers[column] = 0


@inlined
def _end_of_cover(run: Band, row: int, left: int) -> int:
    """Of the columns from `left` that have the same cover, or none."""
    covers, end = covers_of(run, row), left + 1
    while end < run.right and covers[end] == covers[left]:
        end += 1
    return end


@inlined
def develop(
    run: Band,
    marks: Marks,
    order: Ints,
    ground: Ground,
    stamps: Ints,
    own: Ints,
    hot: tuple[Any, ...],
    grain: Marks,
    spare: Pixels,
    target: Pixels,
) -> None:
    """Turn the cells into pixels. If the last overhangs the right edge, go by way of `spare`."""
    width = ground.size[0]
    overhangs = run.right * CELL > width
    for row in range(run.top, run.bottom):
        target_row, left = pointer_to(target[row - ground.rows[0]]), run.left
        out = pointer_to(spare) if overhangs else target_row
        while left < run.right:
            part, cover = (left, _end_of_cover(run, row, left)), covers_of(run, row)[left]
            if cover:
                _cover_row(run, row, part, pointer_to(marks[order[cover - 1]]), grain, out)
            else:
                lay_ground(ground, grain, row, part, out)
                mix_row(stamps, own, row, part, True, out)
                _blend_row(run, row, part, hot, grain, out)
            left = part[1]
        mix_row(stamps, own, row, (run.left, run.right), False, out)
        if overhangs:
            for x in range(run.left * CELL, width):
                target_row[x] = spare[x]
