"""Cuts strokes into tubes, so that each can taper, and pass behind one thing and before another."""

import math

import numpy as np

from render.raster import marks
from render.raster.marks import Marks
from sim.arrays import Floats
from sim.native.jit import kernel

_TUBE_DEPTH, _MOST_TUBES = 0.004, 4000
"""Each tube spans this much nearness, within a limit for each call."""


def tubes_of(strokes: Marks, starts: Floats, ends: Floats) -> Marks:
    """`starts` and `ends` are the nearnesses of the strokes' ends."""
    starts, spans = starts.astype(np.float64).ravel(), np.subtract(ends, starts, dtype="f8").ravel()
    wanted = math.ceil(min(np.abs(spans).max() / _TUBE_DEPTH, 64))
    tubes = strokes.repeat(max(min(wanted, _MOST_TUBES // len(strokes)), 1), axis=0)
    _shorten(tubes, starts, spans)
    return tubes


@kernel
def _shorten(tubes: Marks, starts: Floats, spans: Floats) -> None:
    """Each tube begins as a copy of its whole stroke."""
    count = len(tubes) // len(starts)
    for index in range(len(tubes)):
        tube, stroke, piece = tubes[index], index // count, index % count
        for first, last in ((marks.X0, marks.X1), (marks.Y0, marks.Y1)):
            start, way = tube[first], tube[last] - tube[first]
            tube[first], tube[last] = start + piece / count * way, start + (piece + 1) / count * way
        nearness = starts[stroke] + (piece + 0.5) / count * spans[stroke]
        tube[marks.RADIUS] *= nearness / tube[marks.NEARNESS]
        tube[marks.EXTENT] = tube[marks.RADIUS] + 0.5
        tube[marks.KIND], tube[marks.NEARNESS] = marks.TUBE, nearness
        tube[marks.LEAD] = 1e6 if piece == 0 else 0
        tube[marks.TAIL] = 1e6 if piece == count - 1 else 0
