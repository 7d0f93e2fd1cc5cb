"""How soon the kiosk plays again after a fault, judged from the screen. For Linux, with Xvfb.

    python -m benchmarks.recovery [--rounds 3] [--load-seconds 120] [--no-manager] [--size WxH]

The desktop is magenta, and the screen is looked at about a hundred times a second throughout.
"Playing" means that a new process has drawn a picture that goes on changing, and is not the splash
screen. The peer is a whole start of the same exhibit. Last comes a spell with many busy processes,
in which any restart is a false one.
"""

import argparse
import contextlib
import itertools
import os
import re
import signal
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import psutil

from tests.desktops import started, until, window_manager, x_server

COMMAND = [sys.executable, str(Path(__file__).parent.parent / "main.py")]
SCREEN = (1920, 1080)
FAULTS = {"Killed": signal.SIGKILL, "Crashed": signal.SIGSEGV, "Frozen": signal.SIGSTOP}
BUSY_FOR_EACH_CORE = 10
DESKTOP = f"""
import pygame, time
pygame.display.init()
window = pygame.Window("desktop", {SCREEN}, (0, 0), borderless=True)
while not any(event.type == pygame.QUIT for event in pygame.event.get()):
    window.get_surface().fill("magenta")
    window.flip()
    time.sleep(0.1)
"""


class Screen:
    """Every eighth pixel of the part that the exhibit should fill."""

    def __init__(self, folder: Path, size: tuple[int, int]) -> None:
        dump = np.memmap(folder / "Xvfb_screen0", np.uint8, "r")
        pixels = dump[-4 * SCREEN[0] * SCREEN[1] :].view("<u4").reshape(SCREEN[::-1])
        x, y = ((whole - part) // 2 + 40 * (whole > part) for whole, part in zip(SCREEN, size))  # noqa: B905
        self._pixels = pixels[y : SCREEN[1] - y : 8, x : SCREEN[0] - x : 8]
        self.changes: list[float] = []
        self.looks = self.desktop_seen = 0

    @property
    def shows_desktop(self) -> bool:
        return np.mean(self._pixels & 0xFFFFFF == 0xFF00FF) > 0.002

    def watch(self) -> None:
        last = np.array(self._pixels)
        while True:
            time.sleep(0.01)
            before, last = last, np.array(self._pixels)
            if np.count_nonzero(last != before) > 3:
                self.changes.append(time.monotonic())
            self.looks += 1
            self.desktop_seen += self.shows_desktop

    def moving_after(self, moment: float) -> float:
        """The first of five changes within half a second."""

        def found() -> float | None:
            later = [each for each in self.changes if each > moment]
            return next((a for a, b in zip(later, later[4:], strict=False) if b - a < 0.5), None)

        return until(found)


class Run:
    def __init__(self, log: Path, screen: Screen) -> None:
        self._log, self._screen = log, screen

    def count(self, words: str) -> int:
        return self._log.read_text().count(words)

    def process(self, job: str) -> psutil.Process:
        pids = re.findall(rf"{job} starting: process (\d+)", self._log.read_text())
        return psutil.Process(int(pids[-1]))

    def settle(self) -> None:
        pid = self.process("standby").pid
        while not self.count(f"standby ready: process {pid},"):
            time.sleep(0.2)
            pid = self.process("standby").pid
        time.sleep(3)

    def playing(self, windows: int) -> float:
        """When the picture moved, once that many windows had drawn a scene."""
        while self.count("window ready") < windows:
            time.sleep(0.01)
        return self._screen.moving_after(time.monotonic())

    def strike(self, number: int, *others: str) -> float:
        windows, began = self.count("window ready"), time.monotonic()
        for job in (*others, "window"):
            self.process(job).send_signal(number)
        return self.playing(windows + 1) - began

    def longest_gap(self, seconds: float) -> float:
        began = time.monotonic()
        time.sleep(seconds)
        changes = [began, *(each for each in self._screen.changes if each > began)]
        return max(b - a for a, b in itertools.pairwise([*changes, time.monotonic()]))

    def changes_a_second(self, seconds: float) -> float:
        before = len(self._screen.changes)
        time.sleep(seconds)
        return (len(self._screen.changes) - before) / seconds


def show(case: str, result: object) -> None:
    print(f"| {case} | {result} |", flush=True)


def measure(run: Run, options: argparse.Namespace) -> None:
    run.settle()
    for job in ("window", "standby", "cover"):
        memory = run.process(job).memory_full_info()
        show(f"Memory of the {job}", f"{memory.rss / 1e6:.0f} MB, {memory.uss / 1e6:.0f} unshared")
    for name, number in FAULTS.items():
        times = []
        for _ in range(options.rounds):
            times.append(run.strike(number))
            run.settle()
        show(name, f"{statistics.median(times):.2f} s, at most {max(times):.2f} s")
    run.strike(signal.SIGKILL)
    show("Killed again at once", f"{run.strike(signal.SIGKILL):.2f} s")
    run.settle()
    show("Killed with its standby", f"{run.strike(signal.SIGKILL, 'standby'):.2f} s")
    run.settle()
    usual = run.changes_a_second(3)
    run.process("standby").kill()
    show(
        "Frames seen a second", f"{usual:.0f}, and {run.changes_a_second(3):.0f} as a standby loads"
    )
    run.settle()
    run.process("cover").kill()
    show("Longest still picture as the cover is replaced", f"{run.longest_gap(3):.2f} s")
    faults, busy = run.count("fault:"), BUSY_FOR_EACH_CORE * len(os.sched_getaffinity(0))
    with contextlib.ExitStack() as stack:
        for _ in range(busy * bool(options.load_seconds)):
            stack.enter_context(started(["sh", "-c", "while :; do :; done"]))
        gap = run.longest_gap(options.load_seconds)
    load = f"{options.load_seconds:g} s beside {busy} busy processes"
    show(f"False restarts in {load}", f"{run.count('fault:') - faults}; longest frame {gap:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--load-seconds", type=float, default=120)
    parser.add_argument("--no-manager", action="store_true", help="without a window manager")
    parser.add_argument("--size", help="in a window")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        environment = stack.enter_context(x_server("{}x{}".format(*SCREEN), folder))
        environment |= {
            "XDG_DATA_HOME": str(folder),
            "PYGAME_HIDE_SUPPORT_PROMPT": "1",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
        }
        if not options.no_manager:
            stack.enter_context(window_manager(environment))
        stack.enter_context(started([sys.executable, "-c", DESKTOP], environment))
        screen = Screen(
            folder, tuple(map(int, options.size.split("x"))) if options.size else SCREEN
        )
        until(lambda: screen.shows_desktop)
        threading.Thread(target=screen.watch, daemon=True).start()
        (log := folder / "log").touch()
        command = [*COMMAND, "kiosk", "--log", log, *["--size", options.size] * bool(options.size)]
        run = Run(log, screen)
        with started(command, environment):  # this one may have to compile
            run.playing(1)
        began = time.monotonic()
        kiosk = stack.enter_context(started(command, environment))
        stack.callback(lambda: kiosk.poll() is None and print(log.read_text()))
        show("A whole start", f"{run.playing(2) - began:.2f} s")
        screen.looks = screen.desktop_seen = 0
        measure(run, options)
        show("Looks that saw the desktop", f"{screen.desktop_seen} of {screen.looks}")
        children = psutil.Process(kiosk.pid).children(recursive=True)
        kiosk.terminate()
        assert kiosk.wait(30) == 0
        show("Processes left behind", sum(child.is_running() for child in children))


if __name__ == "__main__":
    main()
