"""The straight line nearest to some points, by least squares."""

import math
from dataclasses import dataclass

import numpy as np

from sim.analysis.signals import Estimate
from sim.arrays import Floats


@dataclass(frozen=True)
class Line:
    slope: Estimate
    intercept: Estimate
    """The uncertainties are standard errors, from the scatter. Two points have none: NaN."""


def fitted_line(x: Floats, y: Floats) -> Line | None:
    """None unless there are points at two different x. Those that are not finite are left out."""
    known = np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    if len(x) < 2 or np.ptp(x) <= 1e-9 * np.abs(x).max():
        return None
    offsets = x - x.mean()
    spread = float(offsets @ offsets)
    slope = float(offsets @ y) / spread
    residuals = y - y.mean() - slope * offsets
    variance = float(residuals @ residuals) / (len(x) - 2) if len(x) > 2 else math.nan
    intercept_error = math.sqrt(variance * (1 / len(x) + x.mean() ** 2 / spread))
    intercept = Estimate(float(y.mean() - slope * x.mean()), intercept_error)
    return Line(Estimate(slope, math.sqrt(variance / spread)), intercept)
