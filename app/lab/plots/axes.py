"""Axes for the lab's quantities, and the changes of unit that a plot may be given."""

import math
from dataclasses import replace

import numpy as np

from assets.catalogue import Catalogue
from render.plot import Axis, Plot
from sim.analysis.quantities import Quantity
from sim.arrays import Floats

_LOGARITHMIC = ("separation", "energy_error")


def name_of(quantity: Quantity, words: Catalogue) -> str:
    if quantity.label:
        return quantity.label
    mass = words("lab.tip") if quantity.mass == "_tip" else quantity.mass
    return words(f"quantity.{quantity.word or quantity.kind}", mass=mass).strip()


def axis_for(quantity: Quantity, values: Floats, words: Catalogue) -> Axis:
    return Axis.around(name_of(quantity, words), quantity.unit, values, 360 * quantity.wraps)


def in_powers(plot: Plot, decades: int) -> Plot:
    """With a logarithmic upright axis, which spans no more than so many powers of ten."""
    curves = []
    for curve in plot.curves:
        powers = np.log10(np.maximum(curve.points[:, 1], 1e-300))
        curves.append(replace(curve, points=np.stack([curve.points[:, 0], powers], axis=1)))
    known = np.concatenate([np.zeros(0), *(curve.points[:, 1] for curve in curves)])
    known = known[np.isfinite(known) & (known > -300)]
    high = math.ceil(known.max() + 0.1) if len(known) else 0
    low = max(math.floor(known.min() - 0.1), high - decades) if len(known) else -6
    return replace(plot, y=Axis(plot.y.name, plot.y.unit, low, high, 0, True), curves=curves)


def as_it_suits(plot: Plot, quantity: Quantity) -> Plot:
    """What grows by factors is drawn in powers of ten."""
    return in_powers(plot, 18) if quantity.name in _LOGARITHMIC else plot


def in_radians(plot: Plot) -> Plot:
    axes, scales, shifts = [], [], []
    for axis in (plot.x, plot.y):
        factor = math.radians(1) if axis.unit.startswith("°") else 1.0
        scale, shift = (1.0, math.log10(factor)) if axis.is_logarithmic else (factor, 0.0)
        low, high = scale * axis.low + shift, scale * axis.high + shift
        unit = axis.unit.replace("°", "rad")
        axes.append(replace(axis, unit=unit, low=low, high=high, turn=factor * axis.turn))
        scales.append(scale)
        shifts.append(shift)
    curves = [replace(curve, points=curve.points * scales + shifts) for curve in plot.curves]
    return replace(plot, x=axes[0], y=axes[1], curves=curves)
