"""Small oscillations about rest, from a model's own equations."""

import math
from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats
from sim.model import Model

_NUDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Mode:
    frequency: float
    """In Hz, without damping."""
    shape: Floats
    """A change of state whose largest part is 1: a radian, or a spring's length."""


def normal_modes(model: Model) -> list[Mode]:
    """Slowest first. Motions that nothing restores, as without gravity, are left out."""
    rest, equations = model.at_rest(), model.equations
    half, no_forces = len(rest) // 2, np.zeros((equations.count, 2))
    scales = equations.scales[:half]

    def restoring(coordinate: int) -> Floats:
        nudge = np.zeros(len(rest))
        nudge[coordinate] = _NUDGE * scales[coordinate]
        one, other = (
            equations.accelerations(rest + sign * nudge, (0, -model.fall), no_forces)
            for sign in (-1, 1)
        )
        column: Floats = (one - other) / (2 * _NUDGE * scales)
        return column

    squares, vectors = np.linalg.eig(np.array([restoring(i) for i in range(half)]).T)
    modes = []
    for index in np.argsort(squares.real):
        if squares[index].real > 1e-11 * np.abs(squares).max():
            vector = vectors[:, index].real
            shape = np.append(scales * vector / vector[np.abs(vector).argmax()], np.zeros(half))
            modes.append(Mode(math.sqrt(squares[index].real) / math.tau, shape))
    return modes
