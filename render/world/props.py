"""The things that challenges add to a scene. All places are pixels, and `unit` sizes the lines."""

import math

import numpy as np
from numpy.typing import ArrayLike

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.world import cues
from render.world.parts.plates import dimmed, draw_plates, rolled
from render.world.repeats import repeatable
from sim.arrays import Floats, direction

_STAR = np.tile([0.86, 0.4], 5)[:, None], np.arange(10) * math.tau / 10
_STAR_FACE = linear((255, 222, 96))
_SPIKES = np.arange(10) * math.tau / 10
_TAPER = np.array([[1.05, 0.92, 0.78, 0.64], [0.035, 0.07, 0.11, 0.15]])[..., None, None]
"""The lengths and the radii of the strokes that make a spike."""
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def _star_corners(radius: ArrayLike, turns: ArrayLike) -> Floats:
    """From the centres. Shaped (star, corner, axis), or (corner, axis) if all are alike."""
    lengths, bearings = _STAR
    ways = lengths * direction(bearings + np.asarray(turns)[..., None])
    corners: Floats = np.asarray(radius)[..., None, None] * ways
    return corners


def draw_stars(
    canvas: Canvas, theme: Theme, centres: Floats, radius: ArrayLike, turns: ArrayLike = 0.0
) -> None:
    if not len(centres):
        return
    corners, gold = _star_corners(radius, turns), linear(theme.palette["gold"])
    radii = np.asarray(radius)
    canvas.glows(centres, 2.6 * radii, gold, 0.55 * theme.glow)
    for size, pen, ink in ((1, 0.15, gold), (0.66, 0.2, _STAR_FACE)):
        at = centres[:, None] + size * corners
        canvas.strokes(at, rolled(at, 1), pen * radii[..., None], ink)
    canvas.discs(centres, 0.3 * radii, _STAR_FACE)


@repeatable
def draw_empty_stars(
    canvas: Canvas, theme: Theme, centres: Floats, radius: float, ink: Floats | None = None
) -> None:
    if not len(centres):
        return
    at = centres[:, None] + _star_corners(1.08 * radius, 0.0)
    ink = dimmed(linear(theme.quiet_text), theme, 0.6) if ink is None else ink
    canvas.strokes(at, rolled(at, 1), max(0.06 * radius, 0.6), ink)


def draw_spikes(canvas: Canvas, theme: Theme, centres: Floats, radius: float, clock: float) -> None:
    if not len(centres):
        return
    red, (lengths, pens) = linear(theme.palette["pink"]), _TAPER
    middles = np.full((len(pens), len(centres), len(_SPIKES), 2), centres[:, None])
    ways = radius * direction(_SPIKES + 0.35 * clock)
    canvas.glows(centres, 2.2 * radius, red, 0.25 * theme.glow)
    canvas.strokes(middles, middles + lengths[..., None] * ways, (pens * radius).clip(0.5), red)
    canvas.discs(centres, 0.6 * radius, red)
    canvas.discs(centres, 0.47 * radius, dimmed(red, theme, 0.22))


@repeatable
def draw_wall(canvas: Canvas, theme: Theme, corners: Floats, unit: float) -> None:
    middle, half = corners.mean(axis=0), np.abs(corners[1] - corners[0]) / 2
    margin = min(7 * unit, half.min())
    outline = middle + _SQUARE * np.maximum(half - 1.25 * margin, 0.1)
    draw_plates(canvas, theme, outline[None], margin, linear(theme.palette["pink"])[None])


def draw_cross(canvas: Canvas, theme: Theme, centre: Floats, unit: float) -> None:
    arms = 9 * unit * _SQUARE[:2]
    canvas.strokes(
        centre - arms, centre + arms, max(1.8 * unit, 0.6), linear(theme.quiet_text), 0.7
    )


def draw_aim(canvas: Canvas, theme: Theme, dots: Floats, unit: float) -> None:
    left = 1 - np.arange(len(dots)) / max(len(dots), 1)
    canvas.discs(dots, (2.4 + 2.6 * left) * unit, linear(theme.text), 0.25 + 0.6 * left)


