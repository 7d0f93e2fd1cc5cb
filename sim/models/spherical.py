"""Point masses on massless rods in three dimensions, solved in O(N) through the rods' tensions.

Polar angles are singular where a link hangs, so the state holds a vector dᵢ along each link: every
x, then every y and every z, then their rates. Only its direction uᵢ = dᵢ/ρᵢ matters, so a rod keeps
its length exactly. With wᵢ = 1/mᵢ, cᵢ = uᵢ₋₁·uᵢ, and aᵢ as for the chain:

    −wᵢ₋₁cᵢTᵢ₋₁ + (wᵢ₋₁ + wᵢ)Tᵢ − wᵢcᵢ₊₁Tᵢ₊₁ = Lᵢ|u̇ᵢ|² + aᵢ·uᵢ
    üᵢ = (the part of aᵢ + wᵢ₋₁Tᵢ₋₁uᵢ₋₁ + wᵢTᵢ₊₁uᵢ₊₁ that is across uᵢ)/Lᵢ − |u̇ᵢ|²uᵢ

The length ρ starts at 1 and obeys ρ̈ = −κρ̇, which stops rounding errors from making it run away.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from sim.arrays import Floats, Vector, places, snapped
from sim.core import keys
from sim.core.equations import Equations, Masses
from sim.core.linkage import Linkage, LinkedModel
from sim.core.parameter import Parameter, Shape
from sim.core.skeleton import BRACKET, Grip, Rods, Skeleton, in_series
from sim.native.jit import inlined
from sim.native.pointers import Pointer, after

ANGLE = replace(keys.ANGLE, meaning="Starting angle from straight down", usual=(0, 180))
ANGULAR_VELOCITY = replace(keys.ANGULAR_VELOCITY, meaning="Starting rate of the angle")
AZIMUTH = Parameter(
    "azimuth",
    "Which way the link leans: 0 is to the right, and 90 towards the viewer",
    "degrees",
    -1e6,
    1e6,
    0,
    Shape.PER_LINK,
    usual=(-180, 180),
)
AZIMUTH_RATE = replace(
    keys.ANGULAR_VELOCITY, key="azimuth_rate", meaning="Starting rate of turn about the vertical"
)

Triple = tuple[float, float, float]


@inlined
def _of_link(values: Pointer, n: int, i: int) -> Triple:
    return values[i], values[n + i], values[2 * n + i]


@inlined
def _dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def _cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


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
    length, w, inverse_length = constants, after(constants, n), after(constants, 2 * n)
    settling, rates, units = constants[3 * n], after(state, 3 * n), scratch
    size, inverse_size = after(scratch, 3 * n), after(scratch, 4 * n)
    along, coupling = after(scratch, 5 * n), after(scratch, 6 * n)

    for i in range(3 * n):  # until the last loop, `out` holds each aᵢ
        out[i] = 0.0
    out[0], out[n] = gravity[0], gravity[1]
    if pushed:
        for i in range(n):
            for axis in range(3):
                out[axis * n + i] += w[i] * forces[3 * i + axis]
                if i < n - 1:
                    out[axis * n + i + 1] -= w[i] * forces[3 * i + axis]
    for i in range(n):
        d = _of_link(state, n, i)
        size[i] = math.sqrt(_dot(d, d))
        inverse_size[i] = 1.0 / size[i]
        for axis in range(3):
            units[axis * n + i] = state[axis * n + i] * inverse_size[i]
        u = _of_link(units, n, i)
        spin = _cross(u, _of_link(rates, n, i))
        along[i] = length[i] * _dot(spin, spin) * inverse_size[i] * inverse_size[i]
        along[i] += _dot(_of_link(out, n, i), u)

    # Eliminate downwards as the chain does, leaving Tᵢ = alongᵢ + couplingᵢ·Tᵢ₊₁.
    give = 0.0
    right_side = along[0]
    for i in range(n - 1):
        inverse = 1.0 / (w[i] + give)
        u, below = _of_link(units, n, i), _of_link(units, n, i + 1)
        bend = _cross(u, below)
        coupling[i] = w[i] * _dot(u, below) * inverse
        along[i] = right_side * inverse
        give = w[i] * (give + w[i] * _dot(bend, bend)) * inverse
        right_side = along[i + 1] + coupling[i] * right_side

    tension = right_side / (w[n - 1] + give)
    for i in range(n - 1, -1, -1):
        if i:
            upper_tension = along[i - 1] + coupling[i - 1] * tension
            for axis in range(3):
                own = axis * n + i
                out[own] += w[i - 1] * upper_tension * units[own - 1]
                out[own - 1] += w[i - 1] * tension * units[own]
            tension = upper_tension
        # d̈ = ρü + 2ρ̇u̇ + ρ̈u
        u, rate = _of_link(units, n, i), _of_link(rates, n, i)
        spin, growth = _cross(u, rate), _dot(u, rate)
        across, turning = _cross(_cross(u, _of_link(out, n, i)), u), _cross(spin, u)
        of_across, of_turning = size[i] * inverse_length[i], 2.0 * growth * inverse_size[i]
        inwards = _dot(spin, spin) * inverse_size[i] + settling * growth
        out[i] = of_across * across[0] + of_turning * turning[0] - inwards * u[0]
        out[n + i] = of_across * across[1] + of_turning * turning[1] - inwards * u[1]
        out[2 * n + i] = of_across * across[2] + of_turning * turning[2] - inwards * u[2]


def locate(n: int, length: Pointer, state: Pointer, motion: Pointer) -> None:
    x = y = z = vx = vy = vz = 0.0
    for i in range(n):
        d, rate = _of_link(state, n, i), _of_link(after(state, 3 * n), n, i)
        inverse_size = 1.0 / math.sqrt(_dot(d, d))
        factor, growth = length[i] * inverse_size, _dot(d, rate) * inverse_size * inverse_size
        x += factor * d[0]
        y += factor * d[1]
        z += factor * d[2]
        vx += factor * (rate[0] - growth * d[0])
        vy += factor * (rate[1] - growth * d[1])
        vz += factor * (rate[2] - growth * d[2])
        motion[i], motion[n + i], motion[2 * n + i] = x, y, z
        motion[3 * n + i], motion[4 * n + i], motion[5 * n + i] = vx, vy, vz


class Spherical(LinkedModel):
    name = "spherical"
    summary = "Point masses on massless rods that swing in three dimensions."
    parameters = (
        keys.LINKS,
        keys.LENGTH,
        keys.MASS,
        ANGLE,
        AZIMUTH,
        ANGULAR_VELOCITY,
        AZIMUTH_RATE,
    )

    @cached_property
    def linkage(self) -> Linkage:
        return Linkage(
            self.per_link("length"), np.zeros(self.links), Masses.at_points(self.per_link("mass"))
        )

    @cached_property
    def skeleton(self) -> Skeleton:
        parts = (BRACKET, Rods(in_series(self.links)))
        return Skeleton(self.masses.gravitational, self.span, parts, self.span / self.links)

    @cached_property
    def equations(self) -> Equations:
        lengths, rate = self.linkage.lengths, self.typical_rate()
        constants = np.concatenate([lengths, 1 / self.masses.gravitational, 1 / lengths, [rate]])
        scales = np.repeat([1.0, rate], 3 * self.links)
        return Equations(accelerate, locate, self.links, constants, scales, 0, dimensions=3)

    def start(self) -> Floats:
        return self._started(np.zeros(()))

    def at_rest(self) -> Floats:
        return np.repeat([0.0, -1, 0, 0, 0, 0], self.links)

    def described(self, state: Floats) -> dict[str, Floats]:
        units, turning, _ = _directions(state)
        (x, y, z), (vx, _, vz) = units.T, turning.T
        lean, azimuth = np.hypot(x, z), np.arctan2(z, x)
        # A vertical link has no azimuth of its own. It takes that of its velocity, on the side
        # of the one that was given. So does a link too nearly vertical for its rate to be written.
        is_vertical = np.abs(x * vz - z * vx) >= math.radians(AZIMUTH_RATE.high) * lean**2
        given = np.radians(self.per_link("azimuth"))
        astray = np.where(np.hypot(vx, vz) > 0, np.arctan2(vz, vx) - given, 0)
        azimuth = np.where(is_vertical, given + astray - np.pi * np.rint(astray / np.pi), azimuth)
        angle = np.arctan2(x * np.cos(azimuth) + z * np.sin(azimuth), -y)
        rising = (turning * _polar_axes(angle, azimuth)[1]).sum(axis=-1)
        circling = np.divide(x * vz - z * vx, lean**2, out=0 * lean, where=~is_vertical)
        names = (ANGLE.key, AZIMUTH.key, ANGULAR_VELOCITY.key, AZIMUTH_RATE.key)
        return dict(zip(names, np.degrees([angle, azimuth, rising, circling]), strict=True))

    def turned(self, state: Floats, angles: Floats) -> Floats:
        """Away from the start, each link turns about the same axis as it does there, because
        its own azimuth would jump as it passed through the vertical."""
        if np.array_equal(state, self.start()):
            return self._started(angles[:, None])
        axis = _polar_axes(np.zeros(self.links), np.radians(self.per_link("azimuth")))[2]
        cosine, sine = np.cos(angles)[:, None, None], np.sin(angles)[:, None, None]

        def rotated(vectors: Floats) -> Floats:  # Rodrigues' formula
            along = axis * (axis * vectors).sum(axis=-1, keepdims=True)
            result: Floats = along + cosine * (vectors - along) + sine * np.cross(axis, vectors)
            return result

        return _state_of(*map(rotated, _vectors(state)))

    def difference(self, states: Floats, others: Floats) -> Floats:
        """A change in the vectors' lengths is no change, and must not count as one in chaos."""
        (units, turning, _), (other_units, other_turning, sizes) = map(
            _directions, (states, others)
        )
        return _state_of(sizes * (units - other_units), sizes * (turning - other_turning))

    def aimed(self, state: Floats, grip: Grip, target: Vector, sight: Vector) -> Vector:
        points, way = places(self.equations.motion(state)), np.array(sight)
        is_rigid = not grip.is_mass or grip.outer == 1
        centre = points[grip.inner if is_rigid else 0]
        lengths = self.linkage.lengths[: grip.outer]
        radius = grip.fraction * lengths[-1] if is_rigid else lengths.sum()
        nearest = target - way * ((target - centre) @ way)
        half_chord = math.sqrt(max(radius**2 - math.dist(nearest, centre) ** 2, 0))
        depth = (grip.of(points) - centre) @ way
        # Of the two places where the line meets a rod's sphere, keep to the side that it is on.
        # From the rim between them, go to the far side, which is the lower.
        depth = math.copysign(radius, depth + 0.05 * radius) if is_rigid else depth
        return tuple(nearest + way * np.clip(depth, -half_chord, half_chord))

    def posed(self, state: Floats, grip: Grip, target: Vector, snap: float) -> Floats:
        """A rod turns alone about its upper end. A mass pulls the links above it along."""
        moved = slice(0 if grip.is_mass else grip.inner, grip.outer)
        points = places(self.equations.motion(state))[moved.start : moved.stop + 1]
        x, y, z = _reaching(points, self.linkage.lengths[moved], target).T
        angles = snapped(np.array([np.arctan2(np.hypot(x, z), -y), np.arctan2(z, x)]), snap)
        units = _directions(state)[0]
        units[moved] = _polar_axes(*angles)[0]
        return _state_of(units, 0 * units)

    def _started(self, nudges: Floats) -> Floats:
        angle, azimuth, rising, circling = (
            np.radians(self.per_link(each.key))
            for each in (ANGLE, AZIMUTH, ANGULAR_VELOCITY, AZIMUTH_RATE)
        )
        angle = angle + nudges
        units, outwards, around = _polar_axes(angle, azimuth)
        sideways = (circling * np.sin(angle))[..., None]
        return _state_of(units, rising[:, None] * outwards + sideways * around)


