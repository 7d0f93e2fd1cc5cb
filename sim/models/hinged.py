"""The common ground of models whose coordinates are all angles."""

import numpy as np

from sim.arrays import Floats, wrapped
from sim.core.linkage import LinkedModel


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

    def scales(self) -> Floats:
        return np.repeat([1.0, self.typical_rate()], self.links)
