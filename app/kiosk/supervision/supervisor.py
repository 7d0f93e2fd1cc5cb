"""Keeps the exhibit's window up, from a process that does nothing else.

The window's process writes lines to a pipe: a MARK, a word and its detail. Any other line, such as
a traceback, goes to the log as it is.
"""

import contextlib
import json
import logging
import os
import queue
import signal
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from app.kiosk.supervision.failures import MOST_FAILURES, Failures
from app.kiosk.supervision.log import open_log
from app.system.errors import UserError
from app.system.launch import own_command
from app.system.process import ChildProcess
from app.version import __version__
from sim.native.cache_folder import cache_folder

MARK = "\x1e"
ORDERS = "PENDULARIUM_KIOSK"
"""The variable that makes a process the window's, and tells it what has happened so far."""

HANG_SECONDS = 8.0
_SILENT_START_SECONDS, _LONGEST_START_SECONDS = 90.0, 1200.0
"""The compiler can hold up even the splash screen, so a start is given far longer."""
_HEALTHY_SECONDS = 120.0


def backoff(failures: int) -> float:
    """Seconds to wait after this many failures with no healthy spell between them."""
    return 0.0 if failures < 3 else min(2.0 ** min(failures - 3, 6), 60.0)


def supervise(arguments: Sequence[str], log_path: Path | None) -> None:
    """Returns when the staff or a signal end the show. Raises UserError if it never began."""
    with contextlib.ExitStack() as stack:
        if not cache_folder():  # so that at least a restart need not compile
            with contextlib.suppress(OSError):
                folder = tempfile.TemporaryDirectory(
                    prefix="pendularium-", ignore_cleanup_errors=True
                )
                os.environ["NUMBA_CACHE_DIR"] = stack.enter_context(folder)
        supervisor = Supervisor(own_command(arguments), open_log(log_path))
        for name in ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            if number and (name == "SIGTERM" or signal.getsignal(number) != signal.SIG_IGN):
                signal.signal(
                    number, lambda number, _: supervisor.stop(signal.Signals(number).name)
                )
        supervisor.run()


class Supervisor:
    def __init__(
        self, command: Sequence[str], log: logging.Logger, hang: float = HANG_SECONDS
    ) -> None:
        self._command, self._log, self._hang = command, log, hang
        self._failed = Failures()
        self._scene, self._scene_name = -1, ""
        self._stopped_by = self._refusal = ""
        self._has_played = self._is_ready = False

    def stop(self, reason: str) -> None:
        self._stopped_by = reason

    def run(self) -> None:
        self._log.info("started: Pendularium %s, process %d", __version__, os.getpid())
        failures = 0
        while not self._stopped_by:
            began = time.monotonic()
            fault = self._watch_one_window()
            if self._stopped_by:
                break
            self._log.error("fault: %s", self._refusal or fault)
            if self._refusal and not self._has_played:
                raise UserError(self._refusal)
            if self._is_ready:
                self._count_failure()
            failures = 1 if time.monotonic() - began > _HEALTHY_SECONDS else failures + 1
            self._log.info("restarting in %g s", wait := backoff(failures))
            until = time.monotonic() + wait
            while time.monotonic() < until and not self._stopped_by:
                time.sleep(0.05)
        self._log.info("stopped by %s", self._stopped_by)

    def _watch_one_window(self) -> str:
        """Says what went wrong."""
        self._is_ready, self._refusal = False, ""
        orders = {
            "supervisor": os.getpid(),
            "first": self._scene + 1,
            "strikes": list(self._failed),
        }
        environment = {**os.environ, ORDERS: json.dumps(orders), "PYTHONIOENCODING": "utf-8"}
        try:
            process = ChildProcess(self._command, environment)
        except OSError as error:
            return f"the window's process could not be started: {error.strerror}"
        try:
            self._log.info("window starting: process %d", process.pid)
            has_hung = self._listen(process.lines)
        finally:
            code = process.end()
        if has_hung or code is None:
            return "the window hung"
        return f"the window ended with {f'signal {-code}' if code < 0 else f'status {code}'}"

    def _listen(self, lines: queue.SimpleQueue[str | None]) -> bool:
        """Until the window ends or must be ended. Says whether it hung."""
        silence = age = 0.0
        while not self._stopped_by:
            before = time.monotonic()
            try:
                if (line := lines.get(timeout=0.1)) is None:
                    return False
            except queue.Empty:
                line = ""
            waited = min(time.monotonic() - before, 0.5)  # any more, and the computer was asleep
            silence, age = 0.0 if MARK in line else silence + waited, age + waited
            self._hear(line)
            if silence > (self._hang if self._is_ready else _SILENT_START_SECONDS):
                return True
            if age > _LONGEST_START_SECONDS and not self._is_ready:
                return True
        return False

    def _hear(self, line: str) -> None:
        stray, _, message = line.rstrip("\r\n").partition(MARK)
        if stray.strip():
            self._log.warning("  %s", stray)
        word, _, detail = message.partition(" ")
        match word:
            case "ready":
                self._has_played = self._is_ready = True
                self._log.info("window ready: %s", detail)
            case "scene":
                number, _, self._scene_name = detail.partition(" ")
                self._scene = int(number)
            case "passed":
                self._failed.clear(self._scene)
            case "failed":
                self._log.error("fault in scene %s: %s", self._scene_name, detail)
                self._count_failure()
            case "refused":
                self._refusal = f"{self._refusal}\n{detail}".strip()
            case "dismissed":
                self.stop("the staff keys")
            case "note":
                self._log.info("%s", detail)
            case "warning":
                self._log.warning("%s", detail)
                if not self._has_played:
                    with contextlib.suppress(OSError):
                        print(f"pendularium: {detail}", file=sys.stderr)

    def _count_failure(self) -> None:
        if self._scene >= 0 and self._failed.fail(self._scene):
            self._log.error(
                "skipping scene %s: it failed %d times running", self._scene_name, MOST_FAILURES
            )
