"""The period of θ̈ = −ω² sin θ, in closed form."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ellipk

from sim.arrays import Floats
from sim.core.model import Model

_ENERGY_ERROR = 1e-13


@dataclass(frozen=True)
class Period:
    exact: float
    """Seconds for a swing there and back, or for one turn if it goes over the top."""
    small_angle: float
    amplitude: float | None
    """The widest angle, in radians; None if it goes over the top."""
    uncertainty: float
    """Of `exact`. Near the top, the period is sensitive to the energy's last digits."""


def lengthening(amplitudes: Floats) -> Floats:
    """How many times longer a swing of each amplitude takes than a small one."""
    return np.asarray(2 / math.pi * ellipk(np.sin(amplitudes / 2) ** 2), np.float64)


def period_of(model: Model, state: Floats) -> Period | None:
    """The period that this energy gives without damping, or None if there is no formula."""
    rate = model.swing_rate()
    if not rate or model.is_driven:
        return None
    angle, angular_velocity = state.tolist()
    m = math.sin(angle / 2) ** 2 + (angular_velocity / (2 * rate)) ** 2
    small, uncertainty = (
        math.tau / rate,
        2 * _ENERGY_ERROR / (rate * max(abs(1 - m), _ENERGY_ERROR)),
    )
    if m <= 1:
        return Period(4 * float(ellipk(m)) / rate, small, 2 * math.asin(math.sqrt(m)), uncertainty)
    return Period(2 * float(ellipk(1 / m)) / (rate * math.sqrt(m)), small, None, uncertainty)
