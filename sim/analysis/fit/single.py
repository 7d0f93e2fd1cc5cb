"""The hypotheses for one channel: each way in which a sensor may read a pendulum or a spring."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.special import ellipk

from sim.analysis.fit import mechanisms
from sim.analysis.fit.hypothesis import Hypothesis, Motion, Term, offset
from sim.analysis.fit.mechanisms import GRAVITY
from sim.analysis.fit.signal import Signal
from sim.arrays import Floats, wrapped

LEAST_WEIGHT = 0.7 * GRAVITY
"""In m/s². A steady reading above this shows that an accelerometer feels gravity."""
_USUAL_SWING = 0.35
"""In rad, for a signal whose scale is unknown."""
_USUAL_BOUNCE = 0.1
"""In m, likewise."""

_FEATURES: dict[str, tuple[int, Callable[[Motion], Floats]]] = {
    "place": (0, Motion.place),
    "rate": (1, Motion.rate),
    "acceleration": (2, Motion.acceleration),
    "sideways": (0, lambda motion: np.sin(motion.place())),
    "sideways rate": (1, lambda motion: np.cos(motion.place()) * motion.rate()),
}
"""For each reading, which derivative of the coordinate it is in a small swing, and its formula."""


def pendulum(signal: Signal, reading: str, gain: float | None, gain_sd: float = 0.0) -> Hypothesis:
    """The signal is `gain` times the reading in SI units, give or take the share `gain_sd`.

    A sensor that reads a length is expected at the effective length from the pivot.
    """
    order, feature = _FEATURES[reading]
    zero, period = _middle(signal, signal.peak.period), signal.peak.period
    is_wide = bool(reading == "place" and gain and np.ptp(signal.values) > 3 * gain)
    if gain and is_wide:
        zero = gain * hanging_angle(signal, signal.values[:, 0] / gain)
        period = Signal(signal.times, wrapped((signal.values - zero) / gain)).peak.period
    guess = partial(_states, zero=zero, order=order, period=period)
    places = guess(signal)[:, 0]
    if gain and reading not in ("place", "rate"):
        gain, gain_sd = gain * GRAVITY * (period / math.tau) ** 2, 0.4
        gain = gain if _swing(places) < 1.05 * gain else None
    if not gain:
        gain, gain_sd = _swing(places) / _USUAL_SWING, 0.7
    swing = min(_swing(places) / gain, 3.0)
    omega = 4 / period * float(ellipk(math.sin(0.4 * swing) ** 2))
    if is_wide:
        omega = _from_torque(signal, places / gain, period) or omega
    terms = [offset(zero), Term(feature, gain, gain * gain_sd)]
    if reading == "acceleration":  # a sensor that is tilted feels some of the radial part
        terms.append(Term(_rate_squared, 0, 0.2 * gain))
    model, unknowns = mechanisms.simple(omega, swing)
    guess, shown = partial(guess, gain=gain), {0: 0} if reading == "place" else {}
    period = math.tau / omega
    return Hypothesis("simple", reading, model, unknowns, tuple(terms), guess, period, shown)


def radial(signal: Signal) -> Hypothesis:
    """An accelerometer along the string reads L·θ̇² in m/s², and g·cos θ unless that is taken off.

    Both repeat twice in each swing, and neither tells left from right.
    """
    period = 2 * signal.peak.period
    omega, middle = math.tau / period, _middle(signal, period / 2)
    sign, weight = math.copysign(1, middle), GRAVITY * (abs(middle) > LEAST_WEIGHT)

    def guess(part: Signal) -> Floats:
        """For θ = A·cos φ, the ripple is −(g + weight/2)·A²·cos(2φ)/2."""
        ripple = sign * (part.values[:, 0] - part.smoothed(part.values[:, 0], period / 2))
        cosine, slope = (part.smoothed(ripple, period / 50, order) for order in (0, 1))
        phasor = np.sqrt((1j * slope / omega - 2 * cosine) / (GRAVITY + weight / 2))
        return np.column_stack([phasor.real, -omega * phasor.imag])

    length = GRAVITY / omega**2
    terms = (
        offset(0, prior_sd=0.3),
        Term(_rate_squared, sign * length, 0.2 * length),
        Term(lambda motion: np.cos(motion.place()), sign * weight, 0.02 * weight),
        Term(Motion.acceleration, 0, 0.1 * length),
    )
    model, unknowns = mechanisms.simple(omega, min(_swing(guess(signal)[:, 0]), 3.0))
    return Hypothesis("simple", "radial", model, unknowns, terms, guess, period)


def spring(signal: Signal, reading: str, gain: float | None, twists: bool) -> Hypothesis:
    """As `pendulum`, in metres unless it twists. Its motion does not depend on its scale."""
    (order, feature), period = _FEATURES[reading], signal.peak.period
    zero = _middle(signal, period)
    swing = _swing(_states(signal, zero, order, period)[:, 0])
    unit = None if gain is None else "rad" if twists else "m"
    gain = gain or swing / _USUAL_BOUNCE
    model, unknowns = mechanisms.spring(math.tau / period, swing / gain, unit)
    guess = partial(_states, zero=zero, order=order, period=period, gain=gain)
    terms, shown = (offset(zero), Term(feature, gain)), {0: 0} if reading == "place" else {}
    return Hypothesis("spring", reading, model, unknowns, terms, guess, period, shown)


def hanging_angle(signal: Signal, angles: Floats) -> float:
    """A pendulum is fastest at the bottom. Of the angles that mean that, the one near the end."""
    speeds = signal.smoothed(angles, signal.interval, 1)
    bottom = np.angle((speeds**2 * np.exp(1j * angles)).sum())
    return float(
        bottom + math.tau * round((np.median(angles[len(angles) // 2 :]) - bottom) / math.tau)
    )


def turns_over(signal: Signal) -> bool:
    """Whether it could be the angle in radians of a pendulum that goes over the top."""
    angles = signal.values[:, 0] - hanging_angle(signal, signal.values[:, 0])
    return bool(_from_torque(signal, angles, 30 * signal.interval))


def _rate_squared(motion: Motion) -> Floats:
    return motion.rate() ** 2


def _swing(places: Floats) -> float:
    return max(float(np.percentile(np.abs(places), 98)), 1e-9)


def _middle(signal: Signal, period: float) -> float:
    """Weighted by speed, so that being held to one side does not count."""
    values = signal.values[:, 0]
    return float(np.average(values, weights=signal.smoothed(values, period / 12, 1) ** 2 + 1e-300))


def _states(signal: Signal, zero: float, order: int, period: float, gain: float = 1.0) -> Floats:
    """Roughly the places and rates, of which the signal is the derivative of that `order`."""
    values, blur = (
        (signal.values[:, 0] - zero) / gain,
        partial(signal.smoothed, seconds=period / 40),
    )
    if order == 1:
        places = cumulative_trapezoid(values, signal.times, initial=0)
        return np.column_stack([places - signal.smoothed(places, 0.7 * period), blur(values)])
    places = -values * (period / math.tau) ** 2 if order else values
    return np.column_stack([blur(places), blur(places, order=1)])


def _from_torque(signal: Signal, angles: Floats, period: float) -> float:
    """ω from θ̈ = −ω² sin θ, which holds however far it swings. It is 0 if that is not so."""
    pull = -signal.smoothed(np.sin(angles), period / 30)
    acceleration = signal.smoothed(angles, period / 30, 2)
    is_so = np.corrcoef(pull, acceleration)[0, 1] > 0.4
    return math.sqrt(max(float(pull @ acceleration / (pull @ pull)), 0)) if is_so else 0.0
