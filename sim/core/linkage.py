"""Masses hung in series from a pivot: the facts about them that need no equations of motion."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sim.arrays import Floats
from sim.core.equations import Masses
from sim.core.figure import Bounds
from sim.core.model import Model
from sim.core.parameter import Fault
from sim.core.skeleton import Grip

_FARTHEST_PULL = 2.5
"""A hand may stretch a spring to this many times its hanging length."""


@dataclass(frozen=True, eq=False)
class Linkage:
    """One entry for each mass i, which hangs from mass i − 1."""

    lengths: Floats
    """Rest distance from the point above."""
    compliances: Floats
    """1/stiffness of that link; 0 for a rod."""
    masses: Masses

    @cached_property
    def loads(self) -> Floats:
        """μᵢ: the mass that link i carries at its end. A counterweight can make it negative."""
        return self.carried(self.masses.gravitational)

    @property
    def span(self) -> float:
        """The rest distance from a hinge to the farthest mass."""
        return float(self.lengths.sum())

    @property
    def turning_masses(self) -> Floats:
        """Each link's own inertia about its hinge, over the square of its length."""
        return self.masses.inertial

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
        loads = np.abs(self.loads)
        sag = self.lengths + 0.5 * gravity * loads * self.compliances
        spare = max(energy + gravity * float(loads @ sag), 0.0)
        turning = (2 * spare / self.lengths + gravity * loads) / (
            self.turning_masses * self.lengths
        )
        springy = self.compliances > 0
        ringing = 2 / (self.compliances * self.masses.inertial)[springy]
        return float(np.sqrt(max(turning.max(), ringing.max(initial=0.0))))

    def envelope(self, gravity: float, energy: float) -> Bounds:
        """A box about the pivot that no mass can leave with `energy`, reckoned from the pivot.

        Pull mass k along u with a force λ. Link j then bears fⱼ = λu·[j ≤ k] − μⱼg·ŷ, and for
        every λ > 0, u·rₖ ≤ (E + Σⱼ |fⱼ|lⱼ + |fⱼ|²/2kⱼ) / λ. Take the least over a range of λ.
        """
        count = len(self.lengths)
        weights = gravity * self.loads
        typical = abs(weights[0]) + abs(energy) / self.lengths.sum() + 1e-9 * self.masses.total
        pulls = typical * np.geomspace(1e-4, 1e3, 57)[:, None]
        masses = np.unique(np.linspace(0, count - 1, 8).astype(int))

        def capacity(force: Floats) -> Floats:
            return np.abs(force) * (self.lengths + 0.5 * np.abs(force) * self.compliances)

        unpulled = capacity(weights)

        def extent(force: Floats) -> float:
            gained = np.cumsum(capacity(force) - unpulled, axis=1)[:, masses]
            limits = (energy + unpulled.sum() + gained) / pulls
            return max(0.0, float(limits.min(axis=0).max()))

        side = extent(np.hypot(pulls, weights))
        return Bounds(-side, -extent(pulls + weights), side, extent(pulls - weights))


class LinkedModel(Model):
    """A model whose limits can be worked out from its `linkage`, in place of being estimated."""

    @cached_property
    @abstractmethod
    def linkage(self) -> Linkage: ...

    @cached_property
    def masses(self) -> Masses:
        return self.linkage.masses

    @property
    def span(self) -> float:
        return self.linkage.span

    @property
    def energy_scale(self) -> float:
        """g·Σ mᵢ·(rest distance of mass i from the pivot)."""
        return self.gravity * float((self.linkage.loads * self.linkage.lengths).sum())

    @property
    def lightest(self) -> float:
        return float(self.linkage.turning_masses.min())

    def reach_of(self, grip: Grip) -> tuple[Floats, float]:
        return self.linkage.reach_of(grip, self.gravity)

    def supports(self, state: Floats, forces: Floats) -> Floats:
        return self.linkage.carried(forces - self.sideways_forces(state))

    def sideways_forces(self, state: Floats) -> Floats | float:
        """On each mass, from whatever is neither a link, gravity, damping nor a hand."""
        return 0.0

    def fastest_rate(self, states: Floats) -> float:
        return self.linkage.fastest_rate(self.gravity, self._most_energy(states))

    def envelope(self, states: Floats) -> Bounds:
        energy = self._most_energy(states)
        if self.is_driven:  # a drive or a torque may stand it upright at any time
            energy = max(energy, self.energy_scale)
        box = self.linkage.envelope(self.gravity, energy).padded(self.shake)
        x, y = self.pivot.tolist()
        return Bounds(box.left + x, box.bottom + y, box.right + x, box.top + y)

    def conflicts(self) -> list[Fault]:
        return self.size_conflicts(float(self.linkage.lengths.min()))

    def _most_energy(self, states: Floats) -> float:
        return float(self.energy(states).total.max()) - self.pivot_energy
