"""Where the energy is, where it came from, and how well the books balance."""

import math
from collections.abc import Iterator

from app.lab.cards.card import Card
from app.lab.context import LabContext
from app.lab.numbers import written
from render.ticks import fixed
from render.ui.widgets import Row, Value

_COLORS = {
    "kinetic": "green",
    "gravitational": "blue",
    "elastic": "orange",
    "energy": "gold",
    "dissipated": "pink",
}


class EnergyBars(Card):
    has_columns = True

    def __init__(self, context: LabContext) -> None:
        super().__init__("energy", context)
        self._range, self._ranged_for = (0.0, 1e-12), (0, 0)

    def amounts(self) -> dict[str, float]:
        """In joules, with gravitational energy reckoned from hanging at rest."""
        pendulum, model = self.context.pendulum, self.context.model
        energy = model.energy(pendulum.states[pendulum.leader], pendulum.shift())
        return {
            "kinetic": energy.kinetic.item(),
            "gravitational": energy.gravitational.item() - model.resting_energy,
            "elastic": energy.elastic.item(),
            "energy": energy.total.item() - model.resting_energy,
            "dissipated": -float(pendulum.damping_work[pendulum.leader]),
            "hand": float(pendulum.hand_work[pendulum.leader]),
            "drive": float(pendulum.drive_work[pendulum.leader]),
            "edits": pendulum.edit_work,
        }

    def rows(self) -> Iterator[Row]:
        pendulum, amounts = self.context.pendulum, self.amounts()
        # The scale only widens, until the motion is disturbed.
        if self._ranged_for != (key := (self.context.index, pendulum.disturbed_at)):
            self._range, self._ranged_for = (0.0, 1e-12), key
        barred = [*self._range, *(amounts[name] for name in _COLORS)]
        low, high = self._range = min(barred), max(barred)
        places = min(max(3 - math.floor(math.log10(high - low)), 0), 6)

        def joules(name: str) -> str:
            return f"{fixed(amounts[name], places)} J"

        model = self.context.model
        names = {"elastic": model.stored}
        if amounts["dissipated"] < 0 and model.coordinates:  # a force of the rates may also drive
            names["dissipated"] = "net_loss"
        for name, color in _COLORS.items():
            bar = (-low / (high - low), (amounts[name] - low) / (high - low))
            yield [
                Value(
                    self.words(f"quantity.{names.get(name, name)}"),
                    joules(name),
                    bar,
                    self.context.theme.palette[color],
                )
            ]
        yield from ([Value(self.words(f"lab.{name}"), joules(name))] for name in ("hand", "edits"))
        sources = model.sources_of_work
        if sources:
            moves = pendulum.mount.moves_after(self.context.simulation.start_tick)
            named = [self.words(f"lab.by_{each}") for each in (*sources, *["pivot"] * moves)]
            label = self.words("lab.work_by", sources=self.words("lab.comma").join(named))
            yield [Value(label, joules("drive"))]
        elif amounts["drive"]:
            yield [Value(self.words("lab.drive"), joules("drive"))]
        error = float(pendulum.energy_error(with_crowd=False)[pendulum.leader])
        yield [Value(self.words("lab.error"), written(error, figures=1))]
