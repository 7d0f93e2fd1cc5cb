"""Sweeps, beside a loop over SciPy's DOP853 that is no more accurate.

python -m benchmarks.sweeps

Both are measured against the same reference. SciPy tries ever tighter tolerances, and is timed at
the last one that is still less accurate than the sweep, on every few of the values. The sweep's
time includes making its models. Both use one core, and the times are the processor's.
"""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.integrate import solve_ivp
from scipy.special import ellipk

from scenes import library
from scenes.overrides import Override
from scenes.sweeping import variants
from sim.analysis.sweep.run import swept

COUNT, SAMPLED = 512, 8
TOLERANCES = [10 ** (-n / 2) for n in range(16, 27)]
TIGHTEST = 2.3e-14
"""SciPy allows no less."""
OMEGA_SQUARED, DAMPING = (3 * math.pi) ** 2, 1.5 * math.pi
"""Of Taylor's driven pendulum, which is the scene period-doubling."""


def solved(slope, start, span, tolerance, **options):
    return solve_ivp(slope, span, start, "DOP853", rtol=tolerance, atol=tolerance, **options)


def scipy_period(angle, tolerance):
    def slope(_, y):
        return y[1], -9.81 * math.sin(y[0])

    def vertical(_, y):
        return y[0]

    vertical.direction = -1
    (times,) = solved(slope, [math.radians(angle), 0], (0, 30), tolerance, events=vertical).t_events
    return (times[-1] - times[0]) / (len(times) - 1)


def exact_period(angle):
    return 4 * ellipk(math.sin(math.radians(angle) / 2) ** 2) / math.sqrt(9.81)


def driven(gamma, frequency):
    force, rate = gamma * OMEGA_SQUARED, math.tau * frequency

    def slope(t, y):
        return y[1], force * math.cos(rate * t) - OMEGA_SQUARED * math.sin(y[0]) - DAMPING * y[1]

    return slope


def scipy_amplitude(frequency, tolerance):
    slope = driven(0.2, frequency)
    start = solved(slope, [-math.pi / 2, 0], (0, 20), tolerance).y[:, -1]
    found = solved(slope, start, (20, 25), tolerance, events=lambda _, y: y[1])
    return math.degrees(np.ptp([*found.y_events[0][:, 0], *found.y[0, [0, -1]]])) / 2


def scipy_section(gamma, tolerance):
    times = np.arange(100, 117)
    angles = solved(driven(gamma, 1), [-math.pi / 2, 0], (0, 116), tolerance, t_eval=times).y[0]
    return (np.degrees(angles) + 180) % 360 - 180


class Task(NamedTuple):
    scene: str
    overrides: list[str]
    key: str
    ends: tuple[float, float]
    measure: tuple[str, float, float]
    peer: Callable
    exact: Callable | None = None


TASKS = {
    "Period against amplitude": Task(
        "simple",
        ["length=1", "damping=0", "gravity=9.81"],
        "angle",
        (1, 179),
        ("period", 0, 30),
        scipy_period,
        exact_period,
    ),
    "Resonance curve": Task(
        "period-doubling",
        ["torque.amplitude=0.2"],
        "torque.frequency",
        (0.5, 3),
        ("amplitude", 20, 5),
        scipy_amplitude,
    ),
    "Bifurcation diagram": Task(
        "period-doubling",
        [],
        "torque.amplitude",
        (1.06, 1.082),
        ("section", 100, 16),
        scipy_section,
    ),
}


def timed(work, repeats):
    """The result, and the least time."""
    times = []
    for _ in range(repeats):
        start, result = time.process_time(), work()
        times.append(time.process_time() - start)
    return result, min(times)


def compare(name, task):
    scene = library.find(task.scene, [Override.parse(each) for each in task.overrides])
    values = np.linspace(*task.ends, COUNT).tolist()
    sample = np.linspace(0, COUNT - 1, SAMPLED).astype(int)

    def ours():
        batches = swept(variants(scene, task.key, values), *task.measure)
        return dict(pair for batch in batches for pair in batch)

    def theirs(tolerance):
        return np.ravel([task.peer(values[i], tolerance) for i in sample])

    reference = [task.exact(values[i]) for i in sample] if task.exact else theirs(TIGHTEST)

    def error_of(found):
        return np.abs(found - reference).max() / np.abs(reference).max()

    results, seconds = timed(ours, 4)
    error = error_of(np.ravel([results[i].T[0] for i in sample]))
    chosen = TOLERANCES[0]
    for tolerance in TOLERANCES[1:]:
        if error_of(theirs(tolerance)) < error:
            break
        chosen = tolerance
    found, peer_seconds = timed(lambda: theirs(chosen), 3)
    each, peer_each = 1e3 * seconds / COUNT, 1e3 * peer_seconds / SAMPLED
    print(
        f"| {name} | {each:.2f} | {error:.0e} | {peer_each:.0f} | {error_of(found):.0e} "
        f"| {chosen:.0e} | {peer_each / each:.0f} |"
    )


if __name__ == "__main__":
    print("| Sweep | ms a value | Error | SciPy's ms | Its error | Its tolerance | Ratio |")
    print("| --- " * 7 + "|")
    for name, task in TASKS.items():
        compare(name, task)
