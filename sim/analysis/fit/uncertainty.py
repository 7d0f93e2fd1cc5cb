"""How well a fit's values are known.

The textbook covariance s²(JᵀJ)⁻¹ holds only for independent errors, and a real pendulum's are not:
it wobbles and feels draughts. So the fit is also repeated, to first order, with each tenth of the
time left out. Whichever of the two gives the larger uncertainty is used.
"""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.analysis.fit.shooting import Flags, Trial, regular_inverse
from sim.arrays import Floats

_BLOCKS = 10


class Estimate(NamedTuple):
    value: float
    uncertainty: float
    """One standard deviation."""
    unit: str = ""


@dataclass(frozen=True, eq=False)
class Covariance:
    """Of the free values, each measured in its size."""

    curvature: Floats
    """JᵀJ, with the starts projected out."""
    slope: Floats
    """Jᵀr."""
    covariances: Floats
    """By the textbook, and by the jackknife."""
    noise: float
    """The variance that independent errors would need, to move the values as much."""

    def is_degenerate(self, count: int, samples: int) -> bool:
        """Whether the first `count` values can change, alone or together, and not the motion."""
        curvature = self.curvature[:count, :count]
        effects = np.sqrt(curvature.diagonal().clip(1e-300))
        weakest = np.linalg.eigvalsh(curvature / np.outer(effects, effects))[0]
        return bool(weakest < 1e-7 or effects.min() < 1e-4 * np.sqrt(samples))

    def along(self, gradient: Floats) -> float:
        """The uncertainty of anything that changes with the values by `gradient`."""
        return float(np.sqrt((self.covariances @ gradient @ gradient).clip(0).max()))


def covariance_of(trial: Trial, free: Flags, noise: float) -> Covariance:
    """`noise` is what the trial was solved with."""
    windows, directions = trial.windows, len(trial.directions)
    columns = np.dstack([trial.by_start, trial.by_value(free), trial.residuals])
    products = np.einsum("sci,scj->sij", columns, columns)
    has_prior = np.isfinite(trial.hypothesis.prior_sds[free])
    expectations = np.diag(has_prior * noise)
    prior_residuals = trial.prior_residuals(noise)[free] * np.sqrt(noise)

    def normal_equations(sums: Floats) -> tuple[Floats, Floats]:
        own, shared = sums[:, :directions, :directions], sums[:, :directions, directions:]
        left = (
            sums[:, directions:, directions:]
            - shared.swapaxes(1, 2) @ regular_inverse(own) @ shared
        )
        total = left.sum(axis=0)
        return total[:-1, :-1] + expectations, total[:-1, -1] + prior_residuals

    whole = windows.sums(products)
    curvature, slope = normal_equations(whole)
    moves = []
    edges = np.linspace(0, len(products), _BLOCKS + 1).astype(int)
    if len(windows) > _BLOCKS:  # a sliver of a window would hardly fix its start
        edges = windows.bounds[np.searchsorted(windows.bounds, edges)]
    for first, after in itertools.pairwise(edges):
        others = products.copy()
        others[first:after] = 0
        own, pull = normal_equations(windows.sums(others))
        moves.append(regular_inverse(own) @ pull)
    jackknife = np.atleast_2d(np.cov(np.transpose(moves), bias=True)) * (_BLOCKS - 1)
    freedom = max(trial.residuals.size - directions * len(windows) - len(slope), 1)
    variance = max(float((trial.residuals**2).sum()) / freedom, 1e-18)
    from_data = np.trace(jackknife @ curvature) / len(slope)
    covariances = np.stack([variance * regular_inverse(curvature), jackknife])
    # The jackknife cannot see how far an expected coefficient itself may be out.
    inverse = regular_inverse(curvature)
    covariances[1] += noise * inverse @ expectations @ inverse
    return Covariance(curvature, slope, covariances, max(variance, float(from_data)))
