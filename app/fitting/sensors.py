"""What gyroscopes, accelerometers and force sensors feel of a swing."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.fitting.candidate import Candidate, label_of
from app.fitting.source import FEWEST_ROWS, Source, Span, from_column
from app.recordings.recording import Kind, RecordingError, Run
from sim.analysis.fit.mechanisms import GRAVITY
from sim.analysis.fit.signal import Signal
from sim.analysis.fit.single import LEAST_WEIGHT


def from_axes(run: Run, lively: list[Candidate], axes: list[Candidate]) -> Source:
    """The best axis of one sensor."""
    best = max(lively, key=lambda each: each.strength)
    if best.column.kind is Kind.ACCELERATION:
        period = best.signal.peak.period
        slower = [each for each in lively if abs(each.signal.peak.period / period - 2) < 0.1]
        if across := max(slower, key=lambda each: each.strength, default=None):
            if across.strength < 0.3 * best.strength or across.signal.peak.share < 0.6:
                return replace(from_column(run, best.column), is_radial=True)
            best = across
        elif along := _along_weight(run, axes, best):
            return along
    source = with_felt_weight(from_column(run, best.column), axes)
    if best.column.kind is Kind.RATE and source.gain:
        # A tilted gyroscope shares the rate between its axes.
        rates = Signal.of(run.times, best.column.values, *(each.column.values for each in axes))
        rates = rates.between(best.signal.times[0], best.signal.times[-1])
        if len(rates) >= FEWEST_ROWS:
            products = np.cov(rates.values.T)[0]
            cosine = products[0] / float(np.linalg.norm(products[1:]))
            return replace(source, gain=source.gain * cosine, gain_sd=0.03)
    return source


def _along_weight(run: Run, axes: list[Candidate], best: Candidate) -> Source | None:
    """A tilted accelerometer shares the weight, and the pull along the string, between its axes."""
    columns = tuple(each.column for each in axes)
    signal = Signal.of(run.times, *(each.values * (each.to_si or 0) for each in columns))
    if len(part := signal.between(best.signal.times[0], best.signal.times[-1])) < FEWEST_ROWS:
        return None
    weight = np.median(part.values, axis=0)
    if (size := np.linalg.norm(weight)) < LEAST_WEIGHT:
        return None
    along = Signal.of(signal.times, signal.values @ weight / size)
    peak = along.between(part.times[0], part.times[-1]).peak
    is_same = abs(peak.period / best.signal.peak.period - 1) < 0.1
    if not is_same or peak.amplitude < 0.7 * best.strength:
        return None
    return Source(columns, along, Kind.ACCELERATION, "m/s²", 1.0)


def with_felt_weight(source: Source, axes: list[Candidate]) -> Source:
    """Across the swing, an accelerometer that feels gravity reads an unknown small part of it."""
    others = [each for each in axes if each.column not in source.columns]
    is_felt = any(
        abs(e.signal.values.mean()) * (e.column.to_si or 1) > LEAST_WEIGHT for e in others
    )
    return replace(source, gain=None) if source.kind is Kind.ACCELERATION and is_felt else source


def from_force(path: Path, source: Source, model: str | None, span: Span) -> Source:
    """In a swing of A, the tension has a mean of mg·(1 + A²/4), and ripples by mg·3A²/4."""
    if model == "spring":
        return source
    if not model:
        raise ambiguous(path, source)
    part = span.of(source.signal)
    ripple, mean = math.sqrt(2) * part.peak.amplitude, float(np.median(part.values))
    if abs(mean) < ripple:
        cause = f"{label_of(source.columns[0])} does not hold the bob's weight"
        raise RecordingError(f"{path}: {cause}; zero the sensor before you hang the bob on it")
    mass = (mean - math.copysign(ripple / 3, mean)) / GRAVITY
    signal = replace(source.signal, values=source.signal.values / mass)
    source = Source(source.columns, signal, Kind.ACCELERATION, "m/s²", 1.0, is_radial=True)
    return source.noting("The force is divided by the mass that its mean implies.")


def ambiguous(path: Path, source: Source) -> RecordingError:
    return RecordingError(
        f"{path}: {label_of(source.columns[0])} may be the pull along a pendulum's string, "
        "which comes twice in each swing, or the bounce of a spring; "
        "say which with --model simple or --model spring"
    )
