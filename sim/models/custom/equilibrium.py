"""Where a mechanism would come to rest, found from its equations alone."""

import numpy as np

from sim.arrays import Floats
from sim.core.equations import Equations

_STEPS = 120
_LONGEST_STEP = 0.3
"""In radians, or other typical sizes of the coordinates."""
_NUDGE = 1e-6


def settled(
    equations: Equations,
    start: Floats,
    gravity: float,
    rate: float,
    lapses: list[float],
    caution: float,
) -> Floats | None:
    """The stable rest that `start` would creep down to, or None if there is none nearby.

    Implicit Euler steps on q̇ = q̈(q at rest) grow longer and so turn into Newton's method.
    `rate` is a typical angular frequency. The accelerations are averaged over `lapses` of time.
    `caution` is one over the first step's length: 1, or less for a start that is nearly at rest.
    """
    count, state = int(equations.free.sum()) // 2, equations.stilled(start)
    scales, no_forces = equations.scales[:count], np.zeros((equations.count, equations.dimensions))

    def pull(change: Floats) -> Floats:
        moved, total = state.copy(), np.zeros(count)
        moved[:count] += change * scales
        for lapse in lapses:
            moved[count] = state[count] + lapse
            total += equations.accelerations(moved, (0, -gravity), no_forces)[:count]
        return total / (len(lapses) * scales * rate**2)

    for _ in range(_STEPS):
        here = pull(np.zeros(count))
        with np.errstate(all="ignore"):
            slopes = [(pull(-way) - pull(way)) / (2 * _NUDGE) for way in _NUDGE * np.eye(count)]
        if not np.isfinite([here, *slopes]).all():
            return None
        stiffness = np.array(slopes).T
        squares, shapes = np.linalg.eig(stiffness)
        falling = max(-float(squares.real.min()), 0.0)
        step = np.linalg.lstsq(stiffness + (caution + 2 * falling) * np.eye(count), here)[0]
        if np.abs(step).max() < 1e-10:
            if falling <= 1e-7 * max(np.abs(squares).max(), 1):
                state[:count] += scales * step
                return state
            step = 0.01 * shapes[:, squares.real.argmin()].real  # tip it off the summit
        state[:count] += scales * step * min(1, _LONGEST_STEP / max(np.abs(step).max(), 1e-300))
        # Along a free coordinate only caution keeps a step short, and leaves room for the others.
        is_long = np.abs(step).max() > _LONGEST_STEP
        caution = min(2 * caution, 1.0) if is_long else max(caution / 3, 1e-4)
    return None
