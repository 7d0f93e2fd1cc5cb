"""Angles that count whole turns, however far apart the times at which they are wanted."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from sim.arrays import Floats, Ints, wrapped
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate.stride import coasted
from sim.runtime.sampling import Schedule, sample
from sim.tick import TICK, TICKS_PER_SECOND

_SURE_TURN = math.pi / 4
"""A link whose rate gives less than this in an interval has surely gone the short way round."""
_SHORTEST = TICK * 2.0**-20
"""Only a mass that passes through its own hinge needs less, and then either way round is right."""


def unwrapped_angles(model: Model, schedule: Schedule) -> Iterator[Floats]:
    """Batches shaped (time, copy, mass), in radians. They start within ±π.

    The angles are followed from tick to tick, and on from a tick to each time that comes after it.
    """
    return (_by_sampling if model.has_fixed_step else _by_coasting)(model, schedule)


def _by_sampling(model: Model, schedule: Schedule) -> Iterator[Floats]:
    """A method cannot be taken up again from a tick's state, so the schedule is divided up."""
    every = min(schedule.every, schedule.seconds) or schedule.every
    parts = math.ceil(every * TICKS_PER_SECOND)
    fine, first = Schedule(schedule.seconds, every / parts), 0
    previous: tuple[Floats, Floats, Floats] | None = None
    for times, (states,) in sample([model], fine):
        angles, rates = model.angles(states), model.turning(states)
        time, angle, rate = previous or (times[:1], angles[:1], rates[:1])
        # The slower of the rates at its two ends tells how many whole turns an interval holds.
        earlier = np.concatenate([rate, rates[:-1]])
        slower = np.where(abs(earlier) < abs(rates), earlier, rates)
        expected = slower * np.diff(times, prepend=time)[:, None, None]
        turns = np.rint((expected - np.diff(angles, axis=0, prepend=angle)) / math.tau)
        angles = angles + math.tau * turns.cumsum(axis=0)
        numbers = first + np.arange(len(times))
        first, previous = first + len(times), (times[-1:], angles[-1:], rates[-1:])
        is_own = (numbers % parts == 0) & (numbers // parts < schedule.count - 1)
        yield angles[is_own | (numbers == fine.count - 1)]


def _by_coasting(model: Model, schedule: Schedule) -> Iterator[Floats]:
    last = math.floor(schedule.seconds * TICKS_PER_SECOND)
    every_tick = Schedule(Fraction(last, TICKS_PER_SECOND), Fraction(1, TICKS_PER_SECOND))
    first = row = 0
    previous: tuple[Floats, Floats] | None = None
    for _, (states,) in sample([model], every_tick):
        start, state = previous or (model.angles(states[:1]), states[:0])
        states = np.concatenate([state, states])
        ticks = first + np.arange(len(states))
        steps = _turns(model, states[:-1], states[1:], ticks[:-1], np.full(len(ticks) - 1, TICK))
        # The sum supplies only the whole turns, so its rounding errors never build up.
        angles, summed = model.angles(states), np.concatenate([start, steps]).cumsum(axis=0)
        angles = angles + math.tau * np.rint((summed - angles) / math.tau)
        first, previous = int(ticks[-1]), (angles[-1:], states[-1:])

        end = schedule.count_through(first)
        while row < end:
            stop = min(end, row + len(states))
            _, own_ticks, rests = schedule.rows(row, stop)
            index = own_ticks - ticks[0]
            late, batch = rests > 0, angles[index]
            batch[late] += _turns(model, states[index[late]], None, own_ticks[late], rests[late])
            yield batch
            row = stop


def _turns(model: Model, starts: Floats, ends: Floats | None, ticks: Ints, spans: Floats) -> Floats:
    """How far each link turns in `spans` seconds from `starts`, shaped (time, copy, state)."""
    count, copies, size = starts.shape
    if not count:
        return model.angles(starts)
    origins, ticks, spans = starts.reshape(-1, size), ticks.repeat(copies), spans.repeat(copies)

    def after(which: Ints, seconds: Floats) -> Floats:
        return coasted(model, origins[which], seconds, Mount.of(model, 0), ticks[which])

    def between(which: Ints, begin: Floats, span: Floats, early: Floats, late: Floats) -> Floats:
        """Halves each interval in which the way round is in doubt."""
        turns = wrapped(model.angles(late) - model.angles(early))
        rates = np.maximum(abs(model.turning(early)), abs(model.turning(late))).max(axis=-1)
        fast = (rates * span > _SURE_TURN) & (span > _SHORTEST)
        if fast.any():
            which, begin, half = which[fast], begin[fast], span[fast] / 2
            middle = after(which, begin + half)
            turns[fast] = between(which, begin, half, early[fast], middle)
            turns[fast] += between(which, begin + half, half, middle, late[fast])
        return turns

    everyone = np.arange(len(origins))
    ends = after(everyone, spans) if ends is None else ends.reshape(-1, size)
    return between(everyone, np.zeros(len(spans)), spans, origins, ends).reshape(count, copies, -1)
