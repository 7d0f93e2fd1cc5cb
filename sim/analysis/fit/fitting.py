"""From a signal and some hypotheses to the best fit, and a verdict on it.

The windows grow fourfold at a time, for as long as the model keeps step with the recording. For
regular motion, the last one is the whole stretch.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.analysis.fit import friction
from sim.analysis.fit.friction import KINDS, free_with
from sim.analysis.fit.hypothesis import Hypothesis
from sim.analysis.fit.result import Failure, Fit, Forecast, Friction, forecast_errors
from sim.analysis.fit.shooting import Flags, Trial, Windows, solved
from sim.analysis.fit.signal import Signal
from sim.analysis.fit.stretch import first_trial, free_stretch, shortest_window, within_limit
from sim.analysis.fit.uncertainty import Covariance, Estimate, covariance_of
from sim.analysis.linearised import NoModesError
from sim.analysis.modes import normal_modes
from sim.arrays import Floats
from sim.core.parameter import FaultsError

_SAMPLES = 3000
"""About as many as are fitted. A longer stretch still gets `_SAMPLES_A_PERIOD`."""
_SAMPLES_A_PERIOD = 12
_CLEARLY_BETTER = 25
"""In χ², for one hypothesis to displace a likelier one."""

# The limits of a fit. Each is an RMS error, as a share of the signal's own RMS.
MOST_NOISE = 0.75
MOST_MISFIT = 0.2
"""Of the part that is not noise."""
MOST_DRIFT = 0.15
"""Of what a longer window adds."""
FEWEST_PERIODS, FEWEST_PERIODS_IN_STEP = 1.8, 10
_FEWEST_SAMPLES = 20
"""Fewer could be matched by chance."""
MOST_UNCERTAINTY = 0.05
"""Of a period."""


class AmbiguousError(ValueError):
    """Two hypotheses explain the signal equally well, and disagree about the period."""


@dataclass(frozen=True, eq=False)
class _Attempt:
    """How far one hypothesis got."""

    trial: Trial
    covariance: Covariance
    failure: Failure | None


@dataclass
class _Progress:
    report: Callable[[float], None]
    done: float = 0.0
    goal: float = 0.0

    def begin(self, share: float) -> None:
        """The next part of the work is this share of the whole."""
        self.done, self.goal = self.goal, self.goal + share

    def __call__(self) -> None:
        self.done += (self.goal - self.done) / 12
        self.report(self.done)


def fitted(
    signal: Signal,
    hypotheses: Sequence[Hypothesis],
    start: float | None,
    end: float | None,
    report: Callable[[float], None],
) -> Fit:
    """The likeliest hypothesis is first. An end that is None is found. Raises AmbiguousError.

    `report` is given the share that is done, and may raise to stop the work.
    """
    progress, first = _Progress(report), hypotheses[0]
    progress.begin(0.15)
    with np.errstate(all="ignore"):
        part = within_limit(signal.between(start, end), first.period, start)
        part = part.thinned(min(first.period / 100, part.duration / _SAMPLES))
        clean = part.without_spikes()
        if start is None or end is None:
            found = free_stretch(hypotheses, clean, progress)
            start, end = found.start if start is None else start, found.end if end is None else end
        part, clean = part.between(start, end), clean.between(start, end)
        start = start if clean.times[0] - start < first.period else clean.times[0]
        longest = shortest_window(first, clean) / _SAMPLES_A_PERIOD
        sample = clean.sampled(min(1.5 * clean.duration / _SAMPLES, longest))
        attempts, spreads = list[_Attempt](), first.spreads(sample)
        for hypothesis in hypotheses:
            progress.begin(0.55 / len(hypotheses))
            best = min((_variance(c.trial) for c in attempts if not c.failure), default=math.inf)
            attempts.append(_attempted(hypothesis, sample, spreads, start, best, progress))
        progress.begin(0.3)
        fit = _concluded(_best_of(attempts), signal, progress)
    return replace(fit, spikes=len(part) - len(clean))


def _attempted(
    hypothesis: Hypothesis,
    signal: Signal,
    spreads: Floats,
    start: float,
    to_beat: float,
    on_progress: _Progress,
) -> _Attempt:
    """It gives up once its variance is far above `to_beat`, since longer windows only add to it."""
    seconds, span = shortest_window(hypothesis, signal), signal.times[-1] - start
    windows = Windows.tiling(signal, start, seconds)
    windows = windows if len(windows) else Windows.tiling(signal, start, span)
    trial = first_trial(hypothesis, windows, spreads)
    trial = solved(trial, free_with(trial, ["viscous"]), 0.01, 0.01, on_progress)
    free, floor = free_with(trial, KINDS), _variance(trial)
    covariance = covariance_of(trial, free_with(trial, ["viscous"]), 0.01)
    failure = Failure.NOISE if floor > MOST_NOISE**2 else None
    if span < FEWEST_PERIODS * hypothesis.period or len(signal) < _FEWEST_SAMPLES:
        failure = failure or Failure.SHORT
    if failure or trial.misfit > 1.5 * MOST_MISFIT:
        return _Attempt(trial, covariance, failure or Failure.SHAPE)

    is_double, kept, reach = hypothesis.name == "double", None, 0.0
    while reach < span:
        if _variance(trial) > 2 * to_beat + 1e-12:
            return _Attempt(trial, covariance, Failure.SHAPE)
        # Chaos would undo windows much longer than a period.
        seconds = hypothesis.period if is_double else 4 * seconds
        seconds = span if seconds > span / 1.5 else seconds
        longer = solved(
            trial.on(Windows.tiling(signal, start, seconds)),
            free,
            covariance.noise,
            0.003,
            on_progress,
        )
        chance = 0.8 * floor / math.sqrt(len(windows))  # what the noise alone may add
        if _variance(longer) - floor > MOST_DRIFT**2 + chance:
            break
        trial, kept, reach = longer, longer, math.inf if is_double else seconds
        covariance = covariance_of(trial, free, covariance.noise)
    needed = 1 if hypothesis.may_be_chaotic else FEWEST_PERIODS_IN_STEP
    if kept is None or reach < min(span, needed * hypothesis.period):
        return _Attempt(longer, covariance, Failure.STEP)
    if trial.misfit > MOST_MISFIT:
        failure = Failure.SHAPE
    return _Attempt(
        trial, covariance, Failure.NOISE if _variance(trial) > MOST_NOISE**2 else failure
    )


def _variance(trial: Trial) -> float:
    freedom = trial.residuals.size - len(trial.directions) * len(trial.windows)
    return float((trial.residuals**2).sum()) / max(freedom, 1)


def _best_of(attempts: list[_Attempt]) -> _Attempt:
    best, *others = [attempt for attempt in attempts if not attempt.failure] or attempts[:1]
    for other in others:
        noise = min(best.covariance.noise, other.covariance.noise)
        gain = (best.trial.cost(noise) - other.trial.cost(noise)) / noise
        if more := len(best.trial.windows) - len(other.trial.windows):
            gain = math.copysign(math.inf, more)
        periods = best.trial.hypothesis.period, other.trial.hypothesis.period
        if abs(gain) < _CLEARLY_BETTER and max(periods) > 1.7 * min(periods):
            raise AmbiguousError
        best = other if gain > _CLEARLY_BETTER else best
    return best


def _concluded(attempt: _Attempt, signal: Signal, on_progress: _Progress) -> Fit:
    trial, noise = attempt.trial, attempt.covariance.noise
    if attempt.failure:
        return Fit(trial, signal, attempt.failure)
    free, compared = free_with(trial, KINDS), None
    if any(trial.hypothesis.frictions):
        mixes = friction.mixes_of(trial, attempt.covariance)
        best, *rivals = friction.supported(mixes, noise)
        if best.excess > MOST_DRIFT**2 * trial.residuals.size:
            return Fit(trial, signal, Failure.GROWTH)
        squares, error = (trial.residuals**2).sum() + 1e-300, Fit(trial, signal).error
        errors = {
            kind: error * math.sqrt(1 + mix.excess / squares)
            for kind, mix in zip(KINDS, mixes[1:], strict=False)
        }
        compared = Friction(best.kinds, tuple(mix.kinds for mix in rivals), errors)
        trial, free = friction.trial_of(trial, best)
    trial = solved(trial, free, noise, 1e-4, on_progress)
    covariance = covariance_of(trial, free, noise)
    count = len(trial.hypothesis.unknowns)
    if trial.hypothesis.name == "custom" and covariance.is_degenerate(count, trial.residuals.size):
        return Fit(trial, signal, Failure.UNDETERMINED)
    try:
        periods = _periods(trial, free, covariance)
    except FaultsError:
        return Fit(trial, signal, Failure.UNDETERMINED)
    if trial.hypothesis.name in ("simple", "spring") and not (periods and _oscillates(trial)):
        return Fit(trial, signal, Failure.SHORT)
    if any(each.uncertainty > MOST_UNCERTAINTY * each.value for each in periods):
        return Fit(trial, signal, Failure.UNDETERMINED)
    uncertainties = np.zeros(len(free))
    uncertainties[free] = [covariance.along(way) for way in np.diag(trial.sizes[free])]
    constants = {
        name: Estimate(float(trial.values[i]), float(uncertainties[i]), unknown.unit)
        for i, (name, unknown) in enumerate(trial.hypothesis.unknowns.items())
        if free[i] and unknown.unit is not None
    }
    left_out, forecasts = _forecasts(trial, free, noise, on_progress)
    return Fit(trial, signal, None, periods, constants, compared, forecasts, left_out)


def _oscillates(trial: Trial) -> bool:
    """Whether it swings to and fro, or goes round. A ramp or a decay also obeys the equations."""
    places, rates = trial.motion.states.T
    goes_round = trial.hypothesis.name == "simple" and np.ptp(places) > math.tau
    return bool(goes_round or (rates[1:] * rates[:-1] < 0).sum() >= 3)


def _periods(trial: Trial, free: Flags, covariance: Covariance) -> tuple[Estimate, ...]:
    hypothesis = trial.hypothesis
    is_friction = np.array(hypothesis.frictions) != ""

    def periods(values: Floats) -> Floats:
        modes = normal_modes(hypothesis.with_values(values * ~is_friction))
        return np.array([1 / mode.frequency for mode in modes])

    try:
        found = periods(trial.values)
        gradients = np.zeros((len(free), len(found)))
        for i in np.flatnonzero((free & ~is_friction)[: len(hypothesis.unknowns)]):
            nudged = periods(trial.values + 1e-4 * np.diag(trial.sizes)[i])
            gradients[i] = (nudged - found) / 1e-4 if len(nudged) == len(found) else math.nan
    except NoModesError:
        return ()
    return tuple(
        Estimate(float(period), covariance.along(gradient), "s")
        for period, gradient in zip(found, gradients[free].T, strict=True)
        if np.isfinite(gradient).all()
    )


def _forecasts(
    trial: Trial, free: Flags, noise: float, on_progress: _Progress
) -> tuple[tuple[float, float], tuple[Forecast, ...]]:
    """From a second fit, which never sees a quarter of the stretch."""
    windows, signal = trial.windows, trial.windows.signal
    start, span = windows.begins[0], windows.times[-1] - windows.begins[0]
    if len(windows) == 1:
        split = signal.times[3 * len(signal) // 4]
        known = Windows.spanning(signal, windows.begins, np.array([split]))
        blind = solved(trial.on(known), free, noise, 1e-3, on_progress) if len(known) else trial
        misses = (replace(blind, windows=windows).residuals * trial.spreads)[windows.times >= split]
        error = float(np.sqrt((misses**2).mean()))
        return (split, start + span), (Forecast(start + span - split, error, 1),)
    # The second quarter is left out, because by the last the motion may have become easy.
    first = max(len(windows) // 4, 1)
    after = max(len(windows) // 2, first + 1)
    edges = np.append(windows.begins, windows.times[-1] + 1e-9)
    others = np.r_[:first, after : len(windows)]
    known = Windows.spanning(signal, edges[others], edges[others + 1])
    blind = solved(trial.on(known), free, noise, 1e-3, on_progress)
    lead, forecasts = 0.5 * span / len(windows), []
    for seconds in float(f"{2 * lead:.1g}") * np.array([0.5, 1, 2]):
        count = min(round((edges[after] - seconds - edges[first]) / lead) + 1, 24)
        starts = np.linspace(edges[first], edges[after] - seconds, max(count, 0))
        if len(errors := forecast_errors(blind, signal, starts, lead, seconds)):
            forecasts.append(Forecast(float(seconds), float(np.median(errors)), len(errors)))
    return (edges[first], edges[after]), tuple(forecasts)
