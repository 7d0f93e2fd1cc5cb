import numpy as np
import pytest

from scenes import library
from sim.analysis.basins import catcher_of
from sim.analysis.chaos_map import ChaosMap, Patch, outcomes
from sim.analysis.modes import normal_modes
from sim.models.magnetic import Magnetic
from tests.helpers import path_of
from tests.oracles import solve

(SCENE,) = library.find("magnets").models


def slope(t, y):
    """The force is the gradient of the potential, by a complex step."""

    def potential(r):
        squares = ((r - SCENE.magnets) ** 2).sum(axis=1) + 0.05**2
        return 0.5 * 0.2 * 9.81 / 2.5 * (r**2).sum() - (0.008 / np.sqrt(squares)).sum()

    force = -np.array([potential(y[:2] + 1e-30j * way).imag for way in np.eye(2)]) / 1e-30
    return [*y[2:], *(force / 0.2 - SCENE.damping * y[2:])]


def test_the_bob_follows_the_gradient_of_its_potential():
    expected = solve(slope, [*2.5 * np.radians([10.5, 7]), 0, 0], 4).y[:, -1]
    assert SCENE.motion(path_of(SCENE, 4, 4)[1][-1])[1] == pytest.approx(expected, abs=1e-8)


def test_the_frequency_over_one_magnet():
    model = Magnetic(length=2, mass=0.5, magnets=[[0, 0]], strength=0.02, gap=0.1)
    expected = np.sqrt(9.81 / 2 + 0.02 / (0.5 * 0.1**3)) / (2 * np.pi)
    assert [mode.frequency for mode in normal_modes(model)] == pytest.approx([expected] * 2)


def test_the_map_names_the_magnet_on_which_the_bob_ends():
    starts = np.random.default_rng(1).uniform(-0.2, 0.2, (8, 2))
    found = np.floor(outcomes(SCENE, starts, 40, 1e-7, np.array([10**6])))
    ends = [solve(slope, [*2.5 * start, 0, 0], 16).y[:, -1] for start in starts]
    nearest = [np.linalg.norm(SCENE.magnets - end[:2], axis=1).argmin() + 1 for end in ends]
    assert found.tolist() == nearest == [catcher_of(SCENE, end / 2.5) for end in ends]
    assert len(set(nearest)) > 1


def test_mirrored_magnets_have_mirrored_basins():
    basins = ChaosMap(SCENE, (40, 40), 40, Patch.of(SCENE))
    for batch in basins.batches():
        basins.compute(batch)
    numbers = basins.times.astype(int)
    assert (np.array([0, 1, 3, 2])[numbers[:, ::-1]] == numbers).mean() > 0.99
    assert numbers[14, 20] == 1  # magnet 1 is above the centre


def test_without_damping_a_high_start_is_never_caught():
    start = np.array([[0.2, 0.1]])
    assert outcomes(SCENE.changed(damping=0), start, 5, 1e-7, np.array([10**6])) == np.inf
