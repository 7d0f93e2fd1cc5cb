"""A plot of any quantity: against time or another, as a Poincaré section, or as a spectrum."""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pygame

from app.lab.background import SectionJob
from app.lab.cards.card import Card
from app.lab.context import LabContext
from app.lab.numbers import written
from assets.catalogue import Catalogue
from render.theme import linear
from render.ui.chart import Axis, Chart, Curve
from render.ui.widgets import Choice, Picture, Row, Style
from scenes.format.vocabulary import PLOT_KINDS
from scenes.scene import PlotChoice
from sim.analysis import signals
from sim.analysis.quantities import (
    COLUMNS,
    QUANTITIES,
    Quantity,
    coordinate_pairs,
    main_coordinate,
    quantities_of,
)
from sim.analysis.section import Trigger, settles_in_time, settling_time, trigger_of
from sim.analysis.signals import Samples
from sim.arrays import Floats
from sim.tick import TICK

_SECONDS = {"time": 15, "phase": 20, "section": 90, "spectrum": 54}
_SLOW_REFRESH = 0.25
"""Seconds between redraws of a section or a spectrum, which change slowly and cost more."""


@dataclass(frozen=True, eq=False)
class Plot:
    x: Axis
    y: Axis
    curves: list[Curve]
    note: str = ""

    def columns(self) -> dict[str, Floats]:
        points = np.concatenate([np.zeros((0, 2)), *(c.points for c in self.curves if c.is_data)])
        values = 10 ** points[:, 1] if self.y.is_logarithmic else points[:, 1]
        return {
            self.x.label: points[:, 0],
            self.y.label + " " * (self.x.label == self.y.label): values,
        }


def name_of(quantity: Quantity, words: Catalogue) -> str:
    if quantity.label:
        return quantity.label
    mass = words("lab.tip") if quantity.mass == "_tip" else quantity.mass
    return words(f"quantity.{quantity.word or quantity.kind}", mass=mass)


def axis_for(quantity: Quantity, values: Floats, words: Catalogue) -> Axis:
    label = name_of(quantity, words) + f" ({quantity.unit})" * bool(quantity.unit)
    return Axis.around(label, values, quantity.wraps)


def logarithmic(label: str, values: Floats, decades: int) -> tuple[Axis, Floats]:
    powers = np.log10(np.maximum(values, 1e-300))
    known = powers[np.isfinite(powers)]
    high = math.ceil(known.max() + 0.1) if len(known) else 0
    low = max(math.floor(known.min() - 0.1), high - decades) if len(known) else -6
    return Axis(label, low, high, is_logarithmic=True), powers


def against_time(
    context: LabContext, quantity: Quantity, seconds: float, undisturbed: bool = False
) -> Plot:
    rows = context.recent(seconds, undisturbed).rows
    times, values = rows[:, COLUMNS["t"]], rows[:, quantity.column]
    first = max(context.simulation.time - seconds, times[0] if undisturbed and len(times) else 0)
    x = Axis(axis_for(QUANTITIES[0], times[:0], context.words).label, first, first + seconds)
    y = axis_for(quantity, values, context.words)
    if quantity.name == "separation":
        y, values = logarithmic(y.label, values, 16)
    return Plot(x, y, [Curve(np.stack([times, values], axis=1), context.color, marks_end=True)])


def everything(context: LabContext) -> dict[str, Floats]:
    rows = context.recent(90).rows
    return {
        axis_for(quantity, rows[:0, 0], context.words).label: rows[:, quantity.column].copy()
        for quantity in quantities_of(context.model)
    }


