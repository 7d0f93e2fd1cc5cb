"""The frequencies that make up a recorded quantity."""

import numpy as np

from app.lab.numbers import written
from assets.catalogue import Catalogue
from render.plot import Axis, Curve, Plot
from sim.analysis import signals
from sim.analysis.quantities import Quantity
from sim.analysis.signals import Samples
from sim.arrays import Floats
from sim.tick import TICK


def spectrum_of(samples: Samples, quantity: Quantity, color: Floats, words: Catalogue) -> Plot:
    """Its amplitudes are as they are, and not yet in powers of ten."""
    values, unit = samples.rows[:, quantity.column], quantity.unit or quantity.label
    values = values[np.isfinite(values)]
    points, limit, peak = np.zeros((0, 2)), 2, "…"
    if len(values) >= 100 and not samples.is_constant(quantity.key):
        if quantity.wraps:
            values, is_sine = signals.bounded(values)
            unit = f"sin {quantity.label or 'θ'}" if is_sine else unit
        frequencies, amplitudes = signals.spectrum(values)
        highest = frequencies[np.flatnonzero(amplitudes >= 0.01 * amplitudes.max())[-1]]
        limit = next(top for top in (2, 5, 10, 20, 50, 150) if top >= min(1.3 * highest, 150))
        points = np.stack([frequencies, amplitudes], axis=1)[frequencies <= limit]
        found = signals.peak_frequency(frequencies, amplitudes, len(values) * TICK)
        if found and amplitudes.max() > 1e-9 * np.ptp(values):  # a pure drift leaves only rounding
            peak = written(found.value, "Hz", 5, uncertainty=found.uncertainty)
    x, y = Axis(words("lab.frequencies"), "Hz", 0, limit), Axis(words("lab.swing"), unit, 0, 1)
    return Plot(x, y, [Curve(points, color)], (words("lab.peak", value=peak),) * (peak != "…"))
