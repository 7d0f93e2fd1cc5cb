"""A crowd at one moment: what is integrated, and what is drawn."""

from typing import NamedTuple

import numpy as np
from numba import types

from sim.arrays import Floats, aligned_zeros
from sim.core.cloud import Singles
from sim.core.equations import LANES, Equations
from sim.integrate.blocks import as_lanes
from sim.native.jit import inlined, kernel
from sim.native.lanes import Lanes, lanes_reader, to_single
from sim.native.pointers import Pointer, call, pointer_to
from sim.native.recycling import recycled_empty

_as_singles = lanes_reader(Lanes(types.float32, LANES))


class CrowdState(NamedTuple):
    blocks: Floats
    """As in `blocks.py`, with one last variable: the step that the member will try next."""
    tips: Singles
    """The last mass's place and then its velocity, from the pivot, shaped (number, member).
    They are only drawn, so single precision is enough."""

    @classmethod
    def of(cls, equations: Equations, start: Floats) -> "CrowdState":
        numbers, count = 2 * equations.dimensions, equations.count
        state = cls(start, recycled_empty((numbers, len(start) * LANES), np.float32))
        motion = room_for_motion(equations)
        _locate_all(equations.crowd_addresses[1], count, equations.constants, state, motion)
        return state

    def empty_like(self) -> "CrowdState":
        return CrowdState(*(recycled_empty(part.shape, part.dtype) for part in self))

    def without_tips(self) -> "CrowdState":
        return CrowdState(self.blocks, np.empty((0, 0), np.float32))


def room_for_motion(equations: Equations) -> Floats:
    """For what `locate` writes for a block."""
    return aligned_zeros((2 * equations.dimensions * equations.count, LANES), np.float64)


@inlined
def locate_tips(
    locate: int, masses: int, constants: Floats, state: CrowdState, block: int, motion: Pointer
) -> None:
    """Fill in one block's tips."""
    call(locate, (masses, pointer_to(constants), as_lanes(state.blocks[block]), motion))
    for number in range(len(state.tips)):
        _as_singles(state.tips[number])[block] = to_single(motion[(number + 1) * masses - 1])


@kernel
def _locate_all(
    locate: int, masses: int, constants: Floats, state: CrowdState, motion: Floats
) -> None:
    for block in range(len(state.blocks)):
        locate_tips(locate, masses, constants, state, block, as_lanes(motion))
