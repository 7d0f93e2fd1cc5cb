"""Draws one figure's parts and bobs. `DRAWING` has a line for each kind of part."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from render.picture import Picture
from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.world.camera import Camera
from render.world.parts import bodies, cords, fixtures, plates, wheels, zigzag
from sim.arrays import Floats, Ints
from sim.core.figure import Figure
from sim.core.skeleton import (
    Axle,
    Bars,
    Bodies,
    Carts,
    Cords,
    Discs,
    Frame,
    Links,
    Magnets,
    Part,
    Pins,
    Plates,
    Pulleys,
    Rods,
    Springs,
    Strings,
)

SOLID_COPIES = 3
"""More copies than this are drawn as light, so that they show through each other."""
STAND, BODIES, LINKS, PINS = range(4)
"""Layers, from the back."""
_MOST_ROUND = 30
"""With more copies than this, a disc has fewer corners."""
_MOST_MARKS = 20_000
"""For one kind of part, in the whole scene. With more than this, they are drawn as outlines."""
_HAIR = 1e-4
"""Of nearness. A flat part lies this far behind a bob at the same place."""


@dataclass(frozen=True, eq=False)
class Sizes:
    """A figure's proportions, in pixels."""

    bobs: Floats
    rod: float
    largest: float
    picture: float = 0.0
    """The picture's shorter side."""
    faces: tuple[Picture, ...] = ()
    """Drawn in place of the bobs, one for each that has a size."""

    @property
    def pin(self) -> float:
        return max(0.3 * self.largest, 1.6 * self.rod)

    @property
    def bar(self) -> float:
        return 0.36 * self.largest


class Painter:
    def __init__(
        self,
        canvas: Canvas,
        camera: Camera,
        theme: Theme,
        figure: Figure,
        colors: Floats,
        sizes: Sizes,
        boss: float,
        is_tinted: bool,
        figures: int = 1,
    ) -> None:
        """`boss` is the size of a pivot. Rods are tinted to tell the scene's `figures` apart.

        A part that is drawn from `seen`, `ends` or `camera.project` is in true perspective. One
        that is drawn from `joints` is flat, and is as near as its joints are on average.
        """
        self.canvas, self.theme, self.sizes, self.boss = canvas, theme, sizes, boss
        self.skeleton, self.scale, self._is_tinted = figure.skeleton, camera.scale, is_tinted
        # The first copy is the one in the hand, so it is drawn last.
        self.camera, self.places = camera, self.skeleton.joints(figure.points[::-1])
        """The joints in metres, shaped (copy, joint, axis)."""
        self.seen = camera.project(self.places)
        self.joints = self.seen[..., :2]
        self.copies = len(self.joints)
        # A lone row has a colour for each mass.
        self.colors = colors[::-1, None, :] if len(colors) == self.copies else colors[None]
        self.curves, self.most_marks = figure.curves, _MOST_MARKS // figures
        self.as_light = self.copies > SOLID_COPIES
        self.beam_strength = 2.6 * theme.exposure / math.sqrt(self.copies + 10)

    def draw(self, layer: int) -> None:
        if layer == STAND and self.curves is not None:
            every = min(math.ceil(self.curves[..., 0].size * 2 / self.most_marks), 48)
            paths = self.camera.project(self.curves[:, ::every])
            plates.draw_wires(self.canvas, self.theme, paths, 1.25 * self.sizes.rod)
        for part in self.skeleton.parts:
            if (draw := DRAWING.get(type(part), {}).get(layer)) and len(part.joints):
                if not self.camera.orbit:
                    draw(self, part)
                    continue
                with self.canvas.at_nearness(self.seen[:, part.joints, 2].mean() - _HAIR):
                    draw(self, part)

    def ends(self, part: Links) -> tuple[Floats, Floats]:
        """In perspective a link stops at the surface of a bob, from which it may come forward."""
        upper, lower = part.joints.T
        if not self.camera.orbit:
            return self.joints[:, upper], self.joints[:, lower]
        radii = np.zeros((self.places.shape[1], 1))
        radii[1 : len(self.sizes.bobs) + 1, 0] = 0.9 * self.sizes.bobs * (not self.as_light)
        starts, ends = self.places[:, upper], self.places[:, lower]
        pixels = self.scale * np.linalg.norm(ends - starts, axis=-1, keepdims=True)
        way = (ends - starts) / np.maximum(pixels, radii[upper] + radii[lower] + 1e-9)
        project = self.camera.project
        return project(starts + radii[upper] * way), project(ends - radii[lower] * way)

    def lines(
        self, starts: Floats, ends: Floats, radius: float, color: Floats, shine: float = 0.8
    ) -> None:
        if self.as_light:
            own = self.colors.reshape(self.copies, *[1] * (starts.ndim - 2), 3)
            self.canvas.beams(starts, ends, radius, own, self.beam_strength)
        else:
            self.canvas.strokes(starts, ends, radius, color, shine=shine)

    def colors_at(self, joints: Ints) -> Floats:
        """Shaped (copy, joint, 3), though either of the first two may be 1."""
        return self.colors if self.colors.shape[1] == 1 else self.colors[:, joints - 1]

    def rod_color(self, part: Links) -> Floats:
        color, own = linear(self.theme.rod), self.colors_at(part.joints[:, 1])
        return 0.3 * color + 0.7 * own if self._is_tinted or self.colors.size > 3 else color

    def is_plain(self, marks: int) -> bool:
        """Whether parts that take so many `marks` for each copy must be drawn as outlines."""
        return self.as_light or marks * self.copies > self.most_marks

    def outlines(self, corners: Floats, colors: Floats) -> None:
        """Of polygons in metres, shaped (copy, polygon, corner, axis)."""
        every = math.ceil(corners[..., 0].size / self.most_marks)
        seen = self.camera.project(corners[:, ::every])
        colors = colors[:, ::every, None]
        self.lines(seen, plates.rolled(seen, -1), self.sizes.rod, colors)

    def bobs(self) -> None:
        shown = np.flatnonzero(self.sizes.bobs)
        if len(shown) > 100:  # of several in one pixel, one will do
            every = int(min(max(0.7 / (self.skeleton.spacing * self.scale), 1), 100))
            shown = shown[::-every][::-1]
        centres, radii = self.seen[:, shown + 1], self.sizes.bobs[shown]
        if not len(shown):
            return
        colors = self.colors_at(shown + 1)
        if self.as_light:  # only the tips are solid
            tips = (shown[:, None] + 1 == self.skeleton.tips).any(axis=1)
            self.canvas.discs(centres[:, ~tips], 0.3 * radii[~tips], self.colors, 0.85)
            centres, radii = centres[:, tips], radii[tips]
        crowding = math.sqrt(self.copies * max(1.0, len(radii) / 8))
        halos = radii + 2.6 * np.minimum(radii, self.sizes.largest)
        self.canvas.glows(centres, halos, colors, 0.75 * self.theme.glow / crowding)
        if not self.sizes.faces:
            self.canvas.balls(centres, radii, colors)
            return
        nearness = centres[..., 2] if self.camera.orbit else np.ones(centres.shape[:2])
        for flat in np.argsort(nearness, axis=None, kind="stable").tolist():
            copy, bob = divmod(flat, len(radii))
            face = self.sizes.faces[bob].as_weight(2 * radii[bob] * nearness[copy, bob])
            self.canvas.overlay(face, centres[copy, bob])


