"""Sine and cosine without branches or library calls, so that loops over them vectorise."""

import math

from sim.native.jit import inlined
from sim.native.lanes import is_rough, rint

# π in two parts. The first has 26 bits, so its products with whole numbers are exact.
_PI_HEAD = 3.1415926218032837
_PI_TAIL = 3.178650954705639e-08

# Chebyshev fits in z = r² for |r| ≤ ½: 2 sin πr = r·S(z), and cos πr = C(z).
_SINE = (
    6.283185307179586,
    -10.335425560099939,
    5.1003280797546005,
    -1.1985290586378805,
    0.16429177314605434,
    -0.014740861010434292,
    0.0009325996252568135,
    -4.3806975369538046e-05,
    1.5395453279221343e-06,
)
_COSINE = (
    1.0,
    -4.934802200544679,
    4.058712126416736,
    -1.335262768851874,
    0.23533063027198495,
    -0.02580689002370475,
    0.0019295626385929477,
    -0.00010458281993357744,
    4.1663456344652875e-06,
)

# Shorter fits, of S(z) and of (C(z) − 1)/z.
_ROUGH_SINE = (
    6.283185280100742,
    -10.335420144765687,
    5.100154567614879,
    -1.1965792900631922,
    0.15530832437917316,
)
_ROUGH_COSINE = (
    -4.934802196979913,
    4.058711413553572,
    -1.3352399336141763,
    0.23507416624659852,
    -0.02462665002481865,
)
FITS, ROUGH_FITS = (_SINE, _COSINE), (_ROUGH_SINE, (1.0, *_ROUGH_COSINE))
"""The coefficients of S and of C."""

# With √2 times both the sine and the cosine of the half angle, doubling it takes one step less.
_ROOT = math.sqrt(2)
_ROOT_SINE = tuple(each / _ROOT for each in _ROUGH_SINE)
_ROOT_COSINE = tuple(each * _ROOT for each in _ROUGH_COSINE)


@inlined
def _quartic(c: tuple[float, ...], z: float) -> float:
    return c[0] + z * (c[1] + z * (c[2] + z * (c[3] + z * c[4])))


@inlined
def _polynomial(c: tuple[float, ...], z: float) -> float:
    """Horner's rule in z², twice over: the two halves do not wait for each other."""
    z2 = z * z
    even = c[0] + z2 * (c[2] + z2 * (c[4] + z2 * (c[6] + z2 * c[8])))
    return even + z * (c[1] + z2 * (c[3] + z2 * (c[5] + z2 * c[7])))


@inlined
def sincos(angle: float) -> tuple[float, float]:
    """(sin, cos), each within 2e-15 for an angle of up to a turn, by way of the half angle.

    Rough lanes get them within 5e-8, for a quarter less work.
    """
    turns = angle * (1 / math.tau)
    r = turns - rint(turns)
    z = r * r
    if is_rough(angle):
        sine, cosine = r * _quartic(_ROOT_SINE, z), _ROOT + z * _quartic(_ROOT_COSINE, z)
        return sine * cosine, 1.0 - sine * sine
    twice_sine, cosine = r * _polynomial(_SINE, z), _polynomial(_COSINE, z)
    return twice_sine * cosine, 1.0 - 0.5 * twice_sine * twice_sine


@inlined
def wrap(angle: float) -> float:
    """The same direction within [−π, π]."""
    half_turns = 2.0 * rint(angle * (1 / math.tau))
    return (angle - half_turns * _PI_HEAD) - half_turns * _PI_TAIL
