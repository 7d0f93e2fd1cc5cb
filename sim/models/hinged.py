"""The common ground of models whose coordinates are all angles."""

from functools import cached_property
from typing import Self

import numpy as np

from sim.arrays import Floats, wrapped
from sim.core.linkage import LinkedModel
from sim.core.parameter import Parameter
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
JOINT_KEYS = (DRY_FRICTION,)


@inlined
def stopping(slip: float, rate: float) -> float:
    """The acceleration that dry friction gives a joint turning at `slip`, if it is strong enough.

    The last of the slip dies away at `rate`, so the torque has no jump for the integrator to find.
    """
    return -rate * ((slip + 1e-30) - 1e-30)  # rounded, since subnormal numbers are slow


class HingedModel(LinkedModel):
    """State: the angle θ of each link, then each θ̇."""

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

    @cached_property
    def unstuck(self) -> Self:
        return self.changed(dry_friction=0) if self.number("dry_friction") else self

    def scales(self) -> Floats:
        return np.repeat([1.0, self.typical_rate()], self.links)
