"""A plot of any quantity: against time or another, as a Poincaré section, or as a spectrum."""

import functools
from collections.abc import Generator, Hashable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from app.lab.cards.card import Card
from app.lab.context import LabContext, Source
from app.lab.dock.menus import choice
from app.lab.paced import Paced
from app.lab.plots import axes
from app.lab.plots.contours import has_contours, with_contours
from app.lab.plots.kept import KeptCurves
from app.lab.plots.quantities import chosen_quantity, quantity_menu
from app.lab.plots.section import Section
from app.lab.plots.spectrum import spectrum_of
from app.lab.plots.view import PlotView
from app.lab.settings import Settings
from render.plot import Axis, Curve, Plot
from render.ui.widgets import Button, Menu, Picture, Row, Widget
from scenes.format.vocabulary import PLOT_KINDS
from scenes.scene import PlotChoice
from sim.analysis.quantities import COLUMNS, QUANTITIES, Quantity
from sim.analysis.section import trigger_of
from sim.arrays import Floats, spread
from sim.tick import TICK

_SECONDS = {"time": 15, "phase": 20, "section": 90, "spectrum": 54}
_SLOW_REFRESH = 0.25
"""Seconds between redraws of a section or a spectrum, which change slowly and cost more."""
_COMPARING_REFRESH = 0.08
_RUN_SECONDS = 58
"""For so long after a release, the start of the run can be compared."""
_MOST_COMPARED = 8
_MEASURING_STEPS = 3
_CHECKING_TICKS = 100
"""Between checks of whether the motion is too fast to plot."""


