"""A column that might show the motion."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.fitting.source import FEWEST_ROWS, Span, from_column
from app.recordings.recording import Column, Kind, Run
from sim.analysis.fit.signal import CLEAR_SHARE, Signal


@dataclass(frozen=True, eq=False)
class Candidate:
    column: Column
    signal: Signal
    """Within the span."""

    @cached_property
    def swings(self) -> bool:
        """Chaos has no clear period, but it is smooth and it keeps turning back."""
        values = self.signal.values[:, 0]
        if len(np.unique(values[:: 1 + len(values) // 5000])) < 5:
            return False
        is_clear = self.signal.peak.share > CLEAR_SHARE
        is_smooth = np.diff(values).var() < 0.3 * values.var()
        return is_clear or (is_smooth and self.column.kind is Kind.ANGLE)

    @property
    def strength(self) -> float:
        return self.signal.peak.amplitude * (self.column.to_si or 1)

    def follows(self, other: "Candidate") -> bool:
        """Whether it is only another view of the `other`'s motion, such as its rate or height."""
        signal = other.signal.thinned(other.signal.peak.period / 50)[:5000]
        blur = signal.peak.period / 30
        place, rate = (signal.smoothed(signal.values[:, 0], blur, order) for order in (0, 1))
        own = signal.smoothed(
            np.interp(signal.times, self.signal.times, self.signal.values[:, 0]), blur
        )
        terms = np.column_stack([place**0, place, rate, (place - place.mean()) ** 2, rate**2])
        terms /= np.abs(terms).max(axis=0).clip(1e-300)
        return bool((own - terms @ np.linalg.lstsq(terms, own)[0]).var() <= 0.05 * own.var())


def candidates_among(run: Run, columns: Sequence[Column], span: Span) -> list[Candidate]:
    found = []
    for column in columns:
        if np.isfinite(column.values).sum() >= FEWEST_ROWS:
            signal = span.of(from_column(run, column).signal)
            if len(signal) >= FEWEST_ROWS and np.ptp(signal.values) > 0:
                found.append(Candidate(column, signal))
    return found


def label_of(column: Column) -> str:
    return f'"{column.heading}" (column {column.number})' if column.heading else column.name
