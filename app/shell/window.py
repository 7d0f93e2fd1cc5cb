"""The window, and the pace at which it is redrawn."""

import contextlib
import os
import sys
import time
from typing import TypeAlias

import pygame

from app.shell import desktop
from app.shell.pace import Pace
from app.system.display import USUAL_RATE
from app.system.errors import UserError
from app.system.threads import frame_begins, frame_ends
from render.ui.splash import draw_icon

_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")
_NO_DISPLAY = (
    "there is no display to open a window on. For the motion as numbers, run:\n"
    "  pendularium simulate double --seconds 10"
)
_LOCKED = {
    "SDL_NO_SIGNAL_HANDLERS": "1",
    "SDL_VIDEO_ALLOW_SCREENSAVER": "0",
    "SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS": "0",
    "SDL_ALLOW_ALT_TAB_WHILE_GRABBED": "0",
    "SDL_WINDOWS_NO_CLOSE_ON_ALT_F4": "1",
    "SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": "1",
    "SDL_HINT_FORCE_RAISEWINDOW": "1",  # Windows otherwise only flashes the taskbar's button
    "SDL_VIDEO_MAC_FULLSCREEN_SPACES": "0",  # a swipe would leave a Space
}
_SMALLEST = (120, 120)
_SYNCED_DRIVERS = ("cocoa", "wayland", "kmsdrm")
"""With these SDL shows a surface as a texture, so a flip waits for the display."""
_LOOK_SECONDS = 0.5
"""Between looks at which display the window is on."""

Place: TypeAlias = tuple[int, int, int, int]
"""A window's left, top, width and height on the desktop, without its frame."""


class Window:
    def __init__(
        self,
        title: str,
        size: tuple[int, int] | None,
        fullscreen: bool,
        display: int = 0,
        is_locked: bool = False,
        is_cover: bool = False,
        rate: float | None = None,
    ) -> None:
        """A `display` that is not there means the first. `rate` stands in for its refresh rate.

        A cover lies behind another window. It has no frame, and leaves the keyboard alone.
        """
        start_video(is_locked, is_cover)
        display *= display < pygame.display.get_num_displays()
        if is_locked and fullscreen:  # right even with no window manager
            size = pygame.display.get_desktop_sizes()[display]
        try:
            self._window = pygame.Window(
                title,
                size or _default_size(),
                (pygame.WINDOWPOS_CENTERED | display,) * 2,
                resizable=True,
                allow_high_dpi=True,
                always_on_top=is_locked and fullscreen,
                borderless=is_cover,
            )
        except pygame.error as error:
            raise UserError(
                f"the window could not be opened: {error}; try a smaller --size"
            ) from None
        self._window.minimum_size = _SMALLEST
        self._window.set_icon(draw_icon())
        self.is_fullscreen = self._was_maximised = False
        self._pointing = False
        self._raised_at = time.perf_counter()
        self.show(title, fullscreen, pointing=False)
        if is_locked:
            pygame.display.set_allow_screensaver(False)
            self.show_cursor(False)
            self.hold_keyboard(not is_cover)
            if fullscreen and pygame.display.get_driver() == "cocoa":
                desktop.lock_mac()
        self._rate, self._looked_at = rate, -_LOOK_SECONDS
        self.pace = Pace()

    @property
    def surface(self) -> pygame.Surface:
        return self._window.get_surface()

    @property
    def density(self) -> float:
        """Pixels for each unit in which the system reports the pointer."""
        return self.surface.get_width() / max(self._window.size[0], 1)

    @property
    def place(self) -> Place:
        return (*self._window.position, *self._window.size)

    def move_to(self, place: Place) -> None:
        if not self.is_fullscreen and place != self.place:
            self._window.size, self._window.position = place[2:], place[:2]

    def hold_keyboard(self, is_held: bool) -> None:
        """In full screen, this keeps keys such as Alt+Tab from the desktop."""
        self._window.grab_keyboard = is_held and self.is_fullscreen

    def come_to_front(self) -> None:
        """By appearing afresh, since Wayland and some window managers refuse to raise a window."""
        place = self.place
        self._window.hide()
        self._window.show()
        self.move_to(place)

    def show(self, title: str, fullscreen: bool, pointing: bool) -> None:
        if title != self._window.title:
            self._window.title = title
        if fullscreen != self.is_fullscreen:
            self.is_fullscreen = fullscreen
            if fullscreen:
                driver = pygame.display.get_driver()  # Wayland and macOS remember it themselves
                self._was_maximised = driver in ("x11", "windows") and desktop.is_maximised(
                    self._window
                )
                if self._was_maximised and driver == "windows":
                    self._window.restore()  # or the size to restore to is lost as well
                self._window.set_fullscreen(desktop=True)
            else:
                self._window.set_windowed()
                if self._was_maximised:
                    pygame.event.pump()  # or late news of the smaller size would undo it
                    self._window.maximize()
        if pointing != self._pointing and pygame.display.get_driver() not in _UNSEEN_DRIVERS:
            self._pointing = pointing
            pygame.mouse.set_cursor(
                pygame.SYSTEM_CURSOR_HAND if pointing else pygame.SYSTEM_CURSOR_ARROW
            )

    def show_cursor(self, shown: bool) -> None:
        if shown != pygame.mouse.get_visible():
            pygame.mouse.set_visible(shown)

    def stay_up(self, events: list[pygame.Event], wants_front: bool = True) -> None:
        """Undo whatever the desktop has done to hide or cover the window."""
        kinds = {event.type for event in events}
        if pygame.WINDOWHIDDEN in kinds:
            self._window.show()
        if pygame.WINDOWMINIMIZED in kinds:
            self._window.restore()
        now = time.perf_counter()
        is_behind = self.is_fullscreen and not self._window.focused
        if wants_front and is_behind and now > self._raised_at + 1:
            self._raised_at = now
            if pygame.display.get_driver() == "cocoa":
                desktop.unhide_mac()
            self._window.focus()
            if pygame.display.get_driver() == "x11":  # there may be no window manager to do it
                with contextlib.suppress(pygame.error):
                    self._window.focus(input_only=True)

    def present(self) -> None:
        """Show the frame, and wait until the next is due. Late frames are not made up for."""
        frame_ends()
        if (now := time.perf_counter()) >= self._looked_at + _LOOK_SECONDS:
            self._looked_at, refresh = now, desktop.refresh_rate(self._window)
            is_synced = bool(refresh) and not self._rate and _waits_for_display()
            self.pace.follow(self._rate or refresh or USUAL_RATE, is_synced, self._window.size)
        self.pace.present(self._window.flip)
        frame_begins()

    def hide(self) -> None:
        self._window.hide()

    def close(self) -> None:
        frame_ends()
        self._window.destroy()
        pygame.display.quit()


