"""What to watch in one model for a measure, and the result that comes of it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sim.analysis.quantities import main_coordinate
from sim.analysis.section import trigger_of
from sim.analysis.sweep.watch import FALLING, HIGHEST, LOWEST, MARK, NOTHING, RISING
from sim.arrays import Floats, wrapped
from sim.core.model import Model

ANGLE_OF_POINT, HEIGHT_OF_POINT = -1, -2
"""Of the first point, from the pivot."""
_REST = 1e-8
"""A rate below this share of a typical one is lost in the integrator's errors."""
_ROUNDING = 1e-9
"""Cycles by which a point may lie outside the time that is measured."""


def strobe_frequency(model: Model) -> float:
    """In Hz, or 0. A drive or a torque whose amplitude is swept through 0 still keeps time."""
    if model.strobe_frequency:
        return model.strobe_frequency
    if "torque.amplitude" in model.given:
        return model.number("torque.frequency")
    is_set = "drive.amplitude" in model.given and model.values["drive.running"]
    return model.number("drive.frequency") if is_set else 0.0


def nothing(measure: str) -> Floats:
    """The result of a case that cannot be followed."""
    return np.zeros((0, 2)) if measure == "section" else np.full(1, np.nan)


@dataclass(frozen=True)
class Case:
    model: Model
    measure: str
    settle: float
    seconds: float

    @cached_property
    def followed(self) -> int:
        """The number of a coordinate, ANGLE_OF_POINT or HEIGHT_OF_POINT."""
        model = self.model
        if model.coordinates:
            return main_coordinate(model)
        trial = np.full(len(model.equations.scales), 0.5)
        if model.angles(trial)[0] == trial[0]:
            return 0
        if self.measure == "period" and not model.amplitude[0]:
            sideways = model.equations.motion(model.start())[:, :: model.equations.dimensions]
            if np.abs(sideways).max() < 1e-12 * model.span:  # it can only bounce
                return HEIGHT_OF_POINT
        return ANGLE_OF_POINT

    @cached_property
    def is_angle(self) -> bool:
        if self.model.coordinates:
            return self.model.named_coordinates[self.followed].unit == "°"
        return self.followed != HEIGHT_OF_POINT

    @property
    def wraps(self) -> bool:
        named = self.model.named_coordinates
        return named[self.followed].wraps if named else self.is_angle

    @property
    def fastest_rate(self) -> float:
        """In rad/s: of an ordinary swing, the drive and the torque."""
        model = self.model
        shaking = model.number("drive.frequency") if model.shake else 0.0
        turning = model.number("torque.frequency") if model.has_torque else 0.0
        return max(model.typical_rate(), math.tau * shaking, math.tau * turning)

    def followed_in(self, states: Floats) -> tuple[Floats, Floats]:
        """Its values and rates."""
        if self.followed == ANGLE_OF_POINT:
            return self.model.angles(states)[:, 0], self.model.turning(states)[:, 0]
        if self.followed == HEIGHT_OF_POINT:
            states = self.model.equations.motion(states)[:, 1]
        column = 1 if self.followed == HEIGHT_OF_POINT else self.followed
        return states[:, column], states[:, states.shape[1] // 2 + column]

    @property
    def settings(self) -> tuple[Any, ...]:
        """For `new_watches`."""
        model, scales = self.model, self.model.equations.scales
        size = 1.0 if self.followed == ANGLE_OF_POINT else scales[max(self.followed, 0)]
        turn, least_rate = math.tau * self.wraps, _REST * size * model.typical_rate()
        window = (self.settle, self.seconds, 2)
        if self.measure != "section":
            passes = self.measure == "period" and self.wraps
            return turn, 0.0, least_rate, *window, passes, True, NOTHING
        if frequency := strobe_frequency(model):
            return turn, 0.0, least_rate, *self._whole_cycles(frequency), False, False, MARK
        level = trigger_of(model).level
        level = math.radians(level) if self.is_angle else level
        return turn, level, least_rate, *window, True, False, RISING

    def _whole_cycles(self, frequency: float) -> tuple[float, float, int]:
        """The first time at which frequency·t is whole, the interval, and how many there are."""
        is_clock = self.model.clock_frequency and not self.model.shake
        start = self.model.number("time") if is_clock else 0.0
        first = math.ceil(frequency * (start + self.settle) - _ROUNDING)
        last = math.floor(frequency * (start + self.settle + self.seconds) + _ROUNDING)
        return max(first / frequency - start, 0.0), 1 / frequency, last - first + 1

    def result(self, watch: Any, points: Floats) -> Floats:
        """From its finished watch, and the values and rates of its section."""
        if watch["is_lost"]:
            return nothing(self.measure)
        if self.measure == "period":
            return np.array([self._period(watch)])
        if self.measure == "amplitude":
            found = np.array([0.5 * (watch["high"] - watch["low"])])
        else:
            values, rates = points.T
            found = np.stack([wrapped(values) if self.wraps else values, rates], axis=1)
        return np.degrees(found) if self.is_angle else found

    def _period(self, watch: Any) -> float:
        """The mean time between like events. As in the lab, a link is timed as it passes the
        vertical, and a named coordinate as it turns; and each by the other if that fails."""
        counts, order = watch["count"].tolist(), [(RISING, FALLING), (HIGHEST, LOWEST)]
        for kinds in order[::-1] if self.model.coordinates else order:
            kind = max(kinds, key=counts.__getitem__)
            if counts[kind] > 1:
                return float((watch["last"][kind] - watch["first"][kind]) / (counts[kind] - 1))
        return math.nan
