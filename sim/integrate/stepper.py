"""What the run loop needs of a numerical method."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numba
import numpy as np
from numba import types

from sim.arrays import Floats
from sim.forcing.hand import HAND_RECORD
from sim.integrate import dop853
from sim.integrate.derivative import System
from sim.native.jit import address_of


@dataclass(frozen=True)
class Stepper:
    attempt: Callable[..., None]
    """(system, hands, tick, time, step, row, trial): write `row` as it is one `step` later to
    `trial`, a `workspace`, followed by the step's error in tolerances."""
    workspace: Callable[[System], Floats]

    @cached_property
    def address(self) -> int:
        kinds = {int: 0, bool: False, float: 0.0, Floats: np.zeros(0)}
        system = numba.typeof(System._make(kinds[kind] for kind in System.__annotations__.values()))
        hands, number = numba.typeof(np.zeros(0, HAND_RECORD)), types.float64
        row = types.CPointer(number)
        signature = types.void(system, hands, types.int64, number, number, row, row)
        return address_of(self.attempt, signature)


DOP853 = Stepper(dop853.attempt, dop853.workspace)
