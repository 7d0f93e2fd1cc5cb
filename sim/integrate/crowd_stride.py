"""A crowd's run over a few beats, shared among the cores and worked at in slices.

Every block first tries a whole beat in one step. The few members for which that was too long are
then packed together and given substeps of their own. So a member's motion depends on its own state
alone: not on its neighbours, the number of threads, or the slicing.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Ints, aligned_empty, aligned_zeros
from sim.core.equations import LANES
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate import blocks
from sim.integrate.blocks import as_lanes, attempt
from sim.integrate.derivative import System, system_of
from sim.integrate.step_control import SMALLEST_STEP, TooFastError
from sim.native.jit import inlined, kernel
from sim.native.pointers import Pointer, after, pointer_to
from sim.native.team import WORKERS, ParallelJob, claim
from sim.native.trig import wrap
from sim.tick import TICK

TOLERANCE = 3e-4
"""Estimated error for each second, relative to the size of the state. It is per second, and not
per substep, so that violent motion gathers no more error than gentle motion."""
_SHORTEST_COUNTED = 1e-5
"""Seconds. A shorter step is allowed this one's error, or no step could cross a jump in force."""
_SLICE = 3000
"""Steps times masses, for one worker in one slice: about three milliseconds."""
_GROUP = 64
"""The most blocks that a worker takes at a time, and whose stragglers are packed together."""

_PROGRESS = np.dtype([(name, np.int64) for name in ("beats", "tried", "stragglers")])
"""For each group: whole beats done, blocks that have tried this one, and members yet to finish."""
_STRAGGLER = np.dtype([("member", np.int64), ("left", np.float64), ("step", np.float64)])
_STEP, _ERROR, _NEXT_STEP, _ELAPSED = range(4)


class _Run(NamedTuple):
    start: Floats
    earlier: Floats
    later: Floats
    beats: int
    seconds: float
    first_tick: int
    beat_ticks: int
    group: int
    progress: NDArray[Any]
    stragglers: NDArray[Any]
    failed: NDArray[np.bool_]


class _Scratch(NamedTuple):
    """One worker's memory, all in lanes."""

    packed: Floats
    control: Floats
    trial: Floats


