"""Two unseen companions of a pendulum, which measure how fast it forgets its start.

The ghost starts a chosen distance away and is left alone. The shadow is pulled back to a tiny
distance after every stride, and the logarithms of its growth are summed (Benettin's method).
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from sim.arrays import Floats, places
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate.stride import Stride, tolerance, with_ledger
from sim.tick import TICK

LONGEST_STRIDE = 150
"""Ticks. The shadow must be pulled back before it strays far."""
PARTED = 0.1
"""A share of the pendulum's length. Two motions this far apart are visibly different."""
_SHADOW_DISTANCE = 1e-7


@dataclass(frozen=True, eq=False)
class Probes:
    distance: float
    """Metres between the tips of the ghost and the pendulum as they start."""
    ghost: Floats
    shadow: Floats
    ghost_path: Floats
    """After each tick of the last stride."""
    seconds: float = 0.0
    growth: float = 0.0
    """The logarithm of the factor by which a tiny error has grown."""
    parted_after: float | None = None
    """When the ghost first PARTED from the pendulum."""
    trusted_for: float | None = None
    """When the integrator's own error had grown that large."""
    is_lost: bool = False
    """Whether either has met a singularity, which the pendulum itself may miss."""

    @classmethod
    def beside(cls, model: Model, state: Floats, distance: float) -> "Probes":
        trial = model.turned(state, np.array([1e-6]))[0]
        radius = max(1e6 * separation(model, trial, state).item(), 0.1 * model.skeleton.reach)
        ghost = model.turned(state, np.array([distance / radius]))[0]
        way = np.random.default_rng(0).normal(size=len(state)) * model.equations.free
        offset = _SHADOW_DISTANCE * model.equations.scales * way / np.linalg.norm(way)
        return cls(distance, ghost, state + offset, ghost[None][:0])

    @property
    def exponent(self) -> float:
        """The largest Lyapunov exponent so far, in 1/s."""
        return self.growth / self.seconds if self.seconds else math.nan

    def is_chaotic(self, model: Model) -> bool:
        """Regular motion parts from its neighbours too, but only in proportion to the time."""
        return self.growth > math.log(1 + model.typical_rate() * self.seconds) + 4

    def horizon(self, model: Model) -> float:
        """Seconds for which the computed motion is the true one: measured, or else extrapolated."""
        if self.trusted_for is not None:
            return self.trusted_for
        return _growth_that_spoils(model) / self.exponent if self.is_chaotic(model) else math.inf

    def begin(self, model: Model, mount: Mount, first_tick: int, ticks: int) -> Stride:
        return Stride(
            model, with_ledger(np.array([self.ghost, self.shadow])), ticks, first_tick, mount=mount
        )

    def lost(self) -> "Probes":
        return replace(self, ghost_path=self.ghost_path[:0], is_lost=True)

    def moved_on(self, model: Model, stride: Stride, path: Floats) -> "Probes":
        """`path` is the pendulum's own over the same ticks."""
        ghost_path, shadow = stride.history[:, 0, : path.shape[1]], stride.history[-1, 1]
        offset = model.difference(shadow[: path.shape[1]], path[-1])
        factor = (
            max(float(np.linalg.norm(offset / model.equations.scales)), 1e-300) / _SHADOW_DISTANCE
        )
        moved = replace(
            self,
            ghost=ghost_path[-1].copy(),
            shadow=path[-1] + offset / factor,
            ghost_path=ghost_path,
            seconds=self.seconds + len(path) * TICK,
            growth=self.growth + math.log(factor),
        )
        if self.parted_after is None:
            far = separation(model, path, ghost_path) > PARTED * model.skeleton.reach
            if far.any():
                moved = replace(moved, parted_after=self.seconds + (int(far.argmax()) + 1) * TICK)
        if self.trusted_for is None and moved.growth > _growth_that_spoils(model):
            moved = replace(moved, trusted_for=moved.seconds)
        return moved


def separation(model: Model, states: Floats, others: Floats) -> Floats:
    """Metres between the tips."""
    gaps = (model.equations.motion(states) - model.equations.motion(others))[..., -1, :]
    distances: Floats = np.linalg.norm(places(gaps), axis=-1)
    return distances


def _growth_that_spoils(model: Model) -> float:
    return math.log(PARTED / tolerance(model, held=False))
