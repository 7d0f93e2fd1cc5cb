"""Finding the stretch in which the pendulum swings freely.

The model is fitted to many short windows that overlap. It fails in those where a hand holds or
pushes the pendulum, and finds no swing in those where it hangs still.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from sim.analysis.fit.friction import free_with
from sim.analysis.fit.hypothesis import Hypothesis, Track
from sim.analysis.fit.shooting import FEWEST_SAMPLES, Trial, Windows, solved
from sim.analysis.fit.signal import Signal
from sim.arrays import Floats

MOST_PERIODS = 500
_OVERLAP = 3
_FAINTEST = 0.02
"""Of the widest swing."""
_WELL_MATCHED = 0.03


class Stretch(NamedTuple):
    start: float
    end: float
    error: float
    """The usual one in a window, as a share of the swing."""


def shortest_window(hypothesis: Hypothesis, signal: Signal) -> float:
    """In seconds."""
    return max(hypothesis.period * (0.35 if hypothesis.may_be_chaotic else 1), 7 * signal.interval)


def first_trial(
    hypothesis: Hypothesis, windows: Windows, spreads: Floats, values: Floats | None = None
) -> Trial:
    """With the starts that the signal itself suggests."""
    values = hypothesis.first_values if values is None else values
    signal = windows.signal.dense or windows.signal
    guess = Track(signal.times, hypothesis.guess(signal))
    starts = hypothesis.states_of(values, guess, windows.begins)
    trial = Trial(hypothesis, windows, spreads, values, starts)
    # Chaos, or passing near the top, magnifies a rough start. So it is refined in stages.
    is_sensitive = hypothesis.may_be_chaotic or np.ptp(guess.states[:, 0]) > 4
    for share in (0.2, 0.5) if is_sensitive else ():
        enough = np.searchsorted(signal.times, windows.begins) + FEWEST_SAMPLES
        soonest = np.append(signal.times, np.inf)[enough.clip(max=len(signal))]
        ends = np.maximum(windows.begins + share * (windows.ends - windows.begins), soonest)
        short = replace(trial, windows=Windows.spanning(signal, windows.begins, ends))
        trial = replace(trial, starts=short.settled().finished().starts)
    return trial


def within_limit(signal: Signal, period: float, start: float | None) -> Signal:
    """At most MOST_PERIODS. Unless `start` is given, a long wait at the beginning is skipped."""
    if signal.duration <= MOST_PERIODS * period:
        return signal
    if start is None:
        coarse = signal.thinned(period / 8)
        rates = coarse.smoothed(coarse.values[:, 0], period / 12, 1)
        power = coarse.smoothed(rates**2, 3 * period)
        start = coarse.times[(power > 0.3 * power.max()).argmax()] - 6 * period
    return signal.between(start, start + MOST_PERIODS * period)


def free_stretch(
    hypotheses: Sequence[Hypothesis], signal: Signal, on_progress: Callable[[], None]
) -> Stretch:
    """By the likeliest hypothesis, unless it matches badly and another does far better."""
    found = _stretch_by(hypotheses[0], signal, on_progress)
    for hypothesis in hypotheses[1:]:
        if found.error > _WELL_MATCHED:
            other = _stretch_by(hypothesis, signal, on_progress)
            found = other if other.error < 0.7 * found.error else found
    return found


def _stretch_by(hypothesis: Hypothesis, signal: Signal, on_progress: Callable[[], None]) -> Stretch:
    signal = signal.sampled(shortest_window(hypothesis, signal) / 16)
    seconds, times = shortest_window(hypothesis, signal), signal.times
    whole = Stretch(times[0], times[-1], math.inf)
    count = round(_OVERLAP * (signal.duration / seconds - 1)) + 1
    begins = np.linspace(times[0], times[-1] - seconds, max(count, 0))
    windows = Windows.spanning(signal, begins, begins + seconds * (1 + 1e-9))
    if len(windows) < 2 * _OVERLAP:
        return whole
    trial = first_trial(hypothesis, windows, hypothesis.spreads(signal)).settled()

    swings, errors = _swings_and_errors(trial)
    shares = np.where(swings > 0.1 * np.percentile(swings, 90), errors / swings, np.inf)
    best = np.sort(np.argsort(shares)[: (np.isfinite(shares).sum() + 1) // 2])
    chosen = windows.begins[best[:: 1 + len(best) // 40]]
    if not len(chosen):
        return whole
    clean = trial.on(Windows.spanning(signal, chosen, chosen + seconds * (1 + 1e-9)))
    clean = solved(clean, free_with(trial, ["viscous"]), 0.1, 0.01, on_progress)
    trial = first_trial(hypothesis, windows, trial.spreads, clean.values).settled()
    swings, errors = _swings_and_errors(trial)

    is_lively = swings > 0.1 * np.percentile(swings, 90)
    if not is_lively.any():
        return whole
    usual_error = np.percentile(errors[is_lively], 40)
    usual_share = np.percentile(errors[is_lively] / swings[is_lively], 40)
    is_good = errors <= np.maximum(3 * usual_error, max(3 * usual_share, 0.04) * swings)
    is_good &= errors <= max(5 * usual_share, 0.3) * swings  # as when dry friction makes it stick
    # Noise alone makes up a small swing in each window, so look at several together.
    is_good &= ndimage.median_filter(swings, 2 * _OVERLAP + 1, mode="nearest") > np.maximum(
        _FAINTEST * swings[is_good].max(initial=0), 0.6 * np.minimum(errors, usual_error)
    )
    runs = np.where(is_good, np.cumsum(~is_good) + 1, 0)
    if not runs.any():
        return whole
    kept = np.flatnonzero(runs == np.bincount(runs, swings * is_good).argmax())
    # The window beside a bad one may still hold a little of the handling.
    first, last = kept[0] + (kept[0] > 0), kept[-1] - (kept[-1] < len(windows) - 1)
    first, last = (first, last) if first <= last else (kept[0], kept[-1])
    return Stretch(windows.times[windows.bounds[first]], windows.ends[last], float(usual_share))


def _swings_and_errors(trial: Trial) -> tuple[Floats, Floats]:
    """The RMS of each window's fitted motion about its own mean, and of its residuals."""
    windows = trial.windows
    readings = (windows.values / trial.spreads + trial.residuals) * (np.abs(trial.residuals) < 50)
    means = windows.sums(readings) / windows.counts[:, None]
    return windows.rms(readings - windows.repeated(means)) + 1e-12, windows.rms(trial.residuals)
