"""Least squares by multiple shooting: the signal is cut into windows, each with its own start.

For any values of the constants, the starts are found window by window. SciPy then varies only the
constants, given residuals and a Jacobian from which the starts' freedom has been projected out.
The cost therefore grows in proportion to the number of windows.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from sim.analysis.fit.hypothesis import Hypothesis, Motion, Track
from sim.analysis.fit.signal import Signal
from sim.arrays import Floats, Ints

Flags: TypeAlias = NDArray[np.bool_]

_NUDGE = 1e-6
_LOST = 100.0
"""The residual where the motion cannot be followed."""
FEWEST_SAMPLES = 5


@dataclass(frozen=True, eq=False)
class Windows:
    """Stretches of a signal, which may overlap. Their samples are listed window by window."""

    signal: Signal
    begins: Floats
    samples: Ints
    bounds: Ints

    @classmethod
    def spanning(cls, signal: Signal, begins: Floats, ends: Floats) -> "Windows":
        """Any that would have too few samples are left out."""
        first, after = np.searchsorted(signal.times, [begins, ends])
        is_kept = after - first >= FEWEST_SAMPLES
        first, counts = first[is_kept], (after - first)[is_kept]
        bounds = np.append(0, counts.cumsum())
        samples = np.arange(bounds[-1]) + np.repeat(first - bounds[:-1], counts)
        return cls(signal, begins[is_kept], samples, bounds)

    @classmethod
    def tiling(cls, signal: Signal, start: float, seconds: float) -> "Windows":
        """Side by side from `start` to the signal's end, each about `seconds` long."""
        span = signal.times[-1] - start
        edges = np.linspace(start, signal.times[-1], max(round(span / seconds), 1) + 1)
        return cls.spanning(signal, edges[:-1], np.append(edges[1:-1], math.inf))

    def __len__(self) -> int:
        return len(self.begins)

    @cached_property
    def times(self) -> Floats:
        return self.signal.times[self.samples]

    @cached_property
    def values(self) -> Floats:
        return self.signal.values[self.samples]

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.bounds)

    @property
    def ends(self) -> Floats:
        return self.times[self.bounds[1:] - 1]

    @cached_property
    def lapses(self) -> Floats:
        before = np.roll(self.times, 1)
        before[self.bounds[:-1]] = self.begins
        return self.times - before

    def sums(self, each: Floats) -> Floats:
        """From one entry for each sample, to one for each window."""
        return np.add.reduceat(each, self.bounds[:-1], axis=0)

    def repeated(self, each: Floats) -> Floats:
        """The other way."""
        return np.repeat(each, self.counts, axis=0)

    def rms(self, each: Floats) -> Floats:
        """For each window, of values shaped (sample, channel)."""
        return np.sqrt(self.sums((each**2).mean(axis=1)) / self.counts)


