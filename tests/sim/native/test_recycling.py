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


def test_a_spare_of_a_size_that_is_no_longer_wanted_is_freed(monkeypatch):
    monkeypatch.setattr(recycling, "_spares", lambda: None)
    keeper = recycled_empty((100_000,), np.float64)
    recycled_empty((300_000,), np.float64)
    assert [len(spare.memory) for spare in recycling._spares()] == [2_400_000]
    for _ in range(120):
        recycled_empty((200_000,), np.float64)
    assert [len(spare.memory) for spare in recycling._spares()] == [1_600_000]
    del keeper
