"""When a two-link chain, released from rest, first swings a link over the top.

Each SIMD lane runs one start with its own substeps, and takes the next start as soon as it flips.
A start's result therefore depends on nothing but that start.
"""

import math

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Ints, aligned_zeros
from sim.core.equations import LANES
from sim.core.model import Model
from sim.integrate import blocks
from sim.integrate.blocks import as_lanes, attempt
from sim.integrate.step_control import SMALLEST_STEP, System, growth, system_of
from sim.native.jit import inlined, kernel

_STEP, _ERROR, _NEXT_STEP, _CLOCK = range(4, 8)
"""After the state, what each lane keeps."""


def may_flip(model: Model, starts: Floats) -> NDArray[np.bool_]:
    """Whether each of `starts`, shaped (…, 2), has the energy to stand either link upright."""
    upper, lower = model.linkage.loads * model.linkage.lengths
    depth = upper * np.cos(starts[..., 0]) + lower * np.cos(starts[..., 1])
    enough: NDArray[np.bool_] = (depth <= abs(upper - lower)) & (model.gravity > 0)
    return enough


def flip_times(
    model: Model, starts: Floats, seconds: float, tolerance: float, most_steps: Ints | None = None
) -> Floats:
    """For each pair of angles, the first time that either passes ±π; inf if not within `seconds`.

    The work stops after `most_steps[0]` steps, so another thread can cancel it by writing 0 there.
    Starts that were not finished give NaN.
    """
    times = np.full(len(starts), np.inf)
    able = may_flip(model, starts)
    found = np.full(np.count_nonzero(able), np.nan)
    _run(
        system_of(model, model.equations.block_addresses, tolerance),
        np.ascontiguousarray(starts[able]),
        float(seconds),
        0.25 / model.typical_rate(),
        np.array([2**62]) if most_steps is None else most_steps,
        aligned_zeros((_CLOCK + 1, LANES), np.float64),
        np.full(LANES, -1),
        blocks.workspace(model),
        found,
    )
    times[able] = found
    return times


@inlined
def _beyond(start: float, change: float, early: float, late: float, s: float) -> bool:
    return abs(start + s * change + s * (1 - s) * ((1 - s) * early - s * late)) > math.pi


@inlined
def _crossing(start: float, end: float, leaving: float, arriving: float) -> float:
    """The fraction of a step at which its cubic first passes ±π, if only for a moment; else inf."""
    change = end - start
    early, late = leaving - change, arriving - change
    if max(abs(start), abs(end)) + 0.25 * max(abs(early), abs(late)) <= math.pi:
        return math.inf
    for sample in range(1, 33):
        if _beyond(start, change, early, late, sample / 32):
            low, high = (sample - 1) / 32, sample / 32
            for _ in range(46):
                middle = 0.5 * (low + high)
                if _beyond(start, change, early, late, middle):
                    high = middle
                else:
                    low = middle
            return high
    return 1.0 if abs(end) > math.pi else math.inf


@kernel
def _run(
    system: System,
    starts: Floats,
    seconds: float,
    longest_step: float,
    most_steps: Ints,
    lanes: Floats,
    tasks: Ints,
    trial: Floats,
    times: Floats,
) -> None:
    row, taken, steps = as_lanes(lanes), 0, 0
    while steps < most_steps[0]:
        busy = 0
        for lane in range(LANES):
            if tasks[lane] < 0 and taken < len(starts):
                tasks[lane] = taken
                lanes[0, lane], lanes[1, lane] = starts[taken, 0], starts[taken, 1]
                lanes[2, lane] = lanes[3, lane] = lanes[_CLOCK, lane] = 0.0
                lanes[_STEP, lane] = 0.25 * longest_step
                taken += 1
            busy += tasks[lane] >= 0
        if not busy:
            return
        steps += 1

        row[_ERROR] = row[_STEP] * attempt(system, 0, 0.0, row, 4, row[_STEP], as_lanes(trial))
        # `min` turns a NaN into its second argument.
        row[_NEXT_STEP] = min(row[_STEP] * growth(min(row[_ERROR], 1e30)), longest_step)
        for lane in range(LANES):
            step = lanes[_STEP, lane]
            lanes[_STEP, lane] = max(lanes[_NEXT_STEP, lane], SMALLEST_STEP)
            if tasks[lane] < 0 or not (lanes[_ERROR, lane] <= 1 or step <= SMALLEST_STEP):
                continue
            fraction = math.inf
            for link in range(2):
                leaving, arriving = step * lanes[2 + link, lane], step * trial[2 + link, lane]
                fraction = min(
                    fraction, _crossing(lanes[link, lane], trial[link, lane], leaving, arriving)
                )
            flip = lanes[_CLOCK, lane] + fraction * step
            lanes[_CLOCK, lane] += step
            for i in range(4):
                lanes[i, lane] = trial[i, lane]
            if flip <= seconds or lanes[_CLOCK, lane] >= seconds:
                times[tasks[lane]] = flip if flip <= seconds else math.inf
                tasks[lane] = -1