def draw_guide(canvas: Canvas, theme: Theme, here: Floats, there: Floats, unit: float) -> None:
    """An arrow from the pivot, towards where it should be."""
    if (gap := math.dist(here, there)) > 6 * unit:
        way = (there - here) / gap
        tip = here + way * (48 * unit + min(gap, 70 * unit))
        cues.draw_arrow(
            canvas, linear(theme.palette["green"]), here + 44 * unit * way, tip, 2 * unit
        )


def draw_knob(canvas: Canvas, theme: Theme, centre: Floats, unit: float) -> None:
    """Marks a pivot as the thing to take."""
    blue = linear(theme.palette["blue"])
    canvas.glows(centre, 70 * unit, blue, 0.4 * theme.glow)
    canvas.strokes(centre, centre, 27 * unit, blue, shine=0.5)
    canvas.rings(centre, 17 * unit, 3 * unit, linear(theme.ground), 0.6)
    canvas.balls(centre, 8 * unit, linear(theme.rod))


@repeatable
def draw_slot(canvas: Canvas, theme: Theme, corners: Floats, unit: float) -> None:
    """Where a pivot can go."""
    at = corners.mean(axis=0) + _SQUARE * (corners[1] - corners[0]) / 2
    canvas.strokes(at, rolled(at, 1), 35 * unit, linear(theme.mount))
    canvas.strokes(at, rolled(at, 1), 32 * unit, linear(theme.ground_edge))
    inner = min(np.abs(corners[1] - corners[0])) / 2
    canvas.discs(corners.mean(axis=0), inner, linear(theme.ground_edge))


def draw_scale(canvas: Canvas, theme: Theme, dots: Floats, is_lit: ArrayLike, unit: float) -> None:
    lit = np.asarray(is_lit, np.bool_)
    canvas.discs(dots[~lit], 3 * unit, dimmed(linear(theme.quiet_text), theme, 0.5))
    canvas.discs(dots[lit], 4.5 * unit, linear(theme.accent))


@repeatable
def draw_rail(canvas: Canvas, theme: Theme, ends: Floats, cart: float) -> None:
    """`cart` is half the length of one."""
    metal = linear(theme.mount)
    canvas.strokes(ends[0], ends[1], 0.07 * cart, metal, shine=0.5)
    canvas.strokes(ends, ends - [0, 0.85 * cart], 0.11 * cart, metal, shine=0.5)


def draw_fan(
    canvas: Canvas, theme: Theme, pivot: Floats, radius: float, lean: float, lit: bool, unit: float
) -> None:
    """The arc within which a pole counts as up."""
    dots = pivot + (radius + 22 * unit) * direction(np.linspace(-lean, lean, 25))
    draw_scale(canvas, theme, dots, np.full(len(dots), lit), 0.8 * unit)


@repeatable
def _draw_girder(canvas: Canvas, theme: Theme, corners: Floats, size: float) -> None:
    (left, top), (right, floor) = corners.tolist()
    metal, x = (
        linear(theme.mount),
        np.linspace(left, right, 2 * round((right - left) / size / 2) + 1),
    )
    lattice = np.column_stack([x, top - 0.8 * size * (np.arange(len(x)) % 2)])
    canvas.strokes(lattice[:-1], lattice[1:], 0.04 * size, metal)
    for y, pen in ((top, 0.09), (top - 0.8 * size, 0.06), (floor + 0.1 * size, 0.1)):
        canvas.strokes(np.array([left, y]), np.array([right, y]), pen * size, metal, shine=0.5)


def draw_gantry(canvas: Canvas, theme: Theme, corners: Floats, pivot: Floats, size: float) -> None:
    """`corners` are the left end of its beam and the right end of the floor."""
    _draw_girder(canvas, theme, corners, size)
    trolley, arm = np.array([pivot[0], corners[0, 1]]), np.array([0.6 * size, 0])
    blue = dimmed(linear(theme.palette["blue"]), theme, 0.6)
    canvas.strokes(trolley, pivot, 0.12 * size, blue, shine=0.6)
    canvas.strokes(trolley - arm, trolley + arm, 0.24 * size, blue, shine=0.5)


