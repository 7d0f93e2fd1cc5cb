"""The one file that makes each system run a command when this user logs in."""

import ctypes
import os
import plistlib
import re
import shlex
import subprocess
import sys
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import platformdirs

from app.system.errors import UserError
from app.system.files import replacing
from app.system.write_errors import cannot_write
from app.version import PROGRAM

_UNWRITABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_STARTUP_FOLDER, _EVEN_IF_MISSING = 0x07, 0x4000
_SHELL_LINK = "00021401-0000-0000-c000-000000000046"
_LINK_INTERFACE = "000214f9-0000-0000-c000-000000000046"
_FILE_INTERFACE = "0000010b-0000-0000-c000-000000000046"
# Where each method is in its interface's table.
_QUERY_INTERFACE, _RELEASE, _SAVE, _SET_ARGUMENTS, _SET_PATH = 0, 2, 6, 11, 20


def entry_path() -> Path:
    if sys.platform == "win32":
        folder = ctypes.create_unicode_buffer(260)
        ctypes.oledll.shell32.SHGetFolderPathW(
            None, _STARTUP_FOLDER | _EVEN_IF_MISSING, None, 0, folder
        )
        return Path(folder.value, f"{PROGRAM.title()}.lnk")
    if sys.platform == "darwin":
        return Path.home() / f"Library/LaunchAgents/{PROGRAM}.plist"
    return platformdirs.user_config_path() / f"autostart/{PROGRAM}.desktop"


def as_typed(command: Sequence[str]) -> str:
    return subprocess.list2cmdline(command) if sys.platform == "win32" else shlex.join(command)


def write_entry(path: Path, command: Sequence[str]) -> None:
    """The file's ending chooses its format. Raises UserError."""
    for word in command:
        # Windows would put a variable's value in place of a name between percent signs.
        if _UNWRITABLE.search(word) or (path.suffix == ".lnk" and re.search("%[^%\\\\]+%", word)):
            raise UserError(
                f"{word!r}: the system cannot keep this name for the next login; "
                "rename it with ordinary letters"
            )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from None
    with replacing(path) as draft:
        if path.suffix == ".lnk":
            _write_shortcut(draft, command)
        else:
            draft.write_bytes(
                (_launch_agent if path.suffix == ".plist" else _desktop_entry)(command)
            )


def _desktop_entry(command: Sequence[str]) -> bytes:
    """The Desktop Entry format escapes twice: once within quotes, and once in the whole value."""
    if re.search("[%=]", command[0]):  # launchers take neither in the program's own path
        command = ["nice", "-n", "0", *command]
    quoted = ('"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' for word in command)
    line = " ".join(quoted).replace("\\", "\\\\").replace("%", "%%")
    return (
        f"[Desktop Entry]\nType=Application\nName={PROGRAM.title()}\nExec={line}\nTerminal=false\n"
    ).encode()


def _launch_agent(command: Sequence[str]) -> bytes:
    return plistlib.dumps(
        {
            "Label": PROGRAM,
            "ProgramArguments": list(command),
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},  # so the staff keys still end it
            "ProcessType": "Interactive",  # or the system would slow it down
        }
    )


def _write_shortcut(path: Path, command: Sequence[str]) -> None:
    """Not the registry's Run key, which allows a command only 260 characters."""
    if sys.platform != "win32":
        raise NotImplementedError("only Windows makes shortcuts")

    def call(instance: ctypes.c_void_p, method: int, *arguments: Any) -> None:
        """A failure raises OSError."""
        signature = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * len(arguments))
        signature(method, "method")(instance, *arguments)

    def guid(text: str) -> bytes:
        return uuid.UUID(text).bytes_le

    ole, link, file = ctypes.oledll.ole32, ctypes.c_void_p(), ctypes.c_void_p()
    ctypes.windll.ole32.CoInitialize(None)  # which fails harmlessly if it was done another way
    ole.CoCreateInstance(guid(_SHELL_LINK), None, 1, guid(_LINK_INTERFACE), ctypes.byref(link))
    try:
        call(link, _SET_PATH, command[0])
        call(link, _SET_ARGUMENTS, subprocess.list2cmdline(command[1:]))
        call(link, _QUERY_INTERFACE, guid(_FILE_INTERFACE), ctypes.byref(file))
        call(file, _SAVE, os.fspath(path), None)
    finally:
        for instance in filter(None, (file, link)):
            call(instance, _RELEASE)
