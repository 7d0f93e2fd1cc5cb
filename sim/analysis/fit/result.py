"""A finished fit: what it found, and the motion that it gives."""

import enum
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sim.analysis.fit.hypothesis import Hypothesis, Track
from sim.analysis.fit.shooting import Trial, Windows
from sim.analysis.fit.signal import Signal
from sim.analysis.fit.stretch import MOST_PERIODS, first_trial, shortest_window
from sim.analysis.fit.uncertainty import Estimate
from sim.arrays import Floats
from sim.models.custom.model import Custom


class Failure(enum.StrEnum):
    """Why a recording does not fit."""

    NOISE = enum.auto()
    SHORT = enum.auto()
    SHAPE = enum.auto()
    STEP = enum.auto()
    GROWTH = enum.auto()
    UNDETERMINED = enum.auto()


class Forecast(NamedTuple):
    seconds: float
    error: float
    """The RMS error over those seconds, in the signal's unit. The median, of several starts."""
    starts: int


class Swing(NamedTuple):
    time: float
    period: float
    amplitude: float
    """Of the coordinate."""


class Friction(NamedTuple):
    kinds: tuple[str, ...]
    """The fewest that explain the recording."""
    rivals: tuple[tuple[str, ...], ...]
    """Other sets of as many kinds that do about as well."""
    errors: Mapping[str, float]
    """The RMS residual with each kind alone, to first order, in the signal's unit."""


@dataclass(frozen=True, eq=False)
class Fit:
    """If it has a `failure`, it gives no numbers, but still shows the nearest motion."""

    trial: Trial
    signal: Signal
    """All of it, of which the fit used the part from `start` to `end`."""
    failure: Failure | None = None
    periods: tuple[Estimate, ...] = ()
    """Of small swings, longest first."""
    constants: Mapping[str, Estimate] = field(default_factory=dict)
    friction: Friction | None = None
    forecasts: tuple[Forecast, ...] = ()
    left_out: tuple[float, float] | None = None
    """The times that the forecasts were tested on."""
    spikes: int = 0

    @property
    def hypothesis(self) -> Hypothesis:
        return self.trial.hypothesis

    @property
    def start(self) -> float:
        return float(self.trial.windows.begins[0])

    @property
    def end(self) -> float:
        return float(self.trial.windows.times[-1])

    @property
    def window(self) -> float:
        """The seconds after which the fitted motion starts again from the recording."""
        return (self.end - self.start) / len(self.trial.windows)

    @cached_property
    def model(self) -> Custom:
        return self.hypothesis.with_values(self.trial.values)

    @property
    def residuals(self) -> Signal:
        """The recording minus the fit."""
        return Signal(self.trial.windows.times, -self.trial.residuals * self.trial.spreads)

    @property
    def error(self) -> float:
        return float(np.sqrt((self.residuals.values**2).mean()))

    @property
    def error_share(self) -> float:
        """Of the signal's own RMS."""
        return self.error / float(self.trial.spreads.mean())

    def state_at(self, time: float) -> Floats:
        """The twin's state that matches the recording from `time` on."""
        is_fitted = self.start <= time <= self.end
        track = self.trial.track if is_fitted else self.recorded
        return np.asarray(self.hypothesis.states_of(self.trial.values, track, np.array([time]))[0])

    def readings_from(self, state: Floats, start: float, times: Floats) -> Floats:
        """What the sensor would read at `times`, had the twin been in `state` at `start`."""
        lapses, values = np.diff(times, prepend=start), self.trial.values
        motion = self.hypothesis.run(values, state[None], lapses, np.array([0, len(times)]))
        return self.hypothesis.readings(values, motion)

    @cached_property
    def recorded(self) -> Track:
        """The real pendulum's states. What the sensor does not show is fitted, swing by swing."""
        hypothesis, values = self.hypothesis, self.trial.values
        earliest = self.start - 10 * hypothesis.period
        signal = self.signal.between(earliest, self.start + MOST_PERIODS * hypothesis.period)
        signal = signal.thinned(hypothesis.period / 100)
        windows = Windows.tiling(signal, signal.times[0], shortest_window(hypothesis, signal))
        trial = first_trial(hypothesis, windows, self.trial.spreads, values).settled(6)
        states = hypothesis.states_of(values, trial.track, signal.times)
        if hypothesis.reading == "radial":  # each window chose left and right for itself
            scaled = states * [math.tau / hypothesis.period, 1]
            for later in np.flatnonzero((scaled[1:] * scaled[:-1]).sum(axis=1) < 0):
                states[later + 1 :] *= -1
            first = np.searchsorted(signal.times, self.start).clip(max=len(signal) - 1)
            states *= np.sign(states[first] @ self.trial.starts[0]) or 1
        coefficients = values[len(hypothesis.unknowns) :]
        for channel, coordinate in hypothesis.shown.items():
            zero, gain = coefficients[2 * channel : 2 * channel + 2]
            states[:, coordinate] = (signal.values[:, channel] - zero) / gain
        return Track(signal.times, states)

    @cached_property
    def swings(self) -> list[Swing]:
        """Each whole swing of the fitted motion, if it has one coordinate."""
        if self.hypothesis.may_be_chaotic:
            return []
        times = np.arange(self.start, self.end, self.hypothesis.period / 50)
        places, rates = self.hypothesis.states_of(self.trial.values, self.trial.track, times).T
        turns = np.flatnonzero(rates[:-1] * rates[1:] < 0)
        when = times[turns] + np.diff(times)[turns] * rates[turns] / (
            rates[turns] - rates[turns + 1]
        )
        widths = np.abs(np.diff(places[turns])) / 2
        return [
            Swing(*map(float, (first, last - first, (one + other) / 2)))
            for first, last, one, other in zip(when, when[2:], widths, widths[1:], strict=False)
        ]


def forecast_errors(
    trial: Trial, signal: Signal, starts: Floats, lead: float, seconds: float
) -> Floats:
    """The RMS error over `seconds` from each of `starts`, knowing only the `lead` s before."""
    known = Windows.spanning(signal, starts - lead, starts)
    if not len(known):
        return np.zeros(0)
    settled = first_trial(trial.hypothesis, known, trial.spreads, trial.values).settled(8)
    whole = Windows.spanning(signal, known.begins, known.begins + lead + seconds + 1e-9)
    ahead = Trial(trial.hypothesis, whole, trial.spreads, trial.values, settled.finished().starts)
    is_new = whole.times >= whole.repeated(whole.begins) + lead
    counts = whole.sums(is_new.astype(float))
    squares = whole.sums(((ahead.residuals * trial.spreads) ** 2).mean(axis=1) * is_new)
    return np.sqrt(squares[counts > 0] / counts[counts > 0])
