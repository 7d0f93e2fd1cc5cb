"""Crossings, periods and spectra of recorded motion, given as rows of quantities a tick apart."""

import math
from dataclasses import dataclass, field

import numpy as np

from sim.analysis.quantities import ANGLES, COLUMNS
from sim.arrays import Floats, Ints
from sim.tick import TICK

# Turns samples at −1, 0, 1 and 2 into the coefficients of the cubic through them.
_TO_CUBIC = np.linalg.inv(np.vander([-1.0, 0, 1, 2], increasing=True))
_CENTRAL_SLOPE = np.array([-1, 7, 7, -1]) / 12
"""Gives the slope at a sample from the two rises on each side of it."""
_FEWEST_CYCLES = 2.5


def whole_turns(degrees: Floats) -> Floats:
    """The nearest multiples of 360."""
    return 360 * np.rint(degrees / 360)


def rising_through_zero(values: Floats, is_angle: bool) -> Ints:
    """Each i with values[i] < 0 ≤ values[i + 1] that has a neighbour on both sides."""
    before, after = values[1:-2], values[2:-1]
    rising = (before < 0) & (after >= 0)
    return np.flatnonzero(rising & (after - before < 180) if is_angle else rising) + 1


def above(values: Floats, level: float, is_angle: bool) -> Floats:
    """How far above `level`; for angles, the short way round."""
    heights = values - level
    return heights - whole_turns(heights) if is_angle and level else heights


def at_crossings(around: Floats, column: int, level: float = 0.0) -> Floats:
    """The rows at which `column` is at `level`, from the four `around` each: (crossing, 4, …)."""
    around, wraps = around.copy(), ANGLES[: around.shape[-1]]
    around[..., column] -= level
    angles = np.unwrap(around[..., wraps], period=360, axis=1)
    around[..., wraps] = angles - whole_turns(angles[:, 1:2])
    cubics = _TO_CUBIC @ around
    a, b, c, d = cubics[..., column].T
    s = around[:, 1, column] / (around[:, 1, column] - around[:, 2, column])
    for _ in range(3):  # Newton's method
        slope = b + s * (2 * c + 3 * s * d)
        s = np.clip(s - (a + s * (b + s * (c + s * d))) / np.where(slope, slope, np.inf), 0, 1)
    rows: Floats = np.einsum("np,npq->nq", s[:, None] ** np.arange(4), cubics)
    rows[:, column] += level
    rows[:, wraps] -= whole_turns(rows[:, wraps])
    return rows


def crossings(rows: Floats, name: str, sign: int = 1, level: float = 0.0) -> Floats:
    """The interpolated rows at which a quantity passes `level`, up or (`sign` −1) down."""
    column, is_angle = COLUMNS[name], bool(ANGLES[COLUMNS[name]])
    places = rising_through_zero(sign * above(rows[:, column], level, is_angle), is_angle)
    return at_crossings(rows[places[:, None] + np.arange(-1, 3)], column, level)


@dataclass(frozen=True)
class Estimate:
    value: float
    uncertainty: float = 0.0


TOO_FAST = Estimate(math.nan, math.inf)
"""What samples a tick apart cannot show."""


@dataclass(frozen=True, eq=False)
class Samples:
    """Rows a tick apart, and the true slope of every quantity at a few of them."""

    rows: Floats
    places: Ints
    slopes: Floats
    _columns: dict[int, Floats] = field(default_factory=dict, init=False)

    def unseen(self, name: str) -> float:
        """About how much the quantity moves between samples without their showing it.

        A wave faster than half the tick rate looks like a slower one, but its true slope differs
        from that one's by at least its amplitude times 2π a tick.
        """
        column = COLUMNS[name]
        first, end = self.places.searchsorted([2, len(self.rows) - 2])
        rises = np.diff(self._column(column))
        if ANGLES[column]:
            rises -= whole_turns(rises)
        around = rises[self.places[first:end, None] + np.arange(-2, 2)]
        gaps = TICK * self.slopes[first:end, column] - around @ _CENTRAL_SLOPE
        gaps = gaps[np.isfinite(gaps)]
        return math.sqrt(float(gaps @ gaps) / len(gaps)) / math.tau if len(gaps) else 0.0

    def is_constant(self, name: str) -> bool:
        """Apart from rounding errors."""
        if not len(values := self._finite(name)):
            return True
        low, high = float(values.min()), float(values.max())
        return high - low <= max(1e-9 * max(-low, high), 1e-12)

    def is_too_fast(self, name: str) -> bool:
        if self.is_constant(name):
            return False
        return self.unseen(name) > 0.1 * float(self._finite(name).std())

    def _finite(self, name: str) -> Floats:
        values = self._column(COLUMNS[name])
        return values[np.isfinite(values)]

    def _column(self, column: int) -> Floats:
        """Gathered once, since each of its numbers is in a cache line of its own."""
        if column not in self._columns:
            self._columns[column] = self.rows[:, column].copy()
        return self._columns[column]


