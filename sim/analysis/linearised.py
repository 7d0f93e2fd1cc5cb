"""The equations of small motions of a mechanism written as formulas: q̈ = −K·q + G·q̇.

Each coordinate is measured in its typical size.
"""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats
from sim.models.custom.model import Custom

_TIMES = 13


class NoModesError(ValueError):
    """Its argument is "no_rest", "changing" or "kinked"."""


@dataclass(frozen=True, eq=False)
class Linearised:
    stiffness: Floats
    gyroscopic: Floats
    """The part of ∂q̈/∂q̇ that does no work, such as the Coriolis force."""


def linearised(model: Custom, nudge: float) -> Linearised:
    """A forcing that only adds to the accelerations is left out. Raises NoModesError."""
    if (rest := model.equilibrium) is None:
        raise NoModesError("no_rest")
    count, typical = len(model.coordinates), model.typical_rate()
    states = np.tile(rest, (1 if model.is_autonomous else _TIMES, 1))
    if model.forcing_frequency:
        states[:, count] += np.arange(len(states)) / (len(states) * model.forcing_frequency)
    elif not model.is_autonomous:
        states[:, count] += np.geomspace(0.013, 1234.5, _TIMES)
    here, by_place, by_rate, _ = _slopes(model, states, nudge)
    kink = _slopes(model, states, nudge / 100)[3]  # from this close, a stiff force looks straight
    if not np.isfinite([by_place, by_rate]).all():
        raise NoModesError("kinked")
    size = np.abs(by_place).max() + typical**2
    if np.abs(kink).max() > 0.01 * size:
        raise NoModesError("kinked")
    masses = _masses(model, rest)
    forces = masses @ by_rate
    gyroscopic = np.linalg.solve(masses, 0.5 * (forces - forces.swapaxes(1, 2)))
    drift = np.abs(here.mean(axis=0) if model.forcing_frequency else here).max()
    changes = max(np.ptp(by_place, axis=0).max(), typical * np.ptp(gyroscopic, axis=0).max())
    if max(drift, changes) > 1e-6 * size:
        raise NoModesError("changing")
    return Linearised(-by_place.mean(axis=0), gyroscopic.mean(axis=0))


def damping_of(model: Custom) -> float:
    """In 1/s: the mean rate at which its forces slow a small motion."""
    by_rate = _slopes(model, model.at_rest()[None], 1e-6)[2][0]
    return max(float(np.nan_to_num(-by_rate.diagonal().mean())), 0.0)


def _slopes(model: Custom, states: Floats, nudge: float) -> tuple[Floats, Floats, Floats, Floats]:
    """At each state: q̈, ∂q̈/∂q, ∂q̈/∂q̇, and how much ∂q̈/∂q differs on its two sides."""
    sizes, count, half = model.sizes, len(model.sizes), states.shape[1] // 2
    ways = np.eye(2 * half)[np.r_[:count, half : half + count]] * np.tile(sizes, 2)[:, None]
    moves = nudge * np.multiply.outer([-1, 0, 1], ways)
    nodes = model.mechanism.dynamics.accelerations
    with np.errstate(all="ignore"):
        less, here, more = model.values_of(nodes, states[:, None] + moves[:, None]) / sizes
        slopes = ((more - less) / (2 * nudge)).swapaxes(1, 2)
        kink = (more + less - 2 * here)[:, :count] / nudge
    return here[:, 0], slopes[..., :count], slopes[..., count:], kink


def _masses(model: Custom, state: Floats) -> Floats:
    count = len(model.sizes)
    lower, rows = np.zeros((count, count)), model.mechanism.dynamics.matrix
    lower[np.tril_indices(count)] = model.values_of((x for row in rows for x in row), state)
    masses: Floats = (lower + np.tril(lower, -1).T) * np.outer(model.sizes, model.sizes)
    return masses
