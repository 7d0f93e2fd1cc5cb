"""Turning some columns into the signal that is fitted, and into the ways to explain it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.recordings.recording import Column, Kind, Run
from sim.analysis.fit import single
from sim.analysis.fit.arc import along_line, angles_of, arc_of
from sim.analysis.fit.double import Arms, arms_of, double
from sim.analysis.fit.hypothesis import Hypothesis
from sim.analysis.fit.mechanisms import GRAVITY
from sim.analysis.fit.signal import Signal
from sim.analysis.fit.stretch import within_limit
from sim.arrays import Floats

FEWEST_ROWS = 12
_FINEST_FOR_ARMS = 0.004
"""In s, between the samples that a double pendulum's shape is guessed from."""
_MOST_UNEXPLAINED = 0.2
"""Of the torques, for two angles to count as a double pendulum's."""

_READINGS = {
    Kind.ANGLE: ("place", "place"),
    Kind.RATE: ("rate", "rate"),
    Kind.POSITION: ("sideways", "place"),
    Kind.VELOCITY: ("sideways rate", "rate"),
    Kind.ACCELERATION: ("acceleration", "acceleration"),
}
"""What each kind of column reads, on a pendulum and on a spring."""


@dataclass(frozen=True, eq=False)
class Source:
    columns: tuple[Column, ...]
    signal: Signal
    kind: Kind
    unit: str
    gain: float | None
    """The signal's units in one SI unit, if that is known."""
    gain_sd: float = 0.0
    """The share by which the gain may be wrong."""
    likely: str = "simple"
    """The model to prefer if two do as well."""
    is_radial: bool = False
    """Whether it is known to be the acceleration along the string."""
    arms: Arms | None = None
    notes: tuple[str, ...] = ()

    @property
    def is_height(self) -> bool:
        return self.kind is Kind.POSITION and [each.axis for each in self.columns] == ["y"]

    def noting(self, note: str) -> "Source":
        return replace(self, notes=(*self.notes, note))


@dataclass(frozen=True)
class Span:
    """The times that the user allows."""

    start: float | None
    end: float | None

    def of(self, signal: Signal) -> Signal:
        return signal.between(self.start, self.end)

    def sample_of(self, signal: Signal) -> Signal:
        """As much as a first guess needs."""
        part = self.of(signal)
        period = part.peak.period
        part = within_limit(part, period, self.start)
        return part.thinned(max(min(period / 60, part.duration / 5000), part.duration / 50_000))


def from_column(run: Run, column: Column) -> Source:
    signal, gain = Signal.of(run.times, column.values), column.to_si and 1 / column.to_si
    is_upright = column.kind in (Kind.POSITION, Kind.VELOCITY) and column.axis != "x"
    likely = "spring" if is_upright else "simple"
    source = Source((column,), signal, column.kind, column.unit, gain, likely=likely)
    if column.kind is Kind.ACCELERATION and gain:
        return replace(
            source, signal=replace(signal, values=signal.values / gain), unit="m/s²", gain=1.0
        )
    if column.kind in (Kind.ANGLE, Kind.UNKNOWN):
        turn = math.tau * gain if gain else _turn_of(signal.values[:, 0])
        if turn:
            signal = replace(signal, values=np.unwrap(signal.values, period=turn, axis=0))
            unit = column.unit or {math.tau: "rad", 360: "°"}.get(turn, "")
            return replace(source, signal=signal, kind=Kind.ANGLE, unit=unit, gain=turn / math.tau)
    return source


def from_path(run: Run, columns: Sequence[Column], span: Span) -> Source:
    """The angle about the pivot if the path is an arc, or else the place along it."""
    x, y = columns
    path = Signal.of(run.times, x.values, y.values * (y.to_si or 1) / (x.to_si or y.to_si or 1))
    if arc := arc_of(span.of(path).values):
        signal = Signal.of(path.times, angles_of(path.values - arc.centre))
        radius = f"{arc.radius:.4g} {x.unit}".strip()
        note = f"The path is an arc of radius {radius}, and the angle is taken about its centre."
        return Source((x, y), signal, Kind.ANGLE, "rad", 1.0, arc.relative_sd, notes=(note,))
    places, is_upright = along_line(path.values)
    signal, gain = Signal.of(path.times, places), x.to_si and 1 / x.to_si
    source = Source((x, y), signal, Kind.POSITION, x.unit, gain)
    source = replace(source, likely="spring" if is_upright else "simple")
    return source.noting("The path is too straight to show a pivot, so the place along it is used.")


