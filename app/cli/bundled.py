"""Where every program of a bundle begins. Its file's name says what it does."""

import contextlib
import io
import os
import runpy
import stat
import sys
from pathlib import Path

from app.cli.main import main
from app.system import dialog
from app.system.launch import AS_MODULE, AT_LOGIN, EXHIBIT, PLAY
from app.version import PROGRAM

EXHIBIT_BESIDE = "exhibit"
"""The folder that a double click shows. It is beside the bundle, so that an update leaves it."""


def start(program: Path, arguments: list[str]) -> int:
    _give_children_the_systems_libraries()
    if arguments[:1] == [AS_MODULE]:
        return _run_module(arguments[1], arguments[2:])
    _restore_permissions(program.parent)
    name = program.stem.casefold()
    if name == PLAY.casefold():
        return dialog.showing_failure(lambda: main(arguments))
    if name == EXHIBIT.casefold():
        if arguments[:1] != ["kiosk"]:
            arguments = ["kiosk", *(arguments or _exhibit_beside(program.parent))]
        return dialog.showing_failure(lambda: main(arguments))
    if name == AT_LOGIN.casefold():
        return dialog.showing_failure(
            lambda: _at_login(arguments or _exhibit_beside(program.parent))
        )
    return main(arguments)


def _run_module(module: str, arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a bundle's Python ignores PYTHONIOENCODING
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__")
    return 0


def _exhibit_beside(bundle: Path) -> list[str]:
    with contextlib.suppress(OSError):
        for path in sorted(bundle.parent.iterdir()):
            if path.name.casefold() == EXHIBIT_BESIDE and path.is_dir():
                return [str(path)]
    return []


def _at_login(arguments: list[str]) -> int:
    what = " ".join(arguments) or "the built-in tour"
    answer = dialog.ask(f"Start this exhibit whenever you log in?\n\n{what}", "Yes", "No", "Cancel")
    if answer not in ("Yes", "No"):
        return 0
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        status = main(["autostart", *(arguments if answer == "Yes" else ["--remove"])])
    if not status:
        dialog.ask(printed.getvalue(), "OK")
    return status


def _give_children_the_systems_libraries() -> None:
    """PyInstaller puts ours first in the search path, which would mislead any other program.

    This process has already read the path. Our own children are told to set it again themselves.
    """
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


def _restore_permissions(bundle: Path) -> None:
    """A FAT stick forgets which files are programs. The user need mark only one of them again."""
    if sys.platform == "win32":
        return
    launchers = (bundle / name for name in (PLAY, EXHIBIT, AT_LOGIN, PROGRAM))
    for path in (*launchers, *bundle.glob("*/imageio_ffmpeg/binaries/ffmpeg*")):
        with contextlib.suppress(OSError):
            if not (mode := path.stat().st_mode) & stat.S_IXUSR:
                path.chmod(mode | 0o111)
