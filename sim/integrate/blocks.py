"""One Runge–Kutta step for a block of states at once, each in its own SIMD lane.

Blocks are shaped (block, variable, lane). If the energy can change, one more variable after the
state holds all the work done on it, as seen from the pivot.
"""

from typing import Protocol

import numpy as np

from sim.arrays import Floats, Ints, aligned_empty, aligned_zeros
from sim.core.equations import BLOCK, LANES
from sim.integrate.derivative import LEDGER, System, accelerations, room_for
from sim.integrate.stage_sums import stage_sums
from sim.integrate.step_control import mean_square
from sim.integrate.tableau import ERROR_3, ERROR_5, SOLUTION, STAGES, WEIGHTS
from sim.native.jit import inlined, kernel
from sim.native.lanes import lanes_reader
from sim.native.pointers import Pointer, after

as_lanes = lanes_reader(BLOCK)


def packed(rows: Floats, width: int) -> Floats:
    """Rows as blocks of `width` variables. The last row fills any spare lanes."""
    whole, extra = divmod(len(rows), LANES)
    blocks = aligned_zeros((whole + bool(extra), width, LANES), np.float64)
    size = rows.shape[1]
    blocks[:whole, :size] = rows[: whole * LANES].reshape(whole, LANES, size).swapaxes(1, 2)
    if extra:
        blocks[whole, :size] = rows[np.minimum(whole * LANES + np.arange(LANES), len(rows) - 1)].T
    return blocks


def picked(blocks: Floats, places: Ints) -> Floats:
    """New blocks, of the states at these places. The last fills any spare lanes."""
    chosen = aligned_empty((-(-len(places) // LANES), *blocks.shape[1:]), np.float64)
    _pick(blocks, places, chosen)
    return chosen


@kernel
def _pick(blocks: Floats, places: Ints, chosen: Floats) -> None:
    for lane in range(len(chosen) * LANES):
        place = places[min(lane, len(places) - 1)]
        for i in range(blocks.shape[1]):
            chosen[lane // LANES, i, lane % LANES] = blocks[place // LANES, i, place % LANES]


def unpacked(blocks: Floats, count: int) -> Floats:
    return blocks.swapaxes(1, 2).reshape(-1, blocks.shape[1])[:count]


def workspace(system: System) -> Floats:
    """Room for an `Attempt`, which leaves its result in the first rows."""
    room, size = room_for(system), len(system.scales)
    rows = 2 * (size + 1) + STAGES * (size // 2 + LEDGER)
    space = aligned_zeros((rows + len(room), LANES), np.float64)
    space[rows:] = room[:, None]
    return space


class Attempt(Protocol):
    def __call__(
        self,
        system: System,
        tick: int,
        time: float,
        row: Pointer,
        width: int,
        step: float,
        trial: Pointer,
    ) -> float:
        """Write `row`, which stands `time` after `tick`, one `step` later to `trial`.

        Returns the square of the estimated error, in tolerances for each second.
        """


def attempt_by(weights: Floats, errors: Floats) -> Attempt:
    """`weights` has a row for each stage, and one for the step. The error is the sum of the sizes
    of the rows `errors`."""
    stages, nodes, sums = len(weights) - 1, weights.sum(axis=1), stage_sums(weights, errors)
    solution = weights[-1].copy()

    @inlined
    def attempt(
        system: System,
        tick: int,
        time: float,
        row: Pointer,
        width: int,
        step: float,
        trial: Pointer,
    ) -> float:
        size, half = len(system.scales), len(system.scales) // 2
        pitch, error, slopes = half + LEDGER, after(trial, size + 1), after(trial, 2 * size + 2)
        room, own_step = after(slopes, STAGES * pitch), after(trial, 2 * size + 1)
        own_step[0], work = step, 0.0
        for stage in range(stages):
            slope, then = after(slopes, stage * pitch), time + nodes[stage] * step
            accelerations(system, None, tick, then, trial if stage else row, slope, room)
            sums(stage + 1, row, own_step, slopes, half, pitch, trial)
        if width > size:
            for stage in range(stages):
                powers = after(slopes, stage * pitch + half)
                work += solution[stage] * (powers[0] + powers[1])
            trial[size] = row[size] + step * work
        sums(stages + 1, row, own_step, slopes, half, pitch, error)
        return mean_square(system, row, error)

    return attempt


# DOP853's usual extrapolation to order 8 is too hopeful at long steps, so the error is that of
# order 5. The estimate of order 3 stands guard where that happens to pass through zero.
attempt = attempt_by(WEIGHTS[: SOLUTION + 1], np.array([WEIGHTS[ERROR_5], 0.01 * WEIGHTS[ERROR_3]]))
