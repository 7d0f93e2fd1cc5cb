"""The table of motion, which `simulate`, `--trace` and the Python API all give."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sim.arrays import Floats
from sim.core.model import Model
from sim.forcing.mount import Mount

_PER_MASS = {
    2: ("x", "y", "vx", "vy", "angle"),
    3: ("x", "y", "z", "vx", "vy", "vz", "angle"),
}
_PER_PENDULUM = ("kinetic", "potential", "energy")


def columns(models: Sequence[Model]) -> list[str]:
    names = ["t"]
    for p, model in enumerate(models, 1):
        masses = range(1, model.equations.count + 1)
        per_mass = _PER_MASS[model.equations.dimensions]
        names += [f"p{p}_{name}{i}" for i in masses for name in per_mass]
        names += [f"p{p}_{name}" for name in _PER_PENDULUM]
        names += [f"p{p}_{kind}_{name}" for kind in ("q", "rate") for name in model.coordinates]
    return names


def header(models: Sequence[Model]) -> str:
    return ",".join(columns(models)) + "\n"


@np.errstate(over="ignore", invalid="ignore")  # a method may be blowing up
def rows(
    models: Sequence[Model], times: Floats, states: Sequence[Floats], shifts: Sequence[Floats]
) -> Floats:
    """One row for each time. Each pendulum's `states` and its pivot's `shifts` go by time."""
    parts = [times]
    for model, own, shift in zip(models, states, shifts, strict=True):
        per_mass = np.dstack([model.motion(own, shift)[:, 1:], np.degrees(model.angles(own))])
        energy = model.energy(own, shift)
        parts += [per_mass.reshape(len(own), -1), energy.kinetic, energy.potential, energy.total]
        parts += [half[:, : len(model.coordinates)] for half in np.split(own, 2, axis=1)]
    return np.column_stack(parts) + 0.0  # adding zero turns −0.0 into 0.0


def lines(rows: Floats) -> str:
    return "".join(",".join(map(repr, row)) + "\n" for row in rows.tolist())


def first_copies(models: Sequence[Model]) -> list[Model]:
    """All that the table needs to have run."""
    return [model.changed(copies=1) if model.copies > 1 else model for model in models]


def batches(
    models: Sequence[Model], samples: Iterable[tuple[Floats, list[Floats]]]
) -> Iterator[Floats]:
    """The `rows` of an undisturbed run, from what `sample` yields."""
    for times, states in samples:
        shifts = [Mount.of(model, 0).at_times(times) for model in models]
        yield rows(models, times, [own[:, 0] for own in states], shifts)


def vectors(model: Model, times: Floats, states: Floats) -> list[Floats]:
    """Positions and velocities in an undisturbed run, each shaped (time, copy, mass, axis)."""
    shifts = Mount.of(model, 0).at_times(times)[:, None]
    return np.split(model.motion(states, shifts)[..., 1:, :], 2, axis=-1)
