"""Child processes that can be heard, and that end with their parent."""

import contextlib
import ctypes
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence

import psutil

_LAST_LINE = b"\x04ended\n"
_SET_PARENT_DEATH_SIGNAL = 1


class ChildProcess:
    """It can be ended without ever waiting on anything that it has started."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], is_idle: bool = False
    ) -> None:
        """If it `is_idle`, it gets only the processor time that nothing else wants."""
        self.lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        """All that it prints, and then None once it has ended."""
        reading, writing = os.pipe()
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=writing,
                stderr=writing,
                env=environment,
                creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0) if is_idle else 0,
            )
        except OSError:
            os.close(reading)
            os.close(writing)
            raise
        self.pid = self._process.pid
        if is_idle:
            with contextlib.suppress(OSError, psutil.Error):
                psutil.Process(self.pid).nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
                if sys.platform == "linux":
                    os.sched_setscheduler(self.pid, os.SCHED_IDLE, os.sched_param(0))
        threading.Thread(target=self._read, args=(reading,), daemon=True).start()
        threading.Thread(target=self._mark_the_end, args=(writing,), daemon=True).start()

    def end(self) -> int | None:
        """Kill it with its descendants. Gives its status, or None if it is stuck in the system.

        In a Windows environment, python.exe only launches the interpreter, as its child.
        """
        descendants = []
        if self._process.poll() is None:
            with contextlib.suppress(psutil.Error, OSError):
                descendants = psutil.Process(self.pid).children(recursive=True)
        for kill in (self._process.kill, *(each.kill for each in descendants)):
            with contextlib.suppress(psutil.Error, OSError):
                kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        return self._process.returncode

    def _read(self, reading: int) -> None:
        with os.fdopen(reading, "rb") as pipe:
            while (line := pipe.readline(4000)) not in (_LAST_LINE, b""):
                self.lines.put(line.decode(errors="replace"))
        self.lines.put(None)

    def _mark_the_end(self, writing: int) -> None:
        """The pipe's own end may never come: any descendant can hold it open."""
        self._process.wait()
        with contextlib.suppress(OSError):
            os.write(writing, b"\n" + _LAST_LINE)
        os.close(writing)


def end_with(parent: int) -> None:
    """Called in a child, which then ends when the process `parent` does, however that ends."""
    if sys.platform == "linux":  # this works even while the process hangs
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)

    def wait_for_it() -> None:
        """Not by reading standard input: on Windows, that can block the loading of libraries."""
        with contextlib.suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(0)

    threading.Thread(target=wait_for_it, daemon=True).start()
