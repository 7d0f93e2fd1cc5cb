import os
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest

from tests.desktops import OWN_TERMINAL, press_ctrl_c, started
from tests.helpers import ROOT

NO_BUILD = "ERROR: No matching distribution found for numba<0.63"
OFFLINE = (
    "WARNING: Retrying (Retry(total=0, connect=None, read=None, redirect=None, status=None)) "
    "after connection broken by 'NewConnectionError(...)'"
)


@pytest.fixture
def clone(tmp_path):
    """start.py, and an environment whose pip is the script that the test writes to pip.py."""
    root = tmp_path / "Álvaro's デスクトップ"
    venv.create(root / ".venv", symlinks=os.name == "posix")
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(ROOT / name, root)
    (root / "pip.py").touch()
    return root


def run_start(clone):
    command = [sys.executable, str(clone / "start.py")]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=200)


@pytest.mark.parametrize(
    ("printed", "advice"),
    [
        (f"{OFFLINE}\n{NO_BUILD}", "Check the network"),
        (NO_BUILD, f"no build for Python {sys.version_info.major}.{sys.version_info.minor}"),
        ("OSError: [Errno 28] No space left on device", "The disk is full"),
        ("OSError: [WinError 5] Access is denied", "could not be written"),
        ("something new", "The reason is above"),
    ],
)
def test_a_failed_install_is_blamed_on_its_cause(clone, printed, advice):
    (clone / "pip.py").write_text(f"raise SystemExit({printed!r})")
    result = run_start(clone)
    assert result.returncode == 1
    assert printed in result.stderr
    assert advice in result.stderr.splitlines()[-1]
    assert not list(clone.glob(".venv/installed-*"))


SLOW_TO_FINISH = """
import signal, sys, time
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    print("playing", flush=True)
    for _ in range(6000):
        time.sleep(0.01)
except KeyboardInterrupt:
    time.sleep(1)
    print("finished")
    sys.exit(7)
"""


def test_an_interrupt_lets_the_program_finish_its_files(clone):
    (clone / "main.py").write_text(SLOW_TO_FINISH)
    command = [sys.executable, str(clone / "start.py")]
    with started(command, stdout=subprocess.PIPE, text=True, **OWN_TERMINAL) as process:
        assert process.stdout.readline() == "playing\n"
        press_ctrl_c(process)
        assert (process.wait(200), process.stdout.read()) == (7, "finished\n")


def test_every_dependency_has_its_licence_noted():
    from packaging.requirements import Requirement

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    notes = Path(ROOT, "docs/licences.md").read_text("utf-8")
    names = {Requirement(line).name for line in project["dependencies"]}
    assert {name for name in names if f"`{name}`" not in notes} == set()
