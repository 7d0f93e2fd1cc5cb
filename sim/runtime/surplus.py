"""How much energy a textbook method has made out of nothing, which tells when it has blown up."""

import numpy as np

from sim.arrays import Floats
from sim.core.model import Model
from sim.integrate.derivative import DRIVE_WORK, HAND_WORK, LEDGER

ASTRAY, BLOWN_UP = 3.0, 1000.0
"""Surpluses. The first is more than enough to take a pendulum over the top."""


def surplus(model: Model, history: Floats, placed: float, opening: float) -> Floats:
    """At each tick of `history`, the most that any row has beyond all that it was ever given.

    It is in typical energies, and infinite for a row that is no number. `placed` is the energy
    that the pendulum began with, less that of its pivot's height. `opening` includes the edits'.
    """
    with np.errstate(all="ignore"):
        energy = model.energy(history[..., :-LEDGER]).total - model.pivot_energy
        work = np.maximum(history[..., HAND_WORK], 0) + np.abs(history[..., DRIVE_WORK])
        # Edits are left out of the unit, since they multiply whatever surplus there is.
        swing = model.masses.total * (model.span * model.typical_rate()) ** 2
        typical = np.maximum(work, max(abs(model.energy_scale), swing, abs(placed)))
        made = (energy - max(placed, opening - model.pivot_energy) - work) / typical
    made[~np.isfinite(made)] = np.inf
    most: Floats = np.maximum.reduce(made, axis=1)
    return most
