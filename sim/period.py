"""The period of θ̈ = −ω² sin θ, in closed form."""

import math
from dataclasses import dataclass

from scipy.special import ellipk

from sim.arrays import Floats
from sim.model import Model


@dataclass(frozen=True)
class Period:
    exact: float
    """Seconds for a swing there and back, or for one turn if it goes over the top."""
    small_angle: float
    amplitude: float | None
    """The widest angle, in radians; None if it goes over the top."""


def period_of(model: Model, state: Floats) -> Period | None:
    """The period that this energy gives without damping, or None if there is no formula."""
    rate = model.swing_rate()
    if not rate or model.shake:
        return None
    angle, angular_velocity = state.tolist()
    m = math.sin(angle / 2) ** 2 + (angular_velocity / (2 * rate)) ** 2
    if m <= 1:
        return Period(4 * float(ellipk(m)) / rate, math.tau / rate, 2 * math.asin(math.sqrt(m)))
    return Period(2 * float(ellipk(1 / m)) / (rate * math.sqrt(m)), math.tau / rate, None)
