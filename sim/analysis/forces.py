"""The forces on each mass, found from its acceleration by Newton's second law."""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats, as_point
from sim.forcing.hand import forces_of
from sim.runtime.pendulum import Pendulum


@dataclass(frozen=True, eq=False)
class Forces:
    """Each is shaped (mass, 2), in metres or newtons."""

    centres: Floats
    """Where each weight acts: at the mass, or at the middle of a uniform rod."""
    weights: Floats
    supports: Floats
    """The pull of the link above: its tension, and for a rigid rod its sideways force too."""


def forces_on(pendulum: Pendulum, tick: int) -> Forces:
    model, state = pendulum.model, pendulum.states[pendulum.leader]
    rates, gravitational_masses = (
        state[len(state) // 2 :],
        model.linkage.gravitational_masses[:, None],
    )
    pivot = pendulum.mount.at(tick)
    held = forces_of(list(pendulum.hands.values()), model, state, pivot[:4], tick)
    felt = np.array([0, -model.fall]) - pivot[4:] - model.damping * pivot[2:4]
    turning = model.equations.accelerations(state, as_point(felt), held)
    flow = np.concatenate([rates, turning - model.damping * rates])
    instant = 1e-5 / (np.abs(flow / model.equations.scales).max() + 1e-9)
    before, now, after = model.equations.motion(state + np.outer([-1, 0, 1], instant * flow))[:, 1:]
    accelerations = (after - before)[:, 2:] / (2 * instant)

    share = gravitational_masses.sum() / model.linkage.total_mass
    weights = gravitational_masses / share * np.array([0, -model.fall])
    needed = (
        gravitational_masses * (accelerations + model.damping * now[:, 2:])
        - gravitational_masses / share * felt
        - held
    )
    supports = model.linkage.carried(needed - model.sideways_forces(state))
    return Forces(model.pivot + pivot[:2] + share * now[:, :2], weights, supports)
