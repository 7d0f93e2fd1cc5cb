"""A custom model's formulas, derived and compiled once for all values of its numbers."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from sim.core.parameter import Fault, FaultsError
from sim.formula.graph import Node, TooLargeError, in_order, symbols_of
from sim.formula.lagrange import Body, derive
from sim.formula.native_code import Routine, Slot
from sim.formula.scope import Scope, Uses
from sim.models.custom.keys import names_in

MOST_CHARACTERS = 200_000
"""In all of one mechanism's formulas."""
MOST_OPERATIONS = 30_000
"""In its equations of motion."""

Text: TypeAlias = str | float
"""A formula, or a number."""


@dataclass(frozen=True)
class Formulas:
    """All that the equations depend on."""

    constants: tuple[tuple[str, str | None], ...]
    """Each name with its formula. A plain number is left out, so its slider compiles nothing."""
    coordinates: tuple[str, ...]
    definitions: tuple[tuple[str, Text], ...]
    forces: tuple[Text, ...]
    places: tuple[tuple[Text, ...], ...]
    masses: tuple[Text, ...]
    kinetic: Text
    potential: Text
    lagrangian: Text | None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Formulas":
        constants = ((name, given[f"constants.{name}"]) for name in names_in("constants", given))
        coordinates, points = names_in("coordinates", given), given.get("point", ())
        return cls(
            tuple((name, text if isinstance(text, str) else None) for name, text in constants),
            tuple(coordinates),
            tuple((name, given[f"definitions.{name}"]) for name in names_in("definitions", given)),
            tuple(given.get(f"forces.{name}", 0.0) for name in coordinates),
            tuple(point["at"] for point in points),
            tuple(point.get("mass", 0.0) for point in points),
            given.get("kinetic", 0.0),
            given.get("potential", 0.0),
            given.get("lagrangian"),
        )


@functools.lru_cache(maxsize=128)
def mechanism_of(formulas: Formulas) -> "Mechanism":
    """Raises FaultsError."""
    if len(str(formulas)) > MOST_CHARACTERS:
        fix = f"use at most {MOST_CHARACTERS:,} characters, and name what repeats in definitions"
        raise FaultsError([Fault("model", f"the formulas are too long in all; {fix}")])
    try:
        return Mechanism(formulas)
    except TooLargeError:
        fix = "use fewer coordinates or simpler formulas"
        message = f"the equations of motion need more than {MOST_OPERATIONS:,} operations; {fix}"
        raise FaultsError([Fault("model", message)]) from None