class PlotCard(Card):
    def __init__(self, name: str, context: LabContext, choice: PlotChoice) -> None:
        super().__init__(name, context)
        self.choose(choice)
        self._chart = Chart()
        self._image: pygame.Surface | None = None
        self._drawn_for: object = None
        self._age = 0.0
        self.job: SectionJob | None = None
        self._job_for: object = None

    @property
    def is_working(self) -> bool:
        return bool(self.job and self.job.progress < 1)

    def choose(self, choice: PlotChoice) -> None:
        self.kind, self._names = choice.kind, {"x": choice.x, "y": choice.y}

    @property
    def choice(self) -> PlotChoice:
        """As a scene file would give it, where plots are of the first pendulum."""
        known = {quantity.name for quantity in quantities_of(self.context.live.scene.models[0])}
        return PlotChoice(self.kind, *(name * (name in known) for name in self._names.values()))

    def rows(self) -> Iterator[Row]:
        choices = [
            Choice(
                self.words(f"lab.{self.kind}"), self._step_kind, key=f"{self.name}.kind", share=1.35
            )
        ]
        for axis in ("y", "x") if self.kind in ("phase", "section") else ("y",):
            label = name_of(self._quantity(axis), self.words)
            choices.append(
                Choice(label, functools.partial(self._step, axis), key=f"{self.name}.{axis}")
            )
        yield choices
        yield [Picture(self._paint, 19 if self.kind == "section" else 12.5)]

    def update(self, elapsed: float, is_open: bool) -> None:
        """A section fills itself whenever the pendulum has been left alone."""
        self._age += elapsed
        pendulum = self.context.pendulum
        wanted = is_open and self.kind == "section" and not pendulum.hands
        start = self.context.simulation.starts[self.context.index].tobytes()
        run = (pendulum.model, pendulum.disturbed_at, start) if wanted else None
        if run != self._job_for:
            self.close()
            self.job, self._job_for = SectionJob(*pendulum.moment()) if run else None, run

    def close(self) -> None:
        if self.job:
            self.job.cancel()

    def plotted(self) -> dict[str, Floats]:
        return self.plot().columns()

    def plot(self) -> Plot:
        context, x, y = self.context, self._quantity("x"), self._quantity("y")
        samples = context.recent(_SECONDS[self.kind], undisturbed=True)
        shown = [x.key, y.key] if self.kind in ("phase", "section") else [y.key]
        if self.kind == "section":
            shown.append(trigger_of(context.model).key)
        is_too_fast = any(map(samples.is_too_fast, shown))
        if is_too_fast:
            samples = replace(samples, rows=samples.rows[:0])
        if self.kind == "time":
            plot = against_time(context, y, _SECONDS["time"])
        elif self.kind == "spectrum":
            plot = self._spectrum(samples, y)
        elif self.kind == "phase":
            points = context.recent(_SECONDS["phase"]).rows[:, [x.column, y.column]]
            plot = self._against(x, y, [Curve(points, context.color, marks_end=True)])
        else:
            plot = self._section(samples, x, y, is_too_fast)
        is_exact = self.kind == "section" and context.model.strobe_frequency
        is_false = is_too_fast and not is_exact
        return replace(plot, note=self.words("lab.too_fast_note")) if is_false else plot

    def _against(self, x: Quantity, y: Quantity, curves: list[Curve], note: str = "") -> Plot:
        across, up = np.concatenate([curve.points for curve in curves]).T
        return Plot(axis_for(x, across, self.words), axis_for(y, up, self.words), curves, note)

    def _section(self, samples: Samples, x: Quantity, y: Quantity, is_too_fast: bool) -> Plot:
        model, theme, note = self.context.model, self.context.theme, ""
        columns, trigger = [x.column, y.column], trigger_of(model)
        filled = self._filled(columns) if model.strobe_frequency or not is_too_fast else []
        points = signals.crossings(samples.rows, trigger.key, level=trigger.level)[:, columns]
        live = Curve(points, linear(theme.text), dotted=True)
        curves = [*filled, live]
        if settling_time(model):
            # The live points lead up to the attractor, which covers them once they are on it.
            grey = Curve(points, 0.5 * linear(theme.quiet_text), dotted=True, is_data=False)
            if not settles_in_time(model):
                filled = [replace(curve, color=grey.color) for curve in filled]
            curves = [grey, *filled]
            note = self.words("lab.settling") * bool(len(points))
        if self.job and self.job.progress < 1:
            note = self.words("map.working", percent=int(100 * self.job.progress))
        return self._against(x, y, curves, note or self._when(trigger))

    def _when(self, trigger: Trigger) -> str:
        """Where the user has named the coordinates, nothing else says when a point is taken."""
        model = self.context.model
        if not model.coordinates:
            return ""
        if model.strobe_frequency:
            return self.words(
                "lab.strobed", period=written(1 / model.strobe_frequency, "s", trim=True)
            )
        main = model.named_coordinates[main_coordinate(model)]
        return self.words(
            "lab.crossing", name=main.name, level=written(trigger.level, main.unit, trim=True)
        )

    def _filled(self, columns: list[int]) -> list[Curve]:
        found = list(self.job.found) if self.job else []
        if not found:
            return []
        orbits = np.repeat([orbit for orbit, _ in found], [len(rows) for _, rows in found])
        points = np.concatenate([rows for _, rows in found])[:, columns]
        hues = self.context.theme.colors("rainbow", 0, 7)
        return [
            Curve(points[orbits == n], hues[3 * n % 7] if n else self.context.color, dotted=True)
            for n in range(orbits[-1], -1, -1)
        ]

    def _spectrum(self, samples: Samples, quantity: Quantity) -> Plot:
        words, values, unit = (
            self.words,
            samples.rows[:, quantity.column],
            quantity.unit or quantity.label,
        )
        values, across = values[np.isfinite(values)], words("lab.frequency")
        if len(values) < 100 or samples.is_constant(quantity.key):
            y = Axis(words("lab.amplitude", unit=unit), -3, 1, is_logarithmic=True)
            return Plot(Axis(across, 0, 2), y, [])
        if quantity.wraps:
            values, is_sine = signals.bounded(values)
            unit = f"sin {quantity.label or 'θ'}" if is_sine else unit
        frequencies, amplitudes = signals.spectrum(values)
        highest = frequencies[np.flatnonzero(amplitudes >= 0.01 * amplitudes.max())[-1]]
        limit = next(top for top in (2, 5, 10, 20, 50, 150) if top >= min(1.3 * highest, 150))
        shown = frequencies <= limit
        y, powers = logarithmic(words("lab.amplitude", unit=unit), amplitudes[shown], 5)
        note = ""
        peak = signals.peak_frequency(frequencies, amplitudes, len(values) * TICK)
        if peak and amplitudes.max() > 1e-9 * np.ptp(values):  # a pure drift leaves only rounding
            note = words(
                "lab.peak", value=written(peak.value, "Hz", 5, uncertainty=peak.uncertainty)
            )
        curve = Curve(np.stack([frequencies[shown], powers], axis=1), self.context.color)
        return Plot(Axis(across, 0, limit), y, [curve], note)

    def _paint(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        showing = (area.size, style, self.kind, *self._names.values(), self.context.index)
        is_fresh = self.kind in ("section", "spectrum") and self._age < _SLOW_REFRESH
        if not (self._image and is_fresh and showing == self._drawn_for):
            plot, self._drawn_for, self._age = self.plot(), showing, 0.0
            self._image = self._chart.drawn(
                area.size, style, plot.x, plot.y, plot.curves, plot.note
            )
        surface.blit(self._image, area)

    def _quantity(self, axis: str) -> Quantity:
        """The chosen one; or else what suits the kind of plot and the model."""
        model = self.context.model
        offered = {quantity.name: quantity for quantity in quantities_of(model)}
        usual = {"x": "angle1", "y": "angle1" if self.kind in ("time", "spectrum") else "rate1"}
        if self.kind == "section":
            if self.context.model.links > 1:
                usual = {"x": "angle2", "y": "rate2"}
            elif not self.context.model.strobe_frequency:
                usual = {"x": "length1", "y": "vy1"}
        if pairs := coordinate_pairs(model):
            main = pairs.pop(main_coordinate(model))
            # On the section the main coordinate is always the same, unless time is the trigger.
            is_fixed = self.kind == "section" and pairs and not model.strobe_frequency
            value, rate = pairs[0] if is_fixed else main
            usual = {
                "x": value.name,
                "y": (value if self.kind in ("time", "spectrum") else rate).name,
            }
        return offered.get(self._names[axis]) or offered[usual[axis]]

    def _step(self, axis: str, step: int) -> None:
        offered = quantities_of(self.context.model)
        self._names[axis] = offered[
            (offered.index(self._quantity(axis)) + step) % len(offered)
        ].name

    def _step_kind(self, step: int) -> None:
        self.kind = PLOT_KINDS[(PLOT_KINDS.index(self.kind) + step) % len(PLOT_KINDS)]
        self._names = {"x": "", "y": ""}