def timed_period(samples: Samples) -> Estimate | None:
    """Between the first link's last two passes through the vertical in one direction; or, if it
    only bounces, between its last two lowest points."""
    name, signs = ("vy1", [1]) if samples.is_constant("angle1") else ("angle1", [1, -1])
    return _timed(samples, name, signs)


def timed_coordinate(samples: Samples, value: str, rate: str) -> Estimate | None:
    """Between its last two turning points on one side; or, if it goes round, for its last turn."""
    rates = samples.rows[:, COLUMNS[rate]]
    goes_round = ANGLES[COLUMNS[value]] and ((rates >= 0).all() or (rates <= 0).all())
    return _timed(samples, value if goes_round else rate, [1, -1])


def _timed(samples: Samples, name: str, signs: list[int]) -> Estimate | None:
    if len(samples.places) < 3 or samples.is_constant(name):
        return None
    if samples.is_too_fast(name):
        return TOO_FAST
    column = COLUMNS[name]
    for sign in signs:
        # Five rows about each crossing, for the fourth difference that bounds the cubic's error.
        places = rising_through_zero(sign * samples.rows[:-1, column], bool(ANGLES[column]))
        if len(places) >= 2:
            # A short period spans few samples, so it is timed over all those of the last second.
            is_short = places[-1] - places[-2] < 0.1 / TICK
            cycles = int((places >= places[-1] - 1 / TICK).sum()) - 1 if is_short else 1
            around = samples.rows[places[[-1 - cycles, -1], None] + np.arange(-1, 4)]
            first, second = at_crossings(around[:, :4], column)[:, COLUMNS["t"]].tolist()
            values = around[..., column]
            values = np.unwrap(values, period=360) if ANGLES[column] else values
            errors = 0.03 * np.abs(np.diff(values, 4)[:, 0]) + 2 * samples.unseen(name)
            ticks = float((errors / np.abs(values[:, 2] - values[:, 1])).sum())
            return Estimate((second - first) / cycles, ticks * TICK / cycles)
    return None


def highest(values: Floats) -> float:
    """Between samples too: the top of the parabola through the highest three."""
    top = int(values[1:-1].argmax()) + 1
    left, middle, right = values[top - 1 : top + 2].tolist()
    if middle < max(left, right) or left == right:
        return float(values.max())
    return float(middle + (right - left) ** 2 / (8 * (2 * middle - left - right)))


def bounded(angles: Floats) -> tuple[Floats, bool]:
    """Angles in degrees with no jumps, and whether it took their sine to make them so.

    One that goes round and round grows without limit, and that growth would swamp its spectrum.
    """
    unwrapped = angles.copy()
    unwrapped[1:] -= whole_turns(np.diff(unwrapped)).cumsum()
    goes_round = bool(np.ptp(unwrapped) >= 360)
    return (np.sin(np.radians(angles)) if goes_round else unwrapped), goes_round


def spectrum(values: Floats) -> tuple[Floats, Floats]:
    """Frequencies in Hz and amplitudes, through a Hann window, without any steady drift."""
    window, across = np.hanning(len(values)), np.linspace(-1, 1, len(values))
    drift = np.average(values * across, weights=window) / np.average(across**2, weights=window)
    rest = values - np.average(values, weights=window) - drift * across
    length = 2 << (len(values) - 1).bit_length()  # padded, so that peaks are drawn smooth
    waves = np.fft.rfft(rest * window, length)
    return np.fft.rfftfreq(length, TICK).astype(np.float64), 2 * np.abs(waves) / window.sum()


def peak_frequency(frequencies: Floats, amplitudes: Floats, seconds: float) -> Estimate | None:
    """The top of the parabola through the highest three points, from a record `seconds` long.

    None if that is a mere trend, which does not repeat itself within the record.
    """
    top = int(amplitudes[1:-1].argmax()) + 1
    left, middle, right = np.log(amplitudes[top - 1 : top + 2] + 1e-300)
    shift = 0.5 * (left - right) / min(left - 2 * middle + right, -1e-12)
    peak = float(frequencies[1] * (top + np.clip(shift, -1, 1)))
    cycles = peak * seconds
    # The parabola's own error, and the leak from the mirror image at negative frequency.
    return Estimate(peak, (0.002 + cycles**-3) / seconds) if cycles >= _FEWEST_CYCLES else None
