"""Letting a thread compute in Python without holding up the window."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")
_LONGEST_WAIT = 0.02
"""Seconds."""
_LOCK = threading.Lock()
_saved_intervals: list[float] = []
_between_frames = threading.Event()
_between_frames.set()


@contextlib.contextmanager
def short_turns() -> Iterator[None]:
    """Otherwise each drawing call would wait 5 ms for the busy thread. Threads may overlap."""
    with _LOCK:
        _saved_intervals.append(sys.getswitchinterval())
        sys.setswitchinterval(0.0005)
    try:
        yield
    finally:
        with _LOCK:
            sys.setswitchinterval(_saved_intervals.pop())


def frame_begins() -> None:
    _between_frames.clear()


def frame_ends() -> None:
    _between_frames.set()


def between_frames(slices: Iterable[_Item]) -> Iterator[_Item]:
    """For a thread whose every item takes a moment's work: none is begun during a frame, which
    would have to share the interpreter and a core with it.

    However busy the window is, the thread waits for no more than twice the time that it works.
    """
    may_wait, began = _LONGEST_WAIT, time.perf_counter()
    with short_turns():  # for the item that is in hand when a frame begins
        for item in slices:
            yield item
            ended = time.perf_counter()
            may_wait = min(may_wait + 2 * (ended - began), _LONGEST_WAIT)
            _between_frames.wait(max(may_wait, 0))
            began = time.perf_counter()
            may_wait -= began - ended
