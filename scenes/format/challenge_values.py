"""The shapes of value that only a [[challenge]] has."""

from dataclasses import dataclass
from typing import Any

from sim.core.parameter import Parameter

MOST_WALLS = 12
LONGEST_HAND = 240
"""Seconds, which no round outlasts."""
MOST_HAND_ROWS = 15_000
"""Enough for a row in every sixtieth of those seconds."""


@dataclass(frozen=True)
class Box(Parameter):
    """Two opposite corners. It is read as (left, bottom, right, top)."""

    @property
    def allowed(self) -> str:
        return f"two corners [[x, y], [x, y]], each number from {self.low:g} to {self.high:g} m"

    def read(self, given: object) -> tuple[Any, ...]:
        if not isinstance(given, list | tuple) or len(given) != 2:
            raise self._refusal(given)
        xs, ys = zip(*map(self._point, given), strict=True)
        return min(xs), min(ys), max(xs), max(ys)


@dataclass(frozen=True)
class Boxes(Box):
    @property
    def allowed(self) -> str:
        return f"a list of up to {MOST_WALLS} boxes, each {super().allowed}"

    def read(self, given: object) -> tuple[Any, ...]:
        if not isinstance(given, list | tuple) or len(given) > MOST_WALLS:
            raise self._refusal(given)
        return tuple(Box.read(self, each) for each in given)


@dataclass(frozen=True)
class Marks(Parameter):
    @property
    def allowed(self) -> str:
        return f"three numbers from {self.low:g} to {self.high:g} {self.unit}"

    def read(self, given: object) -> tuple[Any, ...]:
        if not isinstance(given, list | tuple) or len(given) != 3:
            raise self._refusal(given)
        return tuple(map(self._number, given))


@dataclass(frozen=True)
class HandRows(Parameter):
    @property
    def allowed(self) -> str:
        return (
            f"up to {MOST_HAND_ROWS:,} rows [seconds, x, y] in order of time, from 0 to "
            f"{LONGEST_HAND} s; a row [seconds] lifts the finger"
        )

    def read(self, given: object) -> tuple[Any, ...]:
        if not isinstance(given, list | tuple) or len(given) > MOST_HAND_ROWS:
            raise self._refusal(given)
        rows: list[tuple[float, ...]] = []
        for row in given:
            if not isinstance(row, list | tuple) or len(row) not in (1, 3):
                raise self._refusal(row)
            rows.append(tuple(map(self._number, row)))
            if not (rows[-2][0] if len(rows) > 1 else 0) <= rows[-1][0] <= LONGEST_HAND:
                raise self._refusal(row)
        return tuple(rows)
