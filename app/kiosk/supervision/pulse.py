"""Tells a process that has hung from one that the computer is too busy to run."""

import contextlib
import sys
from typing import NamedTuple

import psutil

HANG_SECONDS = 3.5
"""Of silence in which the process could have spoken."""
LONGEST_SILENCE = 30.0
"""However busy the computer is."""
_SETTLE_SECONDS = 0.75
"""A healthy process speaks sooner than this, and so is never examined."""
_SLEEPER_SHARE = 1 / 3
"""On a busy computer, a process that sleeps may be waiting for a display that is starved too."""
_WAITING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
_STOPPED = (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)


class Reading(NamedTuple):
    """The times are totals, in seconds."""

    used: float
    """Processor time of the process."""
    spare: float
    """Processor time that nothing wanted."""
    is_stopped: bool = False
    is_queuing: bool = False
    """Whether a thread is known to want a processor or the disk."""
    page_faults: int = 0


def chance_between(before: Reading, after: Reading, seconds: float) -> float:
    """For how many of these seconds the process was free to get on."""
    used = after.used - before.used
    if after.is_stopped:
        return seconds
    if after.is_queuing or after.page_faults > before.page_faults:
        return min(used, seconds)
    return min(max(used + after.spare - before.spare, _SLEEPER_SHARE * seconds), seconds)


def reading_of(pid: int) -> Reading | None:
    try:
        process = psutil.Process(pid)
        times, memory = process.cpu_times(), process.memory_info()
        return Reading(
            times.user + times.system,
            psutil.cpu_times().idle,
            process.status() in _STOPPED,
            sys.platform == "linux" and _has_waiting_thread(process),
            getattr(memory, "num_page_faults", 0) + getattr(memory, "pageins", 0),
        )
    except (psutil.Error, OSError):
        return None


def _has_waiting_thread(process: psutil.Process) -> bool:
    """Only Linux says what each thread is doing."""
    for thread in process.threads():
        with contextlib.suppress(psutil.Error):
            if psutil.Process(thread.id).status() in _WAITING:
                return True
    return False


class Pulse:
    def __init__(self) -> None:
        self.silence = 0.0
        self._chance = 0.0
        self._reading: Reading | None = None

    def beat(self) -> None:
        self.silence, self._chance, self._reading = 0.0, 0.0, None

    def wait(self, seconds: float, pid: int) -> None:
        self.silence += seconds
        before = self._reading
        self._reading = after = reading_of(pid) if self.silence > _SETTLE_SECONDS else None
        self._chance += chance_between(before, after, seconds) if before and after else seconds

    def has_hung(self, limit: float) -> bool:
        return self._chance > limit or self.silence > max(LONGEST_SILENCE, 2 * limit)
