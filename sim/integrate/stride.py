"""The run loop for single pendulums: a few ticks, worked at in slices of about a millisecond.

Every tick first tries one whole step, so the substeps depend on the state alone. A run can be
broken off after any substep and taken up again without changing a bit, which keeps the window
responsive when one tick costs more than a frame.
"""

import contextlib
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Ints
from sim.core.model import Model
from sim.forcing.hand import Hand, HandRecords, records_of
from sim.forcing.mount import STILL, Mount, longest_step
from sim.integrate.derivative import LEDGER, System
from sim.integrate.step_control import (
    FINISHED,
    REJECTED,
    TOO_FAST,
    UNFINISHED,
    TooFastError,
    judge,
    new_progress,
    next_step,
)
from sim.integrate.stepper import DOP853, Stepper
from sim.integrate.systems import system_for_one
from sim.native.jit import kernel
from sim.native.pointers import call, pointer_to
from sim.native.trig import wrap
from sim.tick import TICK

_SLICE = 4000
"""Substeps times (coordinates + overhead) in one call to the integrator."""
_PREVIEW_SLICES = 3


def tolerance(model: Model, held: bool) -> float:
    """The error allowed in one substep, relative to the size of the state.

    Beyond ten links, no tolerance buys more than moments of a chaotic path, so a looser one buys
    speed, which a chain of hundreds needs most. A held pendulum follows a pointer that is itself
    only good to a pixel.
    """
    if held or model.equations.favours_speed:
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
        stepper: Stepper = DOP853,
    ) -> None:
        """`rows` are states with their ledgers. `spans` shortens the tick, for each row."""
        self._model, equations = model, model.equations
        self.history = np.empty((ticks, *rows.shape))
        """Each row after each tick, once `work` has returned True."""
        self._first_ticks = np.empty(len(rows), np.int64)
        self._first_ticks[:] = first_tick
        earliest = first_tick if isinstance(first_tick, int) else int(first_tick.min())
        self._system = system_for_one(model, tolerance(model, bool(hands)), mount, earliest)
        self._hands = records_of(hands, model)
        self._rows = np.array(rows, order="C")
        self._progress = new_progress(len(rows), spans)
        self._stepper, self._space = stepper.address, stepper.workspace(self._system)
        self._substeps = max(1, _SLICE // (equations.effort + 4))

    def work(self) -> bool:
        """Do one slice, and say whether the stride is finished. Raises TooFastError."""
        outcome = _advance(
            self._stepper,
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
        if outcome == TOO_FAST:
            row = int((self._progress["spans"] < len(self.history)).argmax())  # they go in turn
            at = self._progress[row]
            seconds = float(at["spans"] * at["span"] + at["time"])
            raise TooFastError(self._model.why_stuck(self._rows[row, :-LEDGER]), seconds)
        return True

    @property
    def done(self) -> Floats:
        """As much of `history` as every row has reached."""
        return self.history[: self._progress["spans"].min()]


def with_ledger(states: Floats) -> Floats:
    return np.concatenate([states, np.zeros((len(states), LEDGER))], axis=1)


def coasted(
    model: Model, states: Floats, seconds: Floats, mount: Mount, ticks: Ints | int
) -> Floats:
    """Each state after its own part of its own tick, left alone."""
    stride = Stride(model, with_ledger(states), 1, ticks, spans=seconds, mount=mount)
    while not stride.work():
        pass
    return stride.history[0, :, :-LEDGER]


def previewed(model: Model, states: Floats, span: float, count: int) -> Floats:
    """`states` after each of `count` spans of seconds, or as many as a few slices reach."""
    stride = Stride(model, with_ledger(states), count, spans=span)
    with contextlib.suppress(TooFastError):
        any(stride.work() for _ in range(_PREVIEW_SLICES))
    return stride.done[..., :-LEDGER]


@kernel
def _advance(
    stepper: int,
    system: System,
    hands: HandRecords,
    first_ticks: Ints,
    rows: Floats,
    progress: NDArray[Any],
    history: Floats,
    space: Floats,
    substeps: int,
) -> int:
    """Run until `history`, shaped (tick, row, width), is full or `substeps` are spent."""
    width, trial = rows.shape[1], pointer_to(space)
    # The ledger has no error control, and a drive may show in nothing else.
    longest = longest_step(pointer_to(system.mount)) if len(system.mount) else math.inf

    for index in range(len(rows)):
        row, at = pointer_to(rows[index]), progress[index]
        while at.spans < len(history):
            if substeps <= 0:
                return UNFINISHED
            substeps -= 1

            step, tick = next_step(at), first_ticks[index] + at.spans
            call(stepper, (system, hands, tick, at.time, step, row, trial))
            error = trial[width]
            for i in range(width - LEDGER, width):
                if not math.isfinite(trial[i]):  # a formula of t may fail in its power alone
                    error = math.nan
            if error <= 1 and step > longest:
                error = (step / longest) ** 8

            verdict = judge(at, step, error)
            if verdict == TOO_FAST:
                return TOO_FAST
            if verdict == REJECTED:
                continue

            for i in range(width):
                row[i] = wrap(trial[i]) if i < system.angle_count else trial[i]
            if verdict == FINISHED:
                for i in range(width):
                    history[at.spans - 1, index, i] = row[i]
    for value in rows.flat:
        if not math.isfinite(value):
            return TOO_FAST
    return FINISHED
