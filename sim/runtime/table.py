"""The table of motion, which `simulate` and `--trace` both write."""

from collections.abc import Sequence

import numpy as np

from sim.arrays import Floats
from sim.core.model import Model

_PER_MASS = ("x", "y", "vx", "vy", "angle")
_PER_PENDULUM = ("kinetic", "potential", "energy")


def header(models: Sequence[Model]) -> str:
    names = ["t"]
    for p, model in enumerate(models, 1):
        masses = range(1, model.equations.count + 1)
        names += [f"p{p}_{name}{i}" for i in masses for name in _PER_MASS]
        names += [f"p{p}_{name}" for name in _PER_PENDULUM]
    return ",".join(names) + "\n"


def lines(
    models: Sequence[Model], times: Floats, states: Sequence[Floats], shifts: Sequence[Floats]
) -> str:
    """One line for each time. Each pendulum's `states` and its pivot's `shifts` go by time."""
    columns = [times]
    for model, own, shift in zip(models, states, shifts, strict=True):
        per_mass = np.dstack([model.motion(own, shift)[:, 1:], np.degrees(model.angles(own))])
        energy = model.energy(own, shift)
        columns += [per_mass.reshape(len(own), -1), energy.kinetic, energy.potential, energy.total]
    rows = (np.column_stack(columns) + 0.0).tolist()  # adding zero turns −0.0 into 0.0
    return "".join(",".join(map(repr, row)) + "\n" for row in rows)
