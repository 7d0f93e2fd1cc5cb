import numpy as np
import pytest

from sim.integrate.derivative import LEDGER, derivative, room_for
from sim.integrate.stepper import Stepper
from sim.integrate.stride import Stride, with_ledger
from sim.models.chain import Chain
from sim.native.pointers import after
from sim.tick import TICK


def euler(system, hands, tick, time, step, row, trial):
    width = len(system.scales) + LEDGER
    slope = after(trial, width + 1)
    derivative(system, hands, tick, time, row, slope, after(slope, width))
    for i in range(width):
        trial[i] = row[i] + step * slope[i]
    trial[width] = 0.0


def workspace(system):
    return np.append(np.zeros(2 * (len(system.scales) + LEDGER) + 1), room_for(system))


def test_the_run_loop_takes_another_method():
    model, angle, rate = Chain(angle=90), np.pi / 2, 0.0
    stride = Stride(model, with_ledger(model.start()[None]), 100, stepper=Stepper(euler, workspace))
    assert stride.work()
    for _ in range(100):
        angle, rate = angle + TICK * rate, rate - TICK * 9.81 * np.sin(angle)
    assert stride.history[-1, 0, :2] == pytest.approx([angle, rate], rel=1e-12)
