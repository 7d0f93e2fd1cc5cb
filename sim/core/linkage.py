"""Masses hung in series from a pivot: the facts about them that need no equations of motion."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sim.arrays import Floats
from sim.core.figure import Bounds, Grip

_FARTHEST_PULL = 2.5
"""A hand may stretch a spring to this many times its hanging length."""


@dataclass(frozen=True, eq=False)
class Linkage:
    """One entry for each mass i, which hangs from mass i − 1."""

    lengths: Floats
    """Rest distance from the point above."""
    compliances: Floats
    """1/stiffness of that link; 0 for a rod."""
    gravitational_masses: Floats
    """Gravitational energy is g·Σ heft·y. For a point mass this is its mass."""
    inertial_masses: Floats
    """Kinetic energy is ½·Σ inertia·v². For a point mass this is its mass."""
    total_mass: float

    @classmethod
    def of_point_masses(cls, lengths: Floats, masses: Floats, compliances: Floats) -> Self:
        return cls(lengths, compliances, masses, masses, float(masses.sum()))

    @cached_property
    def loads(self) -> Floats:
        """μᵢ: the heft that link i carries."""
        return self.carried(self.gravitational_masses)

    @property
    def span(self) -> float:
        """The rest distance from a hinge to the farthest mass."""
        return float(self.lengths.sum())

    def carried(self, forces: Floats) -> Floats:
        """What each link passes on, if each mass needs one of `forces`."""
        return np.cumsum(forces[::-1], axis=0)[::-1]

    def reach_of(self, grip: Grip, gravity: float) -> tuple[Floats, float]:
        """The centre, from the pivot, and the radius of the disc that a hand can move `grip` in."""
        inner, outer = self.farthest(gravity)[[grip.inner, grip.outer]]
        return np.zeros(2), float(inner + grip.fraction * (outer - inner))

    def hanging_lengths(self, gravity: float) -> Floats:
        return self.lengths + gravity * self.loads * self.compliances

    def farthest(self, gravity: float) -> Floats:
        """How far from the pivot a hand can take each point, the pivot first."""
        pulled = _FARTHEST_PULL * self.hanging_lengths(gravity)
        return np.cumsum([0.0, *np.where(self.compliances > 0, pulled, self.lengths)])

    def fastest_rate(self, gravity: float, energy: float) -> float:
        """Roughly the fastest turning or ringing, in rad/s, with `energy` from the pivot."""
        sag = self.lengths + 0.5 * gravity * self.loads * self.compliances
        spare = max(energy + gravity * float(self.loads @ sag), 0.0)
        turning = (2 * spare / self.lengths + gravity * self.loads) / (
            self.inertial_masses * self.lengths
        )
        springy = self.compliances > 0
        ringing = 2 / (self.compliances * self.inertial_masses)[springy]
        return float(np.sqrt(max(turning.max(), ringing.max(initial=0.0))))

    def envelope(self, gravity: float, energy: float) -> Bounds:
        """A box about the pivot that no mass can leave with `energy`, reckoned from the pivot.

        Pull mass k along u with a force λ. Link j then bears fⱼ = λu·[j ≤ k] − μⱼg·ŷ, and for
        every λ > 0, u·rₖ ≤ (E + Σⱼ |fⱼ|lⱼ + |fⱼ|²/2kⱼ) / λ. Take the least over a range of λ.
        """
        count = len(self.lengths)
        weights = gravity * self.loads
        typical = weights[0] + abs(energy) / self.lengths.sum() + 1e-9 * self.total_mass
        pulls = typical * np.geomspace(1e-4, 1e3, 57)[:, None]
        masses = np.unique(np.linspace(0, count - 1, 8).astype(int))

        def capacity(force: Floats) -> Floats:
            return force * (self.lengths + 0.5 * force * self.compliances)

        unpulled = capacity(weights)

        def extent(force: Floats) -> float:
            gained = np.cumsum(capacity(force) - unpulled, axis=1)[:, masses]
            limits = (energy + unpulled.sum() + gained) / pulls
            return max(0.0, float(limits.min(axis=0).max()))

        side = extent(np.hypot(pulls, weights))
        return Bounds(-side, -extent(pulls + weights), side, extent(np.abs(pulls - weights)))
