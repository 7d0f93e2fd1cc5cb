"""Trails: where a tip has been, kept in metres so that they survive zoom and resize."""

import math
from typing import NamedTuple

import numpy as np

from render.raster import marks
from render.raster.canvas import ON_FLOOR, Canvas
from render.raster.marks import Marks
from render.theme import Theme
from render.world.camera import Camera
from render.world.floor import Floor
from sim.arrays import Floats, Ints
from sim.native.jit import inlined, kernel
from sim.runtime.series import Series
from sim.tick import TICKS_PER_SECOND

_MOST_SAMPLES = 120_000
"""Over the whole scene. Trails that would need more skip ticks."""
_MOST_KEPT = 1_800_000
_MOST_PIECES = 8
"""A gap between samples is split into at most this many pieces of curve."""
_TOLERANCE = 0.12
"""Pixels by which the drawn line may stray from the curve."""
_FLOOR_LIFE, _LONGEST_FLOOR_LIFE = 4, 120 * TICKS_PER_SECOND
"""A lone path stays on the floor this many times as long as in the air, up to so many ticks."""
_NO_DEPTH = np.zeros((0, 0))


class Trail:
    """The recent path of one point on each of several copies."""

    def __init__(
        self, seconds: float, copies: int, memory: int = 0, share: float = 1.0, axes: int = 2
    ) -> None:
        """It can be wound back by `memory` ticks, within its `share` of the scene's room."""
        self._life = self._floor_life = seconds * TICKS_PER_SECOND
        if axes == 3 and copies <= 3:
            self._floor_life = max(min(_FLOOR_LIFE * self._life, _LONGEST_FLOOR_LIFE), self._life)
        kept = math.ceil(self._floor_life) + memory
        drawn = self._life if axes == 2 else 3 * (self._life + self._floor_life)
        crowding = max(drawn / _MOST_SAMPLES, kept / _MOST_KEPT) / share
        self.path = Series((copies, axes), kept, every=max(1, math.ceil(copies * crowding)))

    def draw(
        self,
        canvas: Canvas,
        camera: Camera,
        theme: Theme,
        now: float,
        heads: Floats,
        colors: Floats,
        radius: float,
        since: int = 0,
        bob: float = 0.0,
        floor: Floor | None = None,
    ) -> None:
        """Draw up to `heads`, which are where the tips are at the fractional tick `now`.

        `bob` is their radius in pixels. Given a `floor`, draw the path that is traced on that.
        """
        life = self._floor_life if floor else self._life
        ticks, points = self.path.between(max(now - life, since), now - 0.05)
        copies, samples = len(heads), len(ticks)
        if not samples:
            return
        alone = copies <= 3
        brush = _Brush(
            radius=radius if alone else 0.55 * radius,
            strength=theme.exposure * (1.9 if alone else 5 / math.sqrt(copies + 10)),
            halo=0.09 * theme.glow if alone else 0.0,
            fade_power=theme.fade_power,
            now=float(now),
            life=float(life),
            taper=0.75,
        )
        nearness = _NO_DEPTH
        if orbit := camera.orbit:
            points = np.concatenate([points, heads[None]])
            seen = orbit.project(floor.under(points) if floor else points)
            points, heads = np.array(seen[:-1, :, :2], order="C"), seen[-1, :, :2]
            if floor:
                brush = brush.on_floor()
            else:  # a path is hidden until it has left its own bob
                nearness = np.array(seen[..., 2], order="C") - bob / (camera.scale * orbit.distance)
        room = canvas.room_for(copies * (2 * samples + 64) + 4096)
        line = np.empty((len(room) // copies, 3))
        view = (float(camera.x), float(camera.y), float(camera.scale))
        span, times = np.array([0, samples], np.int64), ticks.astype(np.float64)
        heads, colors = np.array(heads, order="C"), np.array(colors, order="C")
        used = _trace(points, times, nearness, span, heads, view, colors, brush, line, room)
        if floor:
            room[:used, marks.NEARNESS] = ON_FLOOR
        canvas.keep(used, has_nearness=bool(orbit))


class _Brush(NamedTuple):
    radius: float
    strength: float
    halo: float
    fade_power: float
    now: float
    life: float
    taper: float
    """The share of its width that a line loses as it fades."""

    def on_floor(self) -> "_Brush":
        return self._replace(
            radius=max(0.36 * self.radius, 0.5),
            strength=0.23 * self.strength,
            halo=0.0,
            fade_power=0.55 * self.fade_power,
            taper=0.2,
        )


@inlined
def _sample(path: Floats, span: Ints, head: Floats, index: int) -> complex:
    if index >= span[1]:
        return complex(head[0], -head[1])
    index = max(index, span[0])
    return complex(path[index, 0], -path[index, 1])


@inlined
def _squared(vector: complex) -> float:
    return vector.real * vector.real + vector.imag * vector.imag


@inlined
def _put(line: Floats, count: int, point: complex, tick: float) -> int:
    line[count, 0], line[count, 1], line[count, 2] = point.real, point.imag, tick
    return count + 1


@inlined
def _flatten(
    path: Floats, ticks: Floats, span: Ints, head: Floats, scale: float, now: float, line: Floats
) -> int:
    """Fill `line` with (x, y, tick) corners, in pixels from the origin, that follow the path.

    Samples on a nearly straight stretch are skipped, and sharp gaps are filled from a Catmull–Rom
    spline, so the cost follows the curve's shape on screen and not the number of samples.
    """
    anchor = scale * _sample(path, span, head, span[0])
    count = _put(line, 0, anchor, ticks[span[0]])
    anchor_index = span[0]
    for index in range(span[0] + 1, span[1] + 1):
        here = scale * _sample(path, span, head, index)
        ahead = scale * _sample(path, span, head, index + 1) - here
        chord = here - anchor
        turn = ahead * chord.conjugate()
        # An arc leaves its chord by a quarter of the chord times the angle to the tangent.
        straight = turn.imag * turn.imag <= (4 * _TOLERANCE) ** 2 * _squared(ahead)
        onward = turn.real >= 0 or _squared(chord) < 0.25
        if index < span[1] and straight and onward and _squared(chord) < 1600:
            continue

        tick = ticks[index] if index < span[1] else now
        if index == anchor_index + 1 and index + 1 < span[1] and _squared(chord) > 16:
            behind = anchor - scale * _sample(path, span, head, index - 2)
            leaving, arriving = 0.5 * (behind - chord), 0.5 * (ahead - chord)
            bow = math.sqrt(_squared(leaving - arriving)) / 8
            spare = len(line) - count - (span[1] - index) - 1
            pieces = int(min(math.sqrt(bow / _TOLERANCE) + 1, _MOST_PIECES, spare))
            for piece in range(1, pieces):
                t = piece / pieces
                point = anchor + t * chord + t * (1 - t) * ((1 - t) * leaving - t * arriving)
                count = _put(line, count, point, tick + (t - 1) * (tick - ticks[anchor_index]))
        if _squared(chord) > 1e-6:
            count = _put(line, count, here, tick)
        anchor, anchor_index = here, index
    return count


@inlined
def _heading(line: Floats, corner: int) -> complex:
    way = complex(line[corner + 1, 0] - line[corner, 0], line[corner + 1, 1] - line[corner, 1])
    return way * (1 / math.sqrt(_squared(way) + 1e-30))


@inlined
def _cut(own: complex, neighbour: complex) -> complex:
    """The normal of a mitre, or of a square end where the line doubles back."""
    both = own + neighbour
    return both * (1 / math.sqrt(_squared(both))) if _squared(both) > 2.4 else own


@kernel
def _trace(
    points: Floats,
    ticks: Floats,
    nearness: Floats,
    span: Ints,
    heads: Floats,
    view: tuple[float, float, float],
    colors: Floats,
    brush: _Brush,
    line: Floats,
    out: Marks,
) -> int:
    used = 0
    for copy in range(len(heads)):
        corners = _flatten(points[:, copy], ticks, span, heads[copy], view[2], brush.now, line)
        before, way, strength, sample = 0j, _heading(line, 0), 0.0, 0
        for corner in range(corners - 1):
            following = _heading(line, corner + 1) if corner + 2 < corners else 0j
            life = max(1 - (brush.now - line[corner + 1, 2]) / brush.life, 0.0)
            radius = brush.radius * (1 - brush.taper + brush.taper * life * life)
            mark = out[used]
            used += 1
            mark[marks.KIND], mark[marks.NEARNESS], near = marks.RIBBON, 0.0, 1.0
            if len(nearness):
                middle = 0.5 * (line[corner, 2] + line[corner + 1, 2])
                while sample < span[1] and ticks[sample] < middle:
                    sample += 1
                near = nearness[sample, copy]
                mark[marks.KIND], mark[marks.NEARNESS] = marks.THREAD, near
                radius *= near
            mark[marks.X0], mark[marks.Y0] = view[0] + line[corner, 0], view[1] + line[corner, 1]
            mark[marks.X1] = view[0] + line[corner + 1, 0]
            mark[marks.Y1] = view[1] + line[corner + 1, 1]
            mark[marks.RADIUS], mark[marks.DETAIL] = radius, brush.halo
            reach = max(radius + 0.5, marks.HALO_REACH * radius if brush.halo else 0.0)
            mark[marks.EXTENT] = 1.1 * reach + 0.5
            for channel in range(3):
                mark[marks.RED + channel] = colors[copy, channel]
            mark[marks.STRENGTH] = strength
            strength = brush.strength * life**brush.fade_power * min(near * near * near, 2.0)
            mark[marks.END_STRENGTH] = strength
            start, end = _cut(way, before), _cut(way, following)
            mark[marks.CUT0_X], mark[marks.CUT0_Y] = start.real, start.imag
            mark[marks.CUT1_X], mark[marks.CUT1_Y] = end.real, end.imag
            before, way = way, following
    return used
