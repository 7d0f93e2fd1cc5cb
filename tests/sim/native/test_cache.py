import os
import shutil
import subprocess
import sys

import pytest

from sim.native.cache_folder import source_digest
from tests.helpers import ROOT

SCRIPT = """
import numba.core.event, numpy as np
from sim.models.rod import Rod
with numba.core.event.install_recorder("numba:run_pass") as compiling:
    print(round(Rod(angle=30).motion(Rod(angle=30).start())[1, 0], 12), bool(compiling.buffer))
"""


def run(cache):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-c", SCRIPT]
    return subprocess.check_output(command, env=environment, cwd=ROOT, text=True).split()


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    assert run(cache) == ["0.5", "True"]
    return cache


def zero_the_middle(files):
    for file in files:
        data = bytearray(file.read_bytes())
        data[len(data) // 2 : len(data) // 2 + 4096] = bytes(4096)
        file.write_bytes(data)


def one_of_each(files):
    files[0].write_bytes(files[1].read_bytes())
    files[1].write_bytes(files[1].read_bytes()[:-1])
    files[2].unlink()
    files[2].mkdir()


def replace_the_folder(files):
    shutil.rmtree(files[0].parent)
    files[0].parent.write_text("not a folder")


@pytest.mark.parametrize("damage", [zero_the_middle, one_of_each, replace_the_folder])
def test_a_damaged_cache_compiles_again_and_is_then_whole(damage, sound, tmp_path):
    shutil.copytree(sound, tmp_path / "cache")
    damage(sorted(tmp_path.glob("cache/*/*")))
    assert run(tmp_path / "cache") == ["0.5", "True"]
    assert run(tmp_path / "cache") == ["0.5", "False"]


def test_with_nowhere_to_write_it_compiles_every_time(tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path / "file/below") == ["0.5", "True"]


def test_the_folder_changes_with_any_source(tmp_path):
    source = tmp_path / "sim/native/helper.py"
    source.parent.mkdir(parents=True)
    source.write_text("a = 1")
    before = source_digest(tmp_path)
    source.write_text("a = 2")
    assert source_digest(tmp_path) != before


USERS_SCRIPT = """
import os, numba
before = dict(os.environ), numba.config.CACHE_DIR
from sim.models.rod import Rod
Rod().motion(Rod().start())

@numba.njit(cache=True)
def own(x):
    return min(x, 2.0) + abs(x)

assert own(3.0) == 5.0
assert (dict(os.environ), numba.config.CACHE_DIR) == before
"""


def test_a_users_own_numba_code_is_cached_where_it_always_was(tmp_path):
    (tmp_path / "own.py").write_text(USERS_SCRIPT)
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path), "PYTHONPATH": str(ROOT)}
    environment.pop("NUMBA_CACHE_DIR", None)
    subprocess.run([sys.executable, "own.py"], env=environment, cwd=tmp_path, check=True)
    assert list(tmp_path.glob("__pycache__/own.own-*.nbi"))
    if sys.platform == "linux":  # elsewhere, no variable moves the user's cache folder
        assert list(tmp_path.glob("pendularium/kernels-*/*.nbc"))
