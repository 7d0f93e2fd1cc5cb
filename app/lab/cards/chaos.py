"""How fast a pendulum forgets its start, and so for how long it can be predicted."""

import math
from collections.abc import Iterator

import pygame

from app.lab.cards.card import Card
from app.lab.cards.plots import Plot, against_time
from app.lab.context import LabContext
from app.lab.numbers import number_slider, written
from render.ui.chart import Chart
from render.ui.widgets import Note, Picture, Row, Style, Value
from sim.analysis.quantities import COLUMNS, QUANTITIES
from sim.arrays import Floats
from sim.core import parameter
from sim.runtime.commands import Probe
from sim.runtime.probes import PARTED
from sim.tick import TICK

_DISTANCE = parameter.Parameter("ghost", "", "m", 1e-12, 1, 1e-6, usual=(1e-12, 0.1))


class Chaos(Card):
    works_hidden = True

    def __init__(self, context: LabContext) -> None:
        super().__init__("chaos", context)
        self._distance = 1e-6
        self._chart = Chart()

    def update(self, elapsed: float, is_open: bool) -> None:
        """A replay keeps the probes that it had: changing them would cost its future."""
        simulation = self.context.simulation
        for index, pendulum in enumerate(simulation.pendulums):
            wanted = is_open and index == self.context.index
            if wanted != bool(pendulum.probes) and not simulation.is_replaying:
                self.context.live.send(
                    Probe(simulation.tick, index, self._distance if wanted else None)
                )

    def rows(self) -> Iterator[Row]:
        words, probes = self.words, self.context.pendulum.probes
        yield [
            number_slider(_DISTANCE, words("lab.ghost"), self._distance, self._start_ghost, words)
        ]
        yield [Picture(self._paint, 12.5)]
        # The approach to a singularity swamps the growth that was measured before it.
        exponent = probes.exponent if probes and not probes.is_lost else math.nan
        yield [Value(words("lab.lyapunov"), written(exponent, "/s", 3))]
        yield from ([Note(sentence, "text")] for sentence in self.verdict())

    def verdict(self) -> list[str]:
        words, model, probes = self.words, self.context.model, self.context.pendulum.probes
        if not probes and self.context.simulation.is_replaying:
            return [words("lab.not_in_replay")]
        if probes and probes.is_lost:
            return [words("lab.neighbour_lost")]
        if not probes or probes.seconds < 1:
            return [words("lab.measuring")]
        horizon, sentences = probes.horizon(model), []
        if probes.parted_after is not None:
            gap = written(PARTED * model.skeleton.reach, "m", 2, trim=True)
            sentences.append(words("lab.parted", gap=gap, seconds=f"{probes.parted_after:.1f}"))
        age = (self.context.simulation.tick - self.context.pendulum.disturbed_at) * TICK
        if math.isinf(horizon):
            # Nothing is known of what happened before the measuring began.
            form = "lab.regular" if age < probes.seconds + 1 else "lab.regular_lately"
            return [*sentences, words(form, seconds=f"{probes.seconds:.0f}")]
        form = "lab.still_true" if age < horizon else "lab.no_longer_true"
        return [*sentences, words(form, seconds=f"{horizon:.0f}")]

    def plotted(self) -> dict[str, Floats]:
        return self._plot().columns()

    def _plot(self) -> Plot:
        probes = self.context.pendulum.probes
        seconds = min(30 * (1 + (probes.seconds if probes else 0) // 30), 90)
        return against_time(
            self.context, QUANTITIES[COLUMNS["separation"]], seconds, undisturbed=True
        )

    def _paint(self, surface: pygame.Surface, area: pygame.Rect, style: Style) -> None:
        plot = self._plot()
        surface.blit(self._chart.drawn(area.size, style, plot.x, plot.y, plot.curves, ""), area)

    def _start_ghost(self, distance: parameter.Value) -> None:
        assert isinstance(distance, float)
        self._distance = distance
        self.context.live.send(Probe(self.context.simulation.tick, self.context.index, distance))
