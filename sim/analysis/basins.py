"""Which magnet catches a bob that is released from rest.

Around each well lies a circle whose lowest point is a barrier. A bob inside the circle with less
energy than that can never leave, so the run stops there.
"""

import functools
import math

import numpy as np

from sim.analysis.lane_runs import run_in_lanes
from sim.arrays import Floats, Ints, direction
from sim.core.equations import LANES
from sim.models.magnetic import Magnetic, energy_per_mass
from sim.native import pointers
from sim.native.pointers import Pointer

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
        circle = np.append(well, radii[barriers.argmax()]) / model.span
        traps.append([*circle, barrier / model.masses.total, magnet])
    return np.array(traps, np.float64)


def catcher_of(model: Magnetic, state: Floats) -> int | None:
    """The magnet that the bob can no longer leave, if there is one yet."""
    traps, energy = traps_of(model), model.energy(state).total / model.masses.total
    inside = np.linalg.norm(traps[:, :2] - state[:2], axis=1) < traps[:, _RADIUS]
    caught = traps[inside & (energy < traps[:, _BARRIER]), _MAGNET]
    return int(caught[0]) if len(caught) else None


def catches(
    model: Magnetic, starts: Floats, seconds: float, tolerance: float, most_steps: Ints
) -> Floats:
    """For each pair of tilts, the magnet's number plus the share of `seconds` that it took.

    One that is not caught in time gives inf. `most_steps` is as for `run_in_lanes`.
    """
    traps, rate = traps_of(model), model.linkage.fastest_rate(model.gravity, 0)
    data, states = np.append([seconds, len(traps)], traps), np.hstack([starts, 0 * starts])
    longest = 12 / rate if rate else 4.0
    return run_in_lanes(
        model, states[:, None], _judge, data, seconds, longest, tolerance, most_steps
    )


def _judge(
    constants: Pointer,
    data: Pointer,
    before: Pointer,
    after: Pointer,
    clock: float,
    step: float,
    outcome: Pointer,
) -> None:
    state = (after[0], after[LANES], after[2 * LANES], after[3 * LANES])
    for number in range(int(data[1])):
        trap = pointers.after(data, 2 + number * (_MAGNET + 1))
        x, y = state[0] - trap[_X], state[1] - trap[_Y]
        is_inside = x * x + y * y < trap[_RADIUS] ** 2
        if is_inside and energy_per_mass(constants, state) < trap[_BARRIER]:
            outcome[0] = trap[_MAGNET] + min((clock + step) / data[0], 0.999)
