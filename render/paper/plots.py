"""A plot on white, fit for a worksheet."""

import math
import unicodedata
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from render.paper.sheet import Kind, file_of, printable
from render.plot import Axis, Curve, Look, Plot
from render.text.line_breaks import Break, breaks
from sim.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

_INCHES = (5.6, 3.7)
"""Of the area within the axes."""
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_LIGHTEST = 0.28
"""Anything lighter has a contrast of less than 3 to 1 with white."""
_MOST_IN_LEGEND = 16
"""For each column."""
_STYLES: dict[Look, dict[str, Any]] = {
    Look.LINE: {"linewidth": 1.3},
    Look.DASHES: {"linewidth": 1.3, "linestyle": (0, (4, 2.5))},
    Look.FAINT: {"linewidth": 0.6, "alpha": 0.55, "zorder": 1.8},
    Look.DOTS: {"linestyle": "none", "marker": "o", "markeredgewidth": 0},
}


def picture_of(
    plot: Plot, kind: Kind, title: str = "", decimals: Callable[[str], str] = str
) -> bytes:
    """`decimals` gives a tick's number the decimal mark of the reader's language."""

    def draw(figure: "Figure") -> None:
        figure.set_size_inches(_INCHES)
        axes = figure.add_axes((0, 0, 1, 1))
        _draw_axes(axes, plot, decimals)
        lines = [_draw_curve(axes, curve, plot) for curve in plot.curves]
        axes.set_title(_wrapped(title, 54), fontsize=13, pad=10)
        _draw_legend(axes, {c.label: line for c, line in zip(plot.curves, lines, strict=True)})
        notes = "\n".join(_wrapped(note, 70) for note in plot.notes)
        under = (axes.transAxes, axes.xaxis.label)
        axes.annotate(notes, (0, 0), (0, -8), under, "offset points", va="top", linespacing=1.4)

    labels = (curve.label for curve in plot.curves)
    return file_of(draw, [title, plot.x.label, plot.y.label, *labels, *plot.notes], kind)


def _draw_axes(axes: "Axes", plot: Plot, decimals: Callable[[str], str]) -> None:
    axes.set(xlim=(plot.x.low, plot.x.high), ylim=(plot.y.low, plot.y.high), axisbelow=True)
    for drawn, axis, room in ((axes.xaxis, plot.x, 62), (axes.yaxis, plot.y, 42)):
        marks = axis.ticks(9)
        if drawn is axes.xaxis and (longest := max((len(s) for _, s in marks), default=0)) > 6:
            marks = axis.ticks(max(room / (longest + 2), 2))
        drawn.set_ticks([value for value, _ in marks], [decimals(label) for _, label in marks])
        drawn.set_ticks(_between_powers(axis), minor=True)
        drawn.set_label_text(_wrapped(axis.label, room))
    axes.grid(color="0.88", linewidth=0.6)


def _between_powers(axis: Axis) -> list[float]:
    if not axis.is_logarithmic or axis.high - axis.low > 8:
        return []
    powers = range(math.floor(axis.low), math.ceil(axis.high))
    places = (power + math.log10(digit) for power in powers for digit in range(2, 10))
    return [place for place in places if axis.low <= place <= axis.high]


def _draw_curve(axes: "Axes", curve: Curve, plot: Plot) -> "Line2D":
    ink, known = _ink(curve.color), curve.points[np.isfinite(curve.points).all(axis=1)]
    if curve.look is Look.DOTS:
        points, size = known, min(max(16 / max(len(known), 1) ** 0.35, 1.1), 5.5)
    else:
        points, size = _broken_at_wraps(curve.points, plot), 0
    (line,) = axes.plot(*points.T, color=ink, markersize=size, **_STYLES[curve.look])
    if curve.marks_end:
        axes.plot(*known[-1:].T, "o", color=ink, markersize=5)
    return line


def _broken_at_wraps(points: Floats, plot: Plot) -> Floats:
    limits = [axis.turn / 2 or math.inf for axis in (plot.x, plot.y)]
    points = np.where(np.isfinite(points), points, np.nan)
    jumps = (np.abs(np.diff(points, axis=0)) > limits).any(axis=1)
    return np.insert(points, np.flatnonzero(jumps) + 1, np.nan, axis=0)


def _draw_legend(axes: "Axes", lines: dict[str, "Line2D"]) -> None:
    """Beside the axes, where it hides nothing."""
    if named := {label: line for label, line in lines.items() if label}:
        legend = axes.legend(
            list(named.values()),
            [_wrapped(label, 26) for label in named],
            loc="upper left",
            bbox_to_anchor=(1.01, 1),
            ncols=math.ceil(len(named) / _MOST_IN_LEGEND),
            frameon=False,
            fontsize=10,
        )
        for sample in legend.get_lines():
            sample.set_markersize(5)


def _ink(color: Floats) -> tuple[float, float, float]:
    """Dark enough to read. White, which stands out most on a dark screen, becomes nearly black."""
    color = color.clip(0, 1)
    lightest = _LIGHTEST * min((1 - color.min()) / 0.7, 1)
    red, green, blue = np.sqrt(color * min(lightest / max(color @ _LUMINANCE, 1e-9), 1)).tolist()
    return red, green, blue


def _wrapped(words: str, columns: int) -> str:
    """matplotlib would break lines only at spaces, which Japanese lacks."""
    words, lines, start = printable(words), [], 0
    widths = np.cumsum([0, *(1 + (unicodedata.east_asian_width(c) in "WF") for c in words)])
    places = [index for index, kind in breaks(words).items() if kind <= Break.WORD]
    while widths[-1] - widths[start] > columns:
        last = int(np.searchsorted(widths, widths[start] + columns, "right")) - 1
        end = max((index for index in places if start < index <= last), default=last)
        lines.append(words[start:end].strip())
        start = end
    return "\n".join([*lines, words[start:].strip()])
