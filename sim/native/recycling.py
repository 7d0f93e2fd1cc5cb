"""Large arrays that are made again and again, from memory that others have finished with.

The system must clear fresh memory, which would take a tenth of a large crowd's time.
"""

import math
import weakref
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sim.arrays import aligned_empty

_LEAST_BYTES, _MOST_SPARES = 500_000, 10
_MOST_PASSES = 100
"""A spare that has been passed over this often is of a size that is no longer wanted."""


class _Spare(NamedTuple):
    memory: NDArray[np.uint8]
    passes: int = 0


_spares: weakref.ref[deque[_Spare]] = weakref.ref(deque())
"""Only the arrays in use keep the spares, so all are freed along with the last of those."""


def recycled_empty(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """As `aligned_empty`. Its memory is used again once it and all views of it are gone."""
    global _spares
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size < _LEAST_BYTES:
        return aligned_empty(shape, dtype)
    if (spares := _spares()) is None:
        spares = deque(maxlen=_MOST_SPARES)
        _spares = weakref.ref(spares)
    memory = _taken(spares, size)
    # By way of a buffer, so that every view keeps `whole` alive, and not just `memory`.
    whole = np.frombuffer(memory.data, dtype)
    weakref.finalize(whole, spares.append, _Spare(memory)).atexit = False
    return whole.reshape(shape)


def _taken(spares: deque[_Spare], size: int) -> NDArray[np.uint8]:
    """Only by single operations on `spares`, since any thread may take or return one meanwhile."""
    for _ in range(len(spares)):
        try:
            memory, passes = spares.popleft()
        except IndexError:
            break
        if len(memory) == size:
            return memory
        if passes < _MOST_PASSES:
            spares.append(_Spare(memory, passes + 1))
    return aligned_empty((size,), np.uint8)
