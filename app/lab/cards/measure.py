"""The panel's page with the period timer, the stopwatch and the tools that lie on the scene."""

import functools
import math
from collections.abc import Iterator

import numpy as np

from app.lab.cards.card import Card
from app.lab.context import LabContext, Source
from app.lab.numbers import number_slider, written
from app.lab.overlays import Overlays
from app.lab.paced import Paced
from app.lab.plots.axes import name_of
from app.lab.timing import PeriodTimer, Stopwatch
from render.ui.hud import Reading
from render.ui.widgets import Button, Menu, Row, Value
from scenes.format.instruments import OVERLAYS
from sim.analysis.forces import has_known_masses
from sim.analysis.quantities import Quantity, quantity_named
from sim.analysis.signals import TOO_FAST, Estimate
from sim.core import parameter
from sim.tick import TICK

_PLACE = parameter.Parameter("place", "", "m", -1e4, 1e4, 0, usual=(-3, 3))
_TIMING_TICKS = 30
"""Between looks for a new period or amplitude, which come only with each swing."""


class Measure(Card):
    def __init__(self, context: LabContext, overlays: Overlays, timer: PeriodTimer) -> None:
        super().__init__("measure", context)
        self._overlays, self.timer = overlays, timer
        self.stopwatch = Stopwatch(context)
        self._period = Paced[tuple[Estimate, Quantity]](context, _TIMING_TICKS)
        self._amplitude = Paced[tuple[float, Quantity]](context, _TIMING_TICKS)

    def update(self, elapsed: float, is_open: bool) -> None:
        self.stopwatch.update()

    def source_of(self, name: str) -> Source:
        """What must be recorded for that reading."""
        quantity = quantity_named(self.context.model, name)
        return Source(self.context.index, last_mass=quantity.last_mass if quantity else None)

    def reading(self, name: str, figures: int = 5) -> Reading:
        """Of one of the vocabulary's READINGS, or of a quantity."""
        words, timer, model = self.words, self.timer, self.context.model
        if name == "amplitude":
            amplitude, followed = self._amplitude.get(lambda: (timer.amplitude, timer.followed))
            label, shown = words("lab.swing"), written(amplitude, followed.unit)
        elif name == "stopwatch":
            label, shown = words("lab.stopwatch"), f"{self.stopwatch.seconds:.3f} s"
        elif quantity := quantity_named(model, name):
            rows = self.context.recent_rows(2 * TICK, source=self.source_of(name))
            value = float(rows[-1, quantity.column]) if len(rows) else math.nan
            label, shown = name_of(quantity, words), written(value, quantity.unit)
        else:
            period, followed = self._period.get(lambda: (timer.period, timer.followed))
            label = words("lab.measured")
            if model.coordinates:
                label = words("lab.measured_of", name=followed.label)
            shown = written(period.value, "s", figures, uncertainty=period.uncertainty)
            shown = words("lab.too_fast") if period is TOO_FAST else shown
        return Reading(label, words.decimals(shown))

    def rows(self) -> Iterator[Row]:
        words, watch, overlays = self.words, self.stopwatch, self._overlays
        yield self._row("period")
        for name, period in self.timer.formulas().items():
            shown = written(period.value, "s", 7, uncertainty=period.uncertainty)
            yield [Value(words(f"lab.{name}"), shown, follows=True)]
        yield self._row("amplitude")
        yield self._row("stopwatch")
        start = words("lab.stop" if watch.is_running else "lab.go")
        yield [
            Button(start, watch.start_or_stop, key="go", follows=True),
            Button(words("lab.zero_watch"), watch.reset, key="zero_watch"),
        ]
        is_armed = watch.starts_on_release
        yield [
            Button(
                words("lab.on_release"),
                watch.toggle_release,
                is_armed,
                key="on_release",
                follows=True,
            )
        ]
        tools = [
            Button(
                words(f"lab.{name}"),
                functools.partial(overlays.toggle, name),
                name in overlays.shown,
                key=name,
            )
            for name in OVERLAYS
            if not self.context.hides(name)
            and (name != "forces" or has_known_masses(self.context.model))
        ]
        yield from (tools[:2], tools[2:])
        yield from ([Value(each.label, each.value)] for each in overlays.readings)
        if overlays.handles():
            yield [Menu(words("lab.place_tools"), rows=self._places, key="place_tools")]

    def _row(self, name: str) -> Row:
        reading = self.reading(name, 7)
        return [Value(reading.label, reading.value, follows=name == "amplitude")]

    def _places(self) -> Iterator[Row]:
        """The handles can be placed by number too, for the keyboard's sake."""
        for handle, place in self._overlays.handles().items():
            for axis, letter in enumerate("xyz"[: len(place)]):
                label, move = (
                    self.words(f"lab.{handle}", axis=letter),
                    functools.partial(place.__setitem__, axis),
                )
                value = float(np.round(place[axis], 4))
                yield [number_slider(_PLACE, label, value, move, self.words, key=handle + letter)]
