"""Set up a private environment in .venv, then start Pendularium, test it or bundle it.

python start.py [ARGUMENTS FOR PENDULARIUM]
python start.py test [ARGUMENTS FOR PYTEST]
python start.py bundle
"""

from __future__ import annotations  # so that an old Python gets as far as being told so

import hashlib
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
ON_EVERY_CORE = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
ADVICE = {
    r"Errno 28|WinError 112|Disk quota": "The disk is full. Make room, and run this again.",
    r"Long Path|WinError 206": "A path is too long. Move this folder nearer the top of the drive.",
    r"Errno (13|30)\]|WinError (5|32)\]": (
        "A file could not be written. Close Pendularium if it is open, or move this folder to one "
        "of your own."
    ),
    r"Retrying \(Retry\(total=0|Connection\w*Error|ProxyError|SSLError|TimeoutError|HTTP error": (
        "They could not be downloaded. Check the network, and run this again."
    ),
    r"No matching distribution|ResolutionImpossible": (
        "One of them has no build for Python {version} on {system}. docs/platforms.md lists the "
        "Pythons that work. Delete the folder .venv, and run this with one of those."
    ),
}
"""For what pip may print, in order: with no network, it also finds no matching distribution."""


def set_up(requirement: str) -> None:
    """Install `requirement`, unless that was done for this very pyproject.toml."""
    wanted = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(f"{ROOT}{requirement}")
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if stamp.exists() and PYTHON.exists():
        return
    print(f"Setting up {ENVIRONMENT}. This happens once.", file=sys.stderr)
    if not PYTHON.exists():
        make_environment()
    install(requirement)
    stamp.touch()


def make_environment() -> None:
    try:
        ENVIRONMENT.mkdir(exist_ok=True)
    except OSError as error:
        sys.exit(f"{ENVIRONMENT}: {error.strerror}. Move this folder to one of your own.")
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)]):
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv.")


def install(requirement: str) -> None:
    # Only wheels: building Numba or SciPy takes compilers that few computers have.
    options = ["--disable-pip-version-check", "--only-binary=:all:", "-e", requirement]
    with subprocess.Popen(
        [str(PYTHON), "-m", "pip", "install", *options],
        cwd=ROOT,
        env={**os.environ, "PYTHONIOENCODING": "utf-8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as pip:
        printed = ""
        for line in pip.stdout or ():
            print(line, end="", file=sys.stderr)
            printed += line
    if pip.returncode:
        sys.exit(f"The libraries could not be installed. {advice_on(printed)}")


def advice_on(printed: str) -> str:
    for sign, advice in ADVICE.items():
        if re.search(sign, printed):
            return advice.format(version=platform.python_version(), system=sysconfig.get_platform())
    return "The reason is above. To start afresh, delete the folder .venv."


def hand_over(arguments: list[str]) -> None:
    """Run the environment's Python, and leave Ctrl+C to it: it may have files to finish."""
    command = [str(PYTHON), *arguments]
    if sys.platform != "win32":
        os.execv(PYTHON, command)
    else:
        for number in (signal.SIGINT, signal.SIGBREAK):  # the console sends them to both of us
            signal.signal(number, lambda *_: None)
        sys.exit(subprocess.call(command))


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Pendularium needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        set_up(".[test]")
        os.chdir(ROOT)
        hand_over(["-m", "pytest", *ON_EVERY_CORE, *arguments[1:]])
    elif arguments[:1] == ["bundle"]:
        set_up(".[bundle]")
        os.chdir(ROOT)
        hand_over(["-m", "pendularium._packaging.bundle", *arguments[1:]])
    else:
        set_up(".")
        hand_over([str(ROOT / "main.py"), *arguments])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
