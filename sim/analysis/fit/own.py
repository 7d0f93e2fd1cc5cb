"""The hypothesis for a user's own mechanism, whose leading coordinates are the channels."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from sim.analysis.fit.hypothesis import Hypothesis, Motion, Term, Unknown, offset
from sim.analysis.fit.signal import Signal
from sim.arrays import Floats
from sim.models.custom.model import Custom


def own(
    signal: Signal, model: Custom, constants: Sequence[str], coordinates: Sequence[int]
) -> Hypothesis:
    """Each channel is one of `coordinates` in SI units, from any zero."""
    period, half = signal.peak.period, len(model.start()) // 2
    rest, zeros, terms = model.at_rest(), list[float](), list[Term]()
    for channel, coordinate in enumerate(coordinates):
        values = signal.values[:, channel]
        zero = float(values.mean() - rest[coordinate])
        if model.equilibrium is None or np.ptp(values) > math.tau * model.sizes[coordinate]:
            zero = 0.0  # it does not swing about a place of rest
        zeros.append(zero)
        place = partial(Motion.place, coordinate=coordinate)
        terms += [offset(zero, channel), Term(place, 1, 0, channel)]

    def guess(part: Signal) -> Floats:
        states = np.tile(rest, (len(part), 1))
        for values, coordinate in zip((part.values - zeros).T, coordinates, strict=True):
            states[:, coordinate] = part.smoothed(values, period / 50)
            states[:, half + coordinate] = part.smoothed(values, period / 50, 1)
        return states

    unknowns = {name: Unknown(_size(model, name), "") for name in constants}
    shown = dict(enumerate(coordinates))
    return Hypothesis("custom", "place", model, unknowns, tuple(terms), guess, period, shown)


def _size(model: Custom, name: str) -> float:
    parameter = next(each for each in model.parameters if each.key == f"constants.{name}")
    low, high = parameter.usual or (0, 1)
    return abs(model.number(parameter.key)) or (high - low) / 4
