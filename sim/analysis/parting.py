"""How long two neighbouring starts stay together."""

import math

import numpy as np

from sim.analysis.flip import crossing
from sim.analysis.lane_runs import run_in_lanes
from sim.arrays import Floats, Ints
from sim.core.equations import LANES
from sim.core.model import Model
from sim.native.pointers import Pointer

NUDGE, APART = 1e-3, 0.1
"""How far apart they start, and must get, in radians or other typical sizes of the coordinates."""


def neighbours(model: Model, states: Floats) -> Floats:
    """A little along both axes of the map, and unequally, so that no symmetry keeps them close."""
    assert model.plane
    moved, indices = states.copy(), model.plane.indices
    moved[..., indices] += NUDGE * np.array([0.6, 0.8]) * model.equations.scales[indices]
    return moved


def gaps(model: Model, states: Floats, others: Floats) -> Floats:
    """In the coordinate that differs most. At 1 they have parted."""
    half = states.shape[-1] // 2
    shares = np.abs(states - others)[..., :half] / (APART * model.equations.scales[:half])
    largest: Floats = shares.max(axis=-1)
    return largest


def parting_times(
    model: Model, points: Floats, seconds: float, tolerance: float, most_steps: Ints
) -> Floats:
    """For each point of the model's plane; inf if not within `seconds`."""
    assert model.plane
    states = model.plane.states(points)
    half, pairs = states.shape[1] // 2, np.stack([states, neighbours(model, states)], axis=1)
    data = np.append(half, math.pi / (APART * model.equations.scales[:half]))
    longest = 0.25 / model.typical_rate()
    found = run_in_lanes(model, pairs, _judge, data, seconds, longest, tolerance, most_steps)
    return np.where(found > seconds, np.inf, found)


def _judge(
    constants: Pointer,
    data: Pointer,
    before: Pointer,
    after: Pointer,
    clock: float,
    step: float,
    outcome: Pointer,
) -> None:
    """The neighbour is in the next lane. Each gap is scaled so that parting is passing ±π."""
    half, fraction = int(data[0]), math.inf
    for i in range(half):
        place, rate, scale = i * LANES, (half + i) * LANES, data[1 + i]
        start, end = before[place + 1] - before[place], after[place + 1] - after[place]
        leaving, arriving = before[rate + 1] - before[rate], after[rate + 1] - after[rate]
        own = crossing(scale * start, scale * end, scale * step * leaving, scale * step * arriving)
        fraction = min(fraction, own)
    if fraction <= 1:
        outcome[0] = clock + fraction * step
