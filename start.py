"""Set up a private environment in .venv, then start Pendularium or run its tests.

python start.py [ARGUMENTS FOR PENDULARIUM]
python start.py test [ARGUMENTS FOR PYTEST]
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
ON_EVERY_CORE = ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]


def set_up(requirement: str) -> None:
    """Install `requirement`, unless that was done for this very pyproject.toml."""
    wanted = (ROOT / "pyproject.toml").read_bytes() + f"{ROOT}{requirement}".encode()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if stamp.exists() and PYTHON.exists():
        return
    print(f"Setting up {ENVIRONMENT}. This happens once.", file=sys.stderr)
    if not PYTHON.exists() and subprocess.call(
        [sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)]
    ):
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv.")
    install = [
        str(PYTHON),
        "-m",
        "pip",
        "install",
        "--disable-pip-version-check",
        "-e",
        requirement,
    ]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The libraries could not be installed. Check the network, and run this again.")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Pendularium needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        set_up(".[test]")
        return subprocess.call(
            [str(PYTHON), "-m", "pytest", *ON_EVERY_CORE, *arguments[1:]], cwd=ROOT
        )
    set_up(".")
    command = [str(PYTHON), str(ROOT / "main.py"), *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)  # so that signals reach the program itself
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
