"""Notices formulas that load, but are probably not what was meant."""

import numpy as np

from sim.core.parameter import Fault
from sim.formula.graph import evaluated
from sim.formula.scope import Uses
from sim.models.custom.model import Custom

_TRIALS = 8


def hints_for(model: Custom) -> list[Fault]:
    hints = []
    for name, is_angle in zip(model.coordinates, model.is_angle, strict=True):
        start = model.values[key := f"coordinates.{name}"]
        if is_angle and isinstance(start, int | float) and abs(start) >= 5 and start % 1 == 0:
            fix = f'for degrees, write "{start:g}°"'
            hints.append(Fault(key, f"{start:g} looks like degrees, but is read as radians; {fix}"))
    if _repeats_the_weight(model):
        fix = "remove that term, or give the whole lagrangian instead"
        hints.append(Fault("potential", f"the points' m*g*y is already counted; {fix}"))
    return hints


def _repeats_the_weight(model: Custom) -> bool:
    """Whether the part of `potential` that needs g changes just as the points' m·g·y does."""
    mechanism, count = model.mechanism, len(model.coordinates)
    potential = mechanism.read("potential", str(model.values["potential"]), Uses.RATES)
    states = np.tile(model.start(), (_TRIALS, 1))
    states[:, :count] += np.random.default_rng(0).uniform(-0.1, 0.1, (_TRIALS, count)) * model.sizes
    heights = model.values_of((place[1] for place in mechanism.places), states)
    light, heavy = (
        evaluated([potential], model.symbols(states) | {mechanism.scope.gravity: g})[potential]
        for g in (0.0, 1.0)
    )
    with np.errstate(all="ignore"):
        weight = heights @ model.masses.gravitational
        return bool(np.ptp(heavy - light - weight) < 1e-6 * np.ptp(weight))
