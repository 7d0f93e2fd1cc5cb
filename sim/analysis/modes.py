"""Small oscillations about rest, from a model's own equations."""

import math
from dataclasses import dataclass

import numpy as np

from sim.arrays import Floats
from sim.core.model import Model

_NUDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Mode:
    frequency: float
    """In Hz, without damping."""
    uncertainty: float
    shape: Floats
    """A change of state whose largest part is 1: a radian, or a spring's length."""


def normal_modes(model: Model) -> list[Mode]:
    """Slowest first. Motions that nothing restores, as without gravity, are left out."""
    rest, equations = model.at_rest(), model.unstuck.equations
    half, no_forces = len(rest) // 2, np.zeros((equations.count, equations.dimensions))
    scales = equations.scales[:half]

    def restoring(size: float) -> Floats:
        """−∂q̈/∂q, by central differences."""
        columns = []
        for coordinate in range(half):
            nudge = np.zeros(len(rest))
            nudge[coordinate] = size * scales[coordinate]
            one, other = (
                equations.accelerations(rest + sign * nudge, (0, -model.fall), no_forces)
                for sign in (-1, 1)
            )
            columns.append((one - other) / (2 * size * scales))
        return np.array(columns).T

    squares, vectors = np.linalg.eig(restoring(_NUDGE))
    order = np.argsort(squares.real)
    # Beside a very stiff spring, a slow mode loses digits. Another nudge shows how many.
    others = np.sort(np.linalg.eigvals(restoring(2 * _NUDGE)).real)
    errors = np.abs(others - squares.real[order]) + 1e-15 * np.abs(squares).max()
    modes = []
    for square, error, vector in zip(
        squares.real[order], errors, vectors.real.T[order], strict=True
    ):
        if square > 2 * error:
            shape = np.append(scales * vector / vector[np.abs(vector).argmax()], np.zeros(half))
            frequency = math.sqrt(square) / math.tau
            modes.append(Mode(frequency, float(frequency * error / (2 * square)), shape))
    return modes