def from_two_paths(run: Run, columns: Sequence[Column], span: Span) -> Source | None:
    """A double pendulum's elbow and tip, in either order."""
    both = Signal.of(run.times, *(column.values for column in columns))
    if len(span.of(both)) < FEWEST_ROWS:
        return None
    paths = np.split(both.values, 2, axis=1)
    arcs = [
        (arc, i)
        for i, path in enumerate(np.split(span.of(both).values, 2, axis=1))
        if (arc := arc_of(path))
    ]
    if not arcs:
        return None
    arc, upper = min(arcs, key=lambda found: found[0].scatter)
    angles = angles_of(paths[upper] - arc.centre), angles_of(paths[1 - upper] - paths[upper])
    return _as_double(tuple(columns), Signal.of(both.times, *angles), span)


def from_two_angles(run: Run, columns: Sequence[Column], span: Span) -> Source | None:
    """None unless they move as a double pendulum's do."""
    sources = [from_column(run, column) for column in columns]
    # Each is unwrapped on its own rows, and they may have been sampled in turn.
    times = sources[0].signal.times
    times = times[(times >= sources[1].signal.times[0]) & (times <= sources[1].signal.times[-1])]
    values = [np.interp(times, s.signal.times, s.signal.values[:, 0]) for s in sources]
    found = []
    for guess in {1.0, math.degrees(1)} if any(s.gain is None for s in sources) else {1.0}:
        angles = (each / (s.gain or guess) for each, s in zip(values, sources, strict=True))
        if source := _as_double(tuple(columns), Signal.of(times, *angles), span):
            unit = "radians" if guess == 1 else "degrees"
            is_stated = all(s.gain for s in sources)
            found.append(source if is_stated else source.noting(f"The angles are taken as {unit}."))
    return min(found, key=lambda s: s.arms.unexplained if s.arms else 0, default=None)


def hypotheses_for(source: Source, model: str | None, span: Span) -> list[Hypothesis]:
    """The likeliest first."""
    signal, gain, kind = span.sample_of(source.signal), source.gain, source.kind
    if source.arms:
        return [double(signal, source.arms)]
    on_pendulum, on_spring = _READINGS.get(kind, ("place", "place"))
    gains, twists = [gain], kind in (Kind.ANGLE, Kind.RATE)
    if twists and not gain:
        turned = np.ptp(signal.values) * (signal.peak.period / math.tau if kind is Kind.RATE else 1)
        is_radians = turned < math.tau or (kind is Kind.ANGLE and single.turns_over(signal))
        gains = [1.0, math.degrees(1)] if is_radians else [math.degrees(1), None]
    found = [single.pendulum(signal, on_pendulum, each, source.gain_sd) for each in gains]
    if kind is Kind.ACCELERATION:
        middle = abs(signal.values.mean())
        feels_weight = single.LEAST_WEIGHT < middle < 2 * GRAVITY
        is_one_sided = 0.6 < middle / (math.sqrt(2) * signal.values.std()) < 1.6
        if source.is_radial or feels_weight or is_one_sided:
            is_certain = source.is_radial or feels_weight or model == "simple"
            found = [single.radial(signal), *([] if is_certain else found)]
    if model == "simple" or (source.is_radial and not model):
        return found
    spring = single.spring(signal, on_spring, gain, twists)
    if model == "spring" or source.is_height:
        return [spring]
    return [spring, *found] if source.likely == "spring" else [*found, spring]


def _as_double(columns: tuple[Column, ...], signal: Signal, span: Span) -> Source | None:
    if len(span.of(signal)) < FEWEST_ROWS:
        return None
    part = span.of(signal).thinned(_FINEST_FOR_ARMS)
    speeds = np.abs(np.diff(part.values, axis=0)).sum(axis=1)
    quiet = np.searchsorted(speeds.cumsum(), 0.05 * speeds.sum())  # it may begin at rest
    arms = arms_of(part[quiet if len(part) > 6000 else 0 :][:6000].without_spikes())
    if not arms or arms.unexplained > _MOST_UNEXPLAINED:
        return None
    signal = replace(signal, values=signal.values @ arms.mixing.T)
    conventions = [
        (arms.is_swapped, "The first angle is the lower arm's."),
        (arms.is_relative, "The lower angle is measured from the upper arm."),
        (arms.mixing.min() < 0, "The lower angle is measured the other way round."),
    ]
    notes = [note for is_so, note in conventions if is_so]
    return Source(columns, signal, Kind.ANGLE, "rad", 1.0, arms=arms, notes=tuple(notes))


def _turn_of(values: Floats) -> float | None:
    """A whole turn in the values' unit, if they jump by one as an encoder's do."""
    jumps, whole = np.abs(np.diff(values)), np.ptp(values)
    if jumps.max(initial=0) < 0.7 * whole or np.median(jumps) > 0.1 * whole:
        return None
    turns = (math.tau, 360, 1024, 4096, 16384)
    return next((turn for turn in turns if 0.9 * turn < whole <= 1.001 * turn), None)
