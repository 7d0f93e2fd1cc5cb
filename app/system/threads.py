"""Letting a thread compute in Python without holding up the window."""

import contextlib
import sys
import threading
from collections.abc import Iterator

_LOCK = threading.Lock()
_saved_intervals: list[float] = []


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
