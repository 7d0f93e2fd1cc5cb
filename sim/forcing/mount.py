"""Where a pivot is: its drive's sine, plus a glide that follows a hand or brings it home.

Both are closed forms of the tick, so a state never holds the pivot, and every copy shares it.
A glide is the quintic that leaves with the pivot's velocity and acceleration and arrives at rest:

    goal + u³(c₀ + c₁u + c₂u²),   where u runs from 1 down to 0

A mount also carries the torque that it puts on the first link.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sim.arrays import Floats, Vector, at_most
from sim.core.model import Model
from sim.forcing.cycle import Cycle, phase_at
from sim.forcing.torque import Torque
from sim.native.jit import inlined, kernel
from sim.native.pointers import Pointer, after, pointer_to
from sim.native.trig import sincos
from sim.tick import TICK, TICKS_PER_SECOND

_FREQUENCY, _GLIDE_START, _GLIDE_TICKS, _AXES = 0, 3, 4, 5
_PER_AXIS = 5
"""A record begins with the cycle. It ends with the amplitude, the goal and the three coefficients,
for x and then y."""

_FOLLOW_TICKS, _HOMING_TICKS = 27, 240
_FARTHEST = 0.75
"""How far a hand can take the pivot, in pendulum lengths."""
_MOST_SPEED = 25
"""In pendulum lengths per second."""


@dataclass(frozen=True, eq=False)
class Mount:
    amplitude: Floats = field(default_factory=lambda: np.zeros(2))
    cycle: Cycle = field(default_factory=Cycle)
    torque: Torque = field(default_factory=Torque)
    glide: Floats = field(default_factory=lambda: np.zeros((4, 2)))
    """The goal, then the coefficients."""
    glide_start: int = -1
    glide_ticks: int = 1

    @classmethod
    def of(cls, model: Model, tick: int) -> "Mount":
        """With the clock at zero on `tick`."""
        cycle = Cycle(model.number("drive.frequency"), model.number("drive.phase") / 360, tick)
        return cls(model.amplitude, cycle, Torque.of(model, tick))

    @cached_property
    def record(self) -> Floats:
        numbers = [*self.cycle, self.glide_start, self.glide_ticks]
        return np.append(numbers, np.vstack([self.amplitude, self.glide]).T)

    @cached_property
    def _is_ever_away(self) -> bool:
        return bool(self.amplitude.any() or self.glide[0].any())

    @property
    def fastest_rate(self) -> float:
        """In rad/s."""
        shaking = self.cycle.frequency if self.amplitude.any() else 0.0
        return math.tau * max(shaking, self.torque.cycle.frequency * bool(self.torque.amplitude))

    @property
    def strobe(self) -> Cycle:
        """What a section is timed by: the drive, or the torque if only that is periodic."""
        is_torque = self.torque.amplitude and not self.amplitude.any()
        return self.torque.cycle if is_torque else self.cycle

    def moves_after(self, tick: int) -> bool:
        """Or is out of its place."""
        return self._is_ever_away or tick < self.glide_start + self.glide_ticks

    def at(self, tick: int, seconds: float = 0.0) -> Floats:
        """(x, y, vx, vy, ax, ay) from the pivot's place."""
        if not self.moves_after(tick):
            return np.zeros(6)
        motion: Floats = self.sampled(np.array([tick]), np.array([seconds]))[0]
        return motion

    def driven_at(self, tick: int) -> Floats:
        """The drive's part of the pivot's (x, y)."""
        place: Floats = self.at(tick)[:2] - self._glide_at(tick)[0]
        return place

    def path(self, first_tick: int, ticks: int) -> Floats:
        """(x, y, vx, vy) at consecutive ticks."""
        if not self.moves_after(first_tick):
            return np.zeros((ticks, 4))
        return self.sampled(first_tick + np.arange(ticks), np.zeros(ticks))[:, :4]

    def at_times(self, seconds: Floats) -> Floats:
        """(x, y, vx, vy) at times on a clock that was zero at tick 0."""
        ticks = np.floor(seconds * TICKS_PER_SECOND)
        return self.sampled(ticks, seconds - ticks / TICKS_PER_SECOND)[:, :4]

    def retuned(self, model: Model, tick: int) -> "Mount":
        """With the drive and torque of `model`, and no jump in phase, place or velocity."""
        frequency, torque = model.number("drive.frequency"), self.torque.retuned(model, tick)
        if frequency == self.cycle.frequency and np.array_equal(model.amplitude, self.amplitude):
            return self if torque == self.torque else replace(self, torque=torque)
        new = Mount(model.amplitude, self.cycle.retuned(frequency, tick), torque)
        gap = (self.at(tick) - new.at(tick)).reshape(3, 2) * [[1], [1], [0]]
        ticks = min(TICKS_PER_SECOND / max(frequency, self.cycle.frequency, 1e-9), _HOMING_TICKS)
        return new.gliding(gap, np.zeros(2), tick, math.ceil(ticks))

    def following(
        self, model: Model, target: Vector, tick: int, ticks: int, agility: float
    ) -> "Mount":
        """Bound for `target`, in the room's frame, or for the nearest place within reach."""
        reach, now = model.skeleton.reach, self._glide_at(tick)
        goal = at_most(np.array(target[:2]) - model.pivot, _FARTHEST * reach)
        least = math.dist(goal, now[0]) / (_MOST_SPEED * agility * reach * TICK)
        return self.gliding(now, goal, tick, math.ceil(max(_FOLLOW_TICKS / agility, ticks, least)))

    def carried(self, goal: Floats, tick: int, ticks: int) -> "Mount":
        """Bound for `goal`, which is from the pivot's place."""
        return self.gliding(self._glide_at(tick), goal, tick, ticks)

    def released(self, tick: int) -> "Mount":
        """Going home gently; but sooner from a fling, which would otherwise carry it far."""
        now = self._glide_at(tick) * [[1], [1], [0]]
        speed, away = math.hypot(*now[1]), math.hypot(*now[0])
        seconds = 2 * away / speed if speed else math.inf
        ticks = min(max(seconds * TICKS_PER_SECOND, 2 * _FOLLOW_TICKS), _HOMING_TICKS)
        return self.gliding(now, np.zeros(2), tick, round(ticks))

    def _glide_at(self, tick: int) -> Floats:
        return replace(self, amplitude=np.zeros(2)).at(tick).reshape(3, 2)

    def gliding(self, now: Floats, goal: Floats, tick: int, ticks: int) -> "Mount":
        """`now` holds the glide's place, velocity and acceleration."""
        seconds = ticks * TICK
        p, v, a = now[0] - goal, -seconds * now[1], seconds**2 * now[2]
        glide = [goal, 10 * p - 4 * v + a / 2, -15 * p + 7 * v - a, 6 * p - 3 * v + a / 2]
        return replace(self, glide=np.array(glide), glide_start=tick, glide_ticks=ticks)

    def sampled(self, ticks: np.ndarray, seconds: Floats) -> Floats:
        """(x, y, vx, vy, ax, ay), each of `seconds` after its tick."""
        out = np.empty((len(ticks), 6))
        _sample(self.record, ticks.astype(np.float64), seconds.astype(np.float64), out)
        return out


