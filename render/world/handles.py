"""The marks of edit mode. All are in pixels, and sized by `unit`."""

import math

import numpy as np
import pygame

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.world.camera import Camera
from render.world.parts import zigzag
from sim.arrays import Floats, Point, smoothstep


def draw_grid(canvas: Canvas, theme: Theme, camera: Camera, area: pygame.Rect, unit: float) -> None:
    """A pegboard, which says that time has stopped and shows the camera's moves."""
    level = math.log2(56 * unit / camera.scale)
    step = 2.0 ** math.ceil(level) * camera.scale
    columns, rows = (
        np.arange(math.ceil((low - origin) / step), (high - origin) / step) * step + origin
        for low, high, origin in (
            (area.left, area.right, camera.x),
            (area.top, area.bottom, camera.y),
        )
    )
    pegs = np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)
    off_centre = ((pegs - area.center) / (0.5 * np.array(area.size))) ** 2
    opacity = (1.3 * (1 - off_centre.sum(axis=1))).clip(0, 1) ** 2
    shown = opacity > 0.02
    canvas.discs(pegs[shown], max(2.2 * unit, 1), linear(theme.line), opacity[shown])


def draw_stalk(canvas: Canvas, theme: Theme, anchor: Point, handle: Point, unit: float) -> None:
    """Dots that tie a handle to what it changes."""
    dots = np.linspace(anchor, handle, 2 + int(min(math.dist(anchor, handle) / (9 * unit), 60)))
    canvas.discs(dots, max(2.2 * unit, 1), linear(theme.text), 0.8)


def draw_pull_hint(
    canvas: Canvas,
    theme: Theme,
    places: Floats,
    bob: float,
    color: Floats,
    unit: float,
    seconds: float,
) -> None:
    """Acts out the first move: a faint mass slides out of the bud. `places` are mass and bud."""
    phase, (mass, bud) = seconds / 2.2 % 1, places
    out = min(phase / 0.6, 1)
    way = (bud - mass) / (np.linalg.norm(bud - mass) + 1e-9)
    preview = bud + smoothstep(out) * unit * (150 * way + np.array([0, 60 * out]))
    opacity = min(5 * phase, 1, 4 * (1 - phase)) ** (1 + theme.fade_power / 2)
    canvas.strokes(mass, preview, max(0.1 * bob, 0.6), linear(theme.rod), 0.4 * opacity)
    canvas.discs(preview, bob, linear(theme.ground), opacity)
    canvas.discs(preview, bob, color, 0.4 * opacity)
    canvas.rings(preview, bob, max(2 * unit, 1), color, opacity)


def draw_pivot_arrows(canvas: Canvas, theme: Theme, pivot: Floats, unit: float) -> None:
    """Four arrowheads, to say that a pivot can be moved."""
    ways = np.array([[1.45, 0], [-1.45, 0], [0, 1], [0, -1]])
    heads, outwards = pivot + 44 * unit * ways, np.sign(ways) * 6 * unit
    for side in (1, -1):
        tails = heads - outwards + side * outwards[:, ::-1]
        canvas.strokes(tails, heads, max(2.2 * unit, 1), linear(theme.text), 0.8)


def draw_track(
    canvas: Canvas, theme: Theme, x: float, top: float, bottom: float, unit: float
) -> None:
    """Beads that grow towards the top, in a slot."""
    ends = np.array([[x, top], [x, bottom]])
    canvas.strokes(ends[:1], ends[1:], 23 * unit, linear(theme.line))
    canvas.strokes(ends[:1], ends[1:], 21.5 * unit, linear(theme.panel))
    count = 2 + int((bottom - top) / (36 * unit))
    beads = np.linspace(ends[0], ends[1], count)
    canvas.discs(beads, np.geomspace(13, 2.5, count) * unit, linear(theme.quiet_text))


def draw_springs(
    canvas: Canvas,
    theme: Theme,
    starts: Floats,
    ends: Floats,
    strain: Floats,
    firmness: Floats,
    bob: float,
) -> None:
    """Springs whose wire thickens with `firmness`, their stiffness against their load."""
    if bob < 1.4 and len(starts) > 100:  # coils this fine could not be seen
        canvas.strokes(starts, ends, 0.5, zigzag.tint(strain, theme))
        return
    rest = np.linalg.norm(ends - starts, axis=-1) / (1 + strain)
    leads = np.minimum(1.7 * bob, 0.25 * rest)
    coils = round(min(max(0.85 * float(np.median(rest)) / bob, 3), 10))
    corners = zigzag.corners(starts, ends, rest, 0.72 * bob, leads, coils)
    wire = np.maximum(0.056 * bob * firmness.clip(0.5, 80) ** 0.3, 0.5)[:, None]
    near = zigzag.tint(strain, theme)[:, None]
    far = (0.68 * np.sqrt(near) + 0.32 * np.sqrt(linear(theme.ground))) ** 2
    canvas.strokes(corners[:, 2:-2:2], corners[:, 3:-1:2], wire, far, shine=0.8)
    canvas.strokes(corners[:, 1:-1:2], corners[:, 2::2], wire, near, shine=0.8)
    canvas.strokes(corners[:, [0, -2]], corners[:, [1, -1]], wire, near, shine=0.8)
