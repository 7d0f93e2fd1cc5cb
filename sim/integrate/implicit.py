"""The implicit textbook methods, each as a `Stepper.attempt` whose error is 0 or infinite.

Both take the slope at a state Y that satisfies Y = y + c·f(t + c, Y), where c is the whole step or
half of it. The coordinates of Y follow from its rates V, so Newton's method has only to solve

    V − v − c·a(t + c, q + cV, V) = 0
"""

import math

import numpy as np

from sim.arrays import Floats
from sim.forcing.hand import HandRecords
from sim.integrate.derivative import LEDGER, System, derivative, room_for
from sim.native.jit import inlined
from sim.native.pointers import Pointer, after

_NUDGE = 2.0**-26
"""For the Jacobian's finite differences, relative to the size of a rate."""
_SOLVED = 1e-11
"""A relative correction this small leaves only rounding errors, since it is itself that good."""
_MOST_TRIES = 300
_LEAST_SHARE = 2.0**-12
"""Of a correction. It is halved until the residual shrinks, or a force with a corner would make
Newton's method jump to and fro."""


def workspace(system: System) -> Floats:
    width, half = len(system.scales) + LEDGER, len(system.scales) // 2
    return np.concatenate([np.zeros(2 * width + 1 + (half + 3) * half), room_for(system)])


def backward_euler(
    system: System,
    hands: HandRecords,
    tick: int,
    time: float,
    step: float,
    row: Pointer,
    trial: Pointer,
) -> None:
    """y₁ = y + h·f(t + h, y₁)."""
    _implicit_step(system, hands, tick, time, step, 1.0, row, trial)


def implicit_midpoint(
    system: System,
    hands: HandRecords,
    tick: int,
    time: float,
    step: float,
    row: Pointer,
    trial: Pointer,
) -> None:
    """y₁ = y + h·f(t + h/2, (y + y₁)/2)."""
    _implicit_step(system, hands, tick, time, step, 0.5, row, trial)


@inlined
def _implicit_step(
    system: System,
    hands: HandRecords,
    tick: int,
    time: float,
    step: float,
    node: float,
    row: Pointer,
    trial: Pointer,
) -> None:
    """The slope is taken at the fraction `node` of the step."""
    half, width = len(system.scales) // 2, len(system.scales) + LEDGER
    slope, scales = after(trial, width + 1), system.scales
    rates, correction = after(slope, width), after(slope, width + half)
    columns = after(correction, half)
    residual, room = after(columns, half * half), after(columns, (half + 1) * half)
    lapse, share, last_miss, is_solved = node * step, 1.0, math.inf, False
    for i in range(half):
        rates[i] = row[half + i]

    trial[width] = math.inf
    for _ in range(_MOST_TRIES):
        # The residual, which is the last column, and then its change with each rate.
        for j in range(half, half - 1 if is_solved else -1, -1):
            nudge = _NUDGE * (scales[half + j] + abs(rates[j])) if j < half else 0.0
            for i in range(half):
                trial[half + i] = rates[i] + nudge if i == j else rates[i]
                trial[i] = row[i] + lapse * trial[half + i]
            derivative(system, hands, tick, time + lapse, trial, slope, room)
            for i in range(half):
                found = trial[half + i] - row[half + i] - lapse * slope[half + i]
                columns[j * half + i] = (found - residual[i]) / nudge if j < half else found
        if is_solved:
            for i in range(half):
                trial[i] = row[i] + step * rates[i]
                trial[half + i] = row[half + i] + (rates[i] - row[half + i]) / node
            for i in range(2 * half, width):
                trial[i] = row[i] + step * slope[i]
            trial[width] = 0.0
            return

        miss = 0.0
        for i in range(half):
            miss += abs(residual[i]) / scales[half + i]
        if miss < last_miss or share <= _LEAST_SHARE:
            _solve(columns, half, correction)
            share, last_miss, is_solved = 1.0, miss, True
            for i in range(half):
                is_solved &= abs(correction[i]) <= _SOLVED * (scales[half + i] + abs(rates[i]))
                rates[i] -= correction[i]
        else:
            share *= 0.5
            for i in range(half):
                rates[i] += share * correction[i]


@inlined
def _solve(columns: Pointer, n: int, out: Pointer) -> None:
    """Gaussian elimination with pivoting. `columns` holds the matrix and then the right side."""
    for k in range(n):
        own, pivot = after(columns, k * n), k
        for i in range(k + 1, n):
            if abs(own[i]) > abs(own[pivot]):
                pivot = i
        for j in range(k, n + 1):
            other = after(columns, j * n)
            other[k], other[pivot] = other[pivot], other[k]
            if j > k:
                factor = other[k] / own[k]
                for i in range(k + 1, n):
                    other[i] -= factor * own[i]
    for k in range(n - 1, -1, -1):
        total = columns[n * n + k]
        for j in range(k + 1, n):
            total -= columns[j * n + k] * out[j]
        out[k] = total / columns[k * n + k]
