import numpy as np
import pytest

from scenes import library
from sim.analysis.modes import normal_modes
from sim.models.coupled import Coupled
from tests.helpers import path_of
from tests.oracles import particles_slope, solve


def test_a_shaken_row_matches_constrained_particles():
    lengths, masses, roots, torsion = [1.0, 0.7, 1.2], [1, 2, 0.5], [-0.9, 0, 0.9], 0.8
    model = Coupled(
        length=lengths, mass=masses, spacing=0.9, stiffness=7, torsion=torsion, damping=0.2,
        angle=[50, -20, 30], drive={"amplitude": [0.05, 0.1], "frequency": 1.3},
    )  # fmt: skip

    def twisting(r, pivot):
        x, y = (r - pivot - np.outer(roots, [1, 0])).T
        torques = torsion * np.diff(np.diff(np.arctan2(x, -y)), prepend=0, append=0)
        return np.stack([-y, x], axis=1) * (torques / (x * x + y * y))[:, None]

    links = [(None, roots[i], i, lengths[i], None) for i in range(3)]
    links += [(i, 0, i + 1, np.hypot(0.9, lengths[i + 1] - lengths[i]), 7) for i in range(2)]
    angles = np.radians([50, -20, 30])
    start = np.stack([roots + lengths * np.sin(angles), -np.cos(angles) * lengths], axis=1)
    speeds = np.tile(2 * np.pi * 1.3 * np.array([0.05, 0.1]), 3)
    slope = particles_slope(masses, links, 9.81, 0.2, ((0.05, 0.1), 1.3), twisting)
    expected = solve(slope, [*start.flat, *speeds, 0], 10 / 1.3 / 5).y[:6, -1]
    end = model.motion(path_of(model, 10 / 1.3 / 5, 10)[1][-1])
    assert end[1:, :2].ravel() == pytest.approx(expected, abs=1e-8)


def test_modes_of_a_row_follow_its_dispersion_relation():
    model = Coupled(links=9, length=0.8, mass=0.5, stiffness=3, torsion=0.4)
    coupling = (3 + 0.4 / 0.8**2) / 0.5
    squares = 9.81 / 0.8 + 4 * coupling * np.sin(np.pi * np.arange(9) / 18) ** 2
    found = [mode.frequency for mode in normal_modes(model)]
    assert found == pytest.approx(np.sqrt(squares) / (2 * np.pi), rel=1e-7)


def test_beats_hands_over_the_whole_swing_in_half_a_beat():
    (model,) = library.find("beats").models
    half_beat = np.pi / (np.sqrt(9.81 + 2 * model.number("stiffness")) - np.sqrt(9.81))
    times, states = path_of(model, 9, 0.02)
    swings = np.degrees(np.hypot(model.angles(states), model.turning(states) / 3.35))
    assert times[swings[:, 0].argmin()] == pytest.approx(half_beat, rel=0.06)
    assert swings[:, 0].min() < 1.5
    assert swings[:, 1].max() > 19


def test_the_soliton_keeps_the_shape_and_speed_of_the_sine_gordon_kink():
    (model,) = library.find("soliton").models
    angles = model.described(path_of(model, 3, 3)[1][-1])["angle"]
    centre = 22 + 3 * 0.6 * 4.5 * np.sqrt(9.81 / 0.5)
    kink = np.degrees(4 * np.arctan(np.exp(1.25 * (np.arange(90) - centre) / 4.5))) - 360
    assert np.abs((angles - kink + 180) % 360 - 180).max() < 6
    assert angles[-1] - angles[0] == pytest.approx(360, abs=3)
