"""Marks that show what a hand can do or is doing. All are in pixels, and sized by `unit`."""

import math

import numpy as np

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from sim.arrays import Floats, direction, smoothstep

_FLIP = np.array([1, -1])
FACING = np.diag([1.0, -1.0])
"""A plane is given by how its unit vectors, to the right and upwards, look on the screen."""


def draw_hover(
    canvas: Canvas, theme: Theme, centre: Floats, radius: float, unit: float, held: bool
) -> None:
    gap, width, opacity = (6, 3.2, 1.0) if held else (10, 2.2, 0.7)
    canvas.rings(centre, radius + gap * unit, max(width * unit, 1), linear(theme.text), opacity)


def draw_invitation(
    canvas: Canvas, theme: Theme, centre: Floats, radius: float, unit: float, seconds: float
) -> None:
    """A slow ripple from a bob, for someone who will not read the hint."""
    phase = seconds / 2.2 % 1
    opacity = 0.8 * min(8 * phase, 1) * (1 - phase) ** (1 + theme.fade_power)
    canvas.rings(centre, radius + (4 + 46 * phase) * unit, 2.5 * unit, linear(theme.text), opacity)


def draw_net(
    canvas: Canvas, theme: Theme, centre: Floats, radius: float, unit: float, opacity: float
) -> None:
    """A ring of dots about a finger that waits for a weight, or is drawing one in."""
    dots = centre + radius * direction(np.linspace(0, math.tau, 20, endpoint=False))
    canvas.discs(dots, max(2.8 * unit, 1), linear(theme.text), opacity)


def draw_brake(canvas: Canvas, theme: Theme, centre: Floats, heat: float, unit: float) -> None:
    """Two shoes that close on a drum and glow, as `heat` goes from 0 to 1."""
    eased = smoothstep(heat)
    opacity, drum = min(2.5 * eased, 1), 46 * unit
    hot, metal = linear(theme.tension) ** 1.6, linear(theme.mount)
    canvas.glows(centre, 5 * drum, hot, 0.9 * eased * theme.glow)
    canvas.rings(centre, drum - 4 * unit, 7 * unit, linear(theme.rod), opacity)
    arc = direction(math.pi / 2 + np.linspace(-0.95, 0.95, 15))
    gap = 26 * unit * (1 - min(1.6 * eased, 1))
    for side in (np.array([1, 1]), np.array([-1, 1])):
        middle = centre + side * [gap, 0]
        stem = middle + side * np.array([[drum + 20 * unit, 0], [drum + 46 * unit, 0]])
        canvas.strokes(stem[0], stem[1], 9 * unit, metal, opacity, shine=0.5)
        for out, width, color in ((19, 8, metal), (8, 7.5, metal + eased * (hot - metal))):
            shoe = middle + side * (drum + out * unit) * arc
            canvas.strokes(shoe[:-1], shoe[1:], width * unit, color, opacity)


def draw_dots(
    canvas: Canvas, theme: Theme, start: Floats, end: Floats, skip: float, unit: float
) -> None:
    """A dotted line that leaves out its first `skip` units."""
    distance = float(np.linalg.norm(end - start))
    steps = np.arange((skip + 16) * unit, min(distance, 3000 * unit), 16 * unit)
    dots = start + steps[:, None] / max(distance, 1) * (end - start)
    canvas.discs(dots, 2 * unit, linear(theme.quiet_text), 0.7)


def draw_angle(
    canvas: Canvas,
    theme: Theme,
    corner: Floats,
    angle: float,
    radius: float,
    unit: float,
    plane: Floats = FACING,
) -> Floats:
    """A plumb line, and an arc from it to `angle`. Returns a place for the label."""
    dashes = corner + np.arange(0.33, 1.4, 0.13)[:, None] * -radius * plane[1]
    down = -0.06 * radius * plane[1]
    canvas.strokes(dashes, dashes + down, max(unit, 0.6), linear(theme.quiet_text))
    arc = corner + radius * direction(np.linspace(0, angle, 2 + int(8 * abs(angle)))) @ plane
    canvas.polyline(arc, max(1.5 * unit, 0.7), linear(theme.accent))
    # A narrow angle has no room for its label, which then goes beyond the plumb line.
    bearing = angle / 2 if abs(angle) > 1.1 else -math.copysign(0.75, angle)
    way = direction(np.array(bearing)) @ plane
    label: Floats = corner + (radius + 78 * unit / max(math.hypot(*way), 1e-9)) * way
    return label


def draw_arrow(canvas: Canvas, color: Floats, tail: Floats, tip: Floats, unit: float) -> None:
    length = float(np.linalg.norm(tip - tail))
    if length < 2:
        return
    back = (tail - tip) / length * min(20 * unit, 0.6 * length)
    side = 0.55 * back[::-1] * _FLIP
    starts = np.array([tail, tip + back + side, tip + back - side])
    canvas.strokes(starts, np.tile(tip, (3, 1)), max(2.2 * unit, 0.8), color)


def draw_handle(canvas: Canvas, theme: Theme, centre: Floats, unit: float, active: bool) -> None:
    color = linear(theme.accent if active else theme.text)
    canvas.rings(centre, (13 if active else 10) * unit, max(2.4 * unit, 1), color)
    canvas.discs(centre, 3 * unit, color)


def draw_flipped_link(
    canvas: Canvas, theme: Theme, hinge: Floats, mass: Floats, unit: float, age: float
) -> None:
    """A link's outline at a moment `age` seconds ago, with one ripple to announce it."""
    color = linear(theme.accent)
    draw_dots(canvas, theme, hinge, mass, 0, unit)
    canvas.rings(mass, 18 * unit, max(2.5 * unit, 1), color)
    if 0 <= age < 1:
        canvas.rings(mass, (18 + 130 * math.sqrt(age)) * unit, 4 * unit, color, (1 - age) ** 3)
