"""Simulated recordings, from SciPy and textbook equations that share nothing with `sim`.

`python -m tests.recordings` writes the bundled example.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.integrate import solve_ivp
from scipy.linalg import eigh

G = 9.81
EXAMPLE = Path(__file__).parents[1] / "assets/recordings/simulated-double-pendulum.csv"


class Swing(NamedTuple):
    place: np.ndarray
    rate: np.ndarray
    acceleration: np.ndarray


def solution(slope, start, times):
    span = (times[0], times[-1])
    return solve_ivp(slope, span, start, "DOP853", times, rtol=1e-9, atol=1e-10).y


def oscillator(times, pull, start, rate=0.0, viscous=0.0, air=0.0, dry=0.0):
    """Dry friction is only right for as long as it does not bring the motion to a stop."""

    def acceleration(x, v):
        return -pull(x) - viscous * v - air * np.abs(v) * v - dry * np.sign(v)

    x, v = solution(lambda _, y: (y[1], acceleration(*y)), [start, rate], times)
    return Swing(x, v, acceleration(x, v))


def pendulum(times, length, degrees, **more):
    return oscillator(times, lambda x: G / length * np.sin(x), math.radians(degrees), **more)


def spring(times, period, start, **more):
    return oscillator(times, lambda x: (math.tau / period) ** 2 * x, start, **more)


def small_period(length):
    return math.tau * math.sqrt(length / G)


class Bodies(NamedTuple):
    """A double pendulum. Centres are from each arm's joint, and inertias about the centres."""

    masses: tuple
    centres: tuple
    inertias: tuple
    arm: float
    viscous: tuple = (0.0, 0.0)
    """In N·m·s, at the pivot and at the elbow."""

    def inertia(self, bend):
        (m1, m2), (c1, c2), (i1, i2) = self[:3]
        shared = m2 * self.arm * c2 * math.cos(bend)
        return np.array([[i1 + m1 * c1**2 + m2 * self.arm**2, shared], [shared, i2 + m2 * c2**2]])

    @property
    def weights(self):
        (m1, m2), (c1, c2) = self[:2]
        return G * np.array([m1 * c1 + m2 * self.arm, m2 * c2])

    @property
    def periods(self):
        return math.tau / np.sqrt(eigh(np.diag(self.weights), self.inertia(0))[0])

    def slope(self, _, state):
        a, b, u, v = state
        whirl = self.masses[1] * self.arm * self.centres[1] * math.sin(a - b)
        elbow = self.viscous[1] * (v - u)
        torques = np.array([-whirl * v * v + elbow - self.viscous[0] * u, whirl * u * u - elbow])
        return [
            u,
            v,
            *np.linalg.solve(self.inertia(a - b), torques - self.weights * np.sin([a, b])),
        ]

    def angles(self, times, degrees):
        return solution(self.slope, [*np.radians(degrees), 0, 0], times)[:2]


def bars(upper, lower, viscous=(4e-4, 1e-4)):
    """Two uniform bars of these lengths, at 0.6 kg a metre."""
    masses = (0.6 * upper, 0.6 * lower)
    inertias = (masses[0] * upper**2 / 12, masses[1] * lower**2 / 12)
    return Bodies(masses, (upper / 2, lower / 2), inertias, upper, viscous)


def write(path, columns, title="", digits=6):
    """`columns` are values by heading."""
    header = "\n".join(filter(None, [title, ",".join(columns)]))
    table = np.column_stack(list(columns.values()))
    np.savetxt(path, table, f"%.{digits}f", ",", header=header, comments="", encoding="utf-8")
    return path


EXAMPLE_BARS = bars(0.5, 0.4, (1.2e-3, 3e-4))

if __name__ == "__main__":
    times = np.arange(2001) / 100
    noise = np.random.default_rng(0).normal(0, 0.1, (2, len(times)))
    upper, lower = np.degrees(EXAMPLE_BARS.angles(times, [125, 160])) + noise
    title = "# Simulated and not measured: bars of 0.5 m and 0.4 m with 0.1 degrees of noise"
    columns = {"time (s)": times, "upper angle (deg)": upper, "lower angle (deg)": lower}
    write(EXAMPLE, columns, title, digits=2)
