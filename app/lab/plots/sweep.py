"""A sweep: one result for each of many values of a setting. A tap on a point plays that case."""

import contextlib
import functools
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from app.lab.background import SweepJob
from app.lab.cards.card import Card
from app.lab.context import LabContext
from app.lab.dock.menus import choice
from app.lab.numbers import number_slider, unit_of
from app.lab.plots.axes import name_of
from app.lab.plots.kept import KeptCurves
from app.lab.plots.view import PlotView
from app.lab.settings import Settings, label_of
from render.plot import Axis, Curve, Look, Plot
from render.theme import linear
from render.ui.widgets import Button, Field, Menu, Picture, Row, Style, Widget
from scenes.format.vocabulary import SWEEP_KEYS
from scenes.scene import SweepChoice
from sim.analysis.quantities import COLUMNS, QUANTITIES, coordinate_pairs, main_coordinate
from sim.analysis.settings import Setting
from sim.analysis.sweep import MEASURES
from sim.analysis.sweep.case import strobe_frequency
from sim.arrays import Floats
from sim.core.parameter import FaultsError, Parameter, Shape, Value

_WAIT = 0.3
"""Seconds for which the set-up must hold still, so that a slider's every step begins no sweep."""
_REFRESH = 0.2
_LONGEST_HURRY = 100
"""Seconds of motion that are skipped when a case is played."""


