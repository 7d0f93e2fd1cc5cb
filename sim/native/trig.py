"""Sine and cosine without branches or library calls, so that loops over them vectorise."""

import math

from sim.native.jit import inlined
from sim.native.lanes import rint

# π in two parts. The first has 26 bits, so its products with whole numbers are exact.
_PI_HEAD = 3.1415926218032837
_PI_TAIL = 3.178650954705639e-08

# Chebyshev fits in z = r² for |r| ≤ π/2: sin r = r + r·z·S(z) and cos r = 1 + z·C(z).
_SINE = (
    -0.16666666666666666,
    0.008333333333333316,
    -0.00019841269841254955,
    2.755731921915843e-06,
    -2.5052107616384595e-08,
    1.6058977272815506e-10,
    -7.643969031052769e-13,
    2.731428986122616e-15,
)
_COSINE = (
    -0.5,
    0.04166666666666634,
    -0.0013888888888860676,
    2.4801587292437113e-05,
    -2.755731776616188e-07,
    2.0876630792310255e-09,
    -1.1464687487845909e-11,
    4.627646089543635e-14,
)


@inlined
def _polynomial(c: tuple[float, ...], z: float) -> float:
    """Estrin's scheme, whose halves do not wait for each other."""
    z2 = z * z
    low = (c[0] + c[1] * z) + z2 * (c[2] + c[3] * z)
    high = (c[4] + c[5] * z) + z2 * (c[6] + c[7] * z)
    return low + (z2 * z2) * high


@inlined
def sincos(angle: float) -> tuple[float, float]:
    """(sin, cos), each within 1e-15 for |angle| up to 1e6."""
    half_turns = rint(angle * (1 / math.pi))
    r = (angle - half_turns * _PI_HEAD) - half_turns * _PI_TAIL
    sign = 1.0 - 2.0 * abs(half_turns - 2.0 * rint(0.5 * half_turns))
    z = r * r
    signed = sign * r
    return signed + signed * z * _polynomial(_SINE, z), sign + sign * z * _polynomial(_COSINE, z)


@inlined
def wrap(angle: float) -> float:
    """The same direction within [−π, π]."""
    half_turns = 2.0 * rint(angle * (1 / math.tau))
    return (angle - half_turns * _PI_HEAD) - half_turns * _PI_TAIL
