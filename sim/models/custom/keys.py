"""The keys of a custom model, some of which are named by its user."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from sim.core.keys import COMMON
from sim.core.parameter import Fault, FaultsError, Parameter, Shape, Value, read_all, unknown_keys

MOST = {"coordinates": 32, "constants": 200, "definitions": 500}
"""Names in each of these tables."""
MOST_ROWS = 100
"""Points, or links of one kind."""
MOST_PARTS = 20
"""Carts, pulleys, plates or curves."""
MOST_CORNERS = 12
LARGEST = 1e30
_ABSENT = ""


@dataclass(frozen=True)
class Formula(Parameter):
    """A number, or a formula in quotes."""

    @classmethod
    def of(cls, key: str, meaning: str, unit: str = "", default: Value = 0.0) -> "Formula":
        return cls(key, meaning, unit, -LARGEST, LARGEST, default)

    @property
    def allowed(self) -> str:
        return "a number, or a formula in double quotes"

    def read(self, given: object) -> Value:
        if isinstance(given, str):
            return given
        if isinstance(given, int | float) and not isinstance(given, bool):
            return Parameter(self.key, "", "", self.low, self.high, 0).read(given)
        raise self._refusal(given)


@dataclass(frozen=True)
class Place(Formula):
    @property
    def allowed(self) -> str:
        return "[x, y] or [x, y, z], each a number or a formula in double quotes"

    def read(self, given: object) -> Value:
        if not isinstance(given, list | tuple) or len(given) not in (2, 3):
            raise self._refusal(given)
        return tuple(Formula.read(self, each) for each in given)


@dataclass(frozen=True)
class Ends(Formula):
    @property
    def allowed(self) -> str:
        return "[lowest, highest], each a number or a formula in double quotes"

    def read(self, given: object) -> Value:
        if not isinstance(given, list | tuple) or len(given) != 2:
            raise self._refusal(given)
        return tuple(Formula.read(self, each) for each in given)


@dataclass(frozen=True)
class Word(Formula):
    @property
    def allowed(self) -> str:
        return "a name in quotes"

    def read(self, given: object) -> Value:
        if not isinstance(given, str) or len(given) > 100:
            raise self._refusal(given)
        return given.strip()


@dataclass(frozen=True)
class Parts(Formula):
    """A list of things to draw, each given by the names of points. One alone needs no list."""

    most: ClassVar[int] = MOST_PARTS

    @property
    def allowed(self) -> str:
        return f'up to {self.most} names of points, as in ["{self.key[:-1]}"]'

    def read(self, given: object) -> Value:
        parts = [given] if self._part(given) is not None else given
        if not isinstance(parts, list | tuple) or len(parts) > self.most:
            raise self._refusal(given)
        if None in (read := tuple(map(self._part, parts))):
            raise self._refusal(given)
        return read

    def _part(self, given: object) -> Any:
        return given.strip() if isinstance(given, str) else None


class Pairs(Parts):
    most = MOST_ROWS

    @property
    def allowed(self) -> str:
        return f'up to {self.most} pairs of names, as in [["pivot", "bob"]]'

    def _part(self, given: object) -> Any:
        return _names(given, 2)


class PairsWithLengths(Pairs):
    @property
    def allowed(self) -> str:
        pairs = f"up to {self.most} pairs of names"
        return f'{pairs}, each with or without a length, as in [["pivot", "bob", 0.5]]'

    def _part(self, given: object) -> Any:
        if isinstance(given, list | tuple) and len(given) == 3 and (pair := _names(given[:2], 2)):
            return (*pair, Formula.read(self, given[2]))
        return _names(given, 2)


class Corners(Parts):
    @property
    def allowed(self) -> str:
        return f'up to {self.most} lists of 2 to {MOST_CORNERS} names, as in [["pivot", "a", "b"]]'

    def _part(self, given: object) -> Any:
        return _names(given, MOST_CORNERS)


def _names(given: object, most: int) -> tuple[str, ...] | None:
    if isinstance(given, list | tuple) and 2 <= len(given) <= most:
        names = tuple(each.strip() for each in given if isinstance(each, str))
        return names if len(names) == len(given) else None
    return None


@dataclass(frozen=True)
class Tables(Formula):
    """Repeated tables, such as [[pendulum.point]]. Each keeps only the keys that it was given."""

    inner: tuple[Parameter, ...] = ()
    """The first is required."""
    most: int = MOST_ROWS

    @property
    def allowed(self) -> str:
        return f"up to {self.most} [[pendulum.{self.key}]] tables"

    def read(self, given: object) -> Value:
        tables = [given] if isinstance(given, Mapping) else given
        if not isinstance(tables, list | tuple) or not all(isinstance(t, Mapping) for t in tables):
            raise self._refusal(given)
        if len(tables) > self.most:
            raise FaultsError([Fault(self.key, f"found {len(tables)}; use {self.allowed}")])
        faults: list[Fault] = []
        rows = tuple(self._row(number, table, faults) for number, table in enumerate(tables, 1))
        if faults:
            raise FaultsError(faults)
        return rows

    def _row(self, number: int, table: Mapping[str, Any], faults: list[Fault]) -> dict[str, Value]:
        required, names = self.inner[0], [parameter.key for parameter in self.inner]
        heading = f"this belongs to the pendulum; move it above the first [[pendulum.{self.key}]]"
        found = [
            Fault(fault.key, heading) if fault.key in _OF_THE_PENDULUM else fault
            for fault in unknown_keys(table, names)
        ]
        if required.key not in table:
            found.append(Fault(required.key, f"missing; use {required.allowed}"))
        values = read_all(self.inner, table, found)
        faults += [fault.within(f"{self.key} {number}") for fault in found]
        return {key: values[key] for key in names if key in table}


@dataclass(frozen=True)
class Range(Parameter):
    @property
    def allowed(self) -> str:
        return "[lowest, highest]"

    def read(self, given: object) -> Value:
        ends = super().read(given)
        assert isinstance(ends, tuple)
        if ends[0] >= ends[1]:
            raise self._refusal(given)
        return ends


POINT_KEYS = (
    Place.of("at", "Where it is, in formulas of the coordinates, constants and `t`", "m", _ABSENT),
    Formula.of("mass", "Its mass, a formula of constants", "kg"),
    Word.of("name", "What the drawing keys call it", default=_ABSENT),
    Formula.of(
        "radius",
        "The true size of its ball or pulley, or half its cart's length; 0 hides the point",
        "m",
        _ABSENT,
    ),
)
POINT = Tables("point", "The points. The last leaves the trail", "", 0, 0, (), inner=POINT_KEYS)
PHYSICS = (
    Formula.of("kinetic", "Kinetic energy, in addition to the points' own", "J"),
    Formula.of("potential", "Potential energy, in addition to the points' own", "J"),
    Formula.of("lagrangian", "The whole Lagrangian, in place of all those", "J", _ABSENT),
    Parameter("time", "The value of `t` at the start", "s", -1e9, 1e9, 0),
)
LAB = (
    Formula.of("strobe", "How often a Poincaré section gets a point, if it has `t`", "Hz"),
    Word.of("map.x", "The coordinate or rate, such as `x'`, along the map", default=_ABSENT),
    Word.of("map.y", "The coordinate or rate up the map", default=_ABSENT),
    Ends.of("map.x_range", "The map's left and right edges", default=()),
    Ends.of("map.y_range", "The map's bottom and top edges", default=()),
    Parameter(
        "map.seconds", "How long the map follows each start; 0 for the usual", "s", 0, 1e4, 0
    ),
)
PARTS = tuple(
    kind.of(key, meaning, default=_ABSENT)
    for kind, key, meaning in (
        (Pairs, "rods", "Points to join by thin rods"),
        (Pairs, "bars", "Points to join by bars. An unjoined mass on one is its centre of mass"),
        (PairsWithLengths, "strings", "Points to join by strings. One with a length can go slack"),
        (PairsWithLengths, "springs", "Points to join by springs. The length is that at rest"),
        (Corners, "plates", "The corners of each plate; or a disc's centre and a point on its rim"),
        (Parts, "carts", "Points to draw as carts, each on a straight rail"),
        (Parts, "pulleys", "Points to draw as pulleys, which their strings turn"),
    )
)
CURVE_KEYS = (
    Place.of("at", "Its points, in formulas that may also use the parameter", "m", _ABSENT),
    Word.of("parameter", "The name of what runs along the curve", default="s"),
    Formula.of("from", "The parameter's first value"),
    Formula.of("to", "The parameter's last value", default="2*pi"),
)
CURVE = Tables(
    "curve", "Wires to draw, such as a hoop", "", 0, 0, (), inner=CURVE_KEYS, most=MOST_PARTS
)
FIXED = (*PHYSICS, *PARTS, *LAB, POINT, CURVE)

NAMED = {
    "constants": "Named numbers, each with a slider, or formulas of earlier constants",
    "ranges": "For any constant, the two ends of its slider",
    "coordinates": "Each coordinate's name and starting value",
    "rates": "The starting rate of any coordinate; otherwise 0",
    "definitions": "Named formulas, for later ones to use",
    "forces": "The generalised force on any coordinate",
}
"""The tables whose keys the user chooses."""
OWN = {*NAMED, *(parameter.key.partition(".")[0] for parameter in FIXED)}
_OF_THE_PENDULUM = {*OWN, *(each.key for each in COMMON), "drive", "color", "label", "trail"}


def names_in(table: str, given: Mapping[str, object]) -> list[str]:
    return [key.partition(".")[2] for key in given if key.startswith(table + ".")]


def named_parameters(given: Mapping[str, object]) -> list[Parameter]:
    """Raises FaultsError if there are too many."""
    names = {table: names_in(table, given) for table in MOST}
    if faults := [
        Fault(table, f"found {len(names[table]):,}; use at most {most}")
        for table, most in MOST.items()
        if len(names[table]) > most
    ]:
        raise FaultsError(faults)
    constants, coordinates = names["constants"], names["coordinates"]
    return [
        *(_constant(name, given) for name in constants),
        *(_range(name) for name in constants),
        *(Formula.of(f"coordinates.{name}", name, default=_ABSENT) for name in coordinates),
        *(Formula.of(f"rates.{name}", f"{name}′") for name in coordinates),
        *(Formula.of(f"definitions.{n}", n, default=_ABSENT) for n in names["definitions"]),
        *(Formula.of(f"forces.{name}", name) for name in coordinates),
    ]


def _range(name: str) -> Range:
    return Range(f"ranges.{name}", name, "", -LARGEST, LARGEST, (), Shape.POINT)


def _constant(name: str, given: Mapping[str, object]) -> Parameter:
    """A number's slider runs from a tenth of it to ten times it, unless it is given a range."""
    parameter = Formula.of(f"constants.{name}", name, default=_ABSENT)
    read = read_all([parameter, _range(name)], given, [])
    value, ends = read[parameter.key], read[f"ranges.{name}"]
    if isinstance(value, str | tuple):
        return parameter
    if isinstance(ends, tuple) and ends:
        return replace(parameter, usual=(ends[0], ends[1]))
    size = min(abs(value), LARGEST / 100) if abs(value) > 1e-300 else 0.25
    low, high = (size / 10, size * 10) if value > 1e-300 else (-4 * size, 4 * size)
    return replace(parameter, usual=(float(f"{low:.2g}"), float(f"{high:.2g}")))