def _rods(painter: Painter, part: Rods) -> None:
    painter.lines(*painter.ends(part), painter.sizes.rod, painter.rod_color(part))


def _bars(painter: Painter, part: Bars) -> None:
    painter.lines(*painter.ends(part), painter.sizes.bar, painter.colors_at(part.joints[:, 1]))


def _bodies(painter: Painter, part: Bodies) -> None:
    hinges, tips = (painter.joints[:, end] for end in part.joints.T)
    radii = bodies.widths(part.densities, painter.sizes.largest)
    colors = painter.colors_at(part.joints[:, 1])
    if painter.as_light:
        painter.lines(*bodies.extents(hinges, tips, part.centres), painter.sizes.bar, colors)
    else:
        bodies.draw_bodies(painter.canvas, painter.theme, hinges, tips, part.centres, radii, colors)


def _strings(painter: Painter, part: Strings) -> None:
    painter.lines(*painter.ends(part), max(0.3 * painter.sizes.rod, 0.5), painter.rod_color(part))


def _cords(painter: Painter, part: Cords) -> None:
    upper, lower = (painter.places[:, end] for end in part.joints.T)
    ends = cords.tangents(upper, lower, part.offsets)
    pieces = painter.most_marks // (painter.copies * len(part.joints))
    if part.lengths.any() and pieces > 1:
        path = cords.hanging(*ends, part.lengths, min(pieces, 12 if painter.as_light else 64))
    else:
        path = np.stack(ends, axis=-2)
    seen, radius = painter.camera.project(path), max(0.4 * painter.sizes.rod, 0.6)
    color = painter.rod_color(part)[..., None, :]
    painter.lines(seen[..., :-1, :], seen[..., 1:, :], radius, color, shine=0)


def _frame(painter: Painter, part: Frame) -> None:
    starts, ends = (painter.seen[-1, end] for end in part.joints.T)
    painter.canvas.strokes(starts, ends, 0.5 * painter.boss, linear(painter.theme.mount), shine=0.5)


def _pins(painter: Painter, part: Pins) -> None:
    centres = painter.seen[-1 if painter.as_light else slice(None), part.joints]
    painter.canvas.balls(centres, painter.sizes.pin, linear(painter.theme.rod))


def _rails(painter: Painter, part: Carts) -> None:
    places, most = painter.places[-1], painter.most_marks
    where = (places[0], places[part.joints], part.radii, part.ways, painter.sizes.picture, most)
    wheels.draw_rails(painter.canvas, painter.camera, painter.theme, *where)


def _carts(painter: Painter, part: Carts) -> None:
    carts, colors = painter.places[:, part.joints], painter.colors_at(part.joints)
    if painter.is_plain(60 * len(part.joints)):
        painter.outlines(wheels.bodies_of(carts, part.radii, part.ways), colors)
    else:
        canvas, camera, theme = painter.canvas, painter.camera, painter.theme
        wheels.draw_carts(canvas, camera, theme, carts, part.radii, part.ways, colors)


