"""Draws figures: mounts, rods, springs and bobs."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from render.raster.canvas import Canvas
from render.raster.sparks import LARGEST_RADIUS, Sparks
from render.theme import Theme, linear
from render.world import fixtures, zigzag
from render.world.camera import Camera
from sim.arrays import Floats
from sim.core.figure import Figure, Skeleton

_SOLID_COPIES = 3
"""More copies than this are drawn as light, so that they show through each other."""
_BOB_PER_REACH = 0.052


@dataclass(frozen=True, eq=False)
class Sizes:
    """A figure's proportions, in pixels."""

    bobs: Floats
    rod: float
    largest: float

    @property
    def bar(self) -> float:
        return 0.36 * self.largest


def bob_room(skeleton: Skeleton) -> float:
    """The radius in metres of the heaviest bob, if this figure were alone."""
    return min(_BOB_PER_REACH * skeleton.reach, 0.44 * skeleton.spacing)


@functools.lru_cache(maxsize=128)
def _proportions(skeleton: Skeleton) -> tuple[float, Floats]:
    """The heaviest bob's mass, and each bob's radius as a share of its."""
    masses, heaviest = skeleton.bob_masses, float(skeleton.bob_masses.max())
    return heaviest, np.maximum(np.sqrt(masses / (heaviest or 1)), 0.22) * (masses > 0)


def sizes_of(figures: Sequence[Figure], camera: Camera, picture: float) -> list[Sizes]:
    """Bobs' areas follow their masses across the scene. `picture` is its shorter side."""
    heaviest = max(_proportions(figure.skeleton)[0] for figure in figures) or 1.0
    sizes = []
    shortest: dict[bytes, float] = {}
    for figure in figures:  # bobs that share a pivot must clear each other
        pivot = figure.points[0, 0].tobytes()
        shortest[pivot] = min(shortest.get(pivot, math.inf), 1.1 * figure.skeleton.reach)
    longest = min(max(figure.skeleton.reach for figure in figures), max(shortest.values()))
    for figure in figures:
        skeleton = figure.skeleton
        own_heaviest, shares = _proportions(skeleton)
        own_heaviest = own_heaviest or heaviest
        reach = min(longest * max(math.sqrt(own_heaviest / heaviest), 0.4), 2.2 * skeleton.reach)
        largest = min(_BOB_PER_REACH * reach, 0.44 * skeleton.spacing) * camera.scale
        largest = min(largest, 0.042 * picture)
        if figure.crowd:
            largest *= 0.6
        elif len(figure.points) > _SOLID_COPIES:
            largest *= 0.45
        largest = max(largest, 0.0012 * picture, 0.6)
        rod = max(min(0.135 * largest, 0.0042 * picture), 0.0011 * picture, 0.5)
        sizes.append(Sizes(largest * shares, rod, largest))
    return sizes


