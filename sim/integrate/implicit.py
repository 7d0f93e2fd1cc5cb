"""The implicit textbook methods, each as a `Stepper.attempt` whose error is 0 or infinite.

Both take the slope at a state Y that satisfies Y = y + c·f(t + c, Y), where c is the whole step or
half of it. The coordinates of Y follow from its rates V, so Newton's method has only to solve

    V − v − c·a(t + c, q + cV, V) = 0

If it fails from V = v, a smaller c is solved first, and each solution is the guess for a larger c.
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
_SOLVED = 1e-10
"""A relative correction this small leaves only rounding errors, being right to several digits."""
_NEARLY = 1e-6
"""A correction this small is never halved: a stiff force's residual may by then be all rounding."""
_MOST_SEARCHES, _MOST_CORRECTIONS = 40, 30
_LEAST_SHARE = 2.0**-24
"""Of a correction. It is halved until the residual shrinks, or a force with a corner would make
Newton's method jump to and fro."""


def workspace(system: System) -> Floats:
    width, half = len(system.scales) + LEDGER, len(system.scales) // 2
    return np.concatenate([np.zeros(2 * width + 1 + (half + 4) * half), room_for(system)])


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
    slope = after(trial, width + 1)
    rates, known = after(slope, width), after(slope, width + half)
    for i in range(half):
        known[i] = row[half + i]

    trial[width], reached, stretch = math.inf, 0.0, 1.0
    for _ in range(_MOST_SEARCHES):
        goal = min(reached + stretch, 1.0)
        for i in range(half):
            rates[i] = known[i]
        lapse, space = goal * node * step, after(known, half)
        if not _newton(system, hands, tick, time, lapse, row, trial, slope, rates, space):
            stretch = (goal - reached) / 4
        elif goal < 1:
            reached, stretch = goal, 2 * stretch
            for i in range(half):
                known[i] = rates[i]
        else:
            for i in range(half):
                trial[i] = row[i] + step * rates[i]
                trial[half + i] = row[half + i] + (rates[i] - row[half + i]) / node
            for i in range(2 * half, width):
                trial[i] = row[i] + step * slope[i]
            trial[width] = 0.0
            return


@inlined
def _newton(
    system: System,
    hands: HandRecords,
    tick: int,
    time: float,
    lapse: float,
    row: Pointer,
    state: Pointer,
    slope: Pointer,
    rates: Pointer,
    space: Pointer,
) -> bool:
    """Improve the guess `rates` for c = `lapse`. If they are solved, `slope` is theirs."""
    half, scales = len(system.scales) // 2, system.scales
    correction, columns = space, after(space, half)
    residual, room = after(columns, half * half), after(columns, (half + 1) * half)
    share, last_miss, is_solved, corrections = 1.0, math.inf, False, 0
    while corrections < _MOST_CORRECTIONS and share > _LEAST_SHARE:
        # The residual, which is the last column, and if that has shrunk, its change with each rate.
        miss = 0.0
        for j in range(half, -1, -1):
            nudge = _NUDGE * (scales[half + j] + abs(rates[j])) if j < half else 0.0
            for i in range(half):
                state[half + i] = rates[i] + nudge if i == j else rates[i]
                state[i] = row[i] + lapse * state[half + i]
            derivative(system, hands, tick, time + lapse, state, slope, room)
            if is_solved:
                return True
            for i in range(half):
                found = state[half + i] - row[half + i] - lapse * slope[half + i]
                columns[j * half + i] = (found - residual[i]) / nudge if j < half else found
                miss += abs(found) / scales[half + i] if j == half else 0.0
            if not miss < last_miss:
                break

        if miss < last_miss:
            _solve(columns, half, correction)
            size = 0.0
            for i in range(half):
                size += abs(correction[i]) / (scales[half + i] + abs(rates[i])) / half
                rates[i] -= correction[i]
            share, is_solved, corrections = 1.0, size <= _SOLVED, corrections + 1
            last_miss = math.inf if size <= _NEARLY else miss
        else:
            share *= 0.5
            for i in range(half):
                rates[i] += share * correction[i]
    return False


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
