"""Crossings, periods and spectra of recorded motion, given as rows of quantities a tick apart."""

import numpy as np

from sim.arrays import Floats, Ints
from sim.quantities import COLUMNS, QUANTITIES
from sim.tick import TICK

_ANGLES = np.array([quantity.unit == "°" for quantity in QUANTITIES])
# Turns samples at −1, 0, 1 and 2 into the coefficients of the cubic through them.
_TO_CUBIC = np.linalg.inv(np.vander([-1.0, 0, 1, 2], increasing=True))


def rising_through_zero(values: Floats, is_angle: bool) -> Ints:
    """Each i with values[i] < 0 ≤ values[i + 1] that has a neighbour on both sides."""
    before, after = values[1:-2], values[2:-1]
    rising = (before < 0) & (after >= 0)
    return np.flatnonzero(rising & (after - before < 180) if is_angle else rising) + 1


def at_crossings(around: Floats, column: int) -> Floats:
    """The rows at which `column` is zero, from the four `around` each, shaped (crossing, 4, …)."""
    around = around.copy()
    turns = np.rint((around[..., _ANGLES] - around[:, 1:2, _ANGLES]) / 360)
    around[..., _ANGLES] -= 360 * turns
    cubics = _TO_CUBIC @ around
    a, b, c, d = cubics[..., column].T
    s = around[:, 1, column] / (around[:, 1, column] - around[:, 2, column])
    for _ in range(3):  # Newton's method
        slope = b + s * (2 * c + 3 * s * d)
        s = np.clip(s - (a + s * (b + s * (c + s * d))) / np.where(slope, slope, np.inf), 0, 1)
    rows: Floats = np.einsum("np,npq->nq", s[:, None] ** np.arange(4), cubics)
    rows[:, _ANGLES] -= 360 * np.rint(rows[:, _ANGLES] / 360)
    return rows


def crossings(rows: Floats, name: str, sign: int = 1) -> Floats:
    """The interpolated rows at which a quantity passes zero, upwards or (`sign` −1) downwards."""
    column = COLUMNS[name]
    places = rising_through_zero(sign * rows[:, column], bool(_ANGLES[column]))
    return at_crossings(rows[places[:, None] + np.arange(-1, 3)], column)


def timed_period(rows: Floats) -> float | None:
    """Between the first link's last two passes through the vertical in one direction; or, if it
    only bounces, between its last two lowest points."""
    for name, sign in (("angle1", 1), ("angle1", -1), ("vy1", 1)):
        is_moving = len(rows) and np.ptp(rows[:, COLUMNS[name]]) > 1e-9
        if is_moving and len(times := crossings(rows, name, sign)[:, COLUMNS["t"]]) > 1:
            return float(times[-1] - times[-2])
        if name == "angle1" and sign < 0 and is_moving:
            return None
    return None


def spectrum(values: Floats, is_angle: bool) -> tuple[Floats, Floats]:
    """Frequencies in Hz and amplitudes, through a Hann window."""
    values = np.unwrap(values, period=360) if is_angle else values
    window = np.hanning(len(values))
    length = 2 << (len(values) - 1).bit_length()  # padded, so that peaks are drawn smooth
    waves = np.fft.rfft((values - np.average(values, weights=window)) * window, length)
    return np.fft.rfftfreq(length, TICK).astype(np.float64), 2 * np.abs(waves) / window.sum()


def peak_frequency(frequencies: Floats, amplitudes: Floats) -> float:
    """The top of the parabola through the highest three points."""
    top = int(amplitudes[1:-1].argmax()) + 1
    left, middle, right = np.log(amplitudes[top - 1 : top + 2] + 1e-300)
    shift = 0.5 * (left - right) / min(left - 2 * middle + right, -1e-12)
    return float(frequencies[1] * (top + np.clip(shift, -1, 1)))
