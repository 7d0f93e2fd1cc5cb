"""Draws a plot in the window, with its ticks, legend and notes."""

from collections.abc import Iterator

import numpy as np
import pygame

from render import text
from render.plot import Axis, Curve, Look, Plot
from render.raster.canvas import Canvas, new_surface
from render.raster.strips import rows_wanted
from render.theme import Rgb, flat, from_linear, linear
from render.ui.widgets import Style
from sim.arrays import Floats, Ints

_MOST_SEGMENTS = 1500
_FAR = 50
"""In widths of the plot. What lies farther out is drawn as if it were this far."""
_THINNESS = {Look.LINE: 15, Look.DASHES: 22, Look.FAINT: 36}
_SWATCH = 1.0
"""The room for a legend's dot, in units of the type size."""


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


class Chart:
    def __init__(self, margin: float = 3) -> None:
        """`margin` is the least room for the upright ticks, in units of their size."""
        self._margin = margin
        self._canvas = Canvas()
        self.frame = pygame.Rect(0, 0, 1, 1)
        """What lay between the axes when it was last drawn."""

    def pixels(self, plot: Plot, points: Floats) -> Floats:
        x, y = self._within(plot, points)
        return np.stack([x + self.frame.left, y + self.frame.top], axis=1)

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style, plot: Plot) -> None:
        theme, small = style.theme, style.tick_size
        top = _write_heading(surface, area, style, plot) + 0.6 * small
        height = max(area.bottom - 1.35 * small - style.line * bool(plot.x.label) - top, 9)
        upwards = plot.y.ticks(max(height / (2.2 * small), 2))
        if len(upwards) < 2:  # one tick gives no scale
            upwards = plot.y.ticks(5)
            upwards = upwards[::2] if upwards[3:] else upwards
        widest = max((text.width_of(label, small) for _, label in upwards), default=0)
        left = area.left + max(widest + 0.5 * small, self._margin * small)
        frame = self.frame = pygame.Rect(left, top, max(area.right - 0.6 * small - left, 9), height)
        along = plot.x.ticks(frame.width / (4.5 * small))
        if (longest := max((len(label) for _, label in along), default=0)) > 5:
            along = plot.x.ticks(frame.width / ((0.62 * longest + 1.5) * small))

        feet = self.pixels(plot, np.array([(v, plot.y.low) for v, _ in along]).reshape(-1, 2))
        sides = self.pixels(plot, np.array([(plot.x.low, v) for v, _ in upwards]).reshape(-1, 2))
        self._draw_inside(surface, plot, style, feet, sides)
        for (_, label), (x, _) in zip(along, feet, strict=True):
            if x + text.width_of(label, small) / 2 <= area.right + 0.5 * small:
                place = (x, frame.bottom + 0.25 * small)
                text.write(surface, style.decimals(label), small, theme.quiet_text, place, "midtop")
        lowest = frame.bottom - 0.3 * small
        for number, ((_, label), (_, y)) in enumerate(zip(upwards, sides, strict=True)):
            if y <= lowest or not number:
                place, label = (frame.left - 0.4 * small, min(y, lowest)), style.decimals(label)
                text.write(surface, label, small, theme.quiet_text, place, "midright")
                lowest = place[1] - small
        name = text.fitted(plot.x.label, style.size, area.width)
        middle = min(frame.centerx, area.right - text.width_of(*name) / 2)
        text.write(surface, *name, theme.text, (middle, area.bottom), "midbottom")

    def _draw_inside(
        self, surface: pygame.Surface, plot: Plot, style: Style, feet: Floats, sides: Floats
    ) -> None:
        frame, theme, clip = self.frame, flat(style.theme), surface.get_clip()
        if not frame.colliderect(clip):
            return
        self._add_marks(plot, style, feet, sides)
        if clip.contains(frame) or rows_wanted(surface) is not None:
            self._canvas.finish(surface.subsurface(frame.clip(surface.get_rect())), theme)
        else:  # a canvas ignores the clip
            self._canvas.finish(whole := new_surface(frame.size), theme)
            surface.blit(whole, frame)

    def _add_marks(self, plot: Plot, style: Style, feet: Floats, sides: Floats) -> None:
        theme, canvas, frame = style.theme, self._canvas, self.frame
        for starts, way in ((feet, (0, -frame.height)), (sides, (frame.width, 0))):
            starts = (starts - frame.topleft) // 1 + 0.5
            canvas.strokes(starts, starts + way, max(style.size / 40, 0.5), linear(theme.line), 0.7)
        dots = self._dots(plot)
        in_all = sum(map(len, dots.values()))
        for curve in plot.curves:
            if curve in dots:
                # A handful among many stand out.
                crowding = min(in_all, 399) if len(dots[curve]) <= 30 else in_all
                radius = style.boldness * style.size / _dot_divisor(crowding)
                canvas.discs(dots[curve], max(radius, 0.6), curve.color)
            else:
                self._draw_line(plot, curve, style)

    def _within(self, plot: Plot, points: Floats) -> tuple[Floats, Floats]:
        """Pixels across and down from the frame's corner."""
        across, down = plot.x.share(points[:, 0]), 1 - plot.y.share(points[:, 1])
        width, height = self.frame.size
        return across.clip(-_FAR, _FAR) * width, down.clip(-_FAR, _FAR) * height

    def _dots(self, plot: Plot) -> dict[Curve, Floats]:
        """Those in view, of all the dotted curves at once."""
        if not (curves := [curve for curve in plot.curves if curve.look is Look.DOTS]):
            return {}
        x, y = self._within(plot, np.concatenate([curve.points for curve in curves]))
        owners = np.arange(len(curves)).repeat([len(curve.points) for curve in curves])
        seen = (x >= -1) & (x <= self.frame.width + 1) & (y >= -1) & (y <= self.frame.height + 1)
        x, y, owners = x[seen], y[seen], owners[seen]
        kept = _distinct(x, y, owners)
        ends = owners[kept].searchsorted(np.arange(1, len(curves)))
        return dict(zip(curves, np.split(np.stack([x[kept], y[kept]], axis=1), ends), strict=True))

    def _draw_line(self, plot: Plot, curve: Curve, style: Style) -> None:
        def pixels(points: Floats) -> Floats:
            return np.stack(self._within(plot, points), axis=1)

        canvas, size = self._canvas, style.size
        most = (
            _MOST_SEGMENTS // (1 + (len(plot.curves) > 3))
            if curve.is_data
            else len(curve.points) + 1
        )
        starts, ends = map(pixels, segments(curve.points, plot.x, plot.y, most))
        if curve.look is Look.DASHES:
            starts, ends = _dashed(starts, ends, 0.5 * size)
        canvas.strokes(starts, ends, max(size / _THINNESS[curve.look], 0.55), curve.color)
        if curve.marks_end:
            last = curve.points[-1:]
            canvas.discs(
                pixels(last[np.isfinite(last).all(axis=1)]), size / 4, linear(style.theme.text)
            )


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


