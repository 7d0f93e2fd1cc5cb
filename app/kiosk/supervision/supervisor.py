"""Keeps the exhibit playing, from a process that does nothing else.

It has three children. The *window* plays. The *standby* has loaded everything, and opens its own
window when it is told to play. The *cover* is a still picture behind them, which hides the desktop
in between. Every window begins as a standby, even the first.
"""

import contextlib
import json
import logging
import os
import signal
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from app.kiosk.supervision.child import Child
from app.kiosk.supervision.failures import MOST_FAILURES, Failures
from app.kiosk.supervision.log import open_log
from app.kiosk.supervision.messages import COVER, WINDOW
from app.kiosk.supervision.messages import ORDERS as ORDERS
from app.kiosk.supervision.pulse import HANG_SECONDS
from app.kiosk.usage.archive import Archive, folder_for
from app.kiosk.usage.tally import Tally
from app.system.errors import UserError
from app.system.launch import own_command
from app.system.terminal import say
from app.version import __version__
from sim.native.cache_folder import cache_folder

_TURN_SECONDS, _LONGEST_TURN = 0.03, 0.5
"""If a turn takes any longer, the computer was asleep, or had no time for anything."""
_HEALTHY_SECONDS = 3.0
_HEALTHY_COVER_SECONDS = 120.0
"""A new cover interrupts the picture, so it must not come and go every few seconds."""
_FIRST_COVER_SECONDS, _COVER_SECONDS = 10.0, 0.3
"""How long a window waits for the cover to open, and later to make way."""
_FROZEN_SECONDS = 1.0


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
        log = open_log(log_path)
        tally = Tally(Archive(folder_for(log_path)), log.warning)
        supervisor = Supervisor(own_command(arguments), log, tally)
        for name in ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            if number and (name == "SIGTERM" or signal.getsignal(number) != signal.SIG_IGN):
                signal.signal(
                    number, lambda number, _: supervisor.stop(signal.Signals(number).name)
                )
        supervisor.run()


@dataclass
class _Post:
    """A job, whoever has it now, and when it may be filled again."""

    name: str
    healthy_after: float = _HEALTHY_SECONDS
    child: Child | None = None
    failures: int = 0
    due: float = 0.0

    @property
    def is_open(self) -> bool:
        return not self.child and time.monotonic() >= self.due

    def has_said(self, word: str) -> bool:
        return bool(self.child and word in self.child.said)

    def order(self, word: str, detail: object = None) -> None:
        if self.child:
            self.child.order(word, detail)

    def vacate(self) -> float:
        """After a failure. Gives the seconds to wait."""
        was_healthy = self.child and self.child.settled_for > self.healthy_after
        self.child, self.failures = None, 1 if was_healthy else self.failures + 1
        self.due = time.monotonic() + backoff(self.failures)
        return backoff(self.failures)


