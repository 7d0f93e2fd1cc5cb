import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import roots_laguerre

from sim.core.skeleton import Grip
from sim.models.chain import Chain
from tests import oracles
from tests.helpers import path_of


@given(st.integers(1, 30), st.integers(0, 2**32), st.sampled_from([0, 0.02]))
def test_tensions_agree_with_the_dense_mass_matrix(links, seed, friction):
    """Three or more links expose the mistake of summing over all the masses in every row."""
    random = np.random.default_rng(seed)
    lengths, masses = 10 ** random.uniform(-1, 1, (2, links))
    angles, rates = random.uniform(-3, 3, (2, links))
    gravity, forces = random.normal(0, 9, 2), random.normal(0, 5, (links, 2))
    model = Chain(length=lengths.tolist(), mass=masses.tolist(), friction=friction)
    found = model.equations.accelerations(np.concatenate([angles, rates]), gravity, forces)
    expected = oracles.chain_accelerations(
        lengths, masses, angles, rates, gravity, forces, friction
    )
    assert found == pytest.approx(expected, abs=1e-8 * np.abs(expected).max())


@pytest.mark.parametrize("links", [2, 3, 7])
def test_small_modes_are_the_roots_of_the_laguerre_polynomial(links):
    model = Chain(links=links, length=0.4, gravity=9.8)
    nudges = 1e-7 * np.eye(links, 2 * links)
    still = np.zeros((links, 2))
    restoring = [model.equations.accelerations(state, (0, -9.8), still) / 1e-7 for state in nudges]
    squares = np.sort(np.linalg.eigvals(-np.array(restoring)).real)
    assert squares * 0.4 / 9.8 == pytest.approx(roots_laguerre(links)[0], rel=1e-9)


@pytest.mark.parametrize("angle", [(85, 20), (60, 85), (20, 150), (-70, 60)])
def test_a_double_pendulum_below_the_energy_bound_never_flips(angle):
    assert 2 * np.cos(np.radians(angle[0])) + np.cos(np.radians(angle[1])) > 1
    model = Chain(angle=list(angle))
    _, states = path_of(model, 60, 0.02)
    assert np.abs(np.unwrap(model.angles(states), axis=0)).max() < np.pi


def test_two_thousand_links_start_in_free_fall():
    model = Chain(links=2000, length=0.001, angle=90)
    _, states = path_of(model, 0.02, 0.02)
    assert model.motion(states[-1])[-1, 1] == pytest.approx(-0.5 * 9.81 * 0.02**2, rel=1e-6)


def test_angles_stay_wrapped_through_many_turns():
    model = Chain(angular_velocity=3000, gravity=0)
    times, states = path_of(model, 100, 0.37)
    assert np.abs(states[:, 0]).max() <= np.pi + 1e-15
    assert np.sin(states[:, 0]) == pytest.approx(np.sin(np.radians(3000) * times), abs=1e-10)


def test_posing_a_mass_reaches_the_target_and_posing_a_rod_turns_it_alone():
    model = Chain(angle=[30, 60, 90], angular_velocity=50)
    pulled = model.posed(model.start(), Grip.on_mass(3), (-1.0, -1.5), 0)
    assert model.motion(pulled)[3] == pytest.approx([-1, -1.5, 0, 0], abs=1e-6)
    turned = model.posed(model.start(), Grip(1, 2, 0.5), (0.5, 5.0), 0)
    assert np.abs(np.degrees(turned)) == pytest.approx([30, 180, 90, 0, 0, 0])
