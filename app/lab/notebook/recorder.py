"""Makes a trial of the present settings and readings, once the period has been timed."""

import hashlib
import math
import time
from collections.abc import Callable

from app.lab.cards.measure import Measure
from app.lab.context import LabContext
from app.lab.notebook.book import Measurement, Page, Trial
from app.lab.settings import Settings
from sim.analysis.signals import TOO_FAST
from sim.tick import TICK

_LONGEST_WAIT = 30
"""Seconds of undisturbed motion. If it has no period by then, it is recorded without."""


class Recorder:
    def __init__(self, context: LabContext, settings: Settings, measure: Measure) -> None:
        self._context, self._settings, self._measure = context, settings, measure
        self._waiting: tuple[object, Callable[[], None]] | None = None

    @property
    def is_waiting(self) -> bool:
        return self._waiting is not None

    @property
    def hidden(self) -> str:
        """A digest of the values that the scene hides."""
        scene = self._context.live.scene
        values = [
            v for model in scene.models for k, v in model.values.items() if scene.lab.hides(k)
        ]
        return hashlib.sha256(repr(values).encode()).hexdigest()[:12] if values else ""

    def when_timed(self, record: Callable[[], None]) -> None:
        self._waiting = (self._context.run, record)
        self.update()

    def update(self) -> None:
        if not self._waiting:
            return
        run, record = self._waiting
        if run != self._context.run:
            self._waiting = None
            self._context.notify("trials.disturbed")
        elif self._is_ready():
            self._waiting = None
            record()

    def trial(self, page: Page) -> Trial:
        context, model, scene = self._context, self._context.model, self._context.live.scene
        is_simple = model.name == "chain" and model.links == 1 and not model.is_driven
        return Trial(
            f"{time.time_ns():020d}",
            page,
            context.words.pick(scene.title),
            context.label_of(context.index) * (len(scene.entries) > 1),
            is_simple,
            self.hidden,
            self._settings.values(),
            {
                name: cell
                for name, cell in self._readings().items()
                if math.isfinite(float(cell[0]))
            },
        )

    def _is_ready(self) -> bool:
        context, timer = self._context, self._measure.timer
        age = len(context.recent_rows(2 * _LONGEST_WAIT, undisturbed=True)) * TICK
        is_still = age > 1 and context.recent(1, undisturbed=True).is_constant("kinetic")
        is_timed = math.isfinite(timer.period.value) or timer.period is TOO_FAST
        return is_timed or is_still or context.playback.paused or age > _LONGEST_WAIT

    def _readings(self) -> dict[str, Measurement]:
        timer, pendulum = self._measure.timer, self._context.pendulum
        probes = pendulum.probes
        return {
            "period": (timer.period.value, "s"),
            "amplitude": (timer.amplitude, timer.followed.unit),
            **{name: (period.value, "s") for name, period in timer.formulas().items()},
            "stopwatch": (self._measure.stopwatch.seconds or math.nan, "s"),
            "lyapunov": (probes.exponent if probes and not probes.is_lost else math.nan, "/s"),
            "error": (
                pendulum.energy_imbalance if pendulum.model.has_fixed_step else math.nan,
                "J",
            ),
            "time": (self._context.simulation.time, "s"),
        }
