"""The run loop for a textbook method, whose steps are all equal and take no notice of ticks.

A time between two steps is reached by a side branch: one shorter step of the same method from the
earlier of them. So the motion is continuous, and the times that are asked for never change it.
"""

import math
from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats, Ints
from sim.core import keys
from sim.core.model import Model
from sim.forcing.hand import NO_HANDS, HandRecords
from sim.forcing.mount import Mount
from sim.integrate import explicit, implicit
from sim.integrate.derivative import System
from sim.integrate.stepper import Stepper
from sim.integrate.systems import system_for_one
from sim.native.jit import kernel
from sim.native.pointers import call, pointer_to
from sim.native.trig import wrap
from sim.tick import TICKS_PER_SECOND

STEPPERS = {
    "euler": Stepper(explicit.euler, explicit.workspace),
    "backward-euler": Stepper(implicit.backward_euler, implicit.workspace),
    "semi-implicit-euler": Stepper(explicit.semi_implicit_euler, explicit.workspace),
    "implicit-midpoint": Stepper(implicit.implicit_midpoint, implicit.workspace),
    "rk4": Stepper(explicit.rk4, explicit.workspace),
}

_SLICE = 12_000
"""Explicit steps times (coordinates + overhead) in one call to the integrator."""
_LARGEST = 1e100
"""A greater number counts as an overflow, so that squares and energies never are one."""
_ROUNDING = 1e-15
"""A time that is relatively this near to a step's is that step's."""


@dataclass(frozen=True, eq=False)
class Steps:
    """Where a method has got to. Its array is never written to."""

    rows: Floats
    """States with their ledgers, after `count` steps. One that has blown up is all NaN."""
    origin: int
    """The tick at which the first step began."""
    count: int = 0

    def seconds_to(self, first_tick: int, ticks: int) -> Floats:
        """From the origin to the end of each of these ticks."""
        return (first_tick - self.origin + 1 + np.arange(ticks)) / TICKS_PER_SECOND


class FixedStride:
    def __init__(self, model: Model, steps: Steps, seconds: Floats, mount: Mount) -> None:
        """`seconds` are rising times from the origin of `steps`, with none before its last."""
        self.history = np.empty((len(seconds), *steps.rows.shape))
        """Each row at each time, once `work` has returned True."""
        self._counts = (seconds / model.step * (1 + _ROUNDING)).astype(np.int64)
        rests = seconds - self._counts * model.step
        self._rests = np.where(rests > _ROUNDING * seconds, rests, 0.0)
        self.reached = Steps(steps.rows.copy(), steps.origin, int(self._counts[-1]))
        """The last whole step, once `work` has returned True."""
        self._progress = np.array([[steps.count, 0]] * len(steps.rows))
        """For each row, the steps taken and the times done."""
        self._step = model.step
        self._system = system_for_one(model, 1.0, mount, steps.origin)
        stepper, half = STEPPERS[model.method], len(model.equations.scales) // 2
        self._stepper, self._space = stepper.address, stepper.workspace(self._system)
        cost = (half + 1) * (1 + half // 30) if keys.METHODS[model.method].is_implicit else 1
        self._budget = max(1, _SLICE // (cost * (model.equations.effort + 4)))

    def work(self) -> bool:
        """Do one slice, and say whether the stride is finished."""
        return _advance(
            self._stepper,
            self._system,
            NO_HANDS,
            self.reached.origin,
            self._step,
            self._counts,
            self._rests,
            self.reached.rows,
            self._progress,
            self.history,
            self._space,
            self._budget,
        )


@kernel
def _advance(
    stepper: int,
    system: System,
    hands: HandRecords,
    origin: int,
    step: float,
    counts: Ints,
    rests: Floats,
    rows: Floats,
    progress: Ints,
    history: Floats,
    space: Floats,
    budget: int,
) -> bool:
    """Each time in `history` is its count of whole steps, and then its rest in seconds."""
    width, trial = rows.shape[1], pointer_to(space)
    for index in range(len(rows)):
        row = pointer_to(rows[index])
        while progress[index, 1] < len(history):
            if budget <= 0:
                return False
            budget -= 1

            taken, done = progress[index, 0], progress[index, 1]
            is_alive = not math.isnan(row[0])
            is_whole = is_alive and taken < counts[done]
            span = step if is_whole else rests[done]
            has_moved = is_alive and span > 0
            if has_moved:
                call(stepper, (system, hands, origin, taken * step, span, row, trial))
                has_moved = trial[width] == 0
                if not has_moved:  # a search that fails has taken a slice's worth of time
                    budget = 0
                for i in range(width):
                    has_moved &= abs(trial[i]) < _LARGEST
                for i in range(system.angle_count):
                    trial[i] = wrap(trial[i])
            if is_whole:
                for i in range(width):
                    row[i] = trial[i] if has_moved else math.nan
                progress[index, 0] += 1
            else:
                for i in range(width):
                    history[done, index, i] = trial[i] if has_moved else row[i]
                progress[index, 1] += 1
    return True
