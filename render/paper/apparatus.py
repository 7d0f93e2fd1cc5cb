"""The marks of a scene as flat shapes on white. It knows no model, so it can draw them all."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pygame

from render.paper.sheet import Kind, file_of, printable
from render.raster import marks
from render.raster.canvas import Canvas
from render.raster.spark_lists import Sparks
from render.theme import Theme
from sim.arrays import Floats, Point, spread

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.path import Path

_INCHES = 6.0
"""Of the longer side."""
_WHITE = (255, 255, 255)
_MOST_SPARKS = 4000
_COLOR = slice(marks.RED, marks.BLUE + 1)
_BULGE = 0.5523
_HALF_CIRCLE = np.array([-1j, _BULGE - 1j, 1 - _BULGE * 1j, 1, 1 + _BULGE * 1j, _BULGE + 1j, 1j])
"""Two cubic Bézier curves."""


@functools.cache
def paper_theme() -> Theme:
    return replace(Theme.load("light"), ground=_WHITE, ground_edge=_WHITE)


class Tracing(Canvas):
    """A canvas whose marks go onto paper. Draw on it in the `paper_theme`."""

    def sparks(self, sparks: Sparks) -> None:
        """A sample is enough to show a crowd's shape."""
        chosen, (x, y, scale) = spread(_MOST_SPARKS, len(sparks.places)), sparks.view
        centres = sparks.places.at(chosen).T * np.array([scale, -scale]) + (x, y)
        hues = chosen * (len(sparks.colors) - 1) // max(chosen[-1], 1)
        self.discs(centres, sparks.radius, sparks.colors[hues], 0.5)

    def solid_marks(self) -> Floats:
        """From the back, with no glows or shadows."""
        rows = self._from_the_back().astype(np.float64)
        is_finite = np.isfinite(rows[:, : marks.STRENGTH + 1]).all(axis=1)
        solid: Floats = rows[is_finite & ~np.isin(rows[:, marks.KIND], (marks.GLOW, marks.PATCH))]
        return solid


@dataclass(frozen=True, eq=False)
class Apparatus:
    """In pixels."""

    marks: Floats
    within: pygame.Rect
    """What lies beyond this, such as the rest of an endless rail, is cut off."""
    labels: Sequence[tuple[str, Point]] = ()
    label_size: float = 0.0


def picture_of(apparatus: Apparatus, kind: Kind) -> bytes:
    def draw(figure: "Figure") -> None:
        from matplotlib.collections import PathCollection
        from matplotlib.patheffects import withStroke

        rows = _with_shaded_balls(apparatus.marks)
        low, high = _corners(rows, apparatus.within)
        inches_each = _INCHES / (high - low).max()
        figure.set_size_inches(*(inches_each * (high - low)).tolist())
        axes = figure.add_axes((0, 0, 1, 1), xlim=(low[0], high[0]), ylim=(high[1], low[1]))
        axes.set_axis_off()
        shapes = PathCollection(_outlines(rows), facecolors=_inks(rows), linewidths=0, snap=False)
        axes.add_collection(shapes, autolim=False)
        size = 72 * inches_each * apparatus.label_size
        rim = [withStroke(linewidth=size / 4, foreground="white")]
        for words, place in apparatus.labels:
            if apparatus.within.collidepoint(np.clip(place, -1e6, 1e6).tolist()):
                axes.text(
                    *place, printable(words), size=size, ha="center", va="center", path_effects=rim
                )

    return file_of(draw, (words for words, _ in apparatus.labels), kind)


def _with_shaded_balls(rows: Floats) -> Floats:
    """Each ball becomes three discs: its shaded side, its lit side and a highlight."""
    is_ball = rows[:, marks.KIND] == marks.BALL
    counts = np.where(is_ball, 3, 1)
    shaded, rows = (np.cumsum(counts) - counts)[is_ball], np.repeat(rows, counts, axis=0)
    rows[shaded, _COLOR] *= 0.6
    rows[shaded + 2, _COLOR] = 0.45 + 0.55 * rows[shaded + 2, _COLOR]
    for discs, size, offset in ((shaded + 1, 0.88, 0.05), (shaded + 2, 0.2, 0.34)):
        rows[discs, marks.X0 : marks.Y1 + 1] -= offset * rows[discs, marks.RADIUS, None]
        rows[discs, marks.RADIUS] *= size
    return rows


def _corners(rows: Floats, within: pygame.Rect) -> tuple[Floats, Floats]:
    ends = rows[:, marks.X0 : marks.Y1 + 1].reshape(-1, 2, 2)
    reach = (rows[:, marks.RADIUS] + _half_widths(rows) + 1)[:, None, None]
    limits = np.array([within.topleft, within.bottomright], np.float64)
    low = np.maximum((ends - reach).min(axis=(0, 1), initial=np.inf), limits[0])
    high = np.minimum((ends + reach).max(axis=(0, 1), initial=-np.inf), limits[1])
    return (low, high) if (low < high).all() else (limits[0], limits[1])


def _half_widths(rows: Floats) -> Floats:
    """Of rings. Other marks have none."""
    return np.where(rows[:, marks.KIND] == marks.RING, rows[:, marks.DETAIL], 0)


def _outlines(rows: Floats) -> list["Path"]:
    """Each mark is a line with round ends. A ring has a second outline, which is its hole."""
    from matplotlib.path import Path

    starts, ends = (rows[:, [x]] + 1j * rows[:, [x + 1]] for x in (marks.X0, marks.X1))
    cap = np.exp(1j * np.angle(ends - starts)) * _HALF_CIRCLE

    def around(radii: Floats) -> Floats:
        points = np.hstack([ends + radii[:, None] * cap, starts - radii[:, None] * cap])
        return np.stack([points.real, points.imag], axis=-1)

    radii, widths = rows[:, marks.RADIUS], _half_widths(rows)
    codes = [Path.MOVETO, *[Path.CURVE4] * 6, Path.LINETO, *[Path.CURVE4] * 6]
    return [
        Path(np.vstack([outer, inner[::-1]]), 2 * codes) if width else Path(outer, codes)
        for outer, inner, width in zip(
            around(radii + widths), around((radii - widths).clip(0)), widths, strict=True
        )
    ]


def _inks(rows: Floats) -> Floats:
    """Light becomes ink that shows what is under it."""
    strengths, is_light = rows[:, marks.STRENGTH], rows[:, marks.KIND] <= marks.THREAD
    opacities = np.where(is_light, strengths / (1 + strengths), strengths)
    return np.column_stack([np.sqrt(rows[:, _COLOR].clip(0)), opacities]).clip(0, 1)
