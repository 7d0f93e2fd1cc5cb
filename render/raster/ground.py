"""What lies under the marks: a plain ground or a backdrop.

A plain ground is worked out afresh for each row, which is quicker than fetching it from memory.
"""

from typing import NamedTuple

import numpy as np

from render.raster.marks import Marks
from render.raster.pixels import CELL, Pixels, as_cells, copy_cell, write_cell
from sim.arrays import Floats, aligned_zeros
from sim.native.jit import inlined, kernel
from sim.native.pointers import Pointer, after, pointer_to

# Noise added before rounding down, so that slow gradients show no bands.
_GRAINS = 512
GRAIN = aligned_zeros((_GRAINS * CELL,), np.float32)
GRAIN[:] = np.random.default_rng(0).uniform(0.02, 0.98, len(GRAIN))

NO_PIXELS: Pixels = np.zeros((0, 0), np.uint32)


class Ground(NamedTuple):
    size: tuple[int, int]
    rows: tuple[int, int]
    colors: Floats
    """At the centre and at the edge."""
    across: Marks
    """x²/2 for each column of pixels, where x goes from −1 to 1."""
    backdrop: Pixels
    """If it has any rows, they take the place of the plain ground."""


@inlined
def grain_at(grain: Marks, row: int, column: int) -> float:
    return as_cells(grain)[(row * (row * 29 + 170) // 3 + column) & (_GRAINS - 1)]


@inlined
def _plain_row(ground: Ground, grain: Marks, row: int, run: tuple[int, int], out: Pointer) -> None:
    colors, across, y = ground.colors, as_cells(ground.across), (2 * row + 1) / ground.size[1] - 1
    red, green, blue = colors[0, 0], colors[0, 1], colors[0, 2]
    to_red, to_green, to_blue = colors[1, 0] - red, colors[1, 1] - green, colors[1, 2] - blue
    for column in range(run[0], run[1]):
        far = min(across[column] + 0.5 * y * y, 1.0)
        shade, noise = far * (2.0 - far), grain_at(grain, row, column)
        write_cell(
            after(out, column * CELL),
            red + to_red * shade + noise,
            green + to_green * shade + noise,
            blue + to_blue * shade + noise,
        )


@kernel
def paint_plain(ground: Ground, grain: Marks, backdrop: Pixels) -> None:
    for index in range(len(backdrop)):
        run = (0, len(ground.across) // CELL)
        _plain_row(ground, grain, ground.rows[0] + index, run, pointer_to(backdrop[index]))


@inlined
def lay_ground(ground: Ground, grain: Marks, row: int, run: tuple[int, int], out: Pointer) -> None:
    if len(ground.backdrop):
        source = pointer_to(ground.backdrop[row - ground.rows[0]])
        for x in range(run[0] * CELL, run[1] * CELL, CELL):
            copy_cell(after(source, x), after(out, x))
    else:
        _plain_row(ground, grain, row, run, out)
