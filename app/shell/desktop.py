"""What pygame cannot ask of the desktop for us."""

import ctypes
import functools
import os
import sys
from typing import Any

import pygame

_EVERY_THREAD = -1
_MAXIMISED = 0x80
# NSApplicationPresentationOptions: hide the Dock and the menu bar, and disable the Apple menu,
# Cmd+Tab, Force Quit, logging out and Cmd+H.
_MAC_KIOSK = sum(1 << bit for bit in (1, 3, 4, 5, 6, 7, 8))


def decline_input_methods() -> None:
    """Keep letter keys from a Japanese or Chinese input method. Call it before video starts.

    Stopping SDL's text input would do that too, but pygame needs it to say what a key types.
    """
    if sys.platform == "win32":
        ctypes.windll.imm32.ImmDisableIME(_EVERY_THREAD)
    elif sys.platform == "linux":  # SDL finds XIM and Fcitx by these
        os.environ |= {"XMODIFIERS": "@im=none", "SDL_IM_MODULE": ""}


def is_maximised(window: pygame.Window) -> bool:
    """pygame has no way to ask, and SDL does not send an event for every change."""
    return bool(_ask_sdl("SDL_GetWindowFlags", window) & _MAXIMISED)


def refresh_rate(window: pygame.Window) -> int:
    """Of the display that the window is on, in hertz, or 0 if that is not known."""
    rates = pygame.display.get_desktop_refresh_rates()
    try:
        display = _ask_sdl("SDL_GetWindowDisplayIndex", window) if len(rates) > 1 else 0
    except (OSError, AttributeError):  # a pygame that has SDL built in
        return max(rates)
    return rates[display] if 0 <= display < len(rates) else 0


def _ask_sdl(function: str, window: pygame.Window) -> int:
    sdl = _sdl()
    return int(getattr(sdl, function)(ctypes.c_void_p(sdl.SDL_GetWindowFromID(window.id))))


@functools.cache
def _sdl() -> ctypes.CDLL:
    sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.window.__file__)
    sdl.SDL_GetWindowFromID.restype = ctypes.c_void_p
    return sdl


def lock_mac() -> None:
    """SDL's keyboard grab does nothing there. The lock ends with the process."""
    _tell_mac_application(b"setPresentationOptions:", _MAC_KIOSK)


def unhide_mac() -> None:
    """SDL will not raise the window of a hidden application."""
    _tell_mac_application(b"unhide:", 0)


def _tell_mac_application(message: bytes, argument: int) -> None:
    runtime, pointer = ctypes.CDLL("/usr/lib/libobjc.A.dylib"), ctypes.c_void_p

    def call(name: str, *arguments: Any) -> Any:
        """Apple's processors need each call's exact signature."""
        signature = ctypes.CFUNCTYPE(pointer, *[pointer] * len(arguments))
        return ctypes.cast(getattr(runtime, name), signature)(*arguments)

    kind = call("objc_getClass", b"NSApplication")
    application = call("objc_msgSend", kind, call("sel_registerName", b"sharedApplication"))
    call("objc_msgSend", application, call("sel_registerName", message), argument)
