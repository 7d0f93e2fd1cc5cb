"""The Python API's cost for 10 s of a double pendulum, beside SciPy's for the same rows.

python -m benchmarks.api
"""

import math
import timeit

import numpy as np
from scipy.integrate import solve_ivp

import pendularium
from benchmarks.peers import double_slope

SECONDS = 10


def scipy_states(times):
    def slope(_, state):
        return double_slope(state.tolist(), math.sin, math.cos)

    start = np.radians([120, 120, 0, 0])
    return solve_ivp(slope, (0, SECONDS), start, "DOP853", times, rtol=1e-12, atol=1e-12).y


if __name__ == "__main__":
    scene = pendularium.load("double")
    motion = pendularium.simulate(scene, SECONDS)
    runs = {
        "`simulate`, given a `Scene`": lambda: pendularium.simulate(scene, SECONDS),
        "The same, with `set`": lambda: pendularium.simulate(scene, SECONDS, set={"mass": 2}),
        "`simulate`, given the name": lambda: pendularium.simulate("double", SECONDS),
        "`simulate`, then `angles()`": lambda: pendularium.simulate(scene, SECONDS).angles(),
        "SciPy's `solve_ivp`": lambda: scipy_states(motion["t"]),
    }
    print("| Call | ms |\n| --- | --- |")
    for name, run in runs.items():
        print(f"| {name} | {1e3 * min(timeit.repeat(run, number=1, repeat=20)):.1f} |")
    gap = abs(np.degrees(scipy_states(motion["t"])[:2].T) - motion.angles()).max()
    print(f"\nThe unwrapped angles differ from SciPy's by at most {gap:.0e} degrees.")