def _write_heading(surface: pygame.Surface, area: pygame.Rect, style: Style, plot: Plot) -> int:
    """The upright axis's name, the notes and the legend, in up to half the height. Returns where
    they end."""
    x, y, size = area.left, area.top, style.size
    for words, ink, dot in _heading(plot, style, area.width):
        width = text.figures_width(words, size) + _SWATCH * size * bool(dot)
        if x > area.left and x + width > area.right:
            if y + 2 * style.line > area.centery:
                break
            x, y = area.left, y + style.line
        if dot:
            pygame.draw.aacircle(surface, dot, (x + 0.35 * size, y + 0.62 * size), 0.33 * size)
        text.write(surface, words, size, ink, (x + _SWATCH * size * bool(dot), y))
        x += round(width + size)
    return y + style.line


def _heading(plot: Plot, style: Style, width: int) -> Iterator[tuple[str, Rgb, Rgb | None]]:
    theme = style.theme
    for words, ink in ((plot.y.label, theme.text), *((note, theme.accent) for note in plot.notes)):
        yield from ((line, ink, None) for line in style.lines(words, width))
    for curve in plot.curves:
        for line in text.wrap(curve.label, style.size, round(width - _SWATCH * style.size), 1):
            yield line, theme.quiet_text, from_linear(curve.color)
