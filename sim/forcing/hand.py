"""The hand: a critically damped, force-capped spring from a held place to a moving target.

    F = M·(ω²(target − r) + 2ω(target's velocity − v)), eased under a cap

Nothing is teleported, so the rest of the pendulum keeps swinging and a fling is just letting go.

A pointer on a picture of three dimensions gives only a line of sight. The hand then pulls straight
towards that line, and lets the held place slide along it against some friction.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Vector, across, as_xyz, at_most, places
from sim.core.model import Model
from sim.core.skeleton import Grip
from sim.forcing.impulse import apparent_mass
from sim.native.jit import inlined
from sim.native.pointers import Pointer, after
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
_SLIDING_FRICTION = 0.15
"""Along a line of sight, as a share of the damping across it."""
_FAR = 1e9
"""In pendulum lengths."""

HAND_RECORD = np.dtype(
    [(name, np.int64) for name in ("inner", "outer", "start", "end", "has_eye")]
    + [(name, np.float64) for name in ("fraction", "mass", "rate", "cap")]
    + [(name, np.float64) for name in ("x", "y", "z", "vx", "vy", "vz")]
    + [(name, np.float64) for name in ("eye_x", "eye_y", "eye_z")]
)
HandRecords: TypeAlias = NDArray[Any]
NO_HANDS: HandRecords = np.zeros(0, HAND_RECORD)


@dataclass(frozen=True)
class Hand:
    """The target glides from `origin`, from the pivot's place, between ticks `start` and `end`."""

    grip: Grip
    mass: float
    agility: float
    origin: Vector
    start: int
    end: int
    velocity: Vector = (0.0, 0.0, 0.0)
    eye: Vector | None = None
    """Where the line of sight through the target begins, from the pivot's place."""

    @classmethod
    def closing_on(
        cls, model: Model, state: Floats, shift: Floats, grip: Grip, tick: int, agility: float
    ) -> "Hand":
        if grip.is_pivot:
            return cls(grip, 0.0, agility, (0.0, 0.0, 0.0), tick, tick)
        met = apparent_mass(model, state, grip)
        mass = min(max(model.masses.total, met), _MOST_MASS_RATIO * met)
        place = as_xyz(places(grip.of(model.equations.motion(state)))) + as_xyz(shift[:2])
        return cls(grip, mass, agility, tuple(place), tick, tick)

    @classmethod
    def pushing(cls, model: Model, grip: Grip, force: Vector, tick: int) -> "Hand":
        """A steady force: the target is so far off that the hand pulls with all that it has."""
        size = math.hypot(*force) + 1e-12
        far = as_xyz(force) * (_FAR * model.skeleton.reach / size)
        return cls(grip, size / _hardest(model, 1.0), 1.0, tuple(far), tick, tick)

    def gliding(
        self, model: Model, target: Vector, tick: int, ticks: int, eye: Vector | None = None
    ) -> "Hand":
        """Bound for `target`, in the room's frame, or for the nearest place within reach."""
        elapsed = (min(tick, self.end) - self.start) * TICK
        here = np.array(self.origin) + elapsed * np.array(self.velocity)
        centre, reach = model.reach_of(self.grip)
        goal = as_xyz(target) - as_xyz(model.pivot + centre)
        if eye:
            goal = across(goal, np.subtract(target, eye) / math.dist(target, eye))
            eye = tuple(eye - as_xyz(model.pivot))
        way = as_xyz(centre) + at_most(goal, reach) - here
        fastest = _MOST_SPEED * self.agility * model.skeleton.reach
        ticks = max(ticks, 1, math.ceil(math.hypot(*way) / (fastest * TICK)))
        velocity = tuple(way / (ticks * TICK))
        end = tick + ticks
        return replace(self, origin=tuple(here), velocity=velocity, start=tick, end=end, eye=eye)

    def record(self, model: Model) -> tuple[float, ...]:
        """One row of HAND_RECORD."""
        cap = self.mass * _hardest(model, self.agility)
        root = (1 - self.grip.fraction) * as_xyz(self.grip.root)
        return (
            *(self.grip.inner, self.grip.outer, self.start, self.end, bool(self.eye)),
            *(self.grip.fraction, self.mass, _RATE * self.agility, cap),
            *(np.array(self.origin) - root),
            *self.velocity,
            *(np.array(self.eye or self.origin) - root),
        )


