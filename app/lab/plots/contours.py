"""Curves of equal energy, for the phase portrait of a pendulum with one coordinate."""

import functools
import math
from dataclasses import replace

import numpy as np

from assets.catalogue import Catalogue
from render.plot import Axis, Curve, Look, Plot
from render.theme import Theme, linear
from sim.analysis.quantities import Quantity, coordinate_pairs
from sim.arrays import Floats
from sim.core.model import Model

_GRID = (181, 120)
_LEVELS = 8


def has_contours(model: Model, x: Quantity, y: Quantity) -> bool:
    pairs = [(value.name, rate.name) for value, rate in coordinate_pairs(model)]
    is_plane = len(model.equations.scales) == 2 and not model.is_driven
    return is_plane and (x.name, y.name) in (pairs or [("angle1", "rate1")])


def with_contours(plot: Plot, model: Model, theme: Theme, words: Catalogue) -> Plot:
    """The view widens to take in the separatrix, which is the contour through a hilltop."""
    x, y = plot.x, plot.y
    middle, span = (x.low + x.high) / 2, x.high - x.low
    ends = (-180.0, 180.0) if x.turn else (middle - 0.75 * span, middle + 0.75 * span)
    factor = math.radians(1) if x.unit == "°" else 1.0
    top, contours, separatrix = _contours(model, ends, max(-y.low, y.high), factor)
    quiet = linear(theme.quiet_text)
    guides = [Curve(contours, 0.55 * quiet, Look.FAINT, is_data=False)]
    if len(separatrix):
        guides.append(Curve(separatrix, quiet, Look.DASHES, words("lab.separatrix"), is_data=False))
    x, y = replace(x, low=ends[0], high=ends[1]), replace(y, low=-top, high=top)
    return Plot(x, y, [*guides, *plot.curves], plot.notes)


@functools.lru_cache(maxsize=4)
def _contours(
    model: Model, ends: tuple[float, float], fastest: float, factor: float
) -> tuple[float, Floats, Floats]:
    """The highest rate that they cover, the contours, and the separatrix. NaN parts the lines."""
    from contourpy import contour_generator

    def energy(places: Floats, rates: Floats | float) -> Floats:
        states = factor * np.stack(np.broadcast_arrays(places, rates), axis=-1)
        with np.errstate(all="ignore"):
            return np.nan_to_num(
                model.energy(states).total, nan=np.nan, posinf=np.nan, neginf=np.nan
            )

    # A little beyond the ends, so that a hilltop on one of them is found.
    places = np.interp(np.arange(-20, 3621), [-20, 3620], np.add(ends, np.diff(ends) / [-180, 180]))
    still = energy(places, 0.0)
    hilltops = still[1:-1][(still[1:-1] > still[:-2]) & (still[1:-1] >= still[2:])]
    if len(hilltops):
        lowest = places[np.nanargmin(still), None]
        kinetic = float((energy(lowest, 1.0) - energy(lowest, 0.0))[0])  # at unit rate
        if kinetic > 0:
            fastest = max(fastest, 1.3 * math.sqrt((hilltops.max() - np.nanmin(still)) / kinetic))
    top = Axis.around("", "", np.array([-fastest, fastest])).high
    across, up = np.linspace(*ends, _GRID[0]), np.linspace(-top, top, _GRID[1])
    energies = energy(across, up[:, None])
    if np.isnan(energies).all():
        return top, np.zeros((0, 2)), np.zeros((0, 2))
    generator = contour_generator(across, up, np.ma.masked_invalid(energies))

    def lines(levels: Floats) -> Floats:
        found = (np.asarray(line) for level in levels for line in generator.lines(level))
        gap = np.full((1, 2), np.nan)
        return np.concatenate([gap[:0], *(part for line in found for part in (line, gap))])

    # Evenly spaced in rate, since energy goes with its square.
    low, high = np.nanmin(energies), np.nanmax(energies)
    levels = low + (high - low) * (np.arange(1, _LEVELS + 1) / (_LEVELS + 1)) ** 2
    return top, lines(levels), lines(np.unique(hilltops)[-4:])
