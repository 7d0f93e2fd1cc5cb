"""One pendulum's run over a few ticks, worked at in slices of about a millisecond."""

from collections.abc import Sequence

import numpy as np

from sim.arrays import Floats, Ints
from sim.core.model import Model
from sim.forcing.hand import Hand, records_of
from sim.forcing.mount import STILL, Mount
from sim.integrate import dop853
from sim.integrate.step_control import (
    TOO_FAST,
    UNFINISHED,
    TooFastError,
    new_progress,
    system_of,
)
from sim.tick import TICK

_SLICE = 4000
"""Substeps times (coordinates + overhead) in one call to the integrator."""


def tolerance(model: Model, held: bool) -> float:
    """The error allowed in one substep, relative to the size of the state.

    Beyond ten links, no tolerance buys more than moments of a chaotic path, so a looser one buys
    speed. A held pendulum follows a pointer that is itself only good to a pixel.
    """
    if held:
        return 1e-9
    return 1e-12 if model.links <= 10 else 1e-10


class Stride:
    def __init__(
        self,
        model: Model,
        rows: Floats,
        ticks: int,
        first_tick: Ints | int = 0,
        hands: Sequence[Hand] = (),
        spans: Floats | float = TICK,
        mount: Mount = STILL,
    ) -> None:
        """`rows` are states with their ledgers. `spans` shortens the tick, for each row."""
        equations = model.equations
        self.history = np.empty((ticks, *rows.shape))
        """Each row after each tick, once `work` has returned True."""
        self._first_ticks = np.full(len(rows), first_tick, np.int64)
        self._system = system_of(
            model,
            equations.addresses,
            tolerance(model, bool(hands)),
            mount,
            int(self._first_ticks.min()),
        )
        self._hands = records_of(hands, model)
        self._rows = np.array(rows, order="C")
        self._progress = new_progress(len(rows), spans)
        self._space = dop853.workspace(equations.count, rows.shape[1])
        self._substeps = max(1, _SLICE // (equations.count + 4))

    def work(self) -> bool:
        """Do one slice, and say whether the stride is finished. Raises TooFastError."""
        outcome = dop853.advance(
            self._system,
            self._hands,
            self._first_ticks,
            self._rows,
            self._progress,
            self.history,
            self._space,
            self._substeps,
        )
        if outcome == UNFINISHED:
            return False
        if outcome == TOO_FAST or not np.isfinite(self._rows).all():
            raise TooFastError
        return True


def with_ledger(states: Floats) -> Floats:
    return np.concatenate([states, np.zeros((len(states), dop853.LEDGER))], axis=1)


def coasted(
    model: Model, states: Floats, seconds: Floats, mount: Mount, ticks: Ints | int
) -> Floats:
    """Each state after its own part of its own tick, left alone."""
    stride = Stride(model, with_ledger(states), 1, ticks, spans=seconds, mount=mount)
    while not stride.work():
        pass
    return stride.history[0, :, : -dop853.LEDGER]
