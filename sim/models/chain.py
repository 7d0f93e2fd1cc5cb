"""Point masses joined by massless rods, solved in O(N) through the rods' tensions.

Link i has length Lᵢ, points along eᵢ = (sin θᵢ, −cos θᵢ) and ends in a mass with wᵢ = 1/mᵢ. Let
cᵢ and sᵢ be the cosine and sine of θᵢ − θᵢ₋₁, and aᵢ the acceleration that outside forces alone
would give mass i relative to the one above. The pivot has w = 0. Along and across each link:

    −wᵢ₋₁cᵢTᵢ₋₁ + (wᵢ₋₁ + wᵢ)Tᵢ − wᵢcᵢ₊₁Tᵢ₊₁ = Lᵢθ̇ᵢ² + aᵢ·eᵢ
    Lᵢθ̈ᵢ = wᵢsᵢ₊₁Tᵢ₊₁ − wᵢ₋₁sᵢTᵢ₋₁ + aᵢ·(cos θᵢ, sin θᵢ)

Friction b in the joint between two links resists their relative turning with b·(θ̇ᵢ₊₁ − θ̇ᵢ). A
massless link hands its torque on as opposite forces at its ends, counted as outside ones.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from sim.arrays import Floats, Vector, angle_of, as_point, snapped
from sim.core import keys
from sim.core.equations import Equations, Masses
from sim.core.linkage import Linkage
from sim.core.parameter import Fault, Parameter
from sim.core.plane import Outcome, Plane
from sim.core.skeleton import (
    BRACKET,
    Grip,
    Rods,
    Skeleton,
    in_series,
)
from sim.models import articulated, long_chain
from sim.models.hinged import JOINT_KEYS, HingedModel
from sim.native.pointers import Pointer, after
from sim.native.trig import sincos

FRICTION = Parameter(
    "friction",
    "Viscous torque in the joints between links, as in a rope",
    "N·m·s",
    0,
    1e6,
    0,
    usual=(1e-06, 1),
)
MOST_FRICTION = 1e5
"""Over the lightest mass times the square of the shortest length, in 1/s."""
MOST_DRY_LINKS = 20
"""Every joint that sticks or slips costs short steps, so a longer chain could not keep up."""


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
    sine, cosine = scratch, after(scratch, n)
    along, coupling, shear = after(scratch, 2 * n), after(scratch, 3 * n), after(scratch, 4 * n)
    across, friction = out, constants[3 * n]

    if n == 2 and not (pushed or friction):
        # The same equations solved by hand, for the sake of crowds and the map.
        sine_1, cosine_1 = sincos(state[0])
        s, c = sincos(state[1] - state[0])
        first = length[0] * state[2] * state[2] + gravity[0] * sine_1 - gravity[1] * cosine_1
        second = length[1] * state[3] * state[3]
        pull = w[0] * (second + c * first) / (w[1] + w[0] * s * s)  # w₁T₂
        out[0] = (gravity[0] * cosine_1 + gravity[1] * sine_1 + s * pull) * inverse_length[0]
        out[1] = s * (first + c * pull) * -inverse_length[1]
        return

    for i in range(n):
        sine[i], cosine[i] = sincos(state[i])
    for i in range(n):
        along[i] = length[i] * state[n + i] * state[n + i]
        across[i] = 0.0
    along[0] += gravity[0] * sine[0] - gravity[1] * cosine[0]
    across[0] = gravity[0] * cosine[0] + gravity[1] * sine[0]
    if pushed or friction:
        force_x, force_y = after(scratch, 5 * n), after(scratch, 6 * n)
        torque_above = 0.0
        for i in range(n):
            slip = state[n + min(i + 1, n - 1)] - state[n + i]
            out[n] -= friction * slip * slip
            end_force = (friction * slip - torque_above) * inverse_length[i]
            force_x[i], force_y[i] = end_force * cosine[i], end_force * sine[i]
            torque_above = friction * slip
        above_x = above_y = 0.0
        for i in range(n):
            own_x, own_y = force_x[i], force_y[i]
            if i < n - 1:
                own_x -= force_x[i + 1]
                own_y -= force_y[i + 1]
            if pushed:
                own_x += forces[2 * i]
                own_y += forces[2 * i + 1]
            own_x *= w[i]
            own_y *= w[i]
            along[i] += (own_x - above_x) * sine[i] - (own_y - above_y) * cosine[i]
            across[i] += (own_x - above_x) * cosine[i] + (own_y - above_y) * sine[i]
            above_x, above_y = own_x, own_y

    # Eliminate downwards, leaving Tᵢ = alongᵢ + couplingᵢ·Tᵢ₊₁. Row i's diagonal becomes
    # wᵢ + give, and `give` is a sum of positive terms, so extreme mass ratios cancel nothing.
    give = 0.0
    right_side = along[0]
    for i in range(n - 1):
        inverse = 1.0 / (w[i] + give)
        c = cosine[i + 1] * cosine[i] + sine[i + 1] * sine[i]
        s = sine[i + 1] * cosine[i] - cosine[i + 1] * sine[i]
        shear[i] = w[i] * s
        coupling[i] = w[i] * c * inverse
        along[i] = right_side * inverse
        give = w[i] * (give + w[i] * s * s) * inverse
        right_side = along[i + 1] + coupling[i] * right_side

    tension = right_side / (w[n - 1] + give)
    from_below = 0.0
    for i in range(n - 1, 0, -1):
        upper_tension = along[i - 1] + coupling[i - 1] * tension
        out[i] = (across[i] + from_below - shear[i - 1] * upper_tension) * inverse_length[i]
        from_below = shear[i - 1] * tension
        tension = upper_tension
    out[0] = (across[0] + from_below) * inverse_length[0]


def locate(n: int, length: Pointer, state: Pointer, motion: Pointer) -> None:
    for i in range(n):
        motion[2 * n + i], motion[3 * n + i] = sincos(state[i])
    x = y = vx = vy = 0.0
    for i in range(n):
        link_x, link_y = length[i] * motion[2 * n + i], -length[i] * motion[3 * n + i]
        x += link_x
        y += link_y
        vx -= link_y * state[n + i]
        vy += link_x * state[n + i]
        motion[i], motion[n + i], motion[2 * n + i], motion[3 * n + i] = x, y, vx, vy


class Chain(HingedModel):
    name = "chain"
    summary = "Point masses joined by massless rods."
    parameters: tuple[Parameter, ...] = (
        keys.LINKS,
        keys.LENGTH,
        keys.MASS,
        keys.ANGLE,
        keys.ANGULAR_VELOCITY,
        FRICTION,
        *JOINT_KEYS,
    )

    @cached_property
    def linkage(self) -> Linkage:
        return Linkage(
            self.per_link("length"), np.zeros(self.links), Masses.at_points(self.per_link("mass"))
        )

    @cached_property
    def skeleton(self) -> Skeleton:
        lengths = self.linkage.lengths
        return Skeleton(
            self.masses.gravitational,
            float(lengths.sum()),
            (BRACKET, Rods(in_series(self.links))),
            spacing=float(lengths.mean()),
        )

    @cached_property
    def bodies(self) -> articulated.Bodies:
        lengths = self.per_link("length")
        return articulated.Bodies(lengths, self.per_link("mass"), lengths, np.zeros(self.links))

    @cached_property
    def equations(self) -> Equations:
        if self.number("dry_friction"):  # tensions alone cannot tell which joints stick
            return self.articulated_equations()
        lengths, w = self.linkage.lengths, 1 / self.masses.gravitational
        constants = np.concatenate([lengths, w, 1 / lengths, [self.number("friction")]])
        equations = Equations(accelerate, locate, self.links, constants, self.scales(), self.links)
        if self.links < long_chain.FEWEST_LINKS:
            return equations
        constants = np.append(constants, long_chain.more_constants(w))
        return replace(
            equations,
            constants=constants,
            accelerate_one=long_chain.accelerate,
            favours_speed=self.links > 200,
        )

    def articulated_equations(self) -> Equations:
        frictions = self.number("friction"), self.number("dry_friction")
        constants = self.bodies.constants(*frictions, self.stopping_rate, self.damping)
        return Equations(
            articulated.accelerate, locate, self.links, constants, self.scales(), self.links
        )

    @property
    def dissipates(self) -> bool:
        return super().dissipates or self.number("friction") > 0

    def conflicts(self) -> list[Fault]:
        faults = super().conflicts()
        most = MOST_FRICTION * self.lightest * self.linkage.lengths.min() ** 2
        if self.number("friction") > most:
            faults.append(Fault("friction", f"would lock links this light; use at most {most:.3g}"))
        if self.number("dry_friction") and self.links > MOST_DRY_LINKS:
            fix = f"works with up to {MOST_DRY_LINKS} links; for more, use friction or damping"
            faults.append(Fault("dry_friction", fix))
        return faults

    def angles(self, states: Floats) -> Floats:
        return states[..., : self.links]

    @cached_property
    def plane(self) -> Plane | None:
        if self.links != 2:
            return None
        moments = as_point(self.linkage.loads * self.linkage.lengths)
        return Plane(Outcome.FLIP, np.zeros(4), 10.0, is_mirrored=True, moments=moments)

    def swing_rate(self) -> float | None:
        return math.sqrt(self.gravity / self.linkage.lengths[0]) if self.links == 1 else None

    def posed(self, state: Floats, grip: Grip, target: Vector, snap: float) -> Floats:
        """A rod turns alone about its upper end. A mass pulls the links above it along."""
        points = self.equations.motion(state)[: grip.outer + 1, :2]
        first = 0 if grip.is_mass else grip.inner
        links = reach_for(points[first:], self.linkage.lengths[first : grip.outer], target)
        posed = np.concatenate([state[: self.links], np.zeros(self.links)])
        posed[first : grip.outer] = snapped(angle_of(links), snap)
        return posed


def reach_for(points: Floats, lengths: Floats, target: Vector) -> Floats:
    """Link vectors that take the last point towards `target`, with the first point fixed.

    FABRIK: drag the chain by its end to the target, then by its start back home, and repeat.
    """
    joints = [complex(x, y) for x, y in points.tolist()]
    home, spans = joints[0], lengths.tolist()

    def drag(head: complex) -> None:
        joints.reverse()
        spans.reverse()
        joints[0] = head
        for i, span in enumerate(spans):
            gap = (joints[i + 1] - joints[i]) or -1j
            joints[i + 1] = joints[i] + gap * (span / abs(gap))

    for _ in range(max(2, min(100, 2000 // len(spans)))):
        drag(complex(*target))
        drag(home)
    links = np.diff(np.array(joints, np.complex128))
    return np.stack([links.real, links.imag], axis=-1)