@repeatable
def draw_pad(
    canvas: Canvas, theme: Theme, place: Floats, size: float, width: float, done: float
) -> None:
    """Under a load of radius `size` that rests at `place`. It fills as the load settles."""
    green, half = linear(theme.palette["green"]), np.array([width * size, 0])
    floor = place + np.array([0, 1.12 * size])
    canvas.glows(floor, 3.5 * size, green, (0.25 + 0.5 * done) * theme.glow)
    canvas.strokes(floor - half, floor + half, 0.13 * size, dimmed(green, theme, 0.7), shine=0.4)
    if done:
        canvas.strokes(floor - done * half, floor + done * half, 0.13 * size, 0.5 * green + 0.5)
    corners = place + 0.85 * size * _SQUARE
    for way in (rolled(corners, 1) - corners, rolled(corners, -1) - corners):
        canvas.strokes(corners, corners + 0.28 * way, 0.045 * size, green)


def draw_crate(
    canvas: Canvas, theme: Theme, centre: Floats, size: float, down: Floats, color: Floats
) -> None:
    down = down / (math.hypot(*down) or 1)
    corners = centre + 0.74 * size * _SQUARE @ np.array([[down[1], -down[0]], down])
    canvas.glows(centre, 3 * size, color, 0.3 * theme.glow)
    draw_plates(canvas, theme, corners[None], 0.14 * size, color[None])
    canvas.strokes(corners[:2], corners[2:], 0.055 * size, dimmed(color, theme, 0.75))


@repeatable
def draw_ranges(
    canvas: Canvas, theme: Theme, centre: Floats, radii: Floats, reached: int, unit: float
) -> None:
    """Dotted rings, each with as many stars as it is worth."""
    for number, radius in enumerate(radii.tolist(), 1):
        bearings = np.linspace(0, math.tau, max(round(radius / (3 * unit)), 12), endpoint=False)
        offsets = (np.arange(number) - (number - 1) / 2) * 34 * unit / radius
        is_clear = abs(bearings - math.pi) > offsets[-1] + 24 * unit / radius
        dots = centre + radius * direction(bearings[is_clear])
        draw_scale(canvas, theme, dots, np.full(len(dots), number <= reached), 0.7 * unit)
        draw_stars(canvas, theme, centre + radius * direction(math.pi + offsets), 15 * unit)


@repeatable
def draw_choice(
    canvas: Canvas, theme: Theme, centre: Floats, radius: float, color: Floats, unit: float
) -> None:
    canvas.rings(centre, radius, 9 * unit, linear(theme.ground), 0.8)
    canvas.rings(centre, radius, 4.5 * unit, color)


@repeatable
def draw_threshold(
    canvas: Canvas, theme: Theme, ends: Floats, hue: str | None, unit: float
) -> None:
    """A dashed line, with arrows that point above it."""
    ink = linear(theme.palette[hue] if hue else theme.quiet_text)
    dashes = np.linspace(ends[0], ends[1], 2 * max(round(math.dist(*ends) / (36 * unit)), 1))
    canvas.strokes(dashes[::2], dashes[1::2], 1.8 * unit, ink, 0.8)
    for end in ends:
        cues.draw_arrow(canvas, ink, end - [0, 14 * unit], end - [0, 74 * unit], 1.2 * unit)


@repeatable
def draw_sheet(canvas: Canvas, theme: Theme, corners: Floats, unit: float) -> None:
    at = corners.mean(axis=0) + _SQUARE * (corners[1] - corners[0]) / 2
    canvas.strokes(at, rolled(at, 1), max(1.5 * unit, 0.6), linear(theme.mount))


def draw_paint(
    canvas: Canvas, theme: Theme, starts: Floats, ends: Floats, radii: Floats, colors: Floats
) -> None:
    canvas.beams(starts, ends, np.maximum(radii, 0.45), colors, 2.2 * theme.exposure)


def draw_can(
    canvas: Canvas, theme: Theme, centre: Floats, radius: float, color: Floats, full: float
) -> None:
    """From above, with what is left of its paint."""
    canvas.glows(centre, 3 * radius, color, 0.5 * theme.glow)
    canvas.strokes(centre, centre, radius, linear(theme.rod), shine=0.6)
    canvas.discs(centre, 0.84 * radius, linear(theme.ground))
    canvas.balls(centre, (0.25 + 0.53 * math.sqrt(full)) * radius, color)
    handle = np.array([radius, 0])
    canvas.strokes(centre - handle, centre + handle, 0.06 * radius, linear(theme.rod), shine=0.6)
