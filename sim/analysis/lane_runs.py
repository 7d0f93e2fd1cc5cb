"""Runs many starts until each has an outcome, one start in each SIMD lane.

A lane has its own substeps, and takes the next start as soon as it is free. A start's outcome
therefore depends on nothing but that start. After each step, a compiled function

    judge(constants, data, before, after, clock, step, outcome)

sees one lane's states around that step, whose numbers are LANES apart, and may write `outcome[0]`.

A start may also be a few states that are to be compared. They take the same steps, in lanes side by
side.
"""

import math
from collections.abc import Callable

import numpy as np
from numba import types

from sim.arrays import Floats, Ints, aligned_zeros
from sim.core.equations import LANES
from sim.core.model import Model
from sim.integrate import blocks
from sim.integrate.blocks import as_lanes, attempt
from sim.integrate.derivative import System, system_of
from sim.integrate.step_control import SMALLEST_STEP, growth
from sim.native.jit import address_of, kernel
from sim.native.pointers import after, call, pointer_to

LOST = -1.0
"""The outcome of a start whose motion cannot be followed, as when a formula gives no number."""
_STALL_TRIES = 1000
_STEP, _ERROR, _NEXT_STEP, _TRIES, _COUNTED_FROM, _CLOCK = range(6)
_FLOATS = types.CPointer(types.float64)
_JUDGE = types.void(*[_FLOATS] * 4, types.float64, types.float64, _FLOATS)


def run_in_lanes(
    model: Model,
    starts: Floats,
    judge: Callable[..., None],
    data: Floats,
    seconds: float,
    longest_step: float,
    tolerance: float,
    most_steps: Ints,
) -> Floats:
    """The outcome for each of `starts`, shaped (start, lane, state); inf for none within `seconds`.

    The work stops after `most_steps[0]` steps, so another thread can cancel it by writing 0 there.
    Starts that were not finished give NaN.
    """
    assert model.plane
    system = system_of(model, model.equations.block_addresses, tolerance)
    found = np.full(len(starts), np.nan)
    _run(
        system,
        (address_of(judge, _JUDGE), np.ascontiguousarray(data, float).ravel()),
        np.ascontiguousarray(starts),
        (float(seconds), float(longest_step), float(model.plane.least_step)),
        most_steps,
        aligned_zeros((starts.shape[2], LANES), np.float64),
        aligned_zeros((_CLOCK + 1, LANES), np.float64),
        np.full(LANES, -1),
        blocks.workspace(system),
        found,
    )
    return found


@kernel
def _run(
    system: System,
    judge: tuple[int, Floats],
    starts: Floats,
    times: tuple[float, float, float],
    most_steps: Ints,
    states: Floats,
    control: Floats,
    tasks: Ints,
    trial: Floats,
    found: Floats,
) -> None:
    (seconds, longest_step, least_step), size, width = times, len(states), starts.shape[1]
    given = (pointer_to(system.constants), pointer_to(judge[1]))
    own, taken, steps = as_lanes(control), 0, 0
    while steps < most_steps[0]:
        busy = 0
        for first in range(0, LANES, width):
            if tasks[first] < 0 and taken < len(starts):
                for lane in range(first, first + width):
                    for i in range(size):
                        states[i, lane] = starts[taken, lane - first, i]
                    control[_STEP, lane] = 0.25 * longest_step
                control[_CLOCK, first] = control[_TRIES, first] = 0.0
                tasks[first], control[_COUNTED_FROM, first] = taken, 0.0
                taken += 1
            busy += tasks[first] >= 0
        if not busy:
            return
        steps += 1

        error = attempt(system, 0, 0.0, as_lanes(states), size, own[_STEP], as_lanes(trial))
        own[_ERROR] = own[_STEP] * math.sqrt(error)
        # `min` turns a NaN into its second argument.
        own[_NEXT_STEP] = min(own[_STEP] * growth(min(own[_ERROR], 1e30)), longest_step)
        for first in range(0, LANES, width):
            task, step, clock = tasks[first], control[_STEP, first], control[_CLOCK, first]
            worst, next_step = control[_ERROR, first], control[_NEXT_STEP, first]
            for lane in range(first + 1, first + width):
                if math.isnan(control[_ERROR, lane]) or control[_ERROR, lane] > worst:
                    worst, next_step = control[_ERROR, lane], control[_NEXT_STEP, lane]
            for lane in range(first, first + width):
                control[_STEP, lane] = max(next_step, SMALLEST_STEP)
            if task < 0:
                continue
            is_lost = step <= SMALLEST_STEP and not math.isfinite(worst)
            control[_TRIES, first] += 1
            if control[_TRIES, first] == _STALL_TRIES:
                is_lost |= clock - control[_COUNTED_FROM, first] < _STALL_TRIES * least_step
                control[_TRIES, first], control[_COUNTED_FROM, first] = 0.0, clock
            if is_lost:
                found[task], tasks[first] = LOST, -1
            if is_lost or not (worst <= 1 or step <= SMALLEST_STEP):
                continue
            around = (after(pointer_to(states), first), after(pointer_to(trial), first))
            call(judge[0], (*given, *around, clock, step, after(pointer_to(found), task)))
            control[_CLOCK, first] = clock + step
            for lane in range(first, first + width):
                for i in range(size):
                    states[i, lane] = trial[i, lane]
            if not math.isnan(found[task]):
                tasks[first] = -1
            elif clock + step >= seconds:
                found[task], tasks[first] = math.inf, -1
