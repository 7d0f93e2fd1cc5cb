"""Everything that can be done to a simulation, as values stamped with a tick.

The same scene and the same commands give the same bits, whoever sends them.
"""

from dataclasses import dataclass
from typing import TypeAlias

from sim.arrays import Vector
from sim.core.model import Model
from sim.core.skeleton import Grip


@dataclass(frozen=True)
class Grab:
    """Take hold of one copy of a pendulum. The other copies follow it until it is let go."""

    tick: int
    hand: int
    pendulum: int
    grip: Grip
    copy: int = 0
    agility: float = 1.0
    """How many times quicker than usual the hand is, to keep up in slowed playback."""


@dataclass(frozen=True)
class Move:
    """Glide the hand to `target`, in metres in the room's frame, over `ticks`."""

    tick: int
    hand: int
    target: Vector
    ticks: int
    eye: Vector | None = None
    """If given, any place on the line from here through `target` will do."""


@dataclass(frozen=True)
class Release:
    tick: int
    hand: int


@dataclass(frozen=True)
class Force:
    """Have a hand push at `grip` with a steady force, in newtons, until it is released."""

    tick: int
    hand: int
    pendulum: int
    grip: Grip
    force: Vector


@dataclass(frozen=True)
class Carry:
    """Glide a pivot to `target`, in the room's frame, over `ticks`. There it stays."""

    tick: int
    pendulum: int
    target: Vector
    ticks: int


@dataclass(frozen=True)
class Place:
    """Give a pendulum's first copy a new starting state, and Restart."""

    tick: int
    pendulum: int
    state: tuple[float, ...]


@dataclass(frozen=True)
class Restart:
    """Return the clock to zero, and each pendulum to its last Place or else its own start."""

    tick: int


@dataclass(frozen=True)
class Limit:
    """Run at most this many members of a crowd. A rise takes effect when it next sets off."""

    tick: int
    pendulum: int
    members: int


@dataclass(frozen=True)
class Edit:
    """Give a pendulum other parameters, and carry on with the same angles and rates.

    One that has blown up goes back to its start.
    """

    tick: int
    pendulum: int
    model: Model


@dataclass(frozen=True)
class Probe:
    """Give a pendulum a ghost this many metres away, and measure its chaos; None to stop."""

    tick: int
    pendulum: int
    distance: float | None


@dataclass(frozen=True)
class Stop:
    """Hold still a pendulum whose motion cannot go on, until it is grabbed, edited or restarted."""

    tick: int
    pendulum: int
    reason: str


@dataclass(frozen=True)
class Brake:
    """Add `damping`, in 1/s, to a pendulum's own, until it is edited or restarted; 0 to stop."""

    tick: int
    pendulum: int
    damping: float


Command: TypeAlias = (
    Grab | Move | Release | Force | Carry | Place | Restart | Limit | Edit | Probe | Stop | Brake
)
