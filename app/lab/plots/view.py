"""A plot under the pointer: it can be zoomed and moved, and a cursor reads its values."""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace

import numpy as np
import pygame

from app.lab.numbers import written
from assets.catalogue import Catalogue
from render import overdraw
from render.plot import Axis, Curve, Plot
from render.ui.boxes import draw_tag
from render.ui.chart import Chart
from render.ui.widgets import Button, Looks, Row, Style
from sim.arrays import Floats, Point

_Steps = Callable[[], Generator[None, None, Plot]]
"""Yields after each frame's share of the work, and returns the plot."""


class PlotView:
    def __init__(self, make: Callable[[], Plot], words: Catalogue, key: str) -> None:
        self._make, self._words, self._key, self._chart = make, words, key, Chart()
        self._plot: Plot | None = None
        self._making: Iterator[Plot | None] | None = None
        self._age = 0.0
        self._zoomed: tuple[Axis, Axis] | None = None
        self._cursor: Point | None = None
        self._pointed: tuple[object, tuple[Curve, Floats] | None] = (None, None)
        self._progress, self._bars_ended = 1.0, 0
        self.when_tapped: Callable[[Floats], None] = lambda point: None

    @property
    def plot(self) -> Plot:
        self._plot = self._plot or self._as_zoomed(self._make())
        return self._plot

    @property
    def progress(self) -> float:
        """Under 1, it is shown by a bar. A longer bar hides the last, but a shorter one cannot."""
        return self._progress

    @progress.setter
    def progress(self, progress: float) -> None:
        self._bars_ended += self._progress < 1 and not self._progress <= progress < 1
        self._progress = progress

    def refresh(self) -> None:
        """At once."""
        self._plot = self._making = None

    def follow(self, elapsed: float, interval: float = 0.0, steps: _Steps | None = None) -> None:
        """Keep up with the motion. A plot is worked out in one frame, or by `steps` in several,
        and is drawn in the next, so that no frame bears the whole cost."""
        self._age += elapsed
        if not self._making and self._age >= interval:
            self._making, self._age = self._renewal(steps), 0.0
        if self._making and (plot := next(self._making)):
            self._plot, self._making = plot, None

    def fit_button(self) -> list[Button]:
        """None, unless it has been zoomed or moved."""
        label, key = self._words("lab.fit"), f"{self._key}.fit"
        return [Button(label, self._fit, icon="fit", key=key)] if self._zoomed else []

    def zoom_row(self) -> Row:
        """For whoever has no wheel and no second finger."""

        def button(name: str, factor: float) -> Button:
            def zoom() -> None:
                self.carry(self._chart.frame.center, self._chart.frame.center, factor)

            return Button(self._words(f"lab.{name}"), zoom, key=f"{self._key}.{name}")

        return [button("zoom_in", 2), button("zoom_out", 0.5)]

    def hover(self, pixel: Point | None) -> None:
        self._cursor = pixel

    def tap(self, pixel: Point) -> None:
        self._cursor = pixel
        if nearest := self.pointed():
            self.when_tapped(nearest[1])

    def carry(self, start: Point, end: Point, zoom: float) -> None:
        frame, plot = self._chart.frame, self.plot
        before, after = (
            np.subtract(pixel, frame.bottomleft) / frame.size for pixel in (start, end)
        )
        x = _moved(plot.x, before[0], after[0], zoom)
        self._zoomed = (x, _moved(plot.y, -before[1], -after[1], zoom))
        self._plot, self._making, self._cursor = replace(plot, x=x, y=self._zoomed[1]), None, None

    def pointed(self) -> tuple[Curve, Floats] | None:
        """The point in view that is nearest to the cursor, and its curve."""
        plot, cursor, frame = self.plot, self._cursor, self._chart.frame
        if not (cursor and frame.collidepoint(cursor)):
            return None
        if self._pointed[0] != (now := (plot, cursor, frame)):
            best, found = math.inf, None
            for curve in (each for each in plot.curves if each.is_data and len(each.points)):
                pixels = self._chart.pixels(plot, curve.points)
                is_seen = (np.abs(pixels - frame.center) <= np.divide(frame.size, 2) + 1).all(
                    axis=1
                )
                gaps = np.where(is_seen, np.linalg.norm(pixels - cursor, axis=1), np.inf)
                if gaps.min() < best:
                    best, found = gaps.min(), (curve, curve.points[gaps.argmin()])
            self._pointed = (now, found)
        return self._pointed[1]

    def looks(self, area: pygame.Rect, style: Style) -> Looks:
        return [*self._chart.looks(area, style, self.plot), (None, self._bars_ended)]

    def paint(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        self._chart.draw(surface, area, style, self.plot)

    def paint_over(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        theme, size, plot, frame = style.theme, style.size, self.plot, self._chart.frame
        if self.progress < 1:
            surface.fill(theme.accent, (frame.topleft, (self.progress * frame.width, size / 6)))
        if nearest := self.pointed():
            curve, point = nearest
            x, y = self._chart.pixels(plot, point[None])[0].tolist()
            overdraw.note(surface, pygame.Rect(x, y, 0, 0).inflate(size + 4, size + 4))
            pygame.draw.aacircle(surface, theme.text, (x, y), 0.45 * size, max(size // 9, 1))
            values = (
                _read(axis, value) for axis, value in zip((plot.x, plot.y), point, strict=True)
            )
            words = "  ·  ".join([*map(style.decimals, values), *filter(None, [curve.label])])
            place = (x, y + (2 if y < frame.top + 4 * size else -2) * size)
            draw_tag(surface, theme, words, size, theme.text, place, within=area)

    def _renewal(self, steps: _Steps | None) -> Iterator[Plot | None]:
        plot = self._as_zoomed((yield from steps()) if steps else self._make())
        self._chart.prepare(plot)
        yield None
        yield plot

    def _as_zoomed(self, plot: Plot) -> Plot:
        """A zoom lasts for as long as the axes show the same things."""
        zoomed = self._zoomed
        if zoomed and (zoomed[0].label, zoomed[1].label) != (plot.x.label, plot.y.label):
            self._zoomed = zoomed = None
        return replace(plot, x=zoomed[0], y=zoomed[1]) if zoomed else plot

    def _fit(self) -> None:
        self._zoomed = None
        self.refresh()


def _moved(axis: Axis, before: float, after: float, zoom: float) -> Axis:
    """What was `before` of the way along it comes to be `after` of the way."""
    span = axis.high - axis.low
    value = axis.low + before * span
    span = min(max(span / zoom, 1e-9 * abs(value), 1e-14), 300 if axis.is_logarithmic else 1e160)
    return replace(axis, low=float(value - after * span), high=float(value + (1 - after) * span))


def _read(axis: Axis, value: float) -> str:
    """To about a thousandth of what is in view."""
    if axis.is_logarithmic:
        return written(10**value, axis.unit, 3)
    return written(value, axis.unit, 10, uncertainty=(axis.high - axis.low) / 40_000)
