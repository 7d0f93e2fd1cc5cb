"""One DOP853 step for a block of states at once, each in its own SIMD lane.

Blocks are shaped (block, variable, lane). If the model dissipates or its pivot moves, one more
variable after the state holds the work done on it, as seen from the pivot.
"""

import math

import numpy as np

from sim.arrays import Floats, aligned_zeros
from sim.core.equations import BLOCK, LANES, SCRATCH_PER_MASS
from sim.core.model import Model
from sim.forcing.mount import pivot_at
from sim.integrate.step_control import System, mean_square
from sim.integrate.tableau import ERROR_3, ERROR_5, NODES, SOLUTION, STAGES, WEIGHTS
from sim.native.jit import inlined
from sim.native.lanes import lanes_reader, weighted_sum
from sim.native.pointers import Pointer, after, call, pointer_to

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


def workspace(model: Model) -> Floats:
    """Room for `attempt`, which leaves its result in the first rows."""
    equations = model.equations
    rows = (STAGES + 2) * (len(equations.scales) + 1) + (4 + SCRATCH_PER_MASS) * equations.count
    return aligned_zeros((rows + 2, LANES), np.float64)


@inlined
def _slope(
    system: System, tick: int, time: float, row: Pointer, slope: Pointer, gravity: Pointer
) -> None:
    n, half = system.masses, len(system.scales) // 2
    constants, out, room = pointer_to(system.constants), after(slope, half), after(gravity, 2)
    is_shaken = len(system.mount) > 0
    if is_shaken:
        _, _, vx, vy, ax, ay = pivot_at(pointer_to(system.mount), tick, time)
        gravity[0] = -ax - system.damping * vx
        gravity[1] = -system.gravity - ay - system.damping * vy
    slope[2 * half] = 0.0
    # Nothing pushes a crowd, so `constants` stands in for the unread forces.
    call(system.accelerate, (n, constants, gravity, row, 0, constants, out, room))
    for i in range(half):
        slope[i] = row[half + i]
    if system.damping or is_shaken:
        for i in range(half):
            out[i] -= system.damping * row[half + i]
        call(system.locate, (n, constants, row, room))
        for i in range(n):
            vx, vy = room[2 * n + i], room[3 * n + i]
            slope[2 * half] -= system.damping * system.inertial_masses[i] * (vx * vx + vy * vy)
            if is_shaken:
                shaking = gravity[0] * vx + (gravity[1] + system.gravity) * vy
                slope[2 * half] += system.gravitational_masses[i] * shaking


@inlined
def attempt(
    system: System, tick: int, time: float, row: Pointer, width: int, step: float, trial: Pointer
) -> float:
    """Write `row`, which stands `time` after `tick`, one `step` later to `trial`, a `workspace`.

    Returns the error of the embedded fifth-order method, in tolerances for each second. The usual
    extrapolation to order 8 is too hopeful at steps as long as a crowd's.
    """
    pitch = len(system.scales) + 1
    fifth, slopes = after(trial, pitch), after(trial, 2 * pitch)
    room = after(slopes, STAGES * pitch)
    room[0], room[1] = 0.0, -system.gravity
    for stage in range(STAGES):
        then = time + NODES[stage] * step
        _slope(system, tick, then, trial if stage else row, after(slopes, stage * pitch), room)
        for i in range(width if stage + 1 == SOLUTION else pitch - 1):
            trial[i] = row[i] + step * _weighted(stage + 1, after(slopes, i), pitch)
    for i in range(pitch - 1):
        # The third-order estimate stands guard where the fifth's happens to pass through zero.
        guard = _GUARD * abs(_weighted(ERROR_3, after(slopes, i), pitch))
        fifth[i] = abs(_weighted(ERROR_5, after(slopes, i), pitch)) + guard
    return math.sqrt(mean_square(system, row, fifth))
