"""The signal over the residuals, on one axis of time, with a playhead and the span's handles."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain, repeat

import numpy as np
import pygame

from app.input.gesture import Gesture
from app.screens.twin.curves import TURN, Traces, visible
from app.screens.twin.pair import Pair
from assets.catalogue import Catalogue
from render import overdraw
from render.plot import Axis, Curve, Look, Plot
from render.theme import Theme, linear
from render.ui.boxes import draw_box
from render.ui.chart import Chart
from render.ui.widgets import Looks, Picture, Style
from sim.arrays import Floats, Point

_SIGNAL_SHARE = 0.55
_LEAST_HEIGHT = 15
"""In units of the type size."""
_MARGIN = 4.2
"""For the upright ticks of both plots, in units of their size."""
_FEWEST_SHOWN = 12
"""Samples."""
_SPARE = 0.015
"""At each end, so that a handle there keeps off the ticks."""
_CLOSE_PERIODS, _CROWDED_PERIODS = 8, 40
"""How many a close look shows, and how many in view call for thin lines."""


class Plots:
    def __init__(self, traces: Traces, pair: Pair | None, words: Catalogue) -> None:
        self.traces, self._pair, self._words = traces, pair, words
        self._charts = Chart(_MARGIN), Chart(_MARGIN)
        times = traces.signal[:, 0]
        self._ends = (float(times[0]), float(times[-1]))
        spare = _SPARE * (self._ends[1] - self._ends[0])
        self._whole = self._view = (self._ends[0] - spare, self._ends[1] + spare)
        self._least = min(_FEWEST_SHOWN / len(times), 1) * (self._whole[1] - self._whole[0])
        self.span = list(traces.span or self._ends)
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
        """Within the view and the recording."""
        frame = self._charts[0].frame
        return float(np.clip(np.interp(x, (frame.left, frame.right), self._view), *self._ends))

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
        fitted = self.traces.span or self._ends
        self.span = [fitted[0] if start is None else start, fitted[1] if end is None else end]

    @property
    def shows_all(self) -> bool:
        return math.isclose(self._view[1] - self._view[0], self._whole[1] - self._whole[0])

    def show_all(self) -> None:
        self._view = self._whole

    def look_closer(self) -> None:
        """At a few swings about the playhead."""
        assert self._pair
        width = min(_CLOSE_PERIODS * self._pair.period, (self._whole[1] - self._whole[0]) / 2)
        self._show(self._pair.time - width / 4, width)

    def step(self, periods: int) -> None:
        if self._pair:
            self._pair.restart(self._pair.time + periods * self._pair.period)

    def update(self, theme: Theme) -> None:
        self._follow_playhead()
        if self._made_for != (wanted := (self._view, theme, self._words.language)):
            self._made_for, self._readings = wanted, None
            self.plots = self._still = self._measured(theme)
        if self._pair and self._pair.readings is not self._readings:
            self._readings = self._pair.readings
            signal, curves = self._still[0], self._twin_curves(self._pair, theme)
            self.plots = [replace(signal, curves=signal.curves + curves), *self._still[1:]]

    def for_paper(self) -> list[Plot]:
        time = self.plots[-1].x
        return [replace(plot, x=time) for plot in self.plots]

    def looks(self, area: pygame.Rect, style: Style) -> Looks:
        return [(None, (*self.plots, *self.span))]

    def paint(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        upper = area.move_to(height=area.height * (_SIGNAL_SHARE if self.plots[1:] else 1))
        lower = area.move_to(top=upper.bottom, height=area.bottom - upper.bottom)
        if not self.plots:
            surface.fill(style.theme.panel, area)
        for chart, place, plot in zip(self._charts, (upper, lower), self.plots, strict=False):
            chart.draw(surface, place, style, plot)
            self._tint_span(surface, chart.frame, style)

    def paint_over(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        overdraw.note(surface, area.inflate(style.size, 0))
        for chart in self._charts[: len(self.plots)]:
            self._draw_playhead(surface, chart.frame, style)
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
        self._show(held - (end[0] - frame.left) / frame.width * width, width)

    def _show(self, low: float, width: float) -> None:
        low = max(min(low, self._whole[1] - width), self._whole[0])
        self._view, self._was_in_view = (low, low + width), False

    def _follow_playhead(self) -> None:
        """Turn the page when it runs out of view, but not when the user has looked away."""
        if self._pair and self._pair.has_ghost:
            (low, high), time = self._view, self._pair.time
            if self._was_in_view and not low <= time <= high:
                self._show(time - 0.05 * (high - low), high - low)
            self._was_in_view = self._view[0] <= time <= self._view[1]

    def _measured(self, theme: Theme) -> list[Plot]:
        traces, words, pair = self.traces, self._words, self._pair
        time = Axis(words("chooser.time"), "s", *self._view)
        channels = traces.wrapped(visible(traces.signal, *self._view))
        height = self._height_for(np.concatenate(channels))
        if traces.residuals is None or not pair:
            inks = map(linear, theme.palette.values() if traces.names else repeat(theme.quiet_text))
            return [Plot(time, height, _curves(channels, inks, traces.names))]
        curves = _curves(
            channels, repeat(linear(theme.quiet_text)), [words("twin.ghost")], self._look_of(pair)
        )
        most = _round_above(float(np.percentile(np.abs(traces.residuals[:, 1:]), 99.5)))
        residuals = _curves(
            visible(traces.residuals, *self._view), pair.colors(theme), [], Look.FAINT
        )
        return [
            Plot(replace(time, name="", unit=""), height, curves),
            Plot(
                time,
                Axis(words("twin.residual"), traces.unit, -most, most),
                residuals,
            ),
        ]

    def _twin_curves(self, pair: Pair, theme: Theme) -> list[Curve]:
        channels = [each * (1, self.traces.scale) for each in visible(pair.readings, *self._view)]
        names = ("upper", "lower") if channels[1:] else ("twin",)
        labels = [self._words(f"twin.{name}") for name in names]
        return _curves(
            self.traces.wrapped(channels), pair.colors(theme), labels, self._look_of(pair)
        )

    def _look_of(self, pair: Pair) -> Look:
        is_crowded = self._view[1] - self._view[0] > _CROWDED_PERIODS * pair.period
        return Look.FAINT if is_crowded else Look.LINE

    def _height_for(self, points: Floats) -> Axis:
        """Handling may dwarf the swing, so the height is chosen for the fitted part."""
        traces, name = self.traces, self._words("chooser.signal")
        if traces.rest is not None:
            return Axis(name, traces.unit, -TURN / 2, TURN / 2, TURN)
        (times, values), (start, end) = points.T, traces.span or self._whole
        fitted = values[(times >= start) & (times <= end)]
        if self._pair and len(fitted) > _FEWEST_SHOWN:
            spare = np.ptp(fitted) / 4
            values = values.clip(fitted.min() - spare, fitted.max() + spare)
        return Axis.around(name, traces.unit, values)

    def _tint_span(self, surface: pygame.Surface, frame: pygame.Rect, style: Style) -> None:
        start, end = (int(min(max(self.x_of(t), frame.left), frame.right)) for t in self.span)
        tint = pygame.Surface((max(end - start, 0), frame.height))
        tint.fill(style.theme.text)
        tint.set_alpha(16)
        surface.blit(tint, (start, frame.top))

    def _draw_playhead(self, surface: pygame.Surface, frame: pygame.Rect, style: Style) -> None:
        if self._pair and frame.left <= (x := self.x_of(self._pair.time)) <= frame.right:
            thick = max(style.size // 9, 1)
            surface.fill(style.theme.accent, (x - thick / 2, frame.top, thick, frame.height))


@dataclass
class PlotsPicture(Picture):
    """With the keyboard's focus, left and right restart the twin a swing earlier or later."""

    view: Plots

    def height(self, style: Style, width: int) -> float:
        return _LEAST_HEIGHT * style.size

    def adjust(self, steps: int) -> bool:
        self.view.step(steps)
        return True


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


def _curves(
    channels: list[Floats], inks: Iterable[Floats], labels: Iterable[str], look: Look = Look.LINE
) -> list[Curve]:
    """They are thinned already, and the chart must not thin them again."""
    return [
        Curve(points, ink, look, label, is_data=False)
        for points, ink, label in zip(channels, inks, chain(labels, repeat("")), strict=False)
    ]


def _round_above(size: float) -> float:
    """A low plot has room for only three ticks, which must then fall on its ends."""
    power = 10.0 ** math.floor(math.log10(max(size, 1e-12)))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= size)