class PlotCard(Card):
    def __init__(
        self, name: str, context: LabContext, settings: Settings, given: PlotChoice
    ) -> None:
        super().__init__(name, context)
        self.choice, self.view = given, PlotView(self._plot, context.words, name)
        self.section, self._kept = Section(context), KeptCurves(context, settings, self._axes)
        self._made_for: object = None
        self._is_too_fast = Paced[bool](context, _CHECKING_TICKS)
        self._listed = Paced[list[tuple[Source, Floats, str]]](context, _CHECKING_TICKS)

    @property
    def is_working(self) -> bool:
        return bool(self.section.job and self.section.job.progress < 1)

    @property
    def title(self) -> str:
        return self.words(f"lab.{self.choice.kind}")

    def change(self, **changes: Any) -> None:
        self.choice = replace(self.choice, **changes)
        self.view.refresh()

    def heading(self) -> list[Widget]:
        labels = {kind: self.words(f"lab.{kind}") for kind in PLOT_KINDS}
        kinds = choice(
            labels, self.choice.kind, lambda k: self.change(kind=k, x="", y=""), f"{self.name}.kind"
        )
        more = Menu(
            self.words("lab.options"), icon="more", rows=self._options, key=f"{self.name}.options"
        )
        spare = [
            replace(each, is_spare=True) for each in (*self._axis_menus(), *self._keep_button())
        ]
        return [kinds, *spare, *self.view.fit_button(), more]

    def rows(self) -> Iterator[Row]:
        yield [Picture(self.view)]

    def sources(self) -> list[Source]:
        masses = {each.last_mass for each in self._quantities()}
        return [s._replace(last_mass=mass) for s, _, _ in self._compared() for mass in masses]

    def update(self, elapsed: float, is_open: bool) -> None:
        kind, context = self.choice.kind, self.context
        is_section = is_open and kind == "section"
        self.section.update(is_section, self._last_mass() if is_section else None)
        job = None if context.live.is_public else self.section.job
        self.view.progress = job.progress if job else 1.0
        now = (context.run, context.theme, self.words.language, self.is_working, is_open)
        if now != self._made_for:
            self._made_for = now
            self.view.refresh()
        if is_open and kind in ("section", "spectrum"):
            self.view.follow(elapsed, _SLOW_REFRESH, self._in_steps)
        elif is_open and self.choice.compare:
            self.view.follow(elapsed, _COMPARING_REFRESH, self._in_steps)
        elif is_open:
            self.view.follow(elapsed)

    def close(self) -> None:
        self.section.close()

    def plot(self) -> Plot:
        self.view.refresh()
        return self.view.plot

    def _options(self) -> Iterator[Row]:
        words, given, context = self.words, self.choice, self.context
        yield from ([menu] for menu in self._axis_menus("_axis"))
        switches = {
            "compare": len(self._everyone()) > 1 and given.kind != "section",
            "contours": given.kind == "phase" and has_contours(context.model, *self._quantities()),
            "radians": True,
        }
        for name in filter(switches.get, switches):
            is_on, key = getattr(given, name), f"{self.name}.{name}"
            flip = functools.partial(self.change, **{name: not is_on})
            yield [Button(words(f"lab.{name}"), flip, is_on, key=key)]
        yield [replace(each, key=f"{each.key}_curve") for each in self._keep_button()]
        yield self._kept.clear_button(self.name)
        yield self.view.zoom_row()

    def _axis_menus(self, suffix: str = "") -> list[Menu]:
        menus = []
        for axis, quantity in zip("yx", self._quantities()[::-1], strict=False):

            def accept(name: str, axis: str = axis) -> None:
                self.change(**{axis: name})

            key = f"{self.name}.{axis}{suffix}"
            menus.append(quantity_menu(self.context, quantity, accept, axis, key))
        return menus

    def _keep_button(self) -> list[Button]:
        def keep() -> None:
            self._kept.keep(self._curve(Source(self.context.index), self.context.color, True)[0])
            self.view.refresh()

        button = Button(self.words("lab.keep"), keep, closes=True, key=f"{self.name}.keep")
        return [button] * (self.choice.kind != "section")

    def _quantities(self) -> list[Quantity]:
        """Across and up; or only up, where the other axis is the time or the frequency."""
        axes = "xy" if self.choice.kind in ("phase", "section") else "y"
        return [chosen_quantity(self.context.model, self.choice, axis) for axis in axes]

    def _axes(self) -> Hashable:
        return self.choice.kind, *self._quantities()

    def _last_mass(self) -> int | None:
        return next(filter(None, (each.last_mass for each in self._quantities())), None)

    def _everyone(self) -> list[tuple[Source, Floats, str]]:
        """Each pendulum that has these quantities, or its copies, with a colour and a name."""
        context = self.context
        each = zip(context.simulation.pendulums[:_MOST_COMPARED], context.live.shown, strict=False)
        pendulums = [(p.model, p.has_blown_up, len(p.states), shown.tobytes()) for p, shown in each]
        key = (self.choice, context.theme, self.words.language, pendulums)
        return self._listed.get(self._list_everyone, key)

    def _list_everyone(self) -> list[tuple[Source, Floats, str]]:
        context, found = self.context, []
        pendulums, keys = context.simulation.pendulums, [each.key for each in self._quantities()]
        for index, pendulum in enumerate(pendulums[:_MOST_COMPARED]):
            own = [
                chosen_quantity(pendulum.model, self.choice, axis) for axis in "xy"[-len(keys) :]
            ]
            if [each.key for each in own] != keys:
                continue
            colors, shown = context.live.colors(context.theme)[index], context.live.shown[index]
            shown = shown[shown < len(pendulum.states)]
            for place in spread(max(_MOST_COMPARED // len(pendulums), 1), len(shown)).tolist():
                copy, parts = int(shown[place]), [context.label_of(index)] * (len(pendulums) > 1)
                parts += [self.words("lab.copy", number=copy + 1)] * (len(shown) > 1)
                parts += [self.words("lab.blown_up")] * pendulum.has_blown_up
                found.append(
                    (Source(index, copy), colors[place], self.words("lab.comma").join(parts))
                )
        return found

    def _compared(self) -> list[tuple[Source, Floats, str]]:
        everyone = self._everyone() if self.choice.compare and self.choice.kind != "section" else []
        return everyone or [(Source(self.context.index), self.context.color, "")]

    def _rows(self, source: Source, quantity: Quantity, undisturbed: bool, lag: int) -> Floats:
        seconds, source = _SECONDS[self.choice.kind], source._replace(last_mass=quantity.last_mass)
        if self.choice.kind == "time" and undisturbed:
            seconds = _RUN_SECONDS
        return self.context.recent_rows(seconds, undisturbed, source, lag)

    def _curve(
        self, source: Source, color: Floats, is_a_run: bool, lag: int = 0
    ) -> tuple[Curve, Plot | None]:
        """A run is timed from its release, or if that is long past, is the latest part of it.
        A spectrum comes with its axes."""
        context, quantities = self.context, self._quantities()
        if self.choice.kind == "spectrum":
            source = source._replace(last_mass=quantities[0].last_mass)
            samples = context.recent(_SECONDS["spectrum"], True, source, lag)
            if samples.is_too_fast(quantities[0].key):
                samples = replace(samples, rows=samples.rows[:0])
            spectrum = spectrum_of(samples, quantities[0], color, self.words)
            return spectrum.curves[0], spectrum
        if self.choice.kind == "time":
            quantities = [QUANTITIES[COLUMNS["t"]], *quantities]
        columns = [self._rows(source, q, is_a_run, lag)[:, q.column] for q in quantities]
        count = min(map(len, columns))
        points = np.stack([column[len(column) - count :] for column in columns], axis=1)
        if self.choice.kind == "time" and is_a_run:
            span = round(_SECONDS["time"] / TICK)
            points = points[:span] if (count + 1) * TICK < _RUN_SECONDS else points[-span:]
            points[:, 0] = TICK * np.arange(1, len(points) + 1)
        if context.simulation.pendulums[source.pendulum].has_blown_up and len(points):
            points = points[: 1 + int(np.argmax(points[:, 1] == points[-1, 1]))]
        return Curve(points, color, marks_end=True), None

    def _in_steps(self) -> Generator[None, None, Plot]:
        """The recordings are measured first, a few in each frame, and then plotted as far as
        all of them had come."""
        simulation, sources = self.context.simulation, self.sources()
        began = simulation.tick

        def lag() -> int:
            return max(simulation.tick - began, 0)

        for step in range(min(len(sources), _MEASURING_STEPS)):
            for source in sources[step::_MEASURING_STEPS]:
                self.context.measure(source)
            yield
        is_too_fast = self._check_speed(lag())
        if len(sources) < _MEASURING_STEPS:  # or compared curves would move too seldom
            yield
        plot = self._plotted(is_too_fast, lag())
        yield
        return plot

    def _plot(self) -> Plot:
        return self._plotted(self._check_speed(0), 0)

    def _span(self, lag: int) -> tuple[float, bool, Source, int]:
        source = Source(self.context.index, last_mass=self._last_mass())
        return _SECONDS[self.choice.kind], True, source, lag

    def _check_speed(self, lag: int) -> bool:
        """Whether the motion is too fast to plot."""
        context, keys = self.context, [each.key for each in self._quantities()]
        keys += [trigger_of(context.model).key] * (self.choice.kind == "section")
        return self._is_too_fast.get(
            lambda: any(map(context.recent(*self._span(lag)).is_too_fast, keys)), self.choice
        )

    def _plotted(self, is_too_fast: bool, lag: int) -> Plot:
        """As it was `lag` ticks ago."""
        context, given, quantities = self.context, self.choice, self._quantities()
        if given.kind == "section":
            rows, columns = (
                context.recent_rows(*self._span(lag))[: 0 if is_too_fast else None],
                [q.column for q in quantities],
            )
            plot = self._against(self.section.curves(rows, columns, is_too_fast), lag)
            plot = replace(plot, notes=self.section.notes())
        else:
            plot = self._of_curves(lag)
        if is_too_fast and not (given.kind == "section" and context.model.strobe_frequency):
            plot = replace(plot, notes=(self.words("lab.too_fast_note"),))
        return axes.in_radians(plot) if given.radians else plot

    def _of_curves(self, lag: int) -> Plot:
        context, kind, curves, spectra = self.context, self.choice.kind, [], list[Plot]()
        for source, color, label in self._compared():
            curve, spectrum = self._curve(source, color, bool(self._kept), lag)
            curves.append(replace(curve, label=label))
            spectra += filter(None, [spectrum])
        curves = self._kept.under(curves)
        if spectra:
            widest = max(spectra, key=lambda each: each.x.high)
            notes = widest.notes * (len(spectra) == 1)
            return axes.in_powers(replace(widest, curves=curves, notes=notes), 5)
        plot = self._against(curves, lag)
        if kind == "time":
            return axes.as_it_suits(plot, self._quantities()[0])
        if self.choice.contours and has_contours(context.model, *self._quantities()):
            return with_contours(plot, context.model, context.theme, self.words)
        return plot

    def _against(self, curves: list[Curve], lag: int) -> Plot:
        across, up = np.concatenate([curve.points for curve in curves]).T
        *x, y = self._quantities()
        across_axis = axes.axis_for(x[0], across, self.words) if x else self._time_axis(lag)
        return Plot(across_axis, axes.axis_for(y, up, self.words), curves)

    def _time_axis(self, lag: int) -> Axis:
        span, now = _SECONDS["time"], 0 if self._kept else self.context.simulation.time - lag * TICK
        return Axis(self.words("quantity.t"), "s", max(now - span, 0), max(now, span))
