"""What a plot shows, apart from how it is drawn: in the window, or on paper."""

import enum
import math
from dataclasses import dataclass

import numpy as np

from render.ticks import degree_ticks, ticks
from sim.arrays import Floats

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    name: str
    unit: str
    low: float
    high: float
    turn: float = 0.0
    """For an angle that wraps, a whole turn: 360 or 2π."""
    is_logarithmic: bool = False
    """If so, its limits and the values drawn against it are powers of ten."""

    @classmethod
    def around(cls, name: str, unit: str, values: Floats, turn: float = 0.0) -> "Axis":
        """With round limits, which hold still as the values come and go."""
        finite = values[np.isfinite(values)].clip(-1e150, 1e150)
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (-1.0, 1.0)
        if turn and high - low > 0.75 * turn and max(-low, high) <= turn / 2 + 1e-6:
            return cls(name, unit, -turn / 2, turn / 2, turn)
        # A constant is drawn as a flat line, and not as its magnified rounding errors.
        spare = max(0.03 * (high - low), 0.01 * max(abs(low), abs(high)), 1e-12)
        step = 10 ** math.floor(math.log10(high - low + 2 * spare)) / 5
        low, high = math.floor((low - spare) / step), math.ceil((high + spare) / step)
        return cls(name, unit, step * low, step * high, turn)

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def ticks(self, most: float) -> list[tuple[float, str]]:
        if self.is_logarithmic:
            powers = [int(v) for v, _ in ticks(self.low, self.high, most) if v == int(v)]
            return [(power, "10" + str(power).translate(_SUPERSCRIPTS)) for power in powers]
        return (degree_ticks if self.unit == "°" else ticks)(self.low, self.high, most)

    def share(self, values: Floats) -> Floats:
        return (values - self.low) / (self.high - self.low)


class Look(enum.Enum):
    LINE = enum.auto()
    DASHES = enum.auto()
    FAINT = enum.auto()
    """A thin line behind the others, such as a contour."""
    DOTS = enum.auto()
    """Unjoined. The more there are, the smaller each is."""


@dataclass(frozen=True, eq=False)
class Curve:
    points: Floats
    """Shaped (point, 2). A line breaks at NaN, and where an angle wraps."""
    color: Floats
    """As amounts of light; see `render.theme.linear`."""
    look: Look = Look.LINE
    label: str = ""
    """For the legend. It may be a user's own text."""
    marks_end: bool = False
    is_data: bool = True
    """False for what only guides the eye. It is drawn, but is in no table."""


@dataclass(frozen=True, eq=False)
class Plot:
    x: Axis
    y: Axis
    curves: list[Curve]
    """Later ones lie over earlier ones."""
    notes: tuple[str, ...] = ()
    """Lines of results, such as a peak's frequency or a fitted slope."""
