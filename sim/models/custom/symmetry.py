"""What leaves a mechanism's equations as they are: a whole turn, or a lapse of time.

Terms that cancel are not seen in the formulas, so the accelerations are compared at trial states.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from sim.arrays import Floats
from sim.formula.graph import evaluated, in_order

if TYPE_CHECKING:
    from sim.models.custom.model import Custom

_TRIALS = 12
_MOST_CYCLES = 24
"""Half cycles of the slowest sine of t that are tried as the period."""


def repeats_after(model: "Custom", indices: list[int], shifts: Floats) -> list[bool]:
    """For each of `shifts`, whether adding it at its index of the state changes no acceleration."""
    start, random = model.start(), np.random.default_rng(0)
    half, count = len(start) // 2, len(model.coordinates)
    states = np.tile(start, (len(indices) + 1, _TRIALS, 1))
    offsets = random.uniform(-1, 1, (2, _TRIALS, count)) * model.sizes
    states[..., :count] += offsets[0] * np.geomspace(1e-3, 2, _TRIALS)[:, None]
    states[..., half : half + count] += offsets[1] * model.typical_rate()
    states[..., count:half] += np.geomspace(0.013, 1234.5, _TRIALS)[
        random.permutation(_TRIALS), None
    ]
    states[np.arange(len(indices)) + 1, :, indices] += shifts[:, None]
    found = model.values_of(model.mechanism.dynamics.accelerations, states)
    with np.errstate(all="ignore"):
        sizes = np.abs(found[0]) + model.sizes * model.typical_rate() ** 2
        same = (np.abs(found[1:] - found[0]) <= 1e-7 * sizes) | ~np.isfinite(found[0])
    return list(same.all(axis=(1, 2)).tolist())


def forcing_frequency(model: "Custom") -> float:
    """In Hz, of equations that change with t and then repeat; 0 if that cannot be told."""
    mechanism = model.mechanism
    time, at = mechanism.scope.time, model.start()
    roots = in_order(mechanism.dynamics.accelerations, time.symbols)
    phases = [node.arguments[0] for node in roots if node.operation in ("sin", "cos")]
    given = model.symbols(at) | {time: np.array([0.0, 1.0])}
    values = evaluated(phases, given)
    with np.errstate(all="ignore"):
        rates = [abs(float(np.diff(values[phase])[0])) for phase in phases]
    if not (rates := [rate for rate in rates if 1e-6 < rate < 1e5]):
        return 0.0
    periods = math.pi / min(rates) * np.arange(1, _MOST_CYCLES + 1, dtype=np.float64)
    repeats = repeats_after(model, [len(model.coordinates)] * len(periods), periods)
    return float(1 / periods[repeats.index(True)]) if any(repeats) else 0.0


def is_length(model: "Custom") -> list[bool]:
    """Whether each coordinate's unit rate moves some point at 1 m/s, whatever the constants."""
    mechanism, start = model.mechanism, model.start()
    count, half = len(model.coordinates), len(start) // 2
    states = np.hstack([np.tile(start[:half], (count, 1)), np.eye(count, half)])
    states[:, :count] += 0.0123 * model.sizes
    given = model.symbols(states)
    for number, node in enumerate(mechanism.numbers.values()):
        given[node] *= 1.1 + 0.01 * math.sqrt(number)
    velocities = mechanism.dynamics.velocities[: len(mechanism.formulas.places)]
    values = evaluated((v for own in velocities for v in own), given)
    with np.errstate(all="ignore"):
        squares = [sum((values[v] ** 2 for v in own), np.zeros(count)) for own in velocities]
    return list((np.abs(np.reshape(squares, (-1, count)) - 1) < 1e-9).any(axis=0).tolist())
