"""Runs a spare copy of a pendulum ahead, to see where it is about to go."""

import contextlib
from collections.abc import Iterator, Sequence

import numpy as np

from sim.arrays import places
from sim.core.figure import Bounds
from sim.core.model import Model
from sim.integrate.step_control import TooFastError
from sim.integrate.stride import Stride, with_ledger
from sim.runtime.pendulum import Pendulum
from sim.tick import TICK

_SLICES = 3
"""Of about a millisecond. Counted and not timed, so that a film is the same on any computer."""
_MOMENTS, _TURN = 300, 0.15
"""How many places are sampled, and the radians of a typical swing between them."""
_MOST_PENDULUMS, _MOST_LINKS = 4, 12
"""With more, a few slices see too little of the future, or take too much of a frame."""


def is_affordable(models: Sequence[Model]) -> bool:
    return len(models) <= _MOST_PENDULUMS and sum(model.links for model in models) <= _MOST_LINKS


def run_ahead(pendulum: Pendulum) -> Iterator[tuple[Bounds, int] | None]:
    """A box around the first copy's next swings, and how many ticks they take. It is as wide on
    both sides of the pivot, since a swing that goes one way soon goes the other.

    Before that it gives None after each slice of the work.
    """
    model, mount, tick = pendulum.model, pendulum.mount, pendulum.tick
    every = max(round(_TURN / model.typical_rate() / TICK), 1)
    # A mount's motion is a formula of the tick, so then every tick must be taken.
    step = 1 if mount.moves_after(tick) or model.has_torque else every
    rows, count = with_ledger(pendulum.states[:1]), _MOMENTS * min(every // step, 20)
    stride = Stride(model, rows, count, tick, spans=step * TICK, mount=mount)
    with contextlib.suppress(TooFastError):
        for _ in range(_SLICES):
            if stride.work():
                break
            yield None
    states = np.concatenate([rows, stride.done[:, 0]])[:, : pendulum.states.shape[1]]
    sampled = slice(None, None, max(len(states) // _MOMENTS, 1))
    motion, shifts = model.equations.motion(states[sampled]), mount.path(tick, len(states))[sampled]
    centres = model.centres_of_mass(motion[:, 1:])[1]  # a bar may overhang its hinges
    points = np.concatenate([places(motion), places(centres)], axis=1)
    box = Bounds.around(points + model.pivot + shifts[:, None, :2])
    middle = 2 * float(model.pivot[0])
    mirrored = Bounds(middle - box.right, box.bottom, middle - box.left, box.top)
    yield box | mirrored, step * (len(states) - 1)
