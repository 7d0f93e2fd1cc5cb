"""A chain in which each link is a rod or a spring, solved in O(N).

A spring's tension is known, so it acts on its two masses as an outside force. What is left is the
chain's tridiagonal system for the rods' tensions, which falls apart at every spring.

Coordinates: the angle of each rod, then (x, y) of each spring's link vector.
"""

from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Vector, angle_of, as_point, snapped, wrapped
from sim.core import keys
from sim.core.equations import Equations, Masses
from sim.core.linkage import Linkage, LinkedModel
from sim.core.parameter import Fault
from sim.core.skeleton import (
    BRACKET,
    Grip,
    Rods,
    Skeleton,
    Springs,
    in_series,
)
from sim.models import spring
from sim.models.chain import reach_for
from sim.models.spring import pull
from sim.native.pointers import Pointer, after
from sim.native.trig import sincos

RIGID = "rigid"
_STRETCHES = (spring.STRETCH.key, spring.STRETCH_RATE.key)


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
    # A stiffness of 0 marks a rod. `slot` is where a link's coordinates are in the state.
    length, stiffness, w = constants, after(constants, n), after(constants, 2 * n)
    slot, rates = after(constants, 3 * n), after(state, int(constants[4 * n]))
    way_x, way_y, along, coupling = (
        scratch,
        after(scratch, n),
        after(scratch, 2 * n),
        after(scratch, 3 * n),
    )
    pull_x, pull_y = after(scratch, 4 * n), after(scratch, 5 * n + 1)

    for i in range(n):
        at = int(slot[i])
        way_x[i] = way_y[i] = pull_x[i] = pull_y[i] = 0.0
        if stiffness[i]:
            pull_x[i], pull_y[i] = pull(state[at], state[at + 1], length[i], stiffness[i])
        else:
            sine, cosine = sincos(state[at])
            way_x[i], way_y[i] = sine, -cosine
    pull_x[n] = pull_y[n] = 0.0

    # Eliminate downwards, as the chain does, leaving Tᵢ = alongᵢ + couplingᵢ·Tᵢ₊₁.
    above_x, above_y = -gravity[0], -gravity[1]
    give = handed_down = 0.0
    for i in range(n):
        own_x, own_y = pull_x[i + 1] - pull_x[i], pull_y[i + 1] - pull_y[i]
        if pushed:
            own_x += forces[2 * i]
            own_y += forces[2 * i + 1]
        own_x, own_y = w[i] * own_x, w[i] * own_y
        if stiffness[i]:
            along[i] = coupling[i] = 0.0
            give, handed_down = w[i], 0.0
        else:
            rate, below = rates[int(slot[i])], min(i + 1, n - 1)
            right_side = handed_down + length[i] * rate * rate
            right_side += (own_x - above_x) * way_x[i] + (own_y - above_y) * way_y[i]
            c = way_x[below] * way_x[i] + way_y[below] * way_y[i]
            s = way_y[below] * way_x[i] - way_x[below] * way_y[i]
            inverse = 1.0 / (w[i] + give)
            along[i], coupling[i] = right_side * inverse, w[i] * c * inverse
            give, handed_down = w[i] * (give + w[i] * s * s) * inverse, coupling[i] * right_side
        above_x, above_y = own_x, own_y

    tension = 0.0
    for i in range(n - 1, -1, -1):
        tension = along[i] + coupling[i] * tension
        pull_x[i] += tension * way_x[i]
        pull_y[i] += tension * way_y[i]

    # With every link's pull known, each mass obeys Newton's law.
    above_x, above_y = -gravity[0], -gravity[1]
    for i in range(n):
        own_x, own_y = pull_x[i + 1] - pull_x[i], pull_y[i + 1] - pull_y[i]
        if pushed:
            own_x += forces[2 * i]
            own_y += forces[2 * i + 1]
        own_x, own_y, at = w[i] * own_x, w[i] * own_y, int(slot[i])
        if stiffness[i]:
            out[at], out[at + 1] = own_x - above_x, own_y - above_y
        else:
            out[at] = ((own_y - above_y) * way_x[i] - (own_x - above_x) * way_y[i]) * (
                1 / length[i]
            )
        above_x, above_y = own_x, own_y