class Mechanism:
    def __init__(self, formulas: Formulas) -> None:
        self.formulas, self.scope = formulas, Scope()
        graph = self.scope.graph
        self._faults: list[Fault] = []
        self._read: dict[tuple[str, str, Uses], Node] = {}
        self.numbers = {"gravity": self.scope.gravity, "damping": graph.symbol()}
        """The symbol for each key whose value is an input."""
        self.constants: dict[str, Node] = {}
        self.coordinates = self._name_everything()
        self.dimensions = max(map(len, formulas.places), default=2)
        self.places = [
            [
                self._node(f"point {number}, at", text, Uses.COORDINATES)
                for text in (*at, 0.0)[: self.dimensions]
            ]
            for number, at in enumerate(formulas.places, 1)
        ]
        self.masses = [
            self._node(f"point {number}, mass", text, Uses.CONSTANTS)
            for number, text in enumerate(formulas.masses, 1)
        ]
        kinetic = self._node("kinetic", formulas.kinetic)
        rest = self._node("lagrangian", 0.0 if formulas.lagrangian is None else formulas.lagrangian)
        rest -= self._node("potential", formulas.potential)
        forces = [
            self._node(f"forces.{name}", text)
            for name, text in zip(formulas.coordinates, formulas.forces, strict=True)
        ]
        if self._faults:
            raise FaultsError(self._faults)

        written = in_order([kinetic, rest, *forces, *(x for place in self.places for x in place)])
        turning = symbols_of(node for node in written if node.operation in ("sin", "cos"))
        self.in_sines = [bool(q.symbols & turning) for q in self.coordinates]
        """Whether each coordinate appears in a sine or a cosine."""
        self.has_clock = bool(symbols_of(written) & self.scope.time.symbols)
        if not self.places:
            self._add_points()
        positions = [*self.coordinates, *[self.scope.time] * self.has_clock]
        self.state = [*positions, *(self.scope.rates[each] for each in positions)]
        self._derive(kinetic, rest, forces)
        self._make_routines()

    def read(self, key: str, text: str, most: Uses) -> Node:
        """One more formula in the same names. Raises FaultsError."""
        if (key, text, most) not in self._read:
            self.scope.graph.work = 0
            try:
                self._read[key, text, most] = self.scope.read(key, text, most)
            except TooLargeError:
                raise FaultsError([Fault(key, "too complicated; use a simpler formula")]) from None
        return self._read[key, text, most]

    def _node(self, key: str, text: Text, most: Uses = Uses.RATES) -> Node:
        """A formula that is at fault counts as 1, so that the others can be checked too."""
        try:
            return self.scope.read(key, text, most)
        except FaultsError as error:
            self._faults += error.faults
            return self.scope.graph.one

    def _define(self, table: str, name: str, node: Node) -> None:
        try:
            self.scope.define(f"{table}.{name}", name, node)
        except FaultsError as error:
            self._faults += error.faults

    def _name_everything(self) -> list[Node]:
        formulas, scope = self.formulas, self.scope
        scope.later = {name for name, _ in (*formulas.constants, *formulas.definitions)}
        coordinates = [scope.coordinate() for _ in formulas.coordinates]
        for name, node in zip(formulas.coordinates, coordinates, strict=True):
            self._define("coordinates", name, node)
        for name, formula in formulas.constants:
            key = f"constants.{name}"
            if formula is None:
                self.constants[key] = self.numbers[key] = scope.graph.symbol()
            else:
                self.constants[key] = self._node(key, formula, Uses.CONSTANTS)
            self._define("constants", name, self.constants[key])
        for name, text in formulas.definitions:
            faults, node = len(self._faults), self._node(f"definitions.{name}", text)
            self._define("definitions", name, coordinates[0] if self._faults[faults:] else node)
        return coordinates

    def _add_points(self) -> None:
        """Something to see and to grab: each angle swings a link of 1 m, and the rest slide."""
        graph = self.scope.graph
        x = y = graph.zero
        for q, is_angle in zip(self.coordinates, self.in_sines, strict=True):
            x += graph.apply("sin", q) if is_angle else q
            y -= graph.apply("cos", q) if is_angle else graph.zero
            self.places.append([x, y])
            self.masses.append(graph.zero)

    def _derive(self, kinetic: Node, rest: Node, forces: Sequence[Node]) -> None:
        scope, graph, zero = self.scope, self.scope.graph, self.scope.graph.zero
        self.felt = [graph.symbol(), graph.symbol()]
        """Gravity, as felt from the pivot."""
        self.pushes = [graph.symbol() for place in self.places for _ in place]
        # A whole Lagrangian holds the points' inertia and weight, but not a shaking of the pivot.
        is_whole = self.formulas.lagrangian is not None
        field = [self.felt[0], self.felt[1] + (scope.gravity if is_whole else zero), zero]
        pushes = iter(self.pushes)
        bodies = [
            Body(
                place,
                zero if is_whole else mass,
                [mass * pull + next(pushes) for pull in field[: self.dimensions]],
                mass * self.numbers["damping"],
            )
            for place, mass in zip(self.places, self.masses, strict=True)
        ]
        self.dynamics = derive(scope, self.coordinates, bodies, kinetic, rest, forces)

    def _make_routines(self) -> None:
        """Their arguments are numbered as in sim/core/equations.py."""
        scope, dynamics = self.scope, self.dynamics
        second = [*dynamics.accelerations, *[scope.graph.zero] * self.has_clock]
        powers = enumerate((dynamics.friction_power, dynamics.drive_power), len(second))
        by_axis = [*zip(*self.places, strict=True), *zip(*dynamics.velocities, strict=True)]
        weightless = scope.graph.without(dynamics.potential, [scope.gravity])
        energies = [dynamics.kinetic, dynamics.potential, weightless]
        constants: dict[Node, Slot] = {}
        self.accelerate = Routine(
            8,
            constants,
            _slots(2, self.felt) | _slots(3, self.state) | _slots(5, self.pushes),
            {(6, i): node for i, node in enumerate(second)},
            {(6, i): power for i, power in powers if power},
        )
        self.locate, self.measure = (
            Routine(4, constants, _slots(2, self.state), {(3, i): x for i, x in enumerate(nodes)})
            for nodes in ([x for axis in by_axis for x in axis], energies)
        )
        routines = (self.accelerate, self.locate, self.measure)
        if max(len(routine.steps) for routine in routines) > MOST_OPERATIONS:
            raise TooLargeError
        self.fixed = list(dict.fromkeys(node for routine in routines for node in routine.fixed))
        """The parts of the formulas that do not change during a run."""
        constants |= _slots(1, self.fixed)


def _slots(argument: int, nodes: Sequence[Node]) -> dict[Node, Slot]:
    return {node: (argument, index) for index, node in enumerate(nodes)}
