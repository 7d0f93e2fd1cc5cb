"""How the supervisor and its children talk.

A child prints lines that have a MARK, a word and its detail. Any other line, such as a traceback,
goes to the log as it is. The supervisor's orders are a word and a JSON value, on standard input.
"""

import faulthandler
import json
import os
import signal
import sys
import time
from typing import Any

from app.kiosk.supervision.pulse import HANG_SECONDS
from app.system.process import Inbox, crash_quickly, end_with

MARK = "\x1e"
ORDERS = "PENDULARIUM_KIOSK"
"""The variable that makes a process the supervisor's child, and says which child it is."""
WINDOW, COVER = "window", "cover"
_BEAT_SECONDS = 0.25


def tell(word: str, detail: object = "") -> None:
    for line in str(detail).splitlines() or [""]:
        sys.stdout.write(f"{MARK}{word} {line}\n")
    sys.stdout.flush()


class Link:
    """A child's end of the conversation. The child ends when the supervisor does."""

    def __init__(self) -> None:
        given = json.loads(os.environ[ORDERS])
        self.role: str = given["role"]
        self.has_played: bool = given["has_played"]
        """Whether any window had, when this child was started."""
        self._inbox, self._beaten_at = Inbox(), 0.0
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is the supervisor's
        end_with(given["supervisor"])
        crash_quickly()
        faulthandler.enable()
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1)  # so that the log says where it hung
        tell("process", os.getpid())  # what the supervisor started may be only a launcher

    def beat(self) -> None:
        """Call it in every turn of the main loop."""
        if (now := time.monotonic()) - self._beaten_at >= _BEAT_SECONDS:
            self._beaten_at = now
            tell("alive")
            if sys.platform == "win32":  # which has no signal to ask with
                faulthandler.dump_traceback_later(HANG_SECONDS - 0.5)

    def orders(self) -> dict[str, Any]:
        """The latest of each that has come since the last call."""
        parts = (line.partition(" ") for line in self._inbox.lines())
        return {word: json.loads(detail) for word, _, detail in parts}
