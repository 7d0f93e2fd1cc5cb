"""What every type of pendulum provides, and what it gets in return."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar, Self

import numpy as np

from sim.arrays import Floats, Ints, Point, wrapped
from sim.core import keys
from sim.core.equations import Equations
from sim.core.figure import Bounds, Figure, Grip, Skeleton
from sim.core.linkage import Linkage
from sim.core.parameter import Fault, FaultsError, Parameter, Shape, Value, read_all, unknown_keys

MOST_MASSES = 6_000_000
"""Copies times masses, in one scene."""

HARDEST_SHAKE = 1e9
"""The pivot's acceleration over the shortest link, in 1/s²."""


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
    stored: ClassVar[str] = "elastic"
    """The name of the potential energy that is not gravity's."""

    def __init__(self, /, **given: object) -> None:
        if isinstance(drive := given.get("drive"), Mapping):
            del given["drive"]
            given |= {f"drive.{key}": value for key, value in drive.items()}
        declared = (*self.parameters, *keys.COMMON, keys.GRAVITY)
        faults = unknown_keys(given, (parameter.key for parameter in declared))
        self.values: Mapping[str, Value] = MappingProxyType(read_all(declared, given, faults))
        try:
            self.links = self._count_links("links" in given)
        except FaultsError as error:
            faults += error.faults if all(fault.key != "links" for fault in faults) else ()
        if faults:
            raise FaultsError(faults)
        self.given: Mapping[str, Value] = {key: self.values[key] for key in given}
        self.gravity = self.number("gravity")
        self.damping = self.number("damping")
        self.pivot = np.array(self.values["pivot"], np.float64)
        self.copies = int(self.number("copies"))
        running = self.values["drive.running"]
        self.amplitude = np.array(self.values["drive.amplitude"], np.float64) * bool(running)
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

    def sideways_forces(self, state: Floats) -> Floats:
        """On each mass, from whatever is neither a link, gravity, damping nor a hand."""
        return np.zeros((self.equations.count, 2))

    def turning(self, states: Floats) -> Floats:
        """The rate at which each of `angles` changes."""
        motion = self.equations.motion(states)
        x, y, vx, vy = np.moveaxis(motion[..., 1:, :] - self.skeleton.hinges(motion), -1, 0)
        rates: Floats = (x * vy - y * vx) / np.maximum(x * x + y * y, 1e-300)
        return rates

    @property
    def fall(self) -> float:
        """The part of gravity that pulls down the picture."""
        return self.gravity

    @property
    def layout(self) -> object:
        """Equal for two models of a type if a state of one means the same in the other."""
        return self.links

    @property
    def dissipates(self) -> bool:
        return self.damping > 0

    def swing_rate(self) -> float | None:
        """ω, if the motion obeys θ̈ = −ω² sin θ apart from damping."""
        return None

    def conflicts(self) -> list[Fault]:
        """Faults in values that are each allowed alone."""
        faults, most = [], MOST_MASSES // len(self.linkage.lengths)
        if self.copies > most:
            fix = f"found {self.copies}; with this many masses use at most {most}"
            faults.append(Fault("copies", fix))
        shortest = float(self.linkage.lengths.min())
        if self.shake * (math.tau * self.number("drive.frequency")) ** 2 > HARDEST_SHAKE * shortest:
            fix = "too violent for links this short; keep amplitude·(2π·frequency)² under"
            faults.append(Fault("drive.frequency", f"{fix} {HARDEST_SHAKE * shortest:.3g} m/s²"))
        return faults

    # What every type gets.

    def changed(self, /, **values: object) -> Self:
        return type(self)(**{**self.given, **values})

    @property
    def has_drive(self) -> bool:
        """Whether it is running or not."""
        return self.values["drive.amplitude"] != (0, 0)

    @property
    def shake(self) -> float:
        """How far the drive takes the pivot from its place."""
        return math.hypot(*self.amplitude)

    def starting_from(self, described: Mapping[str, object]) -> Floats:
        return self.changed(**described).start()

    def number(self, key: str) -> float:
        value = self.values[key]
        assert isinstance(value, int | float)
        return float(value)

    def per_link(self, key: str) -> Floats:
        """A word, such as "rigid", counts as infinity."""
        value = self.values[key]
        items = value if isinstance(value, tuple) else (value,)
        return np.full(
            self.links, [math.inf if isinstance(v, str) else v for v in items], np.float64
        )

    def copies_of(self, state: Floats, copies: Ints) -> Floats:
        """The states of the numbered `copies`, given that of copy 0, which keeps every bit."""
        states = self.turned(state, np.radians(self.number("nudge") * copies))
        states[copies == 0] = state
        return states

    def motion(self, states: Floats, shift: Floats | None = None) -> Floats:
        """(x, y, vx, vy) of the pivot and of each mass, in the room's frame: (…, point, 4).

        `shift` is the same for a pivot that is out of its place, and is broadcast over `states`.
        """
        motion = self.equations.motion(states)
        motion[..., :2] += self.pivot
        if shift is not None:
            motion += shift[..., None, :]
        return motion

    def figure(self, states: Floats, shift: Floats | None = None) -> Figure:
        track = None
        if self.has_drive:
            track = self.pivot + np.outer([-1, 1], np.array(self.values["drive.amplitude"]))
        return Figure(self.skeleton, self.motion(states, shift)[..., :2], track=track)

    def difference(self, states: Floats, others: Floats) -> Floats:
        """`states` − `others`, taking angles the short way round."""
        difference = states - others
        angles = difference[..., : self.equations.angle_count]
        angles[...] = wrapped(angles)
        return difference

    def energy(self, states: Floats, shift: Floats | None = None) -> Energy:
        """Without `shift`, as if the pivot stood still in its place."""
        masses, linkage = self.equations.motion(states)[..., 1:, :], self.linkage
        kinetic = 0.5 * ((masses[..., 2] ** 2 + masses[..., 3] ** 2) * linkage.inertial_masses).sum(
            axis=-1
        )
        gravitational = self.gravitational_energy(masses) + self.pivot_energy
        if shift is not None and shift.any():
            # ½m|v + V|² = ½mv² + V·(mv + ½mV)
            momentum = (
                linkage.gravitational_masses @ masses[..., 2:]
                + 0.5 * linkage.total_mass * shift[..., 2:]
            )
            kinetic = kinetic + (shift[..., 2:] * momentum).sum(axis=-1)
            gravitational = gravitational + self.fall * linkage.total_mass * shift[..., 1]
        return Energy(kinetic, gravitational, self.elastic_energy(states))

    def gravitational_energy(self, masses: Floats) -> Floats:
        """Of masses whose motion is given from the pivot."""
        energy: Floats = self.gravity * (masses[..., 1] * self.linkage.gravitational_masses).sum(
            axis=-1
        )
        return energy

    @property
    def energy_scale(self) -> float:
        """g·Σ mᵢ·(rest distance of mass i from the pivot), by which energy errors are divided."""
        return self.gravity * float((self.linkage.loads * self.linkage.lengths).sum())

    def envelope(self, states: Floats) -> Bounds:
        """A box that no mass can leave until something does work on it."""
        energy = float(self.energy(states).total.max()) - self.pivot_energy
        if self.shake:  # a drive may stand it upright at any time
            energy = max(energy, self.energy_scale)
        box = self.linkage.envelope(self.gravity, energy).padded(self.shake)
        x, y = self.pivot.tolist()
        return Bounds(box.left + x, box.bottom + y, box.right + x, box.top + y)

    def typical_rate(self) -> float:
        """A rate of turn, in rad/s, that is ordinary for a pendulum of this size."""
        return math.sqrt(max(self.gravity, 1.0) / self.linkage.span)

    @property
    def pivot_energy(self) -> float:
        """The part of the gravitational energy that comes from the height of the pivot."""
        return self.fall * self.linkage.total_mass * float(self.pivot[1])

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
        elif "links" in self.values and sizes:
            source, links = next(iter(sizes.items()))
        else:
            source, links = "model", 1
        if links > keys.MOST_LINKS:
            raise FaultsError(
                [Fault(source, f"found {links} entries; use at most {keys.MOST_LINKS}")]
            )
        fix = f'"{source}" makes the number of links {links}; give that many, or one number'
        if faults := [
            Fault(key, f"found a list of {size}, but {fix}")
            for key, size in sizes.items()
            if size != links
        ]:
            raise FaultsError(faults)
        return links
