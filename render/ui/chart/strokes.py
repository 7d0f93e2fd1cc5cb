"""Turns a plot's curves into strokes, in pixels from the corner of its frame."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from render.plot import Axis, Curve, Look, Plot
from render.theme import linear
from render.ui.widgets import Style
from sim.arrays import Floats, Ints

_MOST_SEGMENTS = 1500
_FAR = 50
"""In widths of the plot. What lies farther out is drawn as if it were this far."""
_THINNESS = {Look.LINE: 15, Look.DASHES: 22, Look.FAINT: 36}

_Size = tuple[int, int]


class Strokes(NamedTuple):
    """What `Canvas.strokes` takes. A dot ends where it starts."""

    starts: Floats
    ends: Floats
    radius: float
    color: Floats
    opacity: float = 1.0


def strokes_of(plot: Plot, size: _Size, style: Style) -> Iterator[Strokes]:
    dots = _dots(plot, size)
    in_all = sum(map(len, dots.values()))
    for curve in plot.curves:
        if curve in dots:
            # A handful among many stand out.
            crowding = min(in_all, 399) if len(dots[curve]) <= 30 else in_all
            radius = style.boldness * style.size / _dot_divisor(crowding)
            yield Strokes(dots[curve], dots[curve], max(radius, 0.6), curve.color)
        else:
            yield from _line(plot, curve, size, style)


def pixels_in(plot: Plot, size: _Size, points: Floats) -> Floats:
    across, down = plot.x.share(points[:, 0]), 1 - plot.y.share(points[:, 1])
    pixels = np.empty((len(points), 2))
    pixels[:, 0], pixels[:, 1] = (
        across.clip(-_FAR, _FAR) * size[0],
        down.clip(-_FAR, _FAR) * size[1],
    )
    return pixels


def segments(points: Floats, x: Axis, y: Axis, most: int = _MOST_SEGMENTS) -> tuple[Floats, Floats]:
    """The starts and ends of the pieces to draw. Those in view are thinned to about `most`."""
    across, up = x.share(points[:, 0]), y.share(points[:, 1])
    every = 1 + np.count_nonzero((np.abs(across - 0.5) <= 0.5) & (np.abs(up - 0.5) <= 0.5)) // most
    is_kept = np.isnan(across) | np.isnan(up)
    is_kept[::-every] = True
    kept = np.flatnonzero(is_kept)  # `take` picks rows many times faster than a mask does
    points, joined = points.take(kept, axis=0), np.ones(max(len(kept) - 1, 0), bool)
    for axis, values, shares in zip((x, y), points.T, (across[kept], up[kept]), strict=True):
        with np.errstate(invalid="ignore"):
            joined &= np.abs(values[1:] - values[:-1]) < (axis.turn / 2 or np.inf)
        for is_out in (shares < 0, shares > 1):
            joined &= ~(is_out[:-1] & is_out[1:])
    firsts = np.flatnonzero(joined)
    return points.take(firsts, axis=0), points.take(firsts + 1, axis=0)


def _distinct(x: Floats, y: Floats, owners: Ints) -> Ints:
    """One place for each owner's each half pixel, so that an orbit that repeats itself counts as
    a few dots. They come in the order of their owners. No pixel may be under −1."""
    across, down = (np.rint(2 * each).astype(np.int64) + 2 for each in (x, y))
    rows, columns = down.max(initial=0) + 1, across.max(initial=0) + 1
    # With each one's place as its last digits, a plain sort does for a far slower stable one.
    bits = len(x).bit_length()
    keys = np.sort(((owners * rows + down) * columns + across) << bits | np.arange(len(x)))
    firsts: Ints = keys[np.diff(keys >> bits, prepend=-1) > 0] & ((1 << bits) - 1)
    return firsts


def _dot_divisor(dots: int) -> float:
    return 3.2 if dots <= 100 else 7 if dots < 400 else 12 if dots < 1500 else 20


def _dots(plot: Plot, size: _Size) -> dict[Curve, Floats]:
    """Those in view, of all the dotted curves at once."""
    if not (curves := [curve for curve in plot.curves if curve.look is Look.DOTS]):
        return {}
    pixels = pixels_in(plot, size, np.concatenate([curve.points for curve in curves]))
    owners = np.arange(len(curves)).repeat([len(curve.points) for curve in curves])
    x, y = pixels.T
    seen = np.flatnonzero((x >= -1) & (x <= size[0] + 1) & (y >= -1) & (y <= size[1] + 1))
    kept = seen[_distinct(x[seen], y[seen], owners[seen])]
    ends = owners[kept].searchsorted(np.arange(1, len(curves)))
    return dict(zip(curves, np.split(pixels.take(kept, axis=0), ends), strict=True))


def _line(plot: Plot, curve: Curve, size: _Size, style: Style) -> Iterator[Strokes]:
    most = (
        _MOST_SEGMENTS // (1 + (len(plot.curves) > 3)) if curve.is_data else len(curve.points) + 1
    )
    starts, ends = (
        pixels_in(plot, size, each) for each in segments(curve.points, plot.x, plot.y, most)
    )
    if curve.look is Look.DASHES:
        starts, ends = _dashed(starts, ends, 0.5 * style.size)
    yield Strokes(starts, ends, max(style.size / _THINNESS[curve.look], 0.55), curve.color)
    if curve.marks_end and np.isfinite(curve.points[-1:]).all():
        last = pixels_in(plot, size, curve.points[-1:])
        yield Strokes(last, last, style.size / 4, linear(style.theme.text))


def _dashed(starts: Floats, ends: Floats, dash: float) -> tuple[Floats, Floats]:
    """Cut into short pieces, of which those in every other `dash` of the way are kept."""
    lengths = np.linalg.norm(ends - starts, axis=1)
    counts = np.ceil(3 * lengths / dash).astype(np.int64).clip(1, 1000)
    owners = np.repeat(np.arange(len(counts)), counts)
    steps = ((ends - starts) / counts[:, None])[owners]
    numbers = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    firsts = starts[owners] + numbers[:, None] * steps
    kept = np.cumsum((lengths / counts)[owners]) // dash % 2 == 0
    return firsts[kept], (firsts + steps)[kept]
