"""Keeps a pendulum upright by choosing, once a beat, where its pivot should glide to.

One beat of the real integrator is linearised about the upright, x' = Ax + Bu. The state x is each
link's lean and rate, and the pivot's place, velocity and acceleration; u is the glide's goal. The
linear-quadratic regulator u = −Kx then minimises Σ xᵀQx + Ru².
"""

import functools
import math

import numpy as np

from app.game.finger import BEAT, BEAT_TICKS
from app.game.steering import GLIDE_TICKS
from sim.arrays import Floats, wrapped
from sim.core.model import Model
from sim.forcing.mount import STILL
from sim.integrate.stride import Stride, with_ledger

_CATCH = 0.45
"""The lean, in radians, within which a pole that is being swung up is handed to the regulator."""
_DOUBLINGS = 16
_LEAD = 1.0
"""The most by which the pivot leads the weight, in lengths of the pendulum."""


def leans(state: Floats) -> Floats:
    """Each link's angle from straight up."""
    return wrapped(state[: len(state) // 2] - math.pi)


def balancing(model: Model, state: Floats, pivot: Floats) -> float:
    """`pivot` is its place, velocity and acceleration along the rail. Returns the goal."""
    x = np.concatenate([leans(state), state[len(state) // 2 :], pivot])
    return float(-_gains(model) @ x)


def swinging_up(model: Model, state: Floats, pivot: Floats) -> float:
    """For one link. Near the top it balances.

    A pivot that stands on the side towards which the weight is moving feeds the swing, and one on
    the other side drains it. So it leads the weight by as much as energy is lacking.
    """
    angle, own = float(state[0]), model.swing_rate() or model.typical_rate()
    length = model.gravity / own**2
    speed = (state[1] + pivot[1] * math.cos(angle) / length) / own  # across the pole, in the room
    lack = 1 + math.cos(angle) - speed**2 / 2
    if abs(leans(state)[0]) < _CATCH and lack > -0.3:
        return balancing(model, state, pivot)
    lead = speed * math.cos(angle) + 0.5 * (lack > 1.95)  # from rest, any move will start it
    return _LEAD * length * math.tanh(2 * lack) * math.tanh(lead)


@functools.lru_cache(maxsize=32)
def _gains(model: Model) -> Floats:
    links, rate, length = len(model.start()) // 2, model.typical_rate(), model.span
    sizes = np.array([*[1] * links, *[rate] * links, length, length * rate, length * rate**2])
    nudges = 1e-5 * np.diag([*sizes, length])
    slopes = np.column_stack(
        [(_after_a_beat(model, x) - _after_a_beat(model, -x)) / (2 * x.sum()) for x in nudges]
    )
    a, b = slopes[:, :-1], slopes[:, -1:]
    q = np.diag(np.array([*[2.0] * links, *[0.0] * links, 1.0, 0.3, 0.25]) / sizes**2)
    r = np.array([[1e-3 / length**2]])
    p = riccati(a, b, q, r)
    gains: Floats = np.linalg.solve(r + b.T @ p @ b, b.T @ p @ a)[0]
    return gains


def riccati(a: Floats, b: Floats, q: Floats, r: Floats) -> Floats:
    """P, for which xᵀPx is the least cost from x. Each pass doubles the beats that are counted.

    SciPy's solver wakes threads that take several frames to do the same.
    """
    p, g = q, b @ np.linalg.solve(r, b.T)
    for _ in range(_DOUBLINGS):
        w = np.linalg.inv(np.eye(len(a)) + g @ p)
        a, g, p = a @ w @ a, g + a @ w @ g @ a.T, p + a.T @ p @ w @ a
    return p


def _after_a_beat(model: Model, x: Floats) -> Floats:
    """`x` is the regulator's state, followed by the goal."""
    state, half = x[:-4].copy(), (len(x) - 4) // 2
    state[:half] += math.pi
    along = np.array([1.0, 0.0])
    mount = STILL.gliding(np.outer(x[-4:-1], along), x[-1] * along, 0, GLIDE_TICKS)
    stride = Stride(model.unstuck, with_ledger(state[None]), BEAT_TICKS, mount=mount)
    while not stride.work():
        pass
    state = stride.history[-1, 0, : len(state)]
    return np.concatenate([leans(state), state[half:], mount.at(0, BEAT)[::2]])
