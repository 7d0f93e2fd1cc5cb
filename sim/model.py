"""What every type of pendulum provides, and what it gets in return."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar, Self

import numpy as np

from sim import keys
from sim.arrays import Floats, Ints, Point, wrapped
from sim.equations import Equations
from sim.figure import Bounds, Figure, Grip, Skeleton
from sim.linkage import Linkage
from sim.parameter import Fault, FaultsError, Parameter, Shape, Value, read_all, unknown_keys

MOST_MASSES = 6_000_000
"""Copies times masses, in one scene."""


@dataclass(frozen=True, eq=False)
class Energy:
    """In joules. Gravitational energy is zero at y = 0."""

    kinetic: Floats
    gravitational: Floats
    elastic: Floats

    @property
    def potential(self) -> Floats:
        return self.gravitational + self.elastic

    @property
    def total(self) -> Floats:
        return self.kinetic + self.potential


class Model(ABC):
    """A pendulum's immutable parameters. Its state is a separate array of floats.

    It is built from the keys of a scene file, in the file's units, and raises FaultsError for any
    that are not allowed. Methods that take `states` accept any leading axes.
    """

    name: ClassVar[str]
    summary: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]

    def __init__(self, /, **given: object) -> None:
        declared = (*self.parameters, *keys.COMMON, keys.GRAVITY)
        faults = unknown_keys(given, (parameter.key for parameter in declared))
        self.values: Mapping[str, Value] = MappingProxyType(read_all(declared, given, faults))
        if faults:
            raise FaultsError(faults)
        self._given = {key: self.values[key] for key in given}
        self.gravity = self.number("gravity")
        self.damping = self.number("damping")
        self.pivot = np.array(self.values["pivot"], np.float64)
        self.copies = int(self.number("copies"))
        self.links = self._count_links("links" in given)
        if faults := self.conflicts():
            raise FaultsError(faults)

    # What a type of pendulum provides.

    @cached_property
    @abstractmethod
    def linkage(self) -> Linkage: ...

    @cached_property
    @abstractmethod
    def skeleton(self) -> Skeleton: ...

    @cached_property
    @abstractmethod
    def equations(self) -> Equations: ...

    @abstractmethod
    def start(self) -> Floats:
        """The state that the parameters describe."""

    @abstractmethod
    def described(self, state: Floats) -> dict[str, Floats]:
        """The inverse of `start`: the value, for each link, of every key that sets the state."""

    @abstractmethod
    def at_rest(self) -> Floats:
        """Hanging still."""

    @abstractmethod
    def angles(self, states: Floats) -> Floats:
        """The wrapped angle of the link above each mass."""

    @abstractmethod
    def turned(self, state: Floats, angles: Floats) -> Floats:
        """One state for each of `angles`, with that angle added to every link's."""

    @abstractmethod
    def posed(self, state: Floats, grip: Grip, target: Point, snap: float) -> Floats:
        """At rest, with `grip` brought towards `target`, which is relative to the pivot.

        Unless `snap` is 0, the links that moved take angles that are multiples of it.
        """

    def elastic_energy(self, states: Floats) -> Floats:
        return np.zeros(states.shape[:-1])

    @property
    def dissipates(self) -> bool:
        return self.damping > 0

    def swing_rate(self) -> float | None:
        """ω, if the motion obeys θ̈ = −ω² sin θ apart from damping."""
        return None

    def conflicts(self) -> list[Fault]:
        """Faults in values that are each allowed alone."""
        most = MOST_MASSES // len(self.linkage.lengths)
        if self.copies <= most:
            return []
        return [Fault("copies", f"found {self.copies}; with this many masses use at most {most}")]

    # What every type gets.

    def changed(self, /, **values: object) -> Self:
        return type(self)(**{**self._given, **values})

    def starting_from(self, described: Mapping[str, object]) -> Floats:
        return self.changed(**described).start()

    def number(self, key: str) -> float:
        value = self.values[key]
        assert isinstance(value, int | float)
        return float(value)

    def per_link(self, key: str) -> Floats:
        return np.full(self.links, self.values[key], np.float64)

    def copies_of(self, state: Floats, copies: Ints) -> Floats:
        """The states of the numbered `copies`, given that of copy 0, which keeps every bit."""
        states = self.turned(state, np.radians(self.number("nudge") * copies))
        states[copies == 0] = state
        return states

    def motion(self, states: Floats) -> Floats:
        """(x, y, vx, vy) of the pivot and of each mass, in the room's frame: (…, point, 4)."""
        motion = self.equations.motion(states)
        motion[..., :2] += self.pivot
        return motion

    def figure(self, states: Floats) -> Figure:
        return Figure(self.skeleton, self.motion(states)[..., :2])

    def difference(self, states: Floats, others: Floats) -> Floats:
        """`states` − `others`, taking angles the short way round."""
        difference = states - others
        angles = difference[..., : self.equations.angle_count]
        angles[...] = wrapped(angles)
        return difference

    def energy(self, states: Floats) -> Energy:
        masses = self.equations.motion(states)[..., 1:, :]
        speeds_squared = masses[..., 2] ** 2 + masses[..., 3] ** 2
        heights = (masses[..., 1] * self.linkage.hefts).sum(axis=-1)
        return Energy(
            kinetic=0.5 * (speeds_squared * self.linkage.inertias).sum(axis=-1),
            gravitational=self.gravity * heights + self.pivot_energy,
            elastic=self.elastic_energy(states),
        )

    @property
    def energy_scale(self) -> float:
        """g·Σ mᵢ·(rest distance of mass i from the pivot), by which energy errors are divided."""
        return self.gravity * float((self.linkage.loads * self.linkage.lengths).sum())

    def envelope(self, states: Floats) -> Bounds:
        """A box that no mass can leave until something does work on it."""
        energy = float(self.energy(states).total.max()) - self.pivot_energy
        box = self.linkage.envelope(self.gravity, energy)
        x, y = self.pivot.tolist()
        return Bounds(box.left + x, box.bottom + y, box.right + x, box.top + y)

    def typical_rate(self) -> float:
        """A rate of turn, in rad/s, that is ordinary for a pendulum of this size."""
        return math.sqrt(max(self.gravity, 1.0) / self.linkage.lengths.sum())

    @property
    def pivot_energy(self) -> float:
        """The part of the gravitational energy that comes from the height of the pivot."""
        return self.gravity * self.linkage.total_mass * float(self.pivot[1])

    @cached_property
    def resting_energy(self) -> float:
        """The gravitational energy of hanging still, which the lab takes as its zero."""
        return self.energy(self.at_rest()).gravitational.item()

    def _count_links(self, stated: bool) -> int:
        sizes = {
            parameter.key: len(value)
            for parameter in self.parameters
            if parameter.shape is Shape.PER_LINK
            and isinstance(value := self.values[parameter.key], tuple)
        }
        if stated:
            source, links = "links", int(self.number("links"))
        elif keys.LINKS in self.parameters and sizes:
            source, links = next(iter(sizes.items()))
        else:
            source, links = "model", 1
        if links > keys.MOST_LINKS:
            raise FaultsError(
                [Fault(source, f"found {links} entries; use at most {keys.MOST_LINKS}")]
            )
        mend = f'"{source}" makes the number of links {links}; give that many, or one number'
        if faults := [
            Fault(key, f"found a list of {size}, but {mend}")
            for key, size in sizes.items()
            if size != links
        ]:
            raise FaultsError(faults)
        return links