@dataclass(frozen=True, eq=False)
class Trial:
    """A hypothesis with values and starts. Residuals are divided by each channel's `spreads`."""

    hypothesis: Hypothesis
    windows: Windows
    spreads: Floats
    values: Floats
    starts: Floats

    def on(self, windows: Windows) -> "Trial":
        """Other windows, which start from this one's motion."""
        starts = self.hypothesis.states_of(self.values, self.track, windows.begins)
        return replace(self, windows=windows, starts=starts)

    @cached_property
    def motion(self) -> Motion:
        return self.hypothesis.run(
            self.values, self.starts, self.windows.lapses, self.windows.bounds
        )

    @cached_property
    def track(self) -> Track:
        times = np.append(self.windows.times, self.windows.begins)
        states = np.vstack([self.motion.states, self.starts])
        order = np.argsort(times, kind="stable")
        order = order[np.isfinite(states[order]).all(axis=1)]
        return Track(times[order], states[order])

    @cached_property
    def residuals(self) -> Floats:
        readings = self.hypothesis.readings(self.values, self.motion)
        residuals: Floats = (readings - self.windows.values) / self.spreads
        return np.where(np.abs(residuals) < _LOST, residuals, _LOST)

    @cached_property
    def misfit(self) -> float:
        """The RMS of what neighbouring residuals share. Noise is new in each, so it is left out."""
        residuals = self.residuals
        chance = (residuals**2).mean() / math.sqrt(len(residuals))
        return math.sqrt(max((residuals[1:] * residuals[:-1]).mean() - chance, 0))

    @cached_property
    def sizes(self) -> Floats:
        """A large change in each value."""
        terms = self.hypothesis.terms
        return np.array(
            [
                *(each.size for each in self.hypothesis.unknowns.values()),
                *(self.spreads[t.channel] if math.isinf(t.prior_sd) else t.prior_sd for t in terms),
            ]
        )

    @cached_property
    def directions(self) -> Floats:
        """A large change in each number of a start, but for the clock's. Shaped (way, state)."""
        equations = self.hypothesis.model.equations
        return np.asarray(np.diag(equations.scales)[equations.free > 0])

    @cached_property
    def by_start(self) -> Floats:
        """How the residuals change with each of `directions`: (sample, channel, way)."""
        nudged = (replace(self, starts=self.starts + _NUDGE * way) for way in self.directions)
        return np.stack([self._slope_to(each) for each in nudged], axis=-1)

    def by_value(self, free: Flags) -> Floats:
        """How they change with each free value, in its `sizes`."""
        count = len(self.hypothesis.unknowns)
        # A constant shifts the phase in proportion to the time, and friction to its square.
        longest = (self.windows.ends - self.windows.begins).max() / self.hypothesis.period
        nudges = _NUDGE / max(longest / 3, 1) ** np.where(self.hypothesis.frictions, 2, 1)
        constants = [
            self._slope_to(replace(self, values=self.values + nudges[i] * change), nudges[i])
            for i, change in enumerate(np.diag(self.sizes)[:count])
            if free[i]
        ]
        features = np.nan_to_num(self.hypothesis.features(self.motion)) * self.sizes[count:]
        return np.dstack([*constants, features[..., free[count:]] / self.spreads[:, None]])

    def _slope_to(self, nudged: "Trial", nudge: float = _NUDGE) -> Floats:
        return np.asarray((nudged.residuals - self.residuals).clip(-0.01, 0.01) / nudge)

    @cached_property
    def _inverses(self) -> Floats:
        products = np.einsum("sci,scj->sij", self.by_start, self.by_start)
        return regular_inverse(self.windows.sums(products))

    def absorbed(self, columns: Floats) -> tuple[Floats, Floats]:
        """The change of each start that best cancels each of `columns`, and what is then left."""
        pulls = self.windows.sums(np.einsum("sci,scj->sij", self.by_start, columns))
        changes = -self._inverses @ pulls
        return changes, columns + self.by_start @ self.windows.repeated(changes)

    @cached_property
    def newton(self) -> tuple[Floats, Floats]:
        """The next step for each start, and the residuals that it would leave."""
        changes, left = self.absorbed(self.residuals[..., None])
        return changes[..., 0] @ self.directions, left[..., 0]

    def settled(self, tries: int = 4) -> "Trial":
        """With better starts, by Gauss–Newton. A step that does not help is shortened."""
        best, share, rms = self, np.ones(len(self.windows)), self.windows.rms
        for _ in range(tries):
            steps, left = best.newton
            if (rms(best.residuals - left) <= np.minimum(0.01, rms(left) + 1e-8)).all():
                break
            starts = best.starts + share[:, None] * steps
            trial = replace(best, starts=starts)
            is_better = rms(trial.residuals) <= rms(best.residuals)
            share = np.where(is_better, 1.0, share / 3)
            starts = np.where(is_better[:, None], starts, best.starts)
            best = trial if is_better.all() else replace(best, starts=starts)
        return best

    def finished(self) -> "Trial":
        """With the last small step taken, wherever it helps."""
        starts, rms = self.starts + self.newton[0], self.windows.rms
        trial = replace(self, starts=starts)
        is_better = rms(trial.residuals) <= rms(self.residuals)
        starts = np.where(is_better[:, None], starts, self.starts)
        return trial if is_better.all() else replace(self, starts=starts)

    def prior_residuals(self, noise: float) -> Floats:
        """For each value, how far it is from what was expected, as a residual."""
        prior_sds = np.where(self.hypothesis.prior_sds, self.hypothesis.prior_sds, math.inf)
        return np.asarray(
            (self.values - self.hypothesis.first_values) / prior_sds * math.sqrt(noise)
        )

    def cost(self, noise: float) -> float:
        return float((self.residuals**2).sum() + (self.prior_residuals(noise) ** 2).sum())


def regular_inverse(products: Floats) -> Floats:
    """Of matrices JᵀJ. What the signal does not depend on gets a huge inverse, not an error."""
    diagonal = np.diagonal(products, axis1=-2, axis2=-1)
    floor = 1e-12 * diagonal + 1e-18 * diagonal.max(axis=-1, keepdims=True) + 1e-30
    return np.linalg.inv(products + floor[..., None] * np.eye(products.shape[-1]))


def solved(
    first: Trial, free: Flags, noise: float, tolerance: float, on_progress: Callable[[], None]
) -> Trial:
    """The best `free` values and starts. `on_progress` is called often, and may raise to stop it.

    `noise` is the variance against which the expected coefficients weigh.
    """
    sizes, has_prior = first.sizes[free], np.isfinite(first.hypothesis.prior_sds[free])
    accepted = last = first
    place, follow = (
        np.zeros(len(sizes)),
        np.zeros((len(first.windows), len(first.directions), len(sizes))),
    )

    def residuals(x: Floats) -> Floats:
        nonlocal last
        on_progress()
        values = first.values.copy()
        values[free] += x * sizes
        starts = accepted.starts + (follow @ (x - place)) @ first.directions
        last = replace(first, values=values, starts=starts).settled()
        left, rms = last.newton[1], last.windows.rms
        is_near = last.windows.repeated(rms(last.residuals - left)) < 0.03
        left = np.where(is_near[:, None], left, last.residuals)
        return np.append(left, last.prior_residuals(noise)[free])

    def jacobian(x: Floats) -> Floats:
        """SciPy asks for it straight after the residuals at a step that it has accepted."""
        nonlocal accepted, place, follow
        accepted, place = last, x.copy()
        follow, left = last.absorbed(last.by_value(free))
        return np.vstack([left.reshape(-1, len(x)), np.diag(has_prior * math.sqrt(noise))])

    least_squares(
        residuals, place, jacobian, x_scale=0.3, ftol=tolerance, xtol=1e-9, gtol=1e-14, max_nfev=25
    )
    return accepted.finished()
