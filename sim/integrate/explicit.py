"""The explicit textbook methods, each as a `Stepper.attempt` that reports no error."""

import numpy as np

from sim.arrays import Floats
from sim.forcing.hand import HandRecords
from sim.integrate.derivative import LEDGER, System, derivative, room_for
from sim.native.jit import inlined
from sim.native.pointers import Pointer, after

_NODES = (0.0, 0.5, 0.5, 1.0)
_WEIGHTS = (1 / 6, 1 / 3, 1 / 3, 1 / 6)


def workspace(system: System) -> Floats:
    width = len(system.scales) + LEDGER
    return np.concatenate([np.zeros(3 * width + 1), room_for(system)])


@inlined
def _euler(
    system: System,
    hands: HandRecords,
    tick: int,
    time: float,
    step: float,
    row: Pointer,
    trial: Pointer,
) -> None:
    width = len(system.scales) + LEDGER
    slope = after(trial, width + 1)
    derivative(system, hands, tick, time, row, slope, after(slope, 2 * width))
    for i in range(width):
        trial[i] = row[i] + step * slope[i]


def euler(
    system: System,
    hands: HandRecords,
    tick: int,
    time: float,
    step: float,
    row: Pointer,
    trial: Pointer,
) -> None:
    """y + h·f(t, y)."""
    _euler(system, hands, tick, time, step, row, trial)


def semi_implicit_euler(
    system: System,
    hands: HandRecords,
    tick: int,
    time: float,
    step: float,
    row: Pointer,
    trial: Pointer,
) -> None:
    """The rates as by Euler's method, and then the coordinates by the new rates."""
    _euler(system, hands, tick, time, step, row, trial)
    half = len(system.scales) // 2
    for i in range(half):
        trial[i] = row[i] + step * trial[half + i]


def rk4(
    system: System,
    hands: HandRecords,
    tick: int,
    time: float,
    step: float,
    row: Pointer,
    trial: Pointer,
) -> None:
    """y + h·(k₁ + 2k₂ + 2k₃ + k₄)/6, where each k is taken a part of the way along the last."""
    width = len(system.scales) + LEDGER
    slope, mean = after(trial, width + 1), after(trial, 2 * width + 1)
    for stage in range(len(_NODES)):
        part = _NODES[stage] * step
        for i in range(width):
            trial[i] = row[i] + part * slope[i] if stage else row[i]
        derivative(system, hands, tick, time + part, trial, slope, after(mean, width))
        for i in range(width):
            mean[i] = _WEIGHTS[stage] * slope[i] + (mean[i] if stage else 0.0)
    for i in range(width):
        trial[i] = row[i] + step * mean[i]
