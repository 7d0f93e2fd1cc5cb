"""A motor at the pivot, which turns the first link with steady + amplitude·sin(phase)."""

import math
from typing import NamedTuple

import numpy as np

from sim.arrays import Floats
from sim.core.model import Model
from sim.forcing.cycle import Cycle, phase_at
from sim.native.jit import inlined
from sim.native.pointers import Pointer
from sim.native.trig import sincos
from sim.tick import TICK

_STEADY, _AMPLITUDE = 3, 4
"""A record begins with the cycle."""


class Torque(NamedTuple):
    cycle: Cycle = Cycle()
    steady: float = 0.0
    amplitude: float = 0.0

    @classmethod
    def of(cls, model: Model, tick: int) -> "Torque":
        """With the clock at zero on `tick`."""
        if not model.has_torque:
            return cls()
        frequency, phase, steady, amplitude = (
            model.number(f"torque.{key}") for key in ("frequency", "phase", "steady", "amplitude")
        )
        return cls(Cycle(frequency, phase / 360, tick), steady, amplitude)

    @property
    def peak(self) -> float:
        return abs(self.steady) + abs(self.amplitude)

    @property
    def record(self) -> Floats:
        """Empty if there is no torque."""
        return np.array([*self.cycle, self.steady, self.amplitude] if self.peak else (), float)

    def retuned(self, model: Model, tick: int) -> "Torque":
        """That of `model`, with no jump in the phase."""
        new = Torque.of(model, tick)
        if not (self.peak and new.peak):
            return new
        frequency = new.cycle.frequency
        is_same = frequency == self.cycle.frequency
        return new._replace(cycle=self.cycle if is_same else self.cycle.retuned(frequency, tick))

    def at(self, tick: float) -> float:
        frequency, turns, origin = self.cycle
        phase = math.tau * (turns + frequency * (tick - origin) * TICK)
        return self.steady + self.amplitude * math.sin(phase)


@inlined
def torque_at(record: Pointer, tick: float, time: float) -> float:
    """`time` seconds after `tick`. `time` may be lanes."""
    return record[_STEADY] + record[_AMPLITUDE] * sincos(phase_at(record, tick, time))[0]
