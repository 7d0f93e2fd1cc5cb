"""One rigid rod, with n equal masses evenly spaced to its tip or with its mass spread uniformly.

With moment of inertia I and first moment S = Σ m·r about the pivot, Iθ̈ = −Sg sin θ + torque.
S/I is 3n / ((2n + 1)·l) for n masses, and 3 / 2l for the uniform rod.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from sim.arrays import Floats, Vector, angle_of, snapped
from sim.core import keys
from sim.core.equations import Equations, Masses
from sim.core.linkage import Linkage
from sim.core.parameter import Parameter, Shape
from sim.core.skeleton import BRACKET, Bars, Grip, Rods, Skeleton, in_series
from sim.models.hinged import JOINT_KEYS, HingedModel, stopping
from sim.native.pointers import Pointer
from sim.native.trig import sincos

POINTS = Parameter(
    "points",
    "Number of evenly spaced masses",
    "",
    1,
    keys.MOST_LINKS,
    1,
    Shape.COUNT,
    ("uniform",),
    usual=(1, 50),
)

_SPACING, _MOMENT_RATIO, _INVERSE_INERTIA, _DRY_FRICTION, _STOPPING_RATE = range(5)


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
    sine, cosine = sincos(state[0])
    out[0] = constants[_MOMENT_RATIO] * (gravity[0] * cosine + gravity[1] * sine)
    if pushed:
        for i in range(n):
            torque = (
                (i + 1) * constants[_SPACING] * (forces[2 * i] * cosine + forces[2 * i + 1] * sine)
            )
            out[0] += constants[_INVERSE_INERTIA] * torque
    if constants[_DRY_FRICTION]:
        most = constants[_DRY_FRICTION] * constants[_INVERSE_INERTIA]
        braking = min(max(stopping(state[1], constants[_STOPPING_RATE]) - out[0], -most), most)
        out[0] += braking
        out[1] += braking * state[1] * (1 / constants[_INVERSE_INERTIA])


def locate(n: int, constants: Pointer, state: Pointer, motion: Pointer) -> None:
    sine, cosine = sincos(state[0])
    for i in range(n):
        radius = (i + 1) * constants[_SPACING]
        x, y = radius * sine, -radius * cosine
        motion[i], motion[n + i] = x, y
        motion[2 * n + i], motion[3 * n + i] = -y * state[1], x * state[1]


class Rod(HingedModel):
    name = "rod"
    summary = "One rigid link, carrying evenly spaced masses or uniform along its length."
    parameters = (
        POINTS,
        replace(keys.LENGTH, meaning="Length of the rod"),
        replace(keys.MASS, meaning="Total mass"),
        keys.ANGLE,
        keys.ANGULAR_VELOCITY,
        *JOINT_KEYS,
    )

    @property
    def _is_uniform(self) -> bool:
        return self.values["points"] == "uniform"

    @cached_property
    def linkage(self) -> Linkage:
        length, mass = self.per_link("length"), self.per_link("mass")
        if self._is_uniform:
            # Reckoned at the tip: the centre of mass is halfway there, and I = ml²/3.
            return Linkage(length, np.zeros(1), Masses(mass / 2, mass / 3, float(mass[0])))
        n = int(self.number("points"))
        return Linkage(
            np.repeat(length / n, n), np.zeros(n), Masses.at_points(np.repeat(mass / n, n))
        )

    @cached_property
    def skeleton(self) -> Skeleton:
        lengths = self.linkage.lengths
        links, reach = in_series(len(lengths)), float(lengths.sum())
        if self._is_uniform:
            return Skeleton(np.zeros(1), reach, (BRACKET, Bars(links)))
        parts = (BRACKET, Rods(np.array([[0, len(lengths)]], np.int64)))
        return Skeleton(self.masses.gravitational, reach, parts, float(lengths[0]))

    @cached_property
    def equations(self) -> Equations:
        radii = np.cumsum(self.linkage.lengths)
        inertia = (self.masses.inertial * radii**2).sum()
        moment = (self.masses.gravitational * radii).sum()
        joint = self.number("dry_friction"), self.stopping_rate
        constants = np.array([radii[0], moment / inertia, 1 / inertia, *joint])
        return Equations(accelerate, locate, len(radii), constants, self.scales(), 1)

    def angles(self, states: Floats) -> Floats:
        return np.repeat(states[..., :1], self.equations.count, axis=-1)

    def centres_of_mass(self, motion: Floats) -> tuple[Floats, Floats]:
        if self._is_uniform:
            return self.per_link("mass"), motion / 2
        return super().centres_of_mass(motion)

    def swing_rate(self) -> float:
        return math.sqrt(self.gravity * self.equations.constants[_MOMENT_RATIO])

    def posed(self, state: Floats, grip: Grip, target: Vector, snap: float) -> Floats:
        return np.append(snapped(angle_of(np.array([target])), snap), 0.0)
