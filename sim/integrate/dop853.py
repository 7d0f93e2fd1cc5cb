"""One step of DOP853, an eighth-order Runge–Kutta method, for a single row.

The workspace holds the trial, the start, two errors and the slopes. Each is padded to a whole
number of vectors, so that a stage is formed in registers, in one pass over memory.
"""

import math
from collections.abc import Callable

import numpy as np

from sim.arrays import Floats, aligned_zeros
from sim.forcing.hand import HandRecords
from sim.integrate.derivative import LEDGER, System, derivative, room_for
from sim.integrate.tableau import ERROR_5, NODES, SOLUTION, STAGES, WEIGHTS
from sim.native.jit import inlined
from sim.native.pointers import Pointer, after
from sim.native.vectors import put, vector_reader

_NARROW, _WIDE = 8, 32
"""The two lengths of vector. Rows that fill a wide one use those."""
_TERM_COUNTS = np.count_nonzero(WEIGHTS, axis=1)
_TERMS = np.argsort(WEIGHTS == 0, axis=1, kind="stable")
"""For each row of WEIGHTS, the slopes that count in it come first."""


def _pitch_for(width: int) -> int:
    """One more cache line holds the error, and keeps long rows out of each other's cache sets."""
    vector = _WIDE if width >= _WIDE else _NARROW
    return ((width + vector - 1) & -vector) + 8


_pitch = inlined(_pitch_for)


def workspace(system: System) -> Floats:
    room, rows = room_for(system), (STAGES + 4) * _pitch_for(len(system.scales) + LEDGER)
    space = aligned_zeros((rows + len(room),), np.float64)
    space[rows:] = room
    return space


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
    size = len(system.scales)
    width, pitch = size + LEDGER, _pitch(size + LEDGER)
    fifth, third, start = after(trial, pitch), after(trial, 2 * pitch), after(trial, 3 * pitch)
    slopes, room = after(start, pitch), after(start, (STAGES + 1) * pitch)
    for i in range(width):
        start[i] = row[i]
    for which in range(len(WEIGHTS)):
        out = after(trial, max(which - SOLUTION, 0) * pitch)
        if which and width >= _WIDE:
            _combine_wide(which, start, step, slopes, width, out)
        elif which:
            _combine_narrow(which, start, step, slopes, width, out)
        if which < SOLUTION:
            slope, then = after(slopes, which * pitch), time + NODES[which] * step
            derivative(system, hands, tick, then, trial if which else start, slope, room)

    # Each error in tolerances of its own size. Apart from the sums, the divisions vectorise.
    for i in range(size):
        scale = system.scales[i] + abs(row[i])
        fifth[i] /= scale
        third[i] /= scale
    order_5 = order_3 = 0.0
    for i in range(size):
        order_5 += fifth[i] * fifth[i]
        order_3 += third[i] * third[i]
    share = 1 / (size * system.tolerance**2)
    order_5, order_3 = order_5 * share, order_3 * share
    # Hairer's estimate, which extrapolates from the two embedded methods to order 8.
    # That holds only for smooth forces: it would hide the error where a contact begins.
    both = order_5 + (0.0 if system.has_corners else 0.01) * order_3 + 1e-300
    # Dividing by an overflow would give the wildest step no error at all.
    trial[width] = step * order_5 / math.sqrt(both) if math.isfinite(both) else math.inf


def _combiner(length: int) -> Callable[[int, Pointer, float, Pointer, int, Pointer], None]:
    vector = vector_reader(length)

    @inlined
    def combine(
        which: int, start: Pointer, step: float, slopes: Pointer, width: int, out: Pointer
    ) -> None:
        """out = start + step·Σ WEIGHTS[which, s]·slope s, or for an error just the sum."""
        pitch = _pitch(width)
        for i in range(0, width, length):
            total = WEIGHTS[which, 0] * vector(slopes, i)
            for term in range(1, _TERM_COUNTS[which]):
                stage = _TERMS[which, term]
                total += WEIGHTS[which, stage] * vector(slopes, stage * pitch + i)
            put(out, i, vector(start, i) + step * total if which < ERROR_5 else total)

    return combine


_combine_narrow, _combine_wide = _combiner(_NARROW), _combiner(_WIDE)
