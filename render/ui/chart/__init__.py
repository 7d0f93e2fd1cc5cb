"""Draws a plot in the window, with its ticks, legend and notes."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pygame

from render import text
from render.plot import Plot
from render.raster.canvas import Canvas, new_surface
from render.raster.strips import rows_wanted
from render.theme import Rgb, flat, from_linear, linear
from render.ui.boxes import fill_around
from render.ui.chart.strokes import Strokes, pixels_in, strokes_of
from render.ui.widgets import Looks, Style
from sim.arrays import Floats

_SMALLEST = 9
"""Pixels, for each side of the frame."""
_SWATCH = 1.0
"""The room for a legend's dot, in units of the type size."""


class _Phrase(NamedTuple):
    x: int
    y: int
    words: str
    ink: Rgb
    dot: Rgb | None


class _Layout(NamedTuple):
    heading: list[_Phrase]
    frame: pygame.Rect
    along: list[tuple[float, str]]
    upwards: list[tuple[float, str]]
    """Each tick's pixel along its axis, and its label."""
    strokes: list[Strokes]


class Chart:
    def __init__(self, margin: float = 3) -> None:
        """`margin` is the least room for the upright ticks, in units of their size."""
        self._margin, self._canvas = margin, Canvas()
        self._room: tuple[pygame.Rect, Style] | None = None
        self._layouts: deque[tuple[object, _Layout]] = deque(maxlen=2)
        """Of the plot that is shown, and of the next."""
        self.frame = pygame.Rect(0, 0, 1, 1)
        """What lay between the axes when it was last drawn."""

    def pixels(self, plot: Plot, points: Floats) -> Floats:
        return pixels_in(plot, self.frame.size, points) + self.frame.topleft

    def prepare(self, plot: Plot) -> None:
        """Lay it out ahead, for the place in which the last plot was drawn."""
        if self._room:
            self._layout_of(plot, *self._room)

    def looks(self, area: pygame.Rect, style: Style, plot: Plot) -> Looks:
        """New points seldom change the words around the frame, but for a time's ticks."""
        heading, frame, along, upwards, _ = self._layout_of(plot, area, style)
        under = area.inflate(4 * style.size, 0).move_to(top=frame.bottom)
        return [(None, (heading, frame, upwards, plot.x.label)), (frame, plot), (under, along)]

    def draw(self, surface: pygame.Surface, area: pygame.Rect, style: Style, plot: Plot) -> None:
        """It covers all of `area`, with the colour of a panel around the frame."""
        theme, small = style.theme, style.tick_size
        heading, frame, along, upwards, strokes = self._layout_of(plot, area, style)
        self._room, self.frame = (area.copy(), style), frame
        fill_around(surface, theme.panel, area, [frame])
        _write_heading(surface, style, heading)
        self._draw_inside(surface, style, strokes)
        for x, label in along:
            if x + text.width_of(label, small) / 2 <= area.right + 0.5 * small:
                place = (x, frame.bottom + 0.25 * small)
                text.write(surface, style.decimals(label), small, theme.quiet_text, place, "midtop")
        lowest = frame.bottom - 0.3 * small
        for number, (y, label) in enumerate(upwards):
            if y <= lowest or not number:
                place, label = (frame.left - 0.4 * small, min(y, lowest)), style.decimals(label)
                text.write(surface, label, small, theme.quiet_text, place, "midright")
                lowest = place[1] - small
        name = text.fitted(plot.x.label, style.size, area.width)
        middle = min(frame.centerx, area.right - text.width_of(*name) / 2)
        text.write(surface, *name, theme.text, (middle, area.bottom), "midbottom")

    def _layout_of(self, plot: Plot, area: pygame.Rect, style: Style) -> _Layout:
        key = (plot, area.copy(), style.look)
        for own, layout in self._layouts:
            if own == key:
                return layout
        self._layouts.append((key, _laid_out(plot, area, style, self._margin)))
        return self._layouts[-1][1]

    def _draw_inside(self, surface: pygame.Surface, style: Style, strokes: list[Strokes]) -> None:
        frame, theme, clip = self.frame, flat(style.theme), surface.get_clip()
        if not frame.colliderect(clip):
            return
        for each in strokes:
            self._canvas.strokes(*each)
        if clip.contains(frame) or rows_wanted(surface) is not None:
            # The frame alone is asked for only where the rest of the last picture still stands.
            # In the very smallest, words may lie over it.
            is_kept = clip == frame and frame.height > _SMALLEST
            with self._canvas.in_place(but_for=() if is_kept else None):
                self._canvas.finish(surface.subsurface(frame.clip(surface.get_rect())), theme)
        else:  # a canvas ignores the clip
            self._canvas.finish(whole := new_surface(frame.size), theme)
            surface.blit(whole, frame)


