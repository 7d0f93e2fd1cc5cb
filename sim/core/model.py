"""What every type of pendulum provides, and what it gets in return."""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar, NamedTuple, Self

import numpy as np

from sim.arrays import (
    Floats,
    Ints,
    Vector,
    angle_of,
    as_point,
    in_space,
    places,
    snapped,
    velocities,
    wrapped,
)
from sim.core import keys
from sim.core.equations import Equations, Masses
from sim.core.figure import Bounds, Figure, Preview
from sim.core.parameter import (
    Fault,
    FaultsError,
    Parameter,
    Shape,
    Value,
    flattened,
    read_all,
    unknown_keys,
)
from sim.core.plane import Plane
from sim.core.posing import reaching
from sim.core.skeleton import Grip, Skeleton

MOST_MASSES = 6_000_000
"""Copies times masses, in one scene."""

HARDEST_SHAKE = 1e9
"""The pivot's acceleration over the shortest link, in 1/s²."""

MOST_DRAG = 1e4
"""Drag times the pendulum's length, over the lightest mass that feels it."""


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


class Coordinate(NamedTuple):
    """One that the user has named."""

    name: str
    unit: str
    """"°" for an angle, which a state holds in radians; "m"; or nothing if it cannot be told."""
    wraps: bool
    """Whether a whole turn makes no difference to the motion."""

    @property
    def rate_name(self) -> str:
        return f"{self.name}′"

    @property
    def rate_unit(self) -> str:
        return f"{self.unit}/s"


