"""Any mechanism, from formulas in SI units and radians.

State: the coordinates, and then the time if any formula uses it; then their rates. Coordinates are
never wrapped, because a formula need not repeat after a turn.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from sim.arrays import Floats, Vector
from sim.core.equations import Equations, Masses, tabulated
from sim.core.figure import Bounds, Figure, Preview
from sim.core.model import MOST_MASSES, Coordinate, Energy, Model
from sim.core.parameter import Fault, FaultsError, Parameter, flattened
from sim.core.plane import Plane
from sim.core.posing import reaching
from sim.core.skeleton import Grip, Skeleton
from sim.formula.graph import Node, evaluated, symbols_of
from sim.formula.scope import Uses
from sim.models.custom import diagnosis, keys, symmetry
from sim.models.custom.curves import Curves, curves_of
from sim.models.custom.equilibrium import settled
from sim.models.custom.mechanism import Formulas, Mechanism, mechanism_of
from sim.models.custom.parts import Flags, Points, skeleton_of
from sim.models.custom.plane import plane_of
from sim.models.custom.preview import preview_of

FARTHEST = 1e6
"""Metres from the pivot, at the start."""
_OPERATIONS_PER_LINK = 60
_TRIAL_POSES = 48


class Custom(Model):
    name = "custom"
    summary = "Any mechanism, written as formulas."
    parameters = keys.FIXED
    tables = (*Model.tables, *keys.NAMED, "map")
    stored = "potential"
    start_follows_parameters = True
    _near_rest: Floats | None = None
    _had_no_rest = False

    def __init__(self, /, **given: object) -> None:
        is_bare = keys.OWN.isdisjoint(key.partition(".")[0] for key in given)
        super().__init__(**(_SIMPLE_PENDULUM if is_bare else {}), **given)

    @classmethod
    def parameters_for(cls, given: Mapping[str, object]) -> tuple[Parameter, ...]:
        return (*keys.named_parameters(given), *keys.FIXED)

    def changed(self, /, **values: object) -> Self:
        """A constant keeps its slider's range, which would otherwise follow its value."""
        values = flattened(values, self.tables)
        ranges = {
            f"ranges.{each.meaning}": each.usual
            for each in self.parameters
            if each.key.startswith("constants.") and each.key in values and each.usual
        }
        new = super().changed(**{**ranges, **values})
        # A moving slider makes a model in every frame, which takes over what still holds.
        if new.mechanism is self.mechanism and new._pattern == self._pattern:
            if "named_coordinates" in vars(self):
                vars(new)["named_coordinates"] = self.named_coordinates
            if np.array_equal(new._start, self._start):
                new._near_rest = vars(self).get("equilibrium")
                new._had_no_rest = new._near_rest is None and (
                    self._had_no_rest or "equilibrium" in vars(self)
                )
        return new

    @property
    def _pattern(self) -> list[object]:
        """Which coordinates are angles, and which constants are zero and so drop their terms."""
        return [*self.is_angle, *(self.number(key) == 0 for key in self.mechanism.numbers)]

    def conflicts(self) -> list[Fault]:
        if not self.coordinates:
            fix = "name each with its starting value, as in coordinates = { theta = 1 }"
            return [Fault("coordinates", f"missing; {fix}")]
        if "lagrangian" in self.given and (both := {"kinetic", "potential"} & self.given.keys()):
            fix = "lagrangian is already the whole Lagrangian; move this into it, or remove that"
            return [Fault(key, fix) for key in sorted(both)]
        if faults := diagnosis.faults_at_start(self.mechanism, self.symbols(self.start())):
            return faults
        if np.abs(self._poses[0]).max() > FARTHEST:
            fix = f"keep every point within {FARTHEST:g} m of the pivot"
            return [Fault("coordinates", f"a point starts too far away; {fix}")]
        if self.copies > (most := MOST_MASSES // len(self.coordinates)):
            return [Fault("copies", f"with this many coordinates use at most {most}")]
        if self.values["strobe"] and not self.mechanism.has_clock:
            return [Fault("strobe", "no formula uses t, so nothing repeats; remove this key")]
        if self.values["strobe"] and not 0 < self.clock_frequency <= 1000:
            return [Fault("strobe", "use a frequency above 0, up to 1000 Hz")]
        if keys.names_in("map", self.given):
            plane_of(self)
        faults = self._curves.faults_at(self.symbols(self._start[None]))
        return faults + self.size_conflicts(self.skeleton.reach)

    @cached_property
    def coordinates(self) -> tuple[str, ...]:
        return tuple(keys.names_in("coordinates", self.given))

    @cached_property
    def mechanism(self) -> Mechanism:
        return mechanism_of(Formulas.of(self.given))

    def symbols(self, states: Floats | None = None) -> dict[Node, Any]:
        """The value of each symbol, with no hand and a pivot that stands still."""
        mechanism = self.mechanism
        given: dict[Node, Any] = {node: self.number(key) for key, node in mechanism.numbers.items()}
        if states is not None:
            given |= {mechanism.scope.time: self.number("time"), mechanism.scope.clock_rate: 1.0}
            given |= dict.fromkeys([*mechanism.pushes, *mechanism.felt], 0.0)
            given[mechanism.felt[1]] = -self.gravity
            given |= zip(mechanism.state, np.moveaxis(states, -1, 0), strict=True)
        return given

    def values_of(self, nodes: Iterable[Node], states: Floats | None = None) -> Floats:
        """Worked out by NumPy, with nothing compiled. Shaped (…, node)."""
        nodes = list(nodes)
        values = evaluated(nodes, self.symbols(states))
        found = np.empty((*(() if states is None else states.shape[:-1]), len(nodes)))
        for column, node in enumerate(nodes):
            found[..., column] = values[node]
        return found

    def constant(self, key: str, formula: object) -> float:
        """The value of a formula of constants. Raises FaultsError."""
        if isinstance(formula, int | float):
            return formula
        node = self.mechanism.read(key, str(formula), Uses.CONSTANTS)
        values = evaluated([node], self.symbols())
        if abs(values[node]) <= keys.LARGEST:
            return float(values[node])
        if found := diagnosis.undefined(self.mechanism, values):
            raise FaultsError([found[0].fault(f"this {found[1]}")])
        raise FaultsError([Fault(key, f"it comes to {values[node]:g}; use a smaller value")])

    @cached_property
    def _start(self) -> Floats:
        has_clock, halves = self.mechanism.has_clock, []
        for table, clock in (("coordinates", self.number("time")), ("rates", 1.0)):
            named = [f"{table}.{name}" for name in self.coordinates]
            halves += [self.constant(key, self.values[key]) for key in named] + [clock] * has_clock
        return np.array(halves, np.float64)

    def start(self) -> Floats:
        return self._start.copy()

    def described(self, state: Floats) -> dict[str, Floats]:
        described = {
            f"{table}.{name}": np.array(value)
            for table, half in zip(("coordinates", "rates"), state.reshape(2, -1), strict=True)
            for name, value in zip(self.coordinates, half, strict=False)
        }
        if self.mechanism.has_clock:
            described["time"] = np.array(state[len(self.coordinates)])
        return described

    @cached_property
    def masses(self) -> Masses:
        return Masses.at_points(self.values_of(self.mechanism.masses))

    @cached_property
    def skeleton(self) -> Skeleton:
        mechanism = self.mechanism
        nudges = np.random.default_rng(0).uniform(-0.05, 0.05, (12, len(self._start)))
        nudged = self._places(self._start + nudges * np.abs(self._start).clip(1))
        used = [symbols_of(place) for place in mechanism.places]
        coordinates, time = symbols_of(mechanism.coordinates), mechanism.scope.time.symbols
        points = Points.of(
            self._poses.clip(-FARTHEST, FARTHEST),
            nudged,
            self.masses.gravitational,
            is_free=[bool(symbols & coordinates) for symbols in used],
            is_driven=[bool(symbols & time) for symbols in used],
        )
        return skeleton_of(self.given, points, self.constant)

    @cached_property
    def _curves(self) -> Curves:
        tables: Any = self.values["curve"]
        return curves_of(self.mechanism, tuple(tuple(table.items()) for table in tables))

    def figure(self, states: Floats, shift: Floats | None = None) -> Figure:
        """The curves are those of the first copy."""
        figure = super().figure(states, shift)
        if not self._curves.places:
            return figure
        curves = self._curves.sampled(self.symbols(states[:1]))[0]
        return replace(figure, curves=curves + figure.points[0, 0])

    @cached_property
    def equations(self) -> Equations:
        mechanism = self.mechanism
        sizes = np.append(self.sizes, [1.0] * mechanism.has_clock)
        return Equations(
            mechanism.accelerate,
            mechanism.locate,
            len(mechanism.places),
            self.values_of(mechanism.fixed),
            np.append(sizes, sizes * self.typical_rate()),
            0,
            mechanism.dimensions,
            includes_damping=True,
            has_clock=mechanism.has_clock,
            extra_links=len(mechanism.accelerate.steps) // _OPERATIONS_PER_LINK,
            has_corners=any(n.operation in ("if_less", "abs") for n in mechanism.accelerate.steps),
        )

    def _places(self, states: Floats) -> Floats:
        flat = self.values_of((x for place in self.mechanism.places for x in place), states)
        return flat.reshape(len(states), -1, self.mechanism.dimensions)

    @cached_property
    def is_angle(self) -> Floats:
        """1 for each coordinate that is in a sine, and whose whole turn moves no point.

        If it swings a mass, only the masses must come back: a mark on a rolling rim need not.
        """
        each = np.eye(len(self.coordinates) + 1, len(self._start), -1)

        def stay(turn: float) -> Flags:
            """Shaped (coordinate, point)."""
            turned = self._places(self._start + turn * each)
            with np.errstate(all="ignore"):
                same = np.isclose(turned[1:], turned[0], 0, 1e-9 * np.abs(turned[0]).max() + 1e-12)
            return np.asarray(same.all(axis=2))

        is_back, has_mass = stay(math.tau), self.masses.gravitational > 0
        swings = is_back[:, has_mass].all(axis=1) & ~stay(1.0)[:, has_mass].all(axis=1)
        turns = np.logical_or(is_back.all(axis=1), swings)
        return np.array(turns & np.array(self.mechanism.in_sines), np.float64)

    @cached_property
    def _poses(self) -> Floats:
        """The points at the start, and then with the angles turned at random."""
        states = np.tile(self._start, (_TRIAL_POSES, 1))
        turns = np.random.default_rng(0).uniform(0, math.tau, (len(states) - 1, len(self.is_angle)))
        states[1:, : len(self.is_angle)] += self.is_angle * turns
        return self._places(states)

    @cached_property
    def sizes(self) -> Floats:
        """For each coordinate, a radian, or what moves some point by the mechanism's length."""
        count, half = len(self.coordinates), len(self._start) // 2
        states = np.hstack([np.tile(self._start[:half], (count, 1)), np.eye(count, half)])
        velocities = (v for own in self.mechanism.dynamics.velocities for v in own)
        fastest = np.nan_to_num(np.abs(self.values_of(velocities, states))).max(axis=1)
        largest = np.abs(self._start[:count]).clip(max(self.span, 1))
        sizes = np.minimum(self.span / fastest.clip(1e-100, 1e100), largest)
        return np.where(self.is_angle, 1.0, sizes)

    @cached_property
    def named_coordinates(self) -> tuple[Coordinate, ...]:
        count = len(self.coordinates)
        turns = symmetry.repeats_after(self, list(range(count)), np.full(count, math.tau))
        kinds = zip(self.coordinates, self.is_angle, symmetry.is_length(self), turns, strict=True)
        return tuple(
            Coordinate(name, "°" if is_angle else "m" * is_length, bool(is_angle) and repeats)
            for name, is_angle, is_length, repeats in kinds
        )

    @cached_property
    def plane(self) -> Plane:
        return plane_of(self)

    @cached_property
    def is_autonomous(self) -> bool:
        """Whether its equations stay the same as t goes on, as on a steadily turning hoop."""
        clock, lapses = [len(self.coordinates)] * 3, np.array([0.0371, 1.2345, 456.789])
        return not self.mechanism.has_clock or all(symmetry.repeats_after(self, clock, lapses))

    @cached_property
    def forcing_frequency(self) -> float:
        return 0.0 if self.is_autonomous else self.clock_frequency

    @cached_property
    def clock_frequency(self) -> float:
        if self.values["strobe"]:
            return self.constant("strobe", self.values["strobe"])
        return 0.0 if self.is_autonomous else symmetry.forcing_frequency(self)

    @property
    def layout(self) -> object:
        return self.coordinates, self.mechanism.has_clock

    @property
    def dissipates(self) -> bool:
        return super().dissipates or bool(self.mechanism.dynamics.friction_power)

    @property
    def is_conservative(self) -> bool:
        return super().is_conservative and not self.mechanism.dynamics.drive_power

    @property
    def sources_of_work(self) -> tuple[str, ...]:
        return self.mechanism.dynamics.sources

    @cached_property
    def energy_scale(self) -> float:
        """g·Σ m·(distance from the pivot); or with no weight, the energy of a typical swing."""
        distances = np.linalg.norm(self._poses[0], axis=-1)
        inertias = self.values_of(self.mechanism.dynamics.diagonal, self._start)
        swing = float(inertias @ (self.sizes * self.typical_rate()) ** 2)
        return self.gravity * float(self.masses.gravitational @ distances) or swing

    def energy(self, states: Floats, shift: Floats | None = None) -> Energy:
        """What the formulas lose when g is set to zero counts as gravitational."""
        own, address = super().energy(states, shift), self.mechanism.measure.address_for(None)
        found = tabulated(address, self.equations.constants, states, 1, 3)[..., 1, :]
        kinetic, potential, other = np.moveaxis(found, -1, 0)
        other = np.where(np.isfinite(other), other, 0.0)
        return Energy(own.kinetic + kinetic, own.gravitational + (potential - other), other)

    def kinetic_energy(self, states: Floats, motion: Floats) -> Floats:
        return super().kinetic_energy(states, motion) * ("lagrangian" not in self.given)

    def gravitational_energy(self, motion: Floats) -> Floats:
        return super().gravitational_energy(motion) * ("lagrangian" not in self.given)

    @property
    def pivot_energy(self) -> float:
        return super().pivot_energy * ("lagrangian" not in self.given)

    @cached_property
    def equilibrium(self) -> Floats | None:
        """With any periodic forcing averaged away."""
        lapses = np.arange(8) / (8 * self.forcing_frequency) if self.forcing_frequency else [0.0]
        start, caution = (self._start, 1.0) if self._near_rest is None else (self._near_rest, 1e-3)
        rate = self.typical_rate()
        return settled(self.equations, start, self.gravity, rate, list(lapses), caution)

    @cached_property
    def resting_energy(self) -> float:
        """A search that failed before an edit would take a frame to fail again."""
        rest = self.equations.stilled(self._start) if self._had_no_rest else self.at_rest()
        return self.energy(rest).gravitational.item()

    def at_rest(self) -> Floats:
        """If it has no place of rest, then held still where it starts."""
        if self.equilibrium is None:
            return self.equations.stilled(self._start)
        return self.equilibrium.copy()

    def turned(self, state: Floats, angles: Floats) -> Floats:
        states, way = np.tile(state, (len(angles), 1)), self.is_angle
        states[:, : len(way)] += np.outer(angles, way if way.any() else self.sizes)
        return states

    def posed(self, state: Floats, grip: Grip, target: Vector, snap: float) -> Floats:
        posed = reaching(self.equations, state, grip, np.array(target), self.span)
        if snap:
            moved = np.flatnonzero(self.is_angle * (posed != state)[: len(self.is_angle)])
            posed[moved] = snap * np.rint(posed[moved] / snap)
        return posed

    def reach_of(self, grip: Grip) -> tuple[Floats, float]:
        """A cart may be pulled a long way, but nothing that only turns."""
        return np.zeros(2), self.span * (1.05 if self.is_angle.all() else 1000)

    def envelope(self, states: Floats) -> Bounds:
        """Where the first copy goes in the next few swings. No formula tells where it could go."""
        return Bounds.around(self.preview(states[0]).corners)

    def preview(self, state: Floats) -> Preview:
        return preview_of(self, self._curves, state)

    def why_stuck(self, state: Floats | None) -> str:
        if state is None:
            return "in one of its copies, a formula gives no number or the mass matrix is singular"
        return diagnosis.why_stuck(self.mechanism, self.symbols(self._start), self.symbols(state))


_SIMPLE_PENDULUM: dict[str, object] = {
    "coordinates": {"θ": 0},
    "point": [{"name": "bob", "at": ["sin(θ)", "-cos(θ)"], "mass": 1}],
    "rods": [["pivot", "bob"]],
}
"""What it is if none of its own keys is given."""
