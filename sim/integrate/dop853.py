"""The integrator for single pendulums: DOP853, with error control inside each tick.

Every tick first tries one whole step, so the substeps depend on the state alone. A run can be
broken off after any substep and taken up again without changing a bit, which keeps the window
responsive when one tick costs more than a frame.

A row is a state followed by the ledger: the work done by damping and friction, by hands, and by
the pivot. The last is reckoned so that the three add up to the change in the energy seen from the
pivot, which needs no accelerations of the masses.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Ints
from sim.core.equations import SCRATCH_PER_MASS
from sim.forcing.hand import HandRecords, push
from sim.forcing.mount import longest_step, pivot_at
from sim.integrate.step_control import (
    FINISHED,
    REJECTED,
    TOO_FAST,
    UNFINISHED,
    System,
    judge,
    mean_square,
    next_step,
)
from sim.integrate.tableau import ERROR_3, ERROR_5, NODES, SOLUTION, STAGES, WEIGHTS
from sim.native.jit import inlined, kernel
from sim.native.pointers import Pointer, after, call, pointer_to
from sim.native.trig import wrap

LEDGER = 3
DAMPING_WORK, HAND_WORK, PIVOT_WORK = range(-LEDGER, 0)


def workspace(masses: int, width: int) -> Floats:
    return np.zeros((STAGES + 3) * width + (6 + SCRATCH_PER_MASS) * masses + 2)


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
    motion, forces, gravity = room, after(room, 4 * n), after(room, 6 * n)
    damping, is_shaken = system.damping, len(system.mount) > 0
    x = y = vx = vy = ax = ay = 0.0
    if is_shaken:
        x, y, vx, vy, ax, ay = pivot_at(pointer_to(system.mount), tick, time)
    gravity[0], gravity[1] = -ax - damping * vx, -system.gravity - ay - damping * vy

    twice_kinetic = momentum_x = momentum_y = hand_x = hand_y = hand_power = 0.0
    if len(hands) or damping or is_shaken:
        call(system.locate, (n, constants, row, motion))
        for i in range(n):
            own_x, own_y = motion[2 * n + i], motion[3 * n + i]
            twice_kinetic += system.inertial_masses[i] * (own_x * own_x + own_y * own_y)
            momentum_x += system.gravitational_masses[i] * own_x
            momentum_y += system.gravitational_masses[i] * own_y
    if len(hands):
        for i in range(2 * n):
            forces[i] = 0.0
        for i in range(len(hands)):
            force_x, force_y, power = push(hands[i], tick, time, (x, y, vx, vy), n, motion, forces)
            hand_x, hand_y, hand_power = hand_x + force_x, hand_y + force_y, hand_power + power

    # The power of damping and of hands in the room's frame exceeds that seen from the pivot by F·V.
    drag = -damping * (
        vx * (momentum_x + system.total_mass * vx) + vy * (momentum_y + system.total_mass * vy)
    )
    carry = hand_x * vx + hand_y * vy
    slope[2 * half] = drag - damping * (twice_kinetic + vx * momentum_x + vy * momentum_y)
    slope[2 * half + 1] = hand_power + carry
    slope[2 * half + 2] = -(ax * momentum_x + ay * momentum_y) - drag - carry

    out, scratch = after(slope, half), after(gravity, 2)
    call(system.accelerate, (n, constants, gravity, row, len(hands), forces, out, scratch))
    # The force −γmv on every mass is the generalised force −γMq̇, so it adds −γq̇ in any model.
    for i in range(half):
        slope[i] = row[half + i]
        out[i] -= damping * row[half + i]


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


@kernel
def advance(
    system: System,
    hands: HandRecords,
    first_ticks: Ints,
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

    # The ledger has no error control, and a drive may show in nothing else.
    longest = longest_step(pointer_to(system.mount)) if len(system.mount) else math.inf

    for index in range(len(rows)):
        row, at = pointer_to(rows[index]), progress[index]
        while at.spans < len(history):
            if substeps <= 0:
                return UNFINISHED
            substeps -= 1

            step = next_step(at)
            for stage in range(STAGES + 1):
                _combine(stage, slopes, width, trial)
                for i in range(width):
                    trial[i] = row[i] + step * trial[i] if stage else row[i]
                if stage < SOLUTION:
                    time = at.time + NODES[stage] * step
                    slope = after(slopes, stage * width)
                    _slope(system, hands, first_ticks[index] + at.spans, time, trial, slope, room)
            _combine(ERROR_5, slopes, width, fifth)
            _combine(ERROR_3, slopes, width, third)
            # Hairer's estimate, which extrapolates from the two embedded methods to order 8.
            order_5, order_3 = mean_square(system, row, fifth), mean_square(system, row, third)
            both = order_5 + 0.01 * order_3 + 1e-300
            # Dividing by an overflow would give the wildest step no error at all.
            error = step * order_5 / math.sqrt(both) if math.isfinite(both) else math.inf
            if error <= 1 and step > longest:
                error = (step / longest) ** 8

            verdict = judge(at, step, error)
            if verdict == TOO_FAST:
                return TOO_FAST
            if verdict == REJECTED:
                continue

            for i in range(width):
                row[i] = wrap(trial[i]) if i < system.angle_count else trial[i]
            if verdict == FINISHED:
                for i in range(width):
                    history[at.spans - 1, index, i] = row[i]
    return FINISHED
