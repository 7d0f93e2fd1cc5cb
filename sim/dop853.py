"""The integrator: DOP853, with substeps chosen by error control inside each tick.

Every tick first tries one whole step, so the substeps depend on the state alone. A run can be
broken off after any substep and taken up again without changing a bit, which keeps the window
responsive when one tick costs more than a frame.

A row is a state followed by the ledger: the work done by damping and friction, then by hands.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats
from sim.equations import SCRATCH_PER_MASS
from sim.hand import HandRecords, push
from sim.native.jit import inlined, kernel
from sim.native.pointers import Pointer, after, call, pointer_to
from sim.native.trig import wrap
from sim.tableau import ERROR_3, ERROR_5, NODES, SOLUTION, STAGES, WEIGHTS
from sim.tick import TICK

LEDGER = 2
FINISHED, UNFINISHED, NON_FINITE = range(3)

PROGRESS = np.dtype(
    [("ticks", np.int64), ("span", np.float64), ("time", np.float64), ("step", np.float64)]
)
"""For each row: whole ticks done, a tick's length, time into this tick, and the next substep."""

_SMALLEST_STEP = TICK * 2.0**-44
"""A step this short is accepted whatever its error: it is crossing a jump in the force, as when
a mass passes exactly through its pivot."""


class System(NamedTuple):
    """All that the integrator knows of a model."""

    accelerate: int
    locate: int
    masses: int
    angle_count: int
    gravity: float
    damping: float
    tolerance: float
    constants: Floats
    scales: Floats
    inertias: Floats


def workspace(masses: int, width: int) -> Floats:
    return np.zeros((STAGES + 3) * width + (6 + SCRATCH_PER_MASS) * masses)


@inlined
def _slope(
    system: System,
    hands: HandRecords,
    tick: int,
    time: float,
    row: Pointer,
    slope: Pointer,
    room: Pointer,
) -> None:
    n, half = system.masses, len(system.scales) // 2
    constants = pointer_to(system.constants)
    motion, forces, scratch = room, after(room, 4 * n), after(room, 6 * n)

    hand_power = twice_kinetic = 0.0
    if len(hands) or system.damping:
        call(system.locate, (n, constants, row, motion))
        for i in range(n):
            vx, vy = motion[2 * n + i], motion[3 * n + i]
            twice_kinetic += system.inertias[i] * (vx * vx + vy * vy)
    if len(hands):
        for i in range(2 * n):
            forces[i] = 0.0
        for i in range(len(hands)):
            hand_power += push(hands[i], tick, time, n, motion, forces)

    out = after(slope, half)
    slope[2 * half] = -system.damping * twice_kinetic
    slope[2 * half + 1] = hand_power
    call(
        system.accelerate,
        (n, constants, 0.0, -system.gravity, row, len(hands), forces, out, scratch),
    )
    # The force −γmv on every mass is the generalised force −γMq̇, so it adds −γq̇ in any model.
    for i in range(half):
        slope[i] = row[half + i]
        out[i] -= system.damping * row[half + i]


@inlined
def _combine(which: int, slopes: Pointer, width: int, out: Pointer) -> None:
    """out = Σ WEIGHTS[which, s]·slope s."""
    for i in range(width):
        out[i] = WEIGHTS[which, 0] * slopes[i]
    for stage in range(1, min(which, STAGES)):
        weight = WEIGHTS[which, stage]
        if weight:
            slope = after(slopes, stage * width)
            for i in range(width):
                out[i] += weight * slope[i]


@inlined
def _error(system: System, row: Pointer, fifth: Pointer, third: Pointer, step: float) -> float:
    """Hairer's estimate of the step's error, in units of the tolerance."""
    sum_5 = sum_3 = 0.0
    for i in range(len(system.scales)):
        inverse = 1.0 / (system.scales[i] + abs(row[i]))
        sum_5 += (fifth[i] * inverse) ** 2
        sum_3 += (third[i] * inverse) ** 2
    spread = math.sqrt((sum_5 + 0.01 * sum_3) * len(system.scales) + 1e-300)
    return step * sum_5 / (spread * system.tolerance)


@kernel
def advance(
    system: System,
    hands: HandRecords,
    first_tick: int,
    rows: Floats,
    progress: NDArray[Any],
    history: Floats,
    space: Floats,
    substeps: int,
) -> int:
    """Run until `history`, shaped (tick, row, width), is full or `substeps` are spent."""
    width = rows.shape[1]
    slopes = pointer_to(space)
    trial = after(slopes, STAGES * width)
    fifth, third, room = after(trial, width), after(trial, 2 * width), after(trial, 3 * width)

    for index in range(len(rows)):
        row, at = pointer_to(rows[index]), progress[index]
        while at.ticks < len(history):
            if substeps <= 0:
                return UNFINISHED
            substeps -= 1

            # Equal steps to the end of the tick leave no sliver.
            remaining = at.span - at.time
            pieces = np.ceil(remaining / at.step)
            step = remaining / pieces
            for stage in range(STAGES + 1):
                _combine(stage, slopes, width, trial)
                for i in range(width):
                    trial[i] = row[i] + step * trial[i] if stage else row[i]
                if stage < SOLUTION:
                    time = at.time + NODES[stage] * step
                    slope = after(slopes, stage * width)
                    _slope(system, hands, first_tick + at.ticks, time, trial, slope, room)
            _combine(ERROR_5, slopes, width, fifth)
            _combine(ERROR_3, slopes, width, third)
            error = _error(system, row, fifth, third, step)

            if not math.isfinite(error):
                if step <= _SMALLEST_STEP:
                    return NON_FINITE
                at.step = 0.1 * step
                continue
            growth = 0.85 / math.sqrt(math.sqrt(math.sqrt(error + 1e-30)))
            at.step = step * min(max(growth, 0.1), 4.0)
            if error > 1 and step > _SMALLEST_STEP:
                continue
            at.step = max(at.step, _SMALLEST_STEP)

            for i in range(width):
                row[i] = wrap(trial[i]) if i < system.angle_count else trial[i]
            at.time += step
            if pieces <= 1 or at.time >= at.span:
                for i in range(width):
                    history[at.ticks, index, i] = row[i]
                at.ticks += 1
                at.time, at.step = 0.0, at.span
    return FINISHED
