"""Marks, the few shapes that every picture is made of, and how each covers pixels.

A mark is a row of float32, in pixels and linear colour. Ribbons and glows are light: they add up
in any order. Strokes, balls and rings are paint: each lies over those before it, and over light.

A picture with depth has its marks sorted from the back, and three more kinds. A thread is a ribbon
that also shows over the paint behind it. A tube is a piece of a stroke, cut square where it meets
the next. A patch replaces some of the light that is there, and makes the floor and its shadows.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from render.raster.pixels import CELL, as_cells, centres
from sim.native.jit import inlined
from sim.native.lanes import if_less
from sim.native.pointers import Pointer, after, pointer_to

Marks: TypeAlias = NDArray[np.float32]
_Color: TypeAlias = tuple[float, float, float]

RIBBON, THREAD, STROKE, TUBE, GLOW, BALL, RING, PATCH = range(8)

KIND, X0, Y0, X1, Y1, EXTENT, RED, GREEN, BLUE, RADIUS, STRENGTH = range(11)
"""EXTENT is how far from the line (X0, Y0)–(X1, Y1) the mark can reach."""
END_STRENGTH, DETAIL, CUT0_X, CUT0_Y, CUT1_X, CUT1_Y = range(11, 17)
"""DETAIL is a ribbon's halo, a stroke's shine or a ring's half-width. A ribbon ends at two
cuts, given by their unit normals; neighbours share a cut, so joints are neither gaps nor beads."""
LEAD, TAIL = CUT0_X, CUT1_X
"""How far a tube may reach beyond its start, and beyond its end."""
WEIGHT, SQUASH, SOFTNESS = END_STRENGTH, CUT0_X, CUT0_Y
"""A patch's amount of light, its height over its width, and how much of its radius fades."""
NEARNESS = 17
FIELDS = 18

_RUN = 16
LIGHT, PAINT, PLANES = 0, 4 * _RUN, 8
"""Each cell has the sums of light (r, g, b, weight), and premultiplied paint (r, g, b, alpha).
A run of cells keeps its light apart from its paint, since most cells have only light."""
LIT, PAINTED = 1, 2
"""The flags of a cell that has been touched."""

BAND_ROWS = 12
EDGE_ROWS = 2 * CELL
"""BAND_ROWS, rounded up to whole lanes."""
HALO_REACH = 4.5
"""In ribbon radii."""
_LEAST_COVER = 1.5 * CELL
"""The radius of a mark that hides enough to be worth noting."""


class Band(NamedTuple):
    """The rows of the picture that are being worked on, few enough to stay in the cache."""

    top: int
    bottom: int
    columns: int
    cells: Marks
    touched: NDArray[np.uint8]
    covers: NDArray[np.int32]
    """For each cell, the last mark that fills it with opaque paint, or 0. They count from 1.
    Its colour takes the place of the ground, the light and all earlier paint."""
    edges: Marks
    """Where the mark in hand begins in each of its rows, and then where it ends in each."""
    left: int
    right: int
    """Marks are drawn from the column `left`, which has the first of `cells`, up to this one."""


@inlined
def unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@inlined
def rows_of(mark: Pointer, top: int, bottom: int) -> tuple[int, int]:
    """The rows from `top` up to `bottom` that a mark may touch."""
    first = min(mark[Y0], mark[Y1]) - mark[EXTENT] + 0.5
    last = max(mark[Y0], mark[Y1]) + mark[EXTENT] + 0.5
    if not (first < bottom and last > top):
        return 0, 0
    return int(max(first, top)), int(min(last, bottom))


class _Sweep(NamedTuple):
    """Where a mark lies in the row y below its start: within `half` of x + slope·y."""

    x: float
    slope: float
    half: float
    left: float
    right: float


@inlined
def _sweep_of(mark: Pointer, band: Band) -> _Sweep:
    slope = (mark[X1] - mark[X0]) / (mark[Y1] - mark[Y0] + 1e-9)
    extent = mark[EXTENT] + 0.0
    half = extent * math.sqrt(1 + slope * slope) if mark[X0] != mark[X1] else extent
    left = max(min(mark[X0], mark[X1]) - extent + 0.5, band.left * CELL + 0.0)
    right = min(max(mark[X0], mark[X1]) + extent - 0.5, band.right * CELL - 1e-6)
    return _Sweep(mark[X0] + 0.0, slope, half - 0.5, left, right)


@inlined
def _span_of(sweep: _Sweep, y: float) -> tuple[float, float]:
    middle = sweep.x + sweep.slope * y
    left, right = middle - sweep.half, middle + sweep.half
    return left if left > sweep.left else sweep.left, right if right < sweep.right else sweep.right


