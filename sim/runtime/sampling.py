"""States at exact times, which need not fall on ticks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from sim.arrays import Floats, Ints
from sim.core.model import Model
from sim.forcing.mount import Mount
from sim.integrate.stride import coasted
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

    def __iter__(self) -> Iterator[Fraction]:
        yield from (index * self.every for index in range(self.count - 1))
        yield self.seconds


def sample(models: Sequence[Model], schedule: Schedule) -> Iterator[tuple[Floats, list[Floats]]]:
    """Batches of times, each with every pendulum's states shaped (time, copy, state).

    A time between ticks is reached by a side branch from the tick before it, so the schedule
    never changes the motion.
    """
    simulation = Simulation(models)
    pendulums = simulation.pendulums
    end = math.floor(schedule.seconds * TICKS_PER_SECOND)
    crowded = any(pendulum.crowd for pendulum in pendulums)
    numbers = sum(model.copies * len(model.equations.scales) for model in models)
    most = max(1, min(1000, _BATCH_NUMBERS // numbers))
    paths = [pendulum.states[None] for pendulum in pendulums]
    batch: list[tuple[float, int, float, list[Floats]]] = []

    for time in schedule:
        tick, part = divmod(time.numerator * TICKS_PER_SECOND, time.denominator)
        while simulation.tick < tick:
            # A crowd keeps no path, so it must stop at each time.
            if simulation.work(min(_BATCH_TICKS, (tick if crowded else end) - simulation.tick)):
                paths = [pendulum.path for pendulum in pendulums]
        rest = part / (time.denominator * TICKS_PER_SECOND)
        states = [
            pendulum.every_state(rest)
            if pendulum.crowd
            else path[tick - simulation.tick - 1].copy()
            for pendulum, path in zip(pendulums, paths, strict=True)
        ]
        batch.append((float(time), tick, rest, states))
        if len(batch) == most or time == schedule.seconds:
            times, ticks, rests, rows = zip(*batch, strict=True)
            by_pendulum = zip(models, zip(*rows, strict=True), strict=True)
            yield (
                np.array(times),
                [
                    _onward(model, np.array(own), np.array(ticks), np.array(rests))
                    for model, own in by_pendulum
                ],
            )
            batch = []


def _onward(model: Model, states: Floats, ticks: Ints, rests: Floats) -> Floats:
    late = rests > 0
    if late.any() and not is_crowd(model):
        flat = states[late].reshape(-1, states.shape[-1])
        spans, starts = rests[late].repeat(states.shape[1]), ticks[late].repeat(states.shape[1])
        moved = coasted(model, flat, spans, Mount.of(model, 0), starts)
        states[late] = moved.reshape(-1, *states.shape[1:])
    return states
