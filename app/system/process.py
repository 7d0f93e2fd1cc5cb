"""Child processes that can be heard, and that end with their parent."""

import contextlib
import ctypes
import functools
import os
import queue
import select
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import psutil

_LAST_LINE = b"\x04ended\n"
_LONGEST_LINE = 2_000_000
_SET_PARENT_DEATH_SIGNAL = 1
_NO_ERROR_DIALOGS = 0x0003


class ChildProcess:
    """It can be ended without ever waiting on anything that it has started."""

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        is_idle: bool = False,
        listens: bool = False,
    ) -> None:
        """If it `is_idle`, it gets only the processor time that nothing else wants.

        If it `listens`, it reads what is sent to it with an `Inbox`.
        """
        self.lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        """All that it prints, and then None once it has ended."""
        self._unsent: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        reading, writing = os.pipe()
        try:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE if listens else subprocess.DEVNULL,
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
        if listens:
            threading.Thread(target=self._write, daemon=True).start()

    def send(self, line: str) -> None:
        """Never waits, even for a child that has stopped reading."""
        self._unsent.put(line)

    def end(self, patience: float = 5.0) -> int | None:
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
            self._process.wait(patience)
        return self._process.returncode

    def _read(self, reading: int) -> None:
        with os.fdopen(reading, "rb") as pipe:
            while (line := pipe.readline(_LONGEST_LINE)) not in (_LAST_LINE, b""):
                self.lines.put(line.decode(errors="replace"))
        self.lines.put(None)

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while (line := self._unsent.get()) is not None:
                data = f"{line}\n".encode(errors="replace")
                while data:
                    data = data[pipe.write(data) :]

    def _mark_the_end(self, writing: int) -> None:
        """The pipe's own end may never come: any descendant can hold it open."""
        self._process.wait()
        self._unsent.put(None)
        with contextlib.suppress(OSError):
            os.write(writing, b"\n" + _LAST_LINE)
        os.close(writing)


class Inbox:
    """The lines that a parent sends.

    It never waits for one: on Windows, a read in progress can block the loading of libraries.
    """

    def __init__(self) -> None:
        self._unfinished = b""

    def lines(self) -> list[str]:
        while _has_input() and (data := os.read(sys.stdin.fileno(), 65536)):
            self._unfinished += data
        *lines, self._unfinished = self._unfinished.split(b"\n")
        return [line.decode(errors="replace") for line in lines]


def _has_input() -> bool:
    if sys.platform == "win32":
        import msvcrt

        count, pipe = ctypes.c_ulong(), ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        ctypes.windll.kernel32.PeekNamedPipe(pipe, None, 0, None, ctypes.byref(count), None)
        return bool(count.value)
    return bool(select.select([sys.stdin], [], [], 0)[0])


def give_way(pid: int, does: bool) -> None:
    """Puts a process behind others in the queue for a processor, or back among them.

    Only what can be undone is done. On Linux, that is little for an ordinary user.
    """
    with contextlib.suppress(OSError, psutil.Error):
        process = psutil.Process(pid)
        if sys.platform == "win32":
            process.nice(psutil.IDLE_PRIORITY_CLASS if does else psutil.NORMAL_PRIORITY_CLASS)
        elif sys.platform == "linux":
            policy = _lowest_policy_with_a_way_back() if does else os.sched_getscheduler(0)
            for thread in process.threads():
                with contextlib.suppress(OSError):
                    os.sched_setscheduler(thread.id, policy, os.sched_param(0))


@functools.cache
def _lowest_policy_with_a_way_back() -> int:
    """Tried on a thread that can be spared, since it depends on limits and on privileges."""
    assert sys.platform == "linux"

    def attempt() -> None:
        for policy in (os.SCHED_IDLE, os.SCHED_OTHER):
            os.sched_setscheduler(0, policy, os.sched_param(0))

    with ThreadPoolExecutor(1) as pool:
        return os.SCHED_BATCH if pool.submit(attempt).exception() else os.SCHED_IDLE


def crash_quickly() -> None:
    """A crash then ends this process at once, with no dialog and no dump of its memory."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetErrorMode(_NO_ERROR_DIALOGS)
    else:
        import resource

        # Linux ignores a limit of 0 when it passes dumps to a crash reporter, but not one of 1.
        most = resource.getrlimit(resource.RLIMIT_CORE)[1]
        resource.setrlimit(resource.RLIMIT_CORE, (1 if most else 0, most))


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
