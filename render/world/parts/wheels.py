"""Carts on their rails, and pulleys."""

import math

import numpy as np

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.world.camera import Camera
from render.world.parts.plates import dimmed, draw_plates
from render.world.repeats import repeatable
from sim.arrays import Floats, Point

# A cart, in halves of its length: along its rail, and up from it.
_BODY = np.array([[-0.84, -0.2], [0.84, -0.2], [0.84, 0.17], [-0.84, 0.17]])
_BODY_AND_AXLES = np.vstack([_BODY, [[-0.56, -0.42], [0.56, -0.42]]])
_MARGIN, _WHEEL, _RAIL = 0.13, 0.3, 0.045
_RAIL_BELOW = 0.42 + _WHEEL + _RAIL
_HOLES = np.arange(5) * math.tau / 5
_MOST_SLEEPERS = 300
_RAIL_PICTURES = 5
"""A rail reaches this many times the picture's shorter side from its corner."""


def _ups(ways: Floats) -> Floats:
    """Unit vectors across each rail, as near to upwards as can be."""
    ups = np.zeros(ways.shape)
    is_upright = np.abs(ways[:, 1]) > 1 - 1e-9
    ups[:, 0], ups[:, 1] = is_upright, ~is_upright
    ups -= ways * (ups * ways).sum(axis=-1, keepdims=True)
    unit: Floats = ups / np.sqrt((ups * ups).sum(axis=-1, keepdims=True))
    return unit


def draw_rails(
    canvas: Canvas,
    camera: Camera,
    theme: Theme,
    pivot: Floats,
    carts: Floats,
    radii: Floats,
    ways: Floats,
    picture: float,
    most_marks: int,
) -> None:
    """In metres. The sleepers stand still, so they show the motion of a cart that is followed."""
    ups = _ups(ways)
    feet = carts - _RAIL_BELOW * radii[:, None] * ups
    feet -= ways * ((feet - pivot) * ways).sum(axis=-1, keepdims=True)
    lines = np.hstack([(feet - pivot) * camera.scale, 1000 * ways]).round()
    rails = {tuple(line): cart for cart, line in enumerate(lines.tolist())}.values()
    for cart in rails:
        foot, way, up, size = feet[cart], ways[cart], ups[cart], radii[cart]
        if camera.orbit:
            middle, half = 0.0, max(12 * size, abs((carts[cart] - foot) @ way) + 2 * size)
        else:
            middle = (np.array(camera.to_metres((0, 0))) - foot) @ way
            half = _RAIL_PICTURES * picture / camera.scale
        most = max(min(_MOST_SLEEPERS, most_marks // len(rails)), 1)
        _draw_rail(canvas, camera, theme, np.array([foot, way, up]), size, (middle, half), most)


@repeatable
def _draw_rail(
    canvas: Canvas, camera: Camera, theme: Theme, frame: Floats, size: float, span: Point, most: int
) -> None:
    """`span` is its middle and half its length, along it from its foot."""
    (foot, way, up), (middle, half), metal = frame, span, linear(theme.mount)
    pitch = size * 2 ** max(math.ceil(math.log2(2 * half / (most * size))), 0)
    steps = np.floor((middle - half) / pitch) + np.arange(min(2 * half / pitch, most) + 1)
    tops = foot + pitch * steps[:, None] * way
    radius = max(_RAIL * size * camera.scale, 0.6)
    sleepers = camera.project(tops), camera.project(tops - 0.17 * size * up)
    canvas.strokes(*sleepers, 0.8 * radius, dimmed(metal, theme, 0.8))
    ends = camera.project(foot + np.outer([middle - half, middle + half], way))
    canvas.strokes(ends[:1], ends[1:], radius, 0.8 * metal + 0.2 * linear(theme.rod), shine=0.8)


def bodies_of(carts: Floats, radii: Floats, ways: Floats, shape: Floats = _BODY) -> Floats:
    """The corners of each cart in metres, shaped (copy, cart, corner, axis)."""
    axes = np.array([ways, _ups(ways)]).swapaxes(0, 1)
    corners: Floats = carts[:, :, None] + radii[:, None, None] * (shape @ axes)
    return corners


def draw_carts(
    canvas: Canvas,
    camera: Camera,
    theme: Theme,
    carts: Floats,
    radii: Floats,
    ways: Floats,
    colors: Floats,
) -> None:
    """`carts` are in metres, shaped (copy, cart, axis)."""
    sizes = radii * camera.scale * (camera.project(carts)[..., 2] if camera.orbit else 1.0)
    sizes = np.full(carts.shape[:2], sizes)
    points = camera.to_pixels(bodies_of(carts, radii, ways, _BODY_AND_AXLES))
    corners, axles = (
        points[:, :, : len(_BODY)].reshape(-1, len(_BODY), 2),
        points[:, :, len(_BODY) :],
    )
    inks = np.full((*carts.shape[:2], 3), colors).reshape(-1, 3)
    draw_plates(canvas, theme, corners, _MARGIN * sizes.ravel(), inks)
    rolled = -(carts * ways).sum(axis=-1) / (_WHEEL * radii)
    draw_wheels(canvas, theme, axles, _WHEEL * sizes[..., None], rolled[..., None])


def draw_wheels(
    canvas: Canvas, theme: Theme, centres: Floats, radii: Floats, angles: Floats
) -> None:
    """In pixels. The `angles` are counter-clockwise, and five holes show them."""
    metal, ground = linear(theme.rod), linear(theme.ground)
    canvas.discs(centres, 1.1 * radii, ground, 0.7)
    canvas.strokes(centres, centres, radii, metal, shine=0.6)
    canvas.discs(centres, 0.82 * radii, dimmed(metal, theme, 0.25))
    canvas.strokes(centres, centres, 0.76 * radii, dimmed(metal, theme, 0.68), shine=0.3)
    turns = angles[..., None] + _HOLES
    ways = np.stack([np.cos(turns), -np.sin(turns)], axis=-1)
    holes = centres[..., None, :] + 0.48 * radii[..., None, None] * ways
    canvas.discs(holes, 0.17 * radii[..., None], ground)
    canvas.balls(centres, np.maximum(0.2 * radii, 0.1), metal)
