"""The measurements that an outcome has to plot, and thinning them to what can be seen."""

from dataclasses import dataclass

import numpy as np

from app.recordings.recording import Kind
from app.screens.twin.job import Outcome
from app.system.tables import Table
from assets.catalogue import Catalogue
from sim.arrays import Floats

TURN = 360
_BUCKETS = 450
_MOST_COLUMNS = 3


@dataclass(frozen=True, eq=False)
class Traces:
    """Each array has rows of a time and then a value for each channel."""

    signal: Floats
    unit: str
    scale: float = 1.0
    """From the fit's unit to `unit`."""
    residuals: Floats | None = None
    span: tuple[float, float] | None = None
    rest: Floats | None = None
    """Of each channel, for angles that go over the top. They are shown within a turn of it."""
    names: tuple[str, ...] = ()
    """Of the channels, if they are only some columns of a file that could not be fitted."""

    @classmethod
    def of(cls, outcome: Outcome) -> "Traces | None":
        if twin := outcome.twin:
            fit, scale = twin.fit, twin.to_unit
            signal, residuals = (
                np.column_stack([each.times, scale * each.values])
                for each in (fit.signal, fit.residuals)
            )
            span = (fit.start, fit.end)
            rest = None
            turns = twin.unit == "°" and fit.hypothesis.name != "spring"
            if turns and np.ptp(signal[:, 1:], axis=0).max() > TURN:
                hanging = np.zeros_like(fit.model.start())
                rest = scale * fit.readings_from(hanging, 0, np.zeros(1))[0]
            return cls(signal, twin.unit, scale, residuals if outcome.scene else None, span, rest)
        if not outcome.recording:
            return None
        request = outcome.choices.request
        run = outcome.recording.nearest_run(request.run)
        chosen = [each for each in run.columns if str(each.number) in request.signals]
        likely = [each for each in run.columns if each.kind not in (Kind.OTHER, Kind.UNKNOWN)]
        columns = (chosen or likely or run.columns)[:_MOST_COLUMNS]
        if not columns:
            return None
        units = {each.unit for each in columns}
        rows = np.column_stack([run.times, *(each.values for each in columns)])
        return cls(
            rows, units.pop() if len(units) == 1 else "", names=tuple(c.name for c in columns)
        )

    def tables(self, words: Catalogue) -> list[Table]:
        """The fitted part of the signal, with its residuals."""
        if self.residuals is None:
            return []
        times, unit = self.residuals[:, 0], f" ({self.unit})" * bool(self.unit)
        signal = [np.interp(times, self.signal[:, 0], each) for each in self.signal.T[1:]]
        numbers = [f" {n + 1}" * (len(signal) > 1) for n in range(len(signal))]
        names = words("twin.ghost"), words("twin.residual")
        headings = [f"{words('chooser.time')} (s)", *(a + b + unit for a in names for b in numbers)]
        return [(names[1], headings, np.column_stack([times, *signal, self.residuals[:, 1:]]))]

    def wrapped(self, channels: list[Floats]) -> list[Floats]:
        if self.rest is None:
            return channels
        return [
            np.column_stack([points[:, 0], (points[:, 1] - rest + TURN / 2) % TURN - TURN / 2])
            for points, rest in zip(channels, self.rest, strict=True)
        ]


def visible(rows: Floats, low: float, high: float) -> list[Floats]:
    """The points of each channel between two times. Thinning keeps every peak."""
    first, last = np.searchsorted(rows[:, 0], (low, high))
    rows = rows[max(first - 1, 0) : last + 1]
    channels = (rows[:, [0, index]] for index in range(1, rows.shape[1]))
    return [_thinned(each[np.isfinite(each[:, 1])], low, high) for each in channels]


def _thinned(points: Floats, low: float, high: float) -> Floats:
    times, values = points.T
    buckets = (times - low) * (_BUCKETS / (high - low)) // 1
    firsts = np.flatnonzero(np.diff(buckets, prepend=-np.inf))
    if len(points) <= 2 * len(firsts):
        return points
    lasts = np.append(firsts[1:], len(points)) - 1
    ends = np.column_stack([way.reduceat(values, firsts) for way in (np.minimum, np.maximum)])
    ends = np.where((values[firsts] > values[lasts])[:, None], ends[:, ::-1], ends)
    return np.column_stack([np.column_stack([times[firsts], times[lasts]]).ravel(), ends.ravel()])
