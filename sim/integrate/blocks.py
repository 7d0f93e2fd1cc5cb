"""One DOP853 step for a block of states at once, each in its own SIMD lane.

Blocks are shaped (block, variable, lane). If the energy can change, one more variable after the
state holds all the work done on it, as seen from the pivot.
"""

import math

import numpy as np

from sim.arrays import Floats, aligned_zeros
from sim.core.equations import BLOCK, LANES
from sim.integrate.derivative import LEDGER, System, derivative, room_for
from sim.integrate.step_control import mean_square
from sim.integrate.tableau import ERROR_3, ERROR_5, NODES, SOLUTION, STAGES, WEIGHTS
from sim.native.jit import inlined
from sim.native.lanes import lanes_reader, weighted_sum
from sim.native.pointers import Pointer, after

as_lanes = lanes_reader(BLOCK)
_weighted = weighted_sum(WEIGHTS)
_GUARD = 0.01


def packed(rows: Floats, width: int) -> Floats:
    """Rows as blocks of `width` variables. The last row fills any spare lanes."""
    whole, extra = divmod(len(rows), LANES)
    blocks = aligned_zeros((whole + bool(extra), width, LANES), np.float64)
    size = rows.shape[1]
    blocks[:whole, :size] = rows[: whole * LANES].reshape(whole, LANES, size).swapaxes(1, 2)
    if extra:
        blocks[whole, :size] = rows[np.minimum(whole * LANES + np.arange(LANES), len(rows) - 1)].T
    return blocks


def unpacked(blocks: Floats, count: int) -> Floats:
    return blocks.swapaxes(1, 2).reshape(-1, blocks.shape[1])[:count]


def workspace(system: System) -> Floats:
    """Room for `attempt`, which leaves its result in the first rows."""
    room, rows = room_for(system), (STAGES + 2) * (len(system.scales) + LEDGER)
    space = aligned_zeros((rows + len(room), LANES), np.float64)
    space[rows:] = room[:, None]
    return space


@inlined
def attempt(
    system: System, tick: int, time: float, row: Pointer, width: int, step: float, trial: Pointer
) -> float:
    """Write `row`, which stands `time` after `tick`, one `step` later to `trial`, a `workspace`.

    Returns the error of the embedded fifth-order method, in tolerances for each second. The usual
    extrapolation to order 8 is too hopeful at steps as long as a crowd's.
    """
    size = len(system.scales)
    pitch = size + LEDGER
    fifth, slopes = after(trial, pitch), after(trial, 2 * pitch)
    room = after(slopes, STAGES * pitch)
    for stage in range(STAGES):
        slope, then = after(slopes, stage * pitch), time + NODES[stage] * step
        derivative(system, None, tick, then, trial if stage else row, slope, room)
        if system.does_work:
            slope[size] += slope[size + 1]
        for i in range(width if stage + 1 == SOLUTION else size):
            trial[i] = row[i] + step * _weighted(stage + 1, after(slopes, i), pitch)
    for i in range(size):
        # The third-order estimate stands guard where the fifth's happens to pass through zero.
        guard = _GUARD * abs(_weighted(ERROR_3, after(slopes, i), pitch))
        fifth[i] = abs(_weighted(ERROR_5, after(slopes, i), pitch)) + guard
    return math.sqrt(mean_square(system, row, fifth))
