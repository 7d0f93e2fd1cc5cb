"""The system's own message boxes, for programs that were started with no terminal."""

import contextlib
import io
import os
import sys
import textwrap
import traceback
import unicodedata
from collections.abc import Callable
from typing import TextIO

import platformdirs

from app.system.errors import UserError
from app.system.files import replacing
from app.version import PROGRAM

_MOST_KEPT = 20_000
_COLUMNS = 90 if sys.platform == "linux" else 400  # the others wrap long lines themselves
_LINES = 24
_BY_SIGNAL = 128
"""Statuses above this one say that the program was asked to stop."""


def ask(message: str, *buttons: str) -> str | None:
    """The button that was pressed. Closing the box presses the last. None if it cannot be shown."""
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    import pygame

    message = message.encode(errors="replace").decode()
    if sys.platform == "linux":  # X11's box can drop the rest of a line after any other letter
        letters = (
            c for c in unicodedata.normalize("NFKD", message) if not unicodedata.combining(c)
        )
        message = "".join(letters).encode("ascii", "replace").decode()
    lines = [
        part
        for line in message.splitlines()
        for part in textwrap.wrap(line, _COLUMNS, break_on_hyphens=False) or [" "]
    ]
    if len(lines) > _LINES:
        lines[_LINES // 2 : -_LINES // 2] = ["..."]
    try:
        pressed = pygame.display.message_box(
            PROGRAM.title(), "\n".join(lines), buttons=buttons, escape_button=len(buttons) - 1
        )
    except pygame.error:
        return None
    return buttons[pressed]


def showing_failure(run: Callable[[], int]) -> int:
    """Gives the status of `run`. If it fails, what it wrote to standard error is shown and kept."""
    with contextlib.redirect_stderr(_Remembered(sys.stderr)) as errors:
        try:
            status = run()
        except SystemExit as stop:  # as from a wrong argument
            status = stop.code if isinstance(stop.code, int) else int(bool(stop.code))
        except Exception:
            traceback.print_exc()
            status = 1
    if 0 < status < _BY_SIGNAL:
        message = errors.text.strip() or f"It ended with status {status}."
        ask(f"{message}\n\n{_keep(message)}", "OK")
    return status


def _keep(message: str) -> str:
    """A message box cannot be copied from, and some desktops show none. Says where the copy is."""
    path = platformdirs.user_log_path(PROGRAM, appauthor=False) / "last-error.txt"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(f"{message}\n", "utf-8", "replace")
    except (OSError, UserError):
        return ""
    return f"This message is also in {path}"


class _Remembered(io.StringIO):
    """Passes text on to a stream, if there is one, and keeps the latest."""

    def __init__(self, stream: TextIO | None) -> None:
        super().__init__()
        self._stream, self.text = stream, ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-_MOST_KEPT:]
        if self._stream:
            with contextlib.suppress(OSError, ValueError):
                self._stream.write(text)
                self._stream.flush()
        return len(text)
