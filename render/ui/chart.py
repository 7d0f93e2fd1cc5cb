"""A plot with ticks and units."""

import functools
import math
from dataclasses import dataclass, replace

import numpy as np
import pygame

from render import text
from render.raster.canvas import Canvas, new_surface
from render.theme import Theme, linear
from render.ticks import degree_ticks, ticks
from render.ui.widgets import Style
from sim.arrays import Floats

_MOST_SEGMENTS = 1500
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    is_angle: bool = False
    is_logarithmic: bool = False
    """If so, its limits and the values drawn against it are powers of ten."""

    @classmethod
    def around(cls, label: str, values: Floats, is_angle: bool = False) -> "Axis":
        """With round limits, which hold still as the values come and go."""
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (-1.0, 1.0)
        if is_angle and high - low > 270 and max(-low, high) <= 180 + 1e-6:
            return cls(label, -180, 180, True)
        # A constant is drawn as a flat line, and not as its magnified rounding errors.
        spare = max(0.03 * (high - low), 0.01 * max(abs(low), abs(high)), 1e-12)
        step = 10 ** math.floor(math.log10(high - low + 2 * spare)) / 5
        return cls(
            label,
            step * math.floor((low - spare) / step),
            step * math.ceil((high + spare) / step),
            is_angle,
        )

    def ticks(self, most: float) -> list[tuple[float, str]]:
        if self.is_logarithmic:
            powers = [int(v) for v, _ in ticks(self.low, self.high, most) if v == int(v)]
            return [(power, "10" + str(power).translate(_SUPERSCRIPTS)) for power in powers]
        return (degree_ticks if self.is_angle else ticks)(self.low, self.high, most)

    def share(self, values: Floats) -> Floats:
        return (values - self.low) / (self.high - self.low)


@dataclass(frozen=True, eq=False)
class Curve:
    points: Floats
    """Shaped (point, 2). A line breaks at NaN, and where an angle wraps."""
    color: Floats
    dotted: bool = False
    marks_end: bool = False
    is_data: bool = True
    """False for what only guides the eye, and is not exported."""


@functools.lru_cache(maxsize=2)
def _flat(theme: Theme) -> Theme:
    return replace(theme, ground_edge=theme.ground)


def segments(points: Floats, x: Axis, y: Axis) -> tuple[Floats, Floats]:
    """The starts and ends of the pieces to draw."""
    every = 1 + len(points) // _MOST_SEGMENTS
    points = points[(len(points) - 1) % every :: every]
    changes = np.abs(np.diff(points, axis=0))
    limits = [180 if axis.is_angle else np.inf for axis in (x, y)]
    joined = (changes < limits).all(axis=1)
    return points[:-1][joined], points[1:][joined]


def _distinct(pixels: Floats) -> Floats:
    """One for each half pixel, so that an orbit that repeats itself counts as a few dots."""
    cells = np.rint(2 * pixels) @ np.array([1, 1e5])
    return pixels[np.unique(cells, return_index=True)[1]]


def _dot_divisor(dots: int) -> float:
    return 4 if dots <= 8 else 9 if dots < 150 else 20


class Chart:
    def __init__(self) -> None:
        self._canvas = Canvas()
        self._image = new_surface((1, 1))

    def drawn(
        self, size: tuple[int, int], style: Style, x: Axis, y: Axis, curves: list[Curve], note: str
    ) -> pygame.Surface:
        theme, small = style.theme, text.points(0.85 * style.size)
        if self._image.size != size:
            self._image = new_surface(size)
        image, canvas = self._image, self._canvas
        left = round(4.9 * small)
        plot = pygame.Rect(
            left, small, max(size[0] - left - 1.2 * small, 9), max(size[1] - 4.2 * small, 9)
        )

        def pixels(points: Floats) -> Floats:
            across, up = (np.clip(axis.share(points[:, i]), 0, 1) for i, axis in enumerate((x, y)))
            return np.stack(
                [plot.left + across * plot.width, plot.bottom - up * plot.height], axis=1
            )

        along, upwards = x.ticks(plot.width / (4.5 * small)), y.ticks(plot.height / (2 * small))
        feet = pixels(np.array([(value, y.low) for value, _ in along]).reshape(-1, 2)) // 1 + 0.5
        sides = pixels(np.array([(x.low, value) for value, _ in upwards]).reshape(-1, 2)) // 1 + 0.5
        canvas.strokes(feet, feet - np.array([0, plot.height]), 0.5, linear(theme.line), 0.7)
        canvas.strokes(sides, sides + np.array([plot.width, 0]), 0.5, linear(theme.line), 0.7)
        for curve in curves:
            known = curve.points[np.isfinite(curve.points).all(axis=1)]
            if curve.dotted:
                dots = _distinct(pixels(known))
                canvas.discs(dots, max(small / _dot_divisor(len(dots)), 0.6), curve.color)
            else:
                starts, ends = segments(curve.points, x, y)
                canvas.strokes(pixels(starts), pixels(ends), max(small / 20, 0.6), curve.color)
            if curve.marks_end:
                canvas.discs(pixels(known[-1:]), small / 4, linear(theme.text))
        canvas.finish(image, _flat(theme))

        quiet = theme.quiet_text
        for (_, label), foot in zip(along, feet, strict=True):
            label = style.decimals(label)
            text.write(image, label, small, quiet, (foot[0], plot.bottom + 0.3 * small), "midtop")
        for (_, label), side in zip(upwards, sides, strict=True):
            label = style.decimals(label)
            text.write(image, label, small, quiet, (plot.left - 0.3 * small, side[1]), "midright")
        # The axis's name moves left to make room for a note.
        half = text.width_of(x.label, small) / 2
        middle = min(
            plot.centerx, max(plot.right - text.figures_width(note, small) - small - half, half)
        )
        name = text.write(
            image, x.label, small, theme.text, (middle, size[1] - 0.2 * small), "midbottom"
        )
        upright = text.fitted(y.label, small, size[1])
        middle = max(plot.centery, text.width_of(*upright) / 2)
        text.write_upwards(image, *upright, theme.text, (0.8 * small, middle))
        # As figures, since kerning can swallow a decimal point at this size.
        note, note_size = text.fitted(note, small, plot.right - name.right - small)
        left = plot.right - text.figures_width(note, note_size)
        text.write_figures(image, note, note_size, theme.accent, (left, name.top))
        return image
