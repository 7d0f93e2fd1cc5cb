"""How DOP853's substeps are chosen, for single pendulums and for blocks of them alike."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Floats
from sim.native.jit import inlined
from sim.tick import TICK

FINISHED, UNFINISHED, REJECTED, TOO_FAST = range(4)

SMALLEST_STEP = TICK * 2.0**-44
"""A step this short is accepted with up to _WORST_ERROR tolerances: it is crossing a jump in the
force, as when a mass passes exactly through its pivot. A greater error means a singularity."""
_WORST_ERROR = 1e6

_STALL_TRIES, _STALL_STEP = 20_000, 1e-9
"""Motion is too fast if so many substeps in a row are, on average, shorter than this."""

_PROGRESS = np.dtype(
    [(name, np.int64) for name in ("spans", "tries")]
    + [(name, np.float64) for name in ("span", "time", "step", "counted_from")]
)


class TooFastError(ArithmeticError):
    """The motion overflowed, or needs steps so short that it would never get anywhere."""

    def __init__(self, cause: str = "", seconds: float = 0.0) -> None:
        super().__init__()
        self.cause = cause
        """As the model tells it, if it can."""
        self.seconds = seconds
        """When: into the stride, or once a simulation has passed it on, on its clock."""
        self.pendulum: int | None = None

    def __str__(self) -> str:
        place = ""
        if self.pendulum is not None:
            place = f"pendulum {self.pendulum + 1}: after {self.seconds:g} s, "
        return place + (
            self.cause
            or "it moves too fast to follow, needing over a billion steps a second; "
            "use less extreme values of length, mass, stiffness, gravity or angular_velocity"
        )


def new_progress(count: int, span: Floats | float) -> NDArray[Any]:
    """For each of `count` runs: whole spans done, a span's length in seconds, the time into this
    one, and the next substep to try. This is all that is needed to take a run up again."""
    progress = np.zeros(count, _PROGRESS)
    progress["span"] = progress["step"] = span
    return progress


@inlined
def growth(error: float) -> float:
    """What to multiply a step by, given its error in tolerances."""
    return min(max(0.1, 0.85 / math.sqrt(math.sqrt(math.sqrt(error + 1e-30)))), 4.0)


@inlined
def next_step(at: Any) -> float:
    """Equal steps to the end of the span leave no sliver."""
    remaining: float = at.span - at.time
    return remaining / float(np.ceil(remaining / at.step))


@inlined
def judge(at: Any, step: float, error: float) -> int:
    """Record a trial step. If it is accepted, says whether it FINISHED the span or not."""
    at.tries += 1
    if at.tries == _STALL_TRIES:
        if at.time - at.counted_from < _STALL_TRIES * _STALL_STEP:
            return TOO_FAST
        at.tries, at.counted_from = 0, at.time
    if not math.isfinite(error) or (step <= SMALLEST_STEP and error > _WORST_ERROR):
        at.step = 0.1 * step
        return REJECTED if step > SMALLEST_STEP else TOO_FAST
    at.step = max(step * growth(error), SMALLEST_STEP)
    if error > 1 and step > SMALLEST_STEP:
        return REJECTED
    if step < at.span - at.time and at.time + step < at.span:
        at.time += step
        return UNFINISHED
    at.spans += 1
    at.time, at.step, at.tries, at.counted_from = 0.0, at.span, 0, 0.0
    return FINISHED
