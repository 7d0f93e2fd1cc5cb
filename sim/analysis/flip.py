"""When a pendulum, released from a point of its plane, first swings over the top."""

import math

import numpy as np
from numpy.typing import NDArray

from sim.analysis.lane_runs import run_in_lanes
from sim.arrays import Floats, Ints
from sim.core.equations import LANES
from sim.core.model import Model
from sim.native.jit import inlined
from sim.native.pointers import Pointer


def may_flip(model: Model, starts: Floats) -> NDArray[np.bool_]:
    """Whether each of `starts`, shaped (…, 2), has the energy to stand either link upright."""
    if not (model.plane and model.plane.moments):
        return np.ones(starts.shape[:-1], np.bool_)
    upper, lower = model.plane.moments
    depth = upper * np.cos(starts[..., 0]) + lower * np.cos(starts[..., 1])
    # Deepest with one link upright and the other hanging, which for a counterweight is upright too.
    deepest = max(abs(lower) - upper, abs(upper) - lower)
    enough: NDArray[np.bool_] = (depth <= deepest) & (model.gravity > 0)
    return enough


def flip_times(
    model: Model,
    starts: Floats,
    seconds: float,
    tolerance: float,
    most_steps: Ints | None = None,
) -> Floats:
    """For each pair of angles, the first time that either passes ±π; inf if not within `seconds`.

    `most_steps` is as for `run_in_lanes`.
    """
    assert model.plane
    times, able = np.full(len(starts), np.inf), may_flip(model, starts)
    states, longest = model.plane.states(starts[able])[:, None], 0.25 / model.typical_rate()
    most_steps = np.array([2**62]) if most_steps is None else most_steps
    data = LANES * np.array([*model.plane.indices, states.shape[-1] // 2], np.float64)
    found = run_in_lanes(model, states, _judge, data, seconds, longest, tolerance, most_steps)
    times[able] = np.where(found > seconds, np.inf, found)
    return times


@inlined
def _beyond(start: float, change: float, early: float, late: float, s: float) -> bool:
    return abs(start + s * change + s * (1 - s) * ((1 - s) * early - s * late)) > math.pi


@inlined
def crossing(start: float, end: float, leaving: float, arriving: float) -> float:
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


def _judge(
    constants: Pointer,
    data: Pointer,
    before: Pointer,
    after: Pointer,
    clock: float,
    step: float,
    outcome: Pointer,
) -> None:
    """`data` says where the two angles are, and how much further on their rates."""
    fraction, to_rate = math.inf, int(data[2])
    for angle in (int(data[0]), int(data[1])):
        leaving, arriving = step * before[angle + to_rate], step * after[angle + to_rate]
        fraction = min(fraction, crossing(before[angle], after[angle], leaving, arriving))
    if fraction <= 1:
        outcome[0] = clock + fraction * step
