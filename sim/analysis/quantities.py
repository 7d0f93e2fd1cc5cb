"""Everything about a pendulum that can be plotted, as the columns of one table."""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats, in_space, places
from sim.core.model import Model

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
    "z": "m",
    "vx": "m/s",
    "vy": "m/s",
    "vz": "m/s",
    "length": "m",
}
_WHOLE = (
    Quantity("t", "s"),
    *(Quantity(kind, "J") for kind in _ENERGIES),
    Quantity("separation", "m"),
    Quantity("lyapunov", "1/s"),
    Quantity("drive_phase", "°"),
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
ANGLES = np.array([quantity.unit == "°" for quantity in QUANTITIES])
"""Which columns are wrapped at ±180°."""


def quantities_of(model: Model) -> list[Quantity]:
    count = model.equations.count
    masses = {"", *map(str, range(1, count + 1)), *["_tip"] * (count > NUMBERED_MASSES)}
    absent = ["drive_phase"] * (not (model.has_drive or model.strobe_frequency))
    absent += ["z", "vz"] * (model.equations.dimensions == 2)
    return [each for each in QUANTITIES if each.mass in masses and each.kind not in absent]


def measured(model: Model, states: Floats, shifts: Floats, phases: Floats) -> Floats:
    """One row for each state, given the pivot's shift and the drive's phase in degrees.

    What these do not tell, such as the time, is NaN.
    """
    rows = np.full((len(states), len(QUANTITIES)), np.nan)
    energy = model.energy(states, shifts)
    lifted = energy.gravitational - model.resting_energy
    total = energy.kinetic + lifted + energy.elastic
    rows[:, 1:5] = np.stack([energy.kinetic, lifted, energy.elastic, total], axis=1)

    rows[:, COLUMNS["drive_phase"]] = phases
    count = model.equations.count
    masses = np.append(np.arange(min(count, NUMBERED_MASSES)), count - 1)
    motion = model.motion(states, shifts)
    ends = motion[:, masses + 1]
    lengths = np.linalg.norm(places(ends - model.skeleton.hinges(motion)[:, masses]), axis=-1)
    turning = np.degrees([model.angles(states)[:, masses], model.turning(states)[:, masses]])
    values = np.dstack([*turning, in_space(ends, 3) if ends.shape[-1] == 4 else ends, lengths])
    values = values.reshape(len(states), -1)
    numbered = values.shape[1] - len(_PER_MASS)
    rows[:, len(_WHOLE) : len(_WHOLE) + numbered] = values[:, :numbered]
    rows[:, -len(_PER_MASS) :] = values[:, numbered:]
    return rows
