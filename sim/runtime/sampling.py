"""States at exact times, which need not fall on ticks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from sim.arrays import Floats, Ints
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate.derivative import LEDGER
from sim.integrate.fixed_stride import FixedStride, Steps
from sim.integrate.step_control import TooFastError
from sim.integrate.stride import coasted, with_ledger
from sim.runtime.commands import Stop
from sim.runtime.crowd import is_crowd
from sim.runtime.simulation import Simulation
from sim.tick import TICKS_PER_SECOND

_BATCH_NUMBERS = 200_000
_BATCH_TICKS = 3000


@dataclass(frozen=True)
class Schedule:
    """0, `every`, 2·`every`, … and last of all `seconds`."""

    seconds: Fraction
    every: Fraction

    @property
    def count(self) -> int:
        # A last step shorter than a millionth of the others is only a rounded `every`.
        steps = math.ceil(self.seconds / self.every - Fraction(1, 10**6))
        return max(steps, 1 if self.seconds else 0) + 1

    def count_through(self, tick: int) -> int:
        """How many of the times come before the tick after `tick`."""
        limit = Fraction(tick + 1, TICKS_PER_SECOND)
        if self.seconds < limit:
            return self.count
        return min(math.ceil(limit / self.every), self.count - 1)

    def rows(self, start: int, stop: int) -> tuple[Floats, Ints, Floats]:
        """The times from number `start` up to `stop`, each one's tick, and the seconds past it."""
        # Python's own integers, which neither round nor overflow.
        above = np.arange(start, stop, dtype=object) * self.every.numerator
        below = np.full(stop - start, self.every.denominator, dtype=object)
        if stop == self.count:
            above[-1], below[-1] = self.seconds.as_integer_ratio()
        ticks, parts = above * TICKS_PER_SECOND // below, above * TICKS_PER_SECOND % below
        rests = parts / (below * TICKS_PER_SECOND)
        return (above / below).astype(np.float64), ticks.astype(np.int64), rests.astype(np.float64)


def sample(models: Sequence[Model], schedule: Schedule) -> Iterator[tuple[Floats, list[Floats]]]:
    """Batches of times, each with every pendulum's states shaped (time, copy, state).

    A time between ticks is reached by a side branch from the tick before it, so the schedule
    never changes the motion. TooFastError is raised after the times that could be reached.
    A copy whose method has a fixed step is followed until it overflows, and is NaN from then on.
    """
    given = 0
    try:
        for times, states in _sample(models, schedule, 0):
            given += len(times)
            yield times, states
    except TooFastError as error:
        # Strides look far ahead, so run again, up to the last tick before the failure.
        last = math.ceil(error.seconds * TICKS_PER_SECOND) - 1
        reached = max(math.floor(Fraction(last, TICKS_PER_SECOND) / schedule.every), 0)
        if error.cause and given <= reached:
            yield from _sample(models, Schedule(reached * schedule.every, schedule.every), given)
        raise


def _sample(
    models: Sequence[Model], schedule: Schedule, first_row: int
) -> Iterator[tuple[Floats, list[Floats]]]:
    simulation = Simulation(models)
    pendulums = simulation.pendulums
    steps: dict[int, Steps] = {}
    for index, pendulum in enumerate(pendulums):
        if pendulum.model.has_fixed_step:
            steps[index] = Steps(with_ledger(pendulum.states), 0)
            simulation.send(Stop(0, index, "it goes straight to the times, with no need of ticks"))
    end = math.floor(schedule.seconds * TICKS_PER_SECOND)
    crowded = any(pendulum.crowd for pendulum in pendulums)
    numbers = sum(model.copies * len(model.equations.scales) for model in models)
    most = max(1, min(1000, _BATCH_NUMBERS // numbers))
    paths = [pendulum.states[None] for pendulum in pendulums]
    count = schedule.count

    for start in range(first_row, count, most):
        times, ticks, rests = schedule.rows(start, min(start + most, count))
        pieces: list[list[Floats]] = []
        row = 0
        while row < len(ticks):
            # A crowd keeps no path, so it must stop at each time.
            tick = int(ticks[row])
            while simulation.tick < tick:
                if simulation.work(min(_BATCH_TICKS, (tick if crowded else end) - simulation.tick)):
                    paths = [pendulum.path for pendulum in pendulums]
            stop = row + 1 if crowded else int(ticks.searchsorted(simulation.tick, "right"))
            pieces.append(
                [
                    pendulum.every_state(float(rests[row]))[None]
                    if pendulum.crowd
                    else path[ticks[row:stop] - simulation.tick - 1]
                    for pendulum, path in zip(pendulums, paths, strict=True)
                ]
            )
            row = stop
        states = []
        for index, (model, own) in enumerate(zip(models, zip(*pieces, strict=True), strict=True)):
            if index in steps:
                stride = FixedStride(model, steps[index], times, Mount.of(model, 0))
                while not stride.work():
                    pass
                steps[index] = stride.reached
                states.append(stride.history[..., :-LEDGER])
            else:
                states.append(_onward(model, np.concatenate(own), ticks, rests))
        yield times, states


def _onward(model: Model, states: Floats, ticks: Ints, rests: Floats) -> Floats:
    late = rests > 0
    if late.any() and not is_crowd(model):
        flat = states[late].reshape(-1, states.shape[-1])
        spans, starts = rests[late].repeat(states.shape[1]), ticks[late].repeat(states.shape[1])
        moved = coasted(model, flat, spans, Mount.of(model, 0), starts)
        states[late] = moved.reshape(-1, *states.shape[1:])
    return states
