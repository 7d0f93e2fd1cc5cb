import os
import shutil
import subprocess
import sys

import pytest

from tests.helpers import ROOT

SCRIPT = """
from app.system.kernel_cache import use_kernel_cache
use_kernel_cache()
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