def _laid_out(plot: Plot, area: pygame.Rect, style: Style, margin: float) -> _Layout:
    small, heading = style.tick_size, _heading(area, style, plot)
    top = (heading[-1].y if heading else area.top) + style.line + 0.6 * small
    height = max(area.bottom - 1.35 * small - style.line * bool(plot.x.label) - top, _SMALLEST)
    upwards = plot.y.ticks(max(height / (2.2 * small), 2))
    if len(upwards) < 2:  # one tick gives no scale
        upwards = plot.y.ticks(5)
        upwards = upwards[::2] if upwards[3:] else upwards
    widest = max((text.width_of(label, small) for _, label in upwards), default=0)
    left = area.left + max(widest + 0.5 * small, margin * small)
    frame = pygame.Rect(left, top, max(area.right - 0.6 * small - left, _SMALLEST), height)
    along = plot.x.ticks(frame.width / (4.5 * small))
    if (longest := max((len(label) for _, label in along), default=0)) > 5:
        along = plot.x.ticks(frame.width / ((0.62 * longest + 1.5) * small))

    values = [*((x, plot.y.low) for x, _ in along), *((plot.x.low, y) for y, _ in upwards)]
    pixels = pixels_in(plot, frame.size, np.array(values).reshape(-1, 2)) + frame.topleft
    starts = (pixels - frame.topleft) // 1 + 0.5
    ends = starts + np.repeat([(0, -frame.height), (frame.width, 0)], [len(along), len(upwards)], 0)
    grid = Strokes(starts, ends, max(style.size / 40, 0.5), linear(style.theme.line), 0.7)
    places = pixels.tolist()
    return _Layout(
        heading,
        frame,
        [(x, label) for (x, _), (_, label) in zip(places, along, strict=False)],
        [(y, label) for (_, y), (_, label) in zip(places[len(along) :], upwards, strict=True)],
        [grid, *strokes_of(plot, frame.size, style)],
    )


def _heading(area: pygame.Rect, style: Style, plot: Plot) -> list[_Phrase]:
    """The upright axis's name, the notes and the legend, in up to half the height."""
    x, y, size, phrases = area.left, area.top, style.size, []
    for words, ink, dot in _heading_lines(plot, style, area.width):
        width = text.figures_width(words, size) + _SWATCH * size * bool(dot)
        if x > area.left and x + width > area.right:
            if y + 2 * style.line > area.centery:
                break
            x, y = area.left, y + style.line
        phrases.append(_Phrase(x, y, words, ink, dot))
        x += round(width + size)
    return phrases


def _write_heading(surface: pygame.Surface, style: Style, heading: list[_Phrase]) -> None:
    size = style.size
    for x, y, words, ink, dot in heading:
        if dot:
            pygame.draw.aacircle(surface, dot, (x + 0.35 * size, y + 0.62 * size), 0.33 * size)
        text.write(surface, words, size, ink, (x + _SWATCH * size * bool(dot), y))


def _heading_lines(plot: Plot, style: Style, width: int) -> Iterator[tuple[str, Rgb, Rgb | None]]:
    theme = style.theme
    for words, ink in ((plot.y.label, theme.text), *((note, theme.accent) for note in plot.notes)):
        yield from ((line, ink, None) for line in style.lines(words, width))
    for curve in plot.curves:
        for line in text.wrap(curve.label, style.size, round(width - _SWATCH * style.size), 1):
            yield line, theme.quiet_text, from_linear(curve.color)
