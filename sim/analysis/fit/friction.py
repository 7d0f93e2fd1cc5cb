"""Which kinds of friction a recording supports."""

import itertools
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import lsq_linear

from sim.analysis.fit.shooting import Flags, Trial
from sim.analysis.fit.uncertainty import Covariance
from sim.arrays import Floats

KINDS = ("viscous", "air", "dry")
_CLEARLY_WORSE = 9
"""In χ²: three standard deviations."""


class Mix(NamedTuple):
    """The best fit with only some kinds, to first order about the fit with all of them."""

    kinds: tuple[str, ...]
    values: Floats
    excess: float
    """What it adds to the sum of squared residuals."""


def free_with(trial: Trial, kinds: Collection[str]) -> Flags:
    is_used = [not kind or kind in kinds for kind in trial.hypothesis.frictions]
    return np.logical_and(is_used, trial.hypothesis.prior_sds > 0)


def mixes_of(trial: Trial, covariance: Covariance) -> list[Mix]:
    """For each set of kinds, from the fewest. No friction may push."""
    every = free_with(trial, KINDS)
    kinds, sizes = np.array(trial.hypothesis.frictions)[every], trial.sizes[every]
    to_zero = -trial.values[every] / sizes
    scale = 1 / np.sqrt(covariance.curvature.diagonal().clip(1e-300))
    strengths, axes = np.linalg.eigh(covariance.curvature * np.outer(scale, scale))
    root = np.sqrt(strengths.clip(1e-14))[:, None] * axes.T
    target = -np.linalg.solve(root.T, covariance.slope * scale)
    mixes = []
    for count in range(len(KINDS) + 1):
        for chosen in itertools.combinations(KINDS, count):
            free = free_with(trial, chosen)[every]
            lowest = np.where(kinds == "", -np.inf, to_zero / scale)[free]
            rest = target - root[:, ~free] @ (to_zero / scale)[~free]
            found = lsq_linear(root[:, free], rest, (lowest, np.inf), "bvls")
            moves, values = to_zero.copy(), trial.values.copy()
            moves[free] = found.x * scale[free]
            values[every] += moves * sizes
            values[every] *= free & ~((kinds != "") & (values[every] < 1e-9 * sizes))
            mixes.append(Mix(chosen, values, 2 * found.cost))
    return mixes


def supported(mixes: list[Mix], noise: float) -> list[Mix]:
    """Those with the fewest kinds that are not clearly worse than the best. The best is first."""
    limit = min(mix.excess for mix in mixes) + _CLEARLY_WORSE * noise
    good = [mix for mix in mixes if mix.excess <= limit]
    fewest = [mix for mix in good if len(mix.kinds) == len(good[0].kinds)]
    return sorted(fewest, key=lambda mix: mix.excess)


def trial_of(trial: Trial, mix: Mix) -> tuple[Trial, Flags]:
    """Where to solve from, and which values to vary."""
    is_friction = np.array(trial.hypothesis.frictions) != ""
    free = free_with(trial, mix.kinds) & ~(is_friction & (mix.values == 0))
    return replace(trial, values=mix.values), free
