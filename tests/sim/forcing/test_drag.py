import numpy as np
import pytest

from sim.core.parameter import FaultsError
from sim.models.chain import Chain
from sim.models.compound import Compound
from sim.models.custom.model import Custom
from sim.models.mixed import Mixed
from sim.models.rod import Rod
from sim.runtime.simulation import Simulation
from tests.helpers import path_of
from tests.oracles import particles_slope, solve


@pytest.mark.parametrize(
    ("kind", "given", "ratio"),
    [
        (Chain, {}, 1),
        (Rod, {"points": 2}, (1 + 1 / 8) / (5 / 8)),
        (Rod, {"points": "uniform"}, 3),
        (Compound, {"center_of_mass": 0, "inertia": 0.5}, 2),
    ],
)
def test_a_free_spin_slows_as_one_over_time(kind, given, ratio):
    """Iω̇ = −drag·Σr³·ω², and `ratio` is Σr³/I."""
    times, states = path_of(kind(gravity=0, drag=0.3, angular_velocity=180, **given), 5, 1)
    assert states[:, 1] == pytest.approx(1 / (1 / np.pi + 0.3 * ratio * times), rel=1e-10)


def test_it_acts_on_the_velocity_in_the_room_when_the_pivot_is_shaken():
    drive = {"amplitude": [0.2, 0.1], "frequency": 1.5}
    model = Mixed(stiffness=["rigid", 60], mass=[1, 2], angle=[70, 20], drag=0.4, drive=drive)
    simulation = Simulation([model])
    (pendulum,) = simulation.pendulums

    def slope(t, y):
        velocities = y[4:8].reshape(2, 2)
        drag = -0.4 * np.linalg.norm(velocities, axis=1)[:, None] * velocities
        links, shake = [(None, 0, 0, 1, None), (0, 0, 1, 1, 60)], drive.values()
        slope = particles_slope([1, 2], links, 9.81, 0, tuple(shake), lambda *_: drag)(t, y)
        slope[-1] -= drag.sum(axis=0) @ [0.2, 0.1] * 3 * np.pi * np.cos(3 * np.pi * t)
        return slope  # the air bears the drag, and not the pivot

    start = pendulum.motion(0)[1:]
    expected = solve(slope, [*start[:, :2].ravel(), *start[:, 2:].ravel(), 0], 2).y[:, -1]
    simulation.advance(600)
    assert pendulum.motion(0)[1:, :2].ravel() == pytest.approx(expected[:4], abs=1e-8)
    assert pendulum.drive_work[0] == pytest.approx(expected[-1], abs=1e-7)
    assert pendulum.energy_error().max() < 1e-10


def test_in_three_dimensions_it_slows_a_mass_and_ignores_a_point_without_one():
    model = Custom(
        gravity=0,
        drag=0.5,
        copies=201,
        coordinates={"x": 1, "y": 0, "z": 0},
        rates={"x": 1, "y": 2, "z": -2},
        point=[{"at": ["5*z", "x", "y"]}, {"at": ["x", "y", "z"], "mass": 2}],
    )
    simulation = Simulation([model])
    simulation.advance(1200)
    (pendulum,) = simulation.pendulums
    expected = np.array([1, 2, -2]) / (1 + 0.5 / 2 * 3 * 4)
    assert pendulum.states[0, 3:] == pytest.approx(expected, rel=1e-10)
    assert pendulum.every_state(0)[-1, 3:] == pytest.approx(expected, rel=1e-5)
    assert pendulum.damping_work[0] == pytest.approx(expected @ expected - 9)


def test_drag_too_thick_to_follow_is_refused():
    with pytest.raises(FaultsError, match="drag: would pin masses this light; use at most 5"):
        Chain(mass=[1, 1e-3], drag=6)
