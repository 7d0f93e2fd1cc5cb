"""The plane of starts that a custom model's `map` table chooses."""

import math
from typing import TYPE_CHECKING

import numpy as np

from sim.core.parameter import Fault, FaultsError, not_allowed, suggestion
from sim.core.plane import Outcome, Plane, PlaneAxis
from sim.formula.syntax import canonical

if TYPE_CHECKING:
    from sim.models.custom.model import Custom

_SECONDS = {Outcome.FLIP: 10.0, Outcome.PARTING: 20.0}


def plane_of(model: "Custom") -> Plane:
    """Raises FaultsError."""
    base, count = model.start(), len(model.coordinates)
    half = len(base) // 2
    indices = _chosen(model, half)
    for index in indices:
        if index < half:  # it is released from rest, unless the other axis is its rate
            base[half + index] = 0.0
    first, second = (_axis(model, key, index) for key, index in zip("xy", indices, strict=True))
    flips = all(
        axis.index < count
        and model.is_angle[axis.index]
        and abs(axis.centre) + math.pi * axis.stretch <= math.pi * (1 + 1e-4)
        for axis in (first, second)
    )
    outcome = Outcome.FLIP if flips else Outcome.PARTING
    seconds = model.number("map.seconds") or _SECONDS[outcome]
    least_step = min(2e-5 / model.typical_rate(), 1e-7 * seconds)
    return Plane(outcome, base, seconds, (first, second), least_step=least_step)


def _chosen(model: "Custom", half: int) -> list[int]:
    """By default two angles, or else two coordinates, or else the only one and its rate."""
    names = [canonical(name) for name in model.coordinates]
    known = {name: i for i, name in enumerate(names)}
    known |= {f"{name}'": half + i for i, name in enumerate(names)}
    as_in_plots = {f"q_{name}": i for i, name in enumerate(names)}
    as_in_plots |= {f"rate_{name}": half + i for i, name in enumerate(names)}
    given: dict[str, int] = {}
    faults = []
    for key in "xy":
        name = canonical(str(model.values[f"map.{key}"])).replace("′", "'").replace("’", "'")
        if (index := (as_in_plots | known).get(name)) is not None:
            given[key] = index
        elif name:
            fix = f"{suggestion(name, known)}use one of {', '.join(known)}"
            faults.append(Fault(f"map.{key}", f'"{name}" is no coordinate or rate; {fix}'))
    if len(set(given.values())) < len(given):
        faults.append(Fault("map.y", "the same as map.x; name another coordinate, or a rate"))
    if faults:
        raise FaultsError(faults)
    angles = np.flatnonzero(model.is_angle).tolist()
    usual = [*(angles if len(angles) > 1 else ()), *range(len(names)), half]
    spare = iter(index for index in dict.fromkeys(usual) if index not in given.values())
    return [given[key] if key in given else next(spare) for key in "xy"]


def _axis(model: "Custom", letter: str, index: int) -> PlaneAxis:
    start, key = model.start(), f"map.{letter}_range"
    is_rate, which = divmod(index, len(start) // 2)
    ends = model.values[key]
    assert isinstance(ends, tuple)
    if ends:
        low, high = (model.constant(key, end) for end in ends)
        if not high - low > 1e-9 * max(abs(low), abs(high), 1e-20):
            raise FaultsError([not_allowed(key, ends, "[lowest, highest], in that order")])
    elif is_rate:
        high = max(3 * model.sizes[which] * model.typical_rate(), 1.5 * abs(start[index]))
        low = -high
    elif model.is_angle[which]:
        low, high = -math.pi, math.pi
    else:
        low, high = start[index] - model.sizes[which], start[index] + model.sizes[which]
    coordinate = model.named_coordinates[which]
    name, unit = (coordinate.rate_name, coordinate.rate_unit) if is_rate else coordinate[:2]
    return PlaneAxis(index, float(low + high) / 2, float(high - low) / math.tau, name, unit)
