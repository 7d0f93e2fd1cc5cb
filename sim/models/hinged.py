"""The common ground of models whose coordinates are all angles."""

import numpy as np

from sim.arrays import Floats, wrapped
from sim.core.model import Model


class HingedModel(Model):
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

    def at_rest(self) -> Floats:
        return np.zeros(2 * self.links)

    def turned(self, state: Floats, angles: Floats) -> Floats:
        states = np.tile(state, (len(angles), 1))
        states[:, : self.links] = wrapped(state[: self.links] + angles[:, None])
        return states

    def scales(self) -> Floats:
        return np.repeat([1.0, self.typical_rate()], self.links)


def snapped(angles: Floats, snap: float) -> Floats:
    return wrapped(np.rint(angles / snap) * snap) if snap else angles
