"""The bundled scenes in three dimensions, against closed forms."""

import math

import numpy as np
import pytest

from scenes import library
from sim.arrays import places, velocities
from sim.runtime.commands import Probe
from sim.runtime.simulation import Simulation
from tests.helpers import path_of


def bundled(name, **changes):
    return library.find(name).models[0].changed(**changes)


def oval_of(model, seconds):
    """Its half-axes, and the rate at which it turns, clockwise as seen from above."""
    times, states = path_of(model, seconds, 0.002)
    x, _, z = places(model.motion(states))[:, -1].T
    radii = np.hypot(x, z)
    ends = np.flatnonzero((radii[1:-1] > radii[:-2]) & (radii[1:-1] >= radii[2:])) + 1
    bearings = np.unwrap(np.arctan2(z, x)[ends], period=np.pi)
    return radii.max(), radii.min(), np.polyfit(times[ends], bearings, 1)[0]


def test_a_small_oval_turns_at_airys_rate():
    a, b, rate = oval_of(bundled("spherical", angle=4), 200)
    assert rate == pytest.approx(3 / 8 * math.sqrt(9.81) * a * b, rel=0.004)


def test_the_scenes_wide_oval_turns_as_the_exact_integrals_say():
    """With c = cos θ and h = φ̇·sin²θ, ċ² is a cubic in c, and φ̇ = h/(1 − c²)."""
    start, circling = math.cos(math.radians(48)), math.radians(55)
    h = circling * (1 - start**2)
    energy = h * circling / 2 - 9.81 * start
    cubic = np.polysub(np.polymul([2 * 9.81, 2 * energy], [-1, 0, 1]), [h * h])
    third, low, high = np.sort(np.roots(cubic))
    c = (high + low) / 2 + (high - low) / 2 * np.cos(np.pi * (np.arange(2000) + 0.5) / 2000)
    seconds = np.pi / len(c) / np.sqrt(2 * 9.81 * (c - third))  # from one apse to the next
    expected = (seconds @ (h / (1 - c * c)) - np.pi / 2) / seconds.sum()
    assert oval_of(bundled("spherical"), 60)[2] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("latitude", [90, 48.85, 0, -30])
def test_foucaults_plane_turns_at_the_earths_rate_times_the_sine_of_the_latitude(latitude):
    model = bundled("foucault", coordinates={"u": 0.005}, constants={"latitude": latitude})
    expected = math.tau / 60 * math.sin(math.radians(latitude))
    assert oval_of(model, 40)[2] == pytest.approx(expected, rel=1e-3, abs=1e-6)


def test_foucaults_wide_swing_lags_by_airys_precession():
    """Released at rest on the Earth, it has an oval with b/a = Ω·sin(latitude)/ω."""
    a, _, rate = oval_of(bundled("foucault"), 80)
    narrow = math.tau / 60 * math.sin(math.radians(48.85))
    assert rate == pytest.approx(narrow * (1 - 3 / 8 * (a / 1.5) ** 2), rel=0.005)


@pytest.mark.parametrize("rate", [0, 4, 12])
def test_foucaults_pendulum_keeps_its_energy_even_if_flung_over_the_top(rate):
    model = bundled("foucault", rates={"u": rate})
    motion = model.motion(states := path_of(model, 30, 0.1)[1])[:, -1]
    energy = 0.5 * (velocities(motion) ** 2).sum(axis=1) + 9.81 * motion[:, 1]
    assert np.ptp(energy) < 1e-9 * np.abs(energy).max()
    assert model.energy(states).total == pytest.approx(energy)


def test_the_double_pendulum_is_chaotic_and_keeps_its_spin_about_the_vertical():
    model = bundled("spherical-double")
    simulation = Simulation([model])
    simulation.send(Probe(0, 0, 1e-6))
    simulation.advance(300 * 60)
    (pendulum,) = simulation.pendulums
    assert pendulum.probes.is_chaotic(model)
    motion = pendulum.motion(0)[1:]
    # Σ m·(z·vx − x·vz) at the start, from the scene's own numbers.
    radii = np.array([1, 0.7]) * np.sin(np.radians([80, 110])) * np.exp(1j * np.radians([0, 100]))
    level, speeds = np.cumsum(radii), np.cumsum(1j * radii * np.radians([30, 160]))
    expected = -(level.conj() * speeds).imag @ [1, 0.6]
    assert np.cross(places(motion), velocities(motion))[:, 1] @ [1, 0.6] == pytest.approx(expected)
