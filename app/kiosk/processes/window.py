"""The window's process. It stands by with no window until it is told to play."""

import argparse
import contextlib
import gc
import json
import time
from typing import Any

import psutil
import pygame

from app.input.steering.pads import start_gamepads
from app.kiosk.exhibit import Exhibit, Source
from app.kiosk.guard import Guard
from app.kiosk.processes.look import PICTURE_SIZE, Look, packed
from app.kiosk.supervision.failures import Failures
from app.kiosk.supervision.messages import Link, tell
from app.shell.compilers import Compilers
from app.shell.first_wait import wait_for_everything
from app.shell.kernel_sets import SETS
from app.shell.stats import Stats
from app.shell.warmup import Warmup
from app.shell.window import Place, Window, keeps_picture
from app.system.errors import UserError
from render.ui.kiosk.brand import draw_brand
from render.ui.splash import draw_icon
from scenes.format.document import SceneError

_REPORT_SECONDS, _FIRST_REPORT_SECONDS = 60.0, 5.0
_TURN_SECONDS = 0.02
_PLACING_SECONDS = 1.0


def stand_by_and_play(link: Link, options: argparse.Namespace) -> None:
    try:
        show = _Show(link, options)
        orders = show.stand_by()
        window = show.open(orders["place"])
    except (SceneError, UserError) as error:
        tell("refused", error)
        return
    show.play(window, orders["first"], Failures(orders["strikes"]))
    tell("dismissed")
    window.close()


class _Show:
    def __init__(self, link: Link, options: argparse.Namespace) -> None:
        self._link, self._size, self._asked = link, options.size, options.lang
        self._source = Source(options.exhibit, lambda message: tell("warning", message))
        self._warmup: Warmup | None = None
        self._display: int | None = None
        """Once the window is open. An edit does not move it."""
        self._place: Place | None = None
        self._shown_at = 0.0
        self._adopt(may_refuse=not link.has_played)

    def stand_by(self) -> dict[str, Any]:
        """Gives the order to play."""
        is_loaded = False
        while "play" not in (orders := self._link.orders()):
            self._link.beat()
            if "load" in orders and not self._warmup:
                tell("loading")
                self._warmup = Warmup(Compilers())
            if self._warmup and not is_loaded and (is_loaded := self._warmup.work_on(SETS)):
                tell("standing", _memory())
            if self._source.poll():
                self._adopt()
            time.sleep(_TURN_SECONDS)
        tell("opening")
        if self._source.refresh():
            self._adopt()
        return dict(orders["play"])

    def open(self, place: Place | None) -> Window:
        exhibit, words = self._exhibit, self._exhibit.words(self._languages[0])
        display = self._display = self._look.display
        window = Window(words("window.name"), self._size, not self._size, display, is_locked=True)
        if place:
            window.move_to(place)
        self._shown_at = time.perf_counter()
        self._look.draw(window.surface)  # as the cover, from which the first scene fades in
        window.present()
        if display >= pygame.display.get_num_displays():
            tell("warning", f"there is no display {display + 1}; using the first")
        start_gamepads()
        with contextlib.closing(self._warmup or Warmup(Compilers())) as warmup:
            wait_for_everything(
                warmup, window, exhibit.theme, words, lambda: self._keep_up(window), exhibit.brand
            )
        gc.freeze()
        window.pace.begin_afresh()  # loading has made frames late
        return window

    def play(self, window: Window, first: int, failures: Failures) -> None:
        guard = Guard(self._exhibit, self._languages, tell, first, failures)
        stats, last, is_ready = Stats(), time.perf_counter(), False
        since_report, report_after = 0.0, _FIRST_REPORT_SECONDS
        while not (guard.kiosk and guard.kiosk.is_dismissed):
            began = time.perf_counter()
            elapsed, last = began - last, began
            since_report += elapsed
            self._keep_up(window)
            if self._source.poll():
                tell("edited")
                tell("note", "the exhibit was edited; that will show when nobody is playing")
                guard.renew(self._renewed)
            events = self._events()
            window.stay_up(events)
            guard.frame(events, window.density, elapsed, window.surface, keeps_picture(events))
            if kiosk := guard.kiosk:
                self._source.confirm(self._exhibit)
                player = kiosk.player
                window.show(player.title, window.is_fullscreen, player.screens.main.is_pointing)
                window.show_cursor(kiosk.shows_cursor)
                player.session.follow_display(window.pace.interval, window.pace.slack)
            guard.use_spare_time(time.perf_counter() - began)
            stats.add(time.perf_counter() - began)
            if since_report >= report_after:
                tell("note", _report(stats, since_report))
                stats, since_report, report_after = Stats(), 0.0, _REPORT_SECONDS
            window.present()
            if not is_ready:
                is_ready = True
                tell("ready", "{}x{}".format(*window.surface.size))
        guard.close()

    def _events(self) -> list[pygame.Event]:
        """As a window manager places a new window, a resting mouse seems to move over it."""
        events = pygame.event.get()
        if time.perf_counter() > self._shown_at + _PLACING_SECONDS:
            return events
        return [each for each in events if each.type != pygame.MOUSEMOTION or any(each.buttons)]

    def _keep_up(self, window: Window) -> None:
        """With the supervisor, and through it with the cover."""
        self._link.beat()
        if "raise" in self._link.orders():
            window.come_to_front()
            self._shown_at = time.perf_counter()
        if self._size and self._place != window.place:
            self._place = window.place
            tell("place", json.dumps(self._place))

    def _renewed(self) -> tuple[Exhibit, list[str]]:
        self._adopt()
        return self._exhibit, self._languages

    def _adopt(self, may_refuse: bool = False) -> None:
        exhibit = self._exhibit = self._source.exhibit
        try:
            self._languages, messages = exhibit.adopt(self._asked)
        except UserError as error:  # an edit can take away the language of --lang
            if may_refuse:
                raise
            self._languages, messages = exhibit.adopt()
            messages.append(str(error))
        for message in messages:
            tell("warning", message)
        display = int(exhibit.number("display")) - 1 if self._display is None else self._display
        self._look = _look_of(exhibit, self._languages[0], display)
        tell("look", self._look)


def _look_of(exhibit: Exhibit, language: str, display: int) -> Look:
    theme, brand, picture = exhibit.theme, exhibit.brand, pygame.Surface(PICTURE_SIZE)
    picture.fill(theme.ground)
    room = picture.get_rect().scale_by(0.98, 0.7)
    if brand:
        name = exhibit.words(language).pick(brand.name)
        draw_brand(picture, theme, name, brand.logo, room, "center")
    else:
        icon = draw_icon()
        picture.blit(icon, icon.get_rect(center=room.center))
    staff = sorted(exhibit.staff_keys), exhibit.number("staff_seconds")
    return Look(display, packed(picture), *staff)


def _report(stats: Stats, seconds: float) -> str:
    median, p99 = stats.milliseconds_at(0.5), stats.milliseconds_at(0.99)
    rate = f"frame rate {stats.frames / seconds:.1f} fps"
    return f"{rate}, work {median:.1f} ms, p99 {p99:.1f} ms, {_memory()}"


def _memory() -> str:
    return f"memory {psutil.Process().memory_info().rss / 1e6:.0f} MB"
