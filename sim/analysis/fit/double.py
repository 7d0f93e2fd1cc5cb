"""The hypothesis for two angles, with a first guess that needs no simulation.

With Δ = θ₁ − θ₂, and no friction, the equations of motion are linear in the unknowns:

    L1·θ̈₁ + ratio·arm·(cos Δ·θ̈₂ + sin Δ·θ̇₂²) = −g·sin θ₁
    L2·θ̈₂ +       arm·(cos Δ·θ̈₁ − sin Δ·θ̇₁²) = −g·sin θ₂
"""

import itertools
import math
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.optimize import fmin

from sim.analysis.fit import mechanisms
from sim.analysis.fit.hypothesis import Hypothesis, Motion, Term, offset
from sim.analysis.fit.mechanisms import GRAVITY
from sim.analysis.fit.signal import Signal
from sim.analysis.fit.single import hanging_angle
from sim.arrays import Floats, wrapped


class Arms(NamedTuple):
    """One way to take two channels as the arms of a double pendulum."""

    mixing: Floats
    """The matrix that turns the channels into the absolute angles of the upper and lower arm."""
    zeros: Floats
    shape: dict[str, float]
    unexplained: float
    """The share of the torques that the equations miss."""

    @property
    def is_swapped(self) -> bool:
        return not self.mixing[0, 0]

    @property
    def is_relative(self) -> bool:
        return bool(self.mixing[1].all())


def arms_of(signal: Signal) -> Arms | None:
    """The lower angle may have the other sign, or be measured from the upper arm.

    The equations keep their form when the arms change places, so of two absolute angles the first
    has to be taken as the upper.
    """
    found, layouts = [], (([0, 1], 0), ([0, 1], 1), ([1, 0], 1))
    rates = [signal.smoothed(each, 2 * signal.interval, 1) for each in signal.values.T]
    quickest = min(Signal.of(signal.times, np.sin(each)).peak.period for each in signal.values.T)
    quickest = min(quickest, math.tau / (np.percentile(np.abs(rates), 90) + 1e-300))
    seconds = max(1.5 * signal.interval, quickest / 25)
    for (order, carried), sign in itertools.product(layouts, (1, -1)):
        mixing = np.array([[1.0, 0], [carried, sign]])[:, order]
        angles = signal.values @ mixing.T
        bottoms = np.array([hanging_angle(signal, each) for each in angles.T])
        for turns in itertools.product((0, math.pi), repeat=2):
            shape, unexplained = _regressed(signal, angles - bottoms - turns, seconds)
            if _is_possible(shape):
                found.append(Arms(mixing, bottoms + turns, shape, unexplained))
    best = min(found, key=lambda arms: arms.unexplained, default=None)
    return _with_best_zeros(signal, best, seconds) if best and best.unexplained < 1 else best


def double(signal: Signal, arms: Arms) -> Hypothesis:
    """For a signal that the arms' `mixing` has been applied to."""
    angles, shape = (signal.values - arms.zeros).T, arms.shape
    period = math.tau * math.sqrt((shape["L1"] + shape["L2"]) / GRAVITY)
    model, unknowns = mechanisms.double(shape, float(np.percentile(np.abs(wrapped(angles)), 98)))
    terms = [
        term
        for arm, zero in enumerate(arms.zeros)
        for term in (offset(zero, arm), Term(partial(Motion.place, coordinate=arm), 1, 0, arm))
    ]

    def guess(part: Signal) -> Floats:
        own = (part.values - arms.zeros).T
        return np.column_stack([part.smoothed(a, period / 100, n) for n in (0, 1) for a in own])

    return Hypothesis("double", "place", model, unknowns, tuple(terms), guess, period, {0: 0, 1: 1})


def _with_best_zeros(signal: Signal, arms: Arms, seconds: float) -> Arms:
    """In a short and violent swing, an arm may be fastest 15° from the bottom."""

    def shifted(zeros: Floats) -> Arms:
        angles = signal.values @ arms.mixing.T - zeros
        return Arms(arms.mixing, zeros, *_regressed(signal, angles, seconds))

    def cost(zeros: Floats) -> float:
        other = shifted(zeros)
        return min(other.unexplained, 2) if _is_possible(other.shape) else 2

    simplex = arms.zeros + 0.1 * np.eye(3, 2, -1)
    return shifted(
        fmin(cost, arms.zeros, xtol=0.01, ftol=0.01, maxfun=40, disp=False, initial_simplex=simplex)
    )


def _regressed(signal: Signal, angles: Floats, seconds: float) -> tuple[dict[str, float], float]:
    """Every term is blurred alike, which keeps the equations true and takes out the noise."""
    blur, found, unexplained = partial(signal.smoothed, seconds=seconds), [], 0.0
    rates = [signal.smoothed(each, seconds / 3, 1) for each in angles.T]
    is_coupled = True  # two separate pendulums also satisfy the equations
    for own, other in ((0, 1), (1, 0)):
        bend = angles[:, own] - angles[:, other]
        coupling = blur(np.cos(bend) * rates[other], order=1) + blur(
            np.sin(bend) * rates[0] * rates[1]
        )
        terms = np.column_stack([blur(rates[own], order=1), coupling])
        torque, is_kept = -GRAVITY * blur(np.sin(angles[:, own])), np.full(len(signal), True)
        for _ in range(3):  # the worst samples, which may be handling, are left out
            best = np.linalg.lstsq(terms[is_kept], torque[is_kept])[0]
            misses = np.abs(terms @ best - torque)
            is_kept = misses <= np.percentile(misses, 75)
        found.append(best)
        unexplained += float((misses[is_kept] ** 2).sum() / ((torque[is_kept] ** 2).sum() + 1e-300))
        alone = np.linalg.lstsq(terms[is_kept, :1], torque[is_kept])[1].sum()
        is_coupled &= bool((misses[is_kept] ** 2).sum() < 0.7 * alone)
    (upper, carried), (lower, arm) = np.array(found).tolist()
    shape = {"L1": upper, "L2": lower, "arm": arm, "ratio": carried / (arm or math.inf)}
    return shape, unexplained if is_coupled else math.inf


def _is_possible(shape: dict[str, float]) -> bool:
    """The arms must be joined, and the kinetic energy positive."""
    upper, lower, arm, ratio = shape.values()
    is_joined = arm > 0.03 * max(upper, lower) and ratio > 0.003
    return min(upper, lower) > 1e-3 and is_joined and ratio * arm**2 < upper * lower
