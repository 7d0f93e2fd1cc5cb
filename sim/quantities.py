"""Everything about a pendulum that can be plotted, as the columns of one table."""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats
from sim.model import Model

NUMBERED_MASSES = 7
"""Of a longer pendulum, these and the tip are recorded."""


@dataclass(frozen=True)
class Quantity:
    kind: str
    unit: str
    mass: str = ""
    """"1" to "7", "_tip", or nothing for a quantity of the whole."""

    @property
    def name(self) -> str:
        return self.kind + self.mass


_ENERGIES = ("kinetic", "gravitational", "elastic", "energy", "dissipated")
_PER_MASS = {
    "angle": "°",
    "rate": "°/s",
    "x": "m",
    "y": "m",
    "vx": "m/s",
    "vy": "m/s",
    "length": "m",
}
_WHOLE = (
    Quantity("t", "s"),
    *(Quantity(kind, "J") for kind in _ENERGIES),
    Quantity("separation", "m"),
    Quantity("lyapunov", "1/s"),
)
QUANTITIES = (
    *_WHOLE,
    *(
        Quantity(kind, unit, mass)
        for mass in (*map(str, range(1, NUMBERED_MASSES + 1)), "_tip")
        for kind, unit in _PER_MASS.items()
    ),
)
COLUMNS = {quantity.name: column for column, quantity in enumerate(QUANTITIES)}


def quantities_of(model: Model) -> list[Quantity]:
    count = model.equations.count
    masses = {"", *map(str, range(1, count + 1)), *["_tip"] * (count > NUMBERED_MASSES)}
    return [quantity for quantity in QUANTITIES if quantity.mass in masses]


def measured(model: Model, states: Floats) -> Floats:
    """One row for each state. What a state alone does not tell, such as the time, is NaN."""
    rows = np.full((len(states), len(QUANTITIES)), np.nan)
    energy = model.energy(states)
    lifted = energy.gravitational - model.resting_energy
    total = energy.kinetic + lifted + energy.elastic
    rows[:, 1:5] = np.stack([energy.kinetic, lifted, energy.elastic, total], axis=1)

    count = model.equations.count
    masses = np.append(np.arange(min(count, NUMBERED_MASSES)), count - 1)
    motion = model.motion(states)
    x, y, vx, vy = (motion[:, masses + 1] - motion[:, masses]).transpose(2, 0, 1)
    squares = np.maximum(x * x + y * y, 1e-300)
    turning = np.degrees([model.angles(states)[:, masses], (x * vy - y * vx) / squares])
    values = np.dstack([*turning, motion[:, masses + 1], np.sqrt(squares)]).reshape(len(states), -1)
    numbered = values.shape[1] - len(_PER_MASS)
    rows[:, len(_WHOLE) : len(_WHOLE) + numbered] = values[:, :numbered]
    rows[:, -len(_PER_MASS) :] = values[:, numbered:]
    return rows