class Supervisor:
    def __init__(
        self, command: Sequence[str], log: logging.Logger, tally: Tally, hang: float = HANG_SECONDS
    ) -> None:
        self._command, self._log, self._tally, self._hang = command, log, tally, hang
        self._window, self._standby = _Post("window"), _Post("standby")
        self._cover = _Post("cover", _HEALTHY_COVER_SECONDS)
        self._failed = Failures()
        self._scene, self._scene_name = -1, ""
        self._stopped_by = ""
        self._has_played = False
        self._cover_orders: dict[str, object] = {}
        """All that the cover has been told, for telling its successor."""
        self._play_by: float | None = None
        """While the next window waits for the cover to make way."""

    def stop(self, reason: str) -> None:
        self._stopped_by = reason

    def run(self) -> None:
        self._log.info("started: Pendularium %s, process %d", __version__, os.getpid())
        posts, last = (self._standby, self._window, self._cover), time.monotonic()
        try:
            while not self._stopped_by:
                self._fill_posts()
                time.sleep(_TURN_SECONDS)
                now = time.monotonic()
                seconds, last = min(now - last, _LONGEST_TURN), now
                for post in posts:
                    self._watch(post, seconds)
                if self._has_played:
                    self._tally.update(seconds, self._is_playing)
        finally:
            for post in posts:
                if post.child:
                    post.child.end()
            self._tally.close()
        self._log.info("stopped by %s", self._stopped_by)

    @property
    def _is_playing(self) -> bool:
        child = self._window.child
        return bool(child and "ready" in child.said and child.pulse.silence < _FROZEN_SECONDS)

    def _fill_posts(self) -> None:
        window, standby, cover = self._window, self._standby, self._cover
        if standby.child and not window.child:
            standby.child.hurry()
        if window.is_open and standby.has_said("look"):
            self._promote()
        if not window.child and self._play_by is None:
            self._tell_cover("front", True)
        is_taking_over = self._has_played and window.child and not window.has_said("ready")
        if standby.is_open and not is_taking_over:
            self._start(standby, WINDOW)
            if window.has_said("ready") or (self._has_played and not window.child):
                standby.order("load")
        if cover.is_open:
            self._start(cover, COVER)
            for word, detail in self._cover_orders.items():
                cover.order(word, detail)

    def _start(self, post: _Post, role: str) -> None:
        try:
            post.child = Child(self._command, role, self._has_played, self._log)
            self._log.info("%s starting: process %d", post.name, post.child.pid)
        except OSError as error:
            self._lose(post, f"could not be started: {error.strerror}")

    def _promote(self) -> None:
        """The cover goes first, since a window opens in front of those that are already there."""
        child, cover = self._standby.child, self._cover.child
        assert child
        if self._play_by is None:
            self._tell_cover("look", child.said["look"])
            self._tell_cover("front", False)
            patience = _COVER_SECONDS if self._has_played else _FIRST_COVER_SECONDS
            self._play_by = time.monotonic() + patience
        is_clear = not cover or cover.said.get("covering") in ("behind", "not needed")
        if is_clear or time.monotonic() > self._play_by:
            self._window.child, self._standby.child, self._play_by = child, None, None
            self._standby.failures = 0
            place = self._cover_orders.get("place")
            child.order(
                "play", {"first": self._scene + 1, "strikes": list(self._failed), "place": place}
            )
            self._log.info("window starting: process %d", child.pid)

    def _tell_cover(self, word: str, detail: object) -> None:
        if self._cover_orders.get(word) != detail:
            self._cover_orders[word] = detail
            self._cover.order(word, detail)

    def _watch(self, post: _Post, seconds: float) -> None:
        if not (child := post.child):
            return
        silence = child.pulse.silence
        self._hear_all(post, child)
        was_playing = post is self._window and child.settled_for > silence
        if was_playing and silence > self._hang and not child.pulse.silence:
            self._log.warning("a busy computer held the window up for %.0f s", silence)
        if not self._stopped_by and (fault := child.fault(seconds, self._hang)):
            self._hear_all(post, child)
            self._lose(post, fault)

    def _lose(self, post: _Post, fault: str) -> None:
        refusal = post.child.said.get("refused") if post.child else None
        if post is self._cover or (post is self._standby and self._window.child):
            self._log.warning("the %s %s", post.name, f"refused: {refusal}" if refusal else fault)
            post.vacate()
            return
        self._log.error("fault: %s", refusal or f"the window {fault}")
        if refusal and not self._has_played:
            raise UserError(refusal)
        self._tally.count_fault("hang" if fault == "hung" else "crash")
        if post.has_said("scene"):
            self._count_failure()
        self._play_by, self._standby.due = None, 0.0  # the window's wait is the one that counts
        self._log.info("restarting in %g s", post.vacate())

    def _hear_all(self, post: _Post, child: Child) -> None:
        for word, detail in child.news():
            try:
                self._hear(post, child, word, detail)
                if post is self._window:
                    self._hear_window(word, detail)
            except (ValueError, TypeError, KeyError):  # a crash can cut a line short
                self._log.warning("  %s %.200s", word, detail)

    def _hear(self, post: _Post, child: Child, word: str, detail: str) -> None:
        match word:
            case "process" if post is self._standby and self._window.child:
                child.give_way()
            case "standing":
                self._log.info("standby ready: process %d, %s", child.pid, detail)
            case "opened":
                self._window.order("raise")
            case "dismissed":
                self.stop("the staff keys")
            case "warning" if post is not self._standby or not self._window.child:
                self._log.warning("%s", detail)  # a standby would only repeat the window
                if not self._has_played:
                    say(detail)

    def _hear_window(self, word: str, detail: str) -> None:
        match word:
            case "ready":
                self._has_played = True
                self._log.info("window ready: %s", detail)
                self._standby.order("load")  # not sooner, or both might compile
            case "look":
                self._tell_cover(word, detail)
            case "place":
                self._tell_cover(word, json.loads(detail))
            case "scene":
                number, _, self._scene_name = detail.partition(" ")
                self._scene = int(number)
            case "passed":
                self._failed.clear(self._scene)
            case "failed":
                self._log.error("fault in scene %s: %s", self._scene_name, detail)
                self._tally.count_fault("scene")
                self._count_failure()
            case "edited":
                self._failed = Failures()
            case "note":
                self._log.info("%s", detail)
            case "usage":
                self._tally.hear(json.loads(detail))

    def _count_failure(self) -> None:
        if self._scene >= 0 and self._failed.fail(self._scene):
            self._log.error(
                "skipping scene %s: it failed %d times running", self._scene_name, MOST_FAILURES
            )