def _polar_axes(angle: Floats, azimuth: Floats) -> tuple[Floats, Floats, Floats]:
    """Unit vectors along a link, towards a larger angle, and towards a larger azimuth."""
    sine, cosine, x, z = np.sin(angle), np.cos(angle), np.cos(azimuth), np.sin(azimuth)
    return (
        np.stack([sine * x, -cosine, sine * z], axis=-1),
        np.stack([cosine * x, sine, cosine * z], axis=-1),
        np.stack([-z, 0 * x, x], axis=-1),
    )


def _vectors(states: Floats) -> tuple[Floats, Floats]:
    """Each d and each ḋ, shaped (…, link, axis)."""
    both = states.reshape(*states.shape[:-1], 6, states.shape[-1] // 6).swapaxes(-1, -2)
    return both[..., :3], both[..., 3:]


def _state_of(vectors: Floats, rates: Floats) -> Floats:
    both = np.concatenate([vectors, rates], axis=-1).swapaxes(-1, -2)
    return both.reshape(*both.shape[:-2], 6 * both.shape[-1])


def _directions(states: Floats) -> tuple[Floats, Floats, Floats]:
    """Each u, u̇ and ρ."""
    vectors, rates = _vectors(states)
    sizes = np.linalg.norm(vectors, axis=-1, keepdims=True)
    units = vectors / sizes
    return units, (rates - units * (units * rates).sum(axis=-1, keepdims=True)) / sizes, sizes


def _reaching(points: Floats, lengths: Floats, target: Vector) -> Floats:
    """Link vectors that take the last point towards `target`, by FABRIK as for the chain."""
    joints, spans = [tuple(point) for point in points.tolist()], lengths.tolist()
    home = joints[0]
    for head in (target, home) * max(2, min(100, 1000 // len(spans))):
        joints.reverse()
        spans.reverse()
        joints[0] = head
        for i, span in enumerate(spans):
            (x, y, z), (next_x, next_y, next_z) = joints[i : i + 2]
            if share := math.dist(joints[i], joints[i + 1]) / span:
                joints[i + 1] = (
                    x + (next_x - x) / share,
                    y + (next_y - y) / share,
                    z + (next_z - z) / share,
                )
            else:
                joints[i + 1] = (x, y - span, z)
    return np.diff(np.array(joints), axis=0)