class _Side(NamedTuple):
    """What lies to the right, or else to the left, of x + slope·y."""

    x: float
    slope: float
    is_right: bool


@inlined
def _side_of(mark: Pointer, normal_x: float, normal_y: float, offset: float) -> _Side:
    """Where normal·(x, y) + offset > 0, counted from the mark's start."""
    per_x = 1 / math.copysign(max(abs(normal_x), 1e-9), normal_x)
    x = mark[X0] - (offset + 0.01) * per_x - math.copysign(0.5, per_x)  # half a pixel to spare
    return _Side(x, -normal_y * per_x, per_x > 0)


@inlined
def _find_edges(band: Band, sweep: _Sweep, sides: tuple[_Side, _Side], y: float) -> None:
    """Fill `band.edges` for the row `y` and those below it, a row in each lane."""
    edges, middle = as_cells(band.edges), sweep.x + sweep.slope * y
    for part in range(EDGE_ROWS // CELL):
        down = centres() + (part * CELL - 0.5)
        left = max(middle - sweep.half + sweep.slope * down, sweep.left)
        right = min(middle + sweep.half + sweep.slope * down, sweep.right)
        for side in sides:
            x = side.x + side.slope * y + side.slope * down
            left = max(x - (0.0 if side.is_right else math.inf), left)
            right = min(x + (math.inf if side.is_right else 0.0), right)
        end = band.right * CELL - 0.5
        edges[part] = min(left, end)
        edges[part + EDGE_ROWS // CELL] = if_less(right, left, 0.0, max(min(right, end), 0) + CELL)


@inlined
def _columns_in(band: Band, number: int) -> tuple[int, int]:
    """Of a row whose edges have been found."""
    edges = pointer_to(band.edges)
    return int(edges[number]) // CELL, int(edges[EDGE_ROWS + number]) // CELL


@inlined
def _columns_of(span: tuple[float, float]) -> tuple[int, int]:
    left, right = span
    if not left <= right:
        return 0, 0
    return int(left) // CELL, int(right) // CELL + 1


@inlined
def columns_reached(mark: Pointer, band: Band) -> tuple[int, int]:
    """All that a mark may touch in any of the band's rows."""
    sweep, (first, last) = _sweep_of(mark, band), rows_of(mark, band.top, band.bottom)
    above, below = _span_of(sweep, first + 0.5 - mark[Y0]), _span_of(sweep, last - 0.5 - mark[Y0])
    left, right = min(above[0], below[0]) - 1, max(above[1], below[1]) + 1
    if mark[KIND] >= STROKE and mark[X0] == mark[X1] and mark[Y0] == mark[Y1]:  # it is round
        nearest = max(first + 0.5 - mark[Y0], mark[Y0] - last + 0.5, 0.0)
        chord = _chord(sweep, mark[EXTENT], nearest)
        left, right = chord[0] - 1, chord[1] + 1
    return _columns_of((max(left, band.left * CELL + 0.0), min(right, band.right * CELL - 1e-6)))


def floats_in_band(columns: int) -> int:
    return BAND_ROWS * ((columns // _RUN + 1) * _RUN + 1) * PLANES * CELL


@inlined
def cell_at(band: Band, row: int, column: int) -> Pointer:
    """Each row has a cell to spare: rows a multiple of 4 KiB apart would fight over the cache."""
    start = (row - band.top) * ((band.columns // _RUN + 1) * _RUN + 1) * PLANES
    place = column - band.left
    return after(as_cells(band.cells), start + (place + (place & -_RUN)) * (PLANES // 2))


@inlined
def flags_of(band: Band, row: int) -> Any:
    return after(pointer_to(band.touched), (row - band.top) * band.columns)


@inlined
def _flagged(band: Band, row: int, column: int, flag: int) -> Pointer:
    flags_of(band, row)[column] |= flag
    return cell_at(band, row, column)


@inlined
def covers_of(band: Band, row: int) -> Any:
    return after(pointer_to(band.covers), (row - band.top) * band.columns)


@inlined
def touch(band: Band, row: int, column: int) -> Pointer:
    """A cell to add light to."""
    return _flagged(band, row, column, LIT)


@inlined
def _add_light(cell: Pointer, color: _Color, weight: float) -> None:
    cell[LIGHT] += weight * color[0]
    cell[LIGHT + 1] += weight * color[1]
    cell[LIGHT + 2] += weight * color[2]
    cell[LIGHT + 3] += weight


@inlined
def _shaded(color: _Color, lit: float, white: float) -> _Color:
    return color[0] * lit + white, color[1] * lit + white, color[2] * lit + white


@inlined
def _paint(cell: Pointer, color: _Color, alpha: float) -> None:
    cell[PAINT] += alpha * (color[0] - cell[PAINT])
    cell[PAINT + 1] += alpha * (color[1] - cell[PAINT + 1])
    cell[PAINT + 2] += alpha * (color[2] - cell[PAINT + 2])
    cell[PAINT + 3] += alpha * (1.0 - cell[PAINT + 3])


@inlined
def _edge(distance: float, radius: float) -> float:
    """How much of a pixel is covered by a strip of half-width `radius`, `distance` away."""
    return min(max(radius + 0.5 - distance, 0.0), min(2 * radius, 1.0))


@inlined
def _line(mark: Pointer) -> tuple[float, float, float]:
    """The unit direction, and the length."""
    run, rise = mark[X1] - mark[X0] + 1e-9, mark[Y1] - mark[Y0] + 1e-9
    length = math.sqrt(run * run + rise * rise)
    return run / length, rise / length, length


@inlined
def _show_over_paint(band: Band, row: int, column: int, color: _Color, weight: float) -> None:
    alpha = 1.0 - 1.0 / (1.0 + weight * (1.0 + 0.5 * weight))
    if covers_of(band, row)[column]:
        _paint(_flagged(band, row, column, PAINTED), color, alpha)
        return
    cell = cell_at(band, row, column)
    cell[PAINT] += alpha * (color[0] * cell[PAINT + 3] - cell[PAINT])
    cell[PAINT + 1] += alpha * (color[1] * cell[PAINT + 3] - cell[PAINT + 1])
    cell[PAINT + 2] += alpha * (color[2] * cell[PAINT + 3] - cell[PAINT + 2])


@inlined
def _ribbon(mark: Pointer, band: Band, number: int) -> None:
    (ux, uy, length), sweep = _line(mark), _sweep_of(mark, band)
    color, radius, halo = (mark[RED], mark[GREEN], mark[BLUE]), mark[RADIUS], mark[DETAIL]
    strength, slope = mark[STRENGTH], (mark[END_STRENGTH] - mark[STRENGTH]) / length
    cut0_x, cut0_y, cut1_x, cut1_y = mark[CUT0_X], mark[CUT0_Y], mark[CUT1_X], mark[CUT1_Y]
    far_cut = 0.5 - length * (ux * cut1_x + uy * cut1_y)
    per_halo, is_thread = 1 / (HALO_REACH * radius), mark[KIND] == THREAD
    start, end = _side_of(mark, cut0_x, cut0_y, 0.5), _side_of(mark, -cut1_x, -cut1_y, 1 - far_cut)
    first, last = rows_of(mark, band.top, band.bottom)
    _find_edges(band, sweep, (start, end), first + 0.5 - mark[Y0])
    for row in range(first, last):
        y: Any = np.float32(row + 0.5 - mark[Y0])
        left, right = _columns_in(band, row - first)
        pixels = centres() + (left - 1) * CELL
        for column in range(left, right):
            pixels += CELL
            x = pixels - sweep.x
            begun = unit(x * cut0_x + (y * cut0_y + np.float32(0.5)))
            ended = unit(x * cut1_x + (y * cut1_y + np.float32(far_cut)))
            distance = abs(x * uy - y * np.float32(ux))
            profile = _edge(distance, radius)
            if halo:
                near = max(1.0 - distance * per_halo, 0.0)
                profile += halo * near * near * near
            along = min(max(x * ux + y * np.float32(uy), 0.0), length)
            weight = profile * max(begun - ended, 0.0) * (strength + slope * along)
            _add_light(touch(band, row, column), color, weight)
            if is_thread and covers_of(band, row)[column] < number:
                _show_over_paint(band, row, column, color, weight)


@inlined
def _inside(
    sweep: _Sweep, line: tuple[float, float, float], radius: float, y: float
) -> tuple[int, int]:
    """The columns that lie wholly within `radius` of a stroke's line."""
    ux, uy, length = line
    per_x, per_y = 1 / (abs(ux) + 1e-9), 1 / (abs(uy) + 1e-9)
    across = y * ux * math.copysign(per_y, uy)
    along = (0.5 * length - y * uy) * math.copysign(per_x, ux)
    left = max(across - radius * per_y, along - 0.5 * length * per_x) + sweep.x
    right = min(across + radius * per_y, along + 0.5 * length * per_x) + sweep.x
    if not left < right:
        left, right = math.inf, -math.inf
    for end in (0.0, length):
        rise = y - end * uy
        square = radius * radius - rise * rise
        if square > 0:
            middle, half = sweep.x + end * ux, math.sqrt(square)
            left, right = min(left, middle - half), max(right, middle + half)
    left, right = max(left, 0.0), min(right, 1e9)
    return (int(left) // CELL + 1, int(right) // CELL) if left < right else (0, 0)


@inlined
def note_cover(mark: Pointer, band: Band, number: int) -> None:
    """Before any mark is drawn, so that what this one will hide can be left out."""
    is_solid = mark[KIND] == STROKE or mark[KIND] == BALL
    if not (mark[RADIUS] > _LEAST_COVER and is_solid and mark[STRENGTH] == 1):
        return
    line, sweep = _line(mark), _sweep_of(mark, band)
    first, last = rows_of(mark, band.top, band.bottom)
    for row in range(first, last):
        left, right = _inside(sweep, line, mark[RADIUS] - 0.5, row + 0.5 - mark[Y0])
        covers = covers_of(band, row)
        for column in range(max(left, band.left), min(right, band.right)):
            covers[column] = number


@inlined
def _stroke(mark: Pointer, band: Band, number: int, is_tube: bool, has_shine: bool) -> None:
    (ux, uy, length), sweep = _line(mark), _sweep_of(mark, band)
    color, radius, shine = (mark[RED], mark[GREEN], mark[BLUE]), mark[RADIUS], mark[DETAIL]
    per_radius, strength, lead, tail = 1 / (radius + 0.5), mark[STRENGTH], mark[LEAD], mark[TAIL]
    start = end = _Side(0.0, 0.0, True)
    if is_tube:
        start = _side_of(mark, ux, uy, lead + 0.01)
        end = _side_of(mark, -ux, -uy, length + tail + 0.01)
    first, last = rows_of(mark, band.top, band.bottom)
    _find_edges(band, sweep, (start, end), first + 0.5 - mark[Y0])
    for row in range(first, last):
        y, covers = row + 0.5 - mark[Y0], covers_of(band, row)
        left, right = _columns_in(band, row - first)
        pixels = centres() + (left - 1) * CELL
        for column in range(left, right):
            pixels += CELL
            if covers[column] > (number if has_shine else number - 1):
                continue
            x = pixels - sweep.x
            along = min(max(x * ux + y * uy, 0.0), length)
            off_x, off_y = x - along * ux, y - along * uy
            distance = math.sqrt(off_x * off_x + off_y * off_y)
            alpha = strength * _edge(distance, radius)
            if is_tube:
                # Neighbours overlap by a hair, so that rounding leaves no gap.
                beyond, side = x * ux + y * uy, y * ux - x * uy
                alpha *= unit(1000.0 * min(beyond + lead, length + tail - beyond) + 9.0)
                # A round end is shaded as the side is, so that a curve shows no joints.
                off_x, off_y, distance = -side * uy, side * ux, abs(side)
            cell = _flagged(band, row, column, PAINTED)
            if has_shine:  # a cylinder lit from the upper left
                facing = -(0.6 * off_x + 0.8 * off_y) * per_radius
                lit = max(1.0 + shine * (0.6 * facing - 0.55 * (distance * per_radius)), 0.0)
                _paint(cell, _shaded(color, lit, 0.0), alpha)
            else:
                _paint(cell, color, alpha)


@inlined
def _ball_shading(x: float, y: float) -> tuple[float, float]:
    """Coloured and white light on a unit sphere lit from the upper left."""
    z = math.sqrt(max(1.0 - x * x - y * y, 0.0))
    diffuse = unit(0.42 + 0.58 * (-0.45 * x - 0.6 * y + 0.66 * z))
    rim = (1.0 - z) * (1.0 - z) * unit(0.5 * x + 0.7 * y)
    gloss = max(-0.27 * x - 0.36 * y + 0.893 * z, 0.3)  # lower would underflow, which is slow
    for _ in range(3):
        gloss *= gloss
    sheen = gloss * gloss
    return 0.15 + 0.9 * diffuse * diffuse + 0.3 * rim, 0.1 * gloss + 0.55 * sheen * sheen * sheen


@inlined
def _chord(sweep: _Sweep, radius: float, y: float) -> tuple[float, float]:
    half = math.sqrt(max(radius * radius - y * y, 0.0))
    return max(sweep.x - half, sweep.left), min(sweep.x + half, sweep.right)


@inlined
def _round(mark: Pointer, band: Band, number: int) -> None:
    color, radius, strength = (mark[RED], mark[GREEN], mark[BLUE]), mark[RADIUS], mark[STRENGTH]
    per_radius, kind, sweep, width = 1 / radius, mark[KIND], _sweep_of(mark, band), mark[DETAIL]
    first, last = rows_of(mark, band.top, band.bottom)
    for row in range(first, last):
        y, covers = row + 0.5 - mark[Y0], covers_of(band, row)
        left, right = _columns_of(_chord(sweep, mark[EXTENT], y))
        pixels = centres() + (left - 1) * CELL
        if kind == GLOW:
            for column in range(left, right):
                pixels += CELL
                if covers[column]:
                    continue
                x = pixels - sweep.x
                near = max(1.0 - math.sqrt(x * x + y * y) * per_radius, 0.0)
                square = near * near
                _add_light(touch(band, row, column), color, strength * square * square)
        elif kind == BALL:
            for column in range(left, right):
                pixels += CELL
                if covers[column] > number:
                    continue
                x = pixels - sweep.x
                lit, white = _ball_shading(x * per_radius, y * per_radius)
                alpha = strength * _edge(math.sqrt(x * x + y * y), radius)
                _paint(_flagged(band, row, column, PAINTED), _shaded(color, lit, white), alpha)
        else:
            hole, beyond = _columns_of(_chord(sweep, max(radius - width - 0.5, 0.0), y))
            for start, end in ((left, min(hole + 1, right)), (max(beyond - 1, hole + 1), right)):
                for column in range(max(start, left), end):
                    if covers[column] > number:
                        continue
                    x = centres() + column * CELL - sweep.x
                    alpha = strength * _edge(abs(math.sqrt(x * x + y * y) - radius), width)
                    _paint(_flagged(band, row, column, PAINTED), color, alpha)


@inlined
def draw_patch(mark: Pointer, band: Band) -> None:
    """All that is within its radius of its line, in a picture that is stretched by 1/squash."""
    color, weight = (mark[RED], mark[GREEN], mark[BLUE]), mark[WEIGHT]
    per_x, per_y = 1 / mark[RADIUS], 1 / (mark[RADIUS] * mark[SQUASH])
    run, rise = (mark[X1] - mark[X0]) * per_x, (mark[Y1] - mark[Y0]) * per_y
    per_square, sharpness = 1 / (run * run + rise * rise + 1e-9), 1 / mark[SOFTNESS]
    first, last = rows_of(mark, band.top, band.bottom)
    sweep, strength = _sweep_of(mark, band), mark[STRENGTH]
    red, green, blue = weight * color[0], weight * color[1], weight * color[2]
    for row in range(first, last):
        y = (row + 0.5 - mark[Y0]) * per_y
        clear = max(y - max(rise, 0.0), min(rise, 0.0) - y, 0.0)
        if clear >= 1:
            continue
        inset = mark[RADIUS] * (1 - math.sqrt(1 - clear * clear))
        low = max(min(mark[X0], mark[X1]) - mark[RADIUS] + inset, sweep.left)
        high = min(max(mark[X0], mark[X1]) + mark[RADIUS] - inset, sweep.right)
        narrowed = _Sweep(sweep.x, sweep.slope, sweep.half, low, high)
        left, right = _columns_of(_span_of(narrowed, row + 0.5 - mark[Y0]))
        pixels = centres() + (left - 1) * CELL
        for column in range(left, right):
            pixels += CELL
            x = pixels - sweep.x
            off_x = x * per_x
            if run or rise:
                along = unit((off_x * run + y * rise) * per_square)
                off_x, off_y = off_x - along * run, y - along * rise
                distance = math.sqrt(off_x * off_x + off_y * off_y)
            else:
                distance = math.sqrt(off_x * off_x + y * y)
            depth = unit(sharpness - distance * sharpness)
            alpha = depth * depth * (3.0 * strength - 2.0 * strength * depth)
            cell = touch(band, row, column)
            cell[LIGHT] += alpha * (red - cell[LIGHT])
            cell[LIGHT + 1] += alpha * (green - cell[LIGHT + 1])
            cell[LIGHT + 2] += alpha * (blue - cell[LIGHT + 2])
            cell[LIGHT + 3] += alpha * (weight - cell[LIGHT + 3])


@inlined
def draw_mark(mark: Pointer, band: Band, number: int) -> None:
    if mark[KIND] <= THREAD:
        _ribbon(mark, band, number)
    elif mark[KIND] == STROKE and not mark[DETAIL]:  # the commonest, in a loop of its own
        _stroke(mark, band, number, False, False)
    elif mark[KIND] <= TUBE:
        _stroke(mark, band, number, mark[KIND] == TUBE, True)
    else:
        _round(mark, band, number)
