"""The run loop for crowds.

Each member crosses a beat in equal steps of its own. Every block takes its first step where it
lies. The members that have not finished, the stragglers, are then packed together for their other
steps. So a member's motion does not depend on its neighbours, the number of threads or the slicing.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats, Ints
from sim.core.equations import LANES
from sim.integrate.blocks import as_lanes, attempt_by
from sim.integrate.crowd import tableau
from sim.integrate.crowd.state import CrowdState, locate_tips
from sim.integrate.derivative import System
from sim.integrate.step_control import SMALLEST_STEP
from sim.native.jit import inlined, kernel
from sim.native.lanes import if_less, rint, rough_power
from sim.native.pointers import Pointer, after, pointer_to
from sim.native.team import Turn, claim
from sim.native.trig import wrap

APART = 128
"""Bytes between numbers that two cores write, or they would fight over one line of the cache."""
PROGRESS = np.dtype(
    {"names": ["beats", "tried", "stragglers"], "formats": [np.int64] * 3, "itemsize": APART}
)
"""For each group: whole beats done, blocks that have begun this one, and members yet to finish."""
STRAGGLER = np.dtype([("place", np.int64), ("left", np.float64)])
"""Where its first variable is among the blocks' numbers, and its seconds to the end of the beat."""

_SHORTEST_COUNTED = 1e-5
"""Seconds. A shorter step is allowed this one's error, or no step could cross a jump in force."""
_GROUP, _STEPS = range(2)

_attempt = attempt_by(tableau.WEIGHTS, tableau.ERRORS)
_growth = rough_power(-3 / 32)
"""Of the error's square. The error goes as the fifth power of the step."""


class Run(NamedTuple):
    start: Floats
    earlier: CrowdState
    later: CrowdState
    beats: int
    seconds: float
    first_tick: int
    beat_ticks: int
    group: int
    """How many blocks a worker takes at a time."""
    progress: NDArray[Any]
    stragglers: NDArray[Any]
    failed: NDArray[np.bool_]


class Worker(NamedTuple):
    """One thread's memory."""

    packed: Floats
    left: Floats
    trial: Floats
    motion: Floats
    task: Ints
    """The group that it is working on, or −1, and the steps that it has left in this slice."""

    def begin_slice(self, steps: int) -> None:
        self.task[:] = -1, steps


@inlined
def _step(system: System, run: Run, worker: Worker, at: Any, row: Pointer, out: Pointer) -> None:
    """Try each lane's next step, and take it from the time that is `left` if it was good.

    That time becomes NaN if even the smallest step fails.
    """
    width, trial, left = run.start.shape[1] - 1, as_lanes(worker.trial), as_lanes(worker.left)
    step = left[0] / max(rint(left[0] / row[width] + 0.5), 1.0)
    tick = run.first_tick + at.beats * run.beat_ticks
    error = _attempt(system, tick, run.seconds - left[0], row, width, step, trial)
    counted = min(step * (1 / _SHORTEST_COUNTED), 1.0)
    error *= counted * counted
    # `min` turns a NaN into its second argument.
    growth = 0.9 * _growth(min(error, 1e12) + 1e-6)
    verdict = if_less(SMALLEST_STEP, step, error, 0.0 * error)
    for i in range(system.angle_count):
        trial[i] = wrap(trial[i])
    for i in range(width):
        out[i] = if_less(verdict, 1.0, trial[i], row[i])
    out[width] = max(step * growth, SMALLEST_STEP)
    left[0] -= if_less(verdict, 1.0, step, if_less(SMALLEST_STEP, step, 0.0, math.nan))


@inlined
def _copy_member(source: Pointer, target: Pointer, width: int) -> None:
    for i in range(width):
        target[i * LANES] = source[i * LANES]


@inlined
def _advance(system: System, run: Run, worker: Worker, at: Any, first: int, size: int) -> None:
    """One step for one blockful of the group that has `size` blocks from `first`."""
    state = run.later if at.beats == run.beats - 1 else run.earlier
    width, own, left = run.start.shape[1], run.stragglers[first * LANES :], pointer_to(worker.left)
    numbers, packed, count = pointer_to(state.blocks), pointer_to(worker.packed), at.stragglers
    block, is_first = first + at.tried, at.tried < size
    kept = count if is_first else max(count - LANES, 0)
    if is_first:
        row = as_lanes((run.earlier.blocks if at.beats else run.start)[block])
        out = as_lanes(state.blocks[block])
        as_lanes(worker.left)[0] = run.seconds
    else:
        row = out = as_lanes(worker.packed)
        for lane in range(LANES):
            straggler = own[min(kept + lane, count - 1)]
            _copy_member(after(numbers, straggler.place), after(packed, lane), width)
            left[lane] = straggler.left
            if math.isnan(straggler.left):
                run.failed[0] = True
                return
    _step(system, run, worker, at, row, out)

    # Each is written to the list, and kept there only if it has time left. That needs no branch.
    if is_first:
        at.tried += 1
        for lane in range(LANES):
            own[kept].place, own[kept].left = block * width * LANES + lane, left[lane]
            kept += left[lane] != 0
    else:
        taken = kept
        for lane in range(count - taken):
            place = own[taken + lane].place
            _copy_member(after(packed, lane), after(numbers, place), width)
            own[kept].place, own[kept].left = place, left[lane]
            kept += left[lane] != 0
    at.stragglers = kept

    if at.tried == size and not kept:
        if at.beats >= run.beats - 2 and len(state.tips):
            for block in range(first, first + size):
                motion = as_lanes(worker.motion)
                locate_tips(system.locate, system.masses, system.constants, state, block, motion)
        at.beats += 1
        at.tried = 0


@kernel
def work_on(system: System, run: Run, worker: Worker, next_group: Ints, turn: Turn) -> bool:
    """Until the worker's slice is spent, or its turn is over. Says whether it would go on."""
    task = worker.task
    while task[_STEPS] > 0 and not run.failed[0]:
        if turn.jobs[0] != turn.seen:
            return True
        if task[_GROUP] < 0:
            task[_GROUP] = claim(next_group)
        if task[_GROUP] >= len(run.progress):
            break
        at, first = run.progress[task[_GROUP]], task[_GROUP] * run.group
        if at.beats == run.beats:
            task[_GROUP] = -1
        else:
            _advance(system, run, worker, at, first, min(run.group, len(run.start) - first))
            task[_STEPS] -= 1
    return False
