"""Measured values against time, and what can be told of them without a model."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from sim.arrays import Floats

_MOST_GRID = 2**21
_FEWEST_CYCLES = 1.5
CLEAR_SHARE = 0.3
"""Of the variance, for a peak to count as a swing."""


class Peak(NamedTuple):
    period: float
    amplitude: float
    """The RMS of the part that has about this period."""
    share: float
    """Of the whole variance."""


@dataclass(frozen=True, eq=False)
class Signal:
    times: Floats
    """Increasing, in s."""
    values: Floats
    """Shaped (time, channel), and finite."""
    dense: "Signal | None" = None
    """The signal that it is a sample of, from which rates are better guessed."""

    @classmethod
    def of(cls, times: Floats, *channels: Floats) -> "Signal":
        """Without the times at which any channel is NaN."""
        values = np.column_stack(channels)
        is_whole = np.isfinite(values).all(axis=1)
        return cls(times[is_whole], values[is_whole])

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, which: slice | NDArray[np.bool_]) -> "Signal":
        return Signal(self.times[which], self.values[which])

    @property
    def duration(self) -> float:
        return float(self.times[-1] - self.times[0])

    @cached_property
    def interval(self) -> float:
        """The usual time from one sample to the next."""
        steps = np.diff(self.times)
        return float(steps[steps <= 3 * np.percentile(steps, 90)].mean())

    def between(self, start: float | None, end: float | None) -> "Signal":
        first = 0 if start is None else np.searchsorted(self.times, start)
        return self[first : None if end is None else np.searchsorted(self.times, end, "right")]

    def thinned(self, interval: float) -> "Signal":
        """Samples are left out, not averaged, since averaging would shrink the swing."""
        return self[:: max(int(interval / self.interval), 1)]

    def sampled(self, interval: float) -> "Signal":
        return replace(self.thinned(interval), dense=self)

    def without_spikes(self) -> "Signal":
        """A spike is far from the median of its neighbours, as when a tracker loses its mark."""
        values = self.values
        bends = np.abs(np.diff(values, 2, axis=0, prepend=values[:1], append=values[-1:]))
        usual = ndimage.percentile_filter(bends, 70, (41, 1))
        spread = np.ptp(np.percentile(values, [2, 98], axis=0), axis=0)
        off = np.abs(values - ndimage.median_filter(values, (5, 1), mode="nearest"))
        return self[(off <= 5 * usual + 0.05 * spread).all(axis=1)]

    @cached_property
    def _grid(self) -> Floats:
        count = min(round(self.duration / self.interval) + 1, _MOST_GRID)
        return np.linspace(self.times[0], self.times[-1], max(count, 2))

    def smoothed(self, values: Floats, seconds: float, order: int = 0) -> Floats:
        """One value for each time, blurred over about ±`seconds`, then derived `order` times."""
        grid = self._grid
        step, even = grid[1] - grid[0], np.interp(grid, self.times, values)
        even = ndimage.gaussian_filter1d(even, min(seconds / step, 500), mode="nearest")
        for _ in range(order):
            even = np.gradient(even, step)
        return np.asarray(np.interp(self.times, grid, even))

    @cached_property
    def peak(self) -> Peak:
        """The strongest oscillation. If none is clear, bursts such as handling are turned down."""
        centred = self.values - self.values.mean(axis=0)
        found = self._peak_of(centred)
        if found.share > CLEAR_SHARE:
            return found
        coarse = Signal(self.times, centred).thinned(self.duration / 5000)
        power = coarse.smoothed((coarse.values**2).sum(axis=1), self.duration / 60) + 1e-300
        weights = np.interp(self.times, coarse.times, np.median(power) / power).clip(max=1)
        levelled = self._peak_of(centred * weights[:, None])
        return levelled if levelled.share > 1.5 * CLEAR_SHARE else found

    def _peak_of(self, centred: Floats) -> Peak:
        """Power is weighted by frequency, so that drift does not win."""
        grid = self._grid
        size = fft.next_fast_len(max(len(grid), min(8 * len(grid), 2**16)), real=True)
        power = sum(np.abs(fft.rfft(np.interp(grid, self.times, c), size)) ** 2 for c in centred.T)
        hertz = fft.rfftfreq(size, grid[1] - grid[0])
        best = hertz[(power * hertz * (hertz * self.duration >= _FEWEST_CYCLES)).argmax()]
        near = np.abs(hertz - best) <= 0.15 * best + 1 / self.duration
        share = float(np.sum(power * near) / max(np.sum(power), 1e-300))
        period = 1 / best if best else self.duration
        return Peak(period, math.sqrt(share * (centred**2).mean(axis=0).sum()), share)
