"""Light that greets a success or a crash. Each burst swells once and fades, so nothing flashes."""

import math

import numpy as np

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.world import props
from sim.arrays import Floats, direction

BURST_SECONDS = 1.5
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_BURSTS = {"gain": (16, 110, "gold"), "crash": (22, 130, "pink"), "win": (90, 520, "")}
"""How many sparks, how far they fly in units, and their colour unless they have all."""


def draw_burst(
    canvas: Canvas, theme: Theme, name: str, centre: Floats, age: float, unit: float, calm: bool
) -> None:
    """A `calm` one is a glow alone."""
    count, reach, hue = _BURSTS[name]
    left, spread = max(1 - age / BURST_SECONDS, 0), -math.expm1(-4.5 * age)
    color = linear(theme.palette[hue or "gold"])
    strength = 0.7 * min(8 * age, 1) * left**3 * theme.exposure
    canvas.glows(centre, min(reach, 170) * unit, color, strength)
    if calm:
        return
    number = np.arange(count)
    bearings: Floats = np.linspace(0, count * _GOLDEN_ANGLE, count, endpoint=False)
    ways = direction(bearings) * np.sqrt((number + 3) / count)[:, None] * reach * unit
    heads = centre + spread * ways + np.array([0, 0.16 * reach * unit * age**2])
    colors = color if hue else theme.colors("rainbow", 0, 7)[number % 7]
    tails = heads - (0.02 + 0.22 * (1 - spread)) * spread * ways
    canvas.strokes(tails, heads, (1 + 3.2 * left) * unit, colors, left**2)
    canvas.glows(heads, 16 * unit, colors, 0.5 * left**2 * theme.glow)


def draw_award(
    canvas: Canvas,
    theme: Theme,
    stars: int,
    centre: Floats,
    homes: Floats,
    done: float,
    unit: float,
    calm: bool,
) -> None:
    """The stars appear large about `centre`, one by one, and then fly to their `homes`."""
    number = np.arange(3)
    places = centre + unit * np.column_stack([215 * (number - 1), -45 * (number == 1)])
    grown = np.ones(3) if calm else ((done - 0.1 * number) / 0.13).clip(0, 1)
    flown = 0.0 if calm else min(max((done - 0.78) / 0.22, 0), 1) ** 2
    radii = unit * (100 + flown * (36 - 100)) * (grown + 0.9 * grown * np.sin(np.pi * grown))
    places += flown * (homes - places)
    if not flown:
        props.draw_empty_stars(canvas, theme, places[stars:], 100 * unit)
    shown = (number < stars) & (grown > 0)
    props.draw_stars(
        canvas, theme, places[shown], radii[shown], (0.2 * (number - 1) * (1 - flown))[shown]
    )
