"""Gives back the memory of a scene that has ended."""

import ctypes
import gc
import sys

from app.session.session import Session

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


class MemoryTrimmer:
    """A scene's objects refer to each other, and are too few to set off the collector."""

    def __init__(self) -> None:
        self._seen: object = None

    def update(self, session: Session) -> None:
        if self._seen != (seen := (id(session), session.scenes_begun)):
            self._seen = seen
            gc.collect()
            if _trim:
                _trim(0)