def _pulleys(painter: Painter, part: Pulleys) -> None:
    copies = slice(-1 if painter.as_light else 0, None)
    ends, seen = painter.places[copies, part.cords], painter.seen[copies, part.joints]
    angles = np.linalg.norm(ends[:, :, 1] - ends[:, :, 0], axis=-1) @ part.turning
    radii = 1.08 * part.radii * painter.scale * (seen[..., 2] if painter.camera.orbit else 1)
    wheels.draw_wheels(painter.canvas, painter.theme, seen[..., :2], radii, angles)


def _plates(painter: Painter, part: Plates) -> None:
    _fill(painter, painter.places[:, part.joints], painter.colors_at(part.joints[:, -1]))


def _discs(painter: Painter, part: Discs) -> None:
    centres, marks = (painter.places[:, end] for end in part.joints.T)
    corners, colors = plates.rims(centres, marks, part.axes), painter.colors_at(part.joints[:, 1])
    _fill(painter, corners[:, :, :: 3 if painter.copies > _MOST_ROUND else 1], colors, centres)


def _fill(painter: Painter, corners: Floats, colors: Floats, hubs: Floats | None = None) -> None:
    if painter.is_plain(corners.shape[1] * (4 * corners.shape[2] + plates.MOST_ROWS)):
        painter.outlines(corners, colors)
        return
    canvas, theme, to_pixels = painter.canvas, painter.theme, painter.camera.to_pixels
    inks = np.full((*corners.shape[:2], 3), colors).reshape(-1, 3)
    pixels = to_pixels(corners).reshape(len(inks), -1, 2)
    plates.draw_plates(canvas, theme, pixels, 1.3 * painter.sizes.pin, inks)
    if hubs is not None:
        centres = to_pixels(hubs).reshape(-1, 2)
        plates.draw_spokes(canvas, theme, centres, pixels, painter.sizes.rod, inks)


def _springs(painter: Painter, part: Springs) -> None:
    (starts, ends), rest = painter.ends(part), part.rest_lengths * painter.scale
    bob, wire = painter.sizes.largest, max(0.62 * painter.sizes.rod, 0.5)
    upper, lower = (painter.places[:, end] for end in part.joints.T)
    lengths = np.linalg.norm(lower - upper, axis=-1) * painter.scale
    color = zigzag.tint(lengths / rest - 1, painter.theme)[..., None, :]
    if 0.72 * bob < 1 and len(rest) > 100:  # coils this fine could not be seen
        painter.lines(starts, ends, wire, color[..., 0, :])
        return
    leads, coils = np.minimum(1.7 * bob, 0.25 * rest), zigzag.coils_for(len(rest))
    if painter.camera.orbit:
        coil = zigzag.helix(upper, lower, part.rest_lengths, 0.72 * bob / painter.scale, coils)
        seen = painter.camera.project(coil)
        painter.lines(seen[..., :-1, :], seen[..., 1:, :], wire, color)
        return
    corners = zigzag.corners(starts, ends, rest, 0.72 * bob, leads, coils)
    # Every other stroke is the far side of the coil: dimmer, and drawn first.
    far = (0.68 * np.sqrt(color) + 0.32 * np.sqrt(linear(painter.theme.ground))) ** 2
    painter.lines(corners[..., 2:-2:2, :], corners[..., 3:-1:2, :], wire, far)
    painter.lines(corners[..., 1:-1:2, :], corners[..., 2::2, :], wire, color)
    painter.lines(corners[..., [0, -2], :], corners[..., [1, -1], :], wire, color)


def _axle(painter: Painter, part: Axle) -> None:
    hinges, bobs = painter.joints[-1, part.joints], painter.joints[-1, 1 : len(part.joints) + 1]
    fixtures.draw_axle(painter.canvas, painter.theme, hinges, bobs, part.is_twisted, painter.boss)


def _magnets(painter: Painter, part: Magnets) -> None:
    centre, places = painter.joints[-1, 0], painter.joints[-1, part.joints]
    radius = painter.skeleton.reach * painter.scale
    fixtures.draw_plate(painter.canvas, painter.theme, centre, radius, places)
    painter.canvas.discs(centre, 0.35 * painter.boss, linear(painter.theme.quiet_text))


DRAWING: dict[type[Part], dict[int, Callable[[Painter, Any], None]]] = {
    Magnets: {STAND: _magnets},
    Axle: {STAND: _axle},
    Frame: {STAND: _frame},
    Carts: {STAND: _rails, BODIES: _carts},
    Plates: {BODIES: _plates},
    Discs: {BODIES: _discs},
    Bars: {BODIES: _bars},
    Bodies: {BODIES: _bodies},
    Rods: {LINKS: _rods},
    Strings: {LINKS: _strings},
    Cords: {LINKS: _cords},
    Springs: {LINKS: _springs},
    Pulleys: {LINKS: _pulleys},
    Pins: {PINS: _pins},
}
"""Brackets are not here, because pendulums share them."""
