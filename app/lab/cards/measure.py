"""The stopwatch, the period timer, and the switches for what is drawn over the scene."""

import functools
import math
from collections.abc import Iterator

import numpy as np

from app.lab.background import ModeFinder
from app.lab.cards.card import Card
from app.lab.context import LabContext
from app.lab.numbers import number_slider, written
from app.lab.overlays import Overlays
from render.ui.widgets import Button, Row, Value
from scenes.format.instruments import OVERLAYS
from sim.analysis.forces import has_known_masses
from sim.analysis.period import period_of
from sim.analysis.quantities import Quantity, coordinate_pairs, main_coordinate
from sim.analysis.signals import TOO_FAST, Estimate, Samples, timed_coordinate, timed_period
from sim.core import parameter
from sim.tick import TICK

_PLACE = parameter.Parameter("place", "", "m", -1e4, 1e4, 0, usual=(-3, 3))


class Stopwatch:
    """It reads the simulation's tick, so it slows, pauses and rewinds with the motion."""

    def __init__(self, context: LabContext) -> None:
        self._context = context
        self.starts_on_release = False
        self._started: int | None = None
        self._stopped: int | None = None
        self._last_release = -1

    @property
    def is_running(self) -> bool:
        return self._started is not None and self._stopped is None

    @property
    def seconds(self) -> float:
        now = self._context.simulation.tick
        if self._started is None:
            return 0.0
        return (
            max(min(now, now if self._stopped is None else self._stopped) - self._started, 0) * TICK
        )

    def start_or_stop(self) -> None:
        now = self._context.simulation.tick
        if self.is_running:
            self._stopped = now
        else:
            self._started, self._stopped = now - round(self.seconds / TICK), None

    def reset(self) -> None:
        self._started = self._stopped = None

    def toggle_release(self) -> None:
        self.starts_on_release = not self.starts_on_release
        if self._context.simulation.time == 0:
            self._last_release = -1

    def update(self) -> None:
        if self._context.simulation.is_replaying:
            return
        pendulum = self._context.pendulum
        if self.starts_on_release and pendulum.hands:
            self.reset()
        elif self.starts_on_release and pendulum.disturbed_at != self._last_release:
            self._started, self._stopped = pendulum.disturbed_at, None
        self._last_release = -1 if pendulum.hands else pendulum.disturbed_at


class Measure(Card):
    def __init__(self, context: LabContext, overlays: Overlays, finder: ModeFinder) -> None:
        super().__init__("measure", context)
        self._overlays, self._finder = overlays, finder
        self.stopwatch = Stopwatch(context)

    def update(self, elapsed: float, is_open: bool) -> None:
        self.stopwatch.update()

    def periods(self) -> dict[str, Estimate]:
        """NaN for one that has not been timed yet. Those with no formula are left out."""
        context = self.context
        timings = (self._timed(context.recent(seconds, undisturbed=True)) for seconds in (10, 90))
        found = {"measured": next(filter(None, timings), Estimate(math.nan))}
        if period := period_of(context.model, context.pendulum.states[0]):
            found["exact"] = Estimate(period.exact, period.uncertainty)
            found["small_angle"] = Estimate(period.small_angle)
        elif modes := self._finder.modes_of(context.model):
            seconds = 1 / modes[0].frequency
            found["slowest_mode"] = Estimate(seconds, modes[0].uncertainty * seconds**2)
        return found

    def _timed(self, samples: Samples) -> Estimate | None:
        if not self.context.model.coordinates:
            return timed_period(samples)
        value, rate = self._followed(samples)
        return timed_coordinate(samples, value.key, rate.key)

    def _followed(self, samples: Samples) -> tuple[Quantity, Quantity]:
        """The main coordinate, or if that is still, the first that is not."""
        pairs = coordinate_pairs(self.context.model)
        main = pairs[main_coordinate(self.context.model)]
        return next((pair for pair in (main, *pairs) if not samples.is_constant(pair[0].key)), main)

    def rows(self) -> Iterator[Row]:
        words, watch, overlays = self.words, self.stopwatch, self._overlays
        for name, period in self.periods().items():
            shown = written(period.value, "s", 7, uncertainty=period.uncertainty)
            label = words(f"lab.{name}")
            if name == "measured" and self.context.model.coordinates:
                followed, _ = self._followed(self.context.recent(10, undisturbed=True))
                label = words("lab.measured_of", name=followed.label)
            yield [Value(label, words("lab.too_fast") if period is TOO_FAST else shown)]
        yield [Value(words("lab.stopwatch"), words("unit.seconds", value=f"{watch.seconds:.3f}"))]
        yield [
            Button(
                words("lab.stop" if watch.is_running else "lab.go"), watch.start_or_stop, key="go"
            ),
            Button(words("lab.zero_watch"), watch.reset, key="zero_watch"),
            Button(
                words("lab.on_release"),
                watch.toggle_release,
                watch.starts_on_release,
                key="on_release",
                share=2,
            ),
        ]
        yield [
            Button(
                words(f"lab.{name}"),
                functools.partial(overlays.toggle, name),
                name in overlays.shown,
                key=name,
            )
            for name in OVERLAYS
            if name != "forces" or has_known_masses(self.context.model)
        ]
        # The handles can be placed by number too, for the keyboard's sake.
        for handle, place in overlays.handles().items():
            for axis, letter in enumerate("xyz"[: len(place)]):
                label, move = (
                    words(f"lab.{handle}", axis=letter),
                    functools.partial(place.__setitem__, axis),
                )
                value = float(np.round(place[axis], 4))
                yield [number_slider(_PLACE, label, value, move, words, key=handle + letter)]
