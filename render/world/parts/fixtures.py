"""What pendulums hang from and swing over: mounts, rails, axles and magnets."""

import functools
import math

import numpy as np

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.world.parts import zigzag
from render.world.repeats import repeatable
from sim.arrays import Floats, Ints, direction
from sim.core.skeleton import Skeleton

_MAGNET_PER_REACH = 0.105
_RIMS = np.array([0.5, 1])[:, None, None] * direction(np.linspace(0, math.tau, 121))
_UP = np.array([1, -1])


def magnet_radius(skeleton: Skeleton) -> float:
    """In metres."""
    return _MAGNET_PER_REACH * skeleton.reach


@repeatable
def draw_mounts(canvas: Canvas, theme: Theme, pivots: Floats, boss: float) -> None:
    plate, arm = linear(theme.mount), np.array([2.5 * boss, 0])
    canvas.strokes(pivots - arm, pivots + arm, 0.5 * boss, plate, shine=0.5)
    canvas.discs(np.concatenate([pivots - arm, pivots + arm]), 0.19 * boss, linear(theme.ground))
    canvas.strokes(pivots, pivots, 1.1 * boss, plate, shine=0.4)
    canvas.rings(pivots, 0.82 * boss, 0.1 * boss, linear(theme.ground), 0.7)


@repeatable
def draw_track(canvas: Canvas, theme: Theme, ends: Floats, boss: float) -> None:
    """The slot in which a drive moves the pivot."""
    canvas.strokes(ends[0], ends[1], 1.75 * boss, linear(theme.line))
    canvas.strokes(ends[0], ends[1], 1.55 * boss, linear(theme.ground_edge))
    canvas.strokes(ends[0], ends[1], 0.16 * boss, linear(theme.accent), 0.8)


def draw_torque(canvas: Canvas, theme: Theme, pivot: Floats, share: float, boss: float) -> None:
    """An arrow that curves over the pivot, and lengthens with the torque."""
    bearings = math.pi + share * np.linspace(-1.1, 1.1, 25)
    arc, pen = pivot + 4.2 * boss * _UP * direction(bearings), max(0.13 * boss, 0.6)
    strength = min(4 * abs(share), 1)  # it fades as it turns round
    ground, ink = np.sqrt(linear(theme.ground)), np.sqrt(linear(theme.accent))
    color = (ground + 0.8 * strength * (ink - ground)) ** 2
    barbs = bearings[-1] - np.sign(share) * (math.pi / 2 + np.array([-0.45, 0.65]))
    canvas.polyline(arc, pen, color)
    canvas.strokes(
        arc[-1] + 0.8 * strength * boss * _UP * direction(barbs), arc[[-1, -1]], pen, color
    )


def draw_axle(
    canvas: Canvas, theme: Theme, hinges: Floats, bobs: Floats, twisted: bool, boss: float
) -> None:
    """The bar that a row hangs from. Torsion springs are coils on it, tinted by their twist."""
    overhang = np.array([2.5 * boss, 0])
    ends = np.array([hinges[0] - overhang, hinges[-1] + overhang])
    canvas.strokes(ends[0], ends[1], 0.45 * boss, linear(theme.mount), shine=0.5)
    pitch = float(hinges[-1, 0] - hinges[0, 0]) / max(len(hinges) - 1, 1)
    if twisted and pitch > 1:
        ways = (bobs - hinges).view(np.complex128)[:, 0]
        twists = np.angle(ways[1:] * ways[:-1].conj())
        rest, coils = np.full(len(twists), pitch), int(np.clip(pitch / (0.9 * boss), 1, 12))
        corners = zigzag.corners(hinges[:-1], hinges[1:], rest, 0.85 * boss, 0 * rest, coils)
        color = zigzag.tint(0.7 * twists, theme)[:, None]
        canvas.strokes(corners[:, :-1], corners[:, 1:], max(0.09 * boss, 0.5), color, 0.8)
    if pitch > 3 * boss:
        canvas.balls(hinges, 0.52 * boss, linear(theme.rod))


@repeatable
def draw_plate(canvas: Canvas, theme: Theme, middle: Floats, reach: float, places: Floats) -> None:
    """Seen from above: each magnet has its own colour, and as many pips as its number."""
    radius, colors = _MAGNET_PER_REACH * reach, theme.magnet_colors(len(places))
    # Rings this large would be painted over their whole squares.
    rims, line = middle + reach * _RIMS, max(0.025 * radius, 1)
    ink = 0.7 * linear(theme.line) + 0.3 * linear(theme.ground)
    canvas.strokes(rims[:, :-1], rims[:, 1:], line / 2, ink)
    canvas.glows(places, 3.2 * radius, colors, 0.3 * theme.glow)
    canvas.discs(places, radius, colors)
    canvas.discs(places, 0.88 * radius, 0.1 * colors + 0.9 * linear(theme.ground))
    owners, ways = _pips(len(places))
    canvas.discs(places[owners] + 0.62 * radius * ways, 0.11 * radius, colors[owners])


@functools.cache
def _pips(magnets: int) -> tuple[Ints, Floats]:
    """Each pip's magnet, and its bearing from that magnet's centre."""
    owners, turns = np.tril_indices(magnets)
    return owners.astype(np.int64), _UP * direction(np.pi + math.tau * turns / (owners + 1))
