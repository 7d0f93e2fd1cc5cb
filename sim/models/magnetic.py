"""A bob on a long string over magnets, seen from above, in the limit of small swings.

The bob is at r = L·(α, β) from the point under the pivot. Each magnet lies a gap h below the
bob's plane, at mⱼ, and attracts it as a single pole of strength S:

    V = ½(mg/L)·r² − Σⱼ S / √(|r − mⱼ|² + h²)

The magnets are fixed to the stand, so a drive shakes them along with the pivot.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sim.arrays import Floats, Vector, at_most
from sim.core import keys
from sim.core.equations import Equations, Masses
from sim.core.figure import Bounds
from sim.core.linkage import Linkage, LinkedModel
from sim.core.parameter import Fault, Parameter, Shape
from sim.core.plane import Outcome, Plane
from sim.core.skeleton import (
    Grip,
    Magnets,
    Skeleton,
    Strings,
    in_series,
)
from sim.models.spring import MOST_STIFFNESS_PER_MASS
from sim.native.jit import inlined
from sim.native.pointers import Pointer

MAGNETS = Parameter(
    "magnets",
    "Where each lies, from the point under the pivot",
    "m",
    -1e4,
    1e4,
    ((0.0, 0.1), (-0.0866, -0.05), (0.0866, -0.05)),
    Shape.POINTS,
)
STRENGTH = Parameter(
    "strength", "A magnet pulls with strength/distance²", "N·m²", 0, 1e6, 0.01, usual=(1e-3, 10)
)
GAP = Parameter("gap", "From the magnets up to the bob", "m", 1e-4, 1e4, 0.025, usual=(0.01, 0.5))
PLATE = Parameter("plate", "Radius of the area that is shown and mapped", "m", 1e-4, 1e4, 0.3)
_TILT = replace(keys.ANGLE, low=-1e4, high=1e4, usual=(-20, 20))
_TILT_RATE = replace(keys.ANGULAR_VELOCITY, usual=(-60, 60))

_LENGTH, _W, _RESTORING, _STRENGTH, _GAP_SQUARED, _COUNT, _PLACES = range(7)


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
    x, y = constants[_LENGTH] * state[0], constants[_LENGTH] * state[1]
    total_x, total_y = (
        gravity[0] - constants[_RESTORING] * x,
        gravity[1] - constants[_RESTORING] * y,
    )
    for j in range(int(constants[_COUNT])):
        way_x, way_y = constants[_PLACES + 2 * j] - x, constants[_PLACES + 2 * j + 1] - y
        square = way_x * way_x + way_y * way_y + constants[_GAP_SQUARED]
        per_metre = constants[_STRENGTH] / (square * math.sqrt(square))
        total_x += per_metre * way_x
        total_y += per_metre * way_y
    if pushed:
        total_x += constants[_W] * forces[0]
        total_y += constants[_W] * forces[1]
    out[0], out[1] = total_x * (1 / constants[_LENGTH]), total_y * (1 / constants[_LENGTH])


def locate(n: int, constants: Pointer, state: Pointer, motion: Pointer) -> None:
    for i in range(4):
        motion[i] = constants[_LENGTH] * state[i]


@inlined
def energy_per_mass(constants: Pointer, state: tuple[float, float, float, float]) -> float:
    length = constants[_LENGTH]
    x, y, vx, vy = length * state[0], length * state[1], length * state[2], length * state[3]
    energy = 0.5 * (vx * vx + vy * vy + constants[_RESTORING] * (x * x + y * y))
    for j in range(int(constants[_COUNT])):
        way_x, way_y = constants[_PLACES + 2 * j] - x, constants[_PLACES + 2 * j + 1] - y
        energy -= constants[_STRENGTH] / math.sqrt(
            way_x * way_x + way_y * way_y + constants[_GAP_SQUARED]
        )
    return energy


@dataclass(frozen=True, eq=False)
class _Plate(Linkage):
    """One mass, free in a plane."""

    radius: float
    """Of the part of the plane that is worth showing."""
    ringing: float
    """The frequency of the bob over one magnet, in rad/s."""

    def reach_of(self, grip: Grip, gravity: float) -> tuple[Floats, float]:
        return np.zeros(2), 2 * self.radius

    def fastest_rate(self, gravity: float, energy: float) -> float:
        return 2 * self.ringing + math.sqrt(gravity / self.span)


class Magnetic(LinkedModel):
    name = "magnetic"
    summary = "A bob over magnets, seen from above. Its angles are small tilts of its string."
    stored = "magnetic"
    parameters = (
        replace(keys.LENGTH, meaning="Length of the string"),
        replace(keys.MASS, meaning="Mass of the bob"),
        MAGNETS,
        STRENGTH,
        GAP,
        PLATE,
        replace(_TILT, meaning="Starting tilt to the right: x = length·angle, in radians"),
        replace(_TILT, key="angle_y", meaning="Starting tilt up the picture"),
        replace(_TILT_RATE, meaning="Starting rate of the tilt to the right"),
        replace(_TILT_RATE, key="angular_velocity_y", meaning="Starting rate of the other tilt"),
    )
    _START = ("angle", "angle_y", "angular_velocity", "angular_velocity_y")

    @cached_property
    def magnets(self) -> Floats:
        return np.array(self.values["magnets"], np.float64)

    @cached_property
    def linkage(self) -> _Plate:
        length, mass, gap = self.per_link("length"), self.per_link("mass"), self.number("gap")
        radius = max(self.number("plate"), float(np.linalg.norm(self.magnets, axis=1).max()))
        ringing = math.sqrt(self.number("strength") / (mass[0] * gap**3))
        return _Plate(length, np.zeros(1), Masses.at_points(mass), radius, ringing)

    @cached_property
    def skeleton(self) -> Skeleton:
        parts = (Magnets(np.arange(len(self.magnets)) + 2), Strings(in_series(1)))
        masses, radius = self.masses.gravitational, self.linkage.radius
        return Skeleton(masses, radius, parts, anchors=self.magnets, is_from_above=True)

    @cached_property
    def equations(self) -> Equations:
        length, w = self.span, 1 / self.masses.total
        numbers = [length, w, self.gravity / length, w * self.number("strength")]
        numbers += [self.number("gap") ** 2, len(self.magnets)]
        tilt = self.linkage.radius / length
        scales = np.repeat([tilt, tilt * self.typical_rate()], 2)
        return Equations(accelerate, locate, 1, np.append(numbers, self.magnets), scales, 0)

    @property
    def fall(self) -> float:
        return 0.0

    @cached_property
    def plane(self) -> Plane:
        return Plane(Outcome.BASIN, np.zeros(4), 40.0, span=2 * self.skeleton.reach / self.span)

    @cached_property
    def resting_energy(self) -> float:
        return 0.0

    @property
    def energy_scale(self) -> float:
        """The depth of one magnet's well, and the rise to the edge of the picture."""
        rise = 0.5 * self.linkage.radius**2 / self.span
        return (
            self.number("strength") / self.number("gap") + self.masses.total * self.gravity * rise
        )

    def conflicts(self) -> list[Fault]:
        faults = super().conflicts()
        if self.linkage.ringing**2 > MOST_STIFFNESS_PER_MASS:
            faults.append(Fault("strength", "too strong; keep strength/(mass·gap³) under 1e12"))
        return faults

    def start(self) -> Floats:
        return np.radians([self.per_link(key)[0] for key in self._START])

    def described(self, state: Floats) -> dict[str, Floats]:
        return dict(zip(self._START, np.degrees(state)[:, None], strict=True))

    @cached_property
    def wells(self) -> Floats:
        """Where the bob can rest, from the pivot, deepest first.

        Setting ∇V = 0 makes r a weighted mean of the magnets and the centre. Iterating that only
        ever lowers V. It starts a little off each magnet and the centre, to miss any saddle.
        """
        gap, constants = self.number("gap"), self.equations.constants
        places = np.vstack([self.magnets, [0, 0]]) + gap * np.array([0.13, 0.07])
        for _ in range(500):
            squares = ((places[:, None] - self.magnets) ** 2).sum(axis=-1) + gap**2
            weights = constants[_STRENGTH] * squares**-1.5
            total = weights.sum(axis=1, keepdims=True) + constants[_RESTORING] + 1e-300
            places, before = weights @ self.magnets / total, places
            if np.abs(places - before).max() < 1e-11 * gap:
                break
        places = places[np.argsort(self.potential(places).round(12), kind="stable")]
        distances = np.linalg.norm(places[:, None] - places, axis=-1)
        wells: Floats = places[~np.tril(distances < 0.05 * gap, -1).any(axis=1)]
        return wells

    def potential(self, places: Floats) -> Floats:
        """In joules, at places from the pivot."""
        return self.gravitational_energy(places[..., None, :]) + self._magnetic_energy(places)

    def at_rest(self) -> Floats:
        return np.append(self.wells[0] / self.span, [0, 0])

    def angles(self, states: Floats) -> Floats:
        return states[..., :1]

    def turning(self, states: Floats) -> Floats:
        return states[..., 2:3]

    def gravitational_energy(self, motion: Floats) -> Floats:
        stiffness = self.masses.total * self.gravity / self.span
        energy: Floats = 0.5 * stiffness * (motion[..., 0, :2] ** 2).sum(axis=-1)
        return energy

    def elastic_energy(self, states: Floats) -> Floats:
        return self._magnetic_energy(self.span * states[..., :2])

    def sideways_forces(self, state: Floats) -> Floats:
        ways = self.magnets - self.span * state[:2]
        squares = (ways**2).sum(axis=1) + self.number("gap") ** 2
        forces: Floats = self.number("strength") * squares[None] ** -1.5 @ ways
        return forces

    def envelope(self, states: Floats) -> Bounds:
        """The plate, or as far as the bob's speed alone would take it beyond."""
        motion = self.equations.motion(states)[..., 1, :]
        swing = np.hypot(motion[..., :2], motion[..., 2:] * 0.3 / self.typical_rate())
        radius = max(self.linkage.radius, float(swing.max()))
        return Bounds.around(self.pivot).padded(radius + self.shake)

    def turned(self, state: Floats, angles: Floats) -> Floats:
        states: Floats = state + angles[:, None] * np.array([1, 1, 0, 0])
        return states

    def posed(self, state: Floats, grip: Grip, target: Vector, snap: float) -> Floats:
        place = at_most(np.array(target), 2 * self.linkage.radius)
        return np.append(place / self.span, [0, 0])

    def _magnetic_energy(self, places: Floats) -> Floats:
        squares = ((places[..., None, :] - self.magnets) ** 2).sum(axis=-1) + self.number(
            "gap"
        ) ** 2
        energy: Floats = -self.number("strength") * (squares**-0.5).sum(axis=-1)
        return energy
