"""The hand: a critically damped, force-capped spring from a held place to a moving target.

    F = M·(ω²(target − r) + 2ω(target's velocity − v)), eased under a cap

Nothing is teleported, so the rest of the pendulum keeps swinging and a fling is just letting go.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Point, as_point, at_most
from sim.core.figure import Grip
from sim.core.model import Model
from sim.forcing.impulse import apparent_mass
from sim.native.jit import inlined, kernel
from sim.native.pointers import Pointer, pointer_to
from sim.tick import TICK

_RATE = math.tau * 9
"""ω, in rad/s."""
_MOST_ACCELERATION = 300
"""In pendulum lengths per second squared. Scaling by length makes it work without gravity."""
_MOST_SPEED = 25
"""In pendulum lengths per second."""
_MOST_MASS_RATIO = 60
"""M is the whole pendulum's mass, so that a rope held by its tip does not sag, but at most this
many times the mass that is met at the grip, which keeps the equations from turning stiff."""

HAND_RECORD = np.dtype(
    [(name, np.int64) for name in ("inner", "outer", "start", "end")]
    + [(name, np.float64) for name in ("fraction", "mass", "rate", "cap", "x", "y", "vx", "vy")]
)
HandRecords: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Hand:
    """The target glides from `origin`, from the pivot's place, between ticks `start` and `end`."""

    grip: Grip
    mass: float
    agility: float
    origin: Point
    start: int
    end: int
    velocity: Point = (0.0, 0.0)

    @classmethod
    def closing_on(
        cls, model: Model, state: Floats, shift: Floats, grip: Grip, tick: int, agility: float
    ) -> "Hand":
        if grip.is_pivot:
            return cls(grip, 0.0, agility, (0.0, 0.0), tick, tick)
        met = apparent_mass(model, state, grip)
        mass = min(max(model.linkage.total_mass, met), _MOST_MASS_RATIO * met)
        place = as_point(grip.of(model.equations.motion(state)) + shift)
        return cls(grip, mass, agility, place, tick, tick)

    def gliding(self, model: Model, target: Point, tick: int, ticks: int) -> "Hand":
        """Bound for `target`, in the room's frame, or for the nearest place within reach."""
        elapsed = (min(tick, self.end) - self.start) * TICK
        here = np.array(self.origin) + elapsed * np.array(self.velocity)
        centre, reach = model.linkage.reach_of(self.grip, model.gravity)
        way = centre + at_most(np.array(target) - model.pivot - centre, reach) - here
        fastest = _MOST_SPEED * self.agility * model.skeleton.reach
        ticks = max(ticks, 1, math.ceil(math.hypot(*way) / (fastest * TICK)))
        velocity = as_point(way / (ticks * TICK))
        return replace(self, origin=as_point(here), velocity=velocity, start=tick, end=tick + ticks)

    def record(self, model: Model) -> tuple[float, ...]:
        """One row of HAND_RECORD."""
        acceleration = _MOST_ACCELERATION * self.agility**2 * model.skeleton.reach
        cap = self.mass * (acceleration + 3 * model.gravity)
        return (
            *(self.grip.inner, self.grip.outer, self.start, self.end),
            *(self.grip.fraction, self.mass, _RATE * self.agility, cap),
            *(np.array(self.origin) - (1 - self.grip.fraction) * np.array(self.grip.root)),
            *self.velocity,
        )


@inlined
def _between(hand: Any, values: Pointer, first: int) -> float:
    inner = values[first + hand.inner - 1] if hand.inner else 0.0
    value: float = inner + hand.fraction * (values[first + hand.outer - 1] - inner)
    return value


@inlined
def push(
    hand: Any,
    tick: int,
    time: float,
    shift: tuple[float, float, float, float],
    count: int,
    motion: Pointer,
    forces: Pointer,
) -> tuple[float, float, float]:
    """Add the hand's force, `time` seconds into `tick`, to `forces`.

    Returns the force, and its power as seen from the pivot, whose own motion is `shift`.
    """
    moving = 1.0 if tick < hand.end else 0.0
    elapsed = (min(tick, hand.end) - hand.start) * TICK + moving * time
    vx, vy = _between(hand, motion, 2 * count), _between(hand, motion, 3 * count)
    gap_x = hand.x + elapsed * hand.vx - _between(hand, motion, 0) - shift[0]
    gap_y = hand.y + elapsed * hand.vy - _between(hand, motion, count) - shift[1]
    force_x = hand.mass * hand.rate * (hand.rate * gap_x + 2 * (moving * hand.vx - vx - shift[2]))
    force_y = hand.mass * hand.rate * (hand.rate * gap_y + 2 * (moving * hand.vy - vy - shift[3]))
    # A smooth cap, because a corner in the force would cost the integrator many substeps.
    ease = 1 / math.sqrt(1 + (force_x * force_x + force_y * force_y) / (hand.cap * hand.cap))
    force_x *= ease
    force_y *= ease
    forces[2 * hand.outer - 2] += hand.fraction * force_x
    forces[2 * hand.outer - 1] += hand.fraction * force_y
    if hand.inner:
        forces[2 * hand.inner - 2] += (1 - hand.fraction) * force_x
        forces[2 * hand.inner - 1] += (1 - hand.fraction) * force_y
    return force_x, force_y, force_x * vx + force_y * vy


def records_of(hands: Sequence[Hand], model: Model) -> HandRecords:
    """A hand on the pivot moves it by decree, and so is no force."""
    return np.array([hand.record(model) for hand in hands if not hand.grip.is_pivot], HAND_RECORD)


def forces_of(
    hands: Sequence[Hand], model: Model, state: Floats, shift: Floats, tick: int
) -> Floats:
    """What the hands are doing to each mass as `tick` begins: shaped (mass, 2)."""
    forces = np.zeros((model.equations.count, 2))
    motion = model.equations.motion(state)[1:].T.flatten()
    _push_all(records_of(hands, model), tick, shift, motion, forces)
    return forces


@kernel
def _push_all(hands: HandRecords, tick: int, shift: Floats, motion: Floats, forces: Floats) -> None:
    pivot = (shift[0], shift[1], shift[2], shift[3])
    for i in range(len(hands)):
        push(hands[i], tick, 0.0, pivot, len(forces), pointer_to(motion), pointer_to(forces))
