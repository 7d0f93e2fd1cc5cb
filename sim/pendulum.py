"""One pendulum in motion: its copies' states, the hands on it, and its energy accounts."""

import numpy as np

from sim.arrays import Floats
from sim.dop853 import LEDGER
from sim.hand import Hand
from sim.model import Model
from sim.stride import Stride, with_ledger


class Pendulum:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.hands: dict[int, Hand] = {}
        self.set_states(model.copies_of(model.start()))

    @property
    def states(self) -> Floats:
        """Shaped (copy, state)."""
        return self._rows[:, :-LEDGER]

    @property
    def hand_work(self) -> Floats:
        """Joules put into each copy by hands since its states were last set."""
        return self._rows[:, -1]

    @property
    def damping_work(self) -> Floats:
        return self._rows[:, -2]

    def set_states(self, states: Floats) -> None:
        """Jump to `states` and open fresh accounts."""
        self._rows = with_ledger(states)
        self.previous = self.states
        """The states one tick ago, for drawing between ticks."""
        self.path = self.states[None, :][:0]
        """The states after each tick of the last stride, shaped (tick, copy, state).

        While the pendulum is held it has the first copy alone."""
        self._opening_energy = self.model.energy(states).total
        self._largest_energy = np.abs(self._opening_energy - self.model.pivot_energy)

    def gather(self, copy: int) -> None:
        """Make `copy` the first, and put the others beside it with their nudges."""
        if self.model.copies > 1:
            self._lead_with(self._rows[copy], self._opening_energy[copy])
            self.previous = self.states

    def energy_error(self) -> Floats:
        """|E − E₀ − work| of each copy, over the energy scale or the largest energy seen here."""
        energy = self.model.energy(self.states).total
        self._largest_energy = np.maximum(
            self._largest_energy, np.abs(energy - self.model.pivot_energy)
        )
        imbalance = np.abs(energy - self._opening_energy - self.hand_work - self.damping_work)
        return imbalance / np.maximum(self._largest_energy, max(self.model.energy_scale, 1e-300))

    def stride(self, first_tick: int, ticks: int) -> Stride:
        rows = self._rows[:1] if self.hands else self._rows
        return Stride(self.model, rows, ticks, first_tick, list(self.hands.values()))

    def accept(self, stride: Stride) -> None:
        """Move on to the end of a finished stride."""
        self.path = stride.history[..., :-LEDGER]
        self.previous = self.path[-2] if len(self.path) > 1 else self.states
        if len(stride.history[-1]) == self.model.copies:
            self._rows = stride.history[-1].copy()
        else:
            self.previous = self.model.copies_of(self.previous[0])
            self._lead_with(stride.history[-1, 0], self._opening_energy[0])

    def _lead_with(self, row: Floats, opening_energy: float) -> None:
        """Every copy takes over the leader's accounts, corrected for its nudge."""
        self._rows = with_ledger(self.model.copies_of(row[:-LEDGER]))
        self._rows[:, -LEDGER:] = row[-LEDGER:]
        energies = self.model.energy(self.states).total
        self._opening_energy = opening_energy + (energies - energies[0])
