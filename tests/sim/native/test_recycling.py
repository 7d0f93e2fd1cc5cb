import weakref

import numpy as np

from sim.native import recycling
from sim.native.recycling import recycled_empty


def test_memory_is_used_again_only_when_every_view_of_it_is_gone(monkeypatch):
    monkeypatch.setattr(recycling, "_spares", lambda: None)
    keeper, first = (recycled_empty((1000, 100), np.float64) for _ in range(2))
    address, view = first.ctypes.data, first[3:, 1].view(np.int64)
    del first
    second = recycled_empty((1000, 100), np.float64)
    assert not np.shares_memory(second, view)
    del view
    third = recycled_empty((200_000,), np.float32)
    assert third.ctypes.data == address
    assert address % 256 == 0

    spares = weakref.ref(recycling._spares())
    del keeper, second, third
    assert spares() is None
