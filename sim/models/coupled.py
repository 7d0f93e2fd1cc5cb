"""A row of simple pendulums, each joined to the next by springs of two kinds.

A spring of stiffness k joins neighbouring bobs, and is at rest when both hang. A torsion spring κ
on the common axle resists their twist. With Fᵢ the force of the springs and hands on bob i:

    mᵢLᵢ²θ̈ᵢ = Lᵢ(mᵢg + Fᵢ)·(cos θᵢ, sin θᵢ) + κ(θᵢ₊₁ − θᵢ) − κ(θᵢ − θᵢ₋₁)

Coordinates: θ₁, then each twist θᵢ − θᵢ₋₁. A torsion spring remembers whole turns, so its twist
is not wrapped; its energy bounds it instead.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sim.arrays import Floats, Vector, angle_of, snapped, wrapped
from sim.core import keys
from sim.core.equations import Equations, Masses
from sim.core.figure import Bounds
from sim.core.linkage import Linkage, LinkedModel
from sim.core.parameter import Fault, Parameter
from sim.core.skeleton import (
    Axle,
    Grip,
    Rods,
    Skeleton,
    Springs,
    in_series,
)
from sim.models.spring import MOST_STIFFNESS_PER_MASS, pull
from sim.native.pointers import Pointer, after
from sim.native.trig import sincos

SPACING = Parameter("spacing", "From each hinge to the next", "m", 1e-6, 1e4, 0.5, usual=(0.02, 2))
STIFFNESS = Parameter(
    "stiffness",
    "Stiffness of the springs between the bobs; 0 for none",
    "N/m",
    0,
    1e12,
    1,
    usual=(0.01, 1e3),
)
TORSION = Parameter(
    "torsion",
    "Stiffness of the torsion springs between the hinges; 0 for none",
    "N·m/rad",
    0,
    1e9,
    0,
    usual=(0.01, 1e3),
)


def accelerate(
    n: int,
    constants: Pointer,
    gravity: Pointer,
    state: Pointer,
    pushed: int,
    forces: Pointer,
    out: Pointer,
    scratch: Pointer,
) -> None:
    length, w, rest = constants, after(constants, n), after(constants, 2 * n)
    spacing, stiffness, torsion = constants[3 * n], constants[3 * n + 1], constants[3 * n + 2]
    sine, cosine = scratch, after(scratch, n)
    angle = 0.0
    for i in range(n):
        angle += state[i]
        sine[i], cosine[i] = sincos(angle)

    left_x = left_y = left_torque = left_acceleration = 0.0
    for i in range(n):
        right_x = right_y = right_torque = 0.0
        if i < n - 1:
            right_torque = torsion * state[i + 1]
            if stiffness:
                x = spacing + length[i + 1] * sine[i + 1] - length[i] * sine[i]
                y = length[i] * cosine[i] - length[i + 1] * cosine[i + 1]
                right_x, right_y = pull(x, y, rest[i], stiffness)
        force_x, force_y = right_x - left_x, right_y - left_y
        if pushed:
            force_x += forces[2 * i]
            force_y += forces[2 * i + 1]
        across = (gravity[0] + w[i] * force_x) * cosine[i] + (gravity[1] + w[i] * force_y) * sine[i]
        acceleration = (across + (right_torque - left_torque) * (w[i] / length[i])) * (
            1 / length[i]
        )
        out[i] = acceleration - left_acceleration
        left_x, left_y, left_torque, left_acceleration = (
            right_x,
            right_y,
            right_torque,
            acceleration,
        )


def locate(n: int, constants: Pointer, state: Pointer, motion: Pointer) -> None:
    angle = rate = 0.0
    for i in range(n):
        angle, rate = angle + state[i], rate + state[n + i]
        sine, cosine = sincos(angle)
        x, y = constants[i] * sine, -constants[i] * cosine
        motion[i], motion[n + i] = x + (i - 0.5 * (n - 1)) * constants[3 * n], y
        motion[2 * n + i], motion[3 * n + i] = -y * rate, x * rate


@dataclass(frozen=True, eq=False)
class _Row(Linkage):
    """Each mass hangs from its own hinge."""

    roots: Floats
    ringing: float
    """The springs' highest frequency, in rad/s."""

    @property
    def span(self) -> float:
        return float(self.lengths.max())

    def carried(self, forces: Floats) -> Floats:
        return forces

    def reach_of(self, grip: Grip, gravity: float) -> tuple[Floats, float]:
        return self.roots[grip.outer - 1], grip.fraction * float(self.lengths[grip.outer - 1])

    def fastest_rate(self, gravity: float, energy: float) -> float:
        return max(super().fastest_rate(gravity, energy), self.ringing)

    def envelope(self, gravity: float, energy: float) -> Bounds:
        """As if any one pendulum might be given all the energy."""
        weights = gravity * self.masses.gravitational * self.lengths
        rise = (
            np.clip(energy + weights.sum(), 0, 2 * weights) / weights
            if weights.all()
            else 2 + 0 * weights
        )
        sides = self.lengths * np.sqrt(1 - np.maximum(1 - rise, 0) ** 2)
        left, right = (self.roots[:, 0] - sides).min(), (self.roots[:, 0] + sides).max()
        top = max(float((self.lengths * (rise - 1)).max()), 0)
        return Bounds(float(left), -self.span, float(right), top)


