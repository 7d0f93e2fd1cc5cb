"""Which magnet catches a bob that is released from rest.

Around each well lies a circle whose lowest point is a barrier. A bob inside the circle with less
energy than that can never leave, so the run stops there. As in the flip map, each SIMD lane runs
one start with its own substeps.
"""

import functools
import math

import numpy as np

from sim.arrays import Floats, Ints, aligned_zeros, direction
from sim.core.equations import LANES
from sim.integrate import blocks
from sim.integrate.blocks import as_lanes, attempt
from sim.integrate.step_control import SMALLEST_STEP, System, growth, system_of
from sim.models.magnetic import Magnetic, energy_per_mass
from sim.native.jit import kernel
from sim.native.pointers import pointer_to

_STEP, _ERROR, _NEXT_STEP, _CLOCK, _ENERGY = range(4, 9)
"""After the state, what each lane keeps."""
_X, _Y, _RADIUS, _BARRIER, _MAGNET = range(5)
_CIRCLE = direction(np.linspace(0, math.tau, 180, endpoint=False))
_MARGIN = 0.02
"""Of a barrier's height, against a low point that falls between the samples."""


@functools.lru_cache(maxsize=4)
def traps_of(model: Magnetic) -> Floats:
    """A row for each well: its centre and radius as tilts, its barrier in J/kg, and the number of
    its magnet, from 1. A well that lies under no magnet has 0."""
    wells, gap, traps = model.wells, model.number("gap"), []
    for well in wells:
        others = np.sort(np.linalg.norm(wells - well, axis=1))[1:]
        farthest = 0.9 * others.min(initial=4 * model.linkage.radius)
        radii = np.geomspace(0.02, 1, 24) * farthest
        barriers = model.potential(well + radii[:, None, None] * _CIRCLE).min(axis=1)
        barrier = barriers.max() - _MARGIN * (barriers.max() - model.potential(well))
        distances = np.linalg.norm(model.magnets - well, axis=1)
        magnet = distances.argmin() + 1 if distances.min() < 1.5 * gap else 0
        circle = np.append(well, radii[barriers.argmax()]) / model.linkage.span
        traps.append([*circle, barrier / model.linkage.total_mass, magnet])
    return np.array(traps, np.float64)


def catcher_of(model: Magnetic, state: Floats) -> int | None:
    """The magnet that the bob can no longer leave, if there is one yet."""
    traps, energy = traps_of(model), model.energy(state).total / model.linkage.total_mass
    inside = np.linalg.norm(traps[:, :2] - state[:2], axis=1) < traps[:, _RADIUS]
    caught = traps[inside & (energy < traps[:, _BARRIER]), _MAGNET]
    return int(caught[0]) if len(caught) else None


def catches(
    model: Magnetic, starts: Floats, seconds: float, tolerance: float, most_steps: Ints
) -> Floats:
    """For each pair of tilts, the magnet's number plus the share of `seconds` that it took.

    One that is not caught in time gives inf. `most_steps` is as for `flip_times`.
    """
    found = np.full(len(starts), np.nan)
    _run(
        system_of(model, model.equations.block_addresses, tolerance),
        np.ascontiguousarray(starts),
        traps_of(model),
        float(seconds),
        3 / model.linkage.fastest_rate(model.gravity, 0)
        if model.gravity or model.linkage.ringing
        else 1.0,
        most_steps,
        aligned_zeros((_ENERGY + 1, LANES), np.float64),
        np.full(LANES, -1),
        blocks.workspace(model),
        found,
    )
    return found


@kernel
def _run(
    system: System,
    starts: Floats,
    traps: Floats,
    seconds: float,
    first_step: float,
    most_steps: Ints,
    lanes: Floats,
    tasks: Ints,
    trial: Floats,
    found: Floats,
) -> None:
    row, taken, steps = as_lanes(lanes), 0, 0
    while steps < most_steps[0]:
        busy = 0
        for lane in range(LANES):
            if tasks[lane] < 0 and taken < len(starts):
                tasks[lane] = taken
                lanes[0, lane], lanes[1, lane] = starts[taken, 0], starts[taken, 1]
                lanes[2, lane] = lanes[3, lane] = lanes[_CLOCK, lane] = 0.0
                lanes[_STEP, lane] = first_step
                taken += 1
            busy += tasks[lane] >= 0
        if not busy:
            return
        steps += 1
        row[_ERROR] = row[_STEP] * attempt(system, 0, 0.0, row, 4, row[_STEP], as_lanes(trial))
        row[_NEXT_STEP] = min(row[_STEP] * growth(min(row[_ERROR], 1e30)), 4 * first_step)
        row[_ENERGY] = energy_per_mass(pointer_to(system.constants), as_lanes(trial))

        for lane in range(LANES):
            step = lanes[_STEP, lane]
            lanes[_STEP, lane] = max(lanes[_NEXT_STEP, lane], SMALLEST_STEP)
            if tasks[lane] < 0 or not (lanes[_ERROR, lane] <= 1 or step <= SMALLEST_STEP):
                continue
            lanes[_CLOCK, lane] += step
            for i in range(4):
                lanes[i, lane] = trial[i, lane]
            outcome = math.inf if lanes[_CLOCK, lane] >= seconds else math.nan
            for trap in range(len(traps)):
                x, y = trial[0, lane] - traps[trap, _X], trial[1, lane] - traps[trap, _Y]
                is_low = lanes[_ENERGY, lane] < traps[trap, _BARRIER]
                if is_low and x * x + y * y < traps[trap, _RADIUS] ** 2:
                    outcome = traps[trap, _MAGNET] + min(lanes[_CLOCK, lane] / seconds, 0.999)
            if not math.isnan(outcome):
                found[tasks[lane]], tasks[lane] = outcome, -1