class CrowdStride:
    def __init__(
        self, model: Model, mount: Mount, tick: int, start: Floats, beats: int, seconds: float
    ) -> None:
        """Run the blocks `start` from `tick`, for `beats` spans of `seconds` each."""
        self._model = model
        self.later = aligned_empty(start.shape, np.float64)
        self.earlier = start if beats == 1 else aligned_empty(start.shape, np.float64)
        """The blocks one beat before `later`."""
        group = max(1, min(_GROUP, len(start) // (2 * WORKERS)))
        progress = np.zeros(-(-len(start) // group), _PROGRESS)
        stragglers, failed = np.empty(len(start) * LANES, _STRAGGLER), np.zeros(1, np.bool_)
        self._run = _Run(
            start,
            self.earlier,
            self.later,
            beats,
            seconds,
            tick,
            round(seconds / TICK),
            group,
            progress,
            stragglers,
            failed,
        )
        self._system = system_of(model, model.equations.crowd_addresses, TOLERANCE, mount, tick)
        self._scratch = [
            _Scratch(
                aligned_zeros(start.shape[1:], np.float64),
                aligned_zeros((4, LANES), np.float64),
                blocks.workspace(self._system),
            )
            for _ in range(min(WORKERS, len(progress)))
        ]
        self._steps = max(1, _SLICE // model.equations.effort)
        self._slice: ParallelJob | None = None

    def get_ahead(self) -> None:
        """Have the other cores begin now, for a frame or so, while this one draws."""
        self._slice = self._open_slice(helpers_share=4)

    def work(self) -> bool:
        """Do one slice, and say whether the stride is finished. Raises TooFastError."""
        current, self._slice = self._slice or self._open_slice(helpers_share=1), None
        current.join()
        if self._run.failed[0]:
            raise TooFastError(self._model.why_stuck(None))
        return bool(self._run.progress["beats"].min() == self._run.beats)

    def _open_slice(self, helpers_share: int) -> ParallelJob:
        counter = np.zeros(1, np.int64)

        def job(worker: int) -> None:
            steps = self._steps * (helpers_share if worker else 1)
            _work(self._system, self._run, self._scratch[worker], counter, steps)

        return ParallelJob(job, len(self._scratch))


@inlined
def _next_step(step: float, error: float) -> float:
    """The error goes as the fifth power of the step; 3/16 is near enough to 1/5."""
    root = math.sqrt(math.sqrt(math.sqrt(min(error, 1e6) + 1e-3)))
    return max(0.92 * step / (root * math.sqrt(root)), SMALLEST_STEP)


@inlined
def _try(system: System, tick: int, row: Pointer, width: int, scratch: _Scratch) -> None:
    """Step each lane by its own step, and note its error."""
    control, trial = as_lanes(scratch.control), as_lanes(scratch.trial)
    step = control[_STEP]
    error = attempt(system, tick, control[_ELAPSED], row, width, step, trial)
    control[_ERROR] = error * min(step * (1 / _SHORTEST_COUNTED), 1.0)
    for i in range(system.angle_count):
        trial[i] = wrap(trial[i])


@inlined
def _try_whole_beat(
    system: System, run: _Run, scratch: _Scratch, at: Any, block: int, own: Any
) -> None:
    width, trial = run.start.shape[1], as_lanes(scratch.trial)
    source = run.later if at.beats else run.start
    row, out = after(as_lanes(source), block * width), after(as_lanes(run.later), block * width)
    as_lanes(scratch.control)[_STEP] = run.seconds
    as_lanes(scratch.control)[_ELAPSED] = 0.0
    _try(system, run.first_tick + at.beats * run.beat_ticks, row, width, scratch)
    for lane in range(LANES):
        if not scratch.control[_ERROR, lane] <= 1:
            straggler = own[at.stragglers]
            straggler.member, straggler.left = block * LANES + lane, run.seconds
            error = scratch.control[_ERROR, lane]
            straggler.step = _next_step(run.seconds, error if error < 1e6 else 1e6)
            at.stragglers += 1
            for i in range(width):
                scratch.trial[i, lane] = source[block, i, lane]
    for i in range(width):
        if at.beats and at.beats == run.beats - 1:
            as_lanes(run.earlier)[block * width + i] = row[i]
        out[i] = trial[i]


@inlined
def _place_of(run: _Run, member: int) -> Pointer:
    """A member's first variable; the others follow at intervals of LANES."""
    block, lane = member // LANES, member % LANES
    return after(pointer_to(run.later), block * run.later.shape[1] * LANES + lane)


@inlined
def _step_stragglers(system: System, run: _Run, scratch: _Scratch, at: Any, own: Any) -> None:
    """One substep for the last blockful. Those that finish the beat leave the list."""
    width, first = run.start.shape[1], max(at.stragglers - LANES, 0)
    packed, trial = pointer_to(scratch.packed), pointer_to(scratch.trial)
    for lane in range(LANES):
        straggler = own[min(first + lane, at.stragglers - 1)]
        state = _place_of(run, straggler.member)
        for i in range(width):
            packed[i * LANES + lane] = state[i * LANES]
        scratch.control[_STEP, lane] = straggler.left / np.ceil(straggler.left / straggler.step)
        scratch.control[_ELAPSED, lane] = run.seconds - straggler.left
    _try(
        system, run.first_tick + at.beats * run.beat_ticks, as_lanes(scratch.packed), width, scratch
    )
    control = as_lanes(scratch.control)
    control[_NEXT_STEP] = _next_step(control[_STEP], control[_ERROR])  # lanes' `min` drops a NaN

    count, at.stragglers = at.stragglers - first, first
    for lane in range(count):
        member, left = own[first + lane].member, own[first + lane].left
        step, error = scratch.control[_STEP, lane], scratch.control[_ERROR, lane]
        if error <= 1 or step <= SMALLEST_STEP:
            if not math.isfinite(error):
                run.failed[0] = True
                left = 0.0
            state = _place_of(run, member)
            for i in range(width):
                state[i * LANES] = trial[i * LANES + lane]
            left -= step
        if left > 0:
            kept = own[at.stragglers]
            kept.member, kept.left, kept.step = member, left, scratch.control[_NEXT_STEP, lane]
            at.stragglers += 1


@kernel
def _work(system: System, run: _Run, scratch: _Scratch, counter: Ints, steps: int) -> None:
    while True:
        number = claim(counter)
        if number >= len(run.progress):
            return
        at, first = run.progress[number], number * run.group
        size, own = min(run.group, len(run.start) - first), run.stragglers[first * LANES :]
        while at.beats < run.beats:
            if steps <= 0 or run.failed[0]:
                return
            steps -= 1
            if at.tried < size:
                _try_whole_beat(system, run, scratch, at, first + at.tried, own)
                at.tried += 1
            else:
                _step_stragglers(system, run, scratch, at, own)
            if at.tried == size and not at.stragglers:
                at.beats += 1
                at.tried = 0