class Coupled(LinkedModel):
    name = "coupled"
    summary = "A row of simple pendulums, centred on the pivot and joined by springs."
    parameters = (
        replace(keys.LINKS, meaning="Number of pendulums; lists set it too"),
        keys.LENGTH,
        keys.MASS,
        SPACING,
        STIFFNESS,
        TORSION,
        replace(keys.ANGLE, meaning="Starting angle; with torsion, whole turns count"),
        keys.ANGULAR_VELOCITY,
    )

    @cached_property
    def linkage(self) -> _Row:
        lengths, masses = self.per_link("length"), self.per_link("mass")
        places = (np.arange(self.links) - (self.links - 1) / 2) * self.number("spacing")
        stiffest = ((self.number("stiffness") + self.number("torsion") / lengths**2) / masses).max()
        roots, ringing = np.outer(places, [1, 0]), 2 * float(stiffest) ** 0.5
        return _Row(lengths, 0 * lengths, Masses.at_points(masses), roots, ringing)

    @property
    def _is_twisted(self) -> bool:
        return self.number("torsion") > 0

    @cached_property
    def _rest_lengths(self) -> Floats:
        return np.hypot(self.number("spacing"), np.diff(self.linkage.lengths))

    @cached_property
    def skeleton(self) -> Skeleton:
        springs = self.links - 1 if self.number("stiffness") else 0
        bobs, spacing = np.arange(self.links) + 1, self.number("spacing")
        parts = (
            Axle(bobs + self.links, self._is_twisted),
            Rods(np.stack([bobs + self.links, bobs], axis=1)),
            Springs(in_series(springs) + 1, self._rest_lengths[:springs]),
        )
        reach = max(self.span, min(self.links * spacing, 1.6 * self.span))
        masses, hinges = self.masses.gravitational, self.linkage.roots
        return Skeleton(masses, reach, parts, spacing, hinges, hung_from=bobs + self.links)

    @cached_property
    def equations(self) -> Equations:
        numbers = [self.number(key) for key in ("spacing", "stiffness", "torsion")]
        linkage, wrapping = self.linkage, 1 if self._is_twisted else self.links
        constants = np.concatenate(
            [linkage.lengths, 1 / self.masses.gravitational, self._rest_lengths, [0], numbers]
        )
        scales = np.repeat([1.0, self.typical_rate()], self.links)
        return Equations(accelerate, locate, self.links, constants, scales, wrapping)

    def conflicts(self) -> list[Fault]:
        faults = super().conflicts()
        if self.linkage.ringing**2 > 4 * MOST_STIFFNESS_PER_MASS:
            key = "torsion" if self.number("torsion") else "stiffness"
            fix = "too stiff for these masses; keep (stiffness + torsion/length²)/mass under 1e12"
            faults.append(Fault(key, fix))
        return faults

    def start(self) -> Floats:
        return self._state(np.radians([self.per_link("angle"), self.per_link("angular_velocity")]))

    def described(self, state: Floats) -> dict[str, Floats]:
        angles, rates = np.cumsum(state.reshape(2, -1), axis=1)
        angles = angles if self._is_twisted else wrapped(angles)
        return {"angle": np.degrees(angles), "angular_velocity": np.degrees(rates)}

    def angles(self, states: Floats) -> Floats:
        return wrapped(np.cumsum(states[..., : self.links], axis=-1))

    def turning(self, states: Floats) -> Floats:
        return np.cumsum(states[..., self.links :], axis=-1)

    def elastic_energy(self, states: Floats) -> Floats:
        energy: Floats = (
            0.5 * self.number("torsion") * (states[..., 1 : self.links] ** 2).sum(axis=-1)
        )
        if stiffness := self.number("stiffness"):
            stretch = np.linalg.norm(self._gaps(states), axis=-1) - self._rest_lengths
            energy = energy + 0.5 * stiffness * (stretch**2).sum(axis=-1)
        return energy

    def sideways_forces(self, state: Floats) -> Floats:
        gaps = self._gaps(state)
        slack = self._rest_lengths / np.maximum(np.linalg.norm(gaps, axis=-1), 1e-150)
        pulls = self.number("stiffness") * (1 - slack)[:, None] * gaps
        return np.diff(pulls, axis=0, prepend=0, append=0) if len(pulls) else np.zeros((1, 2))

    def turned(self, state: Floats, angles: Floats) -> Floats:
        states = np.tile(state, (len(angles), 1))
        states[:, 0] = wrapped(state[0] + angles)
        return states

    def posed(self, state: Floats, grip: Grip, target: Vector, snap: float) -> Floats:
        """One pendulum turns to the target, the short way round."""
        angles, own = np.cumsum(state[: self.links]), grip.outer - 1
        wanted = snapped(angle_of(np.array(target) - self.linkage.roots[own]), snap)
        angles[own] += wrapped(wanted - angles[own])
        return self._state(np.stack([angles, np.zeros(self.links)]))

    def _state(self, angles_and_rates: Floats) -> Floats:
        state: Floats = np.diff(angles_and_rates, axis=1, prepend=0).ravel()
        wrapping = self.equations.angle_count
        state[:wrapping] = wrapped(state[:wrapping])
        return state

    def _gaps(self, states: Floats) -> Floats:
        return np.diff(self.equations.motion(states)[..., 1:, :2], axis=-2)
