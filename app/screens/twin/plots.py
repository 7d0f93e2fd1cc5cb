"""The signal over the residuals, on one axis of time, with a playhead and the span's handles."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pygame

from app.input.gesture import Gesture
from app.screens.twin.curves import Traces, visible
from app.screens.twin.pair import Pair
from assets.catalogue import Catalogue
from render.plot import Axis, Curve, Look, Plot
from render.theme import Theme, linear
from render.ui.boxes import draw_box
from render.ui.chart import Chart
from render.ui.widgets import Style
from sim.arrays import Floats, Point

_SIGNAL_SHARE = 0.58
_MARGIN = 4.2
"""For the upright ticks of both plots, in units of their size."""
_FEWEST_SHOWN = 12
"""Samples."""


class Plots:
    def __init__(self, traces: Traces, pair: Pair | None, words: Catalogue) -> None:
        self._traces, self._pair, self._words = traces, pair, words
        self._charts = Chart(_MARGIN), Chart(_MARGIN)
        times = traces.signal[:, 0]
        self._whole = self._view = (float(times[0]), float(times[-1]))
        self._least = min(_FEWEST_SHOWN / len(times), 1) * (self._whole[1] - self._whole[0])
        self.span = list(traces.span or self._whole)
        """Where the handles are."""
        self.plots: list[Plot] = []
        self._still: list[Plot] = []
        self._made_for: object = None
        self._readings: Floats | None = None
        self._was_in_view = True

    @property
    def frame(self) -> pygame.Rect:
        """Around both plots."""
        return self._charts[0].frame.unionall([c.frame for c in self._charts[: len(self.plots)]])

    def x_of(self, time: float) -> float:
        (low, high), frame = self._view, self._charts[0].frame
        return frame.left + (time - low) / (high - low) * frame.width

    def time_at(self, x: float) -> float:
        """Within the view."""
        frame = self._charts[0].frame
        return float(np.interp(x, (frame.left, frame.right), self._view))

    def handle_at(self, pixel: Point, style: Style) -> int | None:
        """0 for the span's start, and 1 for its end. They are in the signal's plot."""
        reach, frame = style.finger / 2, self._charts[0].frame
        distances = [abs(self.x_of(time) - pixel[0]) for time in self.span]
        is_near = frame.inflate(2 * reach, 0).collidepoint(pixel) and min(distances) <= reach
        return int(np.argmin(distances)) if is_near else None

    def move_handle(self, which: int, x: float) -> None:
        time, other = self.time_at(x), self.span[1 - which]
        self.span[which] = (
            max(time, other + self._least) if which else min(time, other - self._least)
        )

    def show_span(self, start: float | None, end: float | None) -> None:
        """What is not given is as it was fitted."""
        fitted = self._traces.span or self._whole
        self.span = [fitted[0] if start is None else start, fitted[1] if end is None else end]

    def show_all(self) -> None:
        self._view = self._whole

    def update(self, theme: Theme) -> None:
        self._follow_playhead()
        if self._made_for != (wanted := (self._view, theme, self._words.language)):
            self._made_for, self._readings = wanted, None
            self.plots = self._still = self._measured(theme)
        if self._pair and self._pair.readings is not self._readings:
            self._readings = self._pair.readings
            signal, inks = self._still[0], self._pair.colors(theme)
            curves = [
                Curve(points * (1, self._traces.scale), ink, is_data=False)
                for points, ink in zip(visible(self._readings, *self._view), inks, strict=False)
            ]
            self.plots = [replace(signal, curves=signal.curves + curves), *self._still[1:]]

    def for_paper(self) -> list[Plot]:
        time = self.plots[-1].x
        return [replace(plot, x=time) for plot in self.plots]

    def paint(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        upper = area.move_to(height=area.height * (_SIGNAL_SHARE if self.plots[1:] else 1))
        lower = area.move_to(top=upper.bottom, height=area.bottom - upper.bottom)
        for chart, place, plot in zip(self._charts, (upper, lower), self.plots, strict=False):
            chart.draw(surface, place, style, plot)
            self._mark(surface, chart.frame, style)
        frame, size = self._charts[0].frame, style.size
        for x in map(self.x_of, self.span):
            if frame.left - 1 <= x <= frame.right + 1:
                ink, thick = style.theme.text, max(size // 10, 1)
                surface.fill(ink, (x - thick / 2, frame.top, thick, frame.height))
                grip = pygame.Rect(0, 0, 0.7 * size, 1.9 * size).move_to(center=(x, frame.centery))
                draw_box(surface, grip, 0.35 * size, style.theme.panel, ink, thick)

    def hover(self, pixel: Point | None) -> None:
        pass

    def tap(self, pixel: Point) -> None:
        if self._pair:
            self._pair.restart(self.time_at(pixel[0]))

    def carry(self, start: Point, end: Point, zoom: float) -> None:
        (low, high), frame = self._view, self._charts[0].frame
        width = min(max((high - low) / zoom, self._least), self._whole[1] - self._whole[0])
        held = low + (start[0] - frame.left) / frame.width * (high - low)
        self._look(held - (end[0] - frame.left) / frame.width * width, width)

    def _look(self, low: float, width: float) -> None:
        low = max(min(low, self._whole[1] - width), self._whole[0])
        self._view, self._was_in_view = (low, low + width), False

    def _follow_playhead(self) -> None:
        """Turn the page when it runs out of view, but not when the user has looked away."""
        if self._pair and self._pair.has_ghost:
            (low, high), time = self._view, self._pair.time
            if self._was_in_view and not low <= time <= high:
                self._look(time - 0.05 * (high - low), high - low)
            self._was_in_view = self._view[0] <= time <= self._view[1]

    def _measured(self, theme: Theme) -> list[Plot]:
        traces, words, pair = self._traces, self._words, self._pair
        time = Axis(words("chooser.time"), "s", *self._view)
        pale = [linear(theme.quiet_text)] * traces.signal.shape[1]
        colors = [linear(color) for color in theme.palette.values()]
        signal = self._plot("chooser.signal", traces.signal, time, pale if pair else colors)
        if traces.residuals is None or not pair:
            return [signal]
        residuals = self._plot("twin.residual", traces.residuals, time, pair.colors(theme))
        return [replace(signal, x=replace(time, name="", unit="")), residuals]

    def _plot(self, name: str, rows: Floats, time: Axis, inks: list[Floats]) -> Plot:
        """Handling may dwarf the swing, so the height is chosen for the fitted part."""
        channels, (start, end) = visible(rows, *self._view), self._traces.span or self._whole
        points = np.concatenate(channels)
        fitted = points[(points[:, 0] >= start) & (points[:, 0] <= end), 1]
        values = points[:, 1]
        if self._pair and len(fitted) > _FEWEST_SHOWN and not self._pair.may_be_chaotic:
            values = values.clip(
                fitted.min() - np.ptp(fitted) / 4, fitted.max() + np.ptp(fitted) / 4
            )
        look = Look.LINE if rows is self._traces.signal else Look.FAINT
        curves = [Curve(*each, look, is_data=False) for each in zip(channels, inks, strict=False)]
        return Plot(time, Axis.around(self._words(name), self._traces.unit, values), curves)

    def _mark(self, surface: pygame.Surface, frame: pygame.Rect, style: Style) -> None:
        """Veil what is outside the span, and draw the playhead."""
        start, end = (int(min(max(self.x_of(t), frame.left), frame.right)) for t in self.span)
        for left, right in ((frame.left, start), (end, frame.right)):
            veil = pygame.Surface((max(right - left, 0), frame.height))
            veil.fill(style.theme.panel)
            veil.set_alpha(130)
            surface.blit(veil, (left, frame.top))
        if self._pair and frame.left <= (x := self.x_of(self._pair.time)) <= frame.right:
            thick = max(style.size // 9, 1)
            surface.fill(style.theme.accent, (x - thick / 2, frame.top, thick, frame.height))


class SpanDrag(Gesture):
    """Carries one of the span's handles. A press that does not move is a tap on the plot."""

    def __init__(
        self, pixel: Point, plots: Plots, which: int, accept: Callable[[float, float], object]
    ) -> None:
        super().__init__(pixel)
        self._plots, self._which, self._accept = plots, which, accept
        self._offset = plots.x_of(plots.span[which]) - pixel[0]

    def update(self, elapsed: float, snapping: bool) -> None:
        if self.dragged:
            self._plots.move_handle(self._which, self.pixel[0] + self._offset)

    def finish(self, elapsed: float, snapping: bool) -> None:
        self.update(elapsed, snapping)
        if self.dragged:
            self._accept(*self._plots.span)
        else:
            self._plots.tap(self.pixel)
