"""Rigid bodies: flat bars with a pin in each hinge, and a quartered disc at the centre of mass."""

import numpy as np

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from sim.arrays import Floats

_HATCH = 0.08 + 0.073 * np.arange(12)
_QUADRANT = np.stack([0.08 + 1j * _HATCH, np.sqrt(0.89**2 - _HATCH**2) + 1j * _HATCH])
_QUADRANTS = np.hstack([_QUADRANT, -_QUADRANT])
"""The ends of the strokes that fill two opposite quarters of the unit disc."""
_SMALLEST_MARK = 3.5
"""In pixels. A smaller mark is a plain dot."""
_MOST_LAYERED = 12
"""Up to this many bars are each finished before the next, so that one hides another's mark."""


def widths(densities: Floats, largest: float) -> Floats:
    """Half the width of each bar, which grows with its mass for each metre."""
    shares: Floats = np.maximum((densities / densities.max()) ** (1 / 3), 0.5)
    return 0.8 * largest * shares


def extents(hinges: Floats, tips: Floats, centres: Floats) -> tuple[Floats, Floats]:
    """A bar goes on to a centre of mass that lies beyond either of its ends."""
    ways = tips - hinges
    first, last = np.minimum(centres, 0)[:, None], np.maximum(centres, 1)[:, None]
    return hinges + first * ways, hinges + last * ways


def draw_bodies(
    canvas: Canvas,
    theme: Theme,
    hinges: Floats,
    tips: Floats,
    centres: Floats,
    radii: Floats,
    colors: Floats,
) -> None:
    """`hinges` and `tips` are shaped (copy, bar, axis). `centres` are shares of the way between."""
    colors = np.broadcast_to(colors, (*hinges.shape[:2], 3))
    canvas.glows(tips[:, -1], 4 * radii[-1], colors[:, -1], 0.6 * theme.glow)
    every = 1 if len(radii) <= _MOST_LAYERED else len(radii)
    for first in range(0, len(radii), every):
        own = slice(first, first + every)
        _draw(canvas, theme, hinges[:, own], tips[:, own], centres[own], radii[own], colors[:, own])


def _draw(
    canvas: Canvas,
    theme: Theme,
    hinges: Floats,
    tips: Floats,
    centres: Floats,
    radii: Floats,
    colors: Floats,
) -> None:
    (starts, ends), ground = extents(hinges, tips, centres), linear(theme.ground)
    face = (0.7 * np.sqrt(colors) + 0.3 * np.sqrt(ground)) ** 2
    canvas.strokes(starts, ends, 1.1 * radii, ground, 0.8)
    canvas.strokes(starts, ends, radii, colors, shine=0.55)
    canvas.strokes(starts, ends, 0.76 * radii, face, shine=0.12)
    canvas.discs(hinges, 0.52 * radii, ground)
    canvas.balls(hinges, 0.42 * radii, linear(theme.rod))
    canvas.discs(tips, 0.24 * radii, ground)

    dark, light = sorted((ground, linear(theme.text)), key=np.sum)
    middles, size = hinges + centres[:, None] * (tips - hinges), 0.62 * radii
    canvas.discs(middles, size, dark)
    if size.max() >= _SMALLEST_MARK:
        canvas.discs(middles, 0.86 * size, light)
        turns = np.exp(1j * np.angle((tips - hinges) @ np.array([1, 1j])))
        offsets = (size * turns)[..., None, None] * _QUADRANTS
        lines = middles[..., None, None, :] + np.stack([offsets.real, offsets.imag], axis=-1)
        pen = np.maximum(0.09 * size, 0.6)[:, None]
        canvas.strokes(lines[..., 0, :, :], lines[..., 1, :, :], pen, dark)
