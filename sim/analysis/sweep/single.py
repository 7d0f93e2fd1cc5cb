"""Runs one case as an ordinary simulation, for a method that lanes do not have."""

import math
from collections.abc import Iterator

import numpy as np

from sim.analysis.sweep.case import Case
from sim.analysis.sweep.watch import Watches, record_samples
from sim.arrays import Floats
from sim.integrate.step_control import TooFastError
from sim.runtime.simulation import Simulation
from sim.tick import TICKS_PER_SECOND

_TICKS = 1500


def run_single(case: Case, watches: Watches) -> Iterator[Floats]:
    """As `run_block`. The watch sees every tick."""
    simulation, watch = Simulation([case.model.changed(copies=1)]), watches[0]
    end = watch["first_mark"] + (watch["marks"] - 1) * watch["interval"]
    last_tick = math.floor(end * TICKS_PER_SECOND) + 1
    states = case.model.start()[None]
    while watch["marks_passed"] < watch["marks"] and not watch["is_lost"]:
        times = np.arange(simulation.tick - len(states) + 1, simulation.tick + 1) / TICKS_PER_SECOND
        with np.errstate(all="ignore"):
            samples = np.stack([times, *case.followed_in(states)], axis=1)
        marks = len(states) / TICKS_PER_SECOND / watch["interval"] if watch["marks"] > 2 else 0
        points = np.empty((len(states) + math.ceil(marks) + 2, 3))
        yield points[: record_samples(watches, samples, points)].copy()
        if simulation.tick < last_tick:
            try:
                while not simulation.work(min(_TICKS, last_tick - simulation.tick)):
                    yield points[:0]
            except TooFastError:
                watch["is_lost"] = True
                return
            (pendulum,) = simulation.pendulums
            states = pendulum.path[:, 0]
            watch["is_lost"] |= pendulum.has_blown_up