class SweepCard(Card):
    def __init__(self, context: LabContext, settings: Settings, may_play: bool) -> None:
        super().__init__("sweep", context)
        self._settings = settings
        self._kept = KeptCurves(context, settings, lambda: (self.choice.vary, self.choice.measure))
        self.choice = context.live.scene.sweep or SweepChoice("", (0, 1))
        self.view = PlotView(self._plot, context.words, self.name)
        if may_play:
            self.view.when_tapped = self._play
        self._job: SweepJob | None = None
        self._wanted: object = None
        self._waiting = 0.0
        self._shown: object = None

    @property
    def is_working(self) -> bool:
        return self._wanted is not None and not (self._job and self._job.progress >= 1)

    def change(self, **changes: Any) -> None:
        self.choice = replace(self.choice, **changes)

    def fit(self, style: Style, width: int) -> None:
        self._check_choice()

    def heading(self) -> list[Widget]:
        words = self.words
        labels = {name: words(f"lab.sweep_{name}") for name in MEASURES}
        measures = choice(labels, self.choice.measure, self._measure, "sweep.measure")
        keep = Button(words("lab.keep"), self._keep, key="sweep.keep", is_spare=True)
        more = Menu(words("lab.options"), icon="more", rows=self._options, key="sweep.options")
        vary = replace(self._vary_menu("sweep.vary"), is_spare=True)
        return [measures, vary, keep, *self.view.fit_button(), more]

    def rows(self) -> Iterator[Row]:
        yield [Picture(self.view)]

    def update(self, elapsed: float, is_open: bool) -> None:
        """It begins again when anything changes but the setting that is swept."""
        if is_open:
            self._check_choice()
        wanted = self._needed() if is_open else None
        if wanted != self._wanted:
            self.close()
            self._waiting = _WAIT * (self._wanted is not None)
            self._job, self._wanted = None, wanted
        self._waiting -= elapsed
        if wanted and not self._job and self._waiting <= 0:
            self._job = self._begun()
        if not self.context.live.is_public:
            self.view.progress = self._job.progress if self._job else 0.0
        context = self.context
        looks = (context.theme, self.words.language, bool(self._kept))
        now = (self._job, self.is_working, context.run, looks)
        if now != self._shown:
            self._shown = now
            self.view.refresh()
        elif self.is_working:
            self.view.follow(elapsed, _REFRESH, self._in_steps)

    def close(self) -> None:
        if self._job:
            self._job.cancel()

    def plot(self) -> Plot:
        self.view.refresh()
        return self.view.plot

    def _check_choice(self) -> None:
        """If the pendulum lacks the chosen setting, its first start is swept."""
        if self.choice.vary not in (settings := self._sweepable()):
            first = min(settings.values(), key=lambda each: not each.is_start)
            self.change(vary=first.name, ends=_range_of(first))
            self.view.refresh()

    def _needed(self) -> object:
        """All that the results depend on, which is everything but what is swept."""
        context, swept = self.context, self._settings.find(self.choice.vary)
        assert swept
        model, key = context.model, swept.parameter.key
        described = model.described(context.simulation.starts[context.index])
        others = {
            **model.values,
            **{name: each.round(10).tolist() for name, each in described.items()},
        }
        own = others.pop(key)
        if swept.index is not None:  # the other links, or the other axis, still count
            each = own if isinstance(own, list | tuple) else [own] * model.links
            others[key] = [value for index, value in enumerate(each) if index != swept.index]
        return self.choice, context.index, others

    def _begun(self) -> SweepJob:
        given, setting = self.choice, self._sweepable()[self.choice.vary]
        values = np.linspace(*given.ends, given.count)
        if setting.parameter.shape is Shape.COUNT:
            values = np.unique(values.round())
        try:
            model = self._settings.set_up()
        except FaultsError:  # thrown harder than any set-up may start
            model = self.context.model
        vary = functools.partial(setting.applied, model)
        return SweepJob(vary, values, given)

    @property
    def _shows_rate(self) -> bool:
        """Without a drive, every point of a section is at the same angle."""
        is_swept = self.choice.vary.startswith(("torque.amplitude", "drive.amplitude"))
        is_driven = is_swept or strobe_frequency(self.context.model)
        return self.choice.measure == "section" and not is_driven

    def _curve(self) -> Curve:
        points = self._job.points(int(self._shows_rate)) if self._job else np.zeros((0, 2))
        is_joined = self.choice.measure != "section" and self.choice.count > 30
        return Curve(points, self.context.color, Look.LINE if is_joined else Look.DOTS)

    def _in_steps(self) -> Generator[None, None, Plot]:
        plot = self._plot()
        yield
        return plot

    def _plot(self) -> Plot:
        given, words, model, own = self.choice, self.words, self.context.model, self._curve()
        setting, curves = self._sweepable()[given.vary], self._kept.under([own], given.vary)
        pairs = coordinate_pairs(model)
        first_link = [QUANTITIES[COLUMNS[name]] for name in ("angle1", "rate1")]
        swung = (pairs[main_coordinate(model)] if pairs else first_link)[self._shows_rate]
        name, unit = {
            "period": (words("lab.sweep_period"), "s"),
            "amplitude": (words("lab.sweep_amplitude"), swung.unit),
            "section": (name_of(swung, words), swung.unit),
        }[given.measure]
        y = Axis.around(name, unit, np.concatenate([curve.points[:, 1] for curve in curves]))
        x = Axis(label_of(given.vary, words), unit_of(setting.parameter), *given.ends)
        if isinstance(setting.value, int | float):
            marker = np.array([[setting.value, y.low], [setting.value, y.high]])
            curves.append(
                Curve(marker, linear(self.context.theme.text), Look.DASHES, is_data=False)
            )
        is_empty = not self.is_working and not np.isfinite(own.points[:, 1]).any()
        return Plot(x, y, curves, (words("lab.nothing_swept"),) * is_empty)

    def _play(self, point: Floats) -> None:
        """From the start, hurrying through the time that it is given to settle."""
        context = self.context
        with contextlib.suppress(FaultsError):
            self._settings.set(self.choice.vary, float(f"{point[0]:.12g}"))
            context.live.restart()
            context.playback.set_paused(False, context.live)
            if self.choice.settle:
                context.playback.skip(min(self.choice.settle, _LONGEST_HURRY))

    def _keep(self) -> None:
        self._kept.keep(self._curve())
        self.view.refresh()

    def _narrow(self) -> None:
        x = self.view.plot.x
        self.change(ends=(x.low, x.high))

    def _measure(self, measure: str) -> None:
        self.change(measure=measure)

    def _sweepable(self) -> dict[str, Setting]:
        own = self._settings.find(self.choice.vary)
        return {
            each.name: each
            for each in (*self._settings.acting(), *filter(None, [own]))
            if each.parameter.usual and not self.context.hides(each.name)
        }

    def _vary_menu(self, key: str) -> Menu:
        def vary(name: str) -> None:
            self.change(vary=name, ends=_range_of(self._sweepable()[name]))

        labels = {name: label_of(name, self.words) for name in self._sweepable()}
        return choice(labels, self.choice.vary, vary, key, f"→ {labels[self.choice.vary]}")

    def _options(self) -> Iterator[Row]:
        given, words = self.choice, self.words
        swept = replace(self._sweepable()[given.vary].parameter, shape=Shape.NUMBER, words=())
        yield [self._vary_menu("sweep.vary_axis")]
        for end, name in enumerate(("from", "to")):
            yield self._field(name, swept, given.ends[end], functools.partial(self._move_end, end))
        for each in (each for each in SWEEP_KEYS if each.shape in (Shape.NUMBER, Shape.COUNT)):
            accept = functools.partial(self._set_number, each)
            yield self._field(each.key, each, getattr(given, each.key), accept)
        yield [Button(words("lab.keep"), self._keep, closes=True, key="sweep.keep_curve")]
        yield self._kept.clear_button(self.name)
        yield self.view.zoom_row()
        if self.view.fit_button():
            yield [Button(words("lab.sweep_view"), self._narrow, closes=True, key="sweep.view")]

    def _field(self, name: str, parameter: Parameter, value: float, accept: Any) -> Row:
        label, parameter = self.words(f"lab.sweep_{name}"), replace(parameter, usual=(0, 1))
        slider = number_slider(parameter, label, value, accept, self.words)
        return [Field(label, slider.shown, slider.enter, key=f"sweep.{name}")]

    def _set_number(self, parameter: Parameter, value: Value) -> None:
        assert isinstance(value, float)
        self.change(**{parameter.key: int(value) if parameter.shape is Shape.COUNT else value})

    def _move_end(self, end: int, value: Value) -> None:
        """If it passes the other end, that moves too, so that either can be typed first."""
        assert isinstance(value, float)
        low, high = self.choice.ends
        span = high - low
        low, high = (low, value) if end else (value, high)
        if low >= high:
            low, high = (value - span, value) if end else (value, value + span)
        self.change(ends=(low, high))


def _range_of(setting: Setting) -> tuple[float, float]:
    """Angles on one side are enough, and a frequency is of interest about the present one."""
    assert setting.parameter.usual
    low, high = setting.parameter.usual
    if (low, high) == (-180, 180):
        return 1, 175
    if setting.parameter.unit == "Hz" and isinstance(setting.value, float) and setting.value:
        return 0.25 * setting.value, 2 * setting.value
    return low, high
