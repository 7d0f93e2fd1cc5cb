"""One column of the notebook against another, with a fitted line and what it says of g."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.lab.notebook.columns import Column
from app.lab.numbers import with_uncertainty
from assets.catalogue import Catalogue
from render.plot import Axis, Curve, Look, Plot
from render.theme import Theme, linear
from sim.analysis.line_fit import Line, fitted_line
from sim.analysis.period import lengthening
from sim.analysis.signals import Estimate
from sim.arrays import Floats


class Transform(NamedTuple):
    apply: Callable[[Floats], Floats]
    form: str
    """For a name or a unit."""
    power: float


TRANSFORMS = {
    "plain": Transform(np.positive, "{}", 1),
    "squared": Transform(np.square, "{}²", 2),
    "root": Transform(np.sqrt, "√{}", 0.5),
    "log": Transform(np.log10, "log₁₀ {}", 0),
}
_LENGTH, _PERIOD, _AMPLITUDE = "setting.length", "reading.period", "reading.amplitude"
_HARMLESS = ("setting.mass", "setting.angle", "setting.angular_velocity", "setting.pendulum")
"""These may vary without spoiling g."""


@dataclass(frozen=True)
class Along:
    """What one axis shows."""

    column: Column
    transform: str = "plain"

    @property
    def name(self) -> str:
        return TRANSFORMS[self.transform].form.format(self.column.name)

    @property
    def unit(self) -> str:
        unit = self.column.unit
        if not unit or self.transform in ("plain", "log"):
            return unit
        return TRANSFORMS[self.transform].form.format(unit if unit.isalpha() else f"({unit})")

    def values(self, over: Floats | float = 1.0) -> Floats:
        with np.errstate(all="ignore"):
            values = TRANSFORMS[self.transform].apply(self.column.numbers / over)
        return np.where(np.isfinite(values), values, np.nan)

    def axis(self) -> Axis:
        """From zero if that is near, so that a line can be seen to pass through it."""
        values = self.values()
        known = values[np.isfinite(values)]
        if len(known) and 0 < known.min() < 0.55 * known.max():
            axis = Axis.around(self.name, self.unit, np.append(known, [0, 1.03 * known.max()]))
            return Axis(self.name, self.unit, 0, axis.high)
        return Axis.around(self.name, self.unit, known)


def graph_of(
    x: Along,
    y: Along,
    columns: Mapping[str, Column],
    is_fitted: bool,
    is_simple: bool,
    theme: Theme,
    words: Catalogue,
) -> Plot:
    across, up = x.axis(), y.axis()
    dots = Curve(np.stack([x.values(), y.values()], axis=1), linear(theme.accent), Look.DOTS)
    if not is_fitted:
        return Plot(across, up, [dots])
    if not (line := fitted_line(x.values(), y.values())):
        return Plot(across, up, [dots], (words("trials.too_few"),))
    ends = np.array([across.low, across.high])
    points = np.stack([ends, line.intercept.value + line.slope.value * ends], axis=1)
    notes = list(_line_in_words(line, x, y, words))
    others = [
        column
        for column in columns.values()
        if column.is_setting and column.varies and column not in (x.column, y.column)
    ]
    if is_simple and all(column.key in _HARMLESS for column in others):
        notes += _gravity_in_words(x, y, columns, words)
    if others:
        names = words("lab.comma").join(column.name for column in others[:3])
        notes.append(words("trials.also_varied", names=names))
    fit = Curve(points, linear(theme.quiet_text), is_data=False)
    return Plot(across, up, [fit, dots], tuple(notes))


def gravity_from(x: Along, y: Along, lengthened: Floats | float = 1.0) -> Estimate | None:
    """By T = 2π√(L/g), from axes on which that is a straight line. Each period is first divided
    by how much it is `lengthened`."""
    if (x.column.key, y.column.key) == (_PERIOD, _LENGTH):
        x, y = y, x
    power = TRANSFORMS[y.transform].power
    is_straight = power and power == 2 * TRANSFORMS[x.transform].power
    if (x.column.key, y.column.key) != (_LENGTH, _PERIOD) or not is_straight:
        return None
    line = fitted_line(x.values(), y.values(lengthened))
    if not line or line.slope.value <= 0:
        return None
    g = math.tau**2 / line.slope.value ** (2 / power)
    return Estimate(g, g * 2 / power * line.slope.uncertainty / line.slope.value)


def _line_in_words(line: Line, x: Along, y: Along, words: Catalogue) -> Iterator[str]:
    up, across = (each.unit * (each.transform != "log") for each in (y, x))
    per = f"/({across})" if "/" in across else f"/{across}" * bool(across)
    slope = with_uncertainty(line.slope, (f"({up})" if per and "/" in up else up) + per)
    yield words("trials.slope", value=words.decimals(slope))
    # It is known no better than the line is over the whole graph.
    least = 1e-5 * float(np.nanmax(np.abs(y.values())))
    yield words(
        "trials.intercept", value=words.decimals(with_uncertainty(line.intercept, up, least))
    )


def _gravity_in_words(
    x: Along, y: Along, columns: Mapping[str, Column], words: Catalogue
) -> Iterator[str]:
    if not (g := gravity_from(x, y)):
        return
    yield words("trials.gravity", value=words.decimals(with_uncertainty(g, "m/s²")))
    if _AMPLITUDE in columns:
        amplitudes = columns[_AMPLITUDE].numbers
        if truer := gravity_from(x, y, lengthening(np.radians(amplitudes))):
            yield words(
                "trials.truer_gravity", value=words.decimals(with_uncertainty(truer, "m/s²"))
            )
