"""The run loop for fitting: from some starts, the state at each of any times."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Ints
from sim.core.model import Model
from sim.forcing.hand import NO_HANDS, HandRecords
from sim.integrate.derivative import LEDGER, System, system_of
from sim.integrate.step_control import REJECTED, TOO_FAST, judge, new_progress, next_step
from sim.integrate.stepper import DOP853
from sim.native.jit import kernel
from sim.native.pointers import call, pointer_to

_TOLERANCE = 1e-10
_MOST_STEPS = 2000
"""From one time to the next, and as many again in each second between them."""


def states_at(
    model: Model, constants: Floats, starts: Floats, lapses: Floats, bounds: Ints
) -> Floats:
    """The state after each of `lapses` in turn, by the model's equations with other `constants`.

    Run r begins in `starts[r]`, and has the lapses from `bounds[r]` up to `bounds[r + 1]`. Angles
    are not wrapped, and the pivot stands still. A run that cannot go on is NaN from there.
    """
    system = system_of(model, model.equations.addresses, _TOLERANCE)
    system = system._replace(constants=np.array(constants, float), does_work=False)
    states = np.full((len(lapses), starts.shape[1]), math.nan)
    rows = np.hstack([starts, np.zeros((len(starts), LEDGER))])
    progress, space, hands = new_progress(1, 0.0), DOP853.workspace(system), NO_HANDS
    _run(
        DOP853.address,
        system,
        hands,
        np.ascontiguousarray(rows),
        lapses,
        bounds,
        progress,
        states,
        space,
    )
    return states


@kernel
def _run(
    stepper: int,
    system: System,
    hands: HandRecords,
    rows: Floats,
    lapses: Floats,
    bounds: Ints,
    progress: NDArray[Any],
    states: Floats,
    space: Floats,
) -> None:
    width, trial, at = rows.shape[1], pointer_to(space), progress[0]
    for run in range(len(rows)):
        row = pointer_to(rows[run])
        for sample in range(bounds[run], bounds[run + 1]):
            at.span = at.step = lapses[sample]
            at.spans, at.tries, at.time = at.span <= 0, 0, 0.0
            steps = _MOST_STEPS * (1 + at.span)
            while not at.spans and steps > 0:
                step = next_step(at)
                call(stepper, (system, hands, np.int64(0), at.time, step, row, trial))
                verdict = judge(at, step, trial[width])
                steps = 0 if verdict == TOO_FAST else steps - 1
                if verdict != REJECTED:
                    for i in range(width - LEDGER):
                        row[i] = trial[i]
            if not at.spans:
                break
            for i in range(width - LEDGER):
                states[sample, i] = row[i]
