"""Follows one number of a motion, and its rate, from each step to the next.

A *watch* is a record of all that a measure needs: the range of the number, the times of its
*events*, and the points of a section. An event is a pass through a level, or a turning point.
A watch also has *marks*, which are evenly spaced times. It measures from the first to the last.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats
from sim.native.jit import inlined, kernel

RISING, FALLING, HIGHEST, LOWEST = range(4)
"""The kinds of event."""
MARK, NOTHING = 4, 5

_SETTINGS = [
    ("turn", np.float64),  # 2π if the number is an angle that wraps, and otherwise 0
    ("level", np.float64),
    ("least_rate", np.float64),  # anything slower is rest, and has no events
    ("first_mark", np.float64),
    ("interval", np.float64),
    ("marks", np.int64),
    ("finds_passes", np.bool_),
    ("finds_turns", np.bool_),
    ("point_at", np.int64),  # the kind of event that is a point of the section, MARK or NOTHING
]
_FINDINGS = [
    *((name, np.float64) for name in ("time", "value", "rate", "low", "high")),
    ("peak_rate", np.float64),  # since the last turning point
    ("marks_passed", np.int64),
    ("is_lost", np.bool_),
    *((name, np.float64, LOWEST + 1) for name in ("first", "last", "count")),
]
Watches: TypeAlias = NDArray[Any]


def new_watches(settings: list[tuple[Any, ...]]) -> Watches:
    """One for each tuple of _SETTINGS."""
    watches = np.zeros(len(settings), np.dtype(_SETTINGS + _FINDINGS, align=True))
    watches[[name for name, _ in _SETTINGS]] = np.array(settings, _SETTINGS)
    return watches


@inlined
def is_open(watch: Any) -> bool:
    return bool(watch.marks_passed < watch.marks and not watch.is_lost)


@inlined
def next_mark(watch: Any) -> float:
    time: float = watch.first_mark + watch.marks_passed * watch.interval
    return time


@inlined
def _nearest(angle: float, other: float, turn: float) -> float:
    """`angle`, with the whole turns that bring it nearest to `other`."""
    return angle + turn * float(np.rint((other - angle) / turn)) if turn else angle


@inlined
def _zero_between(before: float, after: float) -> float:
    """How far into a step a straight line passes zero, or −1 if it does not."""
    return before / (before - after) if before <= 0 < after or before >= 0 > after else -1.0


@inlined
def events_before(watch: Any, value: float, rate: float) -> tuple[float, float, float]:
    """For a step that ends at `value` and `rate`: that value unwrapped, and how far into the step
    there is a pass and a turning point, or −1 for none."""
    value, passing, turning = _nearest(value, watch.value, watch.turn), -1.0, -1.0
    if watch.marks_passed:
        if watch.finds_passes and abs(rate) > watch.least_rate:
            level = _nearest(watch.level, watch.value, watch.turn)
            passing = _zero_between(watch.value - level, value - level)
        if watch.finds_turns and max(watch.peak_rate, abs(rate)) > watch.least_rate:
            turning = _zero_between(watch.rate, rate)
    return value, passing, turning


@inlined
def _count(watch: Any, kind: int, time: float) -> None:
    if not watch.count[kind]:
        watch.first[kind] = time
    watch.last[kind] = time
    watch.count[kind] += 1


@inlined
def _reach(watch: Any, value: float) -> None:
    watch.low, watch.high = min(watch.low, value), max(watch.high, value)


@inlined
def record(
    watch: Any,
    number: int,
    time: float,
    rate: float,
    events: tuple[float, float, float],
    points: Floats,
    found: int,
) -> int:
    """Take in the step that ends at `time`, with its `events_before`.

    Points of the section go in `points` as (`number`, value, rate), after the `found` that are
    there. Returns how many there are then.
    """
    (value, passing, turning), step = events, time - watch.time
    change = value - watch.value
    end = watch.first_mark + (watch.marks - 1) * watch.interval
    if passing >= 0 and watch.time + passing * step <= end:
        kind = RISING if change > 0 else FALLING
        _count(watch, kind, watch.time + passing * step)
        if kind == watch.point_at:
            points[found, 0], points[found, 1] = number, watch.level
            points[found, 2] = watch.rate + passing * (rate - watch.rate)
            found += 1
    if turning >= 0 and watch.time + turning * step <= end:
        _count(watch, LOWEST if rate > 0 else HIGHEST, watch.time + turning * step)
        # The top of a parabola, from the nearer end of the step.
        onward, back = watch.rate * turning * step, rate * (1 - turning) * step
        _reach(watch, watch.value + 0.5 * onward if turning < 0.5 else value - 0.5 * back)
        watch.peak_rate = 0.0
    while watch.marks_passed < watch.marks and next_mark(watch) <= time:
        then, its_rate = value, rate
        if next_mark(watch) < time:  # the cubic with the values and rates of the step's two ends
            x = (next_mark(watch) - watch.time) / step
            a, b = step * watch.rate, step * (watch.rate + rate) - 2 * change
            c = change - a - b
            then = watch.value + x * (a + x * (c + x * b))
            its_rate = (a + x * (2 * c + 3 * x * b)) / step
        if not watch.marks_passed:
            watch.low = watch.high = then
        _reach(watch, then)
        if watch.point_at == MARK:
            points[found, 0], points[found, 1], points[found, 2] = number, then, its_rate
            found += 1
        watch.marks_passed += 1
    if time <= end:
        _reach(watch, value)
    watch.time, watch.value, watch.rate = time, value, rate
    watch.peak_rate = max(watch.peak_rate, abs(rate))
    watch.is_lost = not math.isfinite(value + rate)
    return found


@kernel
def record_samples(watches: Watches, samples: Floats, points: Floats) -> int:
    """Give the first watch some rows of (time, value, rate). Returns the number of `points`."""
    found = 0
    for i in range(len(samples)):
        watch = watches[0]
        if is_open(watch):
            events = events_before(watch, samples[i, 1], samples[i, 2])
            found = record(watch, 0, samples[i, 0], samples[i, 2], events, points, found)
    return found
