"""Point masses joined by springs, each storing ½k(l − l₀)².

The coordinates are the link vectors dᵢ = rᵢ − rᵢ₋₁, in Cartesian form because the polar form
divides by l, and a flung mass does pass through its pivot. Spring i pulls with
Pᵢ = kᵢ(|dᵢ| − l₀ᵢ)·dᵢ/|dᵢ|, so r̈ᵢ = g + (Pᵢ₊₁ − Pᵢ + Fᵢ)/mᵢ.

State: (x, y) of each link vector, then of each link vector's rate.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from sim.arrays import Floats, Vector, angle_of, direction, snapped
from sim.core import keys
from sim.core.equations import Equations, Masses
from sim.core.linkage import Linkage, LinkedModel
from sim.core.parameter import Fault, Parameter, Shape
from sim.core.skeleton import (
    BRACKET,
    Grip,
    Skeleton,
    Springs,
    in_series,
)
from sim.native.jit import inlined
from sim.native.pointers import Pointer, after

STIFFNESS = Parameter(
    "stiffness",
    "Stiffness of each spring",
    "N/m",
    1e-6,
    1e12,
    40,
    Shape.PER_LINK,
    usual=(1, 10000.0),
)
# A fall on the slackest spring goes this far, and Ctrl+S must be able to save it.
STRETCH = Parameter(
    "stretch", "Starting length minus rest length", "m", -1e4, 1e9, 0, Shape.PER_LINK, usual=(-1, 2)
)
STRETCH_RATE = Parameter(
    "stretch_rate",
    "Starting rate of stretching",
    "m/s",
    -1e6,
    1e6,
    0,
    Shape.PER_LINK,
    usual=(-5, 5),
)

MOST_STIFFNESS_PER_MASS = 1e12
"""In 1/s². Such a spring rings at 160 kHz."""


@inlined
def pull(x: float, y: float, rest: float, stiffness: float) -> tuple[float, float]:
    # A spring of no length has no direction; the floor makes its pull zero.
    length = max(math.sqrt(x * x + y * y), 1e-150)
    per_metre = stiffness * (length - rest) / length
    return per_metre * x, per_metre * y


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
    rest, stiffness, w = constants, after(constants, n), after(constants, 2 * n)
    pull_x, pull_y = scratch, after(scratch, n + 1)
    for i in range(n):
        pull_x[i], pull_y[i] = pull(state[2 * i], state[2 * i + 1], rest[i], stiffness[i])
    pull_x[n] = pull_y[n] = 0.0

    # Seen from the falling masses, it is the pivot that accelerates, by −g.
    above_x, above_y = -gravity[0], -gravity[1]
    for i in range(n):
        force_x, force_y = pull_x[i + 1] - pull_x[i], pull_y[i + 1] - pull_y[i]
        if pushed:
            force_x += forces[2 * i]
            force_y += forces[2 * i + 1]
        own_x, own_y = w[i] * force_x, w[i] * force_y
        out[2 * i], out[2 * i + 1] = own_x - above_x, own_y - above_y
        above_x, above_y = own_x, own_y


def locate(n: int, constants: Pointer, state: Pointer, motion: Pointer) -> None:
    x = y = vx = vy = 0.0
    for i in range(n):
        x += state[2 * i]
        y += state[2 * i + 1]
        vx += state[2 * (n + i)]
        vy += state[2 * (n + i) + 1]
        motion[i], motion[n + i], motion[2 * n + i], motion[3 * n + i] = x, y, vx, vy


class Spring(LinkedModel):
    name = "spring"
    summary = "Point masses joined by massless springs."
    parameters = (
        keys.LINKS,
        replace(keys.LENGTH, meaning="Rest length of each spring"),
        keys.MASS,
        STIFFNESS,
        keys.ANGLE,
        keys.ANGULAR_VELOCITY,
        STRETCH,
        STRETCH_RATE,
    )

    @cached_property
    def linkage(self) -> Linkage:
        return Linkage(
            self.per_link("length"),
            1 / self.per_link("stiffness"),
            Masses.at_points(self.per_link("mass")),
        )

    @cached_property
    def skeleton(self) -> Skeleton:
        hanging = self.linkage.hanging_lengths(self.gravity)
        return Skeleton(
            self.masses.gravitational,
            float(hanging.sum()),
            (BRACKET, Springs(in_series(self.links), self.linkage.lengths)),
            spacing=float(hanging.mean()),
        )

    @cached_property
    def equations(self) -> Equations:
        lengths = self.linkage.lengths
        constants = np.concatenate(
            [lengths, self.per_link("stiffness"), 1 / self.masses.gravitational]
        )
        sizes = np.repeat(lengths, 2)
        scales = np.concatenate([sizes, sizes * self.typical_rate()])
        return Equations(accelerate, locate, self.links, constants, scales, 0)

    def conflicts(self) -> list[Fault]:
        return super().conflicts() + spring_conflicts(self)

    def start(self) -> Floats:
        return starting_vectors(self).ravel()

    def described(self, state: Floats) -> dict[str, Floats]:
        return described_vectors(self, state.reshape(2, -1, 2))

    def at_rest(self) -> Floats:
        state = np.zeros(4 * self.links)
        state[1 : 2 * self.links : 2] = -self.linkage.hanging_lengths(self.gravity)
        return state

    def angles(self, states: Floats) -> Floats:
        return angle_of(self._link_vectors(states))

    def elastic_energy(self, states: Floats) -> Floats:
        stretch = np.linalg.norm(self._link_vectors(states), axis=-1) - self.linkage.lengths
        energy: Floats = 0.5 * (stretch**2 / self.linkage.compliances).sum(axis=-1)
        return energy

    def turned(self, state: Floats, angles: Floats) -> Floats:
        vectors = np.ascontiguousarray(state).view(np.complex128)
        states: Floats = (vectors * np.exp(1j * angles)[:, None]).view(np.float64)
        return states

    def posed(self, state: Floats, grip: Grip, target: Vector, snap: float) -> Floats:
        """The mass goes to the target, and those below it come along."""
        posed = np.concatenate([state[: 2 * self.links], np.zeros(2 * self.links)])
        posed[2 * grip.inner : 2 * grip.outer] = posed_spring(self, state, grip, target, snap)
        return posed

    def _link_vectors(self, states: Floats) -> Floats:
        return states[..., : 2 * self.links].reshape(*states.shape[:-1], self.links, 2)


def spring_conflicts(model: LinkedModel) -> list[Fault]:
    faults, linkage = [], model.linkage
    springy = linkage.compliances > 0
    if (linkage.lengths + model.per_link("stretch") <= 0)[springy].any():
        fix = "leaves a spring with no length; use more than minus its rest length"
        faults.append(Fault("stretch", fix))
    lighter_end = np.minimum(
        model.masses.gravitational, np.append(np.inf, model.masses.gravitational[:-1])
    )
    if (model.per_link("stiffness") > MOST_STIFFNESS_PER_MASS * lighter_end)[springy].any():
        fix = "too stiff for its mass; use at most 1e12 N/m for each kg, or a rod"
        faults.append(Fault("stiffness", fix))
    return faults


def starting_vectors(model: LinkedModel) -> Floats:
    """Each link's vector, then each one's rate: shaped (2, link, 2)."""
    lengths = (model.linkage.lengths + model.per_link("stretch"))[:, None]
    along = direction(np.radians(model.per_link("angle")))
    across = along[:, ::-1] * [-1, 1]
    swing = lengths * np.radians(model.per_link("angular_velocity"))[:, None]
    rates = model.per_link("stretch_rate")[:, None] * along + swing * across
    return np.stack([lengths * along, rates])


def described_vectors(model: LinkedModel, vectors: Floats) -> dict[str, Floats]:
    """The inverse of `starting_vectors`."""
    (x, y), (vx, vy) = vectors.transpose(0, 2, 1)
    lengths = np.maximum(np.hypot(x, y), 1e-9)
    return {
        "angle": np.degrees(angle_of(vectors[0])),
        "angular_velocity": np.degrees((x * vy - y * vx) / lengths**2),
        "stretch": lengths - model.linkage.lengths,
        "stretch_rate": (x * vx + y * vy) / lengths,
    }


def posed_spring(
    model: LinkedModel, state: Floats, grip: Grip, target: Vector, snap: float
) -> Floats:
    """The vector of the spring above `grip` that comes nearest to `target`."""
    link = np.array(target) - model.equations.motion(state)[grip.inner, :2]
    farthest = np.diff(model.linkage.farthest(model.gravity))[grip.inner]
    length = np.clip(np.hypot(*link), 0.05 * model.linkage.lengths[grip.inner], farthest)
    vector: Floats = length * direction(snapped(angle_of(link), snap))
    return vector
