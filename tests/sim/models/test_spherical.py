import math

import numpy as np
import pytest
from scipy.linalg import null_space

from scenes.saving import starting_at
from sim.analysis.modes import normal_modes
from sim.arrays import places, velocities
from sim.core.skeleton import Grip
from sim.models.chain import Chain
from sim.models.spherical import Spherical
from sim.runtime.commands import Probe
from sim.runtime.simulation import Simulation
from tests.helpers import path_of

TANGLE = {
    "length": [1, 0.4, 0.7, 0.2],
    "mass": [2, 0.3, 1, 0.5],
    "angle": [70, -110, 20, 160],
    "azimuth": [0, 40, -150, 95],
    "angular_velocity": [30, -200, 90, 0],
    "azimuth_rate": [150, 220, -80, 400],
}


def test_accelerations_obey_dalembert_in_cartesian_coordinates():
    model, gravity = Spherical(**TANGLE), np.array([1.5, -9.0, 0])
    # Vectors of any length, even changing ones, must give the same motion.
    vectors, rates = model.start().reshape(2, 3, 4) * [1, 3, 0.5, 1.2]
    state = np.concatenate([vectors, rates + 0.7 * vectors]).ravel()
    forces = np.random.default_rng(1).normal(size=(4, 3))
    flow = np.append(state[12:], model.equations.accelerations(state, gravity[:2], forces))
    before, now, after = model.motion(state + np.outer([-1e-6, 0, 1e-6], flow))
    found = (velocities(after - before) / 2e-6)[1:]

    links, speeds = np.split(np.diff(now, axis=0), 2, axis=1)
    assert np.linalg.norm(links, axis=1) == pytest.approx(TANGLE["length"])
    constraints = np.einsum("ia,ij->ija", links, np.eye(4) - np.eye(4, k=-1)).reshape(4, 12)
    assert constraints @ found.ravel() == pytest.approx(-(speeds**2).sum(axis=1), abs=1e-6)
    unbalanced = np.c_[TANGLE["mass"]] * (found - gravity) - forces
    assert unbalanced.ravel() @ null_space(constraints) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("azimuth", [0, 35, 90])
@pytest.mark.parametrize(
    "keys",
    [
        {"angle": 60},
        {"angle": 0, "angular_velocity": 500},
        {"angle": [120, -30, 180], "mass": [1, 2, 0.5], "angular_velocity": [0, 100, -50]},
    ],
    ids=["through the bottom", "over the top", "three links"],
)
def test_in_a_vertical_plane_it_is_the_chain(keys, azimuth):
    chain, model = Chain(**keys), Spherical(**keys, azimuth=azimuth)
    flat, found = (places(each.motion(path_of(each, 3, 0.05)[1])) for each in (chain, model))
    x, z = math.cos(math.radians(azimuth)), math.sin(math.radians(azimuth))
    assert found == pytest.approx(flat @ [[x, 0, z], [0, 1, 0]], abs=1e-8)


def test_a_conical_pendulum_keeps_its_height():
    rate = math.sqrt(9.81 / (2 * math.cos(math.radians(50))))
    model = Spherical(length=2, angle=50, azimuth_rate=math.degrees(rate))
    times, states = path_of(model, 20, 0.5)
    x, y, z = places(model.motion(states))[:, 1].T
    assert y == pytest.approx(-2 * math.cos(math.radians(50)), abs=1e-10)
    assert x + 1j * z == pytest.approx(x[0] * np.exp(1j * rate * times), abs=1e-9)


def test_energy_and_angular_momentum_hold_for_ten_minutes():
    model = Spherical(length=[1, 0.7], mass=[1, 0.6], angle=[120, 100], azimuth_rate=[20, 220])
    states = path_of(model, 600, 1)[1]
    assert np.ptp(model.energy(states).total) < 1e-9 * model.energy_scale
    motion = model.motion(states)[:, 1:]
    momentum = np.cross(places(motion), velocities(motion))[..., 1] @ [1, 0.6]
    assert np.ptp(momentum) < 1e-9


def test_each_mode_of_the_chain_comes_twice_at_right_angles():
    model = Spherical(links=3, length=[1, 0.3, 0.7], mass=[1, 2, 0.7])
    modes, flat = normal_modes(model), normal_modes(Chain(**model.given))
    expected = np.repeat([mode.frequency for mode in flat], 2)
    assert [mode.frequency for mode in modes] == pytest.approx(expected, rel=1e-7)
    for one, other in zip(modes[::2], modes[1::2], strict=True):
        assert one.shape @ other.shape == pytest.approx(0, abs=1e-6)


def test_a_copy_starts_as_a_scene_with_the_nudge_added_would():
    model = Spherical(**TANGLE, copies=3, nudge=4)
    other = model.changed(angle=[angle + 8 for angle in TANGLE["angle"]])
    assert model.copies_of(model.start(), np.arange(3))[2] == pytest.approx(other.start())


def test_copies_of_a_held_pendulum_keep_their_side_through_the_lowest_point():
    model = Spherical(angle=30, azimuth=90, copies=2, nudge=5)
    for angle in (-1, 0, 1):
        state = model.changed(angle=angle).start()
        expected = model.changed(angle=angle + 5).start()
        assert model.copies_of(state, np.arange(2))[1] == pytest.approx(expected)


@pytest.mark.parametrize("offset", [0, 1e-15, 1e-9, 1e-3])
@pytest.mark.parametrize("height", [-1, 1])
def test_a_moment_at_a_pole_can_be_saved(offset, height):
    model = Spherical()
    state = np.array([offset, height, 0, 0, 0, -2.5])
    again = starting_at(model, state)
    assert again.motion(again.start()) == pytest.approx(model.motion(state), abs=2e-9)


def test_a_damped_swing_has_the_exponent_of_its_decay():
    simulation = Simulation([Spherical(angle=5, azimuth_rate=40, damping=0.4)])
    simulation.send(Probe(0, 0, 1e-6))
    simulation.advance(300 * 60)
    assert simulation.pendulums[0].probes.exponent == pytest.approx(-0.2, abs=0.03)


def test_posing_a_mass_bends_the_links_above_it_and_no_others():
    model = Spherical(**TANGLE)
    posed = model.posed(model.start(), Grip.on_mass(3), (0.3, -0.9, -1.1), 0)
    before, after = model.motion(np.array([model.start(), posed]))
    assert after[3] == pytest.approx([0.3, -0.9, -1.1, 0, 0, 0], abs=1e-6)
    assert places(after[4] - after[3]) == pytest.approx(places(before[4] - before[3]))
