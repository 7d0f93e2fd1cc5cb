"""Flat shapes with a bright edge and a darker face, and wires."""

import math

import numpy as np

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from sim.arrays import Floats, Ints, as_xyz

RIM_CORNERS = 72
_RIM = np.linspace(0, math.tau, RIM_CORNERS, endpoint=False)[:, None]
MOST_ROWS = 60
"""Of the strokes that fill a shape. A larger shape is filled with a broader pen."""
_BOTH_ENDS = np.array([[0], [1]])
_TO_THE_LIGHT = np.array([-0.6, -0.8])


def dimmed(color: Floats, theme: Theme, share: float) -> Floats:
    """`share` of the way from the backdrop to `color`, as the eye sees it."""
    mixed: Floats = (share * np.sqrt(color) + (1 - share) * np.sqrt(linear(theme.ground))) ** 2
    return mixed


def rolled(corners: Floats, by: int) -> Floats:
    """As `np.roll` along the corners of polygons, which takes several times as long."""
    return np.concatenate([corners[..., -by:, :], corners[..., :-by, :]], axis=-2)


def rims(centres: Floats, marks: Floats, axes: Floats) -> Floats:
    """The corners of discs, shaped (…, corner, axis). The first is at its mark."""
    spokes = as_xyz(marks - centres)
    across = np.cross(axes, spokes)
    radii, sizes = (np.linalg.norm(each, axis=-1, keepdims=True) for each in (spokes, across))
    across *= radii / sizes.clip(1e-300)
    ring = np.cos(_RIM) * spokes[..., None, :] + np.sin(_RIM) * across[..., None, :]
    corners: Floats = centres[..., None, :] + ring[..., : centres.shape[-1]]
    return corners


def draw_plates(
    canvas: Canvas, theme: Theme, corners: Floats, margin: Floats | float, colors: Floats
) -> None:
    """`corners` are pixels, shaped (plate, corner, 2). A plate reaches `margin` beyond them."""
    spokes = corners - corners.sum(axis=1, keepdims=True) / corners.shape[1]
    widths = 2 * np.hypot(spokes[..., 0], spokes[..., 1]).max(axis=1)
    pens = np.maximum(margin, 0.55 * widths / MOST_ROWS + 0.4)[:, None]
    tops = corners[..., 1].min(axis=1)
    heights = corners[..., 1].max(axis=1) - tops
    rows = min(math.ceil((0.55 * heights / (pens[:, 0] - 0.39)).max()) + 1, MOST_ROWS)
    following, colors = rolled(corners, -1), colors[:, None]
    edge = np.maximum(0.24 * pens, 0.8)
    canvas.strokes(corners, following, pens + 1.6 * edge, linear(theme.ground), 0.7)
    canvas.strokes(corners, following, pens + edge, dimmed(colors, theme, 0.62))
    lit = 0.4 * edge[..., None] * _TO_THE_LIGHT
    canvas.strokes(corners + lit, following + lit, pens + 0.6 * edge, colors)
    face = dimmed(colors, theme, 0.3)
    canvas.strokes(corners, following, pens, face)
    levels = tops[:, None] + (np.arange(rows) + 0.5) / rows * heights[:, None]
    plates, starts, ends = _hatching(corners, following, levels)
    canvas.strokes(starts, ends, pens[plates, 0], face[plates, 0])


def _hatching(corners: Floats, following: Floats, levels: Floats) -> tuple[Ints, Floats, Floats]:
    """Level lines inside each polygon, by the even-odd rule: their polygons, starts and ends."""
    (x0, y0), (x1, y1) = (each.transpose(2, 0, 1)[:, :, None] for each in (corners, following))
    y = levels[..., None]
    with np.errstate(all="ignore"):
        crossings = np.where((y0 <= y) != (y1 <= y), x0 + (y - y0) / (y1 - y0) * (x1 - x0), np.inf)
    crossings.sort(axis=-1)
    plates, rows, spans = np.nonzero(np.isfinite(crossings[..., 1::2]))
    ends = np.empty((2, len(plates), 2))
    ends[..., 0] = crossings[plates, rows, 2 * spans + _BOTH_ENDS]
    ends[..., 1] = levels[plates, rows]
    return plates, ends[0], ends[1]


def draw_spokes(
    canvas: Canvas, theme: Theme, centres: Floats, corners: Floats, radius: float, colors: Floats
) -> None:
    """They show a disc's turning. The one to its mark is the brightest."""
    ways = corners[:, :: RIM_CORNERS // 6] - centres[:, None]
    shares = np.array([1, 0.5, 0.5, 0.5, 0.5, 0.5])[:, None]
    inks = shares**2 * colors[:, None] + (1 - shares**2) * dimmed(colors[:, None], theme, 0.3)
    canvas.strokes(centres[:, None] + 0.2 * ways, centres[:, None] + 0.88 * ways, radius, inks)


def draw_wires(canvas: Canvas, theme: Theme, paths: Floats, radius: float) -> None:
    """`paths` are as `Camera.project` gives them, shaped (wire, sample, axis)."""
    is_whole = np.isfinite(paths[:, :-1] + paths[:, 1:]).all(axis=-1)
    starts, ends, metal = paths[:, :-1][is_whole], paths[:, 1:][is_whole], linear(theme.rod)
    if paths.shape[-1] == 3:
        canvas.strokes(starts, ends, radius, dimmed(metal, theme, 0.85), shine=0.9)
        return
    # Shaded strokes would show their joints.
    canvas.strokes(starts, ends, radius, dimmed(metal, theme, 0.45))
    lit = 0.3 * radius * _TO_THE_LIGHT
    canvas.strokes(starts + lit, ends + lit, 0.5 * radius, dimmed(metal, theme, 0.8))
