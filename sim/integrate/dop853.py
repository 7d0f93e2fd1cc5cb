"""One step of DOP853, an eighth-order Runge–Kutta method, for a single row."""

import math

import numpy as np

from sim.arrays import Floats
from sim.forcing.hand import HandRecords
from sim.integrate.derivative import LEDGER, System, derivative, room_for
from sim.integrate.step_control import mean_square
from sim.integrate.tableau import ERROR_3, ERROR_5, NODES, SOLUTION, STAGES, WEIGHTS
from sim.native.jit import inlined
from sim.native.pointers import Pointer, after


def workspace(system: System) -> Floats:
    width = len(system.scales) + LEDGER
    return np.concatenate([np.zeros((STAGES + 3) * width + 1), room_for(system)])


def attempt(
    system: System,
    hands: HandRecords,
    tick: int,
    time: float,
    step: float,
    row: Pointer,
    trial: Pointer,
) -> None:
    """As `Stepper.attempt`."""
    width = len(system.scales) + LEDGER
    fifth, third = after(trial, width + 1), after(trial, 2 * width + 1)
    slopes = after(third, width)
    room = after(slopes, STAGES * width)
    for stage in range(STAGES + 1):
        _combine(stage, slopes, width, trial)
        for i in range(width):
            trial[i] = row[i] + step * trial[i] if stage else row[i]
        if stage < SOLUTION:
            slope = after(slopes, stage * width)
            derivative(system, hands, tick, time + NODES[stage] * step, trial, slope, room)
    _combine(ERROR_5, slopes, width, fifth)
    _combine(ERROR_3, slopes, width, third)
    # Hairer's estimate, which extrapolates from the two embedded methods to order 8.
    order_5, order_3 = mean_square(system, row, fifth), mean_square(system, row, third)
    # That holds only for smooth forces: it would hide the error where a contact begins.
    both = order_5 + (0.0 if system.has_corners else 0.01) * order_3 + 1e-300
    # Dividing by an overflow would give the wildest step no error at all.
    trial[width] = step * order_5 / math.sqrt(both) if math.isfinite(both) else math.inf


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
