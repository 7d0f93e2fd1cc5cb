"""How a pendulum answers a blow at one place, worked out from its equations alone."""

import numpy as np

from sim.arrays import Floats, Vector, across, velocities
from sim.core.model import Model
from sim.core.skeleton import Grip


def response(model: Model, state: Floats, grip: Grip) -> tuple[Floats, Floats]:
    """For a unit impulse at `grip` along each axis: the change of state, and of velocity there."""
    model = model.unstuck
    half, axes = len(state) // 2, model.equations.dimensions
    at_rest = np.concatenate([state[:half], np.zeros(half)])
    changes = np.zeros((axes, len(state)))
    for axis in range(axes):
        forces = np.zeros((model.equations.count + 1, axes))
        unforced = model.equations.accelerations(at_rest, (0, 0), forces[1:])
        # A large trial force keeps the difference clear of a stiff spring's rounding.
        trial = 1e6 * (model.masses.total or 1.0)
        forces[grip.inner, axis] = trial * (1 - grip.fraction)
        forces[grip.outer, axis] = trial * grip.fraction
        forced = model.equations.accelerations(at_rest, (0, 0), forces[1:])
        changes[axis, half:] = (forced - unforced) / trial
    mobility = np.array([velocities(grip.of(model.motion(at_rest + change))) for change in changes])
    return changes, mobility


def apparent_mass(model: Model, state: Floats, grip: Grip) -> float:
    """The mass that a push at `grip` meets in the direction that yields most."""
    _, mobility = response(model, state, grip)
    most, total = float(np.linalg.eigvalsh(np.nan_to_num(mobility))[-1]), model.masses.total or 1.0
    # A point may be unable to move just now, as a piston is at the end of its stroke.
    return 1 / most if most * total > 1e-12 else total


def launched(
    model: Model, state: Floats, grip: Grip, velocity: Vector, sight: Floats | None = None
) -> Floats:
    """`state` after the blow at `grip` that comes nearest to giving it `velocity`.

    The blow is across the unit vector `sight`, and the velocity along that is left to follow.
    """
    changes, mobility = response(model, state, grip)
    wanted = np.array(velocity) - velocities(grip.of(model.motion(state)))
    # A nearly straight chain barely yields along itself; forcing that would spin its links wildly.
    impulse = np.linalg.pinv(across(across(mobility, sight).T, sight).T, rcond=0.02) @ wanted
    result: Floats = state + impulse @ changes
    return result
