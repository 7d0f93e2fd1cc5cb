"""How fast a pendulum forgets its start, and so for how long it can be predicted."""

import math
from collections.abc import Iterator

from app.lab.cards.card import Card
from app.lab.context import LabContext
from app.lab.numbers import number_slider, written
from app.lab.plots.axes import axis_for, in_powers
from app.lab.plots.view import PlotView
from render.plot import Axis, Curve, Plot
from render.ui.widgets import Note, Picture, Row, Value, Widget
from sim.analysis.quantities import COLUMNS, QUANTITIES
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
        self._view = PlotView(self._plot, self.words, self.name)

    def update(self, elapsed: float, is_open: bool) -> None:
        """A replay keeps the probes that it had: changing them would cost its future."""
        simulation = self.context.simulation
        if is_open:
            self._view.follow(elapsed)
        else:
            self._view.refresh()
        for index, pendulum in enumerate(simulation.pendulums):
            wanted = is_open and index == self.context.index
            if wanted != bool(pendulum.probes) and not simulation.is_replaying:
                self.context.live.send(
                    Probe(simulation.tick, index, self._distance if wanted else None)
                )

    def heading(self) -> list[Widget]:
        return [*super().heading(), *self._view.fit_button()]

    def rows(self) -> Iterator[Row]:
        words, probes = self.words, self.context.pendulum.probes
        # The approach to a singularity swamps the growth that was measured before it.
        exponent = probes.exponent if probes and not probes.is_lost else math.nan
        yield [
            number_slider(_DISTANCE, words("lab.ghost"), self._distance, self._start_ghost, words),
        ]
        yield [Picture(self._view)]
        yield [Value(words("lab.lyapunov"), written(exponent, "/s", 3))]
        yield [Note(" ".join(self.verdict()), "text", least_lines=3)]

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

    def plot(self) -> Plot:
        self._view.refresh()
        return self._view.plot

    def _plot(self) -> Plot:
        context, quantity = self.context, QUANTITIES[COLUMNS["separation"]]
        probes = context.pendulum.probes
        seconds = min(30 * (1 + (probes.seconds if probes else 0) // 30), 90)
        points = context.recent_rows(seconds, undisturbed=True)[:, [COLUMNS["t"], quantity.column]]
        first = max(context.simulation.time - seconds, points[0, 0] if len(points) else 0)
        x = Axis(self.words("quantity.t"), "s", first, first + seconds)
        curve = Curve(points, context.color, marks_end=True)
        return in_powers(Plot(x, axis_for(quantity, points[:, 1], self.words), [curve]), 16)

    def _start_ghost(self, distance: parameter.Value) -> None:
        assert isinstance(distance, float)
        self._distance = distance
        self.context.live.send(Probe(self.context.simulation.tick, self.context.index, distance))
