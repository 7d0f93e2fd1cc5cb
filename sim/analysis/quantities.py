"""Everything about a pendulum that can be plotted, as the columns of one table."""

import functools
import math
import string
from dataclasses import dataclass, replace

import numpy as np

from sim.arrays import Floats, in_space, places, wrapped
from sim.core.model import Energy, Model
from sim.formula.syntax import canonical
from sim.models.custom.keys import MOST

NUMBERED_MASSES = 7
"""Of a longer pendulum, a table holds these and one more, which is usually the tip."""


@dataclass(frozen=True)
class Quantity:
    kind: str
    unit: str
    mass: str = ""
    """Its number, "_tip", or nothing for a quantity of the whole."""
    label: str = ""
    """For a coordinate or a rate, the user's name for it."""
    slot: str = ""
    """Its name in COLUMNS, if that is not its own."""
    word: str = ""
    """What to call it, if not its kind."""

    @property
    def name(self) -> str:
        """As a scene file has it."""
        return self.kind + self.mass

    @property
    def key(self) -> str:
        """In COLUMNS."""
        return self.slot or self.name

    @property
    def column(self) -> int:
        return COLUMNS[self.key]

    @property
    def last_mass(self) -> int | None:
        """The mass, from 0, that a table must hold in place of the tip."""
        return int(self.mass) - 1 if self.mass and self.slot else None

    @property
    def wraps(self) -> bool:
        return bool(ANGLES[self.column])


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
    Quantity("energy_error", "J"),
)
QUANTITIES = (
    *_WHOLE,
    *(
        Quantity(kind, unit, mass)
        for mass in (*map(str, range(1, NUMBERED_MASSES + 1)), "_tip")
        for kind, unit in _PER_MASS.items()
    ),
)
_PER_COORDINATE = ("wrapped", "q", "rate")
_SLOTS = [f"{kind} {i}" for i in range(MOST["coordinates"]) for kind in _PER_COORDINATE]
"""These follow the others, for as many coordinates as the user has named."""
COLUMNS = {key: i for i, key in enumerate([*(each.name for each in QUANTITIES), *_SLOTS])}
ANGLES = np.array(
    [*(each.unit == "°" for each in QUANTITIES), *(slot.startswith("wrapped") for slot in _SLOTS)]
)
"""Which columns are wrapped at ±180°."""


def width_of(model: Model) -> int:
    """Of its table."""
    return len(QUANTITIES) + len(_PER_COORDINATE) * len(model.coordinates)


def coordinate_pairs(model: Model) -> list[tuple[Quantity, Quantity]]:
    """Each named coordinate, with its rate."""
    return [
        (
            Quantity(
                f"q_{canonical(each.name)}",
                each.unit,
                label=each.name,
                slot=f"{'wrapped' if each.wraps else 'q'} {i}",
            ),
            Quantity(
                f"rate_{canonical(each.name)}",
                each.rate_unit,
                label=each.rate_name,
                slot=f"rate {i}",
            ),
        )
        for i, each in enumerate(model.named_coordinates)
    ]


def main_coordinate(model: Model) -> int:
    """The named coordinate that instruments follow unless told otherwise: the first angle."""
    return next((i for i, each in enumerate(model.named_coordinates) if each.unit == "°"), 0)


@functools.lru_cache(maxsize=4)
def quantities_of(model: Model) -> tuple[Quantity, ...]:
    count = model.equations.count
    masses = {"", *map(str, range(1, count + 1)), *["_tip"] * (count > NUMBERED_MASSES)}
    absent = ["drive_phase"] * (not (model.has_drive or model.strobe_frequency))
    absent += ["z", "vz"] * (model.equations.dimensions == 2)
    named = {each.name: each for pair in coordinate_pairs(model) for each in pair}
    usual = (each for each in QUANTITIES if each.mass in masses and each.kind not in absent)
    if named:
        usual = (replace(e, word=model.stored) if e.kind == "elastic" else e for e in usual)
    others = (each for each in usual if each.name not in named)
    return (*named.values(), *sorted(others, key=lambda each: each.kind == "energy_error"))


@functools.lru_cache(maxsize=16)
def quantity_named(model: Model, name: str) -> Quantity | None:
    """One of `quantities_of`, or the same for any other mass."""
    offered = {each.name: each for each in quantities_of(model)}
    kind = name.rstrip(string.digits)
    tip, number = offered.get(f"{kind}_tip"), name[len(kind) :]
    if name in offered or not (tip and number and 0 < int(number) <= model.equations.count):
        return offered.get(name)
    return replace(tip, mass=str(int(number)), slot=tip.name)


def named_columns(model: Model, states: Floats) -> Floats:
    """The end of the table, with angles in degrees."""
    count, half = len(model.coordinates), states.shape[1] // 2
    scales = [math.degrees(1) if each.unit == "°" else 1.0 for each in model.named_coordinates]
    values, rates = states[:, :count], states[:, half : half + count]
    columns = [np.degrees(wrapped(values)), values * scales, rates * scales]
    return np.stack(columns, axis=-1).reshape(len(states), len(columns) * count)


def measured(
    model: Model,
    states: Floats,
    shifts: Floats,
    phases: Floats,
    last_mass: int | None = None,
    unshifted: Energy | None = None,
) -> Floats:
    """One row for each state, given the pivot's shift and the drive's phase in degrees.

    What these do not tell, such as the time, is NaN. `unshifted` is `model.energy(states)`, if the
    caller has it.
    """
    rows = np.full((len(states), width_of(model)), np.nan)
    energy = unshifted if unshifted and not shifts.any() else model.energy(states, shifts)
    lifted = energy.gravitational - model.resting_energy
    total = energy.kinetic + lifted + energy.elastic
    rows[:, 1:5] = np.stack([energy.kinetic, lifted, energy.elastic, total], axis=1)

    if model.clock_frequency and not model.shake:
        turns = model.clock_frequency * states[:, len(model.coordinates)]
        phases = 360 * (turns - np.rint(turns))
    rows[:, COLUMNS["drive_phase"]] = phases
    count = model.equations.count
    masses = np.append(
        np.arange(min(count, NUMBERED_MASSES)),
        min(count if last_mass is None else last_mass, count - 1),
    )
    motion = model.motion(states, shifts)
    ends = motion[:, masses + 1]
    lengths = np.linalg.norm(places(ends - model.skeleton.hinges(motion)[:, masses]), axis=-1)
    turning = np.degrees([model.angles(states)[:, masses], model.turning(states)[:, masses]])
    values = np.dstack([*turning, in_space(ends, 3) if ends.shape[-1] == 4 else ends, lengths])
    values = values.reshape(len(states), -1)
    numbered = values.shape[1] - len(_PER_MASS)
    rows[:, len(_WHOLE) : len(_WHOLE) + numbered] = values[:, :numbered]
    rows[:, len(QUANTITIES) - len(_PER_MASS) : len(QUANTITIES)] = values[:, numbered:]
    if model.coordinates:
        rows[:, len(QUANTITIES) :] = named_columns(model, states)
    return rows
