"""The phase of something periodic, as a closed form of the tick."""

import math
from typing import NamedTuple

import numpy as np

from sim.arrays import Floats
from sim.native.jit import inlined
from sim.native.pointers import Pointer
from sim.tick import TICK, TICKS_PER_SECOND


class Cycle(NamedTuple):
    frequency: float = 0.0
    turns: float = 0.0
    """The phase at the tick `origin`."""
    origin: int = 0

    def phases(self, first_tick: int, ticks: int) -> Floats:
        """At consecutive ticks, in degrees within ±180."""
        whole, part = np.divmod(first_tick - self.origin + np.arange(ticks), TICKS_PER_SECOND)
        turns = self.turns + self.frequency * whole % 1 + self.frequency * part * TICK
        degrees: Floats = 360 * (turns - np.rint(turns))
        return degrees

    def retuned(self, frequency: float, tick: int) -> "Cycle":
        """With no jump in the phase."""
        return Cycle(frequency, self.phases(tick, 1).item() / 360, tick)


@inlined
def phase_at(cycle: Pointer, tick: float, time: float) -> float:
    """In radians, `time` seconds after `tick`. `time` may be lanes."""
    # Whole seconds are taken out first, so that the phase is as sharp after months as at the start.
    frequency, ticks = cycle[0], tick - cycle[2]
    whole = np.floor(ticks / TICKS_PER_SECOND)
    turns = cycle[1] + (frequency * whole - np.floor(frequency * whole))
    rate = math.tau * frequency
    phase: float = math.tau * turns + rate * ((ticks - whole * TICKS_PER_SECOND) * TICK + time)
    return phase
