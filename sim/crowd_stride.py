"""A crowd's run over a few beats, shared among the cores and worked at in slices.

A block's substeps are chosen from its own states, so neither the number of threads nor the
slicing changes a bit.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim import blocks
from sim.arrays import Floats, Ints, aligned_empty
from sim.blocks import as_lanes, attempt
from sim.equations import LANES
from sim.model import Model
from sim.native.jit import kernel
from sim.native.pointers import after
from sim.native.team import WORKERS, Teamwork, claim
from sim.native.trig import wrap
from sim.step_control import (
    FINISHED,
    NON_FINITE,
    REJECTED,
    NonFiniteError,
    System,
    judge,
    new_progress,
    next_step,
    system_of,
)

TOLERANCE = 5e-5
"""Estimated error for each second, relative to the size of the state. It is per second, and not
per substep, so that violent motion gathers no more error than gentle motion."""
_SHORTEST_COUNTED = 1e-5
"""Seconds. A shorter step is allowed this one's error, or no step could cross a jump in force."""
_SLICE = 3000
"""Substeps times masses, for one worker in one slice: about four milliseconds."""
_CLAIM = 8
"""Neighbouring blocks that a worker takes at a time."""


class CrowdStride:
    def __init__(self, model: Model, start: Floats, beats: int, seconds: float) -> None:
        """Run the blocks `start` for `beats` spans of `seconds` each."""
        self.later = aligned_empty(start.shape, np.float64)
        self.earlier = start if beats == 1 else aligned_empty(start.shape, np.float64)
        """The blocks one beat before `later`."""
        self._start, self._beats = start, beats
        self._system = system_of(model, model.equations.crowd_addresses, TOLERANCE)
        self._progress = new_progress(len(start), seconds)
        self._begun = np.zeros(len(start), np.bool_)
        self._spaces = [blocks.workspace(model) for _ in range(min(WORKERS, len(start)))]
        self._substeps = max(1, _SLICE // model.equations.count)
        self._first = 0
        self._failed = np.zeros(1, np.bool_)
        self._slice: Teamwork | None = None

    def get_ahead(self) -> None:
        """Have the other cores begin now, for a frame or so, while this one draws."""
        self._slice = self._open_slice(helpers_share=4)

    def work(self) -> bool:
        """Do one slice, and say whether the stride is finished. Raises NonFiniteError."""
        current, self._slice = self._slice or self._open_slice(helpers_share=1), None
        current.join()
        if self._failed[0]:
            raise NonFiniteError
        unfinished = self._progress["spans"][self._first :] < self._beats
        self._first += int(unfinished.argmax())
        return not unfinished.any()

    def _open_slice(self, helpers_share: int) -> Teamwork:
        counter, left = np.zeros(1, np.int64), slice(self._first, None)
        each = max(1, min(_CLAIM, len(self._begun[left]) // (4 * len(self._spaces))))

        def job(worker: int) -> None:
            substeps = self._substeps * (helpers_share if worker else 1)
            _run(
                self._system, self._start[left], self.earlier[left], self.later[left],
                self._progress[left], self._begun[left], self._beats,
                counter, each, substeps, self._spaces[worker], self._failed,
            )  # fmt: skip

        return Teamwork(job, len(self._spaces))


@kernel
def _run(
    system: System,
    start: Floats,
    earlier: Floats,
    later: Floats,
    progress: NDArray[Any],
    begun: NDArray[np.bool_],
    beats: int,
    counter: Ints,
    each: int,
    substeps: int,
    space: Floats,
    failed: NDArray[np.bool_],
) -> None:
    width, trial = start.shape[1], as_lanes(space)
    errors = len(system.scales) + 1  # a row of `space` that is free after an attempt
    while True:
        first = each * claim(counter)
        if first >= len(start):
            return
        for block in range(first, min(first + each, len(start))):
            at, out = progress[block], after(as_lanes(later), block * width)
            while at.spans < beats:
                if substeps <= 0:
                    return
                substeps -= 1
                row = out if begun[block] else after(as_lanes(start), block * width)
                step = next_step(at)
                trial[errors] = attempt(system, row, width, step, trial)
                worst = total = 0.0
                for lane in range(LANES):
                    worst = max(worst, space[errors, lane])
                    total += space[errors, lane]  # unlike `max`, this keeps a NaN
                error = (worst + 0 * total) * step / max(step, _SHORTEST_COUNTED)

                verdict = judge(at, step, error)
                if verdict == NON_FINITE:
                    failed[0] = True
                    return
                if verdict == REJECTED:
                    continue
                begun[block] = True
                for i in range(width):
                    out[i] = wrap(trial[i]) if i < system.angle_count else trial[i]
                if verdict == FINISHED and at.spans == beats - 1:
                    for i in range(width):
                        as_lanes(earlier)[block * width + i] = out[i]