STILL = Mount()


@inlined
def _along(
    axis: Pointer, sine: float, cosine: float, rate: float, u: float, pace: float
) -> tuple[float, float, float]:
    """`rate` is the drive's, in rad/s, and `pace` is du/dt."""
    amplitude, goal, c0, c1, c2 = axis[0], axis[1], axis[2], axis[3], axis[4]
    return (
        amplitude * sine + goal + u * u * u * (c0 + u * (c1 + u * c2)),
        amplitude * rate * cosine + pace * u * u * (3 * c0 + u * (4 * c1 + u * (5 * c2))),
        -amplitude * rate * rate * sine
        + pace * pace * u * (6 * c0 + u * (12 * c1 + u * (20 * c2))),
    )


@inlined
def pivot_at(
    record: Pointer, tick: float, time: float
) -> tuple[float, float, float, float, float, float]:
    """(x, y, vx, vy, ax, ay), `time` seconds after `tick`. `time` may be lanes."""
    rate = math.tau * record[_FREQUENCY]
    sine, cosine = sincos(phase_at(record, tick, time))
    pace = -TICKS_PER_SECOND / record[_GLIDE_TICKS]
    u = max(1 - (tick - record[_GLIDE_START]) / record[_GLIDE_TICKS] + pace * time, 0.0)
    x, vx, ax = _along(after(record, _AXES), sine, cosine, rate, u, pace)
    y, vy, ay = _along(after(record, _AXES + _PER_AXIS), sine, cosine, rate, u, pace)
    return x, y, vx, vy, ax, ay


@inlined
def longest_step(record: Pointer) -> float:
    """Seconds in which the drive turns by a radian."""
    is_on = record[_AXES] != 0 or record[_AXES + _PER_AXIS] != 0
    return 1 / (math.tau * record[_FREQUENCY]) if is_on else math.inf


@kernel
def _sample(record: Floats, ticks: Floats, seconds: Floats, out: Floats) -> None:
    for row in range(len(ticks)):
        motion = pivot_at(pointer_to(record), ticks[row], seconds[row])
        for part in range(6):
            out[row, part] = motion[part]
