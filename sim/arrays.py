"""Array types, and small array helpers shared by physics and drawing."""

import ctypes
import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Point: TypeAlias = tuple[float, float]
Vector: TypeAlias = tuple[float, ...]
"""Two or three numbers."""

_ALIGNMENT = 256


def aligned_empty(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """An array that starts on a boundary of the widest lanes, as whole-register loads require."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.empty(size + _ALIGNMENT, np.uint8)
    address = ctypes.addressof(ctypes.c_char.from_buffer(raw.data))  # quicker than `raw.ctypes`
    return np.ndarray(shape, dtype, raw, -address % _ALIGNMENT)


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    array = aligned_empty(shape, dtype)
    array.fill(0)
    return array


def wrapped(angles: Floats) -> Floats:
    """The same directions within [−π, π]. Angles already there keep every bit."""
    return angles - math.tau * np.rint(angles / math.tau)


def snapped(angles: Floats, snap: float) -> Floats:
    """To the nearest multiples of `snap`, unless that is 0."""
    return wrapped(np.rint(angles / snap) * snap) if snap else angles


def direction(angles: Floats) -> Floats:
    """Unit vectors (sin θ, −cos θ), on a new last axis."""
    sines = np.sin(angles)
    ways = np.empty((*sines.shape, 2), sines.dtype)
    ways[..., 0], ways[..., 1] = sines, -np.cos(angles)
    return ways


def angle_of(vectors: Floats) -> Floats:
    """The inverse of `direction`."""
    return np.arctan2(vectors[..., 0], -vectors[..., 1])


def places(motion: Floats) -> Floats:
    """The last axis of a motion holds a place, in two or three numbers, and then a velocity."""
    return motion[..., : motion.shape[-1] // 2]


def velocities(motion: Floats) -> Floats:
    return motion[..., motion.shape[-1] // 2 :]


def in_space(planar: Floats, dimensions: int) -> Floats:
    """Pairs (x, y) on the last axis, each followed by z = 0 if there are three dimensions."""
    if dimensions == 2:
        return planar
    pairs = planar.reshape(*planar.shape[:-1], -1, 2)
    return np.concatenate([pairs, 0 * pairs[..., :1]], axis=-1).reshape(*planar.shape[:-1], -1)


def as_xyz(points: Floats | Vector) -> Floats:
    """Places or velocities of two or three numbers, as three."""
    return np.asarray(points) if np.shape(points)[-1] == 3 else in_space(np.asarray(points), 3)


def across(vectors: Floats, sight: Floats | None) -> Floats:
    """What is left of `vectors` for someone who looks along the unit vector `sight`, if given."""
    return vectors if sight is None else vectors - (vectors @ sight)[..., None] * sight


def as_point(vector: Floats) -> Point:
    return float(vector[0]), float(vector[1])


def at_most(vector: Floats, length: float) -> Floats:
    return vector * (length / max(math.hypot(*vector), length))


def smoothstep(share: float) -> float:
    """From 0 to 1 as `share` is, but beginning and ending at rest."""
    return share * share * (3 - 2 * share)


def spread(count: int, total: int) -> Ints:
    """At most `count` of the numbers below `total`, evenly spaced from the first to the last."""
    if count >= total:
        return np.arange(total, dtype=np.int64)
    return np.linspace(0, total - 1, count).round().astype(np.int64)
