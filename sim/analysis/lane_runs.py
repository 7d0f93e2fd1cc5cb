"""Runs many starts until each has an outcome, one start in each SIMD lane.

A lane has its own substeps, and takes the next start as soon as it is free. A start's outcome
therefore depends on nothing but that start. After each step, a compiled function

    judge(constants, data, before, after, clock, step, outcome)

sees one lane's states around that step, whose numbers are LANES apart, and may write `outcome[0]`.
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

_STEP, _ERROR, _NEXT_STEP, _CLOCK = range(4)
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
    """The outcome for each state in `starts`, or inf if there is none within `seconds`.

    The work stops after `most_steps[0]` steps, so another thread can cancel it by writing 0 there.
    Starts that were not finished give NaN.
    """
    system = system_of(model, model.equations.block_addresses, tolerance)
    found = np.full(len(starts), np.nan)
    _run(
        system,
        (address_of(judge, _JUDGE), np.ascontiguousarray(data, float).ravel()),
        np.ascontiguousarray(starts),
        (float(seconds), float(longest_step)),
        most_steps,
        aligned_zeros((starts.shape[1], LANES), np.float64),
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
    times: tuple[float, float],
    most_steps: Ints,
    states: Floats,
    control: Floats,
    tasks: Ints,
    trial: Floats,
    found: Floats,
) -> None:
    (seconds, longest_step), size = times, len(states)
    given = (pointer_to(system.constants), pointer_to(judge[1]))
    own, taken, steps = as_lanes(control), 0, 0
    while steps < most_steps[0]:
        busy = 0
        for lane in range(LANES):
            if tasks[lane] < 0 and taken < len(starts):
                for i in range(size):
                    states[i, lane] = starts[taken, i]
                tasks[lane], control[_CLOCK, lane] = taken, 0.0
                control[_STEP, lane] = 0.25 * longest_step
                taken += 1
            busy += tasks[lane] >= 0
        if not busy:
            return
        steps += 1

        error = attempt(system, 0, 0.0, as_lanes(states), size, own[_STEP], as_lanes(trial))
        own[_ERROR] = own[_STEP] * error
        # `min` turns a NaN into its second argument.
        own[_NEXT_STEP] = min(own[_STEP] * growth(min(own[_ERROR], 1e30)), longest_step)
        for lane in range(LANES):
            task, step, clock = tasks[lane], control[_STEP, lane], control[_CLOCK, lane]
            control[_STEP, lane] = max(control[_NEXT_STEP, lane], SMALLEST_STEP)
            if task < 0 or not (control[_ERROR, lane] <= 1 or step <= SMALLEST_STEP):
                continue
            around = (after(pointer_to(states), lane), after(pointer_to(trial), lane))
            call(judge[0], (*given, *around, clock, step, after(pointer_to(found), task)))
            control[_CLOCK, lane] = clock + step
            for i in range(size):
                states[i, lane] = trial[i, lane]
            if not math.isnan(found[task]):
                tasks[lane] = -1
            elif clock + step >= seconds:
                found[task], tasks[lane] = math.inf, -1