def locate(n: int, constants: Pointer, state: Pointer, motion: Pointer) -> None:
    length, stiffness, slot = constants, after(constants, n), after(constants, 3 * n)
    rates = after(state, int(constants[4 * n]))
    x = y = vx = vy = 0.0
    for i in range(n):
        at = int(slot[i])
        if stiffness[i]:
            x, y, vx, vy = x + state[at], y + state[at + 1], vx + rates[at], vy + rates[at + 1]
        else:
            sine, cosine = sincos(state[at])
            link_x, link_y = length[i] * sine, -length[i] * cosine
            x, y, vx, vy = x + link_x, y + link_y, vx - link_y * rates[at], vy + link_x * rates[at]
        motion[i], motion[n + i], motion[2 * n + i], motion[3 * n + i] = x, y, vx, vy


class Mixed(LinkedModel):
    name = "mixed"
    summary = "Point masses joined by links, each a massless rod or spring."
    parameters = (
        keys.LINKS,
        replace(keys.LENGTH, meaning="Length of each rod, or rest length of each spring"),
        keys.MASS,
        replace(
            spring.STIFFNESS,
            meaning='Stiffness of each link; "rigid" makes it a rod',
            words=(RIGID,),
        ),
        keys.ANGLE,
        keys.ANGULAR_VELOCITY,
        spring.STRETCH,
        spring.STRETCH_RATE,
    )

    @cached_property
    def _is_rod(self) -> NDArray[np.bool_]:
        return np.isinf(self.per_link("stiffness"))

    @cached_property
    def _rods(self) -> int:
        return int(self._is_rod.sum())

    @cached_property
    def _rest_lengths(self) -> Floats:
        return self.linkage.lengths[~self._is_rod]

    @property
    def layout(self) -> object:
        return self._is_rod.tobytes()

    @cached_property
    def linkage(self) -> Linkage:
        return Linkage(
            self.per_link("length"),
            1 / self.per_link("stiffness"),
            Masses.at_points(self.per_link("mass")),
        )

    @cached_property
    def skeleton(self) -> Skeleton:
        hanging, pairs = self.linkage.hanging_lengths(self.gravity), in_series(self.links)
        return Skeleton(
            self.masses.gravitational,
            float(hanging.sum()),
            (BRACKET, Rods(pairs[self._is_rod]), Springs(pairs[~self._is_rod], self._rest_lengths)),
            spacing=float(hanging.mean()),
        )

    @cached_property
    def equations(self) -> Equations:
        is_rod, lengths = self._is_rod, self.linkage.lengths
        slots = np.where(is_rod, np.cumsum(is_rod) - 1, self._rods + 2 * np.cumsum(~is_rod) - 2)
        sizes = np.append(np.ones(self._rods), np.repeat(lengths[~is_rod], 2))
        stiffness = np.where(is_rod, 0, self.per_link("stiffness"))
        constants = np.concatenate(
            [lengths, stiffness, 1 / self.masses.gravitational, slots, [len(sizes)]]
        )
        scales = np.concatenate([sizes, sizes * self.typical_rate()])
        return Equations(accelerate, locate, self.links, constants, scales, self._rods)

    def conflicts(self) -> list[Fault]:
        """One number for a stretch means the springs alone; in a list, a rod's must be 0."""
        fix = f'a "{RIGID}" link cannot stretch; use 0 for it'
        stretched = [
            Fault(key, fix)
            for key in _STRETCHES
            if isinstance(self.values[key], tuple) and self.per_link(key)[self._is_rod].any()
        ]
        return super().conflicts() + spring.spring_conflicts(self) + stretched

    def changed(self, /, **values: object) -> Self:
        """A link that becomes a rod loses its stretch."""
        merged = {**self.given, **values}
        is_rod = np.array(merged.get("stiffness", 0), object) == RIGID
        for key in _STRETCHES:
            if isinstance(given := merged.get(key), list | tuple) and is_rod.size in (
                1,
                len(given),
            ):
                merged[key] = np.where(is_rod, 0, given).tolist()
        return type(self)(**merged)

    def start(self) -> Floats:
        angles = wrapped(np.radians(self.per_link("angle")))
        hinged = np.stack([angles, np.radians(self.per_link("angular_velocity"))])
        return self._state(hinged, spring.starting_vectors(self))

    def described(self, state: Floats) -> dict[str, Floats]:
        vectors = np.zeros((2, self.links, 2))
        vectors[:, ~self._is_rod] = state.reshape(2, -1)[:, self._rods :].reshape(2, -1, 2)
        described = spring.described_vectors(self, vectors)
        hinged = np.degrees(state.reshape(2, -1)[:, : self._rods])
        for key, values in zip(described, (*hinged, 0, 0), strict=True):
            described[key][self._is_rod] = values
        return described

    def at_rest(self) -> Floats:
        vectors = np.zeros((2, self.links, 2))
        vectors[0, :, 1] = -self.linkage.hanging_lengths(self.gravity)
        return self._state(np.zeros((2, self.links)), vectors)

    def angles(self, states: Floats) -> Floats:
        angles = np.empty((*states.shape[:-1], self.links))
        angles[..., self._is_rod] = states[..., : self._rods]
        angles[..., ~self._is_rod] = angle_of(self._spring_vectors(states))
        return angles

    def elastic_energy(self, states: Floats) -> Floats:
        stretch = np.linalg.norm(self._spring_vectors(states), axis=-1) - self._rest_lengths
        energy: Floats = 0.5 * (stretch**2 / self.linkage.compliances[~self._is_rod]).sum(axis=-1)
        return energy

    def swing_rate(self) -> float | None:
        is_simple = self.links == self._rods == 1
        return float(np.sqrt(self.gravity / self.span)) if is_simple else None

    def turned(self, state: Floats, angles: Floats) -> Floats:
        states = np.tile(state.reshape(2, -1), (len(angles), 1, 1))
        states[:, 0, : self._rods] = wrapped(state[: self._rods] + angles[:, None])
        vectors = state.reshape(2, -1)[:, self._rods :].copy().view(np.complex128)
        states[..., self._rods :] = (vectors * np.exp(1j * angles)[:, None, None]).view(np.float64)
        return states.reshape(len(angles), -1)

    def posed(self, state: Floats, grip: Grip, target: Vector, snap: float) -> Floats:
        """A spring stretches to the target. A rod pulls along the rods above it, up to a spring."""
        points, last = self.equations.motion(state)[:, :2], grip.outer - 1
        hinged, vectors = np.zeros((2, self.links)), np.zeros((2, self.links, 2))
        hinged[0], vectors[0] = self.angles(state), np.diff(points, axis=0)
        if self._is_rod[last]:
            springs_above = np.flatnonzero(~self._is_rod[:last])
            first = int(springs_above.max(initial=-1)) + 1 if grip.is_mass else last
            links = reach_for(
                points[first : last + 2], self.linkage.lengths[first : last + 1], target
            )
            hinged[0, first : last + 1] = snapped(angle_of(links), snap)
            if first and grip.is_mass:  # the spring makes up what the rods cannot reach
                hinge = as_point(np.array(target) - links.sum(axis=0))
                vectors[0, first - 1] = spring.posed_spring(
                    self, state, Grip.on_mass(first), hinge, 0
                )
        else:
            vectors[0, last] = spring.posed_spring(self, state, grip, target, snap)
        return self._state(hinged, vectors)

    def _state(self, hinged: Floats, vectors: Floats) -> Floats:
        """From every link's angle and rate, and every link's vector and its rate."""
        springs = vectors[:, ~self._is_rod].reshape(2, -1)
        return np.hstack([hinged[:, self._is_rod], springs]).ravel()

    def _spring_vectors(self, states: Floats) -> Floats:
        coordinates = states[..., self._rods : states.shape[-1] // 2]
        return coordinates.reshape(*states.shape[:-1], self.links - self._rods, 2)
