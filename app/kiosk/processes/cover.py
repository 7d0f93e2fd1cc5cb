"""The cover's process: a still picture behind the window, so that the desktop never shows.

While a window plays, the cover asks for neither the keyboard nor the front. While none does, it
takes both, and the staff's keys work here.
"""

import time
from typing import Any

import pygame

from app.input.steering.pads import Pads, start_gamepads
from app.kiosk.input.buttons import Buttons
from app.kiosk.processes.look import Look
from app.kiosk.supervision.messages import Link, tell
from app.shell.window import Window, start_video
from app.system.errors import UserError

_TITLE = "Exhibit cover"
_TURN_SECONDS = 0.03
_REDRAW = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.WINDOWSHOWN)


def cover(link: Link, size: tuple[int, int] | None) -> None:
    orders: dict[str, Any] = {}
    shown: _Cover | None = None
    is_needed, state = True, ""
    while not (shown and shown.is_dismissed):
        link.beat()
        orders |= (news := link.orders())
        if is_needed and "look" in news:
            look = Look.read(news["look"])
            if shown and shown.look.display == look.display:
                shown.change(look)
            else:
                if shown:
                    shown.close()
                try:
                    is_needed = _has_desktop(is_full_screen=not size)
                    shown = _Cover(look, size) if is_needed else None
                except UserError as error:
                    tell("refused", error)
                    return
        if shown:
            shown.update(orders.get("front", False), orders.get("place"))
        if state != (now := shown.state if shown else "" if is_needed else "not needed"):
            tell("covering", state := now)
        time.sleep(_TURN_SECONDS)
    tell("dismissed")


def _has_desktop(is_full_screen: bool) -> bool:
    """A bare console has room for one window only, and Wayland lets no window choose its place."""
    start_video(is_locked=True, is_cover=True)
    driver = pygame.display.get_driver()
    if driver in ("x11", "windows", "cocoa") or (driver == "wayland" and is_full_screen):
        return True
    pygame.display.quit()
    return False


class _Cover:
    def __init__(self, look: Look, size: tuple[int, int] | None) -> None:
        self._window = Window(_TITLE, size, not size, look.display, is_locked=True, is_cover=True)
        self._is_in_front, self._place = False, self._window.place
        self._pads: Pads | None = None
        self._buttons, self._released_at = Buttons(), time.monotonic()
        self.is_dismissed = False
        self.change(look)
        self.update(False, None)
        tell("opened")

    @property
    def state(self) -> str:
        return "in front" if self._is_in_front else "behind"

    def change(self, look: Look) -> None:
        self.look, self._is_stale = look, True

    def update(self, is_in_front: bool, place: list[int] | None) -> None:
        window, events = self._window, pygame.event.get()
        if is_in_front != self._is_in_front:
            self._is_in_front, self._buttons = is_in_front, Buttons()
            self._released_at = time.monotonic()
            window.hold_keyboard(is_in_front)
        if place and self._place != (asked := (place[0], place[1], place[2], place[3])):
            self._place = asked
            window.move_to(asked)
        window.stay_up(events, wants_front=is_in_front)
        if self._is_stale or any(event.type in _REDRAW for event in events):
            self._is_stale = False
            self.look.draw(window.surface)
            window.present()
        if is_in_front:
            self._watch_for_staff(events)

    def close(self) -> None:
        self._window.close()

    def _watch_for_staff(self, events: list[pygame.Event]) -> None:
        if not self._pads:
            start_gamepads()
            self._pads = Pads()
        for event in events:
            self._pads.changes(event)  # which opens a pad that is plugged in
            self._buttons.newly_pressed(event)
        if not self._buttons.held.issuperset(self.look.staff_keys):
            self._released_at = time.monotonic()
        self.is_dismissed = time.monotonic() - self._released_at >= self.look.staff_seconds
