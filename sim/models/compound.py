"""Rigid bodies hinged in series. Their equations are in `articulated.py`."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sim.arrays import Floats
from sim.core import keys, skeleton
from sim.core.equations import Equations, Masses
from sim.core.figure import Bounds
from sim.core.linkage import Linkage
from sim.core.parameter import Fault, Parameter, Shape
from sim.core.skeleton import BRACKET, Rods, Skeleton, in_series
from sim.models.articulated import Bodies
from sim.models.chain import FRICTION, Chain
from sim.models.hinged import JOINT_KEYS

CENTER_OF_MASS = Parameter(
    "center_of_mass",
    "Distance along each link from its upper hinge to its centre of mass",
    "m",
    -1e4,
    1e4,
    "middle",
    Shape.PER_LINK,
    ("middle",),
    usual=(0.01, 5),
)
INERTIA = Parameter(
    "inertia",
    'Moment of inertia about the centre of mass; "uniform" is mass·length²/12',
    "kg·m²",
    0,
    1e14,
    "uniform",
    Shape.PER_LINK,
    ("uniform",),
    usual=(1e-4, 10),
)
FARTHEST_CENTRE = 100
"""From its hinge, in lengths of its link."""
LEAST_INERTIA, MOST_INERTIA = 1e-6, 1e4
"""Over mass·length². The least is about the hinge, and the most about the centre of mass."""


@dataclass(frozen=True, eq=False)
class _Series(Linkage):
    hinge_inertias: Floats

    @property
    def turning_masses(self) -> Floats:
        return self.hinge_inertias / self.lengths**2


class Compound(Chain):
    name = "compound"
    summary = "Rigid bodies hinged in series. The table of motion reports each one's far end."
    parameters = (
        keys.LINKS,
        replace(keys.LENGTH, meaning="From each hinge to the next, or to the tip"),
        replace(keys.MASS, meaning="Mass of each link"),
        CENTER_OF_MASS,
        INERTIA,
        keys.ANGLE,
        keys.ANGULAR_VELOCITY,
        FRICTION,
        *JOINT_KEYS,
    )

    @cached_property
    def bodies(self) -> Bodies:
        lengths, masses, centres, inertias = map(
            self.per_link, ("length", "mass", "center_of_mass", "inertia")
        )
        centres = np.where(np.isinf(centres), lengths / 2, centres)
        inertias = np.where(np.isinf(inertias), masses * lengths**2 / 12, inertias)
        return Bodies(lengths, masses, centres, inertias)

    @cached_property
    def linkage(self) -> Linkage:
        bodies, ends = self.bodies, self.bodies.end_masses
        masses = Masses(ends, ends, float(bodies.masses.sum()))
        return _Series(bodies.lengths, np.zeros(self.links), masses, bodies.hinge_inertias)

    @cached_property
    def skeleton(self) -> Skeleton:
        """A body whose mass is all at its far end is shown as a rod with a bob."""
        bodies, pairs = self.bodies, in_series(self.links)
        lengths, shares = bodies.lengths, bodies.centres / bodies.lengths
        is_bar = (shares != 1) | (bodies.inertias > 0)
        bars = skeleton.Bodies(pairs[is_bar], shares[is_bar], (bodies.masses / lengths)[is_bar])
        parts = (BRACKET, Rods(pairs[~is_bar]), bars)
        return Skeleton(bodies.masses * ~is_bar, float(lengths.sum()), parts, float(lengths.mean()))

    @cached_property
    def equations(self) -> Equations:
        return self.articulated_equations()

    @property
    def energy_scale(self) -> float:
        bodies = self.bodies
        distances = np.cumsum(bodies.lengths) - bodies.lengths + np.abs(bodies.centres)
        return self.gravity * float(bodies.masses @ distances)

    @cached_property
    def drags(self) -> Floats:
        return np.full(self.links, self.number("drag"))

    def conflicts(self) -> list[Fault]:
        bodies = self.bodies
        for link in np.flatnonzero(np.abs(bodies.centres) > FARTHEST_CENTRE * bodies.lengths):
            fix = f"keep it within {FARTHEST_CENTRE} lengths of the hinge"
            return [Fault("center_of_mass", f"that of link {link + 1} is too far away; {fix}")]
        least = LEAST_INERTIA * bodies.masses * bodies.lengths**2
        for link in np.flatnonzero(bodies.hinge_inertias < least):
            cause = f"link {link + 1} has its mass at its hinge, so nothing resists its turning"
            fix = f"use at least {1.01 * least[link]:.3g}, or move center_of_mass"
            return [Fault("inertia", f"{cause}; {fix}")]
        most = MOST_INERTIA * bodies.masses * bodies.lengths**2
        for link in np.flatnonzero(bodies.inertias > most):
            fix = f"use at most {0.99 * most[link]:.3g}, or make it longer or heavier"
            return [Fault("inertia", f"too large for link {link + 1}; {fix}")]
        return super().conflicts()

    def at_rest(self) -> Floats:
        """A link that is outweighed by what is behind its hinge points upwards."""
        return np.append(math.pi * (self.linkage.loads < 0), np.zeros(self.links))

    def kinetic_energy(self, states: Floats, motion: Floats) -> Floats:
        masses, centres = self.centres_of_mass(motion)
        moving = (centres[..., 2] ** 2 + centres[..., 3] ** 2) * masses
        turning = states[..., self.links :] ** 2 * self.bodies.inertias
        energy: Floats = 0.5 * (moving + turning).sum(axis=-1)
        return energy

    def centres_of_mass(self, motion: Floats) -> tuple[Floats, Floats]:
        beyond = (self.bodies.centres / self.bodies.lengths - 1)[:, None]
        return self.bodies.masses, motion + beyond * np.diff(motion, axis=-2, prepend=0)

    def envelope(self, states: Floats) -> Bounds:
        bodies = self.bodies
        overhang = np.maximum(-bodies.centres, bodies.centres - bodies.lengths).max(initial=0.0)
        return super().envelope(states).padded(float(overhang))

    def swing_rate(self) -> float | None:
        bodies = self.bodies
        if self.links > 1 or bodies.centres[0] <= 0:
            return None
        return math.sqrt((self.gravity * bodies.masses * bodies.centres / bodies.hinge_inertias)[0])
