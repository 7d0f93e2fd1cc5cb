"""One of the supervisor's processes: what it says, and whether it is still well."""

import contextlib
import json
import logging
import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence

from app.kiosk.supervision.messages import MARK, ORDERS
from app.kiosk.supervision.pulse import Pulse
from app.system.process import ChildProcess, give_way

_SILENT_START_SECONDS, _LONGEST_START_SECONDS = 90.0, 1200.0
"""The compiler can hold up even the splash screen, so a start is given far longer."""
_SETTLED = {"standing": True, "ready": True, "covering": True, "loading": False, "opening": False}
"""Words after which a child must keep speaking, and those after which it may be slow."""
_YIELDING_SECONDS = 8.0
"""After this, a standby takes its share, or a computer that is always busy would never have one."""
_LONGEST_LOGGED = 4000
_LAST_WORDS_SECONDS = 0.1


class Child:
    def __init__(
        self, command: Sequence[str], role: str, has_played: bool, log: logging.Logger
    ) -> None:
        """Raises OSError."""
        given = json.dumps({"supervisor": os.getpid(), "role": role, "has_played": has_played})
        environment = {**os.environ, ORDERS: given, "PYTHONIOENCODING": "utf-8"}
        self._process, self._log = ChildProcess(command, environment, listens=True), log
        self.pid, self.pulse = self._process.pid, Pulse()
        self.said: dict[str, str] = {}
        """The latest detail of each word."""
        self.settled_for = 0.0
        self._is_settled = self._has_ended = False
        self._starting_for = self._yield_for = 0.0

    def give_way(self) -> None:
        """To the playing window, while this one loads."""
        self._yield_for = _YIELDING_SECONDS
        give_way(self.pid, True)

    def hurry(self) -> None:
        if self._yield_for:
            self._yield_for = 0.0
            for _ in range(2):  # a thread may have been started meanwhile
                give_way(self.pid, False)

    def order(self, word: str, detail: object = None) -> None:
        self._process.send(f"{word} {json.dumps(detail)}")

    def news(self) -> Iterator[tuple[str, str]]:
        """Each word that has come, with its detail."""
        lines = self._process.lines
        for _ in range(lines.qsize()):
            if (line := lines.get()) is None:
                self._has_ended = True
                return
            stray, mark, message = line.rstrip("\r\n").partition(MARK)
            if stray.strip():
                self._log.warning("  %s", stray[:_LONGEST_LOGGED])
            if mark:
                word, _, detail = message.partition(" ")
                self._take(word, detail)
                yield word, detail

    def fault(self, seconds: float, hang: float) -> str:
        """After `seconds` more. If there is one, the process has been ended."""
        if self._has_ended:
            code = self.end() or 0
            return f"ended with {f'signal {-code}' if code < 0 else f'status {code}'}"
        if self._yield_for <= seconds or self._is_settled:
            self.hurry()
        else:
            self._yield_for -= seconds
        self.pulse.wait(seconds, self.pid)
        self._starting_for += seconds * (not self._is_settled)
        limit = hang if self._is_settled else _SILENT_START_SECONDS
        if not self.pulse.has_hung(limit) and self._starting_for < _LONGEST_START_SECONDS:
            return ""
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.kill(self.pid, signal.SIGUSR1)
                time.sleep(_LAST_WORDS_SECONDS)
        self.end(patience=0.3)
        return "hung"

    def end(self, patience: float = 5.0) -> int | None:
        return self._process.end(patience)

    def _take(self, word: str, detail: str) -> None:
        self.settled_for += self.pulse.silence * self._is_settled
        self.pulse.beat()
        if word == "refused":
            detail = f"{self.said.get(word, '')}\n{detail}".strip()
        self.said[word] = detail
        if word == "process":
            self.pid = int(detail)
        elif word in _SETTLED:
            self._is_settled, self.settled_for, self._starting_for = _SETTLED[word], 0.0, 0.0
