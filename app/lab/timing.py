"""The stopwatch, and the period and the amplitude as they are measured."""

import math

import numpy as np

from app.lab.background import ModeFinder
from app.lab.context import LabContext
from sim.analysis.period import period_of
from sim.analysis.quantities import (
    COLUMNS,
    QUANTITIES,
    Quantity,
    coordinate_pairs,
    main_coordinate,
)
from sim.analysis.signals import Estimate, Samples, highest, timed_coordinate, timed_period
from sim.tick import TICK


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


class PeriodTimer:
    def __init__(self, context: LabContext, finder: ModeFinder) -> None:
        self._context, self._finder = context, finder
        self._measured: tuple[object, Estimate] = (None, Estimate(math.nan))

    @property
    def period(self) -> Estimate:
        """NaN until it has been timed."""
        context = self._context
        if self._measured[0] != (now := (context.run, context.simulation.tick)):
            timings = (self._timed(context.recent(span, undisturbed=True)) for span in (10, 90))
            self._measured = (now, next(filter(None, timings), Estimate(math.nan)))
        return self._measured[1]

    def formulas(self) -> dict[str, Estimate]:
        """The periods that theory gives, where it gives any and the scene does not hide them."""
        context = self._context
        if context.hides("exact"):
            return {}
        if period := period_of(context.model, context.pendulum.states[0]):
            exact = Estimate(period.exact, period.uncertainty)
            return {"exact": exact, "small_angle": Estimate(period.small_angle)}
        if modes := self._finder.modes_of(context.model):
            seconds = 1 / modes[0].frequency
            return {"slowest_mode": Estimate(seconds, modes[0].uncertainty * seconds**2)}
        return {}

    @property
    def amplitude(self) -> float:
        """Half the range of what is `followed`, over the last period. NaN if it goes round."""
        if not math.isfinite(period := self.period.value):
            return math.nan
        followed = self.followed
        values = self._context.recent_rows(period + 4 * TICK, undisturbed=True)[:, followed.column]
        values = np.unwrap(values, period=360) if followed.wraps else values
        spread = highest(values) + highest(-values)
        return math.nan if followed.wraps and spread >= 360 else spread / 2

    @property
    def followed(self) -> Quantity:
        if not self._context.model.coordinates:
            return QUANTITIES[COLUMNS["angle1"]]
        return self._pair(self._context.recent(10, undisturbed=True))[0]

    def _timed(self, samples: Samples) -> Estimate | None:
        if not self._context.model.coordinates:
            return timed_period(samples)
        value, rate = self._pair(samples)
        return timed_coordinate(samples, value.key, rate.key)

    def _pair(self, samples: Samples) -> tuple[Quantity, Quantity]:
        """The main coordinate, or if that is still, the first that is not; with its rate."""
        pairs = coordinate_pairs(self._context.model)
        main = pairs[main_coordinate(self._context.model)]
        return next((pair for pair in (main, *pairs) if not samples.is_constant(pair[0].key)), main)