def draw_figures(
    canvas: Canvas,
    camera: Camera,
    theme: Theme,
    figures: Sequence[Figure],
    colors: Sequence[Floats],
    sizes: Sequence[Sizes],
    picture: float,
) -> None:
    """Mounts lie behind everything, then bars, links and bobs, so that no mass is hidden."""
    painters = []
    for figure, own_colors, own_sizes in zip(figures, colors, sizes, strict=True):
        if figure.crowd:
            _draw_crowd(canvas, camera, theme, figure, own_colors, own_sizes, picture)
            figure, own_colors = Figure(figure.skeleton, figure.points[:1]), own_colors[:1]
        painters.append(_Painter(canvas, camera, theme, figure, own_colors, own_sizes))
    hung = [
        each for each in painters if each.skeleton.roots is None and each.skeleton.magnets is None
    ]
    pivots = np.array(list({tuple(each.points[0, 0]): None for each in hung})).reshape(-1, 2)
    boss = min(max(0.55 * max(size.largest for size in sizes), 0.009 * picture), 0.016 * picture)
    for figure, painter in zip(figures, painters, strict=True):
        skeleton = figure.skeleton
        if skeleton.magnets is not None:
            fixtures.draw_plate(canvas, camera, theme, figure)
        if figure.track is not None:
            fixtures.draw_track(canvas, theme, camera.to_pixels(figure.track), boss)
        if skeleton.roots is not None:
            hinges, bobs = skeleton.rod_ends(painter.points[-1], camera.stretch)
            fixtures.draw_axle(canvas, theme, hinges, bobs, skeleton.twisted, boss)
        elif skeleton.magnets is not None:
            canvas.discs(painter.points[0, 0], 0.35 * boss, linear(theme.quiet_text))
    fixtures.draw_mounts(canvas, theme, pivots, boss)
    if len(painters) > _SOLID_COPIES and all(painter.is_one_bob for painter in painters):
        _draw_single_bobs(canvas, theme, painters, pivots, boss)
        return
    for painter in painters:
        painter.bars()
    for painter in painters:
        painter.rods(tinted=len(painters) > 1)
        painter.springs()
    canvas.balls(pivots, 0.52 * boss, linear(theme.rod))
    for painter in sorted(painters, key=lambda painter: -painter.sizes.bobs.max()):
        painter.bobs()


def _draw_single_bobs(
    canvas: Canvas, theme: Theme, painters: Sequence["_Painter"], pivots: Floats, boss: float
) -> None:
    """Many simple pendulums at once, since each call to the canvas costs more than its marks."""
    painters = sorted(painters, key=lambda painter: -painter.sizes.largest)
    points = np.concatenate([painter.points for painter in painters])
    colors = np.concatenate([painter.colors[0] for painter in painters])
    rods, radii = np.array([(painter.sizes.rod, painter.sizes.largest) for painter in painters]).T
    tints = 0.3 * linear(theme.rod) + 0.7 * colors
    canvas.strokes(points[:, 0], points[:, 1], rods, tints, shine=0.8)
    canvas.balls(pivots, 0.52 * boss, linear(theme.rod))
    canvas.glows(points[:, 1], 3.6 * radii, colors, 0.75 * theme.glow)
    canvas.balls(points[:, 1], radii, colors)


def _draw_crowd(
    canvas: Canvas,
    camera: Camera,
    theme: Theme,
    figure: Figure,
    colors: Floats,
    sizes: Sizes,
    picture: float,
) -> None:
    """Every member's tip as a spark, and the sample's arms as faint light."""
    assert figure.crowd
    arms = _Painter(canvas, camera, theme, figure, colors, replace(sizes, rod=0.5 * sizes.rod))
    arms.beam_strength *= 0.4
    arms.bars()
    arms.rods(tinted=True)
    arms.springs()
    x, y = arms.points[0, 0].tolist()
    members = figure.crowd.members
    # Fewer members are drawn larger and brighter, so that the cloud keeps its glow.
    sparseness = math.sqrt(100_000 / len(members))
    wanted = 1.6 * sparseness**0.35 * picture / 1080
    radius = min(max(wanted, 1.0), LARGEST_RADIUS)
    strength = theme.exposure * 0.26 * min(sparseness, 4) * (wanted / radius) ** 2
    view = (x, y, float(camera.scale))
    canvas.sparks(Sparks(figure.crowd.tips, members, view, colors, radius, strength))


