import itertools

import numpy as np
import pytest

from sim.core.editing import edited
from sim.core.parameter import FaultsError
from sim.models.chain import Chain
from sim.models.mixed import Mixed
from sim.models.spring import Spring
from sim.runtime.commands import Edit
from sim.runtime.simulation import Simulation
from tests.helpers import path_of
from tests.oracles import particles_slope, solve

SHAPE = {
    "length": [0.8, 0.6, 0.5, 0.7],
    "mass": [1, 0.3, 2, 0.5],
    "angle": [80, 50, -30, 120],
    "angular_velocity": [20, -90, 40, 0],
}


@pytest.mark.parametrize(
    ("mixed", "pure"),
    [
        (Mixed(**SHAPE, stiffness="rigid"), Chain(**SHAPE)),
        (Mixed(**SHAPE, stiffness=90, stretch=0.1), Spring(**SHAPE, stiffness=90, stretch=0.1)),
    ],
)
def test_all_of_one_kind_is_that_model(mixed, pure):
    one, other = (model.motion(path_of(model, 2, 0.5)[1]) for model in (mixed, pure))
    assert one == pytest.approx(other, abs=1e-8)


@pytest.mark.parametrize("stiffness", list(itertools.product(["rigid", 150], repeat=4)))
def test_every_order_of_rods_and_springs_matches_constrained_particles(stiffness):
    model = Mixed(**SHAPE, stiffness=stiffness, stretch=0.05, stretch_rate=-0.2)
    links = [
        (i - 1 if i else None, 0, i, SHAPE["length"][i], None if k == "rigid" else k)
        for i, k in enumerate(stiffness)
    ]
    start = model.motion(model.start())[1:]
    slope = particles_slope(SHAPE["mass"], links, 9.81)
    expected = solve(slope, [*start[:, :2].flat, *start[:, 2:].flat, 0], 0.5).y[:8, -1]
    end = model.motion(path_of(model, 0.5, 0.5)[1][-1])
    assert end[1:, :2].ravel() == pytest.approx(expected, abs=1e-8)


def test_a_rod_cannot_be_given_a_stretch():
    with pytest.raises(FaultsError, match="link cannot stretch"):
        Mixed(stiffness=["rigid", 50], stretch=[0.1, 0.1])


def test_a_spring_can_turn_rigid_in_mid_swing():
    model = Mixed(**SHAPE, stiffness=["rigid", 60, 60, "rigid"], stretch=[0, 0.1, 0.2, 0])
    simulation = Simulation([model])
    simulation.advance(100)
    pendulum = simulation.pendulums[0]
    angles = model.angles(pendulum.states[0])
    simulation.send(Edit(100, 0, edited(model, "stiffness", "rigid", link=1)))
    assert pendulum.model.angles(pendulum.states[0]) == pytest.approx(angles)
    simulation.advance(100)
    assert np.hypot(*np.diff(pendulum.motion(0)[1:3, :2], axis=0)[0]) == pytest.approx(0.6)
    assert pendulum.energy_error().max() < 1e-10
