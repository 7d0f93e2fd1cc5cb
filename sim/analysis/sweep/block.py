"""Runs cases side by side, one in each SIMD lane, each with its own parameters, clock and steps.

Steps end exactly on a watch's marks. One that jumps over an event is tried again, to end nearer to
it, until a straight line places the event as well as the integrator could.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from sim.analysis.sweep.case import ANGLE_OF_POINT, HEIGHT_OF_POINT, Case
from sim.analysis.sweep.varied import addresses_of, as_varied, in_lanes, side_by_side, stacked
from sim.analysis.sweep.watch import Watches, events_before, is_open, next_mark, record
from sim.arrays import Floats, aligned_zeros
from sim.core.equations import LANES
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate.blocks import attempt, workspace
from sim.integrate.derivative import System, room_for, system_of
from sim.integrate.step_control import SMALLEST_STEP, growth
from sim.native.jit import inlined, kernel
from sim.native.pointers import call, pointer_to
from sim.native.trig import wrap

_TOLERANCE, _SETTLING_TOLERANCE = 1e-9, 1e-7
"""For the embedded fifth-order method, which the step itself far outdoes. The second is for forced
and damped motion, whose errors die away instead of adding up."""
_LEAST_MEAN_STEP, _STALL_TRIES = 5e-6, 20_000
"""A case is given up if so many tries in a row gain less than this many seconds each."""
_LONGEST_TURN = 0.4
"""Radians of any known motion in one step. Error control would not notice a very small swing."""
_NEAR = 1e-10
_SLICE = 1500
"""Steps times (coordinates + overhead) in one call to the kernel."""
_MOST_POINTS = 64 * LANES
_STEP, _ERROR, _GROWTH, _CLOCK, _WANTED, _RETRY, _LONGEST, _TRIES, _COUNTED_FROM = range(9)


def system_for(model: Model) -> System:
    equations = model.equations
    settles = model.dissipates and (model.is_driven or equations.has_clock)
    tolerance = _SETTLING_TOLERANCE if settles else _TOLERANCE
    system = system_of(model, addresses_of(equations), tolerance, Mount.of(model, 0))
    return system._replace(does_work=len(system.mount) > 0)  # no ledger is kept


def run_block(
    cases: Sequence[Case], systems: Sequence[System], watches: Watches
) -> Iterator[Floats]:
    """Fill in `watches`. After each slice of work, yields any new points, as `record` gives them.

    The cases follow the same number, and their systems have the same shape.
    """
    system, first = stacked(systems), systems[0]
    states = side_by_side([case.model.start() for case in cases])
    trial, rooms = workspace(first), side_by_side([room_for(each) for each in systems])
    trial[-len(rooms) :] = rooms
    control = aligned_zeros((_COUNTED_FROM + 1, LANES), np.float64)
    control[_LONGEST] = _LONGEST_TURN / side_by_side([case.fastest_rate for case in cases])
    control[_WANTED], control[_RETRY] = 0.25 * control[_LONGEST], math.inf
    motion = aligned_zeros((2 * first.dimensions * first.masses, LANES), np.float64)
    steps = max(1, _SLICE // (cases[0].model.equations.effort + 4))
    while (~watches["is_lost"] & (watches["marks_passed"] < watches["marks"])).any():
        points = np.empty((_MOST_POINTS, 3))
        found = _run(
            system, cases[0].followed, steps, states, control, trial, motion, watches, points
        )
        yield points[:found].copy()


@kernel
def _run(
    stack: System,
    followed: int,
    steps: int,
    states: Floats,
    control: Floats,
    trial: Floats,
    motion: Floats,
    watches: Watches,
    points: Floats,
) -> int:
    """Try up to `steps` steps in each lane. Returns the number of `points` that were written."""
    system, size, found = in_lanes(stack), len(states), 0
    own, row, ahead = as_varied(control), as_varied(states), as_varied(trial)
    for _ in range(steps):
        busy = 0
        for lane in range(len(watches)):
            watch, step = watches[lane], 0.0
            if is_open(watch):
                step = min(control[_WANTED, lane], control[_RETRY, lane])
                step = min(step, next_mark(watch) - watch.time)
                busy += 1
            control[_STEP, lane], control[_CLOCK, lane] = step, watch.time
        if not busy or found + 3 * LANES > len(points):
            break

        square = attempt(system, 0, own[_CLOCK], row, size, own[_STEP], ahead)
        own[_ERROR] = own[_STEP] * math.sqrt(square)
        own[_GROWTH] = growth(min(own[_ERROR], 1e30))  # `min` turns a NaN into its second argument
        for i in range(system.angle_count):
            ahead[i] = wrap(ahead[i])
        if followed < 0:
            given = (system.masses, pointer_to(system.constants), ahead, as_varied(motion))
            call(system.locate, given)

        for lane in range(len(watches)):
            watch, step, wanted = watches[lane], control[_STEP, lane], control[_WANTED, lane]
            if not is_open(watch):
                continue
            error, control[_RETRY, lane] = control[_ERROR, lane], math.inf
            control[_TRIES, lane] += 1
            if control[_TRIES, lane] == _STALL_TRIES:
                gained = watch.time - control[_COUNTED_FROM, lane]
                watch.is_lost = gained < _STALL_TRIES * _LEAST_MEAN_STEP
                control[_TRIES, lane], control[_COUNTED_FROM, lane] = 0.0, watch.time
            watch.is_lost |= step <= SMALLEST_STEP and not math.isfinite(error)
            # A step that was cut short says nothing about how long the next could be.
            if step == wanted or not error <= 1:
                control[_WANTED, lane] = max(step * control[_GROWTH, lane], SMALLEST_STEP)
            if watch.is_lost or not (error <= 1 or step <= SMALLEST_STEP):
                continue

            value, rate = _followed(followed, trial, size, motion, system.masses, lane)
            longest = control[_LONGEST, lane]
            if watch.turn:
                longest = min(longest, 1 / abs(rate))  # or whole turns could not be counted
            control[_WANTED, lane] = max(min(control[_WANTED, lane], longest), SMALLEST_STEP)
            events = events_before(watch, value, rate)
            retry = min(_retry(events[1], step, wanted), _retry(events[2], step, wanted))
            if retry < step:
                control[_RETRY, lane] = retry
                continue
            mark = next_mark(watch)
            time = mark if step == mark - watch.time else min(watch.time + step, mark)
            found = record(watch, lane, time, rate, events, points, found)
            for i in range(size):
                states[i, lane] = trial[i, lane]
    return found


@inlined
def _followed(
    which: int, states: Floats, size: int, motion: Floats, masses: int, lane: int
) -> tuple[float, float]:
    """The value and the rate of `Case.followed`."""
    if which not in (ANGLE_OF_POINT, HEIGHT_OF_POINT):
        return states[which, lane], states[size // 2 + which, lane]
    x, y, half = motion[0, lane], motion[masses, lane], len(motion) // 2
    vx, vy = motion[half, lane], motion[half + masses, lane]
    if which == HEIGHT_OF_POINT:
        return y, vy
    return math.atan2(x, -y), (x * vy - y * vx) / max(x * x + y * y, 1e-300)


@inlined
def _retry(share: float, step: float, wanted: float) -> float:
    """A step that ends nearer to the event at `share` of this one; inf if it is near enough.

    The error of a straight line goes with the product of the distances to its two ends.
    """
    if share * (1 - share) * step * step <= _NEAR * wanted * wanted:
        return math.inf
    # Going well past an early event puts it within a short step, where the line is far better.
    return step * (2 * share if share < 0.05 else share)
