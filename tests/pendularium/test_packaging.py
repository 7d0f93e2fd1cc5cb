"""The real wheel is tried by .ci/wheel."""

import os
import subprocess
import sys

import pytest

from pendularium._packaging.prefixing import FOLDERS, editable_package, prefixed
from tests.helpers import ROOT


def test_only_imports_of_our_folders_are_prefixed():
    source = '''"""Say
from sim import x
"""
import assets as a, sim
import simple
from simple import sim
from .app import b
def f():
    é = 1; from sim.core import (
        keys); from app import c
'''
    expected = (
        source.replace("import assets", "from pendularium._internal import assets")
        .replace("from sim.core", "from pendularium._internal.sim.core")
        .replace("from app", "from pendularium._internal.app")
    )
    assert prefixed(source.encode(), "a.py").decode() == expected
    with pytest.raises(ValueError, match=r"a.py: line 2"):
        prefixed(b"\nimport sim.core", "a.py")


def test_importing_the_package_loads_no_library():
    script = "import sys, pendularium; assert not {'numpy', 'numba'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_an_editable_install_follows_the_checkout_and_keeps_to_its_own_name(tmp_path):
    checkout, site, user = tmp_path / "Álvaro デスクトップ", tmp_path / "site", tmp_path / "user"
    for folder in (checkout / "pendularium", checkout / "sim", site / "pendularium", user):
        folder.mkdir(parents=True)
    (site / "pendularium/__init__.py").write_bytes(editable_package(checkout))
    (checkout / "pendularium/__init__.py").write_text("from sim import NAME")
    (checkout / "sim/__init__.py").write_text("from sim.name import NAME")
    (user / "sim.py").write_text("NAME = 'theirs'")

    def names(folder):
        script = "import sim, pendularium; print(sim.NAME, pendularium.NAME)"
        environment = {**os.environ, "PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, "-S", "-c", script]
        return subprocess.check_output(command, cwd=folder, env=environment, text=True).split()

    for name in ("ours", "edited"):
        (checkout / "sim/name.py").write_text(f"NAME = {name!r}")
        for _ in range(2):  # the second time from bytecode
            assert names(user) == ["theirs", name]
            assert names(checkout) == [name, name]


def test_every_source_can_be_prefixed():
    for path in (path for folder in FOLDERS for path in ROOT.glob(f"{folder}/**/*.py")):
        compile(prefixed(path.read_bytes(), str(path)), path, "exec")
