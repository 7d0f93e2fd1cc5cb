"""Uses an installed Pendularium beside modules that have the names of its own folders.

`.ci/wheel` runs it, in a folder that holds such modules.
"""

import logging
import os
import pickle
import signal
import sys
import threading
import warnings
from typing import assert_type

import numba
import numpy as np
from numpy.typing import NDArray

FOLDERS = ("app", "assets", "render", "scenes", "sim")


def surroundings() -> list[object]:
    return [
        list(sys.path),
        dict(os.environ),
        {name: module for name, module in sys.modules.items() if name.split(".")[0] in FOLDERS},
        {name: repr(value) for name, value in vars(numba.config).items() if name.isupper()},
        [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        list(logging.getLogger().handlers),
        np.geterr(),
        threading.active_count(),
    ]


warnings.simplefilter("error")
for name in ("app", "scenes", "sim"):
    __import__(name)
before = surroundings()

import pendularium  # noqa: E402

scene = pendularium.load("double", set={"length": [1, 0.5]})
assert repr(pickle.loads(pickle.dumps(scene))) == "<Scene 'double': chain with 2 masses>"
if "--without-compiling" not in sys.argv:
    motion = pendularium.simulate(scene, seconds=1)
    assert_type(motion["p1_energy"], NDArray[np.float64])
    assert_type(motion.angles(), NDArray[np.float64])
    assert np.ptp(motion["p1_energy"]) < 1e-9 < np.ptp(motion.angles()[:, 0])
assert surroundings() == before
assert "pygame" not in sys.modules