class Model(ABC):
    """A pendulum's immutable parameters. Its state is a separate array of floats.

    It is built from the keys of a scene file, in the file's units, and raises FaultsError for any
    that are not allowed. Methods that take `states` accept any leading axes.
    """

    name: ClassVar[str]
    summary: ClassVar[str]
    parameters: tuple[Parameter, ...]
    """The keys of this type."""
    tables: ClassVar[tuple[str, ...]] = ("drive",)
    """The keys that hold tables. What is inside them is declared with dotted keys."""
    stored: ClassVar[str] = "elastic"
    """The name of the potential energy that is not gravity's."""
    start_follows_parameters: ClassVar[bool] = False
    """Whether an edit works the start out again, unless the pendulum has been posed."""

    def __init__(self, /, **given: object) -> None:
        given = flattened(given, self.tables)
        self.parameters = self.parameters_for(given)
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
        self.method, self.step = str(self.values["method"]), self.number("step")
        running = self.values["drive.running"]
        self.amplitude = np.array(self.values["drive.amplitude"], np.float64) * bool(running)
        if faults := self.conflicts() or self._method_conflicts():
            raise FaultsError(faults)

    @classmethod
    def parameters_for(cls, given: Mapping[str, object]) -> tuple[Parameter, ...]:
        """The keys that go with these values, for a type whose keys the user names."""
        return cls.parameters

    # The mechanics, which every type must provide.

    @cached_property
    @abstractmethod
    def equations(self) -> Equations: ...

    @cached_property
    @abstractmethod
    def masses(self) -> Masses: ...

    @cached_property
    @abstractmethod
    def skeleton(self) -> Skeleton: ...

    @abstractmethod
    def start(self) -> Floats:
        """The state that the parameters describe."""

    @abstractmethod
    def described(self, state: Floats) -> dict[str, Floats]:
        """The inverse of `start`: the value, for each link, of every key that sets the state."""

    # Abilities. Each is worked out from the mechanics, unless a type knows better.

    def at_rest(self) -> Floats:
        """Hanging still."""
        return np.zeros(len(self.equations.scales))

    def elastic_energy(self, states: Floats) -> Floats:
        return np.zeros(states.shape[:-1])

    def angles(self, states: Floats) -> Floats:
        """The wrapped angle of the link above each mass, as seen from the front."""
        return angle_of(self._links(states))

    def turning(self, states: Floats) -> Floats:
        """The rate at which each of `angles` changes."""
        links = self._links(states)
        x, y, speeds = links[..., 0], links[..., 1], velocities(links)
        rates: Floats = (x * speeds[..., 1] - y * speeds[..., 0]) / (x * x + y * y).clip(1e-300)
        return rates

    def turned(self, state: Floats, angles: Floats) -> Floats:
        """One state for each of `angles`, with that added to every angle, or else coordinate."""
        # Stored a column at a time, which for a crowd is several times quicker.
        states, count = state[:, None].repeat(len(angles), axis=1).T, self.equations.angle_count
        if count:
            states.T[:count] = wrapped(state[:count, None] + angles)
        else:
            states[:, : len(state) // 2] += np.outer(
                angles, self.equations.scales[: len(state) // 2]
            )
        return states

    def posed(self, state: Floats, grip: Grip, target: Vector, snap: float) -> Floats:
        """At rest, with `grip` brought towards `target`, which is relative to the pivot.

        Unless `snap` is 0, the links that moved take angles that are multiples of it.
        """
        count = self.equations.angle_count
        posed = reaching(self.equations, state, grip, np.array(target), self.span)
        posed[:count] = snapped(wrapped(posed[:count]), snap)
        return posed

    def aimed(self, state: Floats, grip: Grip, target: Vector, sight: Vector) -> Vector:
        """In three dimensions: where to pose `grip` so that it looks nearest to `target`, to
        someone who looks along the unit vector `sight`."""
        posed = reaching(self.equations, state, grip, np.array(target), self.span, np.array(sight))
        return tuple(places(grip.of(self.equations.motion(posed))))

    def reach_of(self, grip: Grip) -> tuple[Floats, float]:
        """The centre, from the pivot, and the radius of the disc that a hand can move `grip` in."""
        return np.zeros(2), 3 * self.skeleton.reach

    def supports(self, state: Floats, forces: Floats) -> Floats:
        """The pull of the link above each mass, given all that the mechanism does to each."""
        return forces

    def centres_of_mass(self, motion: Floats) -> tuple[Floats, Floats]:
        """Each link's mass and the motion of its centre, from the `motion` of the points."""
        return self.masses.gravitational, motion

    @property
    def unstuck(self) -> Self:
        """Without any dry friction, which would hide how it answers a small force."""
        return self

    def envelope(self, states: Floats) -> Bounds:
        """A box that no mass can leave until something does work on it."""
        return Bounds.around(self.pivot).padded(self.skeleton.reach + self.shake)

    def preview(self, state: Floats) -> Preview | None:
        """Where it goes next, for a type whose `envelope` cannot be worked out from its energy."""
        return None

    def fastest_rate(self, states: Floats) -> float:
        """Roughly the fastest turning or ringing, in rad/s, that will come of `states`."""
        half = states.shape[-1] // 2
        rates = np.abs(states[..., half:]) / self.equations.scales[:half]
        return float(rates.max()) + 4 * self.typical_rate()

    @property
    def span(self) -> float:
        """The rest distance from a hinge to the farthest mass."""
        return self.skeleton.reach

    @property
    def energy_scale(self) -> float:
        """What energy errors are divided by."""
        return self.gravity * self.masses.total * self.span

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
        return self.damping > 0 or self.number("drag") > 0

    @cached_property
    def drags(self) -> Floats:
        """The drag of each point. One without mass has none."""
        return np.where(self.masses.inertial > 0, self.number("drag"), 0.0)

    @property
    def lightest(self) -> float:
        """The least mass that a force on one point can meet."""
        masses = self.masses.inertial
        return float(masses[masses > 0].min(initial=math.inf))

    @property
    def coordinates(self) -> tuple[str, ...]:
        """The names of the leading coordinates, if the user chose them."""
        return ()

    @cached_property
    def named_coordinates(self) -> tuple[Coordinate, ...]:
        return ()

    @property
    def sources_of_work(self) -> tuple[str, ...]:
        """What the ledger books with the pivot's work: "forces", "constraints" or "terms"."""
        return ()

    @cached_property
    def plane(self) -> Plane | None:
        """The starts that a map shows, if it has one."""
        return None

    @cached_property
    def clock_frequency(self) -> float:
        """In Hz: how often a section is strobed by the clock in its state; 0 if it is not."""
        return 0.0

    def why_stuck(self, state: Floats | None) -> str:
        """Why the motion cannot go on from `state`, or from some copy's, if that can be told."""
        return ""

    def swing_rate(self) -> float | None:
        """ω, if the motion obeys θ̈ = −ω² sin θ apart from damping."""
        return None

    def conflicts(self) -> list[Fault]:
        """Faults in values that are each allowed alone."""
        return self.size_conflicts(self.span)

    # What every type gets.

    def size_conflicts(self, shortest_link: float) -> list[Fault]:
        faults, most = [], MOST_MASSES // len(self.masses.inertial)
        if self.copies > most:
            fix = f"found {self.copies}; with this many masses use at most {most}"
            faults.append(Fault("copies", fix))
        thickest = MOST_DRAG * self.lightest / self.span
        if self.number("drag") > thickest:
            faults.append(Fault("drag", f"would pin masses this light; use at most {thickest:.3g}"))
        hardest = HARDEST_SHAKE * shortest_link
        if self.shake * (math.tau * self.number("drive.frequency")) ** 2 > hardest:
            fix = "too violent for links this short; keep amplitude·(2π·frequency)² under"
            faults.append(Fault("drive.frequency", f"{fix} {hardest:.3g} m/s²"))
        return faults

    def _method_conflicts(self) -> list[Fault]:
        if not self.has_fixed_step:
            return []
        faults, name = [], f'method "{self.method}"'
        if self.copies > (most := keys.MOST_SINGLE_COPIES):
            faults.append(Fault("copies", f"found {self.copies}; with {name} use at most {most}"))
        count, most = len(self.start()) // 2, keys.MOST_IMPLICIT_COORDINATES
        if keys.METHODS[self.method].is_implicit and count > most:
            fix = f"solves for at most {most} coordinates, and this has {count}; use fewer links"
            faults.append(Fault("method", f'"{self.method}" {fix}, or an explicit method'))
        return faults

    @property
    def has_fixed_step(self) -> bool:
        """Whether it moves by a textbook method, in place of the exact integrator."""
        return self.method != keys.EXACT

    @property
    def is_conservative(self) -> bool:
        """Whether its energy is constant while its pivot stands still and no hand is on it."""
        return not (self.dissipates or self.has_torque)

    @cached_property
    def has_torque(self) -> bool:
        return bool(self.values.get("torque.amplitude") or self.values.get("torque.steady"))

    @property
    def is_driven(self) -> bool:
        return bool(self.shake) or self.has_torque

    @property
    def strobe_frequency(self) -> float:
        """In Hz: that of the running drive, the torque or the clock; 0 if none is periodic."""
        if self.shake:
            return self.number("drive.frequency")
        return (
            self.number("torque.frequency")
            if self.values.get("torque.amplitude")
            else self.clock_frequency
        )

    def changed(self, /, **values: object) -> Self:
        return type(self)(**{**self.given, **flattened(values, self.tables)})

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
        """As `Equations.motion`, in the room's frame.

        `shift` is (x, y, vx, vy) of a pivot that is out of its place, broadcast over `states`.
        """
        motion = self.equations.motion(states)
        motion[..., :2] += self.pivot
        if shift is not None:
            motion += in_space(shift, self.equations.dimensions)[..., None, :]
        return motion

    def figure(self, states: Floats, shift: Floats | None = None) -> Figure:
        track = None
        if self.has_drive:
            track = self.pivot + np.outer([-1, 1], np.array(self.values["drive.amplitude"]))
        moved = (0.0, 0.0) if shift is None else as_point(shift)
        return Figure(self.skeleton, places(self.motion(states, shift)), track=track, shift=moved)

    def difference(self, states: Floats, others: Floats) -> Floats:
        """`states` − `others`, taking angles the short way round."""
        difference = states - others
        angles = difference[..., : self.equations.angle_count]
        angles[...] = wrapped(angles)
        return difference

    def energy(self, states: Floats, shift: Floats | None = None) -> Energy:
        """Without `shift`, as if the pivot stood still in its place."""
        motion, masses = self.equations.motion(states)[..., 1:, :], self.masses
        kinetic = self.kinetic_energy(states, motion)
        gravitational = self.gravitational_energy(motion) + self.pivot_energy
        if shift is not None and shift.any():
            # ½m|v + V|² = ½mv² + V·(mv + ½mV)
            own = masses.gravitational @ velocities(motion)[..., :2]
            momentum = own + 0.5 * masses.total * shift[..., 2:]
            kinetic = kinetic + (shift[..., 2:] * momentum).sum(axis=-1)
            gravitational = gravitational + self.fall * masses.total * shift[..., 1]
        return Energy(kinetic, gravitational, self.elastic_energy(states))

    def kinetic_energy(self, states: Floats, motion: Floats) -> Floats:
        """`motion` is that of the masses, from the pivot."""
        parts = velocities(motion) ** 2
        squares = functools.reduce(np.add, (parts[..., axis] for axis in range(parts.shape[-1])))
        energy: Floats = 0.5 * (squares * self.masses.inertial).sum(axis=-1)
        return energy

    def gravitational_energy(self, motion: Floats) -> Floats:
        energy: Floats = self.gravity * (motion[..., 1] * self.masses.gravitational).sum(axis=-1)
        return energy

    def typical_rate(self) -> float:
        """A rate of turn, in rad/s, that is ordinary for a pendulum of this size."""
        return math.sqrt(max(self.gravity, 1.0) / self.span)

    @property
    def pivot_energy(self) -> float:
        """The part of the gravitational energy that comes from the height of the pivot."""
        return self.fall * self.masses.total * float(self.pivot[1])

    @cached_property
    def resting_energy(self) -> float:
        """The gravitational energy of hanging still, which the lab takes as its zero."""
        return np.nan_to_num(self.energy(self.at_rest()).gravitational, posinf=0, neginf=0).item()

    def _links(self, states: Floats) -> Floats:
        motion = self.equations.motion(states)
        return motion[..., 1:, :] - self.skeleton.hinges(motion)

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
