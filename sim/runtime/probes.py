"""Two unseen companions of a pendulum, which measure how fast it forgets its start.

The ghost starts a chosen distance away and is left alone. The shadow is pulled back to a tiny
distance after every stride, and the logarithms of its growth are summed (Benettin's method).
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from sim.arrays import Floats, places
from sim.core.keys import METHODS
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate.derivative import LEDGER
from sim.integrate.fixed_stride import FixedStride, Steps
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
    steps: Steps | None = None
    """The ghost and the shadow at the last whole step, if the method has a fixed one."""

    @classmethod
    def beside(cls, model: Model, state: Floats, distance: float) -> "Probes":
        trial = model.turned(state, np.array([1e-6]))[0]
        radius = max(1e6 * separation(model, trial, state).item(), 0.1 * model.skeleton.reach)
        ghost = model.turned(state, np.array([distance / radius]))[0]
        way = np.random.default_rng(0).normal(size=len(state)) * model.equations.free
        offset = _SHADOW_DISTANCE * model.equations.scales * way / np.linalg.norm(way)
        return cls(distance, ghost, state + offset, ghost[None][:0])

    def in_step_with(self, model: Model, steps: Steps) -> "Probes":
        """They must take the very steps that the pendulum does, or those would part them."""
        rows = steps.rows[[0, 0]]
        earlier = Probes.beside(model, rows[0, :-LEDGER], self.distance)
        rows[:, :-LEDGER] = earlier.ghost, earlier.shadow
        return replace(self, steps=replace(steps, rows=rows))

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

    def begin(
        self, model: Model, mount: Mount, first_tick: int, ticks: int
    ) -> Stride | FixedStride:
        if self.steps:
            return FixedStride(model, self.steps, self.steps.seconds_to(first_tick, ticks), mount)
        return Stride(
            model, with_ledger(np.array([self.ghost, self.shadow])), ticks, first_tick, mount=mount
        )

    def lost(self) -> "Probes":
        return replace(self, ghost_path=self.ghost_path[:0], is_lost=True)

    def moved_on(
        self, model: Model, stride: Stride | FixedStride, path: Floats, steps: Steps
    ) -> "Probes":
        """`path` is the pendulum's own over the same ticks, and `steps` are its own too."""
        ghost_path, shadow, own = stride.history[:, 0, :-LEDGER], stride.history[-1, 1], path[-1]
        if reached := stride.reached if isinstance(stride, FixedStride) else None:
            shadow, own = reached.rows[1], steps.rows[0, :-LEDGER]
        offset = model.difference(shadow[:-LEDGER], own)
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
        if reached:
            rows = reached.rows.copy()
            rows[1, :-LEDGER] = own + offset / factor
            moved = replace(moved, steps=replace(reached, rows=rows))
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
    error = tolerance(model, held=False)
    if model.has_fixed_step:  # roughly, for each radian of a swing
        error = max(error, (model.step * model.typical_rate()) ** METHODS[model.method].order)
    return max(math.log(PARTED / error), 0.0)
