"""Small oscillations about rest, from a model's own equations."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sim.analysis.linearised import linearised
from sim.arrays import Floats
from sim.core.model import Model
from sim.models.custom.model import Custom

_NUDGE = 1e-6


@dataclass(frozen=True, eq=False)
class Mode:
    frequency: float
    """In Hz, without damping."""
    uncertainty: float
    shape: Floats
    """A change of state whose largest part is 1: a radian, or a spring's length."""


def normal_modes(model: Model) -> list[Mode]:
    """Slowest first. Motions that nothing restores, as without gravity, are left out.

    Raises NoModesError if a mechanism has no rest, or no steady linear equations there.
    """
    if isinstance(model, Custom):
        return _modes_of_formulas(model.changed(damping=0) if model.damping else model)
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


def _modes_of_formulas(model: Custom) -> list[Mode]:
    """From the roots λ = iω of the first-order equations, which gyroscopic terms need."""
    count, half = len(model.coordinates), len(model.start()) // 2

    def roots(nudge: float) -> tuple[NDArray[np.complex128], NDArray[np.complex128]]:
        own = linearised(model, nudge)
        flow = np.block([[0 * own.stiffness, np.eye(count)], [-own.stiffness, own.gyroscopic]])
        values, vectors = np.linalg.eig(flow)
        return values.astype(np.complex128), vectors.T.astype(np.complex128)

    (values, vectors), (others, _) = roots(_NUDGE), roots(2 * _NUDGE)
    modes = []
    for value, vector in zip(values, vectors, strict=True):
        error = float(np.abs(others - value).min() + abs(value.real) + 1e-11 * np.abs(values).max())
        if value.imag > max(20 * error, 1e-4 * model.typical_rate()):
            scaled = (vector / vector[np.abs(vector[:count]).argmax()]).real
            shape = np.zeros((2, half))
            shape[:, :count] = scaled.reshape(2, count) * model.sizes
            modes.append(Mode(float(value.imag) / math.tau, error / math.tau, shape.ravel()))
    return sorted(modes, key=lambda mode: mode.frequency)