def _hardest(model: Model, agility: float) -> float:
    """The cap on a hand's force, over its M."""
    return _MOST_ACCELERATION * agility**2 * model.skeleton.reach + 3 * model.gravity


@inlined
def _between(hand: Any, values: Pointer, first: int) -> float:
    inner = values[first + hand.inner - 1] if hand.inner else 0.0
    value: float = inner + hand.fraction * (values[first + hand.outer - 1] - inner)
    return value


@inlined
def _held(hand: Any, values: Pointer, count: int, axes: int) -> tuple[float, float, float]:
    z = _between(hand, values, 2 * count) if axes == 3 else 0.0
    return _between(hand, values, 0), _between(hand, values, count), z


@inlined
def push(
    hand: Any,
    tick: int,
    time: float,
    shift: tuple[float, float, float, float],
    count: int,
    axes: int,
    motion: Pointer,
    forces: Pointer,
) -> tuple[float, float]:
    """Add the hand's force, `time` seconds into `tick`, to `forces`.

    Returns its power as seen from the pivot, whose own motion is `shift`, and F·V of the pivot.
    """
    moving = 1.0 if tick < hand.end else 0.0
    elapsed = (min(tick, hand.end) - hand.start) * TICK + moving * time
    x, y, z = _held(hand, motion, count, axes)
    vx, vy, vz = _held(hand, after(motion, axes * count), count, axes)
    gap_x = hand.x + elapsed * hand.vx - x - shift[0]
    gap_y = hand.y + elapsed * hand.vy - y - shift[1]
    gap_z = hand.z + elapsed * hand.vz - z
    fx = hand.rate * gap_x + 2 * (moving * hand.vx - vx - shift[2])
    fy = hand.rate * gap_y + 2 * (moving * hand.vy - vy - shift[3])
    fz = hand.rate * gap_z + 2 * (moving * hand.vz - vz)
    if hand.has_eye:
        sight_x = hand.x + elapsed * hand.vx - hand.eye_x
        sight_y = hand.y + elapsed * hand.vy - hand.eye_y
        sight_z = hand.z + elapsed * hand.vz - hand.eye_z
        pull = fx * sight_x + fy * sight_y + fz * sight_z
        slide = (vx + shift[2]) * sight_x + (vy + shift[3]) * sight_y + vz * sight_z
        excess = (pull + 2 * _SLIDING_FRICTION * slide) / (sight_x**2 + sight_y**2 + sight_z**2)
        fx, fy, fz = fx - excess * sight_x, fy - excess * sight_y, fz - excess * sight_z
    # A smooth cap, because a corner in the force would cost the integrator many substeps.
    gain = hand.mass * hand.rate
    gain /= math.sqrt(1 + (fx * fx + fy * fy + fz * fz) * (gain / hand.cap) ** 2)
    force = (gain * fx, gain * fy, gain * fz)
    for axis in range(axes):
        forces[axes * (hand.outer - 1) + axis] += hand.fraction * force[axis]
        if hand.inner:
            forces[axes * (hand.inner - 1) + axis] += (1 - hand.fraction) * force[axis]
    return gain * (fx * vx + fy * vy + fz * vz), gain * (fx * shift[2] + fy * shift[3])


def records_of(hands: Sequence[Hand], model: Model) -> HandRecords:
    """A hand on the pivot moves it by decree, and so is no force."""
    if not hands:
        return NO_HANDS
    return np.array([hand.record(model) for hand in hands if not hand.grip.is_pivot], HAND_RECORD)
