"""What a scene in three dimensions stands on: a lit floor, shadows from above, and stands."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.world.camera import Camera
from sim.arrays import Floats, Ints, Point, Vector, as_xyz, spread
from sim.core.figure import Figure
from sim.core.skeleton import Links

_MOST_SHADOWS = 120
"""Of bobs and of links, for each figure."""
_TURN = np.linspace(0, math.tau, 121)
CIRCLE = np.stack([np.cos(_TURN), 0 * _TURN, np.sin(_TURN)], axis=-1)
"""Level, of radius 1, with a point every 3°."""
_UP = np.array([0, 1, 0])
_TO_THE_FOOT = np.array([0.6, 0, -0.8])
"""Behind the plane of a flat pendulum, and to the right, away from the title."""
_ARCH = np.linspace(0, 1, 49)[:, None]


@dataclass(frozen=True)
class Floor:
    """In metres."""

    centre: Vector
    radius: float
    """Of its dial."""
    clearance: float
    """How far a stand's foot is from the place under its pivot."""

    def under(self, points: Floats) -> Floats:
        below = as_xyz(points).copy()
        below[..., 1] = self.centre[1]
        return below

    def arch(self, head: Floats, shift: Floats | float = 0.0) -> Floats:
        """The curve of a stand, from its foot: a cubic Bézier that leaves the floor upright.

        The foot stays where it is while the head is out of its place by `shift`.
        """
        out, rise = self.clearance * _TO_THE_FOOT, head[1] - self.centre[1]
        foot, s = self.under(head - shift + out), _ARCH
        first = foot + 0.75 * rise * _UP + 0.12 * out
        second = head + 0.22 * self.clearance * _UP + 0.8 * out
        curve: Floats = (1 - s) ** 3 * foot + 3 * s * (1 - s) * ((1 - s) * first + s * second)
        return curve + s**3 * head


def draw_floor(canvas: Canvas, camera: Camera, theme: Theme, floor: Floor, picture: float) -> None:
    canvas.add_sorted(_floor(camera, theme, floor, picture))


@functools.lru_cache(maxsize=2)
def _floor(camera: Camera, theme: Theme, floor: Floor, picture: float) -> Canvas:
    """A pool of light with a dial in it, against which a swing's direction can be read."""
    canvas, centre, ink = Canvas(), np.array(floor.centre), linear(theme.quiet_text)
    for size, softness, share in (
        (1.25, 0.55, 0.25 * theme.glow**2),
        (1, 0.012, 0.42),
        (1, 1, 1.4),
    ):
        rim = camera.to_pixels(centre + size * floor.radius * CIRCLE)
        low, high = rim.min(axis=0), rim.max(axis=0)
        middle, (width, height) = (low + high) / 2, high - low + 1e-9
        light = (linear(theme.floor), share * theme.floor_light)
        canvas.patches(middle, middle, width / 2, height / width, softness, *light)

    line, strength = max(0.0006 * picture, 0.5), 0.13 * theme.exposure**1.5
    rings = camera.to_pixels(centre + floor.radius * np.multiply.outer([0.25, 0.5, 0.75], CIRCLE))
    canvas.floor_lines(rings[:, :-1], rings[:, 1:], line, ink, 0.15 * strength)
    canvas.floor_lines(rim[:-1], rim[1:], line, ink, strength)
    inner = np.where(np.arange(120) % 10 == 0, 0.93, 0.975)[:, None]
    ticks = camera.to_pixels(centre + floor.radius * inner * CIRCLE[:-1])
    canvas.floor_lines(ticks, rim[:-1], line, ink, strength)
    return canvas


def draw_shadows(
    canvas: Canvas,
    camera: Camera,
    theme: Theme,
    floor: Floor,
    figure: Figure,
    bobs: Floats,
    rod: float,
) -> None:
    """Straight below each part, and softer the higher it is. `bobs` and `rod` are radii."""
    assert camera.orbit
    skeleton, squash = figure.skeleton, math.sin(math.radians(camera.orbit.elevation))
    copies = spread(max(_MOST_SHADOWS // len(bobs), 1), len(figure.points))
    joints = as_xyz(skeleton.joints(figure.points[copies]))
    seen = camera.project(floor.under(joints))
    blurs = 0.03 * camera.scale * (joints[..., 1] - floor.centre[1]).clip(0) + 0.5 * bobs.max()

    def cast(starts: Ints, ends: Ints, radii: Floats | float) -> None:
        blur = 0.5 * (blurs[:, starts] + blurs[:, ends]) + 1
        darkness = 0.9 * np.sqrt(np.minimum(1.5 * radii / blur, 1) / len(copies))
        outer = (radii + blur) * seen[:, ends, 2]
        canvas.patches(
            *(seen[:, starts, :2], seen[:, ends, :2], outer, squash),
            *(np.minimum(2 * blur / (radii + blur), 1), linear(theme.shadow), theme.shadow_ink),
            opacity=darkness,
        )

    for part in skeleton.all(Links):
        pairs = part.joints[spread(_MOST_SHADOWS, len(part.joints))]
        cast(pairs[:, 0], pairs[:, 1], 0.7 * rod)
    if figure.curves is not None and len(figure.curves) <= _MOST_SHADOWS // 32:
        paths = camera.to_pixels(floor.under(figure.curves[:, ::6]))
        is_whole = np.isfinite(paths[:, :-1] + paths[:, 1:]).all(axis=-1)
        ends, ink = (paths[:, :-1][is_whole], paths[:, 1:][is_whole]), linear(theme.shadow)
        canvas.patches(*ends, 4 * rod, squash, 1, ink, theme.shadow_ink, opacity=0.15)
    shown = np.flatnonzero(bobs)
    shown = shown[spread(_MOST_SHADOWS, len(shown))]
    cast(shown + 1, shown + 1, bobs[shown])


def draw_stand(
    canvas: Canvas,
    camera: Camera,
    theme: Theme,
    floor: Floor,
    pivot: Vector,
    shift: Point,
    boss: float,
) -> None:
    """An arch, from which a ball joint hangs at `pivot`."""
    canvas.add_sorted(_stand(camera, theme, floor, pivot, shift, boss))


@functools.lru_cache(maxsize=100)
def _stand(
    camera: Camera, theme: Theme, floor: Floor, pivot: Vector, shift: Point, boss: float
) -> Canvas:
    canvas, metal, size = Canvas(), linear(theme.mount), boss / camera.scale
    arch = floor.arch(pivot + 1.6 * size * _UP, as_xyz(shift))
    foot, path = arch[0], camera.project(arch)
    canvas.strokes(path[:-1], path[1:], boss * (0.42 - 0.22 * _ARCH[1:, 0]), metal, shine=0.7)
    rings = camera.project(foot + size * np.multiply.outer([0.5, 0.9, 1.3, 1.7], CIRCLE[::5]))
    with canvas.at_nearness(path[0, 2] * 0.99):
        flat, radius = rings[..., :2], 0.3 * boss * path[0, 2]
        canvas.strokes(flat[:, :-1], flat[:, 1:], radius, 0.6 * metal)
    socket = camera.project(pivot + 0.75 * size * _UP)
    canvas.strokes(path[-1], socket, 0.34 * boss, metal, shine=0.7)
    return canvas
