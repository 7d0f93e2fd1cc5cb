"""The window among screens, densities, window managers and input methods."""

import contextlib
import ctypes
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

from app.shell import desktop as system
from app.shell.window import Window
from tests.desktops import (
    first_screen,
    started,
    until,
    wayland,
    window_manager,
    x_server,
    x_server_on,
)
from tests.helpers import COMMAND, ROOT, pixels_of

PRELUDE = """
import ctypes, sys, pygame
from app.shell.window import Window
from tests.desktops import until

def frame():
    events = pygame.event.get()
    size = window.surface.size
    window.present()
    return size, events
"""


def script(text, *arguments):
    return [sys.executable, "-c", PRELUDE + text, *map(str, arguments)]


@pytest.mark.parametrize("server", ["X11", "Wayland"])
def test_the_kiosk_fills_the_screen_that_it_is_given(server, scene_file, tmp_path):
    with contextlib.ExitStack() as stack:
        x = stack.enter_context(x_server("1200x900"))
        environment = stack.enter_context(wayland(x, "1000x700", "800x600"))
        if server == "X11":
            environment = stack.enter_context(x_server_on(environment))
            stack.enter_context(window_manager(environment))

        def log_of(number):
            log, exhibit = tmp_path / f"{number}.log", scene_file(f"display = {number}")
            log.touch()
            with started([*COMMAND, "kiosk", exhibit, "--log", log], environment):
                until(lambda: "ready" in log.read_text() or "fault" in log.read_text())
            return log.read_text()

        assert "window ready: 800x600" in log_of(2)
        missing = log_of(3)
        assert "window ready: 1000x700" in missing
        assert "there is no display 3" in missing


DENSE = """
from tests.helpers import Visitor
window = Window("", (300, 200), False)
until(lambda: frame()[0] == (600, 400))
assert (pygame.display.get_driver(), window.density) == ("wayland", 2)
window.show("", True, False)
until(lambda: frame()[0] == (1200, 900))
window.show_cursor(False)
visitor = Visitor("double", size=window.surface.size)
visitor.wait(2)
visitor.player.draw(window.surface)
pygame.image.save(window.surface, sys.argv[1])
print("drawn", flush=True)
until(lambda: any(event.type == pygame.QUIT for event in frame()[1]))
"""


def test_on_wayland_at_scale_2_every_pixel_of_a_frame_reaches_the_screen(tmp_path):
    with (
        x_server("1200x900", pictures=tmp_path) as x,
        wayland(x, "600x450", scale=2) as environment,
        started(
            script(DENSE, tmp_path / "frame.png"), environment, cwd=ROOT, stdout=subprocess.PIPE
        ) as program,
    ):
        assert program.stdout.readline() == b"drawn\n"
        drawn = pixels_of(pygame.image.load(tmp_path / "frame.png"))
        assert np.abs(drawn[::2] - drawn[1::2]).max() > 100  # detail that stretching would lack
        until(lambda: np.array_equal(first_screen(tmp_path), drawn))


MAXIMISED = """
window = Window("", (400, 300), False)
screen = pygame.display.get_desktop_sizes()[0]
def full_and_back(size):
    window.show("", True, False)
    until(lambda: frame()[0] == screen)
    window.show("", False, False)
    until(lambda: frame()[0] == size)
window._window.maximize()
until(lambda: frame()[0] != (400, 300))
large = frame()[0]
assert large != screen
full_and_back(large)
full_and_back(large)
window._window.restore()
until(lambda: frame()[0] == (400, 300))
full_and_back((400, 300))
"""


def test_leaving_full_screen_gives_back_the_window_as_it_was(desktop):
    is_x11 = sys.platform == "linux"
    with window_manager(desktop.environment) if is_x11 else contextlib.nullcontext():
        subprocess.run(
            script(MAXIMISED), env=desktop.environment, cwd=ROOT, check=True, timeout=250
        )


TYPING = """
window = Window("", (400, 300), False)
if sys.platform == "win32":
    assert not ctypes.windll.imm32.ImmGetDefaultIMEWnd(window._window.handle)
until(lambda: frame() and window._window.focused)
print("ready", flush=True)
typed = ""
while "a" not in typed and not pygame.event.peek(pygame.QUIT):
    typed += "".join(event.unicode for event in frame()[1] if event.type == pygame.KEYDOWN)
assert typed == "!a", typed
"""


def test_no_input_method_is_attached_and_yet_keys_say_what_they_type(desktop):
    environment = {**desktop.environment, "XMODIFIERS": "@im=uim"}  # the desktop names one
    with started(script(TYPING), environment, cwd=ROOT, stdout=subprocess.PIPE) as program:
        desktop.focus()
        assert program.stdout.readline().startswith(b"ready")
        desktop.tap("shift", "1")
        desktop.tap("a")
        assert program.wait(200) == 0


HIDDEN = """
window = Window("", None, True, is_locked=True)
def sees(kind):
    events = frame()[1]
    window.stay_up(events)
    return any(event.type == kind for event in events)
until(lambda: sees(pygame.WINDOWSHOWN))
window.hide()
until(lambda: sees(pygame.WINDOWHIDDEN))
until(lambda: sees(pygame.WINDOWSHOWN))
sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.window.__file__)
assert sdl.SDL_GetHintBoolean(b"SDL_HINT_FORCE_RAISEWINDOW", 0)
assert sdl.SDL_GetHintBoolean(b"SDL_TRACKPAD_IS_TOUCH_ONLY", 0)
"""


def test_a_hidden_kiosk_shows_itself_again(desktop):
    subprocess.run(script(HIDDEN), env=desktop.environment, cwd=ROOT, check=True, timeout=250)


def test_on_a_mac_the_kiosk_locks_the_application_and_unhides_it(monkeypatch):
    """Against a stand-in for Objective-C's runtime, which is called as C would call it."""
    names, sent, pointer = [None], [], ctypes.c_void_p

    def look_up(name):
        names.append(name.decode())
        return len(names) - 1

    def send(receiver, selector, argument):
        if names[selector] == "sharedApplication":
            return look_up(b"the " + names[receiver].encode())
        sent.append((names[receiver], names[selector], argument or 0))
        return 0

    by_name = ctypes.CFUNCTYPE(pointer, ctypes.c_char_p)(look_up)
    runtime = SimpleNamespace(
        objc_getClass=by_name,
        sel_registerName=by_name,
        objc_msgSend=ctypes.CFUNCTYPE(*[pointer] * 4)(send),
    )
    monkeypatch.setattr(system.ctypes, "CDLL", lambda _: runtime)
    monkeypatch.setattr("app.shell.window.start_video", lambda *_: None)
    monkeypatch.setattr("pygame.display.get_driver", lambda: "cocoa")
    monkeypatch.setattr("pygame.mouse.set_visible", lambda _: None)
    window = Window("", None, True, is_locked=True)
    window.hide()
    until(lambda: window.stay_up([]) or len(sent) > 1)
    window._window.destroy()
    assert sent == [
        ("the NSApplication", "setPresentationOptions:", 2 + 8 + 16 + 32 + 64 + 128 + 256),
        ("the NSApplication", "unhide:", 0),
    ]
