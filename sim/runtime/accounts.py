"""The part of a pendulum's energy accounts that the integrator's ledger does not keep."""

from dataclasses import dataclass, replace

import numpy as np

from sim.arrays import Floats
from sim.core.model import Model


@dataclass(frozen=True, eq=False)
class Energies:
    """Joules in each copy at one moment."""

    energy: Floats
    """As seen from the pivot."""
    carry: Floats
    """How much more it is in the room's frame."""

    @classmethod
    def of(cls, model: Model, states: Floats, shift: Floats) -> "Energies":
        energy = model.energy(states).total
        return cls(
            energy, model.energy(states, shift).total - energy if shift.any() else 0 * energy
        )

    def of_copy(self, copy: int) -> "Energies":
        return Energies(self.energy[copy, None], self.carry[copy, None])


@dataclass(frozen=True, eq=False)
class Accounts:
    opening: Energies
    """Moved by every jump, so that only work is left to explain a change."""
    edit_work: float = 0.0
    """Joules put into the first copy by edits, reckoned from hanging at rest."""

    def after_jump(self, before: Energies, after: Energies) -> "Accounts":
        """One copy's accounts are broadcast to as many as there are `after`."""
        energy = self.opening.energy + (after.energy - before.energy)
        return replace(
            self, opening=Energies(energy, self.opening.carry + after.carry - before.carry)
        )

    def after_edit(self, before: Energies, after: Energies, rest_rises_by: float) -> "Accounts":
        gain = after.energy[0] - before.energy[0] + after.carry[0] - before.carry[0] - rest_rises_by
        return replace(self.after_jump(before, after), edit_work=self.edit_work + float(gain))

    def of_copy(self, copy: int) -> "Accounts":
        return replace(self, opening=self.opening.of_copy(copy))

    def imbalance(self, now: Energies, ledger: Floats) -> Floats:
        unexplained: Floats = np.abs(now.energy - self.opening.energy - ledger.sum(axis=1))
        return unexplained
