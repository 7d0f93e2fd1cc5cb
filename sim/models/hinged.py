"""The common ground of models whose coordinates are all angles."""

from functools import cached_property
from typing import Self

import numpy as np

from sim.arrays import Floats, wrapped
from sim.core import keys
from sim.core.linkage import LinkedModel
from sim.core.parameter import Fault, Parameter
from sim.native.jit import inlined

DRY_FRICTION = Parameter(
    "dry_friction",
    "The torque with which each joint, the pivot's too, resists turning at any speed",
    "N·m",
    0,
    1e6,
    0,
    usual=(1e-4, 10),
)
JOINT_KEYS = (DRY_FRICTION, *keys.TORQUE)
MOST_TORQUE = 1e6
"""Over the first link's own moment of inertia about the pivot, in 1/s²."""


@inlined
def stopping(slip: float, rate: float) -> float:
    """The acceleration that dry friction gives a joint turning at `slip`, if it is strong enough.

    The last of the slip dies away at `rate`, so the torque has no jump for the integrator to find.
    """
    return -rate * ((slip + 1e-30) - 1e-30)  # rounded, since subnormal numbers are slow


class HingedModel(LinkedModel):
    """State: the angle θ of each link, then each θ̇."""

    tables = (*LinkedModel.tables, "torque")

    def start(self) -> Floats:
        angles = wrapped(np.radians(self.per_link("angle")))
        return np.concatenate([angles, np.radians(self.per_link("angular_velocity"))])

    def described(self, state: Floats) -> dict[str, Floats]:
        angles, rates = np.degrees(state).reshape(2, -1)
        return {"angle": angles, "angular_velocity": rates}

    def turning(self, states: Floats) -> Floats:
        rates = states[..., self.links :]
        return np.broadcast_to(rates, (*states.shape[:-1], self.equations.count))

    @property
    def stopping_rate(self) -> float:
        """In 1/s. Dry friction then takes the right energy from a swing to 1 part in 10,000."""
        return 100 * self.typical_rate()

    @property
    def dissipates(self) -> bool:
        return super().dissipates or self.number("dry_friction") > 0

    def conflicts(self) -> list[Fault]:
        faults, linkage = super().conflicts(), self.linkage
        own = slice(1 + len(linkage.lengths) - self.links)  # a rod's points are all on one link
        inertia = linkage.turning_masses[own] @ np.cumsum(linkage.lengths[own]) ** 2
        fix = f"too strong for a link this light; keep it within ±{MOST_TORQUE * inertia:.3g} N·m"
        return faults + [
            Fault(key, fix)
            for key in ("torque.amplitude", "torque.steady")
            if abs(self.number(key)) > MOST_TORQUE * inertia
        ]

    @cached_property
    def unstuck(self) -> Self:
        return self.changed(dry_friction=0) if self.number("dry_friction") else self

    def scales(self) -> Floats:
        return np.repeat([1.0, self.typical_rate()], self.links)
