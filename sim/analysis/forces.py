"""The forces on each mass, found from its acceleration by Newton's second law."""

from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats, in_space, places, velocities
from sim.core.model import Model
from sim.forcing.hand import records_of
from sim.integrate.derivative import evaluated
from sim.runtime.pendulum import Pendulum


@dataclass(frozen=True, eq=False)
class Forces:
    """Each is shaped (mass, axis), in metres or newtons."""

    centres: Floats
    """Where each weight acts: at the mass, or at a body's centre of mass."""
    weights: Floats
    supports: Floats
    """The pull of the link above: its tension, and for a rigid rod its sideways force too."""


def has_known_masses(model: Model) -> bool:
    """The points of a whole Lagrangian only show it, so Newton's law says nothing about them."""
    return "lagrangian" not in model.given and model.masses.total > 0


def forces_on(pendulum: Pendulum, tick: int) -> Forces:
    model, state = pendulum.model, pendulum.states[pendulum.leader]
    hands, axes = records_of(list(pendulum.hands.values()), model), model.equations.dimensions
    flow, felt, outside = evaluated(model, state, pendulum.mount, hands, tick)
    instant = 1e-5 / (np.abs(flow / model.equations.scales).max() + 1e-9)
    points = model.equations.motion(state + np.outer([-1, 0, 1], instant * flow))[:, 1:]
    masses, (before, now, after) = model.centres_of_mass(points)
    accelerations = velocities(after - before) / (2 * instant)

    masses = masses[:, None]
    weights = masses * in_space(np.array([0, -model.fall]), axes)
    moving = masses * (accelerations + model.damping * velocities(now))
    supports = model.supports(state, moving - masses * in_space(felt, axes) - outside)
    pivot = in_space(model.pivot + pendulum.mount.at(tick)[:2], axes)
    return Forces(pivot + places(now), weights, supports)