class _Painter:
    def __init__(
        self,
        canvas: Canvas,
        camera: Camera,
        theme: Theme,
        figure: Figure,
        colors: Floats,
        sizes: Sizes,
    ) -> None:
        self.canvas, self.theme, self.sizes = canvas, theme, sizes
        self.skeleton, self.scale, self._stretch = figure.skeleton, camera.scale, camera.stretch
        # The first copy is the one in the hand, so it is drawn last.
        self.points = camera.to_pixels(figure.points[::-1])
        self.copies = len(self.points)
        # A lone row has a colour for each mass.
        self.colors = colors[::-1, None, :] if len(colors) == self.copies else colors[None]
        self.as_light = self.copies > _SOLID_COPIES
        self.beam_strength = 2.6 * theme.exposure / math.sqrt(self.copies + 10)

    @property
    def is_one_bob(self) -> bool:
        skeleton = self.skeleton
        is_plain = skeleton.roots is None and skeleton.magnets is None
        return is_plain and self.points.shape[:2] == (1, 2) and len(skeleton.rods) == 1

    def bars(self) -> None:
        if len(self.skeleton.bars):
            starts, ends = self.points[:, self.skeleton.bars.T].swapaxes(0, 1)
            self._links(starts, ends, self.sizes.bar, self.colors)

    def rods(self, tinted: bool) -> None:
        if len(self.skeleton.rods):
            starts, ends = self.skeleton.rod_ends(self.points, self._stretch)
            color = linear(self.theme.rod)
            if tinted or self.colors.size > 3:
                color = 0.3 * color + 0.7 * self.colors
            is_string = self.skeleton.magnets is not None
            self._links(starts, ends, max(self.sizes.rod * (0.3 if is_string else 1), 0.5), color)

    def springs(self) -> None:
        if not len(self.skeleton.springs):
            return
        starts, ends = self.points[:, self.skeleton.springs.T].swapaxes(0, 1)
        rest = self.skeleton.rest_lengths * self.scale
        bob = self.sizes.largest
        leads = np.minimum(1.7 * bob, 0.25 * rest)
        coils = zigzag.coils_for(len(rest))
        lengths = np.linalg.norm(ends - starts, axis=-1)
        color = zigzag.tint(lengths / rest - 1, self.theme)[..., None, :]
        wire = max(0.62 * self.sizes.rod, 0.5)
        if 0.72 * bob < 1 and len(rest) > 100:  # coils this fine could not be seen
            self._links(starts, ends, wire, color[..., 0, :])
            return
        corners = zigzag.corners(starts, ends, rest, 0.72 * bob, leads, coils)
        # Every other stroke is the far side of the coil: dimmer, and drawn first.
        far = (0.68 * np.sqrt(color) + 0.32 * np.sqrt(linear(self.theme.ground))) ** 2
        self._links(corners[..., 2:-2:2, :], corners[..., 3:-1:2, :], wire, far)
        self._links(corners[..., 1:-1:2, :], corners[..., 2::2, :], wire, color)
        self._links(corners[..., [0, -2], :], corners[..., [1, -1], :], wire, color)

    def bobs(self) -> None:
        shown = np.flatnonzero(self.sizes.bobs)
        if len(shown) > 100:  # of several in one pixel, one will do
            every = int(min(max(0.7 / (self.skeleton.spacing * self.scale), 1), 100))
            shown = shown[::-every][::-1]
        centres, radii = self.points[:, shown + 1], self.sizes.bobs[shown]
        if not len(shown):
            return
        colors = self.colors if self.colors.shape[1] == 1 else self.colors[:, shown]
        if self.as_light and self.skeleton.roots is None:
            # Joints are sparks; only the tips are solid.
            self.canvas.discs(centres[:, :-1], 0.3 * radii[:-1], self.colors, 0.85)
            centres, radii = centres[:, -1:], radii[-1:]
        crowding = math.sqrt(self.copies * max(1.0, len(radii) / 8))
        self.canvas.glows(centres, 3.6 * radii, colors, 0.75 * self.theme.glow / crowding)
        self.canvas.balls(centres, radii, colors)

    def _links(self, starts: Floats, ends: Floats, radius: float, color: Floats) -> None:
        if self.as_light:
            own = self.colors.reshape(self.copies, *[1] * (starts.ndim - 2), 3)
            self.canvas.beams(starts, ends, radius, own, self.beam_strength)
        else:
            self.canvas.strokes(starts, ends, radius, color, shine=0.8)
