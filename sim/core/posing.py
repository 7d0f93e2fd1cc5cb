"""Drags a place on any mechanism towards a target, knowing only where its points are."""

import numpy as np

from sim.arrays import Floats, across, at_most, places, velocities
from sim.core.equations import Equations
from sim.core.skeleton import Grip

_STEPS = 40
_LONGEST_STEP = 0.3
"""In radians, or other typical sizes of the coordinates."""


def reaching(
    equations: Equations,
    state: Floats,
    grip: Grip,
    target: Floats,
    span: float,
    sight: Floats | None = None,
) -> Floats:
    """At rest, as near to `target` as small steps lead: Levenberg–Marquardt on the gap.

    A gap along the unit vector `sight` does not count.
    """
    half = len(state) // 2
    scales, best = (equations.scales * equations.free)[:half], state[:half].copy()

    def gap_and_slopes(coordinates: Floats) -> tuple[Floats, Floats]:
        """A point's velocities at unit rates are the columns of its Jacobian."""
        motion = equations.motion(np.hstack([np.tile(coordinates, (half, 1)), np.diag(scales)]))
        held = np.array([grip.of(each) for each in motion]) / span
        return across(target / span - places(held[0]), sight), across(velocities(held), sight)

    (gap, slopes), caution = gap_and_slopes(best), 1e-2
    for _ in range(_STEPS):
        pull = np.linalg.solve(slopes.T @ slopes + caution * np.eye(len(gap)), gap)
        trial = best + scales * at_most(slopes @ pull, _LONGEST_STEP)
        new_gap, new_slopes = gap_and_slopes(trial)
        if new_gap @ new_gap < gap @ gap and np.isfinite(new_slopes).all():
            best, gap, slopes, caution = trial, new_gap, new_slopes, max(caution / 4, 1e-9)
        else:
            caution *= 8
    return equations.stilled(np.append(best, state[half:]))
