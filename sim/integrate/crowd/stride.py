"""A crowd's run over a few beats, shared among the cores and worked at in slices."""

import math

import numpy as np

from sim.arrays import aligned_zeros
from sim.core.equations import LANES
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate import blocks
from sim.integrate.crowd.state import CrowdState, room_for_motion
from sim.integrate.crowd.steps import APART, PROGRESS, STRAGGLER, Run, Worker, work_on
from sim.integrate.derivative import system_of
from sim.integrate.step_control import TooFastError
from sim.native.recycling import recycled_empty
from sim.native.team import WORKERS, SpareJob, Turn, together, unbroken_turn
from sim.tick import TICK

TOLERANCE = 5e-5
"""Estimated error for each second, relative to the size of the state. It is per second, and not
per substep, so that violent motion gathers no more error than gentle motion."""
_CAUTION = 10
"""The tolerance is this much tighter for springs, drives and contacts. They repeat the same error
in every cycle, where the errors of freely turning links mostly cancel."""
_SLICE = 5000
"""Steps times masses, for one worker in one slice: about four milliseconds. With less, waking the
other cores would take much of the time."""
_SPARE_SLICES = 8
"""More than a frame's worth, and yet a stride that is abandoned soon stops."""
_GROUP = 256
"""Blocks times masses that a worker takes at a time. They fit in a core's own cache."""


def _tolerance(model: Model, mount: Mount) -> float:
    equations = model.equations
    only_turns = 2 * equations.angle_count == len(equations.scales) and not equations.has_corners
    return TOLERANCE if only_turns and not mount.fastest_rate else TOLERANCE / _CAUTION


class CrowdStride:
    def __init__(
        self, model: Model, mount: Mount, tick: int, start: CrowdState, beats: int, seconds: float
    ) -> None:
        """Run from `start` at `tick`, for `beats` spans of `seconds` each."""
        self._model, equations, count = model, model.equations, len(start.blocks)
        self.later = start.empty_like()
        self.earlier = start if beats == 1 else start.empty_like()
        """One beat before `later`."""
        group = max(1, min(max(_GROUP // equations.count, 16), count // (2 * WORKERS)))
        self._run = Run(
            start.blocks,
            self.earlier,
            self.later,
            beats,
            seconds,
            tick,
            round(seconds / TICK),
            group,
            np.zeros(-(-count // group), PROGRESS),
            recycled_empty((count * LANES,), STRAGGLER),
            np.zeros(1, np.bool_),
        )
        self._system = system_of(
            model, equations.crowd_addresses, _tolerance(model, mount), mount, tick
        )
        self._workers = [
            Worker(
                aligned_zeros(start.blocks.shape[1:], np.float64),
                aligned_zeros((1, LANES), np.float64),
                blocks.workspace(self._system),
                room_for_motion(equations),
                aligned_zeros((APART // 8,), np.int64)[:2],
            )
            for _ in range(min(WORKERS, len(self._run.progress)))
        ]
        self._steps = max(1, _SLICE // equations.effort)
        self._next_group = np.zeros(1, np.int64)
        self._spare: SpareJob | None = None

    @property
    def nbytes(self) -> int:
        """Of its own memory, if it is of one beat."""
        return sum(part.nbytes for part in (*self.later, self._run.stragglers))

    @property
    def share_done(self) -> float:
        """From 0 to 1. A stride that has failed has nothing left to do."""
        run = self._run
        return 1.0 if run.failed[0] else float(run.progress["beats"].mean()) / run.beats

    @property
    def is_finished(self) -> bool:
        """Without failing."""
        return self.share_done == 1 and not self._run.failed[0]

    def get_ahead(self) -> None:
        """Have the other cores work at it for a frame or so, whenever they are idle."""
        if self.share_done < 1:
            self._begin_slice(_SPARE_SLICES * self._steps)
            self._spare = SpareJob(self._take_turn, len(self._workers))

    def do_slice(self, share: float = 1.0) -> None:
        self._begin_slice(math.ceil(share * self._steps))
        if self.share_done < 1:
            together(lambda worker: self._take_turn(worker, unbroken_turn()), len(self._workers))

    def work(self) -> bool:
        """Do one slice, and say whether the stride is finished. Raises TooFastError."""
        self.do_slice()
        if self._run.failed[0]:
            raise TooFastError(self._model.why_stuck(None))
        return self.is_finished

    def _begin_slice(self, steps: int) -> None:
        if self._spare:
            self._spare.stop()
        self._spare, self._next_group[0] = None, 0
        for worker in self._workers:
            worker.begin_slice(steps)

    def _take_turn(self, worker: int, turn: Turn) -> bool:
        return work_on(self._system, self._run, self._workers[worker], self._next_group, turn)
