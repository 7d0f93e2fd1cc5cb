"""The two compiled functions that state a model's physics, and calls to them from Python.

A state is the model's coordinates followed by their rates. `count` is its number of masses, and
`scratch` has room for SCRATCH_PER_MASS numbers a mass.

    accelerate(count, constants, gravity, state, pushed, forces, out, scratch)

writes the second derivative of each coordinate, without damping. `gravity` is (x, y) as felt
from the pivot, which is all that a model sees of a drive. If `pushed`, `forces` holds an
outside force for each mass. A model that is not conservative adds the power of its own friction
to the number that follows the last derivative, and that of its own drive to the next.

    locate(count, constants, state, motion)

writes every mass's x, then every y, vx and vy, relative to the pivot. In three dimensions, z
follows y and vz follows vy, and a force has three numbers too.

Neither may branch on the state: each is compiled for one state, and again for a block of states
in SIMD lanes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numba import types

from sim.arrays import Floats
from sim.native.jit import address_of, kernel
from sim.native.lanes import Lanes
from sim.native.pointers import call, pointer_to

SCRATCH_PER_MASS = 8
LANES = 32
"""States in one block. Several registers' worth, so that the processor has independent work."""
BLOCK = Lanes(types.float64, LANES)

_INT, _FLOAT = types.intp, types.float64
_FLOATS = types.CPointer(_FLOAT)


@dataclass(frozen=True, eq=False)
class Masses:
    """One entry for each point. For a point mass, both are its mass."""

    gravitational: Floats
    """Gravitational energy is g·Σ gravitational·y."""
    inertial: Floats
    """Kinetic energy is ½·Σ inertial·v²."""
    total: float

    @classmethod
    def at_points(cls, masses: Floats) -> "Masses":
        return cls(masses, masses, float(masses.sum()))


@runtime_checkable
class Generated(Protocol):
    """One of the two functions, made by something other than Numba."""

    def address_for(self, lanes: Lanes | None) -> int: ...


@dataclass(frozen=True, eq=False)
class Equations:
    accelerate: Callable[..., None] | Generated
    locate: Callable[..., None] | Generated
    count: int
    constants: Floats
    scales: Floats
    """A typical size for each number in a state, against which errors are judged."""
    angle_count: int
    """How many of the leading coordinates are angles, to be kept wrapped."""
    dimensions: int = 2
    includes_damping: bool = False
    """True if `accelerate` applies the damping itself."""
    has_clock: bool = False
    """True if the last coordinate is the time, whose rate is always 1."""
    extra_links: int = 0
    """If `accelerate` does more work than for a chain of `count` links, how many links' worth."""
    has_corners: bool = False
    """True if a force is not smooth, as where a contact begins."""
    accelerate_one: Callable[..., None] | None = None
    """A faster `accelerate` for one state, which may use the lanes for itself."""
    favours_speed: bool = False
    """True if a step costs so much that one pendulum is integrated to a looser tolerance."""

    @property
    def effort(self) -> int:
        return self.count + self.extra_links

    def stilled(self, state: Floats) -> Floats:
        """The same place, with nothing moving but the clock."""
        half = len(state) // 2
        return np.append(state[:half], 1 - self.free[half:])

    @cached_property
    def free(self) -> Floats:
        """1 for each number in a state that may be nudged, and 0 for the clock's."""
        free = np.ones((2, len(self.scales) // 2))
        free[:, -1] = not self.has_clock
        return free.ravel()

    @cached_property
    def addresses(self) -> tuple[int, int]:
        """Of `accelerate` and `locate`, compiled for one state."""
        return self._compiled_for(_FLOAT)

    @cached_property
    def block_addresses(self) -> tuple[int, int]:
        return self._compiled_for(BLOCK)

    @cached_property
    def crowd_addresses(self) -> tuple[int, int]:
        """For a block, with sines only as good as a crowd needs."""
        return self._compiled_for(Lanes(types.float64, LANES, rough=True))

    def _compiled_for(self, number: Any) -> tuple[int, int]:
        own = types.CPointer(number)
        accelerate = types.void(_INT, _FLOATS, own, own, _INT, own, own, own)
        locate = types.void(_INT, _FLOATS, own, own)

        def address(function: Callable[..., None] | Generated, signature: Any) -> int:
            if isinstance(function, Generated):
                return function.address_for(number if isinstance(number, Lanes) else None)
            return address_of(function, signature)

        faster = None if isinstance(number, Lanes) else self.accelerate_one
        return address(faster or self.accelerate, accelerate), address(self.locate, locate)

    def motion(self, states: Floats) -> Floats:
        """Each point's place and velocity from the pivot, which is first: (…, point, 4 or 6)."""
        return tabulated(self.addresses[1], self.constants, states, self.count, 2 * self.dimensions)

    def accelerations(self, state: Floats, gravity: tuple[float, float], forces: Floats) -> Floats:
        """The coordinates' second derivatives, with `forces` shaped (mass, axis)."""
        out = np.zeros(len(state) // 2 + 2)
        _accelerate_one(
            self.addresses[0],
            self.count,
            self.constants,
            np.array(gravity, np.float64),
            np.array(state, np.float64),
            int(forces.any()),
            np.array(forces, np.float64, order="C"),
            out,
            np.empty(SCRATCH_PER_MASS * self.count),
        )
        return out[:-2]


def tabulated(locate: int, constants: Floats, states: Floats, count: int, parts: int) -> Floats:
    """What a function such as `locate` writes for each state, after a row of zeros."""
    flat = np.array(states, np.float64, order="C").reshape(-1, states.shape[-1])
    table = np.zeros((len(flat), count + 1, parts))
    _locate_all(locate, constants, flat, np.empty((parts, count)), table)
    return table.reshape(*states.shape[:-1], *table.shape[1:])


@kernel
def _locate_all(
    locate: int, constants: Floats, states: Floats, one: Floats, motion: Floats
) -> None:
    count = one.shape[1]
    for row in range(len(states)):
        call(locate, (count, pointer_to(constants), pointer_to(states[row]), pointer_to(one)))
        for mass in range(count):
            for part in range(len(one)):
                motion[row, mass + 1, part] = one[part, mass]


@kernel
def _accelerate_one(
    accelerate: int,
    count: int,
    constants: Floats,
    gravity: Floats,
    state: Floats,
    pushed: int,
    forces: Floats,
    out: Floats,
    scratch: Floats,
) -> None:
    given = (count, pointer_to(constants), pointer_to(gravity), pointer_to(state), pushed)
    call(accelerate, (*given, pointer_to(forces), pointer_to(out), pointer_to(scratch)))
