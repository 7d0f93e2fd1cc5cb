"""How the program starts another copy of itself, from a checkout, an installed copy or a bundle."""

import sys
from collections.abc import Sequence
from pathlib import Path

AS_MODULE = "--as-module"
"""A bundle has no `python -m`. Its programs take this, followed by a module's name."""
PLAY, EXHIBIT, AT_LOGIN = "Play", "Exhibit", "Start at login"
"""A bundle's programs for a double click. On Windows they have no console."""

_APP = __name__.removesuffix(".system.launch")
"""Installed, the package has a longer name than in the checkout."""


def bundle_folder() -> Path | None:
    """The bundle that is running, if one is."""
    return Path(sys.executable).parent if getattr(sys, "frozen", False) else None


def own_command(arguments: Sequence[str]) -> list[str]:
    """Runs the command line with `arguments`."""
    return module_command(f"{_APP}.cli", arguments)


def module_command(module: str, arguments: Sequence[str]) -> list[str]:
    """Runs one of our modules as a program. The copy finds its modules where this one does."""
    if bundle_folder():
        return [sys.executable, AS_MODULE, module, *arguments]
    launch = (
        f"import sys; sys.path[:] = {list(map(str, sys.path))!a}; "
        f"import runpy; runpy.run_module({module!a}, run_name='__main__')"
    )
    return [sys.executable, "-c", launch, *arguments]


def lasting_kiosk_command(arguments: Sequence[str]) -> list[str]:
    """Runs `kiosk` with no console. It holds nothing that an update would change."""
    python = Path(sys.executable)  # not resolved: that would leave its environment
    if bundle_folder():
        return [str(python.with_stem(EXHIBIT)), "kiosk", *arguments]
    if sys.platform == "win32" and python.with_stem("pythonw").exists():
        python = python.with_stem("pythonw")
    package, is_installed, _ = _APP.partition(".")
    main = Path(__file__).resolve().parents[2] / "main.py"
    program = ["-P", "-m", package] if is_installed else [str(main)]
    return [str(python), *program, "kiosk", *arguments]
