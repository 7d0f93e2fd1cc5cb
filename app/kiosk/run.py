"""The window's process: the exhibit's main loop, and its word to the supervisor."""

import argparse
import contextlib
import faulthandler
import gc
import json
import os
import signal
import time

import psutil
import pygame

from app.input.steering.pads import start_gamepads
from app.kiosk.exhibit import Exhibit, load_exhibit
from app.kiosk.guard import Guard
from app.kiosk.supervision.failures import Failures
from app.kiosk.supervision.supervisor import HANG_SECONDS, MARK, ORDERS
from app.shell.compilers import Compilers
from app.shell.first_wait import wait_for_everything
from app.shell.stats import Stats
from app.shell.warmup import Warmup
from app.shell.window import Window
from app.system.errors import UserError
from app.system.languages import choose_language, usable_languages
from app.system.process import end_with
from assets.catalogue import DEFAULT_LANGUAGE, Catalogue, languages
from scenes.format.document import SceneError

_BEAT_SECONDS, _REPORT_SECONDS = 0.5, 60.0
_FIRST_REPORT_SECONDS = 5.0


def tell(word: str, detail: object = "") -> None:
    for line in str(detail).splitlines() or [""]:
        print(f"{MARK}{word} {line}", flush=True)


def run_window(options: argparse.Namespace) -> None:
    orders = json.loads(os.environ[ORDERS])
    _end_with_the_supervisor(orders["supervisor"])
    faulthandler.enable()
    try:
        exhibit = load_exhibit(options.exhibit)
        offered = _languages(exhibit, options.lang)
        words = Catalogue(offered[0])
        display = int(exhibit.number("display")) - 1
        window = Window(
            words("window.name"), options.size, not options.size, display, is_locked=True
        )
    except (SceneError, UserError) as error:
        tell("refused", error)
        return
    if display >= pygame.display.get_num_displays():
        tell("warning", f"there is no display {display + 1}; using the first")
    for problem in exhibit.problems:
        tell("warning", f"skipping a scene: {problem}")
    start_gamepads()
    with contextlib.closing(Warmup(Compilers())) as warmup:
        wait_for_everything(warmup, window, exhibit.theme, words, lambda: tell("alive"))
    gc.freeze()
    tell("ready", "{}x{}".format(*window.surface.size))
    guard = Guard(exhibit, offered, tell, orders["first"], Failures(orders["strikes"]))
    _loop(window, guard)
    tell("dismissed")
    guard.close()
    window.close()


def _loop(window: Window, guard: Guard) -> None:
    stats, last = Stats(), time.perf_counter()
    since_beat, since_report, report_after = _BEAT_SECONDS, 0.0, _FIRST_REPORT_SECONDS
    while not (guard.kiosk and guard.kiosk.is_dismissed):
        began = time.perf_counter()
        elapsed, last = began - last, began
        since_beat, since_report = since_beat + elapsed, since_report + elapsed
        if since_beat >= _BEAT_SECONDS:
            since_beat = 0.0
            tell("alive")
            faulthandler.dump_traceback_later(HANG_SECONDS - 1)  # so that the log says where
        events = pygame.event.get()
        window.stay_up(events)
        guard.frame(events, window.density, elapsed, window.surface)
        if kiosk := guard.kiosk:
            window.show(
                kiosk.player.title, window.is_fullscreen, kiosk.player.screens.main.is_pointing
            )
            window.show_cursor(kiosk.shows_cursor)
        stats.add(time.perf_counter() - began)
        if since_report >= report_after:
            tell("note", _report(stats, since_report))
            stats, since_report, report_after = Stats(), 0.0, _REPORT_SECONDS
        window.present()


def _report(stats: Stats, seconds: float) -> str:
    median, p99 = stats.milliseconds_at(0.5), stats.milliseconds_at(0.99)
    return (
        f"frame rate {stats.frames / seconds:.1f} fps, work {median:.1f} ms, p99 {p99:.1f} ms, "
        f"memory {psutil.Process().memory_info().rss / 1e6:.0f} MB"
    )


def _languages(exhibit: Exhibit, asked: str | None) -> list[str]:
    """The first is the one that a reset returns to."""
    first, messages = choose_language(asked) if asked or not exhibit.languages else (None, [])
    codes = [*[first] * bool(first), *(exhibit.languages or languages())]
    usable, withheld = usable_languages([code for code in dict.fromkeys(codes) if code])
    for message in dict.fromkeys([*messages, *withheld]):
        tell("warning", message)
    return usable or [DEFAULT_LANGUAGE]


def _end_with_the_supervisor(pid: int) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is the supervisor's
    end_with(pid)