def keeps_picture(events: list[pygame.Event]) -> bool:
    """Whether the window's surface is still as it was drawn. A change of size clears it."""
    return all(event.type != pygame.WINDOWSIZECHANGED for event in events)


def start_video(is_locked: bool = False, is_cover: bool = False) -> None:
    """Only video is started: `pygame.init` would open the sound device too."""
    if is_locked:
        os.environ |= _LOCKED
    asked_for = os.environ.get("SDL_VIDEODRIVER", "")
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_MOUSE_AUTO_CAPTURE", "1")
    os.environ["SDL_TOUCH_MOUSE_EVENTS"] = os.environ["SDL_MOUSE_TOUCH_EVENTS"] = "0"
    os.environ["SDL_TRACKPAD_IS_TOUCH_ONLY"] = "1"  # or a Mac drops the touches of a pinch
    os.environ.setdefault("SDL_RENDER_VSYNC", "1")
    os.environ["SDL_VIDEO_X11_WMCLASS"] = "exhibit-cover" if is_cover else "pendularium"
    if sys.platform == "linux" and not asked_for and "XDG_RUNTIME_DIR" not in os.environ:
        os.environ["SDL_VIDEODRIVER"] = "x11,kmsdrm"  # Wayland would fail, and noisily
    desktop.decline_input_methods()
    try:
        pygame.display.init()
    except pygame.error:
        raise UserError(_NO_DISPLAY) from None
    driver = pygame.display.get_driver()
    if driver in _UNSEEN_DRIVERS and driver not in asked_for:
        raise UserError(_NO_DISPLAY)
    if driver in ("x11", *_UNSEEN_DRIVERS):
        # Shared memory takes 2 ms a frame, where OpenGL without a graphics card takes 18.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.key.set_repeat(350, 45)


def _waits_for_display() -> bool:
    has_texture = pygame.display.get_driver().lower() in _SYNCED_DRIVERS
    has_texture |= os.environ.get("SDL_FRAMEBUFFER_ACCELERATION", "0") != "0"
    return has_texture and os.environ.get("SDL_RENDER_VSYNC") != "0"


def _default_size() -> tuple[int, int]:
    width, height = pygame.display.get_desktop_sizes()[0]
    return min(width * 4 // 5, height * 4 // 3), height * 3 // 4
